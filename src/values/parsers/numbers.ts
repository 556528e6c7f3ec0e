import { longest } from '../../language/text.ts';
import { remembering, type Vocabulary } from '../../language/vocabulary.ts';
import { type Found, read, type Text, UNREAD } from './found.ts';
import { anyOf, exceptions, lookUp, matchRules } from './rules.ts';

/** A number, and what "1.250" is worth if its separator does not mean what the locale says. */
export interface Numeral {
  readonly value: number;
  readonly otherwise?: number;
}

/** Numbers with more digits than this are not held exactly. */
const MAX_DIGITS = 15;
const GROUPED = /^[1-9]\d{0,2}(?:([.,])(?:\d{2,3}\1)*\d{3})?$/;

const decimalMark = remembering((locale: string) => ((1.5).toLocaleString(locale).includes(',') ? ',' : '.'));
const piecesIn = remembering((vocabulary: Vocabulary) => {
  const words = (['cardinal', 'ordinal', 'scale'] as const).flatMap((name) => [...vocabulary.table(name).keys()]);
  return new RegExp(`(?<![a-z])${anyOf(words)}(?![a-z])`, 'g');
});
const rounded = (value: number) => Number(value.toPrecision(MAX_DIGITS));

function readDigits(written: string, locale: string): Numeral | undefined {
  const digitsOf = (text: string) => text.replace(/\D/g, '');
  if (digitsOf(written).length > MAX_DIGITS) return undefined;
  const [, whole = '', mark, last = ''] = /^(.*)([.,])(\d+)$/.exec(written) ?? [];
  if (!mark) return { value: Number(written) };
  const asGroups = GROUPED.test(written) ? Number(digitsOf(written)) : undefined;
  const fits = /^\d*$/.test(whole) || (GROUPED.test(whole) && !whole.includes(mark));
  const asDecimal = fits ? Number(`${digitsOf(whole)}.${last}`) : undefined;
  if (asGroups !== undefined && asDecimal !== undefined) {
    return mark === decimalMark(locale) ? { value: asDecimal, otherwise: asGroups } : { value: asGroups };
  }
  const value = asGroups ?? asDecimal;
  return value === undefined ? undefined : { value };
}

/** Adds up number words after a `lead`. Each must be worth less than the one before, so "seven thirty" is no number. */
function addUp(words: string, vocabulary: Vocabulary, lead?: number): number | undefined {
  let [total, group, room] = [0, lead, lead === undefined ? Number.POSITIVE_INFINITY : 0];
  for (const word of words.match(piecesIn(vocabulary)) ?? []) {
    const scale = vocabulary.table('scale').get(word);
    const value = vocabulary.table('cardinal').get(word) ?? vocabulary.table('ordinal').get(word) ?? 0;
    if (scale === undefined) {
      if (value >= room) return undefined;
      group = (group ?? 0) + value;
      room = value >= 100 ? 100 : value >= 20 && value % 10 === 0 ? 10 : 0;
    } else if (scale < 1) group = (group ?? 0) + scale * (room >= 100 ? room : 1);
    else if (scale < 1000) [group, room] = [(group ?? 1) * scale, scale];
    else if (total > 0 && total < scale) [total, group, room] = [(total + (group ?? 0)) * scale, undefined, scale];
    else [total, group, room] = [total + (group ?? 1) * scale, undefined, scale];
  }
  return rounded(total + (group ?? 0));
}

/** What the words of a `{number}` slot are worth. */
export function readNumeral(words: string, { vocabulary, setting }: Text): Numeral | undefined {
  const [figure] = /^[\d.,' ]*\d/.exec(words) ?? [];
  const digits = figure === undefined ? undefined : readDigits(figure.replace(/[ ']/g, ''), setting.locale);
  if (figure !== undefined && (!digits || figure === words)) return digits;
  const [point] = vocabulary.words('point').spans(words);
  let value = addUp(words.slice(0, point?.start), vocabulary, digits?.value);
  if (point && value !== undefined) {
    const after = words.slice(point.end).trim().split(' ');
    const decimals = after.map((word) => vocabulary.table('cardinal').get(word) ?? '').join('');
    value = rounded(Number(`${value}.${decimals}`) * (vocabulary.table('scale').get(after.at(-1) ?? '') ?? 1));
  }
  return value === undefined ? undefined : { value };
}

/** What the words of a slot for a small number are worth: "21st", "twenty-one", "a". */
export function readCount(words: string | undefined, { vocabulary }: Text): number | undefined {
  if (words === undefined) return undefined;
  if (/^\d/.test(words)) return Number.parseInt(words, 10);
  return vocabulary.words('article').fills(words) ? 1 : addUp(words, vocabulary);
}

/** Whether "100 200" may be two numbers, because the locale does not group digits with spaces. */
export function isSpaced(words: string | undefined, { setting }: Text): boolean {
  return /\d \d/.test(words ?? '') && !/\s/.test((1e6).toLocaleString(setting.locale));
}

/** Every number in a text. With `whole`, a fraction is found but unread. */
export function findNumbers(text: Text, whole = false): Found[] {
  const others = exceptions(text, 'notNumbers');
  return longest([...others, ...matchRules(text, 'numbers')]).map(({ slots, ...match }) => {
    const { number, minus } = slots;
    const numeral = number === undefined ? undefined : readNumeral(number, text);
    const value = numeral
      ? numeral.value * (minus ? -1 : 1)
      : (lookUp(text, slots, 'howMany') ?? lookUp(text, slots, 'people'));
    const unfit = whole && (!Number.isInteger(value) || numeral?.otherwise !== undefined);
    return {
      ...match,
      reading: unfit ? UNREAD : read(value),
      marked: false,
      loose: slots.people !== undefined || isSpaced(number, text),
    };
  });
}
