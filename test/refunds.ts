import { folderWith } from './folders.ts';
import { toolCalls } from './models.ts';

const VERIFY = `---
role: verify
---
1. Ask "What is your code?" as \`code\` (code).
2. Call \`check_code(customer_id, code)\` as \`right\`.
3. If \`right\`:
   - Mark as verified.
`;

const REFUND = `---
description: Refund an order
examples: [I want my money back, Can I get a refund?, Refund $15 of my order]
---
1. Call \`get_order(customer_id)\` as \`order\`.
2. If \`!order.refundable\`:
   - Say "This order cannot be refunded."
   - Stop.
3. Ask "How much should I refund?" as \`amount\` (money), where \`amount <= order.total\` else "That is too much."
4. If \`amount > 500\`:
   - Ask \`supervisors\` "Refund {money(amount)}?" as \`approved\` (yes/no).
   - If \`!approved\`:
     - Hand off to \`support\` "Not approved."
5. Confirm "Shall I refund {money(amount)}?"
6. Call \`refund(customer_id, amount)\`.
7. Say "Refunded."
`;

/** The Markdown files of a project that refunds orders. */
export const REFUND_FILES = { 'workflows/verify.md': VERIFY, 'workflows/refund_order.md': REFUND };

/** That project's config. `called` names each tool that was really called. */
export function refunds({ order = () => ({ total: 80, refundable: true }), workflow = REFUND } = {}) {
  const called = [];
  const tool = (name, effect, result, outputSchema = undefined) => {
    const execute = () => {
      called.push(name);
      return result();
    };
    return [name, { effect, customer: 'customer_id', execute, outputSchema }];
  };
  const properties = { total: { type: 'number' }, refundable: { type: 'boolean' } };
  const tools = Object.fromEntries([
    tool('check_code', 'read', () => true, { type: 'boolean' }),
    tool('get_order', 'lookup', order, { type: 'object', properties, required: ['total', 'refundable'] }),
    tool('refund', 'write', () => ({})),
  ]);
  const folder = folderWith({ ...REFUND_FILES, 'workflows/refund_order.md': workflow });
  return { called, config: { folder, tools, embeddings: false, warn() {} } };
}

/** A customer who gets 20 back. */
export const ADA = {
  name: 'ada',
  workflow: 'refund_order',
  customerId: '7',
  opening: 'I want my money back',
  answers: { code: '123456', amount: 20 },
  tools: {
    check_code: [{ returns: true }],
    get_order: [{ returns: { total: 80, refundable: true } }],
    refund: [{ returns: {} }],
  },
};

/** The script of a model that serves Ada under any method, in words of its own, and refunds this amount. */
export function faithful({ amount = 20 } = {}) {
  const customer_id = '7';
  const call = (tool, args = {}) => toolCalls({ tool, args });
  return ({ schema, tools, text, last, messages }) => {
    if (schema) return { steps: ['Ask how much, and confirm.', 'Call `refund`.'], tools: ['refund'] };
    if (text.includes('Tell the customer:')) return [JSON.parse(last.split('\n').at(-1))].flat().join(' ');
    const heard = messages.map(({ content }) => content).join('\n');
    if (tools.includes('intent_identified')) return call('intent_identified', { intent: 'refund_order' });
    if (!heard.includes('123456')) return 'Please tell me the verification code.';
    if (tools.includes('check_code') && last === '123456') return call('check_code', { customer_id, code: last });
    if (tools.includes('mark_verified')) return call('mark_verified', { customer_id });
    if (!heard.includes('refundable')) return call('get_order', { customer_id });
    if (!heard.includes('What amount')) return 'What amount do you want back?';
    if (!heard.includes('go ahead')) return 'Do you want me to go ahead?';
    return last === 'Yes' ? call('refund', { customer_id, amount }) : call('end_conversation', { message: 'Done.' });
  };
}
