import { expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { createChatModel } from '../../models/models.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { learnWorkflows, sourcesFor } from '../learn.ts';
import { replayAll } from '../replay/replay.ts';
import { readChat } from '../transcripts/chat.ts';
import { checkConsent } from './consent.ts';
import { judgeWorkflow } from './judge.ts';

const call = (name, args, result) => [
  { role: 'assistant', function_call: { name, arguments: args } },
  { role: 'function', name, content: result },
];
const customer = (content) => ({ role: 'user', content });
const agent = (content) => ({ role: 'assistant', content });

/** Each customer freezes a card and then asks for a balance. The agent calls too early, and then mistypes the number. */
const dialogue = (id) =>
  readChat(
    {
      messages: [
        customer(`ugh lost my card, I'm Ada Lovelace${'s'.repeat(id)}`),
        ...call('freeze_card', {}, 'Error: which card?'),
        agent('Which card?'),
        customer(`K${id}00, PIN 481${id}`),
        ...call('freeze_card', { card: `K${id}09`, pin: `481${id}` }, { ok: true }),
        customer('and how much is left on it'),
        ...call('balance', { card: `K${id}00` }, { amount: 5 }),
      ],
    },
    `chats.jsonl:${id}`,
  );

function annotationOf(text) {
  const card = { line: 3, name: 'card', type: 'text', value: /K\d00/.exec(text)[0] };
  const pin = { line: 3, name: 'pin', type: 'secret', value: /(?<=PIN )⟦[^⟧]+⟧/.exec(text)[0] };
  const name = { line: 0, name: 'name', type: 'text', value: /Ada \w+/.exec(text)[0] };
  const slips = [
    { line: 1, argument: null },
    { line: 4, argument: 'card' },
  ];
  return {
    requests: [
      { from: 0, task: 'freeze_card', request: 'Freeze my card', ending: 'done', answers: [name, card, pin], slips },
      { from: 5, task: 'get_balance', request: 'What is left?', ending: 'done', answers: [card], slips: [] },
    ],
  };
}

const file = (...steps) =>
  `---\ntitle: "Help"\ndescription: "Helps"\nexamples:\n  - "Help me"\n---\n\n${steps.map((step) => `- ${step}\n`).join('')}`;
const CARD = 'Ask "Which card is it?" as `card` (text).';
const PIN = 'Ask "What is your PIN?" as `pin` (code).';
const CONFIRM = 'Confirm "Shall I freeze {card}?"';
const FREEZE = 'Call `freeze_card(card, pin)`.';
const BALANCE = file(CARD, 'Call `balance(card)` as `left`.', 'Say "You have {money(left.amount)}."');

async function learnWith(drafts, { garbled, ...options } = {}) {
  const tasks = ['freeze_card', 'get_balance'].map((name, at) => ({ name, brief: '', kinds: [at + 1] }));
  const script = scriptedModel(({ text }) => {
    if (text.includes('into typed steps, from which'))
      return garbled && text.includes(garbled) ? 'Hm?' : annotationOf(text.slice(text.indexOf('0| customer')));
    if (text.includes('You sort the requests')) return { tasks, verification: null, reads: ['balance'] };
    return text.includes('Write get_balance') ? BALANCE : drafts.length > 1 ? drafts.shift() : drafts[0];
  });
  const warnings = [];
  const how = {
    model: createChatModel(script),
    testOn: [dialogue(8)],
    warn: (text) => warnings.push(text),
    ...options,
  };
  const learned = await learnWorkflows([1, 2, 3].map(dialogue), how);
  return { ...learned, warnings, prompts: script.requests.map(({ text }) => text) };
}

it("cuts dialogues into requests, and tests each task's workflow without the agent's slips", async () => {
  const { workflows, tools } = await learnWith([file(CARD, PIN, CONFIRM, FREEZE)]);
  expect(workflows.flatMap(({ missed }) => missed)).toEqual([]);
  expect(workflows.map(({ name, reproduced, runs }) => [name, runs.learnedFrom.length, reproduced])).toEqual([
    ['freeze_card', 3, 1],
    ['get_balance', 3, 1],
  ]);
  expect(workflows[0].runs.heldOut[0].calls).toMatchObject([{ args: { card: 'K800', pin: '4818' } }]);
  expect(workflows[0].leftOut).toContain(
    "In 3 of 3 runs, the model took the card given to freeze_card for the agent's slip.",
  );
  expect(tools.balance.effect).toBe('read');
});

it('shows the model no secret, and its author nothing that is held out', async () => {
  const { prompts } = await learnWith([
    file(CARD, CONFIRM, 'Call `freeze_card(card)`.'),
    file(CARD, PIN, CONFIRM, FREEZE),
  ]);
  expect(prompts.join()).not.toMatch(/481\d/);
  expect(prompts.filter((text) => text.includes('K800'))).toHaveLength(1);
});

it('feeds the misses of a replay back, and keeps the draft that mends them', async () => {
  const { workflows, prompts } = await learnWith([
    file(CARD, CONFIRM, 'Call `freeze_card(card)`.'),
    file(CARD, PIN, CONFIRM, FREEZE),
  ]);
  expect(prompts.at(-1)).toMatch(/Replay missed 3 of 3 requests.*gave freeze_card another pin/);
  expect(workflows[0].reproduced).toBe(1);
});

it.each([
  ['writes with no consent', file(CARD, PIN, FREEZE), 'put a Confirm before it'],
  ['hides a value', file(CARD, PIN, 'Confirm "Shall I?"', FREEZE), 'shows its card'],
  ['names a customer', file('Say "Hello, Ada Lovelaces."', CARD, PIN, CONFIRM, FREEZE), "one customer's own words"],
])('gives no workflow that %s, however well it replays', async (_, draft, reason) => {
  const { workflows, warnings } = await learnWith([draft]);
  expect(workflows.map(({ name }) => name)).toEqual(['get_balance']);
  expect(warnings).toEqual([expect.stringContaining(reason)]);
});

it('lets a workflow look up what its request did not, and holds it to the writes', async () => {
  const checking = ['Call `balance(card)` as `left`.', 'If `left.amount != 5`:\n  - Stop.'];
  const wanting = readChat({ messages: [customer('hi'), ...call('balance', { card: 'K1' }, { amount: 5 })] }, 'x');
  const answers = [{ at: 0, name: 'card', type: 'text', value: 'K1' }];
  const annotation = { ending: 'done', answers, slips: [], context: wanting.calls };
  const run = { ...wanting, annotation, calls: [{ at: 2, tool: 'freeze_card', args: { card: 'K1' }, result: {} }] };
  const sources = sourcesFor([wanting, run], { tools: { balance: { effect: 'read' } } });
  const differenceOf = async (...steps) =>
    (await replayAll({ name: 'freeze', text: file(CARD, ...checking, ...steps) }, [run], sources))[0].difference;
  expect(await differenceOf(CONFIRM, 'Call `freeze_card(card)`.')).toBeUndefined();
  expect(await differenceOf()).toBe('the run called freeze_card where the workflow ends');
});

it('goes on without a dialogue that the model could not read', async () => {
  const { workflows, unused } = await learnWith([file(CARD, PIN, CONFIRM, FREEZE)], { garbled: 'K200' });
  expect(unused).toEqual([{ place: 'chats.jsonl:2', reason: expect.stringContaining('malformed') }]);
  expect(workflows[0].runs.learnedFrom).toHaveLength(2);
});

it.each([
  ['a fee that is a constant', ['Confirm "Cancel?"', 'Call `charge(amount: 25)`.'], 1],
  ['another field than the fee', ['Call `quote()` as `q`.', 'Confirm "{q.name}?"', 'Call `charge(amount: q.fee)`.'], 1],
  ['a Confirm in one branch only', ['If `customer_id == 1`:\n  - Confirm "$25?"', 'Call `charge(amount: 25)`.'], 1],
  [
    'a fee shown through Set',
    [
      'Call `quote()` as `q`.',
      'Set `t` to `money(q.fee)`.',
      'Confirm "{t}?"',
      'Call `charge(amount: q.fee, quote_id: q.id)`.',
    ],
    0,
  ],
])('judges the consent of %s', (_, steps, faults) => {
  expect(checkConsent(parseWorkflow(file(...steps)), { charge: { effect: 'write' } })).toHaveLength(faults);
});

it('has a judge give five marks from 1 to 10, and shows it no half of a secret', async () => {
  const marks = { reason: 'Fine.', consistency: 9, accuracy: 8, orderAccuracy: 10, readability: 7, reusability: 6 };
  const script = scriptedModel([marks, { ...marks, accuracy: 11 }]);
  const model = createChatModel(script);
  const run = {
    place: 'runs.jsonl:1',
    messages: [{ at: 0, from: 'customer', text: 'Unlock my account, the code is 481516' }],
    calls: [{ at: 1, tool: 'unlock', args: { password: 'sunshine' }, result: `${'x '.repeat(245)}4111111111111111` }],
  };
  expect(await judgeWorkflow(model, '1. Stop.', run)).toEqual(marks);
  await expect(judgeWorkflow(model, '1. Stop.', run)).rejects.toMatchObject({ fault: 'malformed' });
  expect(script.requests[0].text).toContain('Unlock my account');
  expect(script.requests[0].text).not.toMatch(/481516|sunshine|41111111/);
});
