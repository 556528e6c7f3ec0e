import { expect, it } from 'vitest';
import { handleFor } from '../secrets/handles.ts';
import { maskMessage } from './message.ts';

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
  ['you texted me 481516', 'you texted me <code 481516>'],
])('masks %j', (text, masked) => expect(mask(text)).toBe(masked));

it.each([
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
