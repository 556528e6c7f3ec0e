import { stemmer } from 'stemmer';
import { COMMON_WORDS, FUNCTION_WORDS, SYNONYMS } from './vocabulary.ts';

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

const SPANISH_ENDING = /(?<=\p{L}{3})(?:[aei]r(?:l[aeo]|me|se)?|ando|iendo|[ai]d[ao]|acion|aron|ieron|amo|[ao])$/u;
// Scripts that put no space between words are read a character at a time.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
const MAX_REMEMBERED = 20_000;
const MAX_WORD_LENGTH = 40;

/** A short request rarely shows its language, so every word loses its English ending and then its Spanish one. */
function stemOf(text: string): string {
  return stemmer(text).replace(SPANISH_ENDING, '');
}

const functionWords = new Set(FUNCTION_WORDS);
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
  if (functionWords.has(text)) word = { text, stem: `.${text}`, kind: 'function', meanings: [] };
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
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\be-(?=mail)/g, 'e');
  return (plain.match(WORD) ?? []).map((word) => wordOf(word.slice(0, MAX_WORD_LENGTH)));
}

/** A name such as `updateAddress` or `update_address` as a phrase. */
export function phraseOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[-_./\s]+/g, ' ')
    .trim();
}
