import type { Json } from '../../json.ts';
import { longest, type Token, tokenize } from '../../language/text.ts';
import type { Setting, ValueType } from '../field.ts';
import { type Found, read, type Text } from './found.ts';

/** The most words in a part of an answer that a project's type is tried on. */
const MAX_PART_WORDS = 6;

/** What a project's type makes of some words. It is shown arbitrary words, so throwing counts as not reading them. */
export function tryType(type: ValueType, words: string, setting: Setting): Json | undefined {
  try {
    return type.read(words, setting) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Every part of a text that a project's type reads. Common words are not offered to it, or "the" would be an airport. */
export function findProjectValues({ raw, folded, setting, vocabulary }: Text, type: ValueType): Found[] {
  const tokens = tokenize(folded);
  const unknown = vocabulary.known.remove(folded);
  const shouted = ({ start, end }: Token) => /^[\p{Lu}\d]{2,}$/u.test(raw.slice(start, end)) && /\p{Ll}/u.test(raw);
  const telling = (token: Token) => unknown[token.start] !== ' ' || shouted(token);
  // "San" is not read out of "San Diego".
  const cutsName = (inside: Token, outside: Token | undefined) =>
    outside !== undefined &&
    Math.max(inside.start, outside.start) - Math.min(inside.end, outside.end) === 1 &&
    [inside, outside].every((token) => telling(token) && /^\p{Lu}\p{Ll}/u.test(raw.slice(token.start)));
  const parts = tokens.flatMap((first, from) =>
    tokens.slice(from, from + MAX_PART_WORDS).flatMap((last, size) => {
      if (
        !tokens.slice(from, from + size + 1).some(telling) ||
        cutsName(first, tokens[from - 1]) ||
        cutsName(last, tokens[from + size + 1])
      )
        return [];
      const value = tryType(type, raw.slice(first.start, last.end), setting);
      return value === undefined ? [] : { start: first.start, end: last.end, value };
    }),
  );
  // A type that finds its value anywhere in a text would otherwise claim the words around it.
  const tight = parts.filter(
    (part) =>
      !parts.some(
        (other) => other !== part && other.value === part.value && other.start >= part.start && other.end <= part.end,
      ),
  );
  return longest(tight).map(({ value, ...span }) => {
    // Three letters in lower case may be any word.
    const marked = /[\p{Lu}\d ]/u.test(raw.slice(span.start, span.end));
    return { ...span, rule: "a project's type", reading: read(value), marked };
  });
}
