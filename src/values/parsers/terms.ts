import { isList, isObject, type Json } from '../../json.ts';
import { blank, fold, longest, type Span, tokenize } from '../../language/text.ts';
import type { Choice } from '../field.ts';
import { findDates } from './dates.ts';
import { possibleValues, prepare, type Text } from './found.ts';
import { findNumbers } from './numbers.ts';
import { findTimes } from './times.ts';

/** A word, figure, date or time, in a form that is the same however it was written. */
export interface Term extends Span {
  /** Several, where the words are ambiguous. A figure starts with `#`, and a date or time with `@`. */
  readonly keys: readonly string[];
}

/** Which options have each term, by their indexes. */
export interface OptionIndex {
  readonly byLabel: ReadonlyMap<string, readonly number[]>;
  /** The terms of the labels. For any other, those of the values behind them. */
  readonly byTerm: ReadonlyMap<string, ReadonlySet<number>>;
  /** Each option's terms, those of its label first. */
  readonly terms: readonly (readonly string[])[];
}

const REFERENCE = /(?<![a-z\d])(?:[a-z]+-?\d[a-z\d-]*)/g;
const TYPED_TABLES = ['cardinal', 'ordinal', 'month', 'weekday', 'relative', 'namedHour'] as const;
const MAX_VALUE_LENGTH = 600;

/** A label as it is compared whole: its letters and digits, and the signs that tell "A+" from "A-". */
export function labelKey(label: string): string {
  const folded = fold(label).trim();
  return (
    tokenize(folded)
      .map(({ word }) => word)
      .join(' ') + (/(?<=\S)[+#-]+$/.exec(folded)?.[0] ?? '') || folded
  );
}

/** The terms of a text, in order. Words that name nothing are left out. */
export function findTerms(text: Text): Term[] {
  const { folded, vocabulary } = text;
  const keyed = (sign: string) => (found: ReturnType<typeof findDates>[number]) => ({
    ...found,
    keys: possibleValues(found.reading).map((value) => sign + String(value).replace(/^\d{4}-/, '')),
  });
  // Most labels are only words, and a long list is indexed much faster without the grammar.
  const mayBeTyped =
    /\d/.test(folded) ||
    tokenize(folded).some(({ word }) => TYPED_TABLES.some((name) => vocabulary.table(name).has(word)));
  const typed = longest(
    (mayBeTyped
      ? [
          ...[...findDates(text), ...findTimes(text).filter(({ marked }) => marked)].map(keyed('@')),
          ...[...folded.matchAll(REFERENCE)].map(({ 0: id, index }) => ({
            start: index,
            end: index + id.length,
            keys: [id.replaceAll('-', '')],
          })),
          ...findNumbers(text).map(keyed('#')),
        ]
      : []
    ).filter(({ keys }) => keys.length > 0),
  );
  const small = vocabulary.words(
    'frame',
    'common',
    'courtesy',
    'determiner',
    'yes',
    'no',
    'denial',
    'from',
    'to',
    'or',
    'all',
  );
  const words = tokenize(blank(small.remove(folded), typed)).map((token) => ({
    ...token,
    keys: [vocabulary.root(token.word)],
  }));
  return [...typed, ...words].sort((a, b) => a.start - b.start);
}

/** The texts in a value, and the numbers that could not be a position or a count. */
function wordsIn(value: Json): string[] {
  if (isList(value) || isObject(value)) return Object.values(value).flatMap(wordsIn);
  const telling = typeof value === 'number' && (value >= 100 || !Number.isInteger(value));
  return typeof value === 'string' || telling ? [String(value)] : [];
}

const indexes = new WeakMap<readonly Choice[], OptionIndex>();

/** Indexes some options. The time that it takes is in step with their number. */
export function indexOptions(choices: readonly Choice[], { setting }: Text): OptionIndex {
  const known = indexes.get(choices);
  if (known) return known;
  const keysIn = (words: string) =>
    findTerms(prepare(words.slice(0, MAX_VALUE_LENGTH), setting)).flatMap(({ keys }) => keys);
  const shown = choices.map(({ label }) => keysIn(label));
  const hidden = choices.map(({ label, value }) => (value === label ? [] : keysIn(wordsIn(value).join('; '))));
  const invert = (lists: readonly (readonly string[])[]) => {
    const map = new Map<string, Set<number>>();
    for (const [at, keys] of lists.entries())
      for (const key of keys) map.set(key, (map.get(key) ?? new Set<number>()).add(at));
    return map;
  };
  const labels = [...invert(choices.map(({ label }) => [labelKey(label)]))];
  const index = {
    byLabel: new Map(labels.map(([key, options]) => [key, [...options]])),
    byTerm: new Map([...invert(hidden), ...invert(shown)]),
    terms: shown.map((keys, at) => [...keys, ...(hidden[at] ?? [])]),
  };
  indexes.set(choices, index);
  return index;
}
