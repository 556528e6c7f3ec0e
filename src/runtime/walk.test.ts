import { join } from 'node:path';
import { ToolFailure } from 'heddle';
import { expect, it } from 'vitest';
import { bank, CODE } from '../../test/bank.ts';
import { folderWith } from '../../test/folders.ts';
import { manualClock, said } from '../../test/project.ts';

const WALKS = Number(process.env.HEDDLE_WALKS ?? 16);
const MOVES = 60;

const workflows = {
  bills: `---
description: Pay your bills
examples: [pay my bills]
---
1. For each \`bill\` in \`["gas", "water"]\`:
   - Run \`one_bill(bill)\`.
     - If it fails:
       - Say "That bill is still open."

## Finally

- Call \`close_case(outcome)\`.
`,
  one_bill: `---
internal: true
inputs: [bill]
---
1. Ask "How much for {bill}, and when?" for, until \`amount < 60\`:
   - \`amount\` (money) "How much?"
   - \`date\` (date) "When?"
2. Confirm "Pay {amount} for {bill}?"
3. Call \`pay_bill(bill, amount, date)\`.
`,
};

const FITTING = {
  code: [CODE, CODE, CODE, '000111'],
  payee: ['Dana', 'Omar'],
  amount: ['50', '80', '700', '5000'],
  date: ['Friday', 'tomorrow'],
  name: ['Ada Byron'],
  email: ['ada@example.com'],
  confirm: ['yes', 'yes', 'yes', 'no'],
  resume: ['yes', 'yes', 'no'],
  person: ['no'],
  request: ['1'],
};
const REQUESTS = [
  'I want to send money',
  'Send 600 to Dana on Friday',
  'pay my bills',
  'change my email',
  'cancel my card',
];
const STRAY = [
  ...REQUESTS,
  ...['yes', 'no', 'no, make it 90', 'make it 650', 'actually Omar', 'the amount is wrong', 'never mind, keep it'],
  ...[
    'cancel',
    'wait, stop',
    'hold on',
    'say that again',
    'thanks',
    'bye',
    'what are your opening hours?',
    'blorp',
    '',
  ],
];

/** The words that have to have been agreed to before each write. */
const AGREED = {
  send_money: ({ amount, payee, date }) => `Send $${amount}.00 to ${payee} on ${date}`,
  pay_bill: ({ amount, bill }) => `Pay ${amount} for ${bill}?`,
  save_profile: ({ name, email }) => `Save ${name}, ${email}?`,
  cancel_card: () => 'Shall I cancel your card?',
  order_card: () => 'Shall I order a new one?',
};

