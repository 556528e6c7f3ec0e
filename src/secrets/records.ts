import { isList, isObject, type Json, type JsonObject } from '../json.ts';
import { isCardNumber, PAYING, printedCards } from './cards.ts';
import { labelledPins } from './codes.ts';
import { CREDENTIAL_SIGNS, credentialsIn } from './credentials.ts';
import { KINDS, type SecretName, secretInName } from './fields.ts';
import { type Found, type Replace, replaceFound, settle } from './found.ts';
import { dotsFor } from './handles.ts';
import { describesPassword, namedNationalIds, namedPasswords } from './passwords.ts';
import { ibansIn, mentionsReference } from './references.ts';
import { anyOf, plainText, remembering, spaced } from './words.ts';

/** A secret in data. `written` is the text or the number as it stood there, which for a card may be in groups. */
export interface Secret extends Pick<Found, 'kind' | 'value'> {
  readonly written?: string | number;
}

/** What to do with the secrets in data. */
export interface Masking {
  /** Gives what stands in a secret's place, or `undefined` to leave it. */
  readonly replace: (secret: Secret) => string | undefined;
  /** Told of each number that passes for a card's, and is named as something else. */
  readonly spare?: (digits: string) => void;
  /** Replaces the secrets that are known already, wherever they stand in a text. */
  readonly known?: (text: string) => string;
}

/** What a value is, going by the key or the question that it stands under. */
export type Label = SecretName | 'reference' | undefined;

/** Nearly every text fails this one test, which is what makes masking cheap. */
const MAY_HOLD_SECRET = new RegExp(
  `\\d{4}[ .-]?\\d{4}|${anyOf('password')}|${anyOf('pin')}|${anyOf('nationalId')}|${CREDENTIAL_SIGNS}|[\\u00a0-\\u2021\\u202f\\uff10-\\uff19]`,
  'i',
);

const mayHoldSecret = (text: string) => text.length >= 7 && MAY_HOLD_SECRET.test(text);

function findInRecord(text: string, spare?: Masking['spare']): Found[] {
  if (!mayHoldSecret(text)) return [];
  const plain = plainText(text);
  const numbers = printedCards(plain);
  for (const { value, isOther } of numbers) if (isOther) spare?.(value);
  const cards = numbers.filter(({ isOther }) => !isOther);
  const secrets = [
    ...credentialsIn(text),
    ...namedPasswords(text, plain),
    ...cards,
    ...namedNationalIds(text, plain),
    ...labelledPins(plain),
  ];
  return settle(text, secrets, () => ibansIn(plain));
}

/**
 * A text that a program, a model or a member of staff wrote, with something else in the place of each secret. Such texts
 * are full of codes that people need, so only card numbers and credentials count, and what is called a password, a PIN or the like.
 */
export function maskRecord(text: string, replace: Replace): string {
  return mayHoldSecret(text) ? replaceFound(text, findInRecord(text), replace) : text;
}

/** A text with dots in the place of its secrets, for a log, where nobody needs them back. */
export function withDots(text: string): string {
  return maskRecord(text, ({ kind, value }) => dotsFor(kind, value.slice(-4)));
}

/** Whether a text has a secret that `maskRecord` would replace. */
export function holdsSecret(text: string): boolean {
  return findInRecord(text).length > 0;
}

const GENERIC_KEY = new RegExp(`^(?:${anyOf('number')}|value)$`);
const PLURAL = /(?<=[a-z]{2}[a-rt-z])s\b/g;
const ID_KEY = /\bids?$/;
/** In India a PIN code is a postal code. */
const POSTAL_KEY = /\bpin ?code$/;

function labelOf(name: string): Label {
  const words = spaced(name);
  const secret = POSTAL_KEY.test(words) ? undefined : secretInName(words);
  if (secret || PAYING.test(words)) return secret;
  return mentionsReference(words) || ID_KEY.test(words) ? 'reference' : undefined;
}

/** Under `pins` each item is a PIN, though `pin_attempts` by itself is a count. */
const singular = remembering((key) => spaced(key).replace(PLURAL, ''));
const aboutKey = remembering((key) => ({
  label: labelOf(key),
  isGeneric: GENERIC_KEY.test(key),
}));

