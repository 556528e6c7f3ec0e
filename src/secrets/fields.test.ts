import { expect, it } from 'vitest';
import { secretKindOf } from './fields.ts';

it.each(['code', 'card', 'secret'])('knows a field of type %s by its type', (type) => {
  expect(secretKindOf({ name: 'it', type })).toBe(type);
});

it.each([
  ['pin', 'code'],
  ['newPin', 'code'],
  ['pin_again', 'code'],
  ['card_pin', 'code'],
  ['cvv', 'code'],
  ['verification_code', 'code'],
  ['current_password', 'secret'],
  ['password2', 'secret'],
  ['contraseña_nueva', 'secret'],
  ['SSN', 'secret'],
  ['social_security_number', 'secret'],
  ['card_number', 'card'],
  ['credit_card', 'card'],
  ['numero_de_tarjeta', 'card'],
  ...[
    'card_holder',
    'name_on_card',
    'card_type',
    'card_id',
    'card_last4',
    'last_four_ssn',
    'ssn_last_4',
    'gift_card_number',
    'pin_attempts',
    'password_hint',
    'reason_for_pin',
    'promo_code',
    'code',
    'shipping',
  ].map((name) => [name, undefined]),
])('takes the name %s for %s', (name, kind) => {
  for (const type of ['text', 'integer']) expect(secretKindOf({ name, type })).toBe(kind);
});

it.each([
  ['What is your PIN?', 'code'],
  ['Thanks. Please enter your new 4-digit PIN.', 'code'],
  ['What would you like your new PIN to be?', 'code'],
  ['Which PIN do you want?', 'code'],
  ['What is the PIN that you chose when you joined?', 'code'],
  ['What is the code we just sent you?', 'code'],
  ['Password:', 'secret'],
  ['To go on, I need your online banking password.', 'secret'],
  ['Could you give me your Social Security number, please?', 'secret'],
  ['¿Cuál es su contraseña?', 'secret'],
  ["What's your card number?", 'card'],
  ['What is the long number on the front of your card?', 'card'],
  ['Indique el número de su tarjeta.', 'card'],
  ...[
    'Which card?',
    "What is the card holder's name?",
    'What are the last four digits of your card number?',
    'What are the last 4 digits of your SSN?',
    'What is your promo code?',
    'Why do you need a new PIN?',
    'Where shall we send your new PIN?',
    'What email should the password reset go to?',
    'Enter your email to reset your password.',
    'What is your password hint?',
    'Never share your password. What went wrong?',
    'What is the reason for the new PIN?',
    '¿Por qué quiere cambiar su contraseña?',
  ].map((question) => [question, undefined]),
])('takes the question %j for %s', (question, kind) => {
  expect(secretKindOf({ name: 'answer', type: 'text', question })).toBe(kind);
});

it('takes a field named card for a number only if its question may want one', () => {
  const kind = (question) => secretKindOf({ name: 'card', type: 'text', question });
  expect(['Enter your card.', 'Which card is lost?', 'Debit or credit?'].map(kind)).toEqual([
    'card',
    undefined,
    undefined,
  ]);
});

it('finds no secret among choices, or in a yes or no', () => {
  expect(secretKindOf({ name: 'card_number', type: 'one of', choices: [] })).toBeUndefined();
  expect(secretKindOf({ name: 'new_pin', type: 'yes/no' })).toBeUndefined();
});