function randomOf(seed) {
  let state = seed * 2654435761;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** All that the log shows to have gone wrong. */
function faultsIn(events) {
  const faults = [];
  const consents = new Map();
  const open = new Set();
  const closed = new Set();
  const questions = new Map();
  const approved = new Set();
  let verified = false;
  for (const [index, { sequence, type, data, to }] of events.entries()) {
    const check = (holds, fault) => holds || faults.push(`${sequence}: ${fault}`);
    check(sequence === index + 1, 'the log has a gap');
    check(!JSON.stringify(data).includes(CODE), 'the code is in the log');
    if (type === 'identity.verified' || type === 'identity.expired') verified = type === 'identity.verified';
    if (type === 'task.started') open.add(data.task);
    if (type === 'task.ended') check(open.delete(data.task), 'a task ended twice');
    if (type === 'consent') consents.set(data.task, data.granted ? data.text : '');
    if (type === 'request.opened') questions.set(data.id, data.question);
    if (type === 'request.ended' && data.answer === true) approved.add(questions.get(data.id));
    if (type === 'fact.fetched') check(verified, 'a fact was logged before verification');
    if (type === 'message' && to === 'customer') check(verified || !/Omar|\$/.test(data.text), 'a fact was told');
    if (type === 'turn.ended' && !data.status.startsWith('waiting')) check(open.size === 0, 'a task was left open');
    if (type !== 'tool.intent') continue;
    const { tool, task, args } = data;
    if (tool === 'close_case') check(closed.size < closed.add(task).size, '`Finally` ran twice');
    if (!AGREED[tool]) continue;
    check(verified, `${tool} ran unverified`);
    check(consents.get(task)?.startsWith(AGREED[tool](args)), `${tool} ran without consent to its values`);
    consents.delete(task);
    if (tool === 'pay_bill') check(args.amount < 60 || args.date, 'a field was skipped');
    if (tool === 'send_money' && args.amount > 500)
      check(approved.has(`Send $${args.amount}.00 to ${args.payee}?`), 'an approval was skipped');
  }
  return faults;
}

it.each(Array.from({ length: WALKS }, (_, seed) => seed + 1))('keeps every promise on random walk %i', async (seed) => {
  const random = randomOf(seed);
  const pick = (list) => list[random(list.length)];
  const clock = manualClock();
  const shaky = {
    execute() {
      const roll = random(12);
      if (roll < 2) throw roll === 0 ? new Error('The line dropped.') : new ToolFailure('Refused.');
      return { id: 'R-1' };
    },
  };
  const onDisk = seed % 4 === 0;
  const store = onDisk ? join(folderWith({}), 'heddle.db') : ':memory:';
  const made = await bank({ now: clock.now, store, workflows, tools: { send_money: shaky, pay_bill: shaky } });
  let { heddle } = made;
  let chat = await heddle.start({ customerId: '42' });
  const story = [];
  const check = (holds, fault) => expect(Boolean(holds), `${fault}:\n${story.slice(-14).join('\n')}`).toBe(true);

  for (let move = 0; move < MOVES; move++) {
    const { status, asking, messages } = await chat.latest();
    const [request] = await heddle.inbox.list();
    if (status === 'closed') break;
    check(messages.length > 0, 'the latest reply is empty');
    check(status !== 'waiting' || asking, 'it waits, and asks nothing');
    if (status !== 'waiting')
      check(Boolean(request) === ['handed-off', 'waiting-for-expert'].includes(status), 'the inbox is wrong');
    const next = () => pick(random(3) === 0 ? STRAY : (FITTING[asking?.fields[0].name] ?? REQUESTS));
    const roll = random(20);
    if (request && roll < 10) {
      story.push(`answer ${request.question}`);
      await heddle.inbox.answer(request.id, request.kind === 'hand-off' ? 'Sorted.' : roll < 8, { by: 'sam' });
    } else if (roll === 10) {
      const minutes = pick([6, 6, 11, 40, 130, 1500]);
      story.push(`${minutes} minutes`);
      made.account.balance = pick([1000, 900, 60]);
      clock.advance(minutes);
    } else if (roll === 11 && onDisk) {
      story.push('restart');
      await heddle.close();
      heddle = await made.open();
      chat = await heddle.resume(chat.id);
    } else {
      const texts = roll > 16 ? [next(), pick(STRAY)] : [roll === 12 && random(4) === 0 ? 'get me a person' : next()];
      const replies = await Promise.all(texts.map((text) => chat.send(text)));
      story.push(`${JSON.stringify(texts)} -> ${JSON.stringify(replies.map(said))}`);
      for (const { messages } of replies) {
        check(messages.length > 0, 'a reply is empty');
        check(
          messages.every(({ text }, at) => text !== messages[at + 1]?.text),
          'a reply repeats itself',
        );
      }
    }
    const faults = faultsIn(await chat.events());
    check(faults.length === 0, faults.join('; '));
  }
  const keys = made.calls.filter(({ tool }) => AGREED[tool]).map(({ key }) => key);
  expect(keys).toEqual([...new Set(keys)]);
  expect(made.warnings.filter((warning) => warning.includes(chat.id))).toEqual([]);
});
