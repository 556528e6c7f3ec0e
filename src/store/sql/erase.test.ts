import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { describeEachStore } from '../../../test/stores.ts';
import { after, create, leaseOf, opened, requestOf } from '../../../test/streams.ts';
import { readLocation } from '../location.ts';
import { openDatabase } from '../open.ts';

const spend = (store, customer, key) => store.spend({ tool: 't', customer, key, now: 0, calls: 1, ms: 9000 });
const left = async (store) => (await store.list()).items.map((item) => item.id).sort();

/** A stream with `text` in each of its parts. */
async function fill(store, id, text, fields = {}) {
  const first = await create(
    store,
    id,
    { title: text, state: text, ...fields },
    { opened: [requestOf(`${id}-r`, { summary: text })] },
  );
  await store.enqueue(id, { key: 'm', body: text });
  const change = after(first, { said: [text], replies: [{ key: 'm', reply: text }] });
  await store.commit(change);
  await store.records.put('c', id, text, { stream: id });
  return change.snapshot;
}

describeEachStore('Erasing', (newLocation) => {
  it('takes every stream that ever named the customer, with its descendants and all their parts', async () => {
    const store = await opened(newLocation());
    await store.commit(after(await fill(store, 'a', 'x', { customer: '42' }), { fields: { customer: '43' } }));
    await fill(store, 'child', 'x', { parent: 'a' });
    await fill(store, 'grandchild', 'x', { parent: 'child' });
    await fill(store, 'other', 'x', { customer: '43' });
    for (const customer of ['42', '43']) await spend(store, customer, 'first');

    expect(await store.erase({ customer: '42' })).toEqual(['a', 'child', 'grandchild']);
    expect(await store.erase({ customer: '42' })).toEqual([]);
    for (const id of ['a', 'child', 'grandchild', 'other']) {
      const parts = [
        store.snapshot(id),
        store.reply(id, 'm'),
        store.requests.get(`${id}-r`),
        store.records.get('c', id),
      ];
      const found = [await Promise.all(parts), await store.events(id), await store.queued(id)].flat().filter(Boolean);
      expect(found).toHaveLength(id === 'other' ? 6 : 0);
    }
    expect([await spend(store, '42', 'second'), await spend(store, '43', 'second')]).toEqual([true, false]);
  });

  it("keeps a customer's limits until their last stream goes, and a worker cannot bring a stream back", async () => {
    const store = await opened(newLocation());
    const a = await create(store, 'a', { customer: '42' });
    await create(store, 'b', { customer: '42' });
    await spend(store, '42', 'first');
    expect([await store.erase({ stream: 'a' }), await spend(store, '42', 'second')]).toEqual([['a'], false]);
    expect([await store.erase({ stream: 'b' }), await spend(store, '42', 'second')]).toEqual([['b'], true]);
    expect(await store.commit(after(a))).toEqual({ status: 'stale' });
  });

  it('does nothing if a stream has moved since it was read', async () => {
    const store = await opened(newLocation());
    const first = await create(store, 'a', { customer: '42' });
    await store.commit(after(first));
    const plan = (revision) => ({ revisions: new Map([['a', revision]]) });
    await expect(store.erase({ customer: '42' }, plan(1))).rejects.toMatchObject({ code: 'conflict' });
    expect(await store.erase({ customer: '42' }, plan(2))).toEqual(['a']);
  });

  it("gives a stream that outlives its parent to the parent's last customer alone", async () => {
    const store = await opened(newLocation());
    await store.commit(after(await create(store, 'a', { customer: '42' }), { fields: { customer: '43' } }));
    await create(store, 'child', { updatedAt: 9000, parent: 'a' });
    expect(await store.prune(9000)).toEqual(['a']);
    expect([await store.naming('42'), await store.naming('43')]).toEqual([[], ['child']]);
  });

  it('by age spares what is recent or still under way', async () => {
    const store = await opened(newLocation());
    await Promise.all(Array.from({ length: 205 }, (_, index) => create(store, `old${index}`, { customer: '42' })));
    await create(store, 'recent', { updatedAt: 2000, parent: 'old0' });
    await create(store, 'asked', {}, { opened: [requestOf('r')] });
    await create(store, 'held', {}, { lease: leaseOf('ann') });
    await create(store, 'unread', {}, { sends: [{ stream: 'unread', body: 1 }] });
    await spend(store, '42', 'first');

    expect(await store.prune(2000)).toHaveLength(205);
    expect([await left(store), await spend(store, '42', 'second')]).toEqual([
      ['asked', 'held', 'recent', 'unread'],
      false,
    ]);
    expect(await store.erase({ customer: '42' })).toEqual(['recent']);
  });
});

const contentOf = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();

it('leaves nothing of erased customers in the SQLite files, though their rows have moved between pages', async () => {
  const folder = folderWith();
  const store = await opened(join(folder, 'heddle.db'));
  const numbers = Array.from({ length: 1200 }, (_, index) => (index * 7919) % 1200);
  const nameOf = (number) => (number % 2 ? `kept-${number}` : `private-${number % 20}`);
  await Promise.all(
    numbers.map(async (number) => {
      const customer = nameOf(number);
      const snapshot = await fill(store, `s${number}`, `${customer} `.repeat(1 + (number % 37) ** 2 / 3), { customer });
      await store.commit(
        after(snapshot, { consumed: [1], fields: { state: customer.repeat(number % 90), status: 'done' } }),
      );
      await spend(store, customer, 'k');
    }),
  );
  expect(contentOf(folder)).toContain('private-');
  for (let number = 0; number < 20; number += 2) await store.erase({ customer: nameOf(number) });
  expect(contentOf(folder).match(/private-/gi)?.length).toBeUndefined();
  expect(contentOf(folder)).toContain('kept-');
});

it('rebuilds a SQLite file only if something was deleted since it last did', async () => {
  const store = await opened(join(folderWith(), 'heddle.db'));
  const other = await openDatabase(readLocation(join(folderWith(), 'other.db')));
  await other.close();
  const scrub = vi.spyOn(Object.getPrototypeOf(other), 'scrub');
  await create(store, 'a', { customer: '42' });
  await store.erase({ customer: 'nobody' });
  expect(scrub).toHaveBeenCalledTimes(0);
  await store.prune(9000);
  await store.erase({ customer: '42' });
  await store.erase({ customer: '42' });
  expect(scrub).toHaveBeenCalledTimes(1);
  scrub.mockRestore();
});

it('leaves no consumed input or replaced state in the free pages of a SQLite file', async () => {
  const folder = folderWith();
  const store = await opened(join(folder, 'heddle.db'));
  await create(store, 'a', { state: 'old-state '.repeat(3000) });
  const { held } = await store.enqueue('a', { body: 'old-input '.repeat(3000) }, leaseOf('ann'));
  await store.commit(after(held.snapshot, { consumed: [held.inputs[0].id], fields: { state: 'new-state' } }));
  await store.close();
  expect(new Set(contentOf(folder).match(/(old|new)-(state|input)/g))).toEqual(new Set(['new-state']));
});
