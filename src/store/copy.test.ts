import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { describePostgres } from '../../test/stores.ts';
import { after, allPages, create, opened, requestOf, work } from '../../test/streams.ts';
import { copyStore } from './copy.ts';

const use = { tool: 't', customer: '42', key: 'k', now: 0, calls: 1, ms: 9 };

async function source() {
  const path = join(folderWith(), 'heddle.db');
  const store = await opened(path);
  await Promise.all(Array.from({ length: 260 }, (_, index) => create(store, `s${index}`)));
  const first = await create(store, 'a\0', { customer: '42', state: ['\0\ud800'] }, { opened: [requestOf('r')] });
  await store.enqueue(first.id, { key: 'm', body: 'hello' });
  const parts = { said: ['x'], replies: [{ key: 'm', reply: 1 }], counts: [{ group: 'g', key: 'k' }] };
  await store.commit(after(first, { ...parts, fields: { customer: '43' } }));
  await store.records.put('c', 'k', 'v');
  await store.spend(use);
  return { path, store };
}

const contentOf = (store) =>
  Promise.all([
    allPages((cursor) => store.list({ cursor })),
    store.snapshot('a\0'),
    store.events('a\0'),
    store.queued('a\0'),
    store.reply('a\0', 'm'),
    store.requests.list(),
    store.records.list('c'),
    store.counts('g'),
    store.spend({ ...use, key: 'another' }),
  ]);

describePostgres('Copying a store', (newLocation) => {
  it('brings everything, and the copy goes on from there', async () => {
    const [{ path, store }, url, progress] = [await source(), await newLocation(), vi.fn()];
    const { streams, rows } = await copyStore(path, url, progress);
    expect([streams, progress.mock.lastCall.slice(0, 2)]).toEqual([261, [rows, rows]]);
    const copy = await opened(url);
    expect(await contentOf(copy)).toEqual(await contentOf(store));
    const { handled } = work(copy);
    await vi.waitFor(() => expect(handled).toEqual(['hello']), 20_000);
    await create(copy, 'new', {}, { opened: [requestOf('r2')] });
    expect((await copy.requests.list()).items.map((item) => item.id)).toEqual(['r', 'r2']);
    expect(await copy.erase({ customer: '42' })).toEqual(['a\0']);
  });

  it('leaves nothing when it is interrupted, and refuses a target that holds anything', async () => {
    const [{ path }, url] = [await source(), await newLocation()];
    const interrupt = (done) => {
      if (done > 300) throw new Error('Interrupted');
    };
    await expect(copyStore(path, url, interrupt)).rejects.toThrow('Interrupted');
    const target = await opened(url);
    expect(await target.counts('g')).toEqual({});
    await target.records.put('c', 'mine', 1);
    await expect(copyStore(path, url)).rejects.toMatchObject({ code: 'conflict' });
    expect((await target.list()).items).toEqual([]);
  });

  it('refuses a missing file without making it, and the wrong direction', async () => {
    const [path, url] = [join(folderWith(), 'typo.db'), await newLocation()];
    await expect(copyStore(path, url)).rejects.toThrow(`${path}: there is no such file`);
    await expect(copyStore(url, path)).rejects.toMatchObject({ code: 'usage' });
    expect(existsSync(path)).toBe(false);
  });
});
