import { expect, it, vi } from 'vitest';
import { firstSnapshot } from '../../test/snapshots.ts';
import { describeEachStore } from '../../test/stores.ts';
import { after, allPages, create, leaseOf, opened, requestOf } from '../../test/streams.ts';

const [ann, bob] = [leaseOf('ann'), leaseOf('bob')];
const ids = (page) => page.items.map((item) => item.id);

describeEachStore('The log', (newLocation) => {
  it('saves a snapshot with its events, only at the next revision', async () => {
    const store = await opened(newLocation());
    const first = await create(store, 'a', { customer: '42', title: 'Hello', state: { step: 1 } });
    expect(await store.snapshot('a')).toStrictEqual(first);
    const second = after(first, { said: ['one', 'two'], fields: { status: 'done', updatedAt: 2000.5, version: 2 } });
    expect(await store.commit(second)).toEqual({ status: 'saved', more: false });

    const extras = { said: ['late'], opened: [requestOf('r')], counts: [{ group: 'g', key: 'k' }] };
    for (const revision of [1, 2, 4]) {
      expect(await store.commit(after(first, { ...extras, fields: { revision } }))).toEqual({ status: 'stale' });
    }
    expect(await store.commit(after(firstSnapshot('never made')))).toEqual({ status: 'stale' });
    expect(await store.snapshot('a')).toStrictEqual(second.snapshot);
    expect(await store.events('a')).toStrictEqual(second.events);
    expect([await store.requests.get('r'), await store.counts('g')]).toEqual([undefined, {}]);
  });

  it('reads any range of events, across commits', async () => {
    const store = await opened(newLocation());
    let snapshot = await create(store, 'a');
    for (const said of [[1, 2, 3], [], [4], [5, 6]]) {
      const change = after(snapshot, { said });
      await store.commit(change);
      snapshot = change.snapshot;
    }
    for (let from = 0; from <= 7; from++) {
      for (const limit of [0, 1, 2, 4, Infinity]) {
        const events = await store.events('a', { after: from, limit });
        expect(events.map((event) => event.data)).toEqual([1, 2, 3, 4, 5, 6].slice(from, from + limit));
      }
    }
    expect(await store.events('a', { after: 1e18 })).toEqual([]);
  });

  it('undoes a commit that fails half way, and saves those that came with it', async () => {
    const store = await opened(newLocation());
    const [a, b] = [await create(store, 'a'), await create(store, 'b')];
    const faulty = after(a, { said: ['x'], replies: [{ key: 'k', reply: 1n }] });
    const results = await Promise.allSettled([store.commit(after(b, { said: ['y'] })), store.commit(faulty)]);
    expect(results.map((result) => result.status)).toEqual(['fulfilled', 'rejected']);
    expect([await store.snapshot('a'), await store.events('a')]).toEqual([a, []]);
    expect(await store.events('b')).toHaveLength(1);
  });

  it('keeps any text, and tells apart names that differ only in what a column cannot hold', async () => {
    const store = await opened(newLocation());
    const long = Array.from({ length: 4000 }, (_, index) => String.fromCharCode(0x4e00 + ((index * 7919) % 9000))).join(
      '',
    );
    const names = [
      'a\0b',
      'a\0c',
      'a\u00010000b',
      '\ud800',
      '\udc00',
      '\ufffd',
      '😀',
      "'$1{now}%",
      '__proto__',
      '',
      `${long}1`,
      `${long}2`,
    ];
    for (const name of names) {
      const fields = { kind: name, customer: name, status: name, workflow: name, title: name, state: { [name]: name } };
      const first = await create(store, name, fields, { opened: [requestOf(name, { team: name })] });
      await store.enqueue(name, { key: name, body: name });
      const change = after(first, {
        said: [name],
        replies: [{ key: name, reply: name }],
        counts: [{ group: 'g', key: name }],
      });
      await store.commit(change);
      await store.records.put('c', name, name);
      await store.requests.claim(name, name);

      expect(await store.snapshot(name)).toEqual(change.snapshot);
      expect(await store.events(name)).toEqual(change.events);
      expect([(await store.queued(name))[0].body, await store.reply(name, name)]).toEqual([name, name]);
      expect(ids(await store.list({ customer: name, search: name }))).toEqual([name]);
      expect((await store.requests.list({ teams: [name] })).items).toMatchObject([{ id: name, claimedBy: name }]);
    }
    expect(Object.keys(await store.counts('g')).sort()).toEqual(names.toSorted());
    const records = await allPages((cursor) => store.records.list('c', { limit: 1, cursor }));
    expect(records.map((record) => record.key).sort()).toEqual(names.toSorted());
    for (const name of names) expect(await store.erase({ customer: name })).toEqual([name]);
  });

  it('lists newest first, by any filter, in pages that stay put', async () => {
    const store = await opened(newLocation());
    const a = await create(store, 'a', { createdAt: 5, customer: 'C-7', title: 'Où est ma STRASSE?' });
    await create(store, 'b', { createdAt: 9, workflow: 'refund', title: '100% sure' });
    await create(store, 'c', { createdAt: 5, kind: 'team', parent: 'a' });
    await store.commit(after(a, { fields: { status: 'done', workflow: 'refund', updatedAt: 99 } }));

    const { revision, version, state, ...info } = await store.snapshot('b');
    expect((await store.list({ limit: 1 })).items).toStrictEqual([info]);
    expect(ids({ items: await allPages((cursor) => store.list({ limit: 1, cursor })) })).toEqual(['b', 'c', 'a']);
    expect((await store.list({ limit: 3 })).next).toBeUndefined();
    for (const [filter, expected] of [
      [{ kind: 'team' }, ['c']],
      [{ parent: 'a' }, ['c']],
      [{ customer: 'C-7' }, ['a']],
      [{ workflow: 'refund' }, ['b', 'a']],
      [{ workflow: 'refund', status: 'waiting', kind: 'conversation' }, ['b']],
      [{ search: 'OÙ' }, ['a']],
      [{ search: 'straße' }, ['a']],
      [{ search: 'c-7' }, ['a']],
      [{ search: '%' }, ['b']],
      [{ search: '_' }, []],
    ]) {
      expect(ids(await store.list(filter))).toEqual(expected);
    }
    await expect(store.list({ cursor: 'nonsense' })).rejects.toThrow('The cursor is not from this list');
    await expect(store.list({ limit: Number.NaN })).rejects.toThrow('Give a limit from 1 to 1000');
  });

  it('saves records with a commit, and only if it is saved', async () => {
    const store = await opened(newLocation());
    const withRecord = (value) => ({ records: [{ collection: 'c', key: 'k', value }] });
    await create(store, 'a', {}, withRecord('first'));
    await expect(create(store, 'a', {}, withRecord('second'))).rejects.toThrow('stale');
    expect(await store.records.get('c', 'k')).toEqual({ key: 'k', value: 'first', revision: 1 });
    await store.erase({ stream: 'a' });
    expect(await store.records.get('c', 'k')).toBeUndefined();
  });

  it('finds a text among more streams than it reads at a time', async () => {
    const store = await opened(newLocation());
    const titleOf = (index) => (index % 1000 <= 1 ? 'rare' : 'usual');
    await Promise.all(
      Array.from({ length: 2003 }, (_, at) => create(store, `s${at}`, { title: titleOf(at), createdAt: at })),
    );
    const found = await allPages((cursor) => store.list({ search: 'rare', limit: 4, cursor }));
    expect(found.map(({ id }) => id)).toEqual(['s2001', 's2000', 's1001', 's1000', 's1', 's0']);
  });

  it('adds up counters, however many come in one commit', async () => {
    const store = await opened(newLocation());
    const many = Array.from({ length: 40 }, (_, line) => ({ group: 'g', key: `${line}` }));
    await create(store, 'a', {}, { counts: [...many, many[3], { group: 'other', key: '3' }] });
    await create(store, 'b', {}, { counts: [many[3]] });
    expect(await store.counts('g')).toEqual({ ...Object.fromEntries(many.map(({ key }) => [key, 1])), 3: 3 });
  });

  it('finishes what was asked before it closes, and refuses what comes after', async () => {
    const store = await opened(newLocation());
    const writes = Array.from({ length: 15 }, (_, index) => store.records.put('c', `${index}`, index));
    await store.close();
    expect(await Promise.all(writes)).not.toContain(false);
    await expect(store.snapshot('a')).rejects.toThrow('the store is closed');
    await expect(store.records.put('c', 'k', 1)).rejects.toThrow('the store is closed');
  });
});

