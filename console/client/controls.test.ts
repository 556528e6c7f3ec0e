import { expect, it } from 'vitest';
import { readValue } from '../../src/values/read.ts';
import { controlFor, keyboardFor, maybeSecret, pickedText } from './controls.ts';

it.each(['en-US', 'en-GB', 'de-DE', 'es-ES'])(
  'words what a picker gives so that it is read without doubt in %s',
  (locale) => {
    const setting = { locale, timeZone: 'UTC', currency: 'USD', now: Date.UTC(2027, 0, 1) };
    const picks = [
      ['date', '2027-03-04'],
      ...['00:00', '00:15', '09:30', '12:00', '23:59'].map((time) => ['time', time]),
    ];
    for (const [type, value] of picks)
      expect(readValue(pickedText(type, value), { name: 'when', type }, setting, {})).toEqual({
        status: 'read',
        value,
      });
  },
);

it('offers no picker when a question wants two dates', () => {
  const date = (name) => ({ name, type: 'date' });
  expect(controlFor({ fields: [date('out')] })).toEqual({ kind: 'picker', type: 'date' });
  expect(controlFor({ fields: [date('out'), date('back')] })).toBeUndefined();
});

it('hides the typing of a password whatever its type, and keeps no likely secret in the browser', () => {
  const asking = { fields: [{ name: 'password', type: 'text', secret: 'secret' }] };
  expect(keyboardFor(asking).type).toBe('password');
  expect(maybeSecret('sunshine', asking)).toBe(true);
  const unasked = ['my card is 4111 1111 1111 1111', 'my password is Hunter2!x', 'send 50 to Dana'];
  expect(unasked.map((text) => maybeSecret(text, undefined))).toEqual([true, true, false]);
});
