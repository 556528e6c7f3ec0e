import { isList, isObject, type Json } from '../json.ts';

/** What a secret is: a one-time code or PIN, a card number, or any other characters, such as a password. */
export type SecretKind = 'code' | 'card' | 'secret';

/** Matches every handle in a text. Its groups are the kind, the secret's length and, for a card, its last four digits. */
export const HANDLES = /⟦(code|card|secret):(\d+):[a-z]+(?::(\d{4}))?⟧/g;

const ONE_HANDLE = new RegExp(`^${HANDLES.source}$`);

/** The stand-in for a secret. `tag` is lower-case letters, unique within the conversation. */
export function handleFor(kind: SecretKind, secret: string, tag: string): string {
  return `⟦${kind}:${[...secret].length}:${tag}${kind === 'card' ? `:${secret.slice(-4)}` : ''}⟧`;
}

/** How many letters of a tag name the key that it was made with, and how many stand for the secret. */
export const TAG_LETTERS = { key: 4, secret: 8 };

/** Letters that may end a tag: how a tool wrote the secret, so that it gets back what it gave, and a card's failed check. */
export const MARKS = { number: 'n', ' ': 's', '-': 'h', '.': 'd', mistyped: 'x' } as const;

const MARK_AT = TAG_LETTERS.key + TAG_LETTERS.secret;
const tagIn = (handle: string) => handle.split(/[:⟧]/)[2] ?? '';

/** Whether a handle's tag has a mark. */
export function hasMark(handle: string, mark: keyof typeof MARKS): boolean {
  return tagIn(handle).includes(MARKS[mark], MARK_AT);
}

/** Whether two handles stand for the same secret. `undefined` when that cannot be told, as different keys made them. */
export function sameSecret(one: string, other: string): boolean | undefined {
  const [a, b] = [tagIn(one).slice(0, MARK_AT), tagIn(other).slice(0, MARK_AT)];
  if (a === b) return true;
  const sameKey = a.length === MARK_AT && b.startsWith(a.slice(0, TAG_LETTERS.key));
  const last = [lastDigits(one), lastDigits(other)];
  const differs = secretLength(one) !== secretLength(other) || (last.every(Boolean) && last[0] !== last[1]);
  return sameKey || differs ? false : undefined;
}

/** Whether a text is exactly one handle. */
export function isHandle(text: string): boolean {
  return ONE_HANDLE.test(text);
}

/** Whether a handle stands anywhere in a value. */
export function holdsHandle(value: Json): boolean {
  if (typeof value === 'string') return value.includes('⟦') && value.search(HANDLES) >= 0;
  if (isList(value)) return value.some(holdsHandle);
  return isObject(value) && Object.values(value).some(holdsHandle);
}

/** The handles in a value, each once. */
export function handlesIn(value: unknown): string[] {
  return [...new Set(JSON.stringify(value).match(HANDLES))];
}

/** The kind of secret behind a text that is exactly one handle. */
export function kindOfHandle(text: string): SecretKind | undefined {
  // The pattern allows only these kinds.
  return ONE_HANDLE.exec(text)?.[1] as SecretKind | undefined;
}

/** The number of characters behind a text that is exactly one handle. */
export function secretLength(text: string): number | undefined {
  const length = ONE_HANDLE.exec(text)?.[2];
  return length === undefined ? undefined : Number(length);
}

/** The last four digits of the card behind a handle. Other kinds carry none, nor do cards in older stores. */
export function lastDigits(handle: string): string | undefined {
  return ONE_HANDLE.exec(handle)?.[3];
}

/** What people see in a secret's place. */
export function dotsFor(kind: string, last?: string): string {
  if (kind !== 'card') return '••••••';
  return last === undefined ? '•••• •••• •••• ••••' : `•••• ${last}`;
}

/** The text as people may see it, with dots where its secrets were. A card shows as "•••• 4242". */
export function hideHandles(text: string): string {
  return text.includes('⟦') ? text.replace(HANDLES, (_, kind, _length, last) => dotsFor(kind, last)) : text;
}
