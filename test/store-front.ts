import { z } from 'zod';
import { scriptedModel } from './models.ts';
import { project } from './project.ts';

const verify = `---
role: verify
---
1. Ask "What is your email address?" as \`email\` (email).
2. Call \`find_customer(email)\` as \`customer_id\`.
3. Mark as verified.`;

const pickOrder = `1. Call \`get_account(customer_id)\` as \`account\`.
2. Ask "Which order?" as \`order_id\` (one of \`account.orders\`).
3. Call \`get_order(order_id)\` as \`order\`.`;

const swap = `---
description: Swap items for other variants
---
${pickOrder}
4. If \`order.status != "delivered"\`:
   - Say "That order has not come yet."
   - Stop.
5. Ask "Which items?" as \`items\` (some of \`order.items\`, shown as "{it.name}").
6. Set \`swaps\` to \`[]\`.
7. For each \`item\` in \`items\`:
   - Call \`get_variants(name: item.name)\` as \`variants\`.
   - Ask "Which {item.name} instead?" as \`variant\` (one of \`variants\`, shown as "{it.colour} {item.name}").
     - If it fails:
       - Say "Then the {item.name} stays."
   - If \`variant != null\`:
     - Set \`swaps\` to \`swaps + [variant.sku]\`.
8. If \`size(swaps) == 0\`:
   - Stop.
9. Confirm "Swap for {swaps} in {order_id}?"
10. Call \`swap(order_id, skus: swaps)\`.
11. Say "Swapped."`;

const cancel = `---
description: Cancel an order
---
${pickOrder}
4. Confirm "Cancel {order_id}?"
5. Call \`cancel(order_id)\`.
6. Say "Cancelled {order_id}."`;

const guests = `---
description: Put guests on the list for a shop evening
---
1. Ask "How many guests?" as \`count\` (integer).
2. Set \`guests\` to \`[]\`.
3. For each \`index\` in \`range(count)\`:
   - Ask "Who is guest {index + 1}?" for:
     - \`name\` (text) "What is the name of guest {index + 1}?"
     - \`age\` (integer) "How old is guest {index + 1}?"
   - Set \`guests\` to \`guests + [{"name": name, "age": age}]\`.
4. Confirm "Invite {guests}?"
5. Call \`invite(guests)\`.`;

const item = (name, price) => ({ name, sku: `${name}-red`, price });

/**
 * A shop whose customer Ada has orders A1 (a lamp, a mug and two pens), A2 and A3, and whose reader plays `replies`: each
 * a list of commands, or a function of the request. Order B1 is somebody else's.
 */
export async function storeFront(replies, { tools = {}, workflows = {}, ...settings } = {}) {
  const orders = {
    A1: {
      id: 'A1',
      status: 'delivered',
      items: [item('lamp', 30.1), item('mug', 8.2), item('pen', 2), item('pen', 2)],
    },
    A2: { id: 'A2', status: 'pending', items: [item('rug', 120)] },
    A3: { id: 'A3', status: 'pending', items: [item('vase', 45)] },
    B1: { id: 'B1', status: 'pending', items: [item('safe', 999)] },
  };
  const own = { customer: { order_id: 'get_account.orders' } };
  const ofOrder = z.object({ order_id: z.string(), skus: z.array(z.string()).optional() });
  const script = replies.map((reply) => (request) => ({
    commands: typeof reply === 'function' ? reply(request) : reply,
  }));
  const [model, judge] = [
    scriptedModel(script),
    scriptedModel(({ last }) => ({ problem: 'It claims a refund.', passes: !/refunded/.test(last) })),
  ];
  const shop = await project({
    workflows: { verify, swap, cancel, guests, ...workflows },
    models: { understand: model, guard: judge },
    tools: {
      find_customer: { effect: 'read', execute: () => 'ada' },
      get_account: {
        effect: 'lookup',
        tell: ['name', 'orders', 'note'],
        inputSchema: z.object({ customer_id: z.string() }),
        execute: () => ({ name: 'Ada', orders: ['A1', 'A2', 'A3'], note: 'B1', risk: 'suspected fraud' }),
      },
      get_order: {
        ...own,
        effect: 'lookup',
        tell: true,
        inputSchema: ofOrder.pick({ order_id: true }),
        execute: ({ order_id }) => orders[order_id],
      },
      get_variants: {
        effect: 'read',
        customer: false,
        tell: true,
        inputSchema: z.object({ name: z.string() }),
        execute: ({ name }) =>
          ['blue', 'green'].map((colour, at) => ({ colour, sku: `${name}-${colour}`, price: 11 + at })),
      },
      get_margin: { effect: 'read', customer: false, inputSchema: z.object({}), execute: () => 0.4 },
      swap: { ...own, description: 'Swap items', inputSchema: ofOrder, execute: () => ({}) },
      cancel: {
        ...own,
        description: 'Cancel an order',
        inputSchema: ofOrder,
        execute: ({ order_id }) => Object.assign(orders[order_id], { status: 'cancelled' }),
      },
      invite: { execute: () => ({}) },
      ...tools,
    },
    ...settings,
  });
  const asAda = (workflow) => shop.heddle.start({ customerId: 'ada', verified: true, workflow });
  return { ...shop, model, judge, asAda };
}

export const start = (name, quote) => ({ do: 'start', name, quote });
export const set = (name, value) => ({ do: 'set', name, value });
export const choose = (name, ...options) => ({ do: 'set', name, options });
export const answer = (value) => ({ do: 'question', value });
export const look = (name, args) => ({ do: 'look', name, value: JSON.stringify(args) });
export const hold = (quote) => ({ do: 'hold', quote });

/** The account's look-up, with another result. */
export const accountWith = (execute) => ({
  effect: 'lookup',
  tell: true,
  inputSchema: z.object({ customer_id: z.string() }),
  execute,
});

/** A tool that takes one of the customer's orders. */
export const orderTool = (settings) => ({
  customer: { order_id: 'get_account.orders' },
  inputSchema: z.object({ order_id: z.string() }),
  execute: ({ order_id }) => ({ id: order_id, status: 'pending' }),
  ...settings,
});
