import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { handleFor } from './handles.ts';
import { expectingFor, maskMessage } from './message.ts';

const mask = (text, expecting = {}) => maskMessage(text, expecting, ({ kind, value }) => `<${kind} ${value}>`);
const CODE_ASKED = { asked: ['pin'], alone: true };
const CARD = '<card 4111111111111111>';

it.each([
  ['use 4111 1111 1111 1111 please', `use ${CARD} please`],
  ['4111-1111-1111-1111', CARD],
  ['x4111111111111111y', `x${CARD}y`],
  ['4111\u00a01111\u00a01111\u00a01111', CARD],
  ['4111 - 1111 - 1111 - 1111', CARD],
  ['3782 822463 10005', '<card 378282246310005>'],
  ['send 50 4111 1111 1111 1111 12/27 123', `send 50 ${CARD} 12/27 <code 123>`],
  ['4111111111111111 4111111111111111', `${CARD} ${CARD}`],
  ['my card number is 4111 1111 1111 1112', 'my card number is <card 4111111111111112>'],
  ['4111111111111111123', `${CARD}<code 123>`],
  ['my code is 481516', 'my code is <code 481516>'],
  ['PIN: 0042.', 'PIN: <code 0042>.'],
  ['pin1234', 'pin<code 1234>'],
  ["I got the code. It's 481 516", "I got the code. It's <code 481516>"],
  ['the code you sent to my phone is 481516', 'the code you sent to my phone is <code 481516>'],
  ['481516 is the verification code', '<code 481516> is the verification code'],
  ['change my pin from 1234 to 5678', 'change my pin from <code 1234> to <code 5678>'],
  ['the code is 481516, sorry, 481517', 'the code is <code 481516>, sorry, <code 481517>'],
  ['el código es 481516', 'el código es <code 481516>'],
  ['my pin is one two three four', 'my pin is <code 1234>'],
  ['my phone is 2025550143 and the code is 481516', 'my phone is 2025550143 and the code is <code 481516>'],
  ['the code is 481516 and my zip is 97301', 'the code is <code 481516> and my zip is 97301'],
  ['my code is A7K9Q2', 'my code is <code A7K9Q2>'],
  ['the code is 481-516-2342', 'the code is <code 4815162342>'],
  ['my password is Hunter2!x', 'my password is <secret Hunter2!x>'],
  ['My password is blue moon, and it fails', 'My password is <secret blue moon>, and it fails'],
  ['I tried Hunter2!x as the password', 'I tried <secret Hunter2!x> as the password'],
  ['change my password to "blue moon 7"', 'change my password to "<secret blue moon 7>"'],
  ['mi contraseña es Cazador2!x', 'mi contraseña es <secret Cazador2!x>'],
  ['my social security number is 078 05 1120', 'my social security number is <secret 078 05 1120>'],
  ['Ann Lee, 078-05-1120', 'Ann Lee, <secret 078-05-1120>'],
  ['I paid for the order with card 4111111111111111', `I paid for the order with card ${CARD}`],
  [`it rejects sk-${'a1'.repeat(12)}`, `it rejects <secret sk-${'a1'.repeat(12)}>`],
  ['you texted me 481516', 'you texted me <code 481516>'],
])('masks %j', (text, masked) => expect(mask(text)).toBe(masked));

it.each([
  'my password is expired',
  'my password is not working',
  'I forgot my password, my e-mail is ann1@example.com',
  'use code SAVE20',
  'change my reservation with the code K31XQA',
  'my order number is 4111111111111111',
  'tracking: 4000 0566 5566 5556',
  'invoice 123-45-6789',
  'I want the sk-ii-facial-treatment-essence',
  'my zip code is 97301',
  'ZIP Code: 02118',
  'promo code 2027',
  'the booking code is 123456',
  'código postal 28013',
  '97301 is my zip code',
  'send the code to 202-555-0143',
  'I forgot my PIN. Send $1200 to Dana',
  'I need a new pin for the card ending 4242',
  'my pin stopped working on 2027-01-05',
  'order 1234567890123456',
  '+49 1512 3456 7890',
  '2025550143',
  'I was charged 1250.50',
  'the code never came and I need to pay 500 today',
])('leaves %j alone', (text) => expect(mask(text)).toBe(text));

