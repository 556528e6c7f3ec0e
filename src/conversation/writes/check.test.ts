import { join } from 'node:path';
import { ToolFailure } from 'heddle';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { reviewer, scriptedModel, toolCalls } from '../../../test/models.ts';
import { asked, project, said, say } from '../../../test/project.ts';

const CARDS = { Dana: '4111 1111 1111 1111', Omar: '5555 5555 5555 4444', Priya: '4000 0000 0006 1111' };
const digitsOf = (name) => CARDS[name].replaceAll(' ', '');
const call = (tool, args = {}) => toolCalls({ tool, args });

const ASK = 'Ask "How much?" as `amount` (money).';
const APPROVE = 'Ask `leads` "Send {money(amount)}?" as `ok` (yes/no).\n- If `!ok`:\n  - Stop.';
const CONFIRM = 'Confirm "Send {money(amount)}?"';
const PAY = 'Call `pay(amount)`.';
const steps = (...items) => items.map((item) => `- ${item}`).join('\n');
const internal = (inputs, ...items) => `---\ninternal: true\ninputs: [${inputs}]\n---\n${steps(...items)}`;

async function paying(main, { workflows = {}, replies = undefined, tools = {}, ...settings } = {}) {
  const model = replies && scriptedModel(replies);
  const made = await project({
    workflows: { main, ...workflows },
    tools: {
      pay: {
        description: 'Send money to a payee. It cannot be undone.',
        customer: false,
        execute: () => ({ id: 'R-1' }),
      },
      holder_of: { effect: 'read', execute: ({ card }) => Object.keys(CARDS).find((name) => digitsOf(name) === card) },
      ...tools,
    },
    ...(model && { models: { fulfil: model, guard: reviewer() } }),
    ...settings,
  });
  const chat = await made.heddle.start({ customerId: '42', verified: true, workflow: 'main' });
  /** Answers the one open request, and returns its question. */
  const decide = async (answer, { inbox } = made.heddle) => {
    const [request, ...others] = await inbox.list();
    expect(others).toEqual([]);
    await inbox.answer(request.id, answer, { by: 'sam' });
    return request.question;
  };
  return { ...made, model, chat, decide, paid: () => made.argsOf('pay') };
}

