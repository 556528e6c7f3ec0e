import { expect, it } from 'vitest';
import { maskData, withDots } from './records.ts';
import { redactCards, redactSecrets } from './redact.ts';

const mask = (data) => maskData(data, { replace: ({ kind, value }) => `<${kind} ${value}>` });
const CARD = '<card 4111111111111111>';

it.each([
  [{ pan: '4111111111111111' }, { pan: CARD }],
  [{ n: 4111111111111111 }, { n: CARD }],
  [[{ note: 'Paid by 4111-1111-1111-1111.' }], [{ note: `Paid by ${CARD}.` }]],
  [{ '4111111111111111': { limit: 500 } }, { [CARD]: { limit: 500 } }],
  [{ card: { number: '4111 1111 1111 1112' } }, { card: { number: '<card 4111111111111112>' } }],
  [{ oldPins: ['4821'] }, { oldPins: ['<code 4821>'] }],
  [{ card_id: '4111111111111111' }, { card_id: CARD }],
  [
    { password: 'sunshine', newPin: 4821 },
    { password: '<secret sunshine>', newPin: '<code 4821>' },
  ],
  [
    { ssn: '078-05-1120', cvv: '123' },
    { ssn: '<secret 078-05-1120>', cvv: '<code 123>' },
  ],
  ['402 for {"number":"4111111111111111"}', `402 for {"number":"${CARD}"}`],
  ['GET /in?user=ann&password=Hunter2x&next=1', 'GET /in?user=ann&password=<secret Hunter2x>&next=1'],
  ['No way into postgres://app:tiger@db/main', 'No way into postgres://app:<secret tiger>@db/main'],
  [`401 for Bearer ${'aB3'.repeat(8)}`, `401 for Bearer <secret ${'aB3'.repeat(8)}>`],
  [`Bad key sk_live_${'aB3'.repeat(8)}`, `Bad key <secret sk_live_${'aB3'.repeat(8)}>`],
])('masks %j', (data, masked) => expect(mask(data)).toEqual(masked));

it.each([
  [{ tracking_number: '4000056655665556', orderId: 4111111111111111 }],
  ['{"@context":"https://schema.org","size":"750","address":{"@type":"Place"}}'],
  [{ iban: 'DE44 5001 0517 5407 3249 31' }],
  [{ at: 1800000000000, ratio: 0.4111111111111111, id: 'a4111111111111111b' }],
  [
    {
      password: 'NOT_SET',
      pin: 'blocked',
      ssn: '***-**-1120',
      pin_attempts: 100,
      password_attempts: 3,
      pincode: '560001',
    },
  ],
  [{ wifi_password: 'Guest#2027', password_reset_url: 'https://example.com/reset/a1b2c3' }],
  ['Your confirmation code is 884213, and your tracking number is 4000 0566 5566 5556.'],
  [`Pay at https://example.com/pay?t=eyJ${'a'.repeat(12)}.${'b'.repeat(12)}.c`],
])('leaves %j as it is', (data) => expect(mask(data)).toBe(data));

it('shows a log the last digits of a card, and nothing of a password', () => {
  expect(withDots('4111 1111 1111 1111 failed, password=Hunter2!x')).toBe('•••• 1111 failed, password=••••••');
});

it('takes only the card out of a reply that also has a confirmation code', () => {
  const reply = (card) => `Card ${card} was refunded. Your confirmation code is 884213.`;
  expect(redactCards(reply('4111 1111 1111 1111'))).toBe(reply('[redacted]'));
});

it.each([
  '4111 ',
  '1',
  'password ',
  'password="',
  'sk-',
  '://a:',
  'Bearer ',
  'DE44 ',
  'pin 1 ',
  'a1-',
  'eyJ',
  '-----BEGIN ',
])('gets through 50,000 characters of %j, and still finds the card after them', (piece) => {
  const text = `${piece.repeat(50_000 / piece.length)}\n\nThen card 5555555555554444.`;
  expect(withDots(text).slice(-40) + redactSecrets(text).slice(-40)).not.toContain('5555555555554444');
});
