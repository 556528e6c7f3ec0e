import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { gate, manualClock, project, say } from '../../../test/project.ts';
import { describeEachSharedStore, describeEachStore } from '../../../test/stores.ts';
import { listProposals, propose } from '../../learn/proposals.ts';
import { createModels } from '../../models/models.ts';
import { runtimeOf } from '../heddle.ts';
import { keepToRetention } from './retention.ts';

const DAY = 24 * 60;
const workflows = {
  verify: `---
role: verify
---
- Repeat up to 3 times:
  - Ask "Your number?" as \`customer_id\` (text).
  - Ask "Your branch?" as \`branch\` (one of North, South).
  - If \`branch == 'South'\`:
    - Mark as verified.
    - Stop.`,
  pay: '- Confirm "Pay Dana Quill?"\n- Call `pay(customer_id)`.',
  approve: '- Ask `supervisors` "Pay Dana Quill?" as `ok` (yes/no).',
  hello: '- Say "Hello."',
};
const lost = () => {
  throw new Error('The line went dead.');
};
const suspending = (_, { suspend }) => suspend();

async function bank(store, execute, settings) {
  const made = await project({ store, workflows, tools: { pay: { execute } }, ...settings });
  const start = (customerId, workflow) => made.heddle.start({ customerId, verified: true, workflow });
  const stored = runtimeOf(made.heddle).store;
  return { ...made, start, store: stored, has: async ({ id }) => (await stored.snapshot(id)) !== undefined };
}

function draftFrom(store, name, ...runs) {
  const grounds = { summary: '', evidence: [], reproduced: { before: 0, after: 0, of: 0 } };
  return propose(store, { workflow: name, file: `${name}.md`, text: name, ...grounds }, runs);
}

describeEachStore('Erasing a customer', (newStore) => {
  it("leaves the conversation of somebody who typed that customer's number by mistake", async () => {
    const { heddle, has, warnings } = await bank(await newStore(), lost);
    const [bob, correcting, stranger] = await Promise.all([1, 2, 3].map(() => heddle.start({ workflow: 'pay' })));
    await say(bob, '1001', 'North', '1002', 'South', 'yes');
    await say(correcting, '1001', 'North', '1003');
    await say(stranger, '1001', 'North');
    const items = await heddle.inbox.list();
    expect(items).toMatchObject([{ kind: 'hand-off', conversationId: bob.id }]);

    expect(await heddle.erase('1001')).toEqual({ conversations: 1 });
    expect(await Promise.all([bob, correcting, stranger].map(has))).toEqual([true, true, false]);
    expect([await heddle.inbox.list(), warnings]).toEqual([items, []]);
    expect(await runtimeOf(heddle).store.naming('1001')).toEqual([]);
    expect(await heddle.erase('1002')).toEqual({ conversations: 1 });
  });

  it.each([
    ['of unknown outcome', lost],
    ['that is suspended', suspending],
  ])('leaves a note in the inbox for a write %s, with nothing about the customer', async (_, execute) => {
    const { heddle, start, calls, warnings, store } = await bank(await newStore(), execute);
    await say(await start('ada-7', 'pay'), 'yes');
    await heddle.erase('ada-7');
    const items = await heddle.inbox.list();
    const told = expect.stringContaining(
      `pay was carried out is not known: look for the idempotency key ${calls[0].key}`,
    );
    expect([items, warnings]).toMatchObject([[{ team: 'support', question: told }], [told]]);
    expect(JSON.stringify(items)).not.toMatch(/ada-7|Dana/);

    await heddle.inbox.answer(items[0].id, 'It was not paid.', { by: 'Sam' });
    expect([await heddle.inbox.list(), await store.prune(Date.now() + 1000)]).toEqual([[], [items[0].conversationId]]);
  });

  it('leaves a note for a write that is being made at that moment', async () => {
    const [started, finish] = [gate(), gate()];
    const { heddle, start } = await bank(await newStore(), () => {
      started.open();
      return finish.opened;
    });
    const sending = (await start('7', 'pay')).send('yes').catch((error) => error.message);
    await started.opened;
    await heddle.erase('7');
    finish.open(true);
    expect(await sending).toMatch(/erased|no conversation/i);
    expect(await heddle.inbox.list()).toMatchObject([{ question: expect.stringContaining('Whether pay') }]);
  });

  it('reports an open approval, and tells its team if somebody has claimed it', async () => {
    const { heddle, start, warnings } = await bank(await newStore(), lost);
    await start('7', 'approve');
    await start('8', 'approve');
    const [first, second] = await heddle.inbox.list();
    await heddle.inbox.claim(second.id, { by: 'Sam' });
    await heddle.erase('7');
    await heddle.erase('8');
    expect(warnings).toEqual(
      [first, second].map(({ id }) => expect.stringContaining(`approval ${id} for supervisors`)),
    );
    expect(await heddle.inbox.list()).toMatchObject([
      { team: 'supervisors', question: expect.stringContaining(second.id) },
    ]);
  });

  it('takes the drafts that were learned from them, and no others', async () => {
    const { heddle, start, store } = await bank(await newStore(), lost);
    const { id } = await start('7', 'hello');
    await draftFrom(store, 'from_a_file', { place: 'runs.jsonl:1', customerId: 7 }, { place: 'runs.jsonl:2' });
    await draftFrom(store, 'from_the_log', { place: `${id}#2` });
    await draftFrom(store, 'from_others', { place: 'runs.jsonl:3', customerId: 8 });
    await draftFrom(store, 'learned_twice', { place: 'old.jsonl:1', customerId: 7 });
    await draftFrom(store, 'learned_twice', { place: 'new.jsonl:1', customerId: 8 });
    await heddle.erase('7');
    expect((await listProposals(store)).map(({ workflow }) => workflow)).toEqual(['from_others']);
  });
});

