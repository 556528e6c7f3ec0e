import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createHeddle } from 'heddle';
import { testProject } from 'heddle/evaluate';
import { expect, it, onTestFinished } from 'vitest';
import { said, say } from '../../test/project.ts';
import config from './heddle.config.ts';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const read = (path) => readFileSync(at(path), 'utf8');
const shop = { ...config, folder: at('.'), store: ':memory:', embeddings: false };

it('passes its scenarios, and they take every branch of every workflow', async () => {
  const { results, coverage } = await testProject(shop);
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
  expect(coverage.missed).toEqual([]);
  expect(coverage.total).toBeGreaterThan(20);
});

it.each(config.samples)('serves sample customer $customerId with its own tools', async ({ customerId, says }) => {
  const heddle = await createHeddle(shop);
  onTestFinished(() => heddle.close());
  expect(said(await say(await heddle.start({ customerId }), ...says))).toContain('Done. Your reference is R-');
});

it('is quoted exactly by the tutorial, each sample from the file that is linked last before it', () => {
  const tutorial = read('../../docs/tutorial.md');
  const unindented = (text) => text.replace(/^ +/gm, '');
  const samples = [...tutorial.matchAll(/^```(?:ts|markdown|yaml|html)\n(.*?)^```/gms)];
  expect(samples.length).toBeGreaterThan(5);
  for (const { 1: sample, index } of samples) {
    const [, file] = [...tutorial.slice(0, index).matchAll(/\]\(\.\.\/examples\/shop\/(.+?)\)/g)].at(-1);
    // Indentation has a meaning in workflows and in YAML.
    const tidy = /\.(?:md|yaml)$/.test(file) ? String : unindented;
    expect(tidy(read(file)), file).toContain(tidy(sample));
  }
});
