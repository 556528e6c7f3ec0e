/** Longer words are indexed, and looked for, by their start. */
const MAX_WORD_LENGTH = 40;

/** PostgreSQL takes at most a megabyte of them. */
const MAX_WORDS = 5000;

/** Scripts with no spaces between words are found a character at a time. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** The different words of a text, without case or accents. Every store is given these, so that all find the same. */
export function searchWords(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  const words = plain.replace(UNSPACED, ' $& ').match(/[\p{L}\p{N}]+/gu) ?? [];
  const starts = words.map((word) => word.slice(0, MAX_WORD_LENGTH).replace(/\p{Surrogate}$/u, ''));
  return [...new Set(starts)].slice(0, MAX_WORDS);
}
