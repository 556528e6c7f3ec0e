import { gapAt, isIn, joined, type Scan, type Span, tagAt, wordAt } from './scan.ts';
import { phraseAt } from './words/vocabulary.ts';

/** A number in a message, in digits or in words. */
export interface Numeral extends Span {
  readonly value: number;
  /** What "1.250" is worth if its separator does not mean what the locale says. */
  readonly otherwise?: number;
  readonly ordinal?: boolean;
  readonly negative?: boolean;
}

/** Numbers with more digits than this are not held exactly. */
const MAX_DIGITS = 15;

const decimalMarks = new Map<string, string>();

function decimalMark(locale: string): string {
  const mark = decimalMarks.get(locale) ?? ((1.5).toLocaleString(locale).includes(',') ? ',' : '.');
  decimalMarks.set(locale, mark);
  return mark;
}

function readDigits(word: string, locale: string): Pick<Numeral, 'value' | 'otherwise'> | undefined {
  if (!/^\d[\d.,]*$/.test(word) || word.replace(/\D/g, '').length > MAX_DIGITS) return undefined;
  const [, whole = '', mark, last = ''] = /^(.*)([.,])(\d+)$/.exec(word) ?? [];
  if (!mark) return { value: Number(word) };
  const grouped = (text: string) => /^[1-9]\d{0,2}(?:([.,])(?:\d{2,3}\1)*\d{3})?$/.test(text);
  const asGroups = grouped(word) ? Number(word.replace(/\D/g, '')) : undefined;
  const fits = /^\d+$/.test(whole) || (grouped(whole) && !whole.includes(mark));
  const asDecimal = fits ? Number(`${whole.replace(/\D/g, '')}.${last}`) : undefined;
  if (asGroups !== undefined && asDecimal !== undefined) {
    return mark === decimalMark(locale) ? { value: asDecimal, otherwise: asGroups } : { value: asGroups };
  }
  const value = asGroups ?? asDecimal;
  return value === undefined ? undefined : { value };
}

function lookUp(scan: Scan, at: number, table: 'numbers' | 'ordinals' | 'scales'): number | undefined {
  const value = scan.words.tables[table].get(wordAt(scan, at));
  return value === undefined ? undefined : Number(value);
}

const exact = (value: number) => Number(value.toPrecision(MAX_DIGITS));

/** Carries a number on through words: "twelve hundred", "1.2k", "two thousand and five", "twenty-first". */
function readWords(scan: Scan, from: number, lead?: Numeral): Numeral | undefined {
  let total = 0;
  let group = lead?.value;
  // The next word must be worth less than this, so that "seven thirty" stays two numbers.
  let room = lead ? 0 : Number.POSITIVE_INFINITY;
  let lastScale = Number.POSITIVE_INFINITY;
  let to = lead?.to ?? from;
  for (let at = to; at === from || joined(scan, at); at++) {
    if (at > from && at === to && room > 1 && isIn(scan, at, 'and')) continue;
    const scale = lookUp(scan, at, 'scales');
    const ordinal = lookUp(scan, at, 'ordinals');
    const value = lookUp(scan, at, 'numbers') ?? ordinal;
    if (scale !== undefined && at === to && scale < lastScale) {
      if (at === from && !isIn(scan, at, 'bareScale')) break;
      if (scale <= 100 && (group ?? 1) >= 100) break;
      group = exact((group ?? 1) * scale);
      if (scale >= 1000) [total, group, lastScale] = [total + group, undefined, scale];
      room = scale;
    } else if (value !== undefined && value < room) {
      group = (group ?? 0) + value;
      if (ordinal !== undefined) return { from, to: at + 1, value: total + group, ordinal: true };
      room = value >= 100 ? 100 : value >= 20 && value % 10 === 0 ? 10 : 0;
    } else break;
    to = at + 1;
  }
  if (to === (lead?.to ?? from)) return lead;
  let decimals = '';
  if (isIn(scan, to, 'point')) {
    while (joined(scan, to + 1 + decimals.length) && (lookUp(scan, to + 1 + decimals.length, 'numbers') ?? 10) < 10) {
      decimals += lookUp(scan, to + 1 + decimals.length, 'numbers');
    }
  }
  const value = total + (group ?? 0);
  if (decimals === '') return { from, to, value };
  return readWords(scan, from, { from, to: to + 1 + decimals.length, value: Number(`${value}.${decimals}`) });
}

