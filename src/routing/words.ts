import { englishSearch } from '../language/en/search.ts';
import { spanishSearch } from '../language/es/search.ts';
import type { SearchWords } from '../language/search-words.ts';
import { stem } from '../language/stem.ts';

/** A request rarely shows its language, so it is read with the words of all. */
export const LANGUAGES = [englishSearch, spanishSearch];

/** Only this much of a text is read for routing. */
export const MAX_TEXT_LENGTH = 4000;

/** A word as it is matched. */
export interface Word {
  readonly text: string;
  readonly stem: string;
  /** `topic` words say what a text is about. A `value` holds a digit. */
  readonly kind: 'topic' | 'common' | 'function' | 'value';
  /** The groups of synonyms that it belongs to. */
  readonly meanings: readonly string[];
}

// Scripts that put no space between words are read a character at a time.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
/** An e-mail or web address is a value, not words. */
const ADDRESS = /(?<!\S)(?:[^\s@]+@|https?:\/\/)\S+/g;
const MAX_REMEMBERED = 20_000;
const MAX_WORD_LENGTH = 40;

const listed = (...lists: string[]) => lists.flatMap((list) => list.match(/\S+/g) ?? []);

type List = { [Key in keyof SearchWords]: SearchWords[Key] extends string ? Key : never }[keyof SearchWords];

/** The words of one list, in all languages. */
export function wordList(list: List): Set<string> {
  return new Set(listed(...LANGUAGES.map((language) => language[list])));
}

/** The stems of one list, in all languages. */
export function stemList(list: List): Set<string> {
  return new Set([...wordList(list)].map(stem));
}

const grammar = wordList('grammar');
const asking = wordList('asking');
const commonStems = stemList('common');
const describing = stemList('describing');
const irregular = new Map(LANGUAGES.flatMap((language) => Object.entries(language.irregular)));
const meanings = new Map<string, string[]>();
for (const [name, group] of LANGUAGES.flatMap((language) => Object.entries(language.synonyms))) {
  for (const root of listed(group).map(stem)) meanings.set(root, [...new Set(meanings.get(root)).add(`~${name}`)]);
}
const telltales = LANGUAGES.map(({ grammar, borrowed }) => {
  const shared = listed(borrowed);
  return new Set(listed(grammar).filter((word) => !shared.includes(word)));
});
const remembered = new Map<string, Word>();

function wordOf(text: string): Word {
  if (/\p{N}/u.test(text)) return { text, stem: text, kind: 'value', meanings: [] };
  let word = remembered.get(text);
  if (word) return word;
  if (grammar.has(text)) {
    // "Wheres" is "where".
    const root = asking.has(text.slice(0, -1)) ? text.slice(0, -1) : text;
    word = { text, stem: `.${root}`, kind: 'function', meanings: [] };
  } else {
    const root = stem(irregular.get(text) ?? text);
    word = { text, stem: root, kind: commonStems.has(root) ? 'common' : 'topic', meanings: meanings.get(root) ?? [] };
  }
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(text, word);
  return word;
}

/** The words of a text, whatever its case, accents and punctuation. */
export function wordsOf(text: string): Word[] {
  const plain = text
    .slice(0, MAX_TEXT_LENGTH)
    .replace(/['’`´]/g, '')
    .replace(ADDRESS, '0')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\be-(?=mail)/g, 'e');
  return (plain.match(WORD) ?? []).map((word) => wordOf(word.slice(0, MAX_WORD_LENGTH)));
}

/** The words that have a capital in mid-sentence, as "Boston" has in "my Boston flight". */
export function namesIn(text: string): Set<string> {
  const names = text.slice(0, MAX_TEXT_LENGTH).match(/(?<=\p{Ll} )\p{Lu}\p{Ll}+/gu) ?? [];
  return new Set(wordsOf(names.join(' ')).map((word) => word.text));
}

/** Words as plain text: in lower case, with no accents or punctuation. */
export function joined(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

/** Whether a word, or a synonym of it, is among others. */
export function isAmong(word: Word, others: readonly Word[]): boolean {
  return others.some(
    (other) => other.stem === word.stem || word.meanings.some((each) => other.meanings.includes(each)),
  );
}

/** Whether a word has the form of a verb in the past. */
export function isPast({ text }: Word): boolean {
  return irregular.has(text) || LANGUAGES.some(({ pastEnding }) => pastEnding.test(text));
}

/** Whether a word says which kind of thing is meant, as "hotel" does and "upcoming" does not. */
export function namesKind(word: Word): boolean {
  if (word.kind !== 'topic' || describing.has(word.stem)) return false;
  return !LANGUAGES.some(({ describingEnding }) => describingEnding.test(word.text));
}

/** Whether a text says what it is about, as small talk and bare values do not. */
export function hasTopic(words: readonly Word[]): boolean {
  return words.some((word) => word.kind === 'topic');
}

/** Whether a text has a question word, such as what, where or how. */
export function asksWhat(words: readonly Word[]): boolean {
  return words.some((word) => word.kind === 'function' && asking.has(word.stem.slice(1)));
}

/** Whether a text has one of a language's patterns. */
export function says(words: readonly Word[], pattern: 'why' | 'howLong' | 'duration'): boolean {
  const text = joined(words);
  return LANGUAGES.some((language) => language[pattern].test(text));
}

/** Whether a text names one thing, and does not ask where, when or how. */
export function isLoneTopic(words: readonly Word[]): boolean {
  return words.filter(({ kind }) => kind === 'topic').length === 1 && !asksWhat(words);
}

/** Whether more of a text's small words are of another language than of English. */
export function isForeign(words: readonly Word[]): boolean {
  const counts = telltales.map((small) => words.filter(({ text }) => small.has(text)).length);
  return Math.max(...counts) > (counts[LANGUAGES.indexOf(englishSearch)] ?? 0);
}

/** A name such as `updateAddress` or `update_address` as a phrase. */
export function phraseOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[-_./\s]+/g, ' ')
    .trim();
}
