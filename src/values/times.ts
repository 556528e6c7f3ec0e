import { clockNow } from './calendar.ts';
import type { Choice } from './field.ts';
import type { Numeral } from './numbers.ts';
import { type Found, gapAt, isIn, joined, oneOf, type Scan, wordAt } from './scan.ts';
import { matchRules, type Rule, type Term, termsOf, termValue } from './terms.ts';

const [AM, PM, MORNING, AFTERNOON, NIGHT] = [0, 12, 1, 13, 24];
const HALF_DAY = 12 * 60;
/** From this hour until noon, "10:30" is taken as daytime. Earlier hours are as often meant after noon. */
const FIRST_PLAIN_HOUR = 9;

interface Clock {
  readonly hour: number;
  /** Minutes from the hour, which are negative in "ten to six". */
  readonly minutes: number;
  /** A leading zero or "noon" leaves no doubt about the half of the day. */
  readonly fixed?: boolean;
  readonly hourOnly?: boolean;
}

/** The minutes since midnight that a clock time can mean, given a word such as "pm" or "night". */
function minutesOf({ hour, minutes, fixed, hourOnly }: Clock, period: number | undefined): number[] {
  if (hour > 24 || Math.abs(minutes) > 59 || (hour === 24 && minutes > 0)) return [];
  const at = (hours: number) => (hours * 60 + minutes + 2 * HALF_DAY) % (2 * HALF_DAY);
  if (hour > 12) return period === AM || period === MORNING ? [] : [at(hour)];
  if (period === AM || period === MORNING) return period === MORNING && hour === 12 ? [at(0), at(12)] : [at(hour % 12)];
  if (period === PM || period === AFTERNOON) return [at((hour % 12) + 12)];
  if (period === NIGHT) return [at(hour % 12 < 5 ? hour % 12 : hour + 12)];
  if (fixed || hour === 0 || hour === 12 || (hour >= FIRST_PLAIN_HOUR && !hourOnly)) return [at(hour)];
  return [at(hour), at(hour + 12)];
}

function clockOf(scan: Scan, term: Term | undefined, minutes?: number): Clock {
  if (term?.symbol === 'N') return { hour: term.value, minutes: minutes ?? 0, fixed: true };
  const word = wordAt(scan, term?.from ?? -1);
  const [, hour, past] = /^(\d\d?)[:.]?(\d\d)(?::\d\d)?$/.exec(word) ?? [];
  const fixed = /^0\d/.test(word);
  if (hour !== undefined) return { hour: Number(hour), minutes: Number(past), fixed };
  return { hour: term?.value ?? 0, minutes: minutes ?? 0, fixed, hourOnly: minutes === undefined };
}

type Times = { readonly minutes: readonly number[]; readonly sure: boolean };

/**
 * Symbols: n number, C "7:30", c "7.30" or "0730", N noon or midnight, P part of the day, K "o'clock", H "hrs", Q quarter
 * or half, p "past", t "to", y and l "past" and "to" after the hour, m "minutes", u "hours", z "oh",
 * @ "at", F "from", i "in", g "ago", a "an".
 */
