import { expect, it, onTestFinished, vi } from 'vitest';
import { describeEachSharedStore, describeEachStore } from '../../../test/stores.ts';
import { after, create, leaseOf, opened, work } from '../../../test/streams.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 10 });

function withInput(store, count) {
  const ids = Array.from({ length: count }, (_, index) => `s${index}`);
  return Promise.all(ids.map((id) => create(store, id, {}, { sends: [{ stream: id, body: id }] }).then(() => id)));
}

describeEachStore('Background work', (newLocation) => {
  it('is a deadline that has come, input that nobody took, or a lease that ran out or was handed back', async () => {
    const store = await opened(newLocation());
    const [soon, ann] = [{ wakeAt: Date.now() + 200 }, leaseOf('ann')];
    await create(store, 'deadline \0', {}, soon);
    await create(store, 'input');
    await store.enqueue('input', { body: 1 });
    await create(store, 'ran out', {}, { lease: leaseOf('ann', 200) });
    await create(store, 'handed back', {}, { lease: ann });
    await store.renew('handed back', { ...ann, ms: 0 });
    await store.commit(after(await create(store, 'brought forward', {}, { wakeAt: Date.now() + 9e9 }), soon));

    await create(store, 'held', {}, { ...soon, lease: ann });
    await create(store, 'renewed', {}, { lease: leaseOf('ann', 100) });
    await store.renew('renewed', ann);
    await store.commit(after(await create(store, 'put off', {}, soon), { wakeAt: Date.now() + 9e9 }));
    await store.commit(after(await create(store, 'called off', {}, soon)));
    await create(store, 'erased', {}, soon);
    await store.erase({ stream: 'erased' });

    const tried = [];
    const { woken, errors } = work(store, { before: (stream) => tried.push(stream) });
    await create(store, 'last', {}, { wakeAt: Date.now() + 900 });
    await eventually(() => expect(woken).toContain('last'));
    expect(tried.sort()).toEqual(['brought forward', 'deadline \0', 'handed back', 'input', 'last', 'ran out']);
    expect(errors).toEqual([]);
  });

  it("falls due by the runtime's clock", async () => {
    let now = 10;
    const store = await opened(newLocation(), () => now);
    await create(store, 'soon', {}, { wakeAt: 10 });
    await create(store, 'later', {}, { wakeAt: 20 });
    const { woken } = work(store);
    await eventually(() => expect(woken).toEqual(['soon']));
    now = 20;
    await eventually(() => expect(woken).toEqual(['soon', 'later']));
  });

  it('goes on while one stream is slow', async () => {
    const store = await opened(newLocation());
    await create(store, 'slow', {}, { wakeAt: 0 });
    let finish;
    const { woken } = work(store, { before: (stream) => stream === 'slow' && new Promise((go) => (finish = go)) });
    await eventually(() => expect(finish).toBeDefined());
    await create(store, 'quick', {}, { wakeAt: 0 });
    await eventually(() => expect(woken).toEqual(['quick'])).finally(finish);
  });
});

describeEachSharedStore('Two processes', (newLocation) => {
  it('share a backlog, and handle each input once', async () => {
    const location = await newLocation();
    const stores = [await opened(location), await opened(location)];
    const ids = await withInput(stores[0], 100);
    const both = stores.map((store) => work(store));
    await eventually(() => expect(both.flatMap((one) => one.handled).sort()).toEqual(ids.toSorted()));
    expect(both.flatMap((one) => one.errors)).toEqual([]);
  });
});

/** Sweeps run on a controlled clock. */
async function inMemory() {
  const store = await opened(':memory:');
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  return store;
}

it('runs a bounded number of streams at once, and waits for them when it stops', async () => {
  const store = await inMemory();
  await withInput(store, 100);
  const waiting = [];
  const { handled, stop } = work(store, {
    before: () => new Promise((go) => waiting.push(go)),
  });
  await vi.advanceTimersByTimeAsync(2000);
  const stopping = stop();
  for (const go of waiting) go();
  await stopping;
  expect(handled).toHaveLength(32);
  await vi.advanceTimersByTimeAsync(2000);
  expect(waiting).toHaveLength(32);
});

it('backs off from streams that keep failing, serves the rest, and comes back', async () => {
  const store = await inMemory();
  await withInput(store, 200);
  let broken = true;
  const before = (stream) => broken && stream !== 's199' && Promise.reject(new Error(stream));
  const { handled, errors } = work(store, { before });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(handled).toEqual(['s199']);
  expect(errors.filter((message) => message === 's0')).toHaveLength(5);
  broken = false;
  await vi.advanceTimersByTimeAsync(10_000);
  expect(handled).toHaveLength(200);
});

it('escalates a stream that keeps failing, and not before', async () => {
  const store = await inMemory();
  await withInput(store, 1);
  const { escalated } = work(store, { before: () => Promise.reject(new Error('Broken')) });
  await vi.advanceTimersByTimeAsync(120_000);
  expect(escalated).toEqual([]);
  await vi.advanceTimersByTimeAsync(180_000);
  expect(escalated).toContainEqual(['s0', 'Broken']);
});

it('does not spin on streams that stay due', async () => {
  const store = await inMemory();
  await withInput(store, 50);
  const run = vi.fn(async () => {});
  work(store, { run });
  await vi.advanceTimersByTimeAsync(999);
  expect(run).toHaveBeenCalledTimes(5 * 50);
});