describeEachStore('Queued input', (newLocation) => {
  it('waits in order, with what its sender had seen, until a commit consumes it', async () => {
    const store = await opened(newLocation());
    await expect(store.enqueue('a', { body: 1 })).rejects.toMatchObject({ code: 'not-found' });
    const first = await create(store, 'a');
    await store.enqueue('a', { body: 'early' });
    await store.commit(after(first, { said: ['x', 'y'] }));
    const { held } = await store.enqueue('a', { body: 'late' }, ann);
    expect(held.inputs).toMatchObject([
      { body: 'early', seen: 0 },
      { body: 'late', seen: 2 },
    ]);

    const [early, late] = held.inputs.map((input) => input.id);
    expect(await store.commit(after(held.snapshot, { consumed: [early, early, 99], unlessUnread: true }))).toEqual({
      status: 'unread',
    });
    expect(await store.queued('a')).toEqual(held.inputs);
    const second = after(held.snapshot, { consumed: [early, early] });
    expect(await store.commit(second)).toEqual({ status: 'saved', more: true });
    expect(await store.commit(after(second.snapshot, { consumed: [late], unlessUnread: true }))).toEqual({
      status: 'saved',
      more: false,
    });
    await store.enqueue('a', { body: 'next' });
    expect((await store.queued('a')).map((input) => input.id > late)).toEqual([true]);
  });

  it('drops a repeated key even after it was handled, and still takes the lease', async () => {
    const store = await opened(newLocation());
    await create(store, 'a');
    const { held, duplicate } = await store.enqueue('a', { key: 'm1', body: 1 }, ann);
    expect([duplicate, await store.reply('a', 'm1')]).toEqual([false, undefined]);
    expect(await store.enqueue('a', { key: 'm1', body: 2 }, bob)).toEqual({ duplicate: true });
    await store.commit(
      after(held.snapshot, { consumed: [held.inputs[0].id], replies: [{ key: 'm1', reply: { ok: 1 } }] }),
    );
    expect(await store.enqueue('a', { key: 'm1', body: 3 }, bob)).toMatchObject({
      duplicate: true,
      held: { inputs: [] },
    });
    expect(await store.reply('a', 'm1')).toEqual({ ok: 1 });
  });

  it('is sent to other streams with a commit, once, and dropped for one that is gone', async () => {
    const store = await opened(newLocation());
    const a = await create(store, 'a');
    await create(store, 'b');
    const sends = [
      { stream: 'b', key: 'k', body: 1 },
      { stream: 'b', key: 'k', body: 2 },
      { stream: 'gone', body: 3 },
      { stream: 'a', body: 4 },
    ];
    expect(await store.commit(after(a, { sends }))).toEqual({ status: 'saved', more: true });
    expect([await store.queued('a'), await store.queued('b')]).toMatchObject([[{ body: 4 }], [{ body: 1 }]]);
  });
});

