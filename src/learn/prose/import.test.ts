import { expect, it } from 'vitest';
import { checkWorkflows } from '../../workflow/check.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { importProse } from './import.ts';
import { passagesOf } from './passages.ts';

const read = { description: '', effect: 'read', customer: false };
const tools = { order_status: read, refund: read, shippingAddress: read };

async function importing(procedure) {
  const result = await importProse(procedure, { name: 'w', file: 'w.txt', tools });
  const workflow = parseWorkflow(result.text);
  const found = checkWorkflows([workflow], { tools, types: [], hasModel: true });
  expect(found.filter(({ severity }) => severity === 'error')).toEqual([]);
  return { ...result, steps: stepsOf(workflow) };
}

it('leaves every step open with no model, with the tools that it marks or spells out', async () => {
  const { steps, open } = await importing('1. Use [Order Status] and shippingAddress.\n2. Then `refund`.');
  expect(steps.map(({ prose }) => prose.text)).toEqual(['Use `order_status` and `shippingAddress`.', 'Then `refund`.']);
  expect(open.map(({ line }) => line)).toEqual([1, 2]);
});

it('never rewrites a plain noun as a tool', async () => {
  const sentence = 'Tell them the Order Status and the shipping address before any refund.';
  expect((await importing(sentence)).steps).toMatchObject([{ prose: { text: sentence, names: [] } }]);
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
