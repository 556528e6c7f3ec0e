import { expect, it, onTestFinished, vi } from 'vitest';
import { describeEachSharedStore } from '../../test/stores.ts';
import { after, create, leaseOf, opened, requestOf } from '../../test/streams.ts';

const range = (length) => Array.from({ length }, (_, index) => index);

describeEachSharedStore('Several connections', (newLocation) => {
  /** They all open the new database at once, and so race to make its tables. */
  async function connections(count) {
    const location = await newLocation();
    return Promise.all(range(count).map(() => opened(location)));
  }

  it('have one winner for each lease, commit, key, answer, record and last allowed call', async () => {
    const stores = await connections(4);
    const wins = async (attempt) => (await Promise.all(stores.map(attempt))).filter(Boolean).length;
    for (const id of ['a', 'b', 'c']) {
      expect(await wins((store) => create(store, id, {}, { opened: [requestOf(id)] }).catch(() => false))).toBe(1);
      const first = await stores[0].snapshot(id);
      expect(await wins(async (store) => (await store.commit(after(first))).status === 'saved')).toBe(1);
      expect(await wins((store, at) => store.hold(id, leaseOf(`${at}`)))).toBe(1);
      expect(await wins(async (store) => !(await store.enqueue(id, { key: 'm', body: 1 })).duplicate)).toBe(1);
      expect(await wins((store, at) => store.requests.claim(id, `${at}`))).toBe(1);
      expect(
        await wins((store) =>
          store.requests.settle(id, { status: 'declined', answer: null, by: 's', at: 0 }, { body: 2 }),
        ),
      ).toBe(1);
      expect(await wins((store) => store.records.put('c', id, 1, { revision: 0 }))).toBe(1);
      expect(
        await wins((store, at) => store.spend({ tool: 't', customer: id, key: `${at}`, now: 0, calls: 1, ms: 9 })),
      ).toBe(1);
      expect(await stores[0].queued(id)).toHaveLength(2);
    }
  });

  it('handle every message once and in order', async () => {
    const stores = await connections(3);
    await create(stores[0], 'a');
    await Promise.all(
      stores.map(async (store, at) => {
        const lease = leaseOf(`${at}`);
        for (const number of range(15)) {
          let { held } = await store.enqueue('a', { body: [at, number] }, lease);
          while (held) {
            const { snapshot, inputs } = held;
            const result = await store.commit(
              after(snapshot, { said: inputs.map((input) => input.body), consumed: inputs.map((input) => input.id) }),
            );
            expect(result.status).toBe('saved');
            held = result.more ? await store.hold('a', lease) : undefined;
          }
        }
      }),
    );
    const said = (await stores[0].events('a')).map((event) => event.data);
    for (const at of range(3))
      expect(said.filter(([from]) => from === at).map(([, number]) => number)).toEqual(range(15));
    expect(await stores[0].queued('a')).toEqual([]);
  });

  it('never take a stream that was erased and made again for the one that they remember', async () => {
    const [here, there] = await connections(2);
    const first = await create(here, 'a', { state: 'old' });
    await there.erase({ stream: 'a' });
    await create(there, 'a', { state: 'new' });
    expect((await here.snapshot('a')).state).toBe('new');
    await there.erase({ stream: 'a' });
    expect(await here.commit(after(first))).toEqual({ status: 'stale' });
    expect(await create(here, 'a')).toMatchObject({ revision: 1 });
  });

  it('never commit an intent over a message that arrived first', async () => {
    const [worker, door] = await connections(2);
    for (const number of range(30)) {
      const id = `s${number}`;
      const first = await create(worker, id);
      const racers = [
        () => worker.commit(after(first, { said: ['intent'], unlessUnread: true })),
        () => door.enqueue(id, { body: 'stop' }),
      ];
      const results = await Promise.all((number % 2 ? racers : racers.toReversed()).map((racer) => racer()));
      const [{ seen }] = await worker.queued(id);
      expect(results.find((result) => result.status).status).toBe(seen === 0 ? 'unread' : 'saved');
    }
  });

  it('send to each other and count the same steps without deadlock', async () => {
    const stores = await connections(2);
    const snapshots = [await create(stores[0], 's0'), await create(stores[0], 's1')];
    const counts = range(20).map((line) => ({ group: 'g', key: `${line}` }));
    await Promise.all(
      stores.map(async (store, at) => {
        for (const round of range(10)) {
          const change = after(snapshots[at], {
            sends: [{ stream: `s${1 - at}`, body: round }],
            counts: at ? counts : counts.toReversed(),
          });
          await store.commit(change);
          snapshots[at] = change.snapshot;
        }
      }),
    );
    expect((await stores[0].queued('s1')).map((input) => input.body)).toEqual(range(10));
    expect(new Set(Object.values(await stores[0].counts('g')))).toEqual(new Set([20]));
  });

  it("hear of their own commits at once and of each other's soon, until they stop listening", async () => {
    const [here, there] = await connections(2);
    const second = after(await create(here, 'a'));
    const [listener, stopped] = [vi.fn(), vi.fn()];
    onTestFinished(here.watch('a', listener));
    here.watch('a', stopped)();
    await here.commit(second);
    expect(listener).toHaveBeenCalled();
    for (const change of [() => there.commit(after(second.snapshot)), () => there.erase({ stream: 'a' })]) {
      listener.mockClear();
      await change();
      await vi.waitFor(() => expect(listener).toHaveBeenCalled(), 20_000);
    }
    expect(stopped).not.toHaveBeenCalled();
  });
});
