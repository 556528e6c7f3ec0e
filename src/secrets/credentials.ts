import { everyMatch } from '../language/text.ts';
import type { Found } from './found.ts';

// Each pattern starts at a fixed prefix and repeats one class, so a search is linear. Its group is the secret.
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$))/dg;
// A key has a run that is no word, which "sk-ii-facial-treatment" has not.
const API_KEY =
  /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|AIza)(?=[\w-]{0,60}(?:[A-Z\d]\w{8}|[a-z]{20}))[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)/dg;
const IN_HEADER = /\b(?:Bearer|Authorization: Basic) ([\w.~+/=-]{16,})/dgi;
const IN_URL = /:\/\/[^\s:/@"\\]{0,100}:([^\s/@"\\]{1,200})(?=@)/dg;
const JWT = /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg;
// A value needs a digit or a symbol, so that "your secret is case-sensitive" is left alone.
const LABELLED =
  /(?:password|passwd|passphrase|secret|(?:api|access|secret)[ _-]?key|(?:access|auth|api)[ _-]?token)\\?["']?(?: {0,3}[:=] {0,3}| is:? )\\?["'`]?(?=[^\s"'`]{0,200}[\d@#$%^&_])([^\s"'`\\]{5,}[^\s"'`\\.,;])/dgi;

/** What every credential that `credentialsIn` finds has in it, as a part of a regular expression that ignores case. */
export const CREDENTIAL_SIGNS = String.raw`-----begin|\b(?:sk-|[a-z]{2,6}_[\w-]{16}|glpat-|xox|aiza|akia|asia\w{16}|bearer |basic )|:\/\/[^\s/]{0,300}@`;

const SIGNS = new RegExp(CREDENTIAL_SIGNS, 'i');

function matchesOf(text: string, patterns: readonly RegExp[]): Found[] {
  return patterns.flatMap((pattern) =>
    everyMatch(pattern, text).map(({ 1: value = '', indices }): Found => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      return { start, end, kind: 'secret', value };
    }),
  );
}

/** Private keys, API keys with a well-known prefix, and what authorizes a request in its header or its URL. */
export function credentialsIn(text: string): Found[] {
  return SIGNS.test(text) ? matchesOf(text, [PRIVATE_KEY, API_KEY, IN_HEADER, IN_URL]) : [];
}

/** What is likely to be a credential, but may be needed in the open: a JWT is also part of many a link for a customer. */
export function likelyCredentialsIn(text: string): Found[] {
  return matchesOf(text, [JWT, LABELLED]);
}
