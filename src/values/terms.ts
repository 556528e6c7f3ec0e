import type { Numeral } from './numbers.ts';
import { type Scan, type Span, startsSentence } from './scan.ts';
import { type Phrases, phraseAt } from './words/vocabulary.ts';

/** A piece of a date or a time, reduced to one symbol so that a grammar can be a short regular expression. */
export interface Term extends Span {
  readonly symbol: string;
  readonly value: number;
}

/** A grammar's rule: a sticky pattern over symbols, and what to make of the terms that it matches. */
export type Rule<T> = readonly [RegExp, (terms: readonly Term[]) => T | undefined];

/**
 * A message as terms. Listed phrases get the symbol of their table, and `_` drops one. Other tokens get the symbol that
 * `classify` gives them, or `.`, which also stands between sentences.
 */
export function termsOf(
  scan: Scan,
  table: Phrases<string>,
  numerals: readonly Numeral[],
  classify: (at: number, numeral: Numeral | undefined) => string | undefined,
): Term[] {
  const terms: Term[] = [];
  const numeralAt = new Map(numerals.map((numeral) => [numeral.from, numeral]));
  for (let from = 0; from < scan.tokens.length; ) {
    if (from > 0 && startsSentence(scan, from)) terms.push({ from, to: from, symbol: '.', value: 0 });
    const phrase = phraseAt(table, scan.tokens, from);
    const numeral = numeralAt.get(from);
    if (phrase && phrase.to >= (numeral?.to ?? 0)) {
      const symbol = phrase.value.charAt(0);
      if (symbol !== '_') terms.push({ from, to: phrase.to, symbol, value: Number(phrase.value.slice(1)) });
      from = phrase.to;
    } else {
      const to = numeral?.to ?? from + 1;
      terms.push({ from, to, symbol: classify(from, numeral) ?? '.', value: numeral?.value ?? 0 });
      from = to;
    }
  }
  return terms;
}

/** Reads from left to right, by the first rule that matches and gives a result. `visit` sees each result at once. */
export function matchRules<T>(
  terms: readonly Term[],
  rules: readonly Rule<T>[],
  visit: (result: T, span: Span) => void,
): void {
  const symbols = terms.map((term) => term.symbol).join('');
  for (let at = 0; at < terms.length; at++) {
    if (symbols[at] === '.') continue;
    for (const [pattern, read] of rules) {
      pattern.lastIndex = at;
      const matched = terms.slice(at, at + (pattern.exec(symbols)?.[0].length ?? 0));
      const result = matched.length > 0 ? read(matched) : undefined;
      if (result === undefined) continue;
      visit(result, { from: matched[0]?.from ?? 0, to: matched.at(-1)?.to ?? 0 });
      at += matched.length - 1;
      break;
    }
  }
}

/** The value of the first term that has one of these symbols. */
export function termValue(terms: readonly Term[], symbols: string): number | undefined {
  return terms.find((term) => symbols.includes(term.symbol))?.value;
}
