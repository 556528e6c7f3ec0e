import { join } from 'node:path';
import { ToolFailure } from 'heddle';
import { describe, expect, it } from 'vitest';
import { bank } from '../../test/bank.ts';
import { folderWith } from '../../test/folders.ts';
import { asked, gate, manualClock, project, said, say } from '../../test/project.ts';

const together = (chat, ...texts) => Promise.all(texts.map((text) => chat.send(text)));

async function paying(workflows, tools = {}) {
  const made = await project({ workflows, tools: { pay: { execute: () => null }, ...tools } });
  return { ...made, chat: await made.heddle.start({ workflow: 'main' }) };
}

describe.each(['memory', 'SQLite'])('messages sent in the same instant, on %s', (kind) => {
  const open = () => bank({ store: kind === 'memory' ? ':memory:' : join(folderWith({}), 'heddle.db') });

  it('give no consent to a question that nobody has seen', async () => {
    const { start, argsOf } = await open();
    const chat = await start('transfer');
    await say(chat, 'Dana', '50');
    const [, second] = await together(chat, 'tomorrow', 'yes');
    expect(asked(second)).toEqual(['confirm']);
    expect(argsOf('send_money')).toEqual([]);
  });

  it('stop the write that the first one agreed to, and each get a reply', async () => {
    const { start, argsOf } = await open();
    const chat = await start('transfer');
    await say(chat, 'Dana', '50', 'tomorrow');
    const replies = await together(chat, 'yes', 'wait, stop');
    expect(replies.map(said)).toEqual(['One moment. Let me read your next message first.', "Okay, I've stopped that."]);
    expect(argsOf('send_money')).toEqual([]);
  });

  it('have no question asked twice', async () => {
    const chat = await (await open()).start('transfer');
    const replies = await together(chat, 'Dana', 'blorp');
    expect(replies.map(said)).toEqual([
      'How much should I send?',
      'Our messages crossed. Please see my last question.',
    ]);
  });
});

it('takes the same words sent twice as the answer to one question', async () => {
  const { chat } = await paying({
    main: '1. Ask "Adults?" as `adults` (integer).\n2. Ask "Children?" as `children` (integer).',
  });
  expect((await together(chat, '2', '2')).map(asked)).toEqual([['children'], ['children']]);
  expect((await chat.send('2')).status).toBe('done');
});

it('lets the customer stop a write that they agreed to in `On failure`', async () => {
  const refuse = () => {
    throw new ToolFailure('The card was refused.');
  };
  const { chat, argsOf } = await paying(
    { main: '1. Call `charge()`.\n\n## On failure\n\n- Confirm "Use your wallet?"\n- Call `pay()`.' },
    { charge: { execute: refuse } },
  );
  await together(chat, 'yes', 'wait, stop');
  expect(argsOf('pay')).toEqual([]);
});

it.each([
  ['a `Set`', '4. Set `total` to `amount`.\n5. Call `pay(amount: total)`.'],
  ['a `Run`', '4. Run `child(amount)`.'],
])('asks again when a value that was agreed to changes, and reaches the write through %s', async (_, rest) => {
  const { chat, argsOf } = await paying({
    main: `1. Ask "How much?" as \`amount\` (money).\n2. Confirm "Pay {amount}?"\n3. Set \`amount\` to \`amount + 5\`.\n${rest}`,
    child: '---\ninternal: true\ninputs: [amount]\n---\n1. Call `pay(amount)`.',
  });
  expect(said(await say(chat, '20', 'yes'))).toMatch(/^This has changed.*\nPay 25\?$/s);
  await chat.send('yes');
  expect(argsOf('pay')).toEqual([{ amount: 25 }]);
});

it('asks for the rest of a group when a correction undoes its `until`', async () => {
  const { chat } = await paying({
    main: `1. Ask "What for?" for, until \`amount < 100\`:
   - \`amount\` (money) "How much?"
   - \`date\` (date) "By when?"
2. Confirm "Pay {amount}?"`,
  });
  expect(asked(await say(chat, '50', 'no, make it 500'))).toEqual(['date']);
  expect(said(await chat.send('tomorrow'))).toBe('Pay 500?');
});

describe('a task that waits for an expert behind another', () => {
  async function stacked() {
    const made = await bank();
    const chat = await made.start('transfer');
    const reply = await say(chat, 'Dana', '600', 'tomorrow', 'change my email');
    const [{ id }] = await made.heddle.inbox.list();
    await made.heddle.inbox.answer(id, true, { by: 'sam' });
    return { ...made, chat, reply };
  }

  it('leaves the latest reply as it is when the answer comes', async () => {
    const { chat, reply } = await stacked();
    expect(await chat.latest()).toEqual(reply);
  });

  it('reads its facts again after the other has written', async () => {
    const { chat, account } = await stacked();
    account.balance = 100;
    expect(said(await say(chat, 'Ada Byron', 'ada@example.com', 'yes'))).toContain('You only have $100.00.');
  });
});

it('offers a person after three unusable answers to the offer to go back', async () => {
  const chat = await (await bank()).start('transfer');
  await say(chat, 'change my email', 'cancel');
  expect(asked(await say(chat, 'blorp', 'blarp', 'blurp'))).toEqual(['person']);
});

it('shows a deadline that has passed in the latest reply at once', async () => {
  const clock = manualClock();
  const chat = await (await bank({ now: clock.now })).start('transfer');
  await say(chat, 'Dana', '600', 'tomorrow');
  clock.advance(121);
  expect(said(await chat.latest())).toBe('Nobody could approve it in time.');
});

it('lists the hand-off that a time-out leads to at once', async () => {
  const clock = manualClock();
  const main = `1. Ask \`leads\` "May I?" as \`ok\` (yes/no).
   - If nobody answers in 1 hour:
     - Hand off to \`leads\` "Too late."`;
  const { heddle } = await project({ workflows: { main }, now: clock.now });
  await heddle.start({ workflow: 'main' });
  clock.advance(61);
  expect((await heddle.inbox.list()).map(({ question }) => question)).toEqual(['Too late.']);
});

it('asks for consent again when the customer says "wait" before the approval comes', async () => {
  const { heddle, chat, argsOf } = await paying({
    main: '1. Confirm "Pay?"\n2. Ask `leads` "May I?" as `ok` (yes/no).\n3. If `ok`:\n   - Call `pay()`.',
  });
  await say(chat, 'yes', 'wait');
  await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
  expect(said(await chat.latest())).toBe('It has been approved. Before I go ahead, let me check once more.\nPay?');
  expect(argsOf('pay')).toEqual([]);
  await chat.send('yes');
  expect(argsOf('pay')).toEqual([{}]);
});

it('gives up an early look-up when it closes', async () => {
  const called = gate();
  const execute = (_, { signal }) => new Promise(() => called.open(signal));
  const { heddle } = await bank({ tools: { get_account: { execute } } });
  await heddle.start({ customerId: '42', workflow: 'transfer' });
  const signal = await called.opened;
  await heddle.close();
  expect(signal.aborted).toBe(true);
});
