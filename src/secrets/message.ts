import { cardsInRun, type LongNumbers } from './cards.ts';
import { codesIn, mixedCodes } from './codes.ts';
import { credentialsIn } from './credentials.ts';
import { runsOf } from './digits.ts';
import { type AskedField, KINDS, type SecretName, secretAskedBy } from './fields.ts';
import { type Found, type Replace, replaceFound, settle } from './found.ts';
import { holdsHandle } from './handles.ts';
import { namedNationalIds, namedPasswords, nationalIdLike, passwordLike, wholeAnswer } from './passwords.ts';
import { asksForReference, ibansIn, phonesIn } from './references.ts';
import { anyOf, plainText, remembering, spaced } from './words.ts';

/** What a message may be the answer to. */
export interface Expecting {
  /** The secrets that have been asked for. */
  readonly asked?: readonly SecretName[];
  /** Nothing else has been asked for, so the whole message is that secret unless it is talk. */
  readonly alone?: boolean;
  /** The PIN was asked for as text, so it may be a plain word. Otherwise "expired" would use up a try. */
  readonly anyWord?: boolean;
  /** A password will be asked for, and may come early. */
  readonly passwordAhead?: boolean;
  /** The customer has given a phone number, and may correct it. */
  readonly phoneGiven?: boolean;
  /** What has been asked for that only looks like a secret: an order's number, a promotion's code, the customer's id. A
   * `reference` was asked for in words, and a `reference field` by a workflow. */
  readonly instead?: 'reference' | 'reference field' | 'code' | 'id';
}

const CODE = new RegExp(`\\b${anyOf('code')}\\b`);
const NOT_SECRET = new RegExp(`\\b${anyOf('notSecret')}\\b`);
const NAMES_SECRET = new RegExp(`(?<![a-z])(?:${anyOf('pin')}|${anyOf('password')})(?![a-z])`);

const askedInstead = remembering((nameAndQuestion): Expecting['instead'] => {
  const words = spaced(nameAndQuestion);
  if (CODE.test(words) && NOT_SECRET.test(words)) return 'code';
  return asksForReference(words) ? 'reference field' : undefined;
});

/** What these open fields make of the next message. */
export function expectingFor(fields: readonly AskedField[]): Expecting {
  const asked = fields.flatMap((field) => secretAskedBy(field) ?? []);
  if (asked.length > 0) return { asked, alone: fields.length === 1, anyWord: fields[0]?.type === 'text' };
  if (fields.some(({ name }) => name === 'customer_id')) return { instead: 'id' };
  const others = fields.map(({ name, question = '' }) => askedInstead(`${name} ${question}`));
  if (others.includes('code')) return { instead: 'code' };
  return fields.length === 1 && !fields[0]?.choices && others[0] ? { instead: others[0] } : {};
}

function numbersIn(plain: string, expected: boolean, long: LongNumbers, phoneGiven = false): Found[] {
  const secrets: Found[] = [];
  const runs = runsOf(plain);
  const phones = expected && runs.length > 0 ? phonesIn(plain, phoneGiven) : [];
  for (const [index, run] of runs.entries()) {
    const { cards, rest } = cardsInRun(run, plain, long);
    for (const [at, groups] of rest.entries()) {
      secrets.push(...codesIn(groups, { plain, expected, phones, last: secrets.at(-1), next: runs[index + 1]?.[0] }));
      secrets.push(...cards.slice(at, at + 1));
    }
  }
  return secrets;
}

/** A PIN or a card number in a form that nothing else recognises, such as "abcd", or half of a card's digits. */
function oddAnswer(text: string, plain: string, secret: SecretName, anyWord = false): Found[] {
  const answer = wholeAnswer(text, plain);
  const fits = secret === 'pin' ? (anyWord ? /^[^\s+(]{3,}$/ : /^[A-Z\d]{4,}$/) : /^\d(?:[ -]?\d){6,}$/;
  if (!answer || !fits.test(answer.value)) return [];
  return [{ ...answer, kind: KINDS[secret], value: secret === 'pin' ? answer.value : answer.value.replace(/\D/g, '') }];
}

/** The secrets in what somebody typed or spoke, in order. */
export function findInMessage(text: string, expecting: Expecting = {}): Found[] {
  const { asked = [], alone, passwordAhead, instead } = expecting;
  const plain = plainText(text);
  const [only] = alone ? asked : [];
  const wantsWords = asked.includes('password') || asked.includes('nationalId');
  const hasDigits = /\d/.test(plain);
  const ids = !hasDigits || instead === 'id' ? [] : nationalIdLike(text, plain, asked.includes('nationalId'));
  const whole = only && wantsWords && !(only === 'nationalId' && ids.length > 0) ? wholeAnswer(text, plain) : undefined;
  // Digits alone, where a code may be wanted too, are left to the rules for codes.
  const isCode = whole && asked.includes('pin') && /^[\d\s-]{3,12}$/.test(whole.value);
  if (whole && !isCode && !holdsHandle(text)) return [whole];
  const wantsCode = asked.includes('pin');
  const isReference = instead === 'reference' || instead === 'reference field';
  const long = asked.includes('cardNumber') ? 'card' : isReference ? instead : undefined;
  const isOtherCode = instead === 'code' && !wantsCode && !NAMES_SECRET.test(plain);
  const words = settle(
    text,
    [
      ...credentialsIn(text),
      ...namedPasswords(text, plain),
      ...(hasDigits && instead !== 'id' ? namedNationalIds(text, plain) : []),
      ...((wantsCode && !asked.includes('nationalId')) || isReference ? [] : ids),
      ...(hasDigits && !isOtherCode ? mixedCodes(text, plain, wantsCode) : []),
    ],
    () => ibansIn(plain),
  );
  // A run of digits must not reach into one of those, or it would be dropped whole as an overlap.
  const rest = replaceFound(plain, words, ({ value }) => '⟧'.repeat(value.length));
  const numbers = numbersIn(rest, wantsCode, long, expecting.phoneGiven);
  const secrets = [
    ...words,
    ...(isOtherCode && numbers.every(({ kind }) => kind === 'code') ? [] : numbers),
    ...(wantsWords || passwordAhead ? passwordLike(text, wantsWords) : []),
    ...(only && !wantsWords ? oddAnswer(text, plain, only, expecting.anyWord) : []),
  ];
  return settle(text, secrets, () => ibansIn(plain));
}

/** A message with something else in the place of each secret. Handles that are already there are left alone. */
export function maskMessage(text: string, expecting: Expecting, replace: Replace): string {
  return replaceFound(text, findInMessage(text, expecting), replace);
}
