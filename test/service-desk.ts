const refund = `---
description: Refund an order
examples:
  - I want a refund
  - give me my money back
---
1. Call \`get_order(customer_id)\` as \`order\`.
2. Ask "How much of the {money(order.total)} should I refund?" as \`amount\` (money).
3. If \`amount > 100\`:
   - Ask \`supervisors\` "Refund {money(amount)}?" as \`approved\` (yes/no).
   - If \`!approved\`:
     - Say "That was not approved."
     - Stop.
4. Confirm "Shall I refund {money(amount)}?"
5. Call \`refund(order_id: order.id, amount)\`.
6. Say "Refunded."
`;

const waiver = `---
description: Waive a late fee
examples: [waive my late fee]
verify: false
---
1. Confirm "Shall I ask for the fee to be waived?"
2. Ask \`supervisors\` "Waive the fee?" as \`approved\` (yes/no).
3. If \`approved\`:
   - Call \`waive()\`.
   - Say "The fee is waived."
`;

const complaint = `---
description: Make a complaint
examples: [I want to complain]
verify: false
---
1. Hand off to \`care\` "The customer has a complaint."
`;

const audit = `---
internal: true
verify: false
---
1. Say "For staff only."
`;

const verify = `---
role: verify
---
1. Ask "What is your postcode?" as \`postcode\` (text).
2. If \`postcode == 'N1'\`:
   - Mark as verified.
`;

/** A small shop's workflows and tools, for `served` and `project`. Only traces hold the word "warehouse". */
export const shop = {
  workflows: { refund, waiver, complaint, audit, verify },
  tools: {
    get_order: { effect: 'lookup', execute: () => ({ id: 'O-1', total: 500, note: 'warehouse' }) },
    refund: { execute: () => ({ note: 'warehouse' }) },
    waive: { execute: () => null },
  },
};

/** The shop as a project's files, for a real process. Each waiver adds a line to the file `waived`. */
export const shopFiles = {
  ...Object.fromEntries(Object.entries(shop.workflows).map(([name, text]) => [`workflows/${name}.md`, text])),
  'heddle.config.mjs': `import { appendFileSync } from 'node:fs';
export default {
  embeddings: false,
  tools: {
    get_order: { effect: 'lookup', execute: () => ({ id: 'O-1', total: 500 }) },
    refund: { execute: () => null },
    waive: { execute: () => appendFileSync(new URL('waived', import.meta.url), 'once\\n') },
  },
};`,
};

/** Starts a conversation of a verified customer over HTTP, and sends these messages with its token. */
export async function begin(call, workflow, ...texts) {
  const { body } = await call('POST', '/v1/conversations', { body: { customerId: '42', verified: true, workflow } });
  const path = `/v1/conversations/${body.id}`;
  const send = async (text, id) =>
    (await call('POST', `${path}/messages`, { key: body.token, body: { text, id } })).body;
  for (const text of texts) await send(text);
  const request = async () => (await call('GET', `/v1/inbox?conversation=${body.id}`)).body.items[0];
  return { ...body, path, send, request };
}

/** Makes a person's key over HTTP. */
export async function keyFor(call, name, ...teams) {
  return (await call('POST', '/v1/keys', { body: { name, teams } })).body;
}
