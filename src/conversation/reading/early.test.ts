import { expect, it } from 'vitest';
import { readEarly } from './early.ts';

const setting = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: Date.parse('2027-02-09T15:00:00Z') };
const choices = ['checking', 'savings'].map((label) => ({ label, value: label }));
const transfer = [
  { name: 'amount', type: 'money' },
  { name: 'recipient', type: 'text' },
  { name: 'date', type: 'date' },
  { name: 'account', type: 'one of', choices },
  { name: 'urgent', type: 'yes/no' },
  { name: 'note', type: 'text' },
];
const types = { airport: { read: (text) => (/^[A-Z]{3}$/.test(text) ? text : undefined) } };

/** What a workflow gets when it looks for each of its fields in turn, in what the earlier ones left. */
function early(request, fields, where = setting) {
  const values = {};
  let text = request;
  for (const field of fields) {
    const found = readEarly(
      text,
      field,
      fields.filter((other) => other !== field),
      where,
      types,
    );
    if (found) [values[field.name], text] = [found.value, found.rest];
  }
  return values;
}

it.each([
  ['Send 50 to Dana on Friday', { amount: 50, recipient: 'Dana', date: '2027-02-12' }],
  ['send 50 to dana on friday', { amount: 50, recipient: 'dana', date: '2027-02-12' }],
  [
    'Can you pay Dana Lee $1,200 from savings tomorrow?',
    { amount: 1200, recipient: 'Dana Lee', date: '2027-02-10', account: 'savings' },
  ],
  ['Yes, urgent: send money next week', {}],
  ['I need to make 2 transfers', {}],
  ['Send 50 or 80', {}],
  ['send between $50 and $80', {}],
  ['Send €50', {}],
  ['I want to send money to my landlord', {}],
  ['I want to send money to Mexico', {}],
  ['I sent $50 on Friday and it was lost', {}],
  ["Don't send $50", {}],
  ['What is the fee for sending $500?', {}],
  ['Send more than $50 before Friday', {}],
  ['I have $900 and want to send some', {}],
  ['I was checking how to send money', {}],
  ['Hi, this is Sam, I want to send money', {}],
  ['Send 50, my rent is due on Friday', { amount: 50 }],
  ['Send 50, my preferred date is Friday', { amount: 50, date: '2027-02-12' }],
  ['I need help today with a transfer', {}],
])('finds in %j only %j', (request, values) => {
  expect(early(request, transfer)).toEqual(values);
  expect(early(request, transfer.toReversed())).toEqual(values);
});

it('leaves the request without the value, so that it is used once', () => {
  const { rest } = readEarly('Send $50 to Dana', transfer[0], transfer.slice(1), setting, types);
  expect(rest).not.toContain('50');
  expect(readEarly(rest, transfer[0], transfer.slice(1), setting, types)).toBeUndefined();
});

it('needs a cue to tell fields of one type apart', () => {
  const trip = [
    { name: 'origin', type: 'airport' },
    { name: 'destination', type: 'airport' },
    { name: 'departure_date', type: 'date' },
    { name: 'return_date', type: 'date' },
  ];
  expect(early('A flight to LHR from BOS, back on March 9', trip)).toEqual({
    origin: 'BOS',
    destination: 'LHR',
    return_date: '2027-03-09',
  });
  expect(early('I need a flight ASAP, BOS, March 9', trip)).toEqual({});
});

it('does not take the date of an existing booking for the new one', () => {
  const fields = [{ name: 'new_date', type: 'date' }];
  expect(
    ['Move my Friday appointment', 'Move my appointment on Friday', 'Move it from Friday to Monday'].map((text) =>
      early(text, fields),
    ),
  ).toEqual([{}, {}, { new_date: '2027-02-15' }]);
});

it('reads Spanish', () => {
  expect(early('Envía 50 a Dana el viernes', transfer, { ...setting, locale: 'es' })).toEqual({
    amount: 50,
    recipient: 'Dana',
    date: '2027-02-12',
  });
});

it.each([
  ['a table for 4 on Friday', { guests: 4, day: '2027-02-12' }],
  ['a table for two tomorrow', { guests: 2, day: '2027-02-10' }],
  ['a table for 2 hours', {}],
])('finds the number of guests in %j', (request, values) => {
  const fields = [
    { name: 'guests', type: 'integer' },
    { name: 'day', type: 'date' },
  ];
  expect(early(request, fields)).toEqual(values);
});
