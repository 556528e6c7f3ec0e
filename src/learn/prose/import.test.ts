import { expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { createChatModel } from '../../models/models.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { importProse, MAX_ATTEMPTS } from './import.ts';
import { passagesOf } from './passages.ts';

const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const tools = {
  get_order: {
    description: '',
    effect: 'read',
    customer: false,
    input: object({ id: { type: 'string' } }),
    output: object({ total: { type: 'number' } }),
  },
};
const ask = { do: 'ask', question: 'Which "order"?', name: 'order_id', type: 'text' };
const call = (value) => ({ do: 'call', tool: 'get_order', args: [{ name: 'id', value }], as: 'order' });
const sure = (...steps) => ({ steps, sure: true });

async function importing(procedure, replies) {
  const script = replies && scriptedModel(replies);
  const result = await importProse(procedure, {
    name: 'w',
    file: 'w.txt',
    tools,
    model: script && createChatModel(script),
  });
  const workflow = parseWorkflow(result.text);
  const errors = checkWorkflows([workflow], { tools, types: [], hasModel: true }).filter(
    ({ severity }) => severity === 'error',
  );
  expect(errors).toEqual([]);
  return {
    ...result,
    steps: stepsOf(workflow),
    kinds: stepsOf(workflow).map(({ kind }) => kind),
    requests: script?.requests,
  };
}

it('makes each instruction exact, with the variables of those before it, and quotes the original', async () => {
  const large = {
    do: 'if',
    condition: 'order.total > 100',
    steps: [{ do: 'hand off', team: 'billing', reason: 'Large' }],
    otherwise: [],
  };
  const { text, kinds, open, requests } = await importing(
    '1. Look it up with [Get Order].\n2. If it is over $100, billing takes it.',
    [sure(ask, call('order_id')), sure(large)],
  );
  expect([kinds, open]).toEqual([['ask', 'call', 'if', 'hand-off'], []]);
  expect(requests[1].last).toContain('Variables: customer_id, order_id, order');
  expect(text).toContain('> If it is over $100, billing takes it.');
});

it("gives the model check's errors until none is left", async () => {
  const { kinds, requests } = await importing('Look it up with get_order.', [
    sure(ask, call('order_idd')),
    sure(ask),
    sure(ask, call('order_id')),
  ]);
  expect(requests[1].last).toContain('Did you mean `order_id`?');
  expect(requests[2].last).toContain('names `get_order`, which no step calls');
  expect(kinds).toEqual(['ask', 'call']);
});

it.each([
  ['is unsure', () => ({ steps: [ask], sure: false }), /unsure/],
  ['keeps making mistakes', (_, index) => sure(call(`missing_${index}`)), /kept a mistake/],
  ['reads a value before it asks for it', () => sure(call('order_id'), ask), /read before it has a value/],
  ['replies with nonsense', () => 'Certainly!', /no usable reply/],
  [
    'cuts off what follows',
    () => sure(ask, call('order_id'), { do: 'hand off', team: 'a', reason: 'b' }),
    /always end/,
  ],
])('leaves a step open, with its tools, when the model %s', async (_, reply, reason) => {
  const { steps, open, requests } = await importing('Use Get Order.\n\nThen help.', reply);
  expect(steps[0]).toMatchObject({ kind: 'open', prose: { text: 'Use `get_order`.', names: ['get_order'] } });
  expect(open[0]).toMatchObject({ line: 1, reason: expect.stringMatching(reason) });
  expect(requests.length).toBeLessThanOrEqual(2 * MAX_ATTEMPTS);
});

it('fails when the model cannot be reached, and does not pass that off as its verdict', async () => {
  await expect(importing('Help.', () => new Error('connection refused'))).rejects.toThrow(/connection refused/);
});

it('keeps prose that looks like a broken exact step, with no model', async () => {
  const procedure =
    '1. Say "hello\n2. Call `nothing` now\n   - Ask "why" gently\n   - Stop.\n3. If needed:\n\n## Finally\n\nOtherwise: thank them.';
  const { text } = await importing(procedure);
  for (const words of ['hello', 'nothing', 'gently', 'If needed', 'thank them']) expect(text).toContain(words);
});

it('finds instructions in text as word processors write it', () => {
  const { title, passages } = passagesOf(
    '# Refunds\n\nStep 1: Greet them.\nStep\u00a02:\u00a0Get their\nname.\n\nAsk for:\n• the order\n• the reason',
  );
  expect(title).toBe('Refunds');
  expect(passages.map(({ text }) => text)).toEqual([
    'Greet them.',
    'Get their name.',
    'Ask for:\n- the order\n- the reason',
  ]);
});
