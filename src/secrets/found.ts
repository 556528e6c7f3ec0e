import { everyMatch } from '../language/text.ts';
import { HANDLES, type SecretKind } from './handles.ts';

/** A part of a text, by its offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A secret in a text. `value` is what a tool is to get: a card's digits without their spaces, a password as typed. */
export interface Found extends Span {
  readonly kind: SecretKind;
  readonly value: string;
}

/** Gives what stands in a secret's place, or `undefined` to leave it. */
export type Replace = (secret: Found) => string | undefined;

/** How many characters around a value are searched for words that say what it is. */
export const REACH = 60;

/** The words just before an offset. */
export function before(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - REACH), offset);
}

/** Where each match of a global pattern stands. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  return everyMatch(pattern, text).map(({ 0: match, index }) => ({ start: index, end: index + match.length }));
}

/** The secrets that touch no handle and nothing `spared`, in the text's order. Of two that overlap, the first given stays. */
export function settle(text: string, secrets: readonly Found[], spared: () => readonly Span[]): Found[] {
  if (secrets.length === 0) return [];
  const taken = new Uint8Array(text.length);
  for (const { start, end } of [...spansOf(text, HANDLES), ...spared()]) taken.fill(1, start, end);
  const kept: Found[] = [];
  for (const secret of secrets) {
    if (taken.subarray(secret.start, secret.end).includes(1)) continue;
    taken.fill(1, secret.start, secret.end);
    kept.push(secret);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** The text with something else in the place of each of its secrets. */
export function replaceFound(text: string, secrets: readonly Found[], replace: Replace): string {
  let masked = '';
  let copied = 0;
  for (const secret of secrets) {
    masked += text.slice(copied, secret.start) + (replace(secret) ?? text.slice(secret.start, secret.end));
    copied = secret.end;
  }
  return masked + text.slice(copied);
}
