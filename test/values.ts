import { expect, it } from 'vitest';
import { readValue } from '../src/values/read.ts';

// A Tuesday.
const now = Date.parse('2027-02-09T15:00:00Z');
export const us = { locale: 'en-US', timeZone: 'America/New_York', currency: 'USD', now };
export const uk = { locale: 'en-GB', timeZone: 'Europe/London', currency: 'GBP', now };
export const spain = { locale: 'es-ES', timeZone: 'Europe/Madrid', currency: 'EUR', now };

export const reading = (text, field, setting = us, types = {}) =>
  readValue(text, typeof field === 'string' ? { name: 'value', type: field } : field, setting, types);

/** The value, `{ doubt }` with the options or the reason, or undefined. */
export function read(...args) {
  const result = reading(...args);
  if (result.status !== 'doubt') return result.value;
  return { doubt: result.doubt.options?.map((option) => option.value) ?? result.doubt.reason };
}

export const table = (type, setting, rows) =>
  it.each(rows)(`reads %j in ${setting.locale} as %j`, (text, value) =>
    expect(read(text, type, setting)).toEqual(value),
  );
