/** Some characters in a row: `start` is the first, and `end` the one after the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A word or figure of a folded text. */
export interface Token extends Span {
  readonly word: string;
}

/** The letters of a folded text, for use in a character class. Naming them compiles far faster than `\p{L}`. */
export const LETTER = 'a-z\\u00df-\\u00f6\\u00f8-\\u1fff\\u3040-\\ud7ff';

/** Fractions and raised digits, which are left as they are: folded, "1½" would be 11. */
const RAISED = '¹²³¼-¾⁰-₉⅐-⅟';

/** What holds where a word starts, and where one ends. */
export const WORD_START = `(?<![${LETTER}\\d]|[${LETTER}]')`;
export const WORD_END = `(?![${LETTER}\\d${RAISED}]|'[${LETTER}])`;

const LOOK_ALIKES: Readonly<Record<string, string>> = { '’': "'", '‘': "'", '´': "'", '–': '-', '‑': '-', '−': '-' };
const KEPT = new RegExp(`[ºª${RAISED}]`);
const TOKEN = new RegExp(`⟦[^⟧]*⟧|\\d+(?:[.,:]\\d+)+|[${LETTER}\\d]+(?:'[${LETTER}]+)?`, 'g');

function foldCharacter(character: string): string {
  if (KEPT.test(character)) return character;
  if (/[٠-٩]/.test(character)) return String(character.charCodeAt(0) - 0x660);
  const plain = character.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return LOOK_ALIKES[character] ?? (plain.length === 1 ? plain : character);
}

/** A text in lower case, without accents, and with plain digits, quotes and spaces. Every offset stays the same. */
export function fold(text: string): string {
  return text.replace(/[\u0080-\uffff]/g, foldCharacter).toLowerCase();
}

/** Every match of a global pattern. `matchAll` copies the pattern first, which is slow for one with many alternatives. */
export function everyMatch(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match && match[0] !== ''; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Where a global pattern matches. */
export function matchSpans(pattern: RegExp, text: string): Span[] {
  return everyMatch(pattern, text).map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

/** The words and figures of a folded text. */
export function tokenize(folded: string): Token[] {
  return everyMatch(TOKEN, folded).map(({ 0: word, index }) => ({ word, start: index, end: index + word.length }));
}

/** The folded words of a text, or of a name written in `snake_case` or `camelCase`. */
export function splitWords(text: string): string[] {
  return tokenize(fold(text.replace(/([a-z])([A-Z][a-z])/g, '$1 $2'))).map(({ word }) => word);
}

/** Whether two spans share a character. */
export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The spans that share no character with any of some others. */
export function outside<T extends Span>(spans: readonly T[], others: readonly Span[]): T[] {
  return spans.filter((span) => !others.some((other) => overlaps(span, other)));
}

/** Whether the first span holds all of the second. */
export function covers(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** A text with spaces in place of some spans. */
export function blank(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  const characters = text.split('');
  for (const { start, end } of spans) characters.fill(' ', start, end);
  return characters.join('');
}

/** Of spans that overlap, the longest. Among equals the first given wins. */
export function longest<T extends Span>(spans: readonly T[]): T[] {
  const kept: T[] = [];
  const taken = new Uint8Array(spans.reduce((most, { end }) => Math.max(most, end), 0));
  for (const span of spans.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    if (taken.subarray(span.start, span.end).includes(1)) continue;
    taken.fill(1, span.start, span.end);
    kept.push(span);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** Whether a text is only spaces, and punctuation that changes no meaning. A question mark or a "+" does. */
export function isBlank(text: string): boolean {
  return /^(?:[\s.,;:!¡()"'“”«»*_#]|-(?!\d)|\ufe0f|\p{Emoji_Modifier})*$/u.test(text);
}
