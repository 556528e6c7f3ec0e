import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Libsql from 'libsql';
import { describe, expect, it } from 'vitest';
import { STATE_VERSION } from '../src/conversation/state.ts';
import { runtimeOf } from '../src/runtime/heddle.ts';
import { bank, CODE } from './bank.ts';
import { folderWith } from './folders.ts';
import { CARDS, leaveAtEveryWait, waitingBank } from './formats/waits.ts';
import { toolCalls } from './models.ts';
import { asked, manualClock, said, say } from './project.ts';

const FORMATS = Array.from({ length: STATE_VERSION }, (_, index) => index + 1);
const stored = (format) => fileURLToPath(new URL(`formats/${format}.db`, import.meta.url));
const { now } = manualClock();

/** Copies a database as a crash would leave it, without the name of the host that held a lease. */
function keep(store, name) {
  const database = new Libsql(store);
  database.prepare('VACUUM INTO ?').run([stored(name)]);
  database.close();
  const copy = new Libsql(stored(name));
  copy.exec("UPDATE heddle_streams SET lease_owner = 'stopped', lease_until = 1 WHERE lease_owner IS NOT NULL; VACUUM");
  copy.close();
}

/** Leaves one conversation at each kind of wait, each under a customer id that says which. */
async function storeCurrentFormat() {
  const store = join(folderWith(), 'new.db');
  const { heddle } = await bank({ store, now });
  const start = (customerId, verified = true) => heddle.start({ customerId, verified, workflow: 'transfer' });
  await start('verifying', false);
  await say(await start('confirming'), 'Dana', '50', 'Friday');
  await say(await start('approving'), 'Omar', '600', 'Friday');
  await say(await start('stacked'), 'Dana', 'my card was stolen');
  await say(await start('handed-off'), 'I want a human');
  await say(await start('done'), 'Dana', '5', 'Friday', 'yes');
  await heddle.close();
  keep(store, STATE_VERSION);

  const waits = join(folderWith(), 'waits.db');
  const finish = await leaveAtEveryWait(waits, manualClock());
  keep(waits, `${STATE_VERSION}-waits`);
  finish();
}

it('has a stored database of the current format', async () => {
  if (process.env.HEDDLE_STORE_FORMAT && !existsSync(stored(STATE_VERSION))) await storeCurrentFormat();
  expect(existsSync(stored(STATE_VERSION)), 'run this test once with HEDDLE_STORE_FORMAT=1').toBe(true);
});

it.each(FORMATS)('resumes every conversation of format %i', async (format) => {
  const store = join(folderWith(), 'old.db');
  copyFileSync(stored(format), store);
  // The file has changed since, so only the stored version can finish these tasks.
  const { heddle, argsOf } = await bank({ store, now, workflows: { transfer: '1. Say "A new version."' } });
  const of = async (customer) => heddle.resume((await runtimeOf(heddle).store.list({ customer })).items[0].id);

  expect(asked(await (await of('verifying')).send(CODE))).toEqual(['payee']);
  expect(said(await say(await of('confirming'), 'no, make it 80', 'yes'))).toContain('Sent.');
  expect(argsOf('send_money')).toEqual([{ customer_id: 'confirming', payee: 'Dana', amount: 80, date: '2027-03-05' }]);
  expect(asked(await say(await of('stacked'), 'no', 'yes'))).toEqual(['amount']);

  const [approval, handOff] = await heddle.inbox.list();
  await heddle.inbox.answer(approval.id, true, { by: 'sam' });
  expect(said(await (await of('approving')).latest())).toContain('Send $600.00 to Omar');
  await heddle.inbox.answer(handOff.id, 'All sorted.', { by: 'sam' });
  expect((await (await of('handed-off')).latest()).status).toBe('done');

  const events = await (await of('done')).events();
  expect(events.map((event) => event.sequence)).toEqual(events.map((_, index) => index + 1));
  expect(events.findLast((event) => event.type === 'message').data.text).toBe('Sent. Your reference is R-1.');
});

