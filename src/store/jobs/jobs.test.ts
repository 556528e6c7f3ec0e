import { expect, it, onTestFinished, vi } from 'vitest';
import { describeEachSharedStore, describeEachStore } from '../../../test/stores.ts';
import { after, create, leaseOf, opened } from '../../../test/streams.ts';
import { newOwner } from '../lease.ts';
import { startScheduler } from './scheduler.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 10 });

async function schedule(store, location, options = {}) {
  const [handled, errors, lease] = [[], [], leaseOf(newOwner())];
  const scheduler = await startScheduler({
    store,
    location,
    kinds: () => ['conversation'],
    now: () => 0,
    onError: (error) => errors.push(error.message),
    async run(stream) {
      await options.before?.(stream);
      const held = await store.hold(stream, lease);
      if (!held) return;
      await store.commit(after(held.snapshot, { consumed: held.inputs.map((input) => input.id) }));
      handled.push(...(options.timers ? [stream] : held.inputs.map((input) => input.body)));
    },
    ...options,
  });
  onTestFinished(() => scheduler.stop());
  return { handled, errors, scheduler };
}

function withInput(store, count) {
  const ids = Array.from({ length: count }, (_, index) => `s${index}`);
  return Promise.all(ids.map((id) => create(store, id, {}, { sends: [{ stream: id, body: id }] }).then(() => id)));
}

describeEachStore('The scheduler', (newLocation) => {
  it("wakes a stream when its timer comes by the runtime's clock", async () => {
    const location = await newLocation();
    const store = await opened(location);
    await create(store, 'soon', {}, { wakeAt: 10 });
    await create(store, 'later', {}, { wakeAt: 20 });
    let now = 10;
    const { handled, errors } = await schedule(store, location, { now: () => now, timers: true });
    await eventually(() => expect(handled).toEqual(['soon']));
    now = 20;
    await eventually(() => expect(handled).toEqual(['soon', 'later']));
    expect(errors).toEqual([]);
  });
});

describeEachSharedStore('Two schedulers', (newLocation) => {
  it('share a backlog, and handle each input once', async () => {
    const location = await newLocation();
    const stores = [await opened(location), await opened(location)];
    const ids = await withInput(stores[0], 100);
    const both = await Promise.all(stores.map((store) => schedule(store, location)));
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
  const { handled, scheduler } = await schedule(store, ':memory:', {
    before: () => new Promise((go) => waiting.push(go)),
  });
  await vi.advanceTimersByTimeAsync(2000);
  const stopping = scheduler.stop();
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
  const { handled, errors } = await schedule(store, ':memory:', { before });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(handled).toEqual(['s199']);
  expect(errors.filter((message) => message === 's0')).toHaveLength(5);
  broken = false;
  await vi.advanceTimersByTimeAsync(10_000);
  expect(handled).toHaveLength(200);
});

it('does not spin on streams that stay due', async () => {
  const store = await inMemory();
  await withInput(store, 50);
  const run = vi.fn(async () => {});
  await schedule(store, ':memory:', { run });
  await vi.advanceTimersByTimeAsync(999);
  expect(run).toHaveBeenCalledTimes(5 * 50);
});
