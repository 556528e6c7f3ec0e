import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { describeIf, findProgram } from './needs.ts';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const executablePath = process.env.HEDDLE_TEST_CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
const args = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

let browser;

/** A suite with one Chromium. `npm test` has built the console; a run from source builds it if it is missing. */
export function describeWithBrowser(title, suite) {
  describeIf(
    executablePath !== undefined,
    'Chromium is not on the PATH, nor named by HEDDLE_TEST_CHROMIUM',
    title,
    () => {
      // Each test is a whole visit, so that few pages need loading.
      vi.setConfig({ testTimeout: 180_000 });
      beforeAll(async () => {
        if (!existsSync(inRoot('dist/console/widget.js'))) {
          const { createBuilder } = await import('vite');
          await (await createBuilder({ configFile: inRoot('console/vite.config.ts') })).buildApp();
        }
        browser = await chromium.launch({ executablePath, args });
      });
      afterAll(() => browser?.close());
      suite();
    },
  );
}

/**
 * A page of its own until the test ends. The test fails if a script throws, the content security policy refuses
 * something, or a request goes to any but these origins.
 */
export async function openPage(origins, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol !== 'data:' && !origins.includes(origin)) faults.push(`A request went to ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** Fails on whatever axe-core finds against WCAG 2.1 AA, in the light and the dark theme. */
export async function expectAccessible(page, selector = 'html') {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const found = await page.evaluate(async (within) => {
      // A colour that is still changing would be measured half way.
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
      const { violations } = await window.axe.run(within, { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'] });
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    }, selector);
    expect.soft(found, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
}

/** Opens the console by its sign-in link, and goes to a place such as `/inbox`. `go` goes to another. */
export async function signIn(url, key, place = '/', options = {}) {
  const page = await openPage([new URL(url).origin], options);
  const go = (to) => page.evaluate((hash) => location.assign(hash), `#${to}`);
  await page.goto(`${url}/#key=${key}`);
  await page.getByRole('navigation').waitFor();
  await go(place);
  return { page, go };
}
