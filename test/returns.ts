import { ToolFailure } from 'heddle';
import { z } from 'zod';

/** A small shop whose refund can end in every way. */
export const returns = {
  workflows: {
    refund: `---
description: Refund an order
examples:
  - I want a refund
---

1. Ask "How many items?" as \`items\` (number).
2. If \`items > 100\`:
   - Hand off to \`sales\` "=A bulk return of {items} items"
3. Otherwise, if \`items > 10\`:
   - Say "That is too many."
   - Stop.
4. Confirm "Shall I refund {items}?"
5. Call \`pay_back(items)\`.
6. Say "Refunded. Quote case ZX-{items}041."
`,
    hours: `---
description: Tell the opening hours
examples:
  - opening hours
---

1. Say "The café opens at nine."
`,
  },
  tools: {
    pay_back: {
      description: 'Pays back',
      effect: 'write',
      inputSchema: z.object({ items: z.number() }),
      execute({ items }) {
        if (items === 7) throw new ToolFailure('The till is shut.');
        return { ok: true };
      },
    },
  },
};