describe.each(FORMATS)('a conversation of format %i', (format) => {
  async function stopped(customer) {
    const store = join(folderWith(), 'old.db');
    copyFileSync(stored(`${format}-waits`), store);
    const clock = manualClock();
    clock.advance(2 * 24 * 60 + 41);
    const made = await waitingBank({ store, now: clock.now, replies: [toolCalls({ tool: 'finish' })] });
    const { store: opened } = runtimeOf(made.heddle);
    const [listed] = (await opened.list({ customer })).items;
    const chat = await made.heddle.resume(listed.id);
    const requests = () => made.heddle.inbox.list({ conversationId: chat.id });
    return {
      ...made,
      chat,
      listed,
      requests,
      store: opened,
      kept: () => made.argsOf('keep').map(({ value }) => value),
    };
  }

  it.each([
    ['closed', ['hello'], 'This conversation has ended'],
    ['lapsed', [CODE, '50', 'Friday'], 'Send $50.00 to Dana'],
    ['correcting', ['80'], 'Send $80.00 to Dana'],
    ['offered-person', ['yes'], 'passing you to a colleague'],
    ['offered-person', ['no'], 'How much should I send?'],
    ['choosing', ['Cancel a card'], 'Shall I cancel your card?'],
    ['resuming', ['yes'], 'How much should I send?'],
    ['starting-over', ['yes', CODE], 'Who should get the money?'],
    ['chatting', ['the lid'], 'Thank you.'],
    ['overtaken', ['yes'], 'Sent.'],
  ])('that is %s goes on with %j', async (customer, messages, words) => {
    expect(said(await say((await stopped(customer)).chat, ...messages))).toContain(words);
  });

  it('keeps its place in lists', async () => {
    const { chat, listed, store } = await stopped('correcting');
    await chat.send('80');
    expect(listed).toMatchObject({ title: 'Dana', workflow: 'transfer' });
    expect(await store.snapshot(chat.id)).toMatchObject({
      title: 'Dana',
      workflow: 'transfer',
      version: STATE_VERSION,
    });
  });

  it('takes a number as the line that was shown', async () => {
    const { chat, kept } = await stopped('narrowed');
    const [, second] = /^2\. (.*)$/m.exec(said(await chat.latest()));
    await chat.send('2');
    expect(kept()).toEqual([second]);
  });

  it('goes on inside a loop and a `Run`, and tells a person of the writes from before', async () => {
    const { chat, kept, requests } = await stopped('looping');
    await say(chat, '4', 'I want a human');
    expect(kept()).toEqual([['large', 4]]);
    expect((await requests())[0].summary).toMatch(/\["small",3\].*\n.*\["large",4\]/);
  });

  it('takes the end of its suspended call', async () => {
    const { heddle, chat } = await stopped('suspended');
    const { key } = (await chat.events()).find(({ type }) => type === 'tool.suspended').data;
    await heddle.finishCall(key, { result: 'well' });
    expect(said(await chat.latest())).toBe('It ended: well.');
  });

  it('repeats the idempotent write that was cut off', async () => {
    const { chat } = await stopped('writing');
    await expect.poll(async () => said(await chat.latest()), { timeout: 30_000 }).toBe('It ended.');
  });

  it('stays with the person who has it', async () => {
    expect(await (await stopped('with-person')).chat.send('Hello?')).toEqual({ messages: [], status: 'handed-off' });
  });

  it('takes the secret that it had asked for again', async () => {
    const { chat, kept } = await stopped('retyping');
    // Format 1 kept no last digits, so there the card may be another, and the consent is asked for again.
    if (asked(await chat.send(CARDS.Dana)).includes('confirm')) await chat.send('yes');
    expect(kept()).toEqual([CARDS.Dana.replaceAll(' ', '')]);
  });

  it('keeps its approval', async () => {
    const { chat, kept } = await stopped('approved');
    await chat.send('yes');
    expect(kept()).toEqual([600]);
  });

  it.each([
    ['approved', ['no', '90000', 'yes']],
    ['raised', ['yes']],
  ])('that is %s needs a new approval for a new amount', async (customer, messages) => {
    const { heddle, chat, kept, requests } = await stopped(customer);
    await say(chat, ...messages);
    const [request] = await requests();
    expect([kept(), request.question]).toEqual([[], expect.stringContaining('Send $90,000.00?')]);
    await heddle.inbox.answer(request.id, true, { by: 'sam' });
    expect(kept()).toEqual([90000]);
  });
});