const plainKeys = new Set<string>();
const MAX_PLAIN_KEYS = 2000;

/** Whether a key holds no secret. Only those that hold none are remembered. */
function isPlainKey(key: string): boolean {
  if (plainKeys.has(key)) return true;
  if (holdsSecret(key)) return false;
  if (plainKeys.size >= MAX_PLAIN_KEYS) plainKeys.clear();
  plainKeys.add(key);
  return true;
}

/** A value under a secret's name may only say how that is doing, as in `pin: "blocked"` or `ssn: "***-**-1234"`. */
const SHAPES: Readonly<Record<SecretName, RegExp>> = {
  pin: /^(?=.*\d)[a-z\d]{3,12}$/i,
  password: /^(?!https?:|\/|[*•x]+$)[^⟦]{4,}$/,
  nationalId: /^(?:[a-z]{2} ?)?\d(?:[ ./-]?\d){5,11} ?[a-d]?$/i,
  cardNumber: /^\d(?:[ -]?\d){11,18}$/,
};

function maskScalar(value: string | number, label: Label, masking: Masking): Json {
  if (typeof value === 'number' && label === undefined && value < 1e12 && !masking.known) return value;
  const text = String(value);
  if (label === 'reference' && SHAPES.cardNumber.test(text)) {
    const digits = text.replace(/\D/g, '');
    if (isCardNumber(digits)) masking.spare?.(digits);
    return masking.known && masking.known(text) !== text ? masking.known(text) : value;
  }
  if (label !== undefined && label !== 'reference' && SHAPES[label].test(text) && !describesPassword(text)) {
    const secret = label === 'cardNumber' ? text.replace(/\D/g, '') : text;
    return masking.replace({ kind: KINDS[label], value: secret, written: value }) ?? value;
  }
  return masking.known || mayHoldSecret(text) ? maskWithin(value, masking) : value;
}

function maskWithin(value: string | number, masking: Masking): Json {
  const [text, isNumber] = [String(value), typeof value === 'number'];
  const hide = (part: string, only?: Found['kind']) => {
    const secrets = findInRecord(part, masking.spare).filter(({ kind }) => kind === (only ?? kind));
    return replaceFound(part, secrets, ({ kind, start, end, value: secret }) =>
      masking.replace({ kind, value: secret, written: isNumber ? value : part.slice(start, end) }),
    );
  };
  // A known password may have spaces, so it goes before the search. A card goes before that, to keep how it is written.
  const masked = hide(masking.known ? masking.known(hide(text, 'card')) : text);
  return masked === text ? value : masked;
}

function maskObject(value: JsonObject, masking: Masking, parent: string): JsonObject {
  let changed: [string, Json][] | undefined;
  let count = 0;
  for (const key in value) {
    const item = value[key] ?? null;
    // A long number that is no secret may still have to be spared.
    const isSearched = key.length > 12 && (masking.known || /\d{4}/.test(key) || !isPlainKey(key));
    const name = isSearched ? String(maskWithin(key, masking)) : key;
    // `card: { number }` says what `card_number` does.
    const masked = maskUnder(item, masking, aboutKey(name).isGeneric ? `${parent} ${name}` : name);
    if (masked !== item || name !== key) {
      changed ??= Object.entries(value);
      changed[count] = [name, masked];
    }
    count++;
  }
  return changed ? Object.fromEntries(changed) : value;
}

function maskUnder(value: Json, masking: Masking, key: string, label?: Label): Json {
  if (typeof value === 'string' || typeof value === 'number')
    return maskScalar(value, label ?? aboutKey(key).label, masking);
  if (!isList(value)) return isObject(value) ? maskObject(value, masking, key) : value;
  const items = value.map((item) => maskUnder(item, masking, singular(key), label));
  return items.some((item, at) => item !== value[at]) ? items : value;
}

/** Data with something else in the place of each secret, in its texts or under a key that names one. What holds none is not copied. */
export function maskData(value: Json, masking: Masking, label?: Label): Json {
  return maskUnder(value, masking, '', label);
}
