import { defineConfig } from 'heddle';
import { airport } from './airports.ts';
import { simulatedTools } from './simulation/tools.ts';

export default defineConfig({
  tools: simulatedTools({ customers: process.env.SUPPORT_CUSTOMERS, seed: process.env.SUPPORT_SEED }),

  types: {
    airport,
    passport: {
      hint: 'A passport number has 6 to 9 letters and digits.',
      read: (text) => /^(?=.*\d)[A-Z\d]{6,9}$/.exec(text.trim().toUpperCase())?.[0],
    },
  },

  samples: [
    {
      customerId: 1001,
      note: 'Mobile 202-555-0101, code 481516. A hospital bill with a late fee to waive, a Roth IRA, a refundable flight.',
      says: [
        'I want to pay my hospital bill',
        '202-555-0101',
        '481516',
        'Yes please',
        'yes',
        'Euros',
        'yes',
        'No thanks',
      ],
    },
    {
      customerId: 1002,
      note: 'Mobile 202-555-0102, code 234271. Flies on points with no passport on file, has a 401(k), is 45 days overdue.',
      says: [
        'Book me a flight from Boston to London',
        '202-555-0102',
        '234271',
        'tomorrow',
        'The second one',
        'X4410927',
        'yes',
      ],
    },
    {
      customerId: 1003,
      note: 'Mobile 202-555-0103, code 907344. A non-refundable flight, a suspended hospital account, a heart condition.',
      says: ['I have to cancel my flight', '202-555-0103', '907344', 'Yes, go ahead'],
    },
    {
      customerId: 1004,
      note: 'Mobile 202-555-0104, code 650218. Aged 17, speaks Spanish, pays by digital wallet, cannot cancel the flight.',
      says: ["I've moved house", '202-555-0104', '650218', 'yes', '18 Linden Road, Dayton, OH 45402, USA', 'yes'],
    },
  ],
});