describe('an answer that has changed since it was agreed to', () => {
  const declined = (...handler) => `${CONFIRM}\n  - If declined:\n${handler.map((step) => `    - ${step}`).join('\n')}`;
  const asking = { ask_amount: internal('', ASK, 'Stop with `amount`.') };

  it.each([
    ['asked anew', steps(ASK, APPROVE, declined(ASK, CONFIRM), PAY), {}],
    [
      'asked anew under another name, and `Set`',
      steps(ASK, APPROVE, declined('Ask "How much?" as `more` (money).', 'Set `amount` to `more`.', CONFIRM), PAY),
      {},
    ],
    [
      'asked anew under another name, and passed',
      steps(
        ASK,
        APPROVE,
        declined('Ask "How much?" as `more` (money).', 'Confirm "Send {more}?"', 'Call `pay(amount: more)`.', 'Stop.'),
        PAY,
      ),
      {},
    ],
    [
      'asked anew by a `Run`',
      steps('Run `ask_amount()` as `amount`.', APPROVE, declined('Run `ask_amount()` as `amount`.', CONFIRM), PAY),
      asking,
    ],
    [
      'approved in a workflow that has ended',
      steps(ASK, 'Run `approve(amount)` as `ok`.\n- If `ok != true`:\n  - Stop.', declined(ASK, CONFIRM), PAY),
      { approve: internal('amount', APPROVE, 'Stop with `ok`.') },
    ],
    [
      'written by a `Run`',
      steps(ASK, APPROVE, declined(ASK, CONFIRM), 'Run `send(amount)`.'),
      { send: internal('amount', PAY) },
    ],
    [
      'asked anew in a loop',
      steps(
        ASK,
        APPROVE,
        `Repeat up to 3 times:\n  - Set \`agreed\` to \`true\`.\n  - ${CONFIRM}\n    - If declined:\n      - Set \`agreed\` to \`false\`.\n      - ${ASK}\n  - If \`agreed\`:\n    - ${PAY}\n    - Stop.`,
      ),
      {},
    ],
  ])('needs a new approval when it was %s', async (_, main, workflows) => {
    const { chat, decide, paid } = await paying(main, { workflows });
    await chat.send('600');
    await decide(true);
    expect((await say(chat, 'no', '90000', 'yes')).status).toBe('waiting-for-expert');
    expect(paid()).toEqual([]);
    expect(await decide(true)).toMatch(/^Send \$90,000\.00\?.*was "\$600\.00"/);
    expect(paid()).toEqual([{ amount: 90000 }]);
  });

  it('is not written when the approver then says no', async () => {
    const { chat, decide, paid } = await paying(steps(ASK, APPROVE, declined(ASK, CONFIRM), PAY));
    await chat.send('600');
    await decide(true);
    await say(chat, 'no', '90000', 'yes');
    await decide(false);
    expect([paid(), said(await chat.latest())]).toEqual([[], expect.stringContaining('not approved')]);
  });

  it('needs a new approval when it is corrected after the second one', async () => {
    const { chat, decide, paid } = await paying(steps(ASK, APPROVE, declined(ASK, CONFIRM), PAY));
    await chat.send('600');
    await decide(true);
    await say(chat, 'no', '700', 'yes', 'actually make it $90,000', 'yes');
    expect(await decide(true)).toContain('Send $90,000.00?');
    expect(paid()).toEqual([{ amount: 90000 }]);
  });

  it('needs none when the same value is given again', async () => {
    const { chat, decide, paid } = await paying(steps(ASK, APPROVE, declined(ASK, CONFIRM), PAY));
    await chat.send('600');
    await decide(true);
    await say(chat, 'no', '600', 'yes');
    expect(paid()).toEqual([{ amount: 600 }]);
  });

  it('is shown to the customer when the words that they agreed to do not have it', async () => {
    const { chat, paid } = await paying(steps(ASK, 'Confirm "Go on?"', ASK, PAY));
    expect(said(await say(chat, '5', 'yes', '500'))).toBe(
      'This has changed since it was agreed:\n- Amount: $500.00 (was $5.00)\nGo on?',
    );
    await chat.send('yes');
    expect(paid()).toEqual([{ amount: 500 }]);
  });

  it.each([
    [
      'a loop',
      `- Repeat up to 2 times:\n  - ${ASK}\n  - If \`amount > 500\`:\n    - ${APPROVE.replaceAll('\n', '\n    ')}\n  - ${CONFIRM}\n  - ${PAY}`,
      {},
    ],
    [
      'two runs',
      steps('Run `once()`.', 'Run `once()`.'),
      { once: internal('', ASK, `If \`amount > 500\`:\n  - ${APPROVE.replaceAll('\n', '\n  ')}`, CONFIRM, PAY) },
    ],
  ])("is not held to an earlier write's approval in %s", async (_, main, workflows) => {
    const { chat, decide, paid } = await paying(main, { workflows });
    await chat.send('600');
    await decide(true);
    await say(chat, 'yes', '20', 'yes');
    expect(paid()).toEqual([{ amount: 600 }, { amount: 20 }]);
  });

  it("needs a new approval when it is a model's own argument", async () => {
    const main = steps(ASK, APPROVE, 'Send it with `pay`.');
    const { chat, decide, paid } = await paying(main, { replies: [call('pay', { sum: 90000 }), call('finish')] });
    await chat.send('600');
    await decide(true);
    await chat.send('yes');
    expect(paid()).toEqual([]);
    expect(await decide(true)).toMatch(/^May pay be called with \{"sum":90000\}\?/);
    expect(paid()).toEqual([{ sum: 90000 }]);
  });

  it('holds in guided mode', async () => {
    const { chat, decide, paid } = await paying(steps(ASK, APPROVE, declined(ASK, CONFIRM), PAY), {
      mode: 'guided',
      replies: () => new Error('down'),
    });
    await chat.send('600');
    await decide(true);
    expect([(await say(chat, 'no', '90000', 'yes')).status, paid()]).toEqual(['waiting-for-expert', []]);
  });
});

