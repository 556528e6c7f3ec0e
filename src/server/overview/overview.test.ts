import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { manualClock, say } from '../../../test/project.ts';
import { returns } from '../../../test/returns.ts';
import { serve, served } from '../../../test/server.ts';
import { describeEachSharedStore, describeEachStore } from '../../../test/stores.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { Overview } from './schemas.ts';

const MINUTE = 60_000;

/** Starts ten minutes before midnight on March 1 in New York, when it is March 2 in UTC already. */
async function shopAt(store) {
  const clock = manualClock('2027-03-02T04:50:00Z');
  const running = await served({ ...returns, store, now: clock.now, timeZone: 'America/New_York' });
  const { heddle, call } = running;
  async function talk(customerId, ...texts) {
    const chat = await heddle.start({ customerId, verified: true });
    await say(chat, ...texts);
    return chat;
  }
  const overview = async (query) => Overview.parse((await call('GET', `/v1/overview?${query}`)).body);
  const ids = async (query) => (await call('GET', `/v1/conversations?${query}`)).body.items.map(({ id }) => id);
  return { ...running, clock, talk, overview, ids };
}

const pairsIn = ({ figures }) =>
  Object.fromEntries(figures.map(({ name, previous, value }) => [name, [previous, value]]));

/** Adds events that only a model would bring. */
async function append(heddle, id, time, ...added) {
  const { store } = runtimeOf(heddle);
  const before = await store.snapshot(id);
  const events = added.map(([type, data], index) => {
    return { stream: id, sequence: before.sequence + index + 1, time, from: 'heddle', type, version: 1, data };
  });
  const snapshot = { ...before, revision: before.revision + 1, sequence: events.at(-1).sequence };
  expect((await store.commit({ snapshot, events })).status).toBe('saved');
}

