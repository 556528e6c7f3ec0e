import { describe, expect, it } from 'vitest';
import { field, given, idle, oneOf, setting, transfer } from '../../test/understanding.ts';
import { readExact } from './exact.ts';

const exact = (message, situation) => readExact(message, { ...transfer, ...situation })?.commands;
const valueFor = (message, asked, situation = {}) => exact(message, { asking: [asked], ...situation })?.[0]?.value;

describe('a bare answer to a text question', () => {
  it.each([
    ['place', '25 Lusk'],
    ['destination', '1771 Inner Circle Drive'],
    ['movie', 'IT Chapter Two'],
    ['song', 'The Way I Am'],
    ['name', 'Ty Moore'],
    ['name', 'Ok Ja Kim'],
    ['name', "Conan O'Brien"],
    ['name', '李明'],
    ['city', 'St. Louis'],
    ['account_number', '12345678'],
    ['name_or_id', 'Al Smith'],
    ['reason', 'I bought a tent instead'],
    ['reason', 'I changed my mind'],
    ['reason', '"Blue" was {green} :('],
  ])('is taken whole for the %s: %j', (name, message) => expect(valueFor(message, field(name, 'text'))).toBe(message));

  it.each([
    ['Bank of America, please', 'Bank of America'],
    ['Hi, Dana Lee.', 'Dana Lee'],
    ['"Piggy bank"', 'Piggy bank'],
    ['Dana\n\nKind regards,\nSam Roe', 'Dana'],
  ])('loses only its courtesy: %j', (message, value) => expect(valueFor(message, field('payee', 'text'))).toBe(value));

  it.each([
    'cancle',
    'agnet',
    'Hi Dana Lee',
    'Name: Dana',
    'Real Human',
    'To Dana',
    "It's Dana",
    'not Dana',
    'Dana or Sam',
    'Dana tomorrow',
    'the usual',
    'Dana?',
    'ok',
    'je veux parler à un conseiller',
  ])('is not %j', (message) =>
    expect(valueFor(message, field('payee', 'text'), { later: [field('day', 'date')] })).toBeUndefined(),
  );

  it.each([
    'It broke. Do you pay for postage?',
    'sorry, make it $80',
    'this is useless, get me a human',
    'oh never mind, I sold it',
  ])('is not the reason %j', (message) => expect(valueFor(message, field('reason', 'text'))).toBeUndefined());

  it('may be a command in a language with no folder', () => {
    expect(valueFor('Annuler', field('nom', 'text'), { setting: { ...setting, locale: 'fr-FR' } })).toBeUndefined();
  });
});

describe('a pick', () => {
  const hats = oneOf('item', 'Red hat', 'Blue scarf', 'Green hat');

  it('counts the lines that the customer was last shown', () => {
    const [red, blue] = hats.choices;
    expect(valueFor('2', { ...hats, listed: [blue, red] })).toBe('Red hat');
    expect(valueFor('3', { ...hats, listed: [blue, red] })).toBeUndefined();
  });

  it('goes by a label before a position or a phrase', () => {
    expect(valueFor('3', oneOf('months', '3', '6', '12'))).toBe('3');
    expect(valueFor('2', oneOf('months', '3', '6', '12'))).toBeUndefined();
    expect(valueFor('cancel', oneOf('action', 'Change', 'Cancel'))).toBe('Cancel');
    expect(valueFor('a-', oneOf('blood', 'A+', 'A-'))).toBe('A-');
  });

  it('asks once whether a figure is a position or a label', () => {
    const gates = oneOf('gate', 'Gate 2', 'Gate 3', 'Gate 4');
    const [{ doubt }] = exact('3', { asking: [gates] });
    expect(doubt.options.map(({ label }) => label)).toEqual(['Gate 3', 'Gate 4']);
    expect(valueFor('2', { ...gates, listed: doubt.options, partial: doubt.partial })).toBe('Gate 4');
  });

  it.each(['that one', 'at 3', 'the new one', 'a hat', 'not 2', '2?', 'the red one'])('is not %j', (message) =>
    expect(valueFor(message, hats)).toBeUndefined(),
  );

  it('takes seventy positions among five hundred options', () => {
    const many = {
      ...oneOf('items', ...Array.from({ length: 500 }, (_, at) => `Item of kind ${'abcdefg'[at % 7]}${at}`)),
      type: 'some of',
    };
    const message = Array.from({ length: 70 }, (_, at) => at + 1).join(', ');
    expect(valueFor(message, many)).toEqual(many.choices.slice(0, 70).map(({ value }) => value));
  });

  it.each(['2', 'the second', '7 pm', 'pm', 'in the evening'])('settles a doubt about a time with %j', (message) => {
    const [{ doubt }] = exact('at 7', { asking: [field('time', 'time')] });
    expect(valueFor(message, { ...field('time', 'time'), listed: doubt.options })).toBe('19:00');
  });

  it('is not made for a field whose "from" or "to" the words deny', () => {
    expect(valueFor('from savings', oneOf('to_account', 'checking', 'savings'))).toBeUndefined();
  });
});

describe('consent', () => {
  const confirming = { confirming: true, question: 'Shall I send $50.00 to Dana?', given };

  it.each(['Yes please\n\nSent from my iPhone', '> Shall I send $40 to Dana?\nyes', 'Yes\n\nRegards,\nSam Roe'])(
    'is found in the e-mail %j',
    (message) => expect(exact(message, confirming)).toEqual([{ type: 'consent', granted: true }]),
  );

  it('is not found above a signature that takes it back', () => {
    expect(exact("Yes\n\nRegards,\nSam\nPS don't send it before Monday", confirming)).toBeUndefined();
  });

  it('is only courtesy when nothing is asked', () => {
    expect(readExact('yes', idle).commands).toEqual([{ type: 'small-talk', kind: 'acknowledgement' }]);
  });
});

it('withdraws a correction with "never mind", and the task only with "cancel"', () => {
  const correcting = { asking: [field('amount', 'money')], correcting: true };
  expect([exact('never mind', correcting), exact('cancel', correcting)]).toEqual([
    [{ type: 'keep' }],
    [{ type: 'cancel' }],
  ]);
});
