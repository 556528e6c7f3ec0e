import type { Setting } from './field.ts';

/** A calendar day, counted from 1970-01-01. */
export type Day = number;

/** The milliseconds of a day in UTC. */
export const DAY_MS = 86_400_000;
const MAX_CACHED_FORMATS = 200;
const formats = new Map<string, Intl.DateTimeFormat>();

/** A date format, which is slow to make and so is kept. */
export function formatOf(locale: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const key = `${locale} ${JSON.stringify(options)}`;
  if (formats.size >= MAX_CACHED_FORMATS) formats.clear();
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale, options);
  formats.set(key, format);
  return format;
}

/** The year, the month from 1, the day of the month, and the weekday from 1 for Monday. */
export function partsOf(day: Day): { year: number; month: number; date: number; weekday: number } {
  const at = new Date(day * DAY_MS);
  return {
    year: at.getUTCFullYear(),
    month: at.getUTCMonth() + 1,
    date: at.getUTCDate(),
    weekday: at.getUTCDay() || 7,
  };
}

/** The day of a date, if that month has it. Months beyond either end of the year roll over. */
export function dayOf(year: number, month: number, date: number): Day | undefined {
  const day = Date.UTC(year, month - 1, date) / DAY_MS;
  return partsOf(day).date === date ? day : undefined;
}

/** The day of a `YYYY-MM-DD` date, if there is such a day. */
export function readIsoDate(text: string): Day | undefined {
  const [, year, month, date] = /^([12]\d{3})-(0[1-9]|1[0-2])-(\d\d)$/.exec(text) ?? [];
  return year === undefined ? undefined : dayOf(Number(year), Number(month), Number(date));
}

/** A day as `YYYY-MM-DD`. */
export function isoOf(day: Day): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** A day in the locale's words, with its weekday. */
export function spellDay(day: Day, locale: string): string {
  return formatOf(locale, { timeZone: 'UTC', dateStyle: 'full' }).format(day * DAY_MS);
}

/** The day that it is in the conversation's time zone. */
export function todayOf({ now, timeZone }: Setting): Day {
  if (timeZone === 'UTC') return Math.floor(now / DAY_MS);
  const [month = 1, date = 1, year = 1970] = formatOf('en-US', { timeZone }).format(now).split('/').map(Number);
  return Date.UTC(year, month - 1, date) / DAY_MS;
}

/** The minutes since midnight in the conversation's time zone. */
export function clockNow({ now, timeZone }: Setting): number {
  const [hour = 0, minute = 0] = formatOf('en-GB', { timeZone, timeStyle: 'short' }).format(now).split(':').map(Number);
  return hour * 60 + minute;
}

/** Which comes first in "03/04". Nothing, for English with no region and for locales that write both or neither. */
export function orderOf(locale: string): 'month' | 'day' | undefined {
  if (/^(?:en|en-CA|es-US)$/i.test(locale)) return undefined;
  const first = formatOf(locale, { timeZone: 'UTC' }).formatToParts(0)[0]?.type;
  return first === 'month' || first === 'day' ? first : undefined;
}