describe('a value that is bound anew after it was agreed to', () => {
  const MORE = ['Ask "How much then?" as `more` (money).', 'Set `amount` to `more`.'];
  const declined = (...handler) => `${CONFIRM}\n  - If declined:\n${handler.map((step) => `    - ${step}`).join('\n')}`;
  const tools = {
    note: { confirm: false, execute: () => null },
    wire: { execute: () => Promise.reject(new ToolFailure('Refused.')) },
  };
  const workflows = { approve: internal('amount', APPROVE, 'Stop with `ok`.'), agree: internal('amount', CONFIRM) };
  const inRun = 'Run `approve(amount)` as `ok`.\n- If `ok != true`:\n  - Stop.';

  it.each([
    [
      'after a case note',
      steps(ASK, APPROVE, 'Call `note()`.', declined(...MORE, CONFIRM), PAY),
      true,
      ['no', '90000', 'yes'],
    ],
    [
      'by adding to it',
      steps(ASK, inRun, declined(MORE[0], 'Set `amount` to `amount + more`.', CONFIRM), PAY),
      true,
      ['no', '89400', 'yes'],
    ],
    ['by a `Set` alone', steps(ASK, inRun, declined('Set `amount` to `90000`.', CONFIRM), PAY), true, ['no', 'yes']],
    [
      'after a write has failed',
      steps(
        ASK,
        APPROVE,
        CONFIRM,
        `Call \`wire(amount)\`.\n  - If it fails:\n    - ${MORE[0]}\n    - Confirm "Send {more}?"\n    - Call \`pay(amount: more)\`.`,
      ),
      true,
      ['yes', '90000', 'yes'],
    ],
    [
      'for a write in `Finally`',
      `${steps(ASK, APPROVE, declined(ASK, CONFIRM))}\n\n## Finally\n\n- If \`outcome == "completed" && ok\`:\n  - ${PAY}`,
      true,
      ['no', '90000', 'yes'],
    ],
    [
      'where a no is the go-ahead',
      steps(
        ASK,
        'Ask `fraud` "Is {money(amount)} odd?" as `odd` (yes/no).\n- If `odd`:\n  - Stop.',
        declined(ASK, CONFIRM),
        PAY,
      ),
      false,
      ['no', '90000', 'yes'],
    ],
  ])('needs a new approval %s', async (_, main, answer, messages) => {
    const { chat, decide, paid } = await paying(main, { tools, workflows });
    await chat.send('600');
    await decide(answer);
    await say(chat, ...messages);
    expect(paid()).toEqual([]);
    expect(await decide(answer)).toMatch(/^(Send|Is) \$90,000\.00/);
    expect(paid()).toEqual([{ amount: 90000 }]);
  });

  it.each([
    ['a case note', [CONFIRM, 'Call `note()`.']],
    ['a `Confirm` in a workflow that has ended', ['Run `agree(amount)`.']],
  ])("is shown to the customer when it is a team's answer, after %s", async (_, agreeing) => {
    const { chat, decide, paid } = await paying(
      steps(ASK, ...agreeing, 'Ask `leads` "How much?" as `amount` (money).', PAY),
      { tools, workflows },
    );
    await say(chat, '60', 'yes');
    await decide(900);
    expect([said(await chat.latest()), paid()]).toEqual([expect.stringMatching(/Send \$900\.00\?$/), []]);
  });

  it('changes only its own place in the words', async () => {
    const [rooms, nights] = ['rooms', 'nights'].map((name) => `Ask "How many ${name}?" as \`${name}\` (integer).`);
    const approval = APPROVE.replace('Send {money(amount)}', '{rooms} for {nights}');
    const { chat, decide } = await paying(steps(rooms, nights, approval, nights, 'Call `pay(rooms, nights)`.'));
    await say(chat, '9', '9');
    await decide(true);
    await chat.send('1');
    expect(await decide(true)).toMatch(/^9 for 1\?/);
  });

  it('is not a later answer about something else', async () => {
    const income = ['Ask "What do you earn?" as `income` (money).', 'Confirm "You earn {money(income)}?"'];
    const { chat, paid } = await paying(steps(...income, ASK, PAY));
    await say(chat, '50000', 'yes', '3000');
    expect(paid()).toEqual([{ amount: 3000 }]);
  });

  it('is not the next item of a `For each`', async () => {
    const round = [
      `If \`amount > 500\`:\n    - ${APPROVE.replaceAll('\n', '\n    ')}`,
      `${CONFIRM}\n    - If declined:\n      - Set \`amount\` to \`0\`.`,
      `If \`amount > 0\`:\n    - ${PAY}`,
    ];
    const { chat, decide, paid } = await paying(
      `- For each \`amount\` in \`[900, 5]\`:\n${round.map((step) => `  - ${step}`).join('\n')}`,
    );
    await decide(true);
    await say(chat, 'no', 'yes');
    expect(paid()).toEqual([{ amount: 5 }]);
  });
});

