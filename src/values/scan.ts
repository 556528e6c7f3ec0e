import type { Json } from '../json.ts';
import type { Choice, Reading, Setting } from './field.ts';
import { fold, type Token, tokenize } from './tokens.ts';
import type { SetName, Tag } from './words/language.ts';
import { phraseAt, type Vocabulary, vocabularyOf } from './words/vocabulary.ts';

/** The longest message that is searched for values. A longer one can only be free text. */
export const MAX_READ_LENGTH = 2000;

/** Some tokens in a row: `from` is the first, and `to` the one after the last. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A value in a message. It is `sure` when its form alone tells its type, as with "$50" but not "50". */
export interface Found extends Span {
  readonly reading: Reading;
  readonly sure: boolean;
}

/** A message cut into tokens, with the listed phrase that each belongs to. */
export interface Scan {
  readonly text: string;
  readonly folded: string;
  readonly tokens: readonly Token[];
  readonly phrases: readonly ((Span & { readonly tag: Tag }) | undefined)[];
  readonly words: Vocabulary;
  readonly setting: Setting;
}

/** The tag of a word that has two: Spanish "si" before a clause is "if", "ya" there is "already", and "no" before a verb is "not". */
function inContext(scan: Scan, at: number): Tag | undefined {
  if (!joined(scan, at + 1) || isIn(scan, at + 1, 'please') || hasTag(scan, at + 1, 'thanks', 'aside', 'wait'))
    return undefined;
  const accented = scan.tokens[at]?.raw.toLowerCase() !== wordAt(scan, at);
  if (isIn(scan, at, 'conditional') && !accented && !hasTag(scan, at + 1, 'yes', 'praise')) return 'hedge';
  if (isIn(scan, at, 'already')) return 'everyday';
  return isIn(scan, at, 'negator') && /^\p{L}/u.test(wordAt(scan, at + 1)) ? 'negation' : undefined;
}

/** Prepares a message for the readers. */
export function scanOf(text: string, setting: Setting): Scan {
  const words = vocabularyOf(setting.locale);
  const folded = fold(text);
  const tokens = tokenize(text, folded);
  const phrases: Scan['phrases'][number][] = [];
  const scan = { text, folded, tokens, phrases, words, setting };
  while (phrases.length < tokens.length) {
    const from = phrases.length;
    const { value, to } = phraseAt(words.tags, tokens, from) ?? { to: from + 1 };
    // "Yesss" and "nooo" are drawn out.
    const tag = value ?? words.tags.get(wordAt(scan, from).replace(/(?<=.)([a-z])\1\1+/, '$1'));
    const phrase = tag && { tag, from, to };
    while (phrases.length < to) phrases.push(phrase);
  }
  for (const [at, phrase] of phrases.entries()) {
    const tag = phrase?.from === at && phrase.to === at + 1 ? inContext(scan, at) : undefined;
    if (tag) phrases[at] = { tag, from: at, to: at + 1 };
  }
  return scan;
}

/** The indexes of all of a message's tokens. */
export function everyIndex(scan: Scan): number[] {
  return indexesOf({ from: 0, to: scan.tokens.length });
}

/** Whether a word starts with a capital, wherever it stands. "I" does not count. */
export function hasCapital(scan: Scan, at: number): boolean {
  return /^\p{Lu}/u.test(scan.tokens[at]?.raw ?? '') && wordAt(scan, at) !== 'i';
}

/** Whether a word starts with a capital that its place in the sentence does not explain. */
export function isCapitalised(scan: Scan, at: number): boolean {
  return hasCapital(scan, at) && !startsSentence(scan, at) && /\p{Ll}/u.test(scan.text);
}

/** The word of a token, or nothing beyond either end. */
export function wordAt(scan: Scan, at: number): string {
  return scan.tokens[at]?.word ?? '';
}

/** What stands before a token. After the last token, that is the end of the text. */
export function gapAt(scan: Scan, at: number): string {
  return scan.tokens[at]?.gap ?? scan.folded.slice(scan.tokens.at(-1)?.end ?? 0);
}

/** The tag of the phrase that a token belongs to. */
export function tagAt(scan: Scan, at: number): Tag | undefined {
  return scan.phrases[at]?.tag;
}

/** Whether a token belongs to a phrase with one of these tags. `undefined` stands for a word in no list. */
export function hasTag(scan: Scan, at: number, ...tags: readonly (Tag | undefined)[]): boolean {
  return tags.includes(tagAt(scan, at));
}

/** Whether a message has a phrase with one of these tags. */
export function says(scan: Scan, ...tags: readonly Tag[]): boolean {
  return scan.phrases.some((phrase) => phrase !== undefined && tags.includes(phrase.tag));
}

/** Whether a token's word is in one of the vocabulary's sets. */
export function isIn(scan: Scan, at: number, ...sets: readonly SetName[]): boolean {
  return sets.some((set) => scan.words.sets[set].has(wordAt(scan, at)));
}

/** Whether a token follows the one before it with only spaces or a hyphen between them. */
export function joined(scan: Scan, at: number): boolean {
  return at > 0 && at < scan.tokens.length && /^(?: *|-)$/.test(gapAt(scan, at));
}

/** Whether a token is the first of a sentence or a line. The stop of an abbreviation ends nothing. */
export function startsSentence(scan: Scan, at: number): boolean {
  const gap = gapAt(scan, at);
  if (at === 0 || /[!?;\n¿]/.test(gap)) return true;
  const before = wordAt(scan, at - 1);
  const isMonth = before.length <= 4 && scan.words.tables.dates.get(before)?.[0] === 'M';
  const short =
    isMonth || isIn(scan, at - 1, 'title') || before === 'st' || /^[A-Z]$/.test(scan.tokens[at - 1]?.raw ?? '');
  return gap.includes('.') && !(short && /^\. ?$/.test(gap));
}

/** The customer's own spelling of a span. */
export function textOf(scan: Scan, { from, to }: Span): string {
  return to > from ? scan.text.slice(scan.tokens[from]?.start, scan.tokens[to - 1]?.end) : '';
}

/** The tokens that lie within two offsets of the text. */
export function spanOf(scan: Scan, start: number, end: number): Span {
  const index = (offset: number) => scan.tokens.filter((token) => token.start < offset).length;
  return { from: index(start), to: index(end) };
}

/** The indexes of a span's tokens. */
export function indexesOf({ from, to }: Span): number[] {
  const indexes = [];
  for (let at = from; at < to; at++) indexes.push(at);
  return indexes;
}

/** Whether two spans share a token. */
export function overlap(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

/** The reading of words that give no value. */
export const UNREAD: Reading = { status: 'unread' };

/** The one option's value, or a doubt between several that lets the next answer pick among them. */
export function oneOf(options: readonly Choice[]): Reading {
  const [first] = options;
  if (!first) return UNREAD;
  if (options.length === 1) return { status: 'read', value: first.value };
  const partial: Json = { options: options.map(({ label, value }) => ({ label, value })) };
  return { status: 'doubt', doubt: { reason: 'ambiguous', options, partial } };
}
