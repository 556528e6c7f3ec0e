import { type Day, dayOf, isoOf, orderOf, partsOf, spellDay, todayOf } from './calendar.ts';
import type { Numeral } from './numbers.ts';
import {
  type Found,
  gapAt,
  hasTag,
  indexesOf,
  isIn,
  joined,
  oneOf,
  type Scan,
  type Span,
  says,
  wordAt,
} from './scan.ts';
import { matchRules, type Rule, type Term, termsOf, termValue } from './terms.ts';

/** Where to look for a date that is not given in full. */
export interface Outlook {
  /** `either` makes such a date a doubt, and `birth` does not read it at all. */
  readonly direction: 'future' | 'past' | 'either' | 'birth';
  /** The day that a period starts, when its end is asked for. */
  readonly after?: Day;
}

/** A date without a year that passed this recently may be a slip, and not next year's. */
const RECENT_DAYS = 14;
const MAX_OFFSET = 1000;

type Days = readonly (Day | undefined)[];

/** The state of one reading: the grammar's rules look here, and `start` moves on as a period's first date is read. */
interface Context {
  readonly scan: Scan;
  readonly today: Day;
  readonly direction: Outlook['direction'];
  readonly terms: readonly Term[];
  start: Day | undefined;
}

/** The nearest of some recurring days, in the direction that the question looks. */
function nearest({ today, direction, start }: Context, recurring: Days, includesToday = true): Days {
  const days = recurring.filter((day) => day !== undefined);
  const next = days.find((day) => day >= (start ?? today) + (includesToday ? 0 : 1));
  const last = days.findLast((day) => day <= today - (includesToday ? 0 : 1));
  if (direction === 'birth') return [];
  if (start !== undefined) return [next];
  return direction === 'future' ? [next] : direction === 'past' ? [last] : [last, next];
}

const around = (count: number) => Array.from({ length: 2 * count + 1 }, (_, at) => at - count);

function inMonth(context: Context, month: number, date: number, year?: number): Days {
  if (month < 1 || month > 12) return [];
  if (year !== undefined) return [dayOf(year, month, date)];
  const { today, direction } = context;
  const yearly = around(4).map((step) => dayOf(partsOf(today).year + step, month, date));
  const recent = yearly.find((day) => day !== undefined && day < today && day >= today - RECENT_DAYS);
  return [direction === 'future' ? recent : undefined, ...nearest(context, yearly)];
}

function monthly(context: Context, date: number): Days {
  const { year, month } = partsOf(context.start ?? context.today);
  return nearest(
    context,
    around(2).map((step) => dayOf(year, month + step, date)),
  );
}

/** A year of two digits is at most twenty years ahead, and not ahead at all when the question looks back. */
function fullYear({ today, direction }: Context, year: number): number {
  const latest = partsOf(today).year + (direction === 'future' ? 20 : 0);
  return year > 99 ? year : 2000 + year - (2000 + year > latest ? 100 : 0);
}

function numeric(context: Context, word: string): Days {
  const parts = word.split(/[./-]/);
  const [a = 0, b = 0, c] = parts.map(Number);
  if (parts[0]?.length === 4) return inMonth(context, b, c ?? 0, a);
  const year = c === undefined ? c : fullYear(context, c);
  const readings = { month: inMonth(context, a, b, year), day: inMonth(context, b, a, year) };
  const order = orderOf(context.scan.setting.locale);
  return order && readings[order].some((day) => day !== undefined)
    ? readings[order]
    : [...readings.month, ...readings.day];
}

function weekly(context: Context, weekday: number, which: number | undefined): Days {
  const { today } = context;
  const thisWeek = today - partsOf(today).weekday + weekday;
  const coming = thisWeek > today ? thisWeek : thisWeek + 7;
  if (which === -1) return [thisWeek < today ? thisWeek : thisWeek - 7];
  // Said on a Tuesday, "next Friday" is this week's to some people and next week's to others.
  if (which === 1) return thisWeek > today + 1 ? [thisWeek, thisWeek + 7] : [thisWeek + 7];
  if (which === 0) return thisWeek === today ? [today, coming] : [context.direction === 'past' ? thisWeek : coming];
  const base = context.start ?? today;
  return nearest(
    context,
    around(1).map((step) => base - partsOf(base).weekday + weekday + 7 * step),
    false,
  );
}