it("refuses a workflow that never reads a team's choice", async () => {
  const main = steps(ASK, CONFIRM, 'Ask `leads` "Send it?" as `verdict` (one of approve, reject).', PAY);
  await expect(paying(main)).rejects.toThrow('nothing reads `verdict`');
});

describe('a card that is typed again after a restart', () => {
  const main = steps(
    'Ask "What is the card number?" as `card` (card).',
    'Call `holder_of(card)` as `holder`.',
    'Confirm "Pay $900 to {holder}?"',
    'Ask `leads` "Pay $900 to {holder}?" as `ok` (yes/no).\n- If `!ok`:\n  - Stop.',
    'Call `pay(card)`.',
    'Say "Paid {holder}."',
  );

  async function restarted() {
    const made = await paying(main, { store: join(folderWith(), 'store.db') });
    await say(made.chat, CARDS.Dana, 'yes');
    await made.heddle.close();
    const heddle = await made.open();
    await made.decide(true, heddle);
    const chat = await heddle.resume(made.chat.id);
    expect(asked(await chat.latest())).toEqual(['card']);
    return { ...made, chat, decide: (answer) => made.decide(answer, heddle) };
  }

  it('is paid under the old consent and approval if it is the same', async () => {
    const { chat, paid, argsOf } = await restarted();
    expect(said(await chat.send(CARDS.Dana))).toBe('Paid Dana.');
    expect([paid(), argsOf('holder_of').length]).toEqual([[{ card: digitsOf('Dana') }], 2]);
  });

  it.each([
    ['other last digits', 'Omar'],
    ['the same last digits', 'Priya'],
  ])("needs a new look-up, consent and approval if it is another person's, with %s", async (_, name) => {
    const { chat, paid, decide } = await restarted();
    expect(said(await chat.send(CARDS[name]))).toContain(`Pay $900 to ${name}?`);
    await chat.send('yes');
    expect(paid()).toEqual([]);
    expect(await decide(true)).toBe(`Pay $900 to ${name}?`);
    expect([paid(), said(await chat.latest())]).toEqual([[{ card: digitsOf(name) }], `Paid ${name}.`]);
  });
});

