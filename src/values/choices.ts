import { isList, isObject, type Json, own, sameJson } from '../json.ts';
import { extremeAt, extremesOf } from './extremes.ts';
import type { Choice, Field, Reading } from './field.ts';
import { isEmbedded, type Numeral } from './numbers.ts';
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
  tagAt,
  UNREAD,
  wordAt,
} from './scan.ts';
import { stem, tokenize } from './tokens.ts';

/** Longer texts in an element are descriptions, and not something to pick it by. */
const MAX_LEAF_LENGTH = 120;
const MAX_DEPTH = 3;
/** How far before "one" its article may stand. */
const MAX_DESCRIPTION = 4;

/** The options that an earlier doubt left open. */
export function optionsOf(partial: Json | undefined): Choice[] {
  const options = isObject(partial) ? own(partial, 'options') : undefined;
  return (isList(options) ? options : []).flatMap((option) =>
    isObject(option) && typeof option.label === 'string' ? [{ label: option.label, value: option.value ?? null }] : [],
  );
}

/** The values that a reading leaves possible. */
export function valuesOf(reading: Reading): Json[] {
  if (reading.status === 'read') return [reading.value];
  return reading.status === 'doubt' && reading.doubt.reason === 'ambiguous'
    ? reading.doubt.options.map((option) => option.value)
    : [];
}

function leavesOf(value: Json, depth = 0): string[] {
  if (typeof value === 'string' || typeof value === 'number')
    return String(value).length > MAX_LEAF_LENGTH ? [] : [String(value)];
  if (value === null || typeof value === 'boolean' || depth === MAX_DEPTH) return [];
  return Object.values(value).flatMap((each) => leavesOf(each, depth + 1));
}

/** A choice with the words of its label (first) and of each of its fields. */
interface Entry {
  readonly choice: Choice;
  readonly texts: readonly string[];
  readonly names: readonly (readonly string[])[];
}

type Match = Span & { readonly entries: readonly Entry[]; readonly sure: boolean };

function sameWord(said: string, listed: string): boolean {
  if (said === listed) return true;
  if (/^\d/.test(said)) return /^\d+(?:\.\d+)?$/.test(said) && said[0] !== '0' && Number(said) === Number(listed);
  return said.length > 3 && stem(said) === stem(listed);
}

/** The longest whole label or field that starts at a token. Labels win over fields. */
function wholeAt(scan: Scan, entries: readonly Entry[], from: number): (Match & { label: boolean }) | undefined {
  const scored = entries.map((entry) => {
    const scores = entry.names.map((name, at) => {
      const matches = name.length > 0 && name.every((word, step) => sameWord(wordAt(scan, from + step), word));
      return matches ? 2 * name.length + (at === 0 ? 1 : 0) : 0;
    });
    return Math.max(...scores);
  });
  const best = scored.reduce((a, b) => Math.max(a, b), 0);
  const to = from + Math.floor(best / 2);
  if (best === 0) return undefined;
  // A size "A" or a state "IN" must not be found in every "a" and "in".
  const common =
    to === from + 1 &&
    (tagAt(scan, from) === 'filler' || wordAt(scan, from).length < 3) &&
    tagAt(scan, from) !== undefined;
  const marked =
    to === scan.tokens.length ||
    isIn(scan, from - 1, 'option') ||
    (from > 0 && /^[A-HJ-Z]+$/.test(scan.tokens[from]?.raw ?? ''));
  if (common && !(marked && (best % 2 === 1 || scan.tokens.length === 1))) return undefined;
  return {
    from,
    to,
    entries: entries.filter((_, at) => scored[at] === best),
    sure: !/^\d/.test(wordAt(scan, from)),
    label: best % 2 === 1,
  };
}

/** Whether "one" stands for a thing, as in "the free one", and is no number. */
function standsIn(scan: Scan, at: number): boolean {
  if (!isIn(scan, at, 'standIn') || isIn(scan, at - 1, 'option')) return false;
  let lead = at;
  while (lead > at - MAX_DESCRIPTION && joined(scan, lead) && !isIn(scan, lead, 'determiner')) lead--;
  return lead < at && isIn(scan, lead, 'determiner');
}

