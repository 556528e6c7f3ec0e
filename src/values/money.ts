import type { Reading } from './field.ts';
import { isEmbedded, type Numeral, negativeAt } from './numbers.ts';
import {
  everyIndex,
  type Found,
  indexesOf,
  isIn,
  joined,
  oneOf,
  type Scan,
  type Span,
  tagAt,
  UNREAD,
  wordAt,
} from './scan.ts';
import { showMoney } from './show.ts';
import { stem, wordsOf } from './tokens.ts';
import { phraseAt } from './words/vocabulary.ts';

/** A currency's name, symbol or code in a message, with the ISO codes that it can mean. */
export interface CurrencyWord extends Span {
  readonly codes: readonly string[];
}

const CENTS = 'cents';
const THREE_DECIMALS = /^(?:BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;
/** Codes that are also words or names, and so count only in capitals. */
const WORD_LIKE = /^(?:all|try|top|cup|mad|pen|bob|sos|gel|mop|bam|rub|ron|cop|amd|sar|ars|nok|lak|mur|std|yer|won)$/;

let isoCodes: ReadonlySet<string> | undefined;

function codeAt(scan: Scan, at: number): string | undefined {
  const { word = '', raw } = scan.tokens[at] ?? {};
  if (word.length !== 3) return undefined;
  const code = word.toUpperCase();
  if (
    (WORD_LIKE.test(word) || tagAt(scan, at)) &&
    (raw !== code || (scan.tokens.length > 2 && !/[a-z]/.test(scan.text)))
  )
    return undefined;
  isoCodes ??= new Set(Intl.supportedValuesOf('currency'));
  return isoCodes.has(code) ? code : undefined;
}

/** Every currency that a message names, cents included. */
export function findCurrencyWords(scan: Scan): CurrencyWord[] {
  const found: CurrencyWord[] = [];
  for (let from = 0; from < scan.tokens.length; from++) {
    const named = phraseAt(scan.words.tables.currencies, scan.tokens, from);
    const codes = named?.value ?? codeAt(scan, from);
    if (codes === undefined) continue;
    found.push({ from, to: named?.to ?? from + 1, codes: codes.split(',') });
    from = (named?.to ?? from + 1) - 1;
  }
  return found;
}

function codeOf(scan: Scan, { codes }: CurrencyWord): string {
  const own = scan.setting.currency.toUpperCase();
  return codes.includes(own) ? own : (codes[0] ?? own);
}

let fullNames: ReadonlyMap<string, string> | undefined;

/** Full names such as "Swedish krona", which only a question for a currency is worth loading. */
function findFullNames(scan: Scan): CurrencyWord[] {
  const keyOf = (words: readonly string[]) => words.map(stem).join(' ');
  const spans = everyIndex(scan)
    .filter((at) => tagAt(scan, at) === undefined)
    .flatMap((from) => [2, 3].map((size) => ({ from, to: from + size })));
  return spans
    .filter(({ to }) => to <= scan.tokens.length)
    .flatMap((span) => {
      fullNames ??= new Map(
        ['en', 'es'].flatMap((locale) => {
          const names = new Intl.DisplayNames(locale, { type: 'currency' });
          return Intl.supportedValuesOf('currency').map(
            (code) => [keyOf(wordsOf(names.of(code) ?? code)), code] as const,
          );
        }),
      );
      const code = fullNames.get(keyOf(indexesOf(span).map((at) => wordAt(scan, at))));
      return code ? [{ ...span, codes: [code] }] : [];
    });
}

/** The currencies of a message as ISO codes. A shared name means the conversation's own, where it can. */
export function findCurrencies(scan: Scan, currencies: readonly CurrencyWord[]): Found[] {
  const named = [...currencies.filter(({ codes }) => codes[0] !== CENTS), ...findFullNames(scan)];
  return named.map((word) => {
    const code = codeOf(scan, word);
    const plain = code === 'USD' || code === scan.setting.currency;
    const reading = oneOf((plain ? [code] : word.codes).map((value) => ({ label: value, value })));
    return { from: word.from, to: word.to, reading, sure: true };
  });
}

function readAmount(scan: Scan, value: number, otherwise: number | undefined, named: readonly string[]): Reading {
  const own = scan.setting.currency.toUpperCase();
  const currency = named.find((code) => code !== own);
  if (currency) return { status: 'doubt', doubt: { reason: 'other-currency', currency } };
  if (THREE_DECIMALS.test(own)) return { status: 'read', value };
  const amounts = [value, otherwise ?? []].flat().filter((amount) => Number(amount.toFixed(2)) === amount);
  if (otherwise === undefined) return amounts.length === 1 ? { status: 'read', value } : UNREAD;
  // Only one reading of "1.255" is an amount, but it is not the locale's.
  if (amounts.length === 1) amounts.unshift(Number(value.toFixed(2)));
  return oneOf(amounts.map((amount) => ({ label: showMoney(amount, scan.setting), value: amount })));
}

/** Every number that could be an amount. A negative one is found, but unread. */
export function findAmounts(scan: Scan, numerals: readonly Numeral[], currencies: readonly CurrencyWord[]): Found[] {
  const found: Found[] = [];
  const after = (at: number) => {
    const skip = isIn(scan, at, 'of') ? 1 : 0;
    return joined(scan, at) ? currencies.find((word) => word.from === at + skip) : undefined;
  };
  for (const numeral of numerals) {
    const taken = found.at(-1)?.to ?? 0;
    if (numeral.ordinal || numeral.from < taken) continue;
    const before = currencies.find((word) => word.to === numeral.from && word.from >= taken && word.codes[0] !== CENTS);
    const leads = before && /^[ .-]?$/.test(scan.tokens[numeral.from]?.gap ?? '') ? before : undefined;
    const trails = after(numeral.to);
    const from = leads?.from ?? numeral.from;
    let to = trails?.to ?? numeral.to;
    let value = numeral.value;
    if (trails?.codes[0] === CENTS) value /= 100;
    else if (Number.isInteger(value)) {
      const next = to + (isIn(scan, to, 'and') ? 1 : 0);
      const cents = numerals.find((each) => each.from === next && !each.ordinal && each.value < 100);
      const unit = cents && after(cents.to);
      const bare = trails && cents?.to === scan.tokens.length && cents.value >= 10 && joined(scan, next);
      if (cents && (unit?.codes[0] === CENTS || bare)) {
        [value, to] = [Number((value + cents.value / 100).toFixed(2)), unit?.to ?? cents.to];
      }
    }
    if (isEmbedded(scan, { from, to }) && !leads && !trails) continue;
    // In "$50 CAD" the code says which dollar is meant.
    const marks = [trails && leads?.codes.includes(codeOf(scan, trails)) ? undefined : leads, trails];
    const named = marks.flatMap((word) => (word && word.codes[0] !== CENTS ? [codeOf(scan, word)] : []));
    const gluedOn = to < scan.tokens.length && scan.tokens[to]?.gap === '';
    const unusable = numeral.negative || negativeAt(scan, from) || gluedOn;
    const reading = unusable ? UNREAD : readAmount(scan, value, numeral.otherwise, named);
    found.push({ from, to, reading, sure: Boolean(leads ?? trails) });
  }
  return found;
}