function rulesOf(scan: Scan): Rule<Times>[] {
  const rule = (core: string, read: (terms: readonly Term[]) => readonly Clock[] | undefined): Rule<Times> => [
    new RegExp(`(?:P@?)?(?:${core})[KH]?P{0,2}`, 'y'),
    (all) => {
      // In "I am 30", "am" is a verb.
      if (all[0]?.symbol === 'P' && (all[0].value === AM || all[0].value === PM)) return undefined;
      const terms = all.filter((term) => !'P@KHmz'.includes(term.symbol));
      const clocks = read(terms)?.map((clock) =>
        termValue(all, 'KH') === undefined ? clock : { ...clock, hourOnly: false },
      );
      const minutes = clocks?.flatMap((clock) => minutesOf(clock, termValue(all, 'P')));
      const sure = all.some((term) => 'PKCNQp'.includes(term.symbol));
      return minutes && (minutes.length > 0 || all.some((term) => term.symbol === 'C')) ? { minutes, sure } : undefined;
    },
  ];
  const fromNow = (terms: readonly Term[]): Times => {
    const size = (termValue(terms, 'na') ?? 0) * (terms.some(({ symbol }) => symbol === 'm') ? 1 : 60);
    const minutes = clockNow(scan.setting) + (terms[0]?.symbol === 'i' ? size : -size);
    // On another day, the time alone would mislead.
    return { minutes: minutes >= 0 && minutes < 2 * HALF_DAY ? [minutes] : [], sure: false };
  };
  return [
    [/i[na][muH]|[na][muH]g/y, fromNow],
    rule('(?:nm?|Q)p[nN]', ([count, , hour]) => [clockOf(scan, hour, count?.value)]),
    rule('(?<!F)(?:nm?|Q)t[nN]', ([count, to, hour]) => {
      if (!count || !hour || count.value > 30 || (count.value % 5 !== 0 && count.to === to?.from)) return undefined;
      // "5 to 7 pm" may as well be two hours.
      const range = count.symbol === 'n' && count.to === to?.from && count.value < hour.value && hour.value <= 12;
      return [...(range ? [clockOf(scan, count)] : []), clockOf(scan, hour, -count.value)];
    }),
    rule('Qn', ([half, hour]) =>
      half?.value === 30 && half.to === hour?.from ? [clockOf(scan, hour, 30)] : undefined,
    ),
    rule('n[yl][nQ]m?', ([hour, link, count]) => [
      clockOf(scan, hour, (link?.symbol === 'l' ? -1 : 1) * (count?.value ?? 0)),
    ]),
    rule('n(?:z|H)?n', ([hour, count]) => {
      if (!hour || !count || !joined(scan, count.from)) return undefined;
      const twoDigits = count.value >= 10 || wordAt(scan, count.from).length === 2 || count.from > hour.to;
      return twoDigits ? [clockOf(scan, hour, count.value)] : undefined;
    }),
    rule('nN', ([twelve, noon]) => (twelve?.value === 12 ? [clockOf(scan, noon)] : undefined)),
    rule('[CcnN]', ([term]) => [clockOf(scan, term)]),
  ];
}

const pad = (value: number) => String(value).padStart(2, '0');

/** Every time of day in a message. One that could be morning or evening is a doubt. */
export function findTimes(scan: Scan, numerals: readonly Numeral[]): Found[] {
  const terms = termsOf(scan, scan.words.tables.times, numerals, (at, numeral) => {
    const word = wordAt(scan, at);
    if (/^\d\d?:\d\d(?::\d\d)?$/.test(word)) return 'C';
    if (!numeral || numeral.ordinal || numeral.negative || /\p{Sc}/u.test(wordAt(scan, at - 1))) return undefined;
    const marked = scan.words.tables.times.get(wordAt(scan, at + 1)) !== undefined && gapAt(scan, at + 1).length < 2;
    if (/^\d\d?\.\d\d$/.test(word) || /^\d{4}$/.test(word) || (/^\d{3}$/.test(word) && marked)) return 'c';
    return Number.isInteger(numeral.value) && numeral.value < 60 ? 'n' : undefined;
  });
  const found: Found[] = [];
  if (!terms.some((term) => 'nCcNu'.includes(term.symbol))) return found;
  matchRules(terms, rulesOf(scan), ({ minutes, sure }, span) => {
    const options = [...new Set(minutes)].map((each) => {
      const hour = Math.floor(each / 60);
      const label = `${hour % 12 || 12}:${pad(each % 60)} ${each < HALF_DAY ? 'am' : 'pm'}`;
      return { label, value: `${pad(hour)}:${pad(each % 60)}` };
    });
    found.push({ ...span, reading: oneOf(options), sure });
  });
  return found;
}

/** An answer to "7:00 am or 7:00 pm?" that names only the part of the day. */
export function findHalfOfDay(scan: Scan, options: readonly Choice[]): Found[] {
  if (options.length === 0) return [];
  const periods = termsOf(scan, scan.words.tables.times, [], () => undefined).filter((term) => term.symbol === 'P');
  return periods.flatMap(({ from, to, value: period }) => {
    const fitting = options.filter(({ value }) => {
      const [hour = 0, minutes = 0] = String(value).split(':').map(Number);
      return minutesOf({ hour: hour % 12 || 12, minutes }, period).includes(hour * 60 + minutes);
    });
    return isIn(scan, from - 1, 'self') ? [] : [{ from, to, reading: oneOf(fitting), sure: true }];
  });
}
