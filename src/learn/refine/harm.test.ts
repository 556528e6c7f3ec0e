import { expect, it } from 'vitest';
import { customersOf, runsOf, transcriptsOf } from '../../../test/learn/transcripts.ts';
import { project } from '../../../test/project.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { refineWorkflow } from './refine.ts';

const NAMES = ['get_order', 'refund', 'send_label', 'book_pickup', 'flag_account', 'close_case'];
const tools = Object.fromEntries(
  NAMES.map((name) => [name, { effect: name === 'get_order' ? 'read' : 'write', execute: () => ({}) }]),
);
const CLOSING = 'Thank you for shopping with us.';
const head =
  '1. Call `get_order(customer_id)` as `order`.\n2. Confirm "Refund it?"\n3. Call `refund(order_id: order.id)`.\n';
const LABEL = 'Say "Your return label is in your email."';

async function refined(text, play, { closing = CLOSING } = {}) {
  const { heddle } = await project({
    workflows: { return_order: `---\nexamples:\n  - I want to return it\n---\n\n${text}` },
    tools,
  });
  const customer = (id) => ({
    id: `C${id}`,
    request: 'I want to return it',
    results: { get_order: { id: `A${id}`, is_bulky: id % 4 === 0 } },
    answers: {},
  });
  const records = transcriptsOf(play, customersOf(customer, 24), { noise: 0 });
  for (const { messages } of records) messages.push({ role: 'assistant', content: closing });
  const { change, withheld } = await refineWorkflow(runtimeOf(heddle).project, 'return_order', runsOf(records));
  return { text: change?.text ?? '', withheld };
}

const refund = ({ id }, call) => {
  const order = call('get_order', { customer_id: id });
  call('refund', { order_id: order.id });
  return order;
};
const pickUp = (customer, { call }) => {
  const order = refund(customer, call);
  if (order.is_bulky) call('book_pickup', { order_id: order.id });
};

it('adds a call for some customers, and still tells the others of their label', async () => {
  const { text } = await refined(`${head}4. ${LABEL}\n5. Say "${CLOSING}"\n`, pickUp);
  expect(text).toMatch(/book_pickup.*Thank you/s);
  expect(text).not.toContain('Stop.');
  expect(text.split(CLOSING)).toHaveLength(2);
});

it('does not stop the ordinary customers to add two calls for the others', async () => {
  const play = (customer, { call }) => {
    const order = refund(customer, call);
    if (!order.is_bulky) return;
    call('book_pickup', { order_id: order.id });
    call('flag_account', { customer_id: customer.id });
    call('send_label', { order_id: order.id });
  };
  const { text } = await refined(`${head}4. ${LABEL}\n5. Say "${CLOSING}"\n`, play);
  expect(text).toContain('book_pickup');
  expect(text).not.toContain('Stop.');
});

it('ends a new way out without the sentence that `Finally` says anyway', async () => {
  const play = ({ id }, { call }) => {
    const order = call('get_order', { customer_id: id });
    call(order.is_bulky ? 'book_pickup' : 'refund', { order_id: order.id });
    if (!order.is_bulky) call('send_label', { order_id: order.id });
  };
  const { text } = await refined(
    `${head}4. Call \`send_label(order_id: order.id)\`.\n\n## Finally\n\n- Say "${CLOSING}"\n`,
    play,
  );
  expect(text).toContain('book_pickup');
  expect(text.split(CLOSING)).toHaveLength(2);
});

it('offers no change that leaves customers without the sentence on their label', async () => {
  const steps = `${head}4. Call \`book_pickup(order_id: order.id)\`.\n5. ${LABEL}\n`;
  const { text } = await refined(steps, pickUp, { closing: 'Your return label is in your email.' });
  expect(text).toMatch(/If `order.is_bulky`:\n +- Call `book_pickup/);
  expect(text).not.toContain('Stop.');
});
