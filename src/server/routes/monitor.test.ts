import { expect, it } from 'vitest';
import { served } from '../../../test/server.ts';
import { appendEntries } from '../../monitor/journal.ts';
import { watchRisk } from '../../monitor/watching/risk.ts';
import { runtimeOf } from '../../runtime/heddle.ts';

it('serves a run with its graph and score, and does not take its alert for a run', async () => {
  const { call, heddle } = await served({ workflows: { greet: '---\ndescription: Greet\n---\n1. Say "Hello."\n' } });
  const { store } = runtimeOf(heddle);
  await appendEntries(store, 'run-1', [
    { type: 'run', task: 'Sort a list' },
    { type: 'output', agent: 'coder', text: 'Here it is.', to: ['tester'] },
  ]);
  const predictor = { target: 'success', features: [], forest: { base: 0.25, trees: [] } };
  const watcher = watchRisk(store, { predictor, threshold: 0.5, minSteps: 1 });
  await watcher.check();
  await watcher.stop();
  const get = async (path) => (await call('GET', `/v1/monitor/${path}`)).body;

  expect((await get('runs')).items).toMatchObject([{ id: 'run-1', title: 'Sort a list' }]);
  expect((await get('runs/run-1')).indicators.graph.edges).toMatchObject([
    { from: 'coder', to: 'tester', messages: 1 },
  ]);
  expect((await get('scores')).items).toMatchObject([
    { run: 'run-1', predicted: 0.25, atRisk: true, inProgress: true },
  ]);
  const [alert] = await heddle.inbox.list();
  expect((await get(`runs/${alert.conversationId}`)).status).toBe(404);
});
