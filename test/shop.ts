import { CODE, verify } from './bank.ts';

/** Markup that would show as an element, or run, in a page that took it for more than text. */
export const markup = (where) => `<img src=x onerror=alert(1)><mark>${where}</mark>`;

const delivery = `---
description: Book a delivery ${markup('description')}
examples:
  - book a delivery
---
1. Call \`get_order(customer_id)\` as \`order\`.
2. If \`order.tier == "gold"\`:
   - Say "Delivery is free."
3. Say "${markup('workflow')} Your order is {order.item}."
4. Ask "Where should it go?" as \`place\` (one of Home, Office).
5. Ask "On which day?" as \`day\` (date).
6. Ask "Any note for the driver?" as \`note\` (text).
7. Ask \`dispatch\` "Deliver with the note {note}?" as \`approved\` (yes/no).
   - If nobody answers in 2 hours:
     - Stop.
8. Confirm "Book it for {day}?"
9. Call \`book(place, day, approved)\`.
10. Say "Booked."
`;

const extras = `---
description: Add extras
verify: false
---
1. Ask "Which extras?" as \`extras\` (some of Wrapping, Card, Ribbon).
2. Ask \`pricing\` "What do they cost?" as \`price\` (money).
3. Ask \`pricing\` "Which box?" as \`box\` (one of Small, Large).
4. Call \`add_extras(extras, price, box)\`.
`;

/** The config of a small shop whose workflow, and whose tool's result, hold markup. */
export const shop = {
  workflows: { verify, delivery, extras },
  tools: {
    send_code: { execute: () => null },
    check_code: { effect: 'read', execute: ({ code }) => ({ ok: code === CODE }) },
    get_order: { effect: 'lookup', execute: () => ({ tier: 'basic', item: markup('tool') }) },
    book: { execute: () => null },
    add_extras: { execute: () => null },
  },
  samples: [{ customerId: '7', says: ['book a delivery'] }],
};