it.each([
  ['481516', '<code 481516>'],
  ['it says 48-15-16.', 'it says <code 481516>.'],
  ['4 8 1 5 1 6', '<code 481516>'],
  ['4, 8, 1, 5', '<code 4815>'],
  ['four eight double one oh six', '<code 481106>'],
  ['oh, 481516', 'oh, <code 481516>'],
  ['oh 481516', 'oh <code 481516>'],
  ['forty eight fifteen sixteen', '<code 481516>'],
  ['cuatro ocho uno cinco', '<code 4815>'],
  ['４８１５１６', '<code 481516>'],
  ['481516 481516', '<code 481516> <code 481516>'],
  ['481-516-2342', '<code 4815162342>'],
  ['A7K9Q2', '<code A7K9Q2>'],
  ['QXZVBN', '<code QXZVBN>'],
  ['expired', 'expired'],
  ['G-481516', 'G-<code 481516>'],
  ['give me 2 minutes', 'give me 2 minutes'],
  ['the number on my phone is 481516', 'the number on my phone is <code 481516>'],
  ['my phone says the code is 4815162342', 'my phone says the code is <code 4815162342>'],
  ['my mobile is 202 555 0143, and I got 481516', 'my mobile is 202 555 0143, and I got <code 481516>'],
  ['my phone shows 481516 481516', 'my phone shows <code 481516> <code 481516>'],
])('masks %j when a code is expected', (text, masked) => expect(mask(text, CODE_ASKED)).toBe(masked));

it.each([
  "wrong number, it's (202) 555-0143",
  'no, my phone is 2025550143',
  'send it to 202.555.0143',
  '+44 20 7946 0958',
  'mi móvil es 612 345 678',
])('leaves the phone number in %j alone when a code is expected', (text) => expect(mask(text, CODE_ASKED)).toBe(text));

it('leaves handles as they are', () => {
  const hide = (text) => maskMessage(text, CODE_ASKED, ({ kind, value }) => handleFor(kind, value, 'one'));
  const once = hide('code 1234567890, card 4111111111111111');
  expect(once).toBe('code ⟦code:10:one⟧, card ⟦card:16:one:1111⟧');
  expect(hide(once)).toBe(once);
});

describe('at a question', () => {
  const at = (question, name, type, text) => mask(text, expectingFor([{ question, name, type }]));

  it.each([
    ['Hunter2!x', '<secret Hunter2!x>'],
    ['correct horse battery staple', '<secret correct horse battery staple>'],
    ['password', '<secret password>'],
    ['123456', '<secret 123456>'],
    ["it's Hunter2!x, thanks", "it's <secret Hunter2!x>, thanks"],
    ['"let me in"', '"<secret let me in>"'],
    ['I forgot it', 'I forgot it'],
    ['why do you need it?', 'why do you need it?'],
  ])('for a password, makes %j into %j', (text, masked) => {
    expect(at('Your password?', 'answer', 'text', text)).toBe(masked);
  });

  it.each([
    ['What is your card number?', 'n', '4111 1111 1111 1112', '<card 4111111111111112>'],
    ['What is your card number?', 'n', '4111 1111 1111 111', '<card 411111111111111>'],
    ['What is your social security number?', 'n', 'it is 078 05 1120, thanks', 'it is <secret 078 05 1120>, thanks'],
    ['What is your PIN?', 'n', 'abcd', '<code abcd>'],
    ['What is the code?', 'code', '481516', '<code 481516>'],
    ['What is your order number?', 'n', '4111111111111111', '4111111111111111'],
    ['What is your order number?', 'n', '4111 1111 1111 1111', CARD],
    ['What is your order number?', 'n', 'my card is 4111111111111111', `my card is ${CARD}`],
    ['What is your promo code?', 'code', 'the code is 202020', 'the code is 202020'],
    ['What is your promo code?', 'code', 'my PIN is 4821', 'my PIN is <code 4821>'],
    ['What is the code of the fare?', 'code', 'Y26', 'Y26'],
  ])('%j as %s, makes %j into %j', (question, name, text, masked) => {
    expect(at(question, name, 'text', text)).toBe(masked);
  });
});

it('leaves every valid IBAN whole, whatever has been asked', () => {
  const digits = (length) =>
    fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: length, maxLength: length });
  const forms = {
    DE: ['', 18],
    ES: ['', 20],
    FR: ['', 23],
    AT: ['', 16],
    BE: ['', 12],
    PL: ['', 24],
    GB: ['NWBK', 14],
  };
  const ibans = fc.constantFrom(...Object.entries(forms)).chain(([country, [bank, length]]) =>
    digits(length).map((account) => {
      const number = `${bank}${account}${country}00`.replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
      return `${country}${String(98n - (BigInt(number) % 97n)).padStart(2, '0')}${bank}${account}`;
    }),
  );
  const expected = fc.constantFrom({}, { asked: ['pin'] }, { asked: ['cardNumber'], alone: true });
  const property = fc.property(ibans, fc.constantFrom(' ', '-', ''), expected, (iban, gap, expecting) => {
    const text = `pay ${iban.match(/.{1,4}/g).join(gap)} from my card`;
    expect(mask(text, expecting)).toBe(text);
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
});
