import { guard, ToolFailure } from 'heddle';
import { describe, expect, it } from 'vitest';
import { scriptedModel, toolCalls } from '../../test/models.ts';
import { asked, gate, project, said, say } from '../../test/project.ts';
import { HANDLES } from '../secrets/handles.ts';

const [VISA, MASTERCARD] = ['4111111111111111', '5555555555554444'];

/** Starts a workflow that has the read `find`, which gives `found()`, and the write `use`. */
async function started(steps, found = () => null, settings = {}) {
  const made = await project({
    workflows: { task: `---\ndescription: A task\n---\n${steps.map((step) => `- ${step}`).join('\n')}` },
    tools: {
      find: { customer: false, effect: 'read', execute: found },
      use: { customer: false, execute: () => null },
    },
    store: 'data/heddle.db',
    ...settings,
  });
  const chat = await made.heddle.start({ workflow: 'task' });
  const log = async () => JSON.stringify([await chat.events(), await made.heddle.inbox.list()]);
  const afterRestart = async () => (await made.open()).resume(chat.id);
  return { ...made, chat, log, afterRestart };
}

describe('an answer', () => {
  it.each([
    ['Which one?', 'a', 'card', '4111 1111 1111 1111', VISA],
    ['Say it.', 'a', 'secret', 'Ünï "c0de" \\ ⟦🙂', 'Ünï "c0de" \\ ⟦🙂'],
    ['What is your PIN?', 'a', 'integer', '739104', 739104],
    ['What is your PIN?', 'a', 'integer', 'my pin is 739104', 739104],
    ['Which one?', 'a', 'card', '4111 1111 1111 1111 12/27 123', VISA],
    ['And now?', 'pin', 'text', '073910', '073910'],
    ['What is your password?', 'a', 'text', 'blue moon rising', 'blue moon rising'],
    ['What is your social security number?', 'a', 'text', '078051120', '078051120'],
    ['What is your card number?', 'a', 'text', '4111111111111112', '4111111111111112'],
    ['What is the code?', 'a', 'code', 'A7K9Q2', 'A7K9Q2'],
    ['What is the code?', 'a', 'code', '481-516-2342', '4815162342'],
  ])('to %j as %s (%s) reaches the tool, and not the log', async (question, name, type, typed, given) => {
    const steps = [`Ask "${question}" as \`${name}\` (${type}).`, `Call \`find(value: ${name})\`.`];
    const { chat, argsOf, log } = await started(steps);
    await chat.send(typed);
    expect(argsOf('find')).toEqual([{ value: given }]);
    for (const form of [typed, String(given)]) expect(await log()).not.toContain(JSON.stringify(form).slice(1, -1));
  });

  it.each([
    ['4821', 'Same.'],
    ['4822', 'Different.'],
  ])('can be compared with a second try of %s', async (again, outcome) => {
    const { chat } = await started([
      'Ask "New PIN?" as `pin` (code).',
      'Ask "Once more?" as `again` (code).',
      'If `pin == again`:\n  - Say "Same."\n  - Stop.',
      'Say "Different."',
    ]);
    expect(said(await say(chat, '4821', again))).toContain(outcome);
  });

  it.each(['4111 1111 1111 1112', '4111 1111 1111 111', 'the blue one'])(
    'of %j is no card, and is asked again',
    async (typed) => {
      const { chat, calls, log } = await started(['Ask "Which card?" as `card` (card).', 'Call `find(card)`.']);
      expect([asked(await chat.send(typed)), calls]).toEqual([['card'], []]);
      expect(await log()).not.toMatch(/4111 ?1111/);
    },
  );

  it('is hidden when it overtakes its question', async () => {
    const [reached, slow] = [gate(), gate()];
    const steps = [
      'Ask "Name?" as `name` (text).',
      'Call `find(name)`.',
      'Ask "Password?" as `word` (secret).',
      'Say "Done."',
    ];
    const { chat, log } = await started(steps, () => reached.open() ?? slow.opened);
    const first = chat.send('Ann');
    await reached.opened;
    const second = chat.send('sunshine');
    slow.open(null);
    await Promise.all([first, second]);
    expect(await log()).not.toContain('sunshine');
  });

  it('is hidden when a person asks for it in words', async () => {
    const { heddle, chat, log } = await started(['Hand off to `support` "Locked out."']);
    await heddle.inbox.write((await heddle.inbox.list())[0].id, 'Hello! What is your password?', { by: 'sam' });
    await say(chat, 'sunshine', 'Parcel never came');
    expect(await log()).not.toContain('sunshine');
    expect(await log()).toContain('Parcel never came');
  });

  it('is hidden from a model that asks for it in words, and still reaches its tool', async () => {
    const model = scriptedModel(({ last, schema }) => {
      if (schema) return { problem: '', passes: true };
      const [word] = last.match(HANDLES) ?? [];
      return word ? toolCalls({ tool: 'find', args: { word } }) : 'What is your password?';
    });
    const { chat, argsOf } = await started(['Sign the customer in with `find`.'], undefined, { model });
    await chat.send('sunshine');
    expect(argsOf('find')).toEqual([{ word: 'sunshine' }]);
    expect(JSON.stringify(model.requests)).not.toContain('sunshine');
  });

  it('that is an IBAN meets the rule that blocks it, and another reaches the approver whole', async () => {
    const [blocked, other] = ['DE44 5001 0517 5407 3249 31', 'DE89 3704 0044 0532 0130 00'];
    const { heddle, chat } = await started([
      'Ask "To which IBAN?" as `iban` (text).',
      `If \`iban == "${blocked}"\`:\n  - Say "Blocked."\n  - Stop.`,
      'Ask `supervisors` "Pay {iban}?" as `approved` (yes/no).',
    ]);
    expect(said(await chat.send(blocked))).toContain('Blocked.');
    await (await heddle.start({ workflow: 'task' })).send(other);
    expect((await heddle.inbox.list()).map(({ question }) => question)).toEqual([`Pay ${other}?`]);
  });
});

