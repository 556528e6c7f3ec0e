import { expect, it } from 'vitest';
import { appendEntries } from '../../../src/monitor/journal.ts';
import { watchRisk } from '../../../src/monitor/watching/risk.ts';
import { runtimeOf } from '../../../src/runtime/heddle.ts';
import { describeWithBrowser, signIn } from '../../../test/browser.ts';
import { scriptedModel } from '../../../test/models.ts';
import { served } from '../../../test/server.ts';
import { markup } from '../../../test/shop.ts';

describeWithBrowser("a run's page", () => {
  it('shows its prediction and its whole graph on a phone, and leads to the step that a model blames', async () => {
    const judge = scriptedModel([{ trail: [{ step: 4, finding: 'It shipped.' }], step: 2, reason: markup('reason') }]);
    const { url, key, heddle } = await served({ models: { judge } });
    const { store } = runtimeOf(heddle);
    const agents = ['planner', 'coder', 'tester', 'reviewer', 'planner'];
    await appendEntries(store, 'run-1', [
      { type: 'run', task: 'Sort a list' },
      { type: 'input', agent: 'planner', text: 'Sort a list' },
      ...agents.slice(0, -1).map((agent, at) => ({ type: 'output', agent, text: markup(agent), to: [agents[at + 1]] })),
      { type: 'input', agent: 'coder', text: 'Hurry up.' },
    ]);
    const predictor = { target: 'success', features: [], forest: { base: 0.25, trees: [] } };
    const watcher = watchRisk(store, { predictor, threshold: 0.5 });
    await watcher.check().finally(watcher.stop);

    const { page } = await signIn(url, key, '/monitor', { viewport: { width: 375, height: 700 } });
    const region = (name) => page.getByRole('region', { name, exact: true });
    await region('Runs at risk').getByText('run-1').waitFor();
    await region('Runs at risk').getByRole('link').click();
    await page.getByText('Predicted after 4 steps').waitFor();
    await page.getByText('The sender was not found for 1 message to coder').waitFor();
    const frame = await region('Agent graph').boundingBox();
    for (const node of await page.locator('.node').all()) {
      const { x, y, width, height } = await node.boundingBox();
      const margins = [
        x - frame.x,
        y - frame.y,
        frame.x + frame.width - x - width,
        frame.y + frame.height - y - height,
      ];
      expect(Math.min(...margins)).toBeGreaterThanOrEqual(0);
    }
    const zoom = await page.getByRole('button', { name: 'Zoom in' }).boundingBox();
    expect(zoom.y).toBeGreaterThanOrEqual(frame.y + frame.height);

    await page.getByRole('button', { name: 'Find the step' }).click();
    await region('What failed').getByText(markup('reason')).waitFor();
    await region('What failed').getByRole('link', { name: 'step 2' }).click();
    await expect
      .poll(() => page.locator('[aria-current=step]').allTextContents())
      .toEqual([expect.stringMatching(/coder.*Decided the failure/)]);
    expect(await page.locator('main mark, img[src=x]').count()).toBe(0);
  });
});