function numeralAt(scan: Scan, from: number): Numeral | undefined {
  const word = wordAt(scan, from);
  if (isIn(scan, from, 'article') && joined(scan, from + 1) && lookUp(scan, from + 1, 'scales')) {
    return readWords(scan, from, { from, to: from + 1, value: 1 });
  }
  if (!/^\d/.test(word)) return readWords(scan, from);
  let to = from + 1;
  let written =
    /(?:^|\s)\.$/.test(gapAt(scan, from)) || (gapAt(scan, from) === '.' && /\p{Sc}/u.test(wordAt(scan, from - 1)))
      ? `0.${word}`
      : word;
  // Thousands set apart by spaces or apostrophes: "1 250,50".
  while (
    /^[1-9]\d{0,2}(?:\d{3})*$/.test(written) &&
    word.length <= 3 &&
    /^[ ']$/.test(gapAt(scan, to)) &&
    /^\d{3}(?:[.,]\d\d?)?$/.test(wordAt(scan, to))
  ) {
    written += wordAt(scan, to++);
  }
  const digits = readDigits(written, scan.setting.locale);
  if (!digits) return undefined;
  if (isIn(scan, to, 'ordinalSuffix') && (gapAt(scan, to) === '' || wordAt(scan, to) === 'th')) {
    return { from, to: to + 1, value: digits.value, ordinal: true };
  }
  return readWords(scan, from, { from, to, ...digits });
}

/** Carries a number on through "and a half". */
function withHalf(scan: Scan, numeral: Numeral | undefined): Numeral | undefined {
  const half = numeral && numeral.value < 100 ? phraseAt(scan.words.tables.scales, scan.tokens, numeral.to) : undefined;
  if (!numeral || half?.value !== '0.5') return numeral;
  return readWords(scan, numeral.from, { from: numeral.from, to: half.to, value: numeral.value + 0.5 });
}

/** Whether a minus sign or its word stands before a token. A dash that begins a line and is followed by a space is a bullet. */
export function negativeAt(scan: Scan, at: number): boolean {
  const gap = gapAt(scan, at);
  return /[\s(:]-$/.test(gap) || (gap === '-' && (at === 0 || /\p{Sc}/u.test(wordAt(scan, at - 1))));
}

/** Whether a token is the number of an item in a list, as in "2. City". */
export function isListMarker(scan: Scan, at: number): boolean {
  const opensLine = at === 0 || gapAt(scan, at).includes('\n');
  const marks = opensLine && /^\d\d?$/.test(wordAt(scan, at)) && /^[.)] /.test(gapAt(scan, at + 1));
  return marks && at + 1 < scan.tokens.length && /\n\s*\d\d?[.)] /.test(scan.folded);
}

/** Every number in a message, in order. */
export function findNumerals(scan: Scan): Numeral[] {
  const numerals: Numeral[] = [];
  for (let at = 0; at < scan.tokens.length; at++) {
    const numeral = isListMarker(scan, at) ? undefined : withHalf(scan, numeralAt(scan, at));
    if (!numeral) continue;
    // "That one" and "the blue one" count nothing.
    const pointsAt = isIn(scan, at - 1, 'determiner') && tagAt(scan, at - 1) === 'filler';
    if (isIn(scan, at, 'standIn') && numeral.to === at + 1 && pointsAt) continue;
    const spoken = isIn(scan, at - 1, 'minus') && joined(scan, at) && numerals.at(-1)?.to !== at - 1;
    numerals.push(
      spoken || negativeAt(scan, at) ? { ...numeral, from: spoken ? at - 1 : at, negative: true } : numeral,
    );
    at = numeral.to - 1;
  }
  return numerals;
}

/** Whether a number is part of something else, such as "221B" or "ORD-17". */
export function isEmbedded(scan: Scan, { from, to }: Span): boolean {
  const glued = (at: number) => at > 0 && at < scan.tokens.length && /^[-_/]?$/.test(gapAt(scan, at));
  return glued(from) || glued(to);
}
