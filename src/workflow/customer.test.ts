import { expect, it } from 'vitest';
import { usesCustomer } from './customer.ts';
import { parseWorkflow } from './parse.ts';

it.each([
  ['- Call `balance(customer_id)`.', true],
  ['- If `1 > 0`:\n  - Say "You are {customer_id}."', true],
  ['- Help with whatever they need.', true],
  ['- If the customer is upset:\n  - Say "Sorry."', true],
  ['- Call `track(customer_id: "guest")`.', false],
  ['- Run `balance()`.', false],
])('tells whether %j acts for a particular customer', (text, uses) => {
  expect(usesCustomer(parseWorkflow(text))).toBe(uses);
});
