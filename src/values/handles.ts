/** What a secret is: a one-time code or PIN, or a card number. */
export type SecretKind = 'code' | 'card';

/** Matches every handle in a text. Its groups are the kind and the number of digits. */
export const HANDLES = /⟦(code|card):(\d+):[a-z]+⟧/g;

/** The stand-in for a secret. `tag` is lower-case letters, unique within the conversation. */
export function handleFor(kind: SecretKind, digits: number, tag: string): string {
  return `⟦${kind}:${digits}:${tag}⟧`;
}

/** The number of digits behind a text that is exactly one handle. */
export function secretLength(text: string): number | undefined {
  const [match] = text.matchAll(HANDLES);
  return match?.[0] === text ? Number(match[2]) : undefined;
}

/** The text as people may see it, with dots where its secrets were. */
export function hideHandles(text: string): string {
  return text.includes('⟦')
    ? text.replace(HANDLES, (_, kind: string) => (kind === 'card' ? '•••• •••• •••• ••••' : '••••••'))
    : text;
}
