import { DAY_MS } from '../../values/calendar.ts';

const MAX_CACHED_ZONES = 100;
const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

const calendars = new Map<string, Intl.DateTimeFormat>();

/** The date, as `YYYY-MM-DD`, that it is in a time zone at an instant. */
export function dateAt(instant: number, timeZone: string): string {
  if (timeZone === 'UTC') return new Date(instant).toISOString().slice(0, 10);
  let calendar = calendars.get(timeZone);
  if (!calendar) {
    if (calendars.size >= MAX_CACHED_ZONES) calendars.clear();
    calendar = new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
    calendars.set(timeZone, calendar);
  }
  const parts = calendar.formatToParts(instant);
  const part = (type: string) => parts.find((each) => each.type === type)?.value ?? '';
  return `${part('year').padStart(4, '0')}-${part('month')}-${part('day')}`;
}

/** Days since 1970 of an ISO date or timestamp. One with an offset counts on its date in the given time zone. */
export function dayOf(text: string, timeZone: () => string): number | undefined {
  const [, date, time, offset] = ISO.exec(text) ?? [];
  const midnight = Date.parse(date ?? '');
  if (Number.isNaN(midnight) || dateAt(midnight, 'UTC') !== date) return undefined;
  if (offset === undefined) return midnight / DAY_MS;
  const zone = /z/i.test(offset) ? 'Z' : `${offset.slice(0, 3)}:${offset.length > 3 ? offset.slice(-2) : '00'}`;
  const instant = Date.parse(`${date}T${time}${zone}`);
  const day = Number.isNaN(instant) ? instant : Date.parse(dateAt(instant, timeZone())) / DAY_MS;
  return Number.isInteger(day) ? day : undefined;
}
