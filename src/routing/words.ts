import { stemmer } from 'stemmer';
import { COMMON_WORDS, ENGLISH_FUNCTION_WORDS, SPANISH_FUNCTION_WORDS, SYNONYMS } from './vocabulary.ts';

/** Only this much of a text is read for routing. */
const MAX_TEXT_LENGTH = 4000;

/** A word as it is matched. */
export interface Word {
  readonly text: string;
  readonly stem: string;
  /** `topic` words say what a text is about. A `value` holds a digit. */
  readonly kind: 'topic' | 'common' | 'function' | 'value';
  /** The groups of synonyms that it belongs to. */
  readonly meanings: readonly string[];
}

const SPANISH_ENDING = /(?<=\p{L}{3})(?:[aei]r(?:l[aeo]|me|se)?|ando|iendo|[ai]d[ao]|acion|aron|ieron|amo?|[ao])$/u;
// Scripts that put no space between words are read a character at a time.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
/** An e-mail or web address is a value, not words. */
const ADDRESS = /(?<!\S)(?:[^\s@]+@|https?:\/\/)\S+/g;
const ASKING = /^(where|when|how|what|why|donde|cuando|como|cuanto|cual)s?$/;
const MAX_REMEMBERED = 20_000;
const MAX_WORD_LENGTH = 40;

/** A short request rarely shows its language, so every word loses its English ending and then its Spanish one. */
function stemOf(text: string): string {
  return stemmer(text).replace(SPANISH_ENDING, '');
}

const english = new Set(ENGLISH_FUNCTION_WORDS);
const spanish = new Set(SPANISH_FUNCTION_WORDS);
const IN_BOTH = new Set(['a', 'has', 'he', 'me', 'no']);
const commonStems = new Set(COMMON_WORDS.map(stemOf));
const meanings = new Map<string, string[]>();
for (const group of SYNONYMS) {
  for (const stem of new Set(group.map(stemOf))) meanings.set(stem, [...(meanings.get(stem) ?? []), `~${group[0]}`]);
}
const remembered = new Map<string, Word>();

function wordOf(text: string): Word {
  if (/\p{N}/u.test(text)) return { text, stem: text, kind: 'value', meanings: [] };
  let word = remembered.get(text);
  if (word) return word;
  if (english.has(text) || spanish.has(text))
    word = { text, stem: `.${text.replace(ASKING, '$1')}`, kind: 'function', meanings: [] };
  else {
    const stem = stemOf(text);
    word = { text, stem, kind: commonStems.has(stem) ? 'common' : 'topic', meanings: meanings.get(stem) ?? [] };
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

/** Words as plain text: in lower case, with no accents or punctuation. */
export function joined(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

/** Whether a text says what it is about, as small talk and bare values do not. */
export function hasTopic(words: readonly Word[]): boolean {
  return words.some((word) => word.kind === 'topic');
}

/** Whether a text has a question word, such as what, where or how. */
export function asksWhat(words: readonly Word[]): boolean {
  return words.some(({ text }) => ASKING.test(text));
}

/** Whether a text asks for a reason. */
export function asksWhy(words: readonly Word[]): boolean {
  return /\b(?:why|how come|(?:por|para) ?que)\b|^what .* for$/.test(joined(words));
}

/** Whether a text names one thing, and does not ask where, when or how. */
export function isLoneTopic(words: readonly Word[]): boolean {
  return words.filter(({ kind }) => kind === 'topic').length === 1 && !asksWhat(words);
}

/** Whether the small words of a text are mostly Spanish. */
export function isSpanish(words: readonly Word[]): boolean {
  let lead = 0;
  for (const { text } of words) {
    if (spanish.has(text)) lead++;
    else if (english.has(text) && !IN_BOTH.has(text)) lead--;
  }
  return lead > 0;
}

/** A name such as `updateAddress` or `update_address` as a phrase. */
export function phraseOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[-_./\s]+/g, ' ')
    .trim();
}
