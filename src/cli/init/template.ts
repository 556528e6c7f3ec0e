const CONFIG = `import { defineConfig, ToolFailure, tool } from 'heddle';
import { z } from 'zod';

// Stand-ins for your own systems. Replace each \`execute\` below with a call to the real one.
const customers = [
  {
    id: '1',
    email: 'ada@example.com',
    code: '246810',
    orders: [
      { id: 'A-101', item: 'Blender', total: 89.5, status: 'delivered' },
      { id: 'A-102', item: 'Desk lamp', total: 34, status: 'on its way' },
    ],
  },
];
const withId = (id: string) => customers.find((customer) => customer.id === id);

const Order = z.object({ id: z.string(), item: z.string(), total: z.number(), status: z.string() });

export default defineConfig({
  // Exact steps need no model. Set one for steps in plain prose and for hard messages, with its key in .env.
  // model: 'openai/gpt-4o-mini',

  tools: {
    find_customer: tool({
      description: 'The id of the customer with this email address',
      effect: 'read',
      inputSchema: z.object({ email: z.string() }),
      outputSchema: z.string(),
      // An unknown address gets an id that no code can prove, so nobody learns who your customers are.
      execute: ({ email }) => customers.find((each) => each.email === email.toLowerCase())?.id ?? \`unknown:\${email}\`,
    }),

    send_code: tool({
      description: 'Emails a one-time code to the address on file',
      effect: 'write',
      limit: { calls: 5, per: '15 minutes' },
      inputSchema: z.object({ customer_id: z.string() }),
      execute({ customer_id }) {
        const customer = withId(customer_id);
        if (customer) console.error(\`[simulated email to \${customer.email}] Your code is \${customer.code}.\`);
      },
    }),

    check_code: tool({
      description: "Whether this is the customer's code",
      effect: 'read',
      limit: { calls: 9, per: '15 minutes' },
      inputSchema: z.object({ customer_id: z.string(), code: z.string() }),
      outputSchema: z.boolean(),
      execute: ({ customer_id, code }) => withId(customer_id)?.code === code,
    }),

    get_orders: tool({
      description: "The customer's orders",
      effect: 'lookup', // Fetched early, while the customer is still being verified.
      inputSchema: z.object({ customer_id: z.string() }),
      outputSchema: z.array(Order),
      execute: ({ customer_id }) => withId(customer_id)?.orders ?? [],
    }),

    refund: tool({
      description: 'Refunds an order in full',
      effect: 'write',
      inputSchema: z.object({ customer_id: z.string(), order_id: z.string() }),
      outputSchema: z.object({ reference: z.string() }),
      execute({ customer_id, order_id }) {
        const order = withId(customer_id)?.orders.find((each) => each.id === order_id);
        // ToolFailure promises that nothing changed. After any other error, a person has to check.
        if (order?.status !== 'delivered') throw new ToolFailure('This order cannot be refunded.');
        order.status = 'refunded';
        return { reference: \`R-\${order.id}\` };
      },
    }),
  },

  // \`heddle chat\` shows these, and plays the first when it has no input.
  samples: [
    {
      customerId: '1',
      note: 'Email ada@example.com, code 246810. Has a delivered blender, and a desk lamp on its way.',
      says: ['I want my money back', '246810', 'The blender', 'yes'],
    },
  ],
});
`;

const VERIFY = `---
description: Prove who the customer is, with a code sent by email
role: verify
---

1. If \`customer_id == null\`:
   - Ask "What is the email address on your account?" as \`email\` (email).
   - Call \`find_customer(email)\` as \`customer_id\`.
2. Call \`send_code(customer_id)\`.
3. Say "To be sure it's you, I've asked for a code to be sent to the email address on the account."
4. Repeat up to 3 times:
   - Ask "What is the code?" as \`code\` (code).
     - If it fails:
       - Call \`send_code(customer_id)\`.
       - Say "I've asked for it to be sent again. It may be in your spam folder."
   - If \`code != null\`:
     - Call \`check_code(customer_id, code)\` as \`correct\`.
     - If \`correct\`:
       - Mark as verified.
       - Stop.
     - Say "That code doesn't match."
5. Hand off to \`support\` "No correct code in three tries."
`;

const TRACK = `---
title: Track an order
description: Say where the customer's orders are
examples:
  - Where is my order?
  - Has my package shipped yet?
  - Track my delivery
  - When will my parcel arrive?
---

1. Call \`get_orders(customer_id)\` as \`orders\`.
2. If \`size(orders) == 0\`:
   - Say "You have no orders with us yet."
3. For each \`order\` in \`orders\`:
   - Say "{order.item}, order {order.id}: {order.status}."
`;

const REFUND = `---
title: Get a refund
description: Refund a delivered order
examples:
  - I want my money back
  - It arrived broken
  - I'd like to return something
  - Can I get a refund?
---

## Find the order

1. Call \`get_orders(customer_id)\` as \`orders\`.
2. If \`size(orders) == 0\`:
   - Say "You have no orders with us yet."
   - Stop.
3. Ask "Which order is it?" as \`order\` (one of \`orders\`, shown as "{it.item}, {money(it.total)}").
4. If \`order.status != "delivered"\`:
   - Say "I can only refund a delivered order, and this one is {order.status}."
   - Stop.

## Refund it

5. Confirm "Shall I refund {money(order.total)} for order {order.id}?"
6. Call \`refund(customer_id, order_id: order.id)\` as \`receipt\`.
7. Say "Done. Your reference is {receipt.reference}."
`;

const KNOWLEDGE = `# Common questions

## How long does a refund take?

A refund reaches your card in 3 to 5 business days.

## How much does shipping cost?

Shipping is free on orders over $50, and costs $5 otherwise.
`;

const TESTS = `# Run these with \`heddle test\`. \`heddle test --generate\` writes more, for the branches that these miss.
- name: Refunds a delivered order after a yes
  customerId: '1'
  tools:
    # A write is never made unless it is scripted. Look-ups and reads that are not go to the real tool.
    send_code: { returns: null }
    refund: { returns: { reference: R-77 } }
  conversation:
    - customer: I want my money back
      heddle: What is the code?
    - customer: 246810
      heddle: Which order is it?
    - customer: The blender
      heddle: Shall I refund $89.50
    - customer: yes
      heddle: Your reference is R-77
  expect:
    calls:
      - send_code
      - check_code
      - refund: { order_id: A-101 }
    outcome: completed

- name: Refunds nothing that is still on its way
  customerId: '1'
  verified: true
  workflow: refund_order
  conversation:
    - customer: The desk lamp
      heddle: I can only refund a delivered order
  expect:
    calls: []
`;

/** The files of a new project, by their paths in it. */
export const TEMPLATE: Readonly<Record<string, string>> = {
  'heddle.config.ts': CONFIG,
  'workflows/verify_customer.md': VERIFY,
  'workflows/track_order.md': TRACK,
  'workflows/refund_order.md': REFUND,
  'knowledge/questions.md': KNOWLEDGE,
  'tests/refund_order.yaml': TESTS,
  '.gitignore': '.heddle/\n.env\nnode_modules/\n',
};