describeEachStore('the overview', (newLocation) => {
  it('equals a count by hand, across midnight in the project’s time zone and after an erasure', async () => {
    const { heddle, call, clock, talk, overview, ids } = await shopAt(await newLocation());
    await talk('ann', 'I want a refund', '2', 'yes');
    await talk('bob', 'I want a refund', '50');
    const late = await talk('cat', 'I want a refund', 'blorp');
    expect(pairsIn(await overview('days=1')).Completed).toEqual([0, 1]);

    clock.advance(20);
    await say(late, '3', 'yes');
    const rated = await talk('dan', 'opening hours');
    const gone = await talk('eve', 'I want a refund', 'cancel');
    await talk('fay', 'I want a refund', '200');
    await talk('gus', 'I want a refund', '300');
    await talk('hal', 'I want a refund');
    clock.advance(6);
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, 'Sorted.', { by: 'sam' });
    await expect
      .poll(async () => pairsIn(await overview('days=1'))['Wait for an expert'][1], { timeout: 30_000 })
      .not.toBeNull();
    await talk('ida', 'I want a refund', '7', 'yes');
    for (const [chat, score] of [
      [rated, 1],
      [rated, 5],
      [late, 4],
    ]) {
      const { events } = (await call('GET', `/v1/conversations/${chat.id}`)).body;
      const { task } = events.find(({ type }) => type === 'task.ended').data;
      await call('POST', `/v1/conversations/${chat.id}/rating`, { body: { task, score } });
    }
    const usage = { role: 'understand', model: 'm', inputTokens: 100, outputTokens: 20, ms: 1 };
    await append(
      heddle,
      rated.id,
      clock.now().toISOString(),
      ['model.called', usage],
      ['model.called', { ...usage, cached: true }],
    );

    const today = await overview('days=1');
    expect(today).toMatchObject({ period: { from: '2027-03-02' }, previous: { to: '2027-03-01' }, upToDate: true });
    expect(pairsIn(today)).toEqual({
      Conversations: [3, 6],
      Completed: [1, 2],
      'Refused by the procedure': [1, 0],
      Abandoned: [0, 1],
      'Handed off': [0, 2],
      Failed: [0, 1],
      'Turns to finish': [3, (4 + 1) / 2],
      'Time to finish': [0, (20 * MINUTE) / 2],
      'Wait for an expert': [null, 6 * MINUTE],
      'Not understood': [1 / 7, 0],
      Tokens: [0, 120],
      Rating: [null, 4.5],
      'Ratings given': [0, 2],
    });
    expect(today.handOffs[0]).toEqual({ label: '=A bulk return of … items', count: 2 });
    expect(today.leftAt).toEqual([{ label: 'refund: Ask "How many items?" as `items` (number).', count: 1 }]);
    const both = await overview('from=2027-03-01&to=2027-03-02');
    expect(both.days.map(({ counts }) => [counts.conversations, counts.completed])).toEqual([
      [3, 1],
      [6, 2],
    ]);
    expect(both.workflows).toEqual([
      { label: 'refund', counts: { completed: 2, refused: 1, abandoned: 1, 'handed-off': 2, failed: 1 } },
      { label: 'hours', counts: { completed: 1, refused: 0, abandoned: 0, 'handed-off': 0, failed: 0 } },
    ]);
    expect(await ids('counted=completed&from=2027-03-02')).toEqual([rated.id, late.id]);
    expect(await ids('counted=rating')).toEqual([rated.id, late.id]);
    expect(await ids(`counted=left&label=${encodeURIComponent(today.leftAt[0].label)}`)).toEqual([gone.id]);
    const { usage: runs } = (await call('GET', '/v1/workflows/refund')).body;
    expect(runs.outcomes).toMatchObject({ completed: 2, refused: 1 });
    expect(runs.steps, 'the count of `Otherwise, if`').toContainEqual({ line: 10, reached: 4, droppedOut: 0 });
    const rows = parse((await call('GET', '/v1/overview.csv?days=1')).body, { bom: true });
    expect(rows).toContainEqual([
      'hand-off reason',
      "'=A bulk return of … items",
      'count',
      '2027-03-02',
      '2027-03-02',
      '2',
    ]);

    await call('DELETE', '/v1/customers/cat');
    await call('DELETE', `/v1/conversations/${gone.id}`);
    const after = await overview('days=1');
    expect(pairsIn(after)).toEqual({
      ...pairsIn(today),
      Conversations: [2, 5],
      Completed: [1, 1],
      Abandoned: [0, 0],
      'Turns to finish': [3, 1],
      'Time to finish': [0, 0],
      'Not understood': [0, 0],
      Rating: [null, 5],
      'Ratings given': [0, 1],
    });
    expect(after.leftAt).toEqual([]);
    expect(await ids('search=blorp')).toEqual([]);
    expect((await call('GET', '/v1/overview?from=2027-03-05')).body.detail).toContain('is not a period');
  });

  it('finds any word of a conversation, and any workflow that it began', async () => {
    const { call, talk, ids } = await shopAt(await newLocation());
    const first = await talk('ann', 'I want a refund', '2', 'yes');
    const second = await talk('bob', 'opening hours');
    const search = (words, rest = '') => ids(`search=${encodeURIComponent(words)}${rest}`);
    expect(await search('  zx-2041 ')).toEqual([first.id]);
    expect(await search('caf nine')).toEqual([]);
    expect(await search('CAFE nin')).toEqual([second.id]);
    await say(first, 'opening hours', '退款在哪里 \u0000');
    expect(await search('café')).toEqual([second.id, first.id]);
    expect(await search('退款')).toEqual([first.id]);
    expect(await search(second.id)).toEqual([second.id]);
    expect(await search('nine', '&workflow=refund&customer=ann')).toEqual([first.id]);
    expect(await ids('workflow=refund')).toEqual([first.id]);
    for (const odd of ['"', "nine' OR * NOT (", '%', 'nine\u0000:*!zzz']) expect(await search(odd)).toEqual([]);
    expect(await search(' ')).toHaveLength(2);
    for (const filter of ['search=nine', 'workflow=hours']) {
      const { next } = (await call('GET', `/v1/conversations?${filter}&limit=1`)).body;
      expect(await ids(`${filter}&cursor=${next}`)).toEqual([first.id]);
    }
  });
});

describeEachSharedStore('the overview', (newLocation) => {
  it('counts every conversation again, once, when the time zone changes', async () => {
    const { talk, overview, open, server } = await shopAt(await newLocation());
    await talk('ann', 'opening hours');
    const period = 'from=2027-03-02&to=2027-03-02';
    expect(pairsIn(await overview(period)).Completed).toEqual([1, 0]);
    await server.close();
    const { call } = await serve(await open({ timeZone: 'UTC' }));
    const answers = await Promise.all([1, 2].map(() => call('GET', `/v1/overview?${period}`)));
    for (const { body } of answers) expect(pairsIn(body).Completed).toEqual([0, 1]);
  });
});

it('leaves no word of an erased conversation in the index of a SQLite file', async () => {
  const file = join(folderWith({}), 'heddle.db');
  const { call, talk, ids } = await shopAt(file);
  await talk('ann', 'Quixotically');
  await talk('bob', 'opening hours');
  expect(await ids('search=quixotically')).toHaveLength(1);
  await call('DELETE', '/v1/customers/ann');
  expect(readFileSync(file, 'latin1')).not.toMatch(/otically/i);
});