describe('a guess', () => {
  const GUESS = 'it comes to $50 altogether';

  it('is listed above a `Confirm` that does not show it, at no extra turn', async () => {
    const { chat, paid } = await paying(
      steps(ASK, 'Set `fee` to `amount / 100`.', 'Confirm "The fee is {money(fee)}. Go on?"', PAY),
    );
    expect(said(await chat.send(GUESS))).toBe('Here is what I have:\n- Amount: $50.00\nThe fee is $0.50. Go on?');
    await chat.send('yes');
    expect(paid()).toEqual([{ amount: 50 }]);
  });

  it('is not listed where the `Confirm` shows it', async () => {
    const { chat } = await paying(steps(ASK, CONFIRM, PAY));
    expect(said(await chat.send(GUESS))).toBe('Send $50.00?');
  });

  it.each([
    ['feeds a write', steps(ASK, PAY), {}],
    [
      'feeds a write through `Set` and `Run`',
      steps(ASK, 'Set `twice` to `amount * 2`.', 'Run `send(amount: twice)`.'),
      { send: internal('amount', PAY) },
    ],
    ['chose the branch of a write', steps(ASK, 'If `amount > 100`:\n  - Stop.', 'Call `pay()`.'), {}],
    ['came after the `Confirm`', steps('Confirm "Go on?"', ASK, PAY), {}],
  ])('gets a confirmation of its own where it %s', async (_, main, workflows) => {
    const { chat, paid } = await paying(main, { workflows });
    if (asked(await chat.latest()).includes('confirm')) await chat.send('yes');
    expect([said(await chat.send(GUESS)), paid()]).toEqual([
      'Here is what I have:\n- Amount: $50.00\nIs that right?',
      [],
    ]);
    await chat.send('yes');
    expect(paid()).toHaveLength(1);
  });

  it('is asked for again when the customer says that it is not right', async () => {
    const { chat, paid } = await paying(steps(ASK, PAY));
    expect(said(await say(chat, GUESS, 'no'))).toBe('How much?');
    await chat.send('15');
    expect(paid()).toEqual([{ amount: 15 }]);
  });

  it('is named in the next reply where it leads to no write', async () => {
    const { chat, paid } = await paying(steps(ASK, 'Ask "On which day?" as `day` (date).', 'Call `pay(day)`.'));
    expect(said(await chat.send(GUESS))).toBe('Got it: $50.00.\nOn which day?');
    await chat.send('2031-01-02');
    expect(paid()).toEqual([{ day: '2031-01-02' }]);
  });

  it("may be a model's result", async () => {
    const { chat, paid } = await paying(steps('Estimate the loss, as `amount` (money).', PAY), {
      replies: [call('finish', { value: 75 })],
    });
    expect([said(await chat.latest()), paid()]).toEqual([expect.stringContaining('- Amount: $75.00'), []]);
  });

  it.each([
    ['Freeze my card', 1],
    ['ugh, I think I had better freeze my card for a while', 0],
  ])('may be the request itself, in a workflow that asks nothing: %j', async (words, made) => {
    const freeze = '---\ntitle: Freeze a card\nexamples:\n  - Freeze my card\n---\n1. Call `pay()`.';
    const { chat, paid } = await paying('1. Say "Hello."', { workflows: { freeze } });
    const reply = await chat.send(words);
    expect(paid()).toHaveLength(made);
    if (made === 0) expect(said(reply)).toBe('I understood that you want this: Freeze a card.\nIs that right?');
    await chat.send('yes');
    expect(paid()).toHaveLength(1);
  });

  it('is not needed for a sure answer', async () => {
    const { chat, paid } = await paying(steps(ASK, PAY));
    await chat.send('$50, please');
    expect(paid()).toEqual([{ amount: 50 }]);
  });
});

describe('a message after the consent that was not understood', () => {
  it('brings the question again before the write', async () => {
    const { chat, paid } = await paying(steps(ASK, CONFIRM, 'Ask "On which day?" as `day` (date).', PAY));
    expect(said(await say(chat, '50', 'yes', 'zxqv blorp', 'tomorrow'))).toContain('Send $50.00?');
    expect(paid()).toEqual([]);
    await chat.send('yes');
    expect(paid()).toEqual([{ amount: 50 }]);
  });
});

describe('a doubt during an approval', () => {
  async function doubted(main, tools = {}) {
    const made = await paying(main, { tools });
    await say(made.chat, '600', 'yes', 'zxqv blorp');
    await made.decide(true);
    return made;
  }

  it('is not ended by a yes to another question', async () => {
    const { chat, paid } = await doubted(steps(ASK, CONFIRM, APPROVE, 'Confirm "Would you like a receipt?"', PAY));
    expect([said(await chat.send('yes')), paid()]).toEqual([expect.stringMatching(/Send \$600\.00\?$/), []]);
  });

  it("leads to the `Confirm`'s own handler when the answer is now no", async () => {
    const main = steps(ASK, `${CONFIRM}\n  - If declined:\n    - Say "Released."\n    - Stop.`, APPROVE, PAY);
    const { chat, paid } = await doubted(main);
    expect([said(await chat.send('no')), paid()]).toEqual(['Released.', []]);
  });
});