describeEachStore('A lease', (newLocation) => {
  it('keeps others out until a commit gives it up', async () => {
    const store = await opened(newLocation());
    const first = await create(store, 'a', {}, { lease: ann });
    expect(await store.enqueue('a', { body: 1 }, bob)).toEqual({ duplicate: false });
    expect([await store.hold('a', bob), await store.renew('a', bob)]).toEqual([undefined, false]);
    expect(await store.commit(after(first, { lease: bob }))).toEqual({ status: 'stale' });
    expect((await store.hold('a', ann)).snapshot).toEqual(first);
    expect(await store.renew('a', ann)).toBe(true);

    const second = after(first);
    await store.commit(second);
    expect(await store.renew('a', ann)).toBe(false);
    expect((await store.hold('a', bob)).snapshot).toEqual(second.snapshot);
    expect(await store.hold('gone', bob)).toBeUndefined();
  });

  it('that was taken over makes its old owner stale before the new one commits', async () => {
    const store = await opened(newLocation());
    const first = await create(store, 'a', {}, { lease: leaseOf('ann', 1) });
    const held = await vi.waitUntil(() => store.hold('a', bob), 10_000);
    expect(await store.renew('a', ann)).toBe(false);
    expect(await store.commit(after(first))).toEqual({ status: 'stale' });
    expect(await store.commit(after(held.snapshot))).toMatchObject({ status: 'saved' });
  });

  it('that is handed back is free, and cannot be revived by a late renewal', async () => {
    const store = await opened(newLocation());
    const first = await create(store, 'a', {}, { lease: ann });
    expect(await store.renew('a', leaseOf('ann', 0))).toBe(true);
    expect(await store.renew('a', ann)).toBe(false);
    expect((await store.hold('a', bob)).snapshot).toEqual(first);
  });
});

describeEachStore('Small documents and limits', (newLocation) => {
  it('are written only over the revision that was read', async () => {
    const { records } = await opened(newLocation());
    expect(await records.put('c', 'k', 0, { revision: 1 })).toBe(false);
    expect([await records.put('c', 'k', 1, { revision: 0 }), await records.put('c', 'k', 2, { revision: 0 })]).toEqual([
      true,
      false,
    ]);
    expect([await records.put('c', 'k', 3, { revision: 1 }), await records.put('c', 'k', 4, { revision: 1 })]).toEqual([
      true,
      false,
    ]);
    await records.put('c', 'k', null);
    expect(await records.get('c', 'k')).toEqual({ key: 'k', value: null, revision: 3 });
    for (const key of ['b', 'Z', 'é']) await records.put('c', key, 1);
    await records.put('other', 'a', 1);
    expect((await records.list('c')).items.map((record) => record.key)).toEqual(['Z', 'b', 'k', 'é']);
    expect([await records.delete('c', 'k'), await records.delete('c', 'k')]).toEqual([true, false]);
  });

  it('count calls for each customer and tool within a moving period', async () => {
    const store = await opened(newLocation());
    const spend = (key, now, other = {}) =>
      store.spend({ tool: 't', customer: '1', key, now, calls: 2, ms: 100, ...other });
    expect([await spend('a', 0), await spend('b', 50), await spend('c', 99), await spend('a', 99)]).toEqual([
      true,
      true,
      false,
      true,
    ]);
    expect([await spend('c', 99, { customer: '2' }), await spend('c', 99, { tool: 'u' })]).toEqual([true, true]);
    expect([await spend('c', 100), await spend('d', 149)]).toEqual([true, false]);
  });
});
