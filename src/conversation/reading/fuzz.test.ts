import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HANDLES, handleFor } from '../../secrets/handles.ts';
import { maskMessage } from '../../secrets/message.ts';
import { BUILT_IN_TYPES } from '../../values/field.ts';
import { readValue } from '../../values/read.ts';
import { readEarly } from './early.ts';
import { readMessage } from './message.ts';

const choices = ['red', 'dark red', '2', '', '__proto__'].map((label) => ({
  label,
  value: { label, on: '2027-03-04' },
}));
const fields = [
  ...BUILT_IN_TYPES.map((type) => ({ name: `the_${type.replace('/', '_')}`, type })),
  ...['recipient', 'city', 'street', 'state', 'reason', 'order_id'].map((name) => ({ name, type: 'text' })),
  { name: 'colour', type: 'one of', choices },
  { name: 'colours', type: 'some of', choices },
  { name: 'origin', type: 'airport' },
];
const types = { airport: { read: (text) => (/^[A-Z]{3}$/.test(text) ? text : undefined) } };
const settingIn = (locale) => ({ locale, timeZone: 'Asia/Kolkata', currency: 'USD', now: 1_800_000_000_000 });
const masking = (expectingCode) => ({ asked: expectingCode ? ['pin'] : [] });
const maskSecrets = (text, expecting) => maskMessage(text, expecting, ({ kind, value }) => handleFor(kind, value, 'a'));

const PIECES =
  `yes no not but if , . ? ¿ : - ( ) $ € + / @ 0 1 2 12 50 1,250 2027 99999999999 03/04 7:30 0000-00-00 4111 one twenty hundred million and
  a half the 3rd next last month week days years in ago from to Friday May pm quarter past city is St OR USA Dana BOS red code pin cancel
  make it sí mañana de mil constructor __proto__ toString ⟦ ⟦code:6:a⟧ İ 👍 \ud83d`.split(/\s+/);
const message = fc.oneof(
  fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', ' ', ' ', '', '\n')), { maxLength: 14 })
    .map((parts) => parts.flat().join('')),
  fc.string({ unit: 'binary' }),
);
const situation = fc
  .record({
    some: fc.shuffledSubarray(fields, { maxLength: 6 }),
    asked: fc.nat(3),
    locale: fc.constantFrom('en-US', 'es-ES', 'de-DE'),
  })
  .map(({ some, asked, locale }) => ({
    asking: some.slice(0, asked),
    confirming: asked === 0,
    given: some.slice(asked, 5).map((field) => ({ ...field, value: 50 })),
    later: some.slice(5),
    setting: settingIn(locale),
    types,
  }));

function readEveryWay(text, where) {
  const [field = fields[0]] = where.asking;
  return [
    readMessage(text, where),
    readValue(text, field, where.setting, types),
    readEarly(text, field, where.given, where.setting, types) ?? null,
  ];
}

it('reads any message into plain JSON, and gives consent only on its own', () => {
  const property = fc.property(message, situation, (text, where) => {
    const results = readEveryWay(text, where);
    expect(JSON.parse(JSON.stringify(results))).toEqual(results);
    const [{ commands, rest }] = results;
    if (commands.some(({ type }) => type === 'consent'))
      expect([where.confirming, commands.length, rest]).toEqual([true, 1, '']);
    for (const { type, name } of commands) {
      if (type === 'correct' || type === 'reopen') expect(where.given.map((field) => field.name)).toContain(name);
      if (type === 'answer') expect([...where.asking, ...where.later].map((field) => field.name)).toContain(name);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

it('leaves no run of digits unmasked when a code is expected, and masks nothing twice', () => {
  const property = fc.property(message, (text) => {
    const once = maskSecrets(text, masking(true));
    expect(once.replace(HANDLES, ' ')).not.toMatch(/(?<!\d)\d{3,10}(?!\d)/);
    expect(maskSecrets(once, masking(true))).toBe(once);
  });
  fc.assert(property, { seed: 12, numRuns: 1000 });
});

// A runaway pattern would take minutes on these, and so end in the test's time limit.
it.each([
  '1',
  '1 ',
  '1,',
  'a',
  'a.',
  ' ',
  '\n',
  'one ',
  'not ',
  'code ',
  'city is ',
  '1 Elm St, ',
  'Friday to ',
  'a@',
  '⟦code:',
  'real ',
])('gets through %j repeated to 2,000 and 20,000 characters', (piece) => {
  for (const length of [2000, 20_000]) {
    const text = piece
      .repeat(length)
      .slice(0, length - 1)
      .concat('x');
    const where = { asking: fields, confirming: false, given: [], later: [], setting: settingIn('es-ES'), types };
    for (const expectingCode of [true, false]) expect(maskSecrets(text, masking(expectingCode))).toMatch(/x$/);
    expect(readEveryWay(text, where)[0].commands.map(({ type }) => type)).not.toContain('consent');
  }
});