describe('a card in a tool’s result', () => {
  const refund = [
    'Call `find()` as `order`.',
    'Confirm "Refund {order.cards[0]}?"',
    'Call `use(card: order.cards[0])`.',
  ];

  it.each([VISA, '4111 1111 1111 1111', Number(VISA)])('goes to the next tool just as it came: %j', async (card) => {
    const { chat, argsOf, log } = await started(refund, () => ({ cards: [card] }));
    expect(said(await chat.latest())).toBe('Refund •••• 1111?');
    await chat.send('yes');
    expect(argsOf('use')).toEqual([{ card }]);
    expect(await log()).not.toContain(String(card));
  });

  it.each(['read', 'lookup'])('is fetched again by its %s after a restart', async (effect) => {
    const tools = {
      find: { customer: false, effect, execute: () => ({ cards: [VISA, MASTERCARD] }) },
      use: { customer: false, execute: () => null },
    };
    const { afterRestart, argsOf } = await started(refund, undefined, { tools });
    await (await afterRestart()).send('yes');
    expect(argsOf('use')).toEqual([{ card: VISA }]);
  });

  it.each([
    ['has been replaced', [MASTERCARD]],
    ['cannot be told from another', ['4000000000061111', VISA]],
  ])('is not swapped for another when it %s', async (_, later) => {
    const results = [[VISA]];
    const { afterRestart, argsOf } = await started(refund, () => ({ cards: results.shift() ?? later }));
    await (await afterRestart()).send('yes');
    expect(argsOf('use')).toEqual([]);
  });

  it('fails the step after a restart when a write gave it, and repeats nothing', async () => {
    const tools = {
      issue: { customer: false, execute: () => ({ card: VISA }) },
      use: { customer: false, execute: () => null },
    };
    const steps = [
      'Confirm "A new card?"',
      'Call `issue()` as `made`.',
      'Confirm "Activate it?"',
      'Call `use(card: made.card)`.\n  - If it fails:\n    - Say "{error.code}"',
    ];
    const { chat, afterRestart, calls } = await started(steps, undefined, { tools });
    await chat.send('yes');
    expect(said(await (await afterRestart()).send('yes'))).toContain('secret-lost');
    expect(calls.map(({ tool }) => tool)).toEqual(['issue']);
  });

  it('does not stand in for what the customer typed', async () => {
    const steps = ['Ask "Card?" as `card` (card).', 'Call `find()`.', 'Confirm "Go?"', 'Call `use(card)`.'];
    const { chat, afterRestart, argsOf } = await started(steps, () => ({ card: VISA }));
    await chat.send(VISA);
    expect(asked(await (await afterRestart()).send('yes'))).toEqual(['card']);
    expect(argsOf('use')).toEqual([]);
  });

  it('is hidden in an error too', async () => {
    const fail = () => Promise.reject(new ToolFailure(`Card ${VISA} was declined.`));
    const { chat, log } = await started(['Call `find()`.\n  - If it fails:\n    - Say "{error.message}"'], fail);
    expect(said(await chat.latest())).toBe('Card •••• 1111 was declined.');
    expect(await log()).not.toContain(VISA);
  });
});

it('tests how a PIN is doing in a field that may also hold the PIN', async () => {
  const steps = ['Call `find()` as `user`.', "Say \"{user.pin == 'blocked' ? 'Blocked' : 'Open'}\""];
  expect(said(await (await started(steps, () => ({ pin: 'blocked' }))).chat.latest())).toBe('Blocked');
  expect(said(await (await started(steps, () => ({ pin: '4821' }))).chat.latest())).toBe('Open');
});

it('keeps a tracking number and an order number whole between a person and a customer', async () => {
  const tracking = 'Your tracking number is 4000 0566 5566 5556. What is your order number?';
  const { heddle, chat } = await started(['Hand off to `support` "Lost parcel."'], undefined, {
    guards: [guard.cards()],
  });
  const [item] = await heddle.inbox.list();
  await heddle.inbox.write(item.id, tracking, { by: 'sam' });
  await say(chat, VISA, `I paid with card ${MASTERCARD}`);
  const texts = (await chat.events()).flatMap(({ type, data }) => (type === 'message' ? [data.text] : []));
  expect(texts).toEqual(expect.arrayContaining([tracking, VISA, expect.stringMatching(/^I paid with card ⟦card:/)]));
});
