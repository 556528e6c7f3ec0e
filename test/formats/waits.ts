// Conversations at every wait, for storing in each format. Only the public API is used, so that this file also runs
// against the release whose format is to be stored.
import { bank } from '../bank.ts';
import { reviewer, scriptedModel } from '../models.ts';
import { gate, say } from '../project.ts';

export const CARDS = { Dana: '4111 1111 1111 1111', Omar: '5555 5555 5555 4444' };

const workflows = {
  clothes: `1. Ask "Which one?" as \`item\` (one of Red hat, Blue scarf, Green hat, Socks, Gloves).
2. Call \`keep(value: item)\`.
3. Say "Kept."`,
  retry: `1. Ask "How much?" as \`amount\` (money).
2. Ask \`supervisors\` "Send {money(amount)}?" as \`approved\` (yes/no).
3. If \`!approved\`:
   - Stop.
4. Confirm "Send {money(amount)}?"
   - If declined:
     - Ask "How much instead?" as \`amount\` (money).
     - Confirm "Send {money(amount)} instead?"
5. Call \`keep(value: amount)\`.
6. Say "Kept."`,
  rounds: `1. For each \`box\` in \`["small", "large"]\`:
   - Run \`count(box)\` as \`count\`.
   - Call \`keep(value: [box, count])\`.
2. Say "Kept."`,
  count: `---
internal: true
inputs: [box]
---
1. Ask "How many {box} ones?" as \`count\` (integer).
2. Stop with \`count\`.`,
  card: `1. Ask "What is the card number?" as \`card\` (text).
2. Confirm "Charge it?"
3. Call \`keep(value: card)\`.
4. Say "Kept."`,
  slow: '1. Confirm "Start it?"\n2. Call `slow()` as `end`.\n3. Say "It ended: {end}."',
  hanging: '1. Confirm "Start it?"\n2. Call `hang()`.\n3. Say "It ended."',
  chat: '1. Find out what broke.\n2. Say "Thank you."',
};

/** The bank, with workflows for the waits that it has none for. `hangs` makes one write never end. */
export function waitingBank({ hangs = false, replies = [], ...settings }) {
  const started = gate();
  const tools = {
    keep: { customer: false, execute: () => null },
    slow: { customer: false, execute: (_, { suspend }) => suspend() },
    hang: { customer: false, idempotent: true, execute: () => (hangs ? new Promise(started.open) : null) },
  };
  const models = { fulfil: scriptedModel(replies), guard: reviewer() };
  return bank({ workflows, tools, models, ...settings }).then((made) => ({ ...made, started: started.opened }));
}

/** Leaves one conversation at each wait, each under a customer id that says which. A write is still running at the end. */
export async function leaveAtEveryWait(store, clock) {
  const settings = { store, now: clock.now, lease: 200, replies: ['What broke?'] };
  const first = await waitingBank(settings);
  let { heddle } = first;
  const start = (customerId, workflow = 'transfer', verified = true) =>
    heddle.start({ customerId, verified, workflow });
  const approve = async (chat) =>
    heddle.inbox.answer((await heddle.inbox.list({ conversationId: chat.id }))[0].id, true, { by: 'sam' });

  const closed = await start('closed');
  clock.advance(2 * 24 * 60);
  await closed.latest();
  const lapsed = await start('lapsed');
  await say(lapsed, 'Dana');
  clock.advance(40);
  await say(lapsed, 'hello');

  await say(await start('correcting'), 'Dana', '50', 'Friday', 'the amount is wrong');
  await say(await start('offered-person'), 'Dana', 'blah', 'blah blah', 'blah blah blah');
  await say(await heddle.start({ customerId: 'choosing', verified: true }), 'What can you do?');
  await say(await start('resuming'), 'Dana', 'my card was stolen', 'no');
  await say(await start('starting-over', 'transfer', false), "I didn't get a code");
  await say(await start('narrowed', 'clothes'), 'scarf or hat');
  await say(await start('looping', 'rounds'), '3');
  await say(await start('suspended', 'slow'), 'yes');
  await start('chatting', 'chat');
  const approved = await start('approved', 'retry');
  await say(approved, '600');
  await approve(approved);
  const raised = await start('raised', 'retry');
  await say(raised, '600');
  await approve(raised);
  await say(raised, 'no', '90000');
  const overtaken = await start('overtaken');
  await say(overtaken, 'Dana', '50', 'Friday');
  await Promise.all([overtaken.send('yes'), overtaken.send('hmm, wait')]);
  const taken = await start('with-person');
  await say(taken, 'I want a human');
  await heddle.inbox.write((await heddle.inbox.list({ conversationId: taken.id }))[0].id, 'Hello.', { by: 'sam' });
  const { id } = await start('retyping', 'card');
  await say(await heddle.resume(id), CARDS.Dana);
  await heddle.close();

  const second = await waitingBank({ ...settings, hangs: true });
  ({ heddle } = second);
  await say(await heddle.resume(id), 'yes');
  (await start('writing', 'hanging')).send('yes').catch(() => {});
  const release = await second.started;
  return () => release(null);
}
