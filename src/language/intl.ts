import type { Tables } from './language.ts';
import { fold } from './text.ts';

const range = (length: number) => Array.from({ length }, (_, at) => at);
const plain = (name: string) => fold(name).replace(/\.$/, '');

function dateNames(locale: string, part: 'month' | 'weekday', dates: readonly number[]): Record<string, number> {
  const entries = (['long', 'short'] as const).flatMap((width) => {
    const format = new Intl.DateTimeFormat(locale, { timeZone: 'UTC', [part]: width });
    return dates.map((date, at) => [plain(format.format(date)), at + 1] as const);
  });
  return Object.fromEntries(entries.filter(([name]) => !/^\d+$/.test(name)));
}

/** The words that `Intl` knows in any language. Each table is made when it is first needed. */
export const INTL_TABLES: { readonly [Name in keyof Tables]?: (locale: string) => Tables[Name] } = {
  month: (locale) =>
    dateNames(
      locale,
      'month',
      range(12).map((month) => Date.UTC(2001, month)),
    ),
  // 2001 began on a Monday.
  weekday: (locale) =>
    dateNames(
      locale,
      'weekday',
      range(7).map((day) => Date.UTC(2001, 0, day + 1)),
    ),
  relative(locale) {
    const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
    const entries = [-2, -1, 0, 1, 2].map((days) => [plain(format.format(days, 'day')), days] as const);
    return Object.fromEntries(entries.filter(([name]) => !/\d/.test(name)));
  },
  currency(locale) {
    const names = new Intl.DisplayNames(locale, { type: 'currency' });
    const entries = Intl.supportedValuesOf('currency').map((code) => {
      const name = plain(names.of(code) ?? code);
      return [`${code.toLowerCase()}|${name}${name.includes(' ') ? `|${name}s` : ''}`, code];
    });
    return Object.fromEntries(entries);
  },
  city() {
    const zones = Intl.supportedValuesOf('timeZone');
    return Object.fromEntries(zones.map((zone) => [fold(zone.replace(/.*\//, '').replaceAll('_', ' ')), zone]));
  },
  country(locale) {
    const names = new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' });
    const letters = range(26).map((at) => String.fromCharCode(65 + at));
    const codes = letters.flatMap((first) => letters.map((second) => first + second));
    return Object.fromEntries(codes.map((code) => [plain(names.of(code) ?? ''), code]).filter(([name]) => name));
  },
};
