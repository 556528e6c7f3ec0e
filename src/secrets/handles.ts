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
