import type { Json } from '../json.ts';
import { isIn, type Scan, type Span, wordAt } from './scan.ts';
import { phraseAt } from './words/vocabulary.ts';

/** A choice, by its label (first) and the texts of its fields. */
interface Ranked {
  readonly texts: readonly string[];
}

/** The dates, times and amounts that a label holds. */
type ValuesIn = (label: string) => readonly Json[];

const DATE = /^\d{4}-\d\d-\d\d(?:$|[T ])/;
const TIME = /^\d\d:\d\d$/;

const single = <T>(items: readonly T[]) => (items.length === 1 ? items[0] : undefined);

/** A price counts only if it is shown, since an element may hold any number of amounts. */
function priceOf({ texts: [label = ''] }: Ranked, valuesIn: ValuesIn): number | undefined {
  return single(valuesIn(label).filter((value) => typeof value === 'number'));
}

/** When a choice is, as text that sorts. Whichever of its date and time it has, it must have only one of each. */
function momentOf({ texts: [label = '', ...fields] }: Ranked, valuesIn: ValuesIn): string | undefined {
  const shown = valuesIn(label).map(String);
  const [dates, times] = [DATE, TIME].map((form) => {
    const labelled = single(shown.filter((text) => form.test(text)));
    return labelled === undefined ? [...new Set(fields.filter((text) => form.test(text)))] : [labelled];
  });
  return dates && times && dates.length < 2 && times.length < 2
    ? [...dates, ...times].join(' ') || undefined
    : undefined;
}

/** The choices that are lowest or highest by price or by time. None unless all can be compared. */
export function extremesOf<Entry extends Ranked>(
  entries: readonly Entry[],
  by: 'price' | 'time',
  highest: boolean,
  valuesIn: ValuesIn,
): Entry[] {
  const keys = entries.flatMap<number | string>(
    (entry) => (by === 'price' ? priceOf : momentOf)(entry, valuesIn) ?? [],
  );
  const forms = new Set(keys.map((key) => typeof key === 'string' && key.replace(/\d/g, '0')));
  if (keys.length < entries.length || forms.size !== 1) return [];
  const best = keys.reduce((a, b) => (highest === b > a ? b : a));
  return entries.filter((_, at) => keys[at] === best);
}

/** The choices that "the cheapest" or "my latest" points to, if such words start at a token. */
export function extremeAt<Entry extends Ranked>(
  scan: Scan,
  entries: readonly Entry[],
  from: number,
  valuesIn: ValuesIn,
): (Span & { readonly entries: readonly Entry[] }) | undefined {
  const phrase = phraseAt(scan.words.tables.extremes, scan.tokens, from);
  if (!phrase) return undefined;
  const [by, end, among] = phrase.value.split(',');
  // "A cheaper one" asks for something that is not on the list, and "at the latest" sets a limit.
  const definite = among === undefined || (entries.length === 2 && isIn(scan, from - 1, 'dayArticle'));
  const runnerUp = scan.words.tables.ordinals.has(wordAt(scan, from - 1)) || /^\d/.test(wordAt(scan, from - 1));
  if (!definite || runnerUp || scan.words.tables.times.get(wordAt(scan, from - 2)) === '@') return undefined;
  const found = extremesOf(entries, by === 'price' ? 'price' : 'time', end === 'high', valuesIn);
  return found.length > 0 ? { from, to: phrase.to, entries: found } : undefined;
}
