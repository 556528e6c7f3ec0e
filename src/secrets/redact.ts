import { credentialsIn, likelyCredentialsIn } from './credentials.ts';
import { type Replace, replaceFound, settle } from './found.ts';
import { maskMessage } from './message.ts';

/** What stands where something was removed for good. */
export const REDACTED = '[redacted]';

function maskEverything(text: string, replace: Replace): string {
  const credentials = settle(text, [...credentialsIn(text), ...likelyCredentialsIn(text)], () => []);
  return maskMessage(replaceFound(text, credentials, replace), {}, replace);
}

/** The text without card numbers. */
export function redactCards(text: string): string {
  return maskMessage(text, {}, ({ kind }) => (kind === 'card' ? REDACTED : undefined));
}

/** The text without credentials, passwords, one-time codes, PINs and card numbers. */
export function redactSecrets(text: string): string {
  return maskEverything(text, () => REDACTED);
}

/** A draft as it may be kept: without secrets, but for those that the guards let through to what was delivered. */
export function redactDraft(draft: string, delivered: string): string {
  return maskEverything(draft, ({ value }) => (delivered.includes(value) ? undefined : REDACTED));
}
