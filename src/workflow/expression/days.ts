import { DAY_MS, formatOf } from '../../values/calendar.ts';

const MAX_CACHED_ZONES = 100;
const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

const TIME = /^((?:[01]\d|2[0-3]):[0-5]\d)(?::[0-5]\d)?$/;
const MINUTE_MS = 60_000;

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

/** How far a time zone's clocks are ahead of UTC at an instant, in milliseconds. */
function offsetAt(instant: number, timeZone: string): number {
  const name = formatOf('en-US', { timeZone, timeZoneName: 'longOffset' }).format(instant);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

/** An instant as an ISO timestamp in a time zone, to the second: `2027-03-05T14:30:00-05:00`. */
export function timestampAt(instant: number, timeZone: string): string {
  const offset = offsetAt(instant, timeZone);
  const clock = new Date(instant + offset).toISOString().slice(0, -5);
  return `${clock}${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** An ISO date or timestamp. `clock` is what it says, taken as UTC, and only one with an offset has an `instant`. */
function readIso(text: string): { clock: number; time: string | undefined; instant?: number } | undefined {
  const [, date, time, offset] = ISO.exec(text) ?? [];
  const midnight = Date.parse(date ?? '');
  if (Number.isNaN(midnight) || dateAt(midnight, 'UTC') !== date) return undefined;
  const clock = time === undefined ? midnight : Date.parse(`${date}T${time}Z`);
  if (offset === undefined) return { clock, time };
  const zone = /z/i.test(offset) ? 'Z' : `${offset.slice(0, 3)}:${offset.length > 3 ? offset.slice(-2) : '00'}`;
  const instant = Date.parse(`${date}T${time}${zone}`);
  return Number.isNaN(instant) ? undefined : { clock, time, instant };
}

/** Days since 1970 of an ISO date or timestamp. One with an offset counts on its date in the given time zone. */
export function dayOf(text: string, timeZone: () => string): number | undefined {
  const read = readIso(text);
  if (read?.instant === undefined) return read && Math.floor(read.clock / DAY_MS);
  const day = Date.parse(dateAt(read.instant, timeZone())) / DAY_MS;
  return Number.isInteger(day) ? day : undefined;
}

/**
 * The instant of an ISO date or timestamp. One with no offset is in the given time zone, and a time that the clocks
 * skip or repeat there has the offset from before they changed.
 */
export function instantOf(text: string, timeZone: () => string): number | undefined {
  const read = readIso(text);
  if (!read || read.instant !== undefined) return read?.instant;
  const offsets = [-DAY_MS, DAY_MS].map((shift) => offsetAt(read.clock + shift, timeZone()));
  const fitting = offsets.find((offset) => offsetAt(read.clock - offset, timeZone()) === offset);
  return read.clock - (fitting ?? offsets[0] ?? 0);
}

/** The `HH:MM` of a time or an ISO timestamp. One with an offset is given in the time zone. */
export function timeOf(text: string, timeZone: () => string): string | undefined {
  const read = readIso(text);
  if (!read) return TIME.exec(text)?.[1];
  return read.instant === undefined ? read.time?.slice(0, 5) : timestampAt(read.instant, timeZone()).slice(-14, -9);
}
