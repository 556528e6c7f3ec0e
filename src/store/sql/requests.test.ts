import { expect, it } from 'vitest';
import { describeEachStore } from '../../../test/stores.ts';
import { after, allPages, create, opened, requestOf } from '../../../test/streams.ts';

const yes = (at = 0) => ({ status: 'answered', answer: true, by: 'sam', at });

describeEachStore('The inbox', (newLocation) => {
  it('lists requests oldest first, by team, status and conversation', async () => {
    const store = await opened(newLocation());
    await create(store, 'a', {}, { opened: [requestOf('z'), requestOf('y', { team: 'fraud' })] });
    await create(store, 'b', {}, { opened: [requestOf('x')], ended: [{ id: 'z', status: 'withdrawn' }] });
    expect(await store.requests.get('x')).toStrictEqual({
      ...requestOf('x'),
      conversationId: 'b',
      status: 'open',
      createdAt: '1970-01-01T00:00:01.000Z',
    });
    for (const [filter, expected] of [
      [{}, ['z', 'y', 'x']],
      [{ status: 'open' }, ['y', 'x']],
      [{ status: 'withdrawn' }, ['z']],
      [{ status: 'open', teams: ['billing', 'fraud'] }, ['y', 'x']],
      [{ teams: ['billing'] }, ['z', 'x']],
      [{ teams: [] }, []],
      [{ stream: 'a', status: 'open' }, ['y']],
    ]) {
      const items = await allPages((cursor) => store.requests.list({ ...filter, limit: 1, cursor }));
      expect(items.map((item) => item.id)).toEqual(expected);
    }
  });

  it('lets one person hold a request at a time', async () => {
    const store = await opened(newLocation());
    await create(store, 'a', {}, { opened: [requestOf('r')] });
    const { claim } = store.requests;
    expect([
      await claim('r', 'sam'),
      await claim('r', 'sam'),
      await claim('r', 'kim'),
      await claim('r', 'kim', true),
    ]).toEqual([true, true, false, false]);
    expect([await claim('r', 'sam', true), await claim('r', 'kim'), await claim('none', 'kim')]).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('takes one answer, before the deadline, and queues it for the conversation', async () => {
    const store = await opened(newLocation());
    const first = await create(
      store,
      'a',
      {},
      { opened: [requestOf('r', { deadline: new Date(5000).toISOString() })] },
    );
    const { settle, get, claim } = store.requests;
    expect([await settle('r', yes(5000), { body: 'late' }), await settle('none', yes(), { body: 0 })]).toEqual([
      false,
      false,
    ]);
    expect([await settle('r', yes(4999), { body: 'first' }), await settle('r', yes(), { body: 'second' })]).toEqual([
      true,
      false,
    ]);
    await store.commit(after(first, { ended: [{ id: 'r', status: 'expired' }] }));
    expect(await get('r')).toMatchObject({ status: 'answered', answer: true, answeredBy: 'sam' });
    expect([await store.queued('a'), await claim('r', 'kim')]).toMatchObject([[{ body: 'first' }], false]);
  });
});
