import type { Phrases } from './language.ts';
import { blank, isBlank, matchSpans, type Span, WORD_END, WORD_START } from './text.ts';

/** Finds some phrases in folded texts, as whole words. */
export interface PhraseSet {
  /** The alternatives as one group, for use in another pattern. */
  readonly source: string;
  spans(text: string): Span[];
  occursIn(text: string): boolean;
  /** Whether a text holds these phrases and nothing else. */
  fills(text: string): boolean;
  /** The phrase that a text starts with, punctuation aside. */
  opening(text: string): Span | undefined;
  /** The phrase that a text ends with, spaces aside. */
  closing(text: string): Span | undefined;
  /** The text with spaces in their place. */
  remove(text: string): string;
}

function alternatives(phrases: Phrases): string[] {
  const found = [''];
  let depth = 0;
  for (const [piece] of phrases.replace(/\n\s*/g, '').matchAll(/\\.|\[[^\]]*\]|./gu)) {
    depth += piece === '(' ? 1 : piece === ')' ? -1 : 0;
    if (piece === '|' && depth === 0) found.push('');
    else found[found.length - 1] += piece;
  }
  return found.filter(Boolean);
}

/** One set from several lists. Longer phrases are tried first, so that "no way" is not cut short at "no". */
export function phraseSet(...lists: readonly (Phrases | undefined)[]): PhraseSet {
  const sorted = lists.flatMap((list) => alternatives(list ?? '')).sort((a, b) => b.length - a.length);
  const source = sorted.length > 0 ? `(?:${sorted.join('|')})` : '(?:(?!))';
  const pattern = new RegExp(WORD_START + source + WORD_END, 'gu');
  const spans = (text: string) => matchSpans(pattern, text);
  const remove = (text: string) => text.replace(pattern, (found) => ' '.repeat(found.length));
  return {
    source,
    spans,
    remove,
    occursIn: (text) => text.search(pattern) >= 0,
    fills(text) {
      const found = spans(text);
      return found.length > 0 && isBlank(blank(text, found));
    },
    opening: (text) => spans(text).find(({ start }, at) => at === 0 && isBlank(text.slice(0, start).replace('¿', ''))),
    closing: (text) => spans(text).find(({ end }) => end === text.trimEnd().length),
  };
}