function byPosition(
  scan: Scan,
  listed: readonly Entry[],
  from: number,
  numeral: Numeral | undefined,
): Match | undefined {
  const entry = isIn(scan, from, 'last')
    ? listed.at(-1)
    : numeral && !numeral.negative
      ? listed[numeral.value - 1]
      : undefined;
  const to = numeral?.to ?? from + 1;
  if (!entry || isEmbedded(scan, { from, to }) || standsIn(scan, from)) return undefined;
  // "2 tickets" is a count, and "last week" is no position.
  const counts =
    joined(scan, to) &&
    !isIn(scan, to, 'option') &&
    !hasTag(scan, to, 'filler', 'praise', 'thanks', 'yes', 'negation') &&
    !isIn(scan, to, 'or');
  if (
    isIn(scan, to, 'duration') ||
    (numeral &&
      !numeral.ordinal &&
      (counts || (isIn(scan, from - 1, 'preposition', 'holds') && wordAt(scan, from - 1) !== 'with')))
  )
    return undefined;
  return { from, to, entries: [entry], sure: false };
}

/** A date, time or amount in the message, matched to the elements that hold it in any notation. */
function byValue(entries: readonly Entry[], typed: Found, valuesIn: (text: string) => readonly Json[]): Match {
  const wanted = valuesOf(typed.reading);
  const holds = (text: string) =>
    wanted.some((value) => (typeof value === 'number' ? Number(text) === value : text.includes(String(value)))) ||
    valuesIn(text).some((value) => wanted.includes(value));
  return {
    from: typed.from,
    to: typed.to,
    sure: typed.sure,
    entries: entries.filter((entry) => entry.texts.some(holds)),
  };
}

/** One telling word of a label or field: "blender" for "Blue blender 2000". */
function byWord(scan: Scan, entries: readonly Entry[], from: number): Match | undefined {
  const word = wordAt(scan, from);
  const tag = tagAt(scan, from);
  if (word.length < 2 || (tag !== undefined && tag !== 'everyday' && word !== 'am') || isIn(scan, from, 'preposition'))
    return undefined;
  if (word === 'am' && isIn(scan, from - 1, 'self')) return undefined;
  const telling = (entry: Entry) => (tag === undefined ? entry.names : entry.names.slice(0, 1));
  const having = entries.filter((entry) => telling(entry).some((name) => name.some((each) => sameWord(word, each))));
  const tells =
    having.length > 0 && (having.length < entries.length || (tag === undefined && !isIn(scan, from, 'option')));
  return tells ? { from, to: from + 1, entries: having, sure: !/^\d/.test(word) } : undefined;
}

/** Whether two picks are items of a list, unlike those of "1 to 3", "1 or 3" and "the first two". */
function isListed(scan: Scan, first: Span, second: Span): boolean {
  const between = indexesOf({ from: first.to, to: second.from + 1 });
  if (between.some((at) => isIn(scan, at, 'or'))) return false;
  const digits =
    between.length === 1 &&
    [first.from, second.from].every((at) => /^\d/.test(wordAt(scan, at))) &&
    gapAt(scan, second.from) === ' ';
  return digits || between.some((at) => isIn(scan, at, 'and', 'also') || /[,;&+.\n]/.test(gapAt(scan, at)));
}

/** Whether "all" or "both" takes the whole of a list. */
export function takesAll(scan: Scan, field: Field): boolean {
  const pair = scan.tokens.some(({ word }) => scan.words.sets.pair.has(word));
  return field.type === 'some of' && says(scan, 'all') && (!pair || field.choices?.length === 2);
}

/** What `findChoices` needs beside the message. */
export interface ChoiceClues {
  readonly numerals: readonly Numeral[];
  /** The dates, times and amounts of the message. */
  readonly typed: readonly Found[];
  /** The dates, times and amounts that a label holds. */
  readonly valuesIn: (text: string) => readonly Json[];
  /** Whether the list is on offer now, so that a position means something. */
  readonly offered: boolean;
}