function shifted(base: Day, terms: readonly Term[], sign: number): Days | undefined {
  const count = sign * (termValue(terms, 'na') ?? 1);
  const unit = terms.find((term) => 'dwmY'.includes(term.symbol));
  if (!unit || Math.abs(count) > MAX_OFFSET) return undefined;
  if (unit.symbol === 'd' || unit.symbol === 'w') return [base + count * (unit.symbol === 'w' ? 7 * unit.value : 1)];
  const { year, month, date } = partsOf(base);
  return [dayOf(year, month + count * (unit.symbol === 'Y' ? 12 : 1), date)];
}

/** A weekday beside a date must agree with it. */
function onWeekday(terms: readonly Term[], days: Days): Days {
  const weekday = termValue(terms, 'W');
  return days.filter((day) => weekday === undefined || (day !== undefined && partsOf(day).weekday === weekday));
}

/** "The 3rd" is a day, but "3rd floor", "first class" and "the second one" are not. */
function standsAlone(scan: Scan, { from, to, symbol }: Term): boolean {
  const inDigits = symbol === 'o' && /^\d/.test(wordAt(scan, from));
  if (!inDigits && !isIn(scan, from - 1, 'dayArticle')) return false;
  if (!joined(scan, to) || /^\d/.test(wordAt(scan, to)) || scan.words.tables.numbers.has(wordAt(scan, to)))
    return !isIn(scan, to, 'standIn');
  if (isIn(scan, to, 'of')) return false;
  return isIn(scan, to, 'preposition', 'adverb') || !hasTag(scan, to, undefined, 'everyday');
}

/** In "from the 3rd to 9 May", the 3rd is probably in May too. */
function borrowedMonth(context: Context, term: Term): Days {
  const following = context.terms.slice(context.terms.indexOf(term) + 1).slice(0, 3);
  if (!/^\.(?:[no]M|M[no])/.test(following.map((each) => each.symbol).join(''))) return [];
  const earlier = term.value < (termValue(following, 'no') ?? 0);
  return earlier ? inMonth(context, termValue(following, 'M') ?? 0, term.value) : [];
}

/**
 * Symbols: n number, o ordinal, y year, D date in digits, M month, W weekday, R today and its neighbours, X next, this
 * or last, d w m Y units, a "a", i "in", g "ago", h "ago" said first, F "from", E "end".
 */
