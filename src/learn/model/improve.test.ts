import { expect, it } from 'vitest';
import { runsOf, transcriptsOf } from '../../../test/learn/transcripts.ts';
import { modelServer } from '../../../test/models.ts';
import { createChatModel } from '../../models/models.ts';
import { learnWorkflows } from '../learn.ts';
import { judgeWorkflow } from './judge.ts';

const customer = (id) => ({
  id: `C${id}`,
  request: 'Top up my card',
  results: { get_card: { id: `K${id}00` } },
  answers: { amount: 10 + id },
});

function play({ id }, { call, ask }) {
  const card = call('get_card', { customer_id: id });
  call('get_weather', {});
  call('top_up', { card_id: card.id, amount: ask('amount', 'How much?') });
}

const runsFor = (count) =>
  runsOf(
    transcriptsOf(
      play,
      Array.from({ length: count }, (_, id) => customer(id)),
      { noise: 0 },
    ),
  );

async function learnWith(script, count) {
  const server = await modelServer(script);
  const warnings = [];
  const { workflows } = await learnWorkflows(runsFor(count), {
    model: createChatModel(server.spec),
    warn: (text) => warnings.push(text),
  });
  return { ...workflows[0], warnings, requests: server.requests };
}

it("takes a model's name and wording, but no wording that hides or invents a value", async () => {
  const { name, text } = await learnWith(({ last }) => {
    const reword = (words) =>
      words.includes('{') ? 'Shall I do it?' : words.endsWith('?') ? 'How much shall I add?' : 'Done, {secret}.';
    const texts = Object.entries(JSON.parse(last).texts).map(([key, words]) => [key, reword(words)]);
    return { name: '../Add Credit', description: 'Add credit to a card', texts: Object.fromEntries(texts) };
  }, 6);
  expect(name).toBe('add_credit');
  expect(text).toContain('Ask "How much shall I add?" as `amount`');
  expect(text).toMatch(/Confirm ".*\{amount\}/);
  expect(text).toContain('Say "That is done."');
});

it('plans from a single run, leaving out the calls that the model finds needless', async () => {
  const steps = [
    { tool: 'get_card', questions: [] },
    { tool: 'top_up', questions: [{ argument: 'amount', question: 'How much shall I add?' }] },
  ];
  const { text } = await learnWith([{ explanation: '', name: 'top_up_card', description: 'Top up a card', steps }], 1);
  expect(text).toContain('Ask "How much shall I add?" as `amount` (money)');
  expect(text).toMatch(/Confirm .*\n.*Call `top_up\(card_id: card.id, amount\)`/);
  expect(text).not.toContain('get_weather');
});

it('keeps what it learned without the model when the plan names a tool that was never called', async () => {
  const plan = { explanation: '', name: 'x', description: 'x', steps: [{ tool: 'wire_money', questions: [] }] };
  const { text, warnings } = await learnWith(() => plan, 1);
  expect(text).toContain('get_weather');
  expect(warnings).toEqual([expect.stringContaining('is written without the model')]);
});

it('gives five marks, and refuses one outside 1 to 10', async () => {
  const marks = { reason: 'Fine.', consistency: 9, accuracy: 8, orderAccuracy: 10, readability: 7, reusability: 6 };
  const model = createChatModel((await modelServer([marks, { ...marks, accuracy: 11 }])).spec);
  const [run] = runsFor(1);
  expect(await judgeWorkflow(model, '1. Stop.', run)).toEqual(marks);
  await expect(judgeWorkflow(model, '1. Stop.', run)).rejects.toMatchObject({ fault: 'malformed' });
});

it('shows a model no secret of a run, not even the half that a cut would leave', async () => {
  const server = await modelServer(() => ({}));
  const result = { note: 'x'.repeat(370), card: '4111111111111111' };
  const run = {
    place: 'runs.jsonl:1',
    messages: [{ at: 0, from: 'customer', text: 'Unlock my account, the code is 481516' }],
    calls: [{ at: 1, tool: 'unlock', args: { password: 'sunshine' }, result }],
  };
  await judgeWorkflow(createChatModel(server.spec), '1. Stop.', run).catch(() => {});
  expect(server.requests[0].text).toContain('Unlock my account');
  expect(server.requests[0].text).not.toMatch(/481516|sunshine|41111111/);
});
