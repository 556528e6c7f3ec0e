import { HANDLES } from './handles.ts';

/** A secret, and the handle that stands for it. */
export type Known = readonly [handle: string, secret: string];

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The ways in which a secret comes back, or `undefined` when a quick look shows that this text has none of them. */
function echoPattern(secret: string, text: string): string | undefined {
  if (/^\d[\d -]*$/.test(secret)) {
    const digits = secret.replace(/\D/g, '');
    if (!text.replace(/[ -]/g, '').includes(digits)) return undefined;
    // A tool may give a long secret back in groups, as card numbers are printed.
    return `(?<!\\d|\\d[.,-])${digits.length > 4 ? [...digits].join('[ -]?') : digits}(?![.,-]?\\d)`;
  }
  // An error may quote the request that was refused, as JSON or as a URL.
  const inQuery = new URLSearchParams({ '': secret }).toString().slice(1);
  const forms = [
    secret,
    JSON.stringify(secret).slice(1, -1),
    inQuery,
    inQuery.replaceAll('+', '%20'),
    inQuery.replaceAll('%21', '!'),
  ];
  const present = forms.filter((form) => text.includes(form));
  return present.length > 0 ? `(?<![\\p{L}\\d])(?:${present.map(literal).join('|')})(?![\\p{L}\\d])` : undefined;
}

/** The text with a handle wherever it repeats a secret that is known, with or without a word that says what it is. */
export function maskEchoes(text: string, known: readonly Known[]): string {
  let masked = text;
  for (const [handle, secret] of known) {
    const pattern = masked.length < secret.length - 2 ? undefined : echoPattern(secret, masked);
    if (pattern === undefined) continue;
    masked = masked.replace(new RegExp(`${HANDLES.source}|${pattern}`, 'gu'), (match, kind) => (kind ? match : handle));
  }
  return masked;
}

/** Whether a secret is so unlike other text that it can be masked wherever it turns up. "sunshine" and "4821" are not. */
export function isDistinctive(secret: string): boolean {
  return /\p{L}/u.test(secret) ? secret.length >= 6 && /[^\p{L}]/u.test(secret) : secret.length >= 9;
}
