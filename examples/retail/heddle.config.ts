import { readFileSync } from 'node:fs';
import { defineConfig } from 'heddle';
import { Database } from './records.ts';
import { toolsFor } from './tools.ts';

const db = Database.parse(JSON.parse(readFileSync(new URL('data.json', import.meta.url), 'utf8')));

export default defineConfig({
  tools: toolsFor(db),
  timeZone: 'America/New_York',
  phrases: { greeting: 'Welcome to Larkspur Goods. How can I help?' },
  types: {
    zip: { hint: 'A ZIP code has five digits.', read: (text) => /^(\d{5})(?:-\d{4})?$/.exec(text)?.[1] },
    user_id: { hint: 'A user id looks like ann_lee_12.', read: (text) => /^[a-z]+_[a-z]+_\d+$/i.exec(text)?.[0] },
  },

  samples: [
    {
      customerId: 'nora_quill_1',
      note: 'nora@example.com, or Nora Quill in 97205. Has a pending, a delivered and a processed order, and $40 on a gift card.',
      says: [
        "I'd like to exchange something",
        'nora@example.com',
        '2',
        'The jacket and the mug',
        '2',
        '2',
        'The gift card',
        'yes',
      ],
    },
    {
      customerId: 'theo_marsh_2',
      note: 'theo@example.com. Has one pending order, and only a gift card with $5 left.',
      says: ['I want to cancel my order', 'theo@example.com', 'I ordered it by mistake', 'yes'],
    },
    {
      customerId: 'ines_okafor_3',
      note: 'ines@example.com. Has a delivered and a pending order, a card and two PayPal accounts.',
      says: ["I've moved", 'Ines Okafor, 85701', '9 Birch Lane, Suite 12, Austin, Texas 78701, United States', 'yes'],
    },
  ],
});
