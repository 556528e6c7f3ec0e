import type { Table } from './language.ts';

/** A table of words that count up from `first` by `step`. A hyphen in one stands for a hyphen or a space. */
export function counted(first: number, step: number, words: string): Table {
  const spellings = (word: string) => (word.includes('-') ? `${word}|${word.replaceAll('-', ' ')}` : word);
  return Object.fromEntries(words.split(' ').map((word, at) => [spellings(word), first + at * step]));
}