/** Every place where a message points to some of a field's choices: by label, by a field of the element, or by position. */
export function findChoices(scan: Scan, field: Field, { numerals, typed, valuesIn, offered }: ChoiceClues): Found[] {
  const narrowed = optionsOf(field.partial);
  const entries = (field.choices ?? narrowed).map((choice): Entry => {
    const texts = [choice.label, ...(field.choices ? leavesOf(choice.value) : [])];
    // "A-22" is also typed "a22".
    const compact = texts.flatMap((text) => (/^[a-z]+[- ]\d+$/i.test(text) ? text.replace(/[- ]/, '') : []));
    return { choice, texts, names: [...texts, ...compact].map((text) => tokenize(text).map((token) => token.word)) };
  });
  const open = entries.filter((entry) => narrowed.some((option) => sameJson(option.value, entry.choice.value)));
  const listed = open.length > 0 ? open : entries;
  const matches: Match[] = [];
  for (let from = 0; from < scan.tokens.length; from++) {
    const numeral = numerals.find((each) => each.from === from);
    const whole = wholeAt(scan, entries, from);
    const spelt =
      numeral && entries.filter((entry) => entry.choice.label === String(numeral.value) && !numeral.ordinal);
    const position = offered ? byPosition(scan, listed, from, numeral) : undefined;
    const valued = typed.filter((each) => each.from === from).map((each) => byValue(entries, each, valuesIn));
    const value = valued.filter((each) => each.entries.length > 0).sort((a, b) => b.to - a.to)[0];
    const numeric = entries.every((entry) => /^\d+$/.test(entry.choice.label));
    let match: Match | undefined = whole?.label ? whole : undefined;
    if (!match && numeral && spelt?.length) match = { from, to: numeral.to, entries: spelt, sure: false };
    if (
      !match &&
      position &&
      !(numeric && !numeral?.ordinal) &&
      position.to >= Math.max(whole?.to ?? 0, value?.to ?? 0)
    ) {
      // "2" may be the second choice, or the one that is shown with a 2.
      const shown = isIn(scan, from - 1, 'option')
        ? []
        : listed.filter((entry) => numeral?.to === from + 1 && entry.names[0]?.includes(wordAt(scan, from)));
      const dated = numeral?.ordinal && /^\d/.test(wordAt(scan, from)) ? (value?.entries ?? []) : [];
      // "My last order" may be the newest, wherever it stands in the list.
      const timed = isIn(scan, from - 1, 'possessive') && (!numeral || numeral.value === 1);
      const inTime = timed ? extremesOf(listed, 'time', !numeral, valuesIn) : [];
      match = {
        ...position,
        entries: entries.filter((entry) => [...position.entries, ...shown, ...dated, ...inTime].includes(entry)),
      };
    }
    match ??= whole && whole.to >= (value?.to ?? 0) ? whole : (value ?? byWord(scan, entries, from));
    const extreme = !match && offered && field.choices ? extremeAt(scan, listed, from, valuesIn) : undefined;
    match ??= extreme && { ...extreme, sure: true };
    if (!match) continue;
    const to = match.to + (isIn(scan, match.to, 'standIn') && joined(scan, match.to) ? 1 : 0);
    const last = matches.at(-1);
    const shared =
      last?.to === from && joined(scan, from) ? match.entries.filter((entry) => last.entries.includes(entry)) : [];
    if (last && shared.length > 0) matches[matches.length - 1] = { ...last, to, entries: shared };
    else matches.push({ ...match, to });
    from = to - 1;
  }
  const unlisted =
    field.type === 'some of' && matches.some((match, at) => at > 0 && !isListed(scan, matches[at - 1] ?? match, match));
  return matches.map(({ from, to, sure, entries: matched }) => {
    const stillOpen = matched.filter((entry) => open.includes(entry));
    return {
      from,
      to,
      sure,
      reading: unlisted ? UNREAD : oneOf((stillOpen.length > 0 ? stillOpen : matched).map((entry) => entry.choice)),
    };
  });
}