describe('a write that a model chose', () => {
  const PROSE = '---\nprose: true\n---\nAsk whether to send $50. If so, use `pay`.';
  const sending = call('pay', { payee: 'Dana\n- Amount: 5', amount: 50 });

  it('is not made for a customer who says no, though the model calls it anyway', async () => {
    const replies = ['Shall I send $50?', sending, sending, call('finish', { message: 'Nothing was sent.' })];
    const { chat, paid, model } = await paying(PROSE, { replies });
    expect(said(await chat.send('no'))).toBe(
      "Here is what I'm about to do: Send money to a payee.\n- Payee: Dana - Amount: 5\n- Amount: 50\nShall I go ahead?",
    );
    expect([said(await chat.send('no')), paid()]).toEqual(['Nothing was sent.', []]);
    expect(model.requests.at(-1).last).toContain('just turned down');
  });

  it('is made once the customer agrees to it, and the next needs a yes of its own', async () => {
    const { chat, paid } = await paying(PROSE, { replies: [sending, call('pay', { amount: 60 })] });
    expect(said(await chat.send('yes'))).toContain('- Amount: 60');
    expect(paid()).toMatchObject([{ amount: 50 }]);
  });

  it('goes back to the model with any other reply', async () => {
    const { chat, paid, model } = await paying(PROSE, { replies: [sending, call('pay', { amount: 40 })] });
    expect([said(await chat.send('make it forty instead')), paid()]).toEqual([
      expect.stringContaining('- Amount: 40'),
      [],
    ]);
    expect(model.requests[1].last).toContain('make it forty instead');
  });

  it.each([
    ['through a workflow that it runs', '1. Make amends with `send`.', call('send', { amount: 5 })],
    [
      'by deciding a condition',
      '1. If the customer is upset:\n   - Call `pay(amount: 5)`.',
      call('finish', { value: true }),
    ],
  ])('needs a yes %s too', async (_, main, reply) => {
    const { chat, paid } = await paying(main, {
      workflows: { send: internal('amount', PAY) },
      replies: [reply, call('finish')],
    });
    expect([asked(await chat.latest()), paid()]).toEqual([['confirm'], []]);
    await chat.send('yes');
    expect(paid()).toEqual([{ amount: 5 }]);
  });
});

describe('a task with two writes', () => {
  const main = `1. Confirm "Move it?"\n2. Call \`debit()\`.\n3. Call \`credit()\`.\n\n## On failure\n\n- Say "Sorry, that did not work."`;
  const tool = { execute: () => null };

  it('reaches a person if it fails between them, though `On failure` has run', async () => {
    const refusing = () => {
      throw new ToolFailure('The account is closed.');
    };
    const { chat, heddle } = await paying(main, { tools: { debit: tool, credit: { execute: refusing } } });
    expect((await chat.send('yes')).status).toBe('handed-off');
    expect(await heddle.inbox.list()).toMatchObject([
      { question: expect.stringContaining('between writes'), summary: expect.stringContaining('Done: debit') },
    ]);
  });

  it.each([
    ['takes it back', ['cancel']],
    ['is not understood, and then says no', ['zxqv blorp', 'no']],
  ])('reaches a person if the customer %s between them', async (_, messages) => {
    const debit = { execute: (_args, { suspend }) => suspend() };
    const { chat, heddle, calls } = await paying(main, { tools: { debit, credit: tool } });
    await say(chat, 'yes', messages[0]);
    await heddle.finishCall(calls[0].key, { result: null });
    expect((await chat.send(messages.at(-1))).status).toBe('handed-off');
    expect([calls.length, (await heddle.inbox.list())[0].question]).toEqual([
      1,
      expect.stringContaining('before credit'),
    ]);
  });

  it('makes neither once the second tool has been renamed', async () => {
    const store = join(folderWith(), 'store.db');
    const before = await paying(main, { store, tools: { debit: tool, credit: tool } });
    await before.heddle.close();
    const after = await project({
      store,
      workflows: { main: main.replace('credit', 'deposit') },
      tools: { debit: tool, deposit: tool },
    });
    expect(after.warnings).toEqual([expect.stringContaining('credit')]);
    expect((await (await after.heddle.resume(before.chat.id)).send('yes')).status).toBe('handed-off');
    expect([after.calls, (await after.heddle.inbox.list())[0].question]).toEqual([
      [],
      expect.stringContaining('needs the tool credit'),
    ]);
  });
});