it("clears every cache of replies that the project has used, and leaves other programs' files", async () => {
  const { heddle, folder } = await bank(':memory:', lost);
  const messages = [{ role: 'user', content: 'I am Ada.' }];
  for (const modelOptions of [{ cache: true }, { cache: 'kept' }, { cacheSeed: 42 }])
    await createModels({ model: scriptedModel(['Hello, Ada.']), modelOptions }, folder)
      .for('fulfil')
      .chat({ messages });
  const foreign = `${'a'.repeat(64)}.json`;
  writeFileSync(join(folder, '.cache/42', foreign), '{"other": true}');
  const files = () => ['.heddle/cache/models', 'kept', '.cache/42'].flatMap((name) => readdirSync(join(folder, name)));
  expect(files()).toHaveLength(4);
  await heddle.erase('7');
  expect([files(), existsSync(join(folder, 'workflows/pay.md'))]).toEqual([[foreign], true]);
});

describeEachStore('Retention', (newStore) => {
  /** A bank whose `sweep` lets ten minutes pass for retention's timer. */
  async function retaining(execute) {
    const intervals = vi.spyOn(globalThis, 'setInterval');
    onTestFinished(() => intervals.mockRestore());
    const clock = manualClock(new Date().toISOString());
    const silence = { nudge: false, close: false };
    const made = await bank(await newStore(), execute, { now: clock.now, silence });
    const repeat = vi.spyOn(made.store.jobs, 'repeat');
    const { project } = runtimeOf(made.heddle);
    onTestFinished(
      keepToRetention(made.store, { ...project, settings: { ...project.settings, retention: 7 * DAY * 60_000 } }),
    );
    const [lookAround] = intervals.mock.calls.find(([, ms]) => ms === 10 * 60_000);
    const [chore] = repeat.mock.lastCall;
    await chore.run();
    async function sweep(times = 1) {
      for (let left = times; left > 0; left--) {
        lookAround();
        await chore.run();
      }
    }
    return { ...made, clock, sweep };
  }

  it('keeps a conversation with a write or a request open, until that has ended', async () => {
    const { heddle, start, has, clock, sweep, calls, store, warnings } = await retaining(suspending);
    const chats = [await start('7', 'pay'), await start('8', 'approve'), await start('9', 'hello')];
    await chats[0].send('yes');
    await draftFrom(store, 'old');
    clock.advance(14 * DAY);
    await sweep(9);
    expect(await Promise.all(chats.map(has))).toEqual([true, true, false]);
    expect(warnings).toEqual([expect.stringContaining('old.md was deleted')]);

    await heddle.finishCall(calls[0].key, { result: true });
    clock.advance(8 * DAY);
    await sweep(8);
    expect(await Promise.all(chats.map(has))).toEqual([false, true, false]);
  });

  it('tells the inbox, once, when it keeps failing', async () => {
    const { heddle, sweep, store } = await retaining(lost);
    vi.spyOn(store, 'prune').mockRejectedValue(new Error('No luck'));
    await sweep(5);
    expect(await heddle.inbox.list()).toEqual([]);
    await sweep(3);
    expect(await heddle.inbox.list()).toMatchObject([{ summary: 'No luck' }]);
  });

  it('is not fooled by a clock that is ahead for a moment', async () => {
    const { start, has, clock, sweep } = await retaining(lost);
    const chat = await start('7', 'hello');
    clock.advance(30 * DAY);
    await sweep(2);
    clock.advance(-30 * DAY);
    await sweep(8);
    expect(await has(chat)).toBe(true);
  });
});

describeEachSharedStore('Retention at a start', (newStore) => {
  it.each([
    ['deletes what has expired', 30, false],
    ['waits, and says so, if the clock is years ahead', 3000, true],
  ])('%s', async (_, days, stays) => {
    const clock = manualClock();
    const { heddle, start, open, warnings, config } = await bank(await newStore(), lost, {
      now: clock.now,
      silence: { close: false },
    });
    const { id } = await start('7', 'hello');
    await heddle.close();
    clock.advance(days * DAY);
    await (await open({ retention: '7 days' })).close();
    expect(warnings).toEqual(stays ? [expect.stringContaining('`retention` waits an hour')] : []);
    expect((await runtimeOf(await open(config)).store.snapshot(id)) !== undefined).toBe(stays);
  });
});
