import { ToolFailure } from 'heddle';
import { project } from './project.ts';

export const verify = `---
role: verify
---
1. If \`customer_id == null\`:
   - Ask "What is your customer number?" as \`customer_id\` (text).
2. Call \`send_code(customer_id)\`.
3. Repeat up to 3 times:
   - Ask "What is the code?" as \`code\` (code).
   - Call \`check_code(customer_id, code)\` as \`check\`.
   - If \`check.ok\`:
     - Mark as verified.
     - Stop.
   - Say "That code is not right."
`;

export const transfer = `---
title: Send money to someone
description: Send money to someone
examples:
  - I want to send money
  - make a transfer
  - send 20 to my brother
---
1. Call \`get_account(customer_id)\` as \`account\`.
2. Ask "Who should get the money?" as \`payee\` (one of \`account.payees\`).
3. Ask "How much should I send?" as \`amount\` (money), where \`amount <= account.balance\` else "You only have {money(account.balance)}."
4. Ask "On which day?" as \`date\` (date).
5. Call \`quote(amount)\` as \`quote\`.
6. If \`amount > 500\`:
   - Ask \`supervisors\` "Send {money(amount)} to {payee}?" as \`approved\` (yes/no).
     - If nobody answers in 2 hours:
       - Say "Nobody could approve it in time."
       - Stop.
   - If \`!approved\`:
     - Say "That was not approved."
     - Stop.
7. Confirm "Send {money(amount)} to {payee} on {date}, for a fee of {money(quote.fee)}?"
8. Call \`send_money(customer_id, payee, amount, date)\` as \`receipt\`.
9. Say "Sent. Your reference is {receipt.id}."

## Finally

- Call \`close_case(outcome)\`.
`;

export const profile = `---
title: Update your contact details
description: Update your contact details
examples:
  - change my email
  - update my contact details
---
1. Ask "What is your full name?" as \`name\` (text).
2. Ask "What is your e-mail address?" as \`email\` (email).
3. Confirm "Save {name}, {email}?"
4. Call \`save_profile(name, email)\`.
5. Say "Saved."
`;

const cancelCard = `---
title: Cancel a card
description: Cancel a card
examples:
  - cancel my card
  - my card was stolen
---
1. Confirm "Shall I cancel your card?"
2. Call \`cancel_card(customer_id)\`.
3. Confirm "Shall I order a new one?"
4. Call \`order_card(customer_id)\`.
5. Say "A new card is on its way."
`;

export const CODE = '739104';

/** A small bank. `account` can be changed while a test runs, and each tool's settings replaced. */
export async function bank({ tools = {}, workflows = {}, ...settings } = {}) {
  const account = { balance: 1000, payees: ['Dana', 'Omar'], seenAt: 0, branch: 'Quayside' };
  const lookUp = ({ customer_id }) => {
    if (customer_id === 'nobody') throw new ToolFailure('No such customer.');
    return { ...account, seenAt: ++account.seenAt };
  };
  const own = {
    send_code: { customer: 'customer_id', execute: () => null },
    check_code: { customer: 'customer_id', effect: 'read', execute: ({ code }) => ({ ok: code === CODE }) },
    get_account: { customer: 'customer_id', effect: 'lookup', execute: lookUp },
    quote: { customer: false, effect: 'read', execute: ({ amount }) => ({ fee: amount / 100 }) },
    send_money: { customer: 'customer_id', execute: () => ({ id: 'R-1' }) },
    close_case: { customer: false, confirm: false, execute: () => null },
    save_profile: { customer: false, execute: () => null },
    cancel_card: { customer: 'customer_id', execute: () => null },
    order_card: { customer: 'customer_id', execute: () => null },
  };
  const merged = Object.keys({ ...own, ...tools }).map((name) => [name, { ...own[name], ...tools[name] }]);
  const made = await project({
    workflows: { verify, transfer, profile, cancel_card: cancelCard, ...workflows },
    knowledge: { hours: '# Opening hours\n\nOur branches are open from 9 to 5 on weekdays.\n' },
    tools: Object.fromEntries(merged),
    ...settings,
  });
  const start = (workflow) => made.heddle.start({ customerId: '42', verified: true, workflow });
  return { ...made, account, start };
}
