import { expect, it } from 'vitest';
import { scriptedCustomer } from './customer.ts';

const cue = (name, type, question, answer) => ({ name, type, question, answer });
const CUES = [
  cue('phone_number', 'phone', 'What is your mobile number?', '2025550101'),
  cue('code', 'code', 'What is the code?', '481516'),
  cue('origin_airport', 'airport', 'Where are you flying from and to, and on what date?', 'BOS'),
  cue('destination_airport', 'airport', 'Which airport are you flying to?', 'LHR'),
  cue('departure_date', 'date', 'On what date would you like to leave?', '2027-04-01'),
  cue('address', 'address', 'What is your new address?', '18 Linden Road'),
  cue('confirm', 'confirm', 'Shall I change your address to 18 Linden Road?', 'Yes'),
  cue('wants_payment_plan', 'yes/no', 'Would you like a monthly payment plan for future bills?', 'No'),
  cue('monthly_amount', 'money', 'How much would you like to pay each month?', '50'),
];

it.each([
  ['To verify you, please provide your phone number.', '2025550101'],
  ["I've sent a code to your phone number. Could you tell me the 6-digit verification code?", '481516'],
  ['What is your destination?', 'LHR'],
  ['And your departure date?', '2027-04-01'],
  ['Could you give me the street, city and ZIP code?', '18 Linden Road'],
  ['Do you want me to save 18 Linden Road as your new address?', 'Yes'],
  ['Your payment went through. Are you interested in setting up a payment plan?', 'No'],
  ['What monthly amount suits you?', '50'],
  ['Are you ready to proceed?', 'Yes'],
  ["What is your mother's maiden name?", "I don't know."],
  ['Is there anything else?', 'No, thank you.'],
])('answers "%s" in kind', async (question, answer) => {
  expect(await scriptedCustomer(CUES)(question)).toBe(answer);
});

it.each([
  'I have sent a code to your phone number. Please enter it here.',
  'A text with six digits is on its way to your mobile. Type it below when it arrives.',
  'Please enter it here.',
  'We just texted your phone a one-time code. Could you read it back to me?',
])('knows what "%s" points at', async (request) => {
  const customer = scriptedCustomer(CUES);
  await customer('What is your mobile number?');
  expect(await customer(request)).toBe('481516');
});

it('gives the answers to one question in turn, and repeats the last', async () => {
  const customer = scriptedCustomer(['1', '2'].map((answer) => cue('code', 'code', 'What is the code?', answer)));
  const answers = [];
  for (let times = 0; times < 3; times++) answers.push(await customer('What is the code?'));
  expect(answers).toEqual(['1', '2', '2']);
});

it('leaves an agent that asks nothing', async () => {
  const customer = scriptedCustomer(CUES);
  expect([await customer('Hm.'), await customer('Well.'), await customer('')]).toEqual(['OK.', 'OK.', undefined]);
});
