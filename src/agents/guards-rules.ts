import { createContext, Script } from 'node:vm';
import { maskMessage } from '../secrets/message.ts';

/** What stands where a rule removed something. */
export const REDACTED = '[redacted]';

// Each alternative starts at a fixed prefix and repeats one class, so a search is linear.
const TOKENS = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)`,
    String.raw`(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|AIza)[\w-]{16,}`,
    String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
  ].join('|'),
  'g',
);
const LABELLED = [
  /(\b(?:Bearer|Authorization: Basic) )[\w.~+/=-]{16,}/gi,
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  // A value needs a digit or a symbol, so that "your password is case-sensitive" is left alone.
  /((?:password|passwd|passphrase|secret|(?:api|access|secret)[ _-]?key|(?:access|auth|api)[ _-]?token)\\?["']?(?: {0,3}[:=] {0,3}| is:? )\\?["'`]?)(?=[^\s"'`]{0,200}[\d@#$%^&_])[^\s"'`\\]{5,}[^\s"'`\\.,;]/gi,
];

/** The text without API keys, access tokens, private keys and labelled passwords. */
function redactCredentials(text: string): string {
  return LABELLED.reduce((left, pattern) => left.replace(pattern, `$1${REDACTED}`), text.replace(TOKENS, REDACTED));
}

/** The text without card numbers. */
export function redactCards(text: string): string {
  return maskMessage(text, {}, ({ kind }) => (kind === 'card' ? REDACTED : undefined));
}

/** The text without credentials, passwords, one-time codes, PINs and card numbers. */
export function redactSecrets(text: string): string {
  return maskMessage(redactCredentials(text), {}, () => REDACTED);
}

/** A draft as it may be kept: without secrets, but for those that the guards let through to what was delivered. */
export function redactDraft(draft: string, delivered: string): string {
  return maskMessage(redactCredentials(draft), {}, ({ value }) => (delivered.includes(value) ? undefined : REDACTED));
}

let sandbox: { readonly context: object; readonly script: Script } | undefined;

/**
 * The text without any match of the pattern; a string matches itself, in any letter case. Throws after `timeoutMs`:
 * only `node:vm` can stop an expression that backtracks for ever.
 */
export function redactPattern(text: string, pattern: RegExp | string, replacement: string, timeoutMs: number): string {
  const everywhere =
    typeof pattern === 'string'
      ? new RegExp(pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu')
      : new RegExp(pattern.source, `${pattern.flags.replace(/[gy]/g, '')}g`);
  sandbox ??= { context: createContext(), script: new Script('search()') };
  const search = () => text.replace(everywhere, (match) => (match === '' ? '' : replacement));
  try {
    return sandbox.script.runInContext(Object.assign(sandbox.context, { search }), { timeout: Math.ceil(timeoutMs) });
  } finally {
    Object.assign(sandbox.context, { search: undefined });
  }
}
