import { expect, it, onTestFinished } from 'vitest';
import { describeEachStore } from '../../../test/stores.ts';
import { openStore } from '../../store/open.ts';
import { appendEntries } from '../journal.ts';
import { listScores, runsAtRisk, watchRisk } from './risk.ts';

/** Predicts 0.9, or 0.1 from the second failed call on. */
const predictor = {
  target: 'success',
  features: [{ column: 'failed_tool_calls' }],
  forest: {
    base: 0,
    trees: [{ feature: 0, threshold: 2, left: { value: 0.9, cover: 1 }, right: { value: 0.1, cover: 1 } }],
  },
};
const call = (failed) => ({ type: 'tool', agent: 'clerk', tool: 'pay', failed });

describeEachStore('watching runs in progress', (newLocation) => {
  it('puts a run in the inbox once, when it turns bad, and later sets the prediction beside the outcome', async () => {
    const store = await openStore(await newLocation());
    const watchers = [store, store].map((source) => watchRisk(source, { predictor, threshold: 0.5, team: 'leads' }));
    onTestFinished(() => Promise.all(watchers.map((watcher) => watcher.stop())).then(() => store.close()));
    const after = async (...entries) => {
      await appendEntries(store, 'run-1', entries);
      await Promise.all(watchers.map((watcher) => watcher.check()));
      return (await store.requests.list()).items;
    };

    expect(await after(call(false), call(false), call(true))).toEqual([]);
    const [alert, ...others] = await after(call(true));
    expect([alert, others]).toMatchObject([
      { team: 'leads', status: 'open', context: { run: 'run-1', predicted: 0.1 } },
      [],
    ]);

    await store.requests.settle(
      alert.id,
      { status: 'answered', answer: 'Called', by: 'sam', at: Date.now() },
      { body: {} },
    );
    expect(await after(call(true))).toMatchObject([{ status: 'answered' }]);

    await after({ type: 'run', outcome: 0 });
    expect((await listScores(store)).items).toMatchObject([{ run: 'run-1', predicted: 0.1, atRisk: true, actual: 0 }]);
    await store.erase({ stream: 'run-1' });
    expect([(await store.requests.list()).items, (await listScores(store)).items]).toEqual([[], []]);
  });
});

it('shows the expert the run as it grows, lists it at risk, and takes both back when it ends', async () => {
  const store = await openStore(':memory:');
  const watcher = watchRisk(store, { predictor, threshold: 0.5, minSteps: 1 });
  onTestFinished(() => watcher.stop().then(() => store.close()));
  const after = async (...entries) => {
    await appendEntries(store, 'zebra', entries);
    await watcher.check();
    return [(await store.requests.list()).items[0], (await runsAtRisk(store)).map(({ run }) => run)];
  };
  await appendEntries(store, 'apple', [call(false)]);
  await after({ type: 'run', task: 'Pay the rent' }, call(true), call(true));
  expect((await listScores(store, { limit: 1 })).items).toMatchObject([{ run: 'apple', atRisk: false }]);
  expect(await after({ type: 'output', agent: 'clerk', text: 'It will not go through.' })).toMatchObject([
    { status: 'open', summary: expect.stringMatching(/^Task: Pay the rent\n1\. clerk called pay.*not go through\.$/s) },
    ['zebra'],
  ]);
  expect(await after({ type: 'run', status: 'done' })).toMatchObject([{ status: 'withdrawn' }, []]);
});
