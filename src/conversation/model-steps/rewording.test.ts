import { expect, it } from 'vitest';
import { departure } from './rewording.ts';

it.each([
  ['Sent $80.00 to Dana.', 'Sent $50.00 to Dana.', 'figure 80'],
  ['Sent it to Dana.', 'Sent $50.00 to Dana.', 'figure 50'],
  ['Sent $50 to Omar.', 'Sent $50.00 to Dana.', 'Dana'],
  ['You owe 10 and we owe 5.', 'You owe 5 and we owe 10.', 'order'],
  ['You have $5.00.', 'You have -$5.00.', 'sign'],
  ['The fee is €5.', 'The fee is $5.00.', 'unit'],
  ['Come at 7 am.', 'Come at 7 pm.', 'unit'],
  ['Done, see https://example.com/a', 'Done.', 'address'],
  ['Tell me the day.', 'Which day?', 'question'],
  [`Done. ${'And more. '.repeat(20)}`, 'Done.', 'much more'],
])('does not take %j for %j', (text, script, reason) => {
  expect(departure(text, script)).toContain(reason);
});

it('takes a rewording that keeps what matters', () => {
  expect(
    departure("Sorry, Dana can't get $1200 today. Another day?", 'I cannot send Dana $1,200.00. When?'),
  ).toBeUndefined();
});

it.each([
  ['No problem! Which day suits you?', 'Which day?'],
  ["Don't worry, that is 5 dollars.", 'That is $5.00.'],
  ['I will use your credit card.', 'I will use your Credit Card.'],
])('takes %j for %j', (text, script) => {
  expect(departure(text, script)).toBeUndefined();
});