function rulesOf(context: Context): Rule<Days>[] {
  const { scan, today } = context;
  const { year, month, weekday } = partsOf(today);
  const date = (terms: readonly Term[]) => termValue(terms, 'no') ?? 0;
  const which = (terms: readonly Term[]) => termValue(terms, 'X') ?? 0;
  const named = (terms: readonly Term[]) => {
    const [first, second] = terms.filter((term) => term.symbol !== 'W');
    if (!first || !second || gapAt(scan, second.from).includes(',')) return undefined;
    if (
      wordAt(scan, second.from) === 'may' &&
      joined(scan, second.to) &&
      (isIn(scan, second.to, 'copula', 'auxiliary') || hasTag(scan, second.to, 'praise', 'negation'))
    )
      return undefined;
    const inYear =
      termValue(terms, 'y') ?? (termValue(terms, 'Y') === undefined ? undefined : year + which(terms.slice(-2)));
    return onWeekday(terms, inMonth(context, termValue(terms, 'M') ?? 0, date(terms), inYear));
  };
  const inWeek = (terms: readonly Term[], weeks: number) => [
    today - weekday + (termValue(terms, 'W') ?? 0) + 7 * weeks,
  ];
  const alone = ([term]: readonly Term[]) =>
    term && term.value <= 31 && standsAlone(scan, term)
      ? [...monthly(context, term.value), ...borrowedMonth(context, term)]
      : undefined;
  return [
    [/W?D/y, (terms) => onWeekday(terms, numeric(context, wordAt(scan, terms.at(-1)?.from ?? 0)))],
    [
      /[no]Mn/y,
      ([day, name, short]) =>
        day &&
        name &&
        short &&
        short.value > 31 &&
        short.value < 100 &&
        !joined(scan, short.to) &&
        !gapAt(scan, short.from).includes(',')
          ? inMonth(context, name.value, day.value, fullYear(context, short.value))
          : undefined,
    ],
    [/(?:X?W)?(?:od?M|nM(?![no])|M[no])(?:y|XY|YX)?/y, named],
    [
      /nM/y,
      (terms) => (wordAt(scan, terms[1]?.from ?? 0) === wordAt(scan, terms[0]?.to ?? 0) ? undefined : named(terms)),
    ],
    [/W?(?:[no]d?(?:Xm|mX)|Xm\.?o)/y, (terms) => onWeekday(terms, [dayOf(year, month + which(terms), date(terms))])],
    [/EX?m/y, (terms) => [(dayOf(year, month + which(terms) + 1, 1) ?? 0) - 1]],
    [/W(?:Xw|wX)|(?:Xw|wX)\.?W/y, (terms) => inWeek(terms, which(terms))],
    [/Wi[an]w/y, (terms) => inWeek(terms, termValue(terms, 'an') ?? 1)],
    [/[an][dw]FW/y, (terms) => shifted(weekly(context, termValue(terms, 'W') ?? 0, undefined)[0] ?? today, terms, 1)],
    [
      /i[an][dwmY]F?|[an][dwmY]FR|[an][dwmY]F(?![WMDXon])/y,
      (terms) => {
        const last = terms.at(-1);
        if (last?.symbol === 'F' && last.to - last.from === 1) return terms[0]?.symbol === 'i' ? [] : undefined;
        return shifted(today + (termValue(terms, 'R') ?? 0), terms, 1);
      },
    ],
    [
      /[an]w\.W/y,
      (terms) => {
        // "A week on Friday" is the Friday after that one, unless it is a stay that starts then.
        const link = terms[2];
        if (!link || !isIn(scan, link.from, 'onDay')) return undefined;
        const [day = today] = weekly(context, termValue(terms, 'W') ?? 0, undefined);
        return [day, ...(shifted(day, terms, 1) ?? [])];
      },
    ],
    [/[an][dwmY]g|h[an][dwmY]/y, (terms) => shifted(today, terms, -1)],
    [/X?Wo/y, (terms) => onWeekday(terms, monthly(context, date(terms)))],
    [
      /Wn(?![dwm])/y,
      (terms) => {
        const days = onWeekday(terms, monthly(context, date(terms)));
        return days.length > 0 && !joined(scan, terms[1]?.to ?? 0) ? days : undefined;
      },
    ],
    [/RW|WR/y, (terms) => onWeekday(terms, [today + (termValue(terms, 'R') ?? 0)])],
    [/XW|WX(?![dwmYW])|W/y, (terms) => weekly(context, termValue(terms, 'W') ?? 0, termValue(terms, 'X'))],
    [/R/y, (terms) => [today + (termValue(terms, 'R') ?? 0)]],
    [/[on]/y, alone],
  ];
}

const NUMERIC_DATE = /^(?:[12]\d{3}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2(?:[12]\d)?\d\d|\d\d?\/\d\d?)$/;

/** Every date in a message. One that cannot exist, such as 30 February, is found but unread. */
export function findDates(scan: Scan, numerals: readonly Numeral[], outlook: Outlook): Found[] {
  const terms = termsOf(scan, scan.words.tables.dates, numerals, (at, numeral) => {
    if (!numeral) return NUMERIC_DATE.test(wordAt(scan, at)) ? 'D' : undefined;
    if (numeral.negative || !Number.isInteger(numeral.value)) return undefined;
    const isYear = numeral.value >= 1900 && numeral.value <= 2100 && !/[.,]/.test(wordAt(scan, at));
    if (isYear && scan.words.tables.currencies.get(wordAt(scan, numeral.to)) === undefined) return 'y';
    return numeral.ordinal ? 'o' : 'n';
  });
  if (terms.every((term) => term.symbol === '.')) return [];
  const context: Context = {
    scan,
    terms,
    today: todayOf(scan.setting),
    direction: outlook.direction,
    start: outlook.after,
  };
  const found: Found[] = [];
  const endsPeriod = (span: Span) => {
    const next = terms.find((term) => term.from >= span.to && 'MWDo'.includes(term.symbol));
    const between = indexesOf({ from: span.to, to: next?.from ?? 0 });
    return between.some((at) => isIn(scan, at, 'ending')) && !says(scan, 'change');
  };
  matchRules(terms, rulesOf(context), (read, span) => {
    const days = [...new Set(read)].filter((day) => day !== undefined).sort((a, b) => a - b);
    const label = (day: Day) => (days.length > 1 ? spellDay(day, scan.setting.locale) : '');
    const bare = span.to - span.from === 1 && numerals.some((each) => each.from === span.from && !each.ordinal);
    found.push({ ...span, reading: oneOf(days.map((day) => ({ label: label(day), value: isoOf(day) }))), sure: !bare });
    context.start = days.length === 1 && endsPeriod(span) ? days[0] : outlook.after;
  });
  return found;
}
