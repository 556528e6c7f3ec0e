import { createHash } from 'node:crypto';

/** Longer names are indexed by their start and a digest, since PostgreSQL limits the size of an index entry. */
const MAX_PLAIN_KEY = 200;

// biome-ignore lint/suspicious/noControlCharactersInRegex: NUL is what a column cannot hold, and U+0001 is its escape
const UNSTORABLE = /[\u0000\u0001\p{Surrogate}]/gu;

const PRINTABLE_ASCII = /^[ -~]*$/;

/** Text without NUL or lone surrogates, which neither database keeps. Different texts stay different. */
export function storable(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text;
  return text.replace(UNSTORABLE, (unit) => `\u0001${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** What an indexed column holds for a name. It cannot be turned back, so a name that is read again is also kept as JSON. */
export function keyOf(name: string): string {
  if (name.length <= MAX_PLAIN_KEY) return storable(name);
  const digest = createHash('sha256').update(name, 'utf16le').digest('base64url');
  return `${storable(name.slice(0, MAX_PLAIN_KEY))}\u0001#${digest}`;
}

/** `keyOf` for a column that may be null. */
export function optionalKey(name: string | undefined): string | null {
  return name === undefined ? null : keyOf(name);
}

/** JSON text for a column. It escapes NUL and lone surrogates, so any text survives. */
export function jsonOf(value: unknown): string {
  return JSON.stringify(value) ?? 'null';
}

/** Text as a search compares it, whatever its letter case. */
export function folded(text: string): string {
  return storable(text.normalize().toLowerCase().toUpperCase());
}
