import { everyMatch } from '../language/text.ts';
import { type Group, joinGroups } from './digits.ts';
import { before, type Found, REACH, type Span } from './found.ts';
import { isReference, mentionsReference, sentenceBefore } from './references.ts';
import { anyOf } from './words.ts';

const CODE_DIGITS = { min: 3, max: 10 };

const [IS, NOT_SECRET, RETYPED, OTHER] = [anyOf('is'), anyOf('notSecret'), anyOf('retyped'), anyOf('otherNumber')];
const unqualified = (words: string) =>
  `(?<!\\b${NOT_SECRET}[ _-]?)(?<![a-z])${words}(?![a-z])(?! (?:${anyOf('linking')} )?${NOT_SECRET}\\b)`;
const CUE = unqualified(`(?:${anyOf('pin')}|${anyOf('code')}|${anyOf('password')})`);
const ANY_CUE = new RegExp(CUE);
const CUE_BEFORE = new RegExp(`${CUE}([^\\d⟧]*)$`);
const CUE_AFTER = new RegExp(`^[ ,]*(?:${IS} )?(?:(?!${RETYPED} )[a-z-]+ ){0,2}${CUE}(?! ?(?:${IS}\\b|:))`);
const DIRECTLY = `[\\s:=#"'\\\\-]*(?:${anyOf('number')}\\b ?)?(?:${IS}\\b)?[\\s:="'\\\\-]*`;
const DIRECT = new RegExp(`^${DIRECTLY}$`);
const REFERS_BACK = new RegExp(`^[^.!?\\n]*$|[.!?\\n]\\s*${anyOf('refersBack')}?[\\s:,]*$`);
/** "The code never came, and my phone is …" and "send the code to my phone …" give another number. */
const OTHER_NUMBER = new RegExp(`\\b${OTHER}\\b(?!.*\\b${IS}\\b)|(?:[,.]|\\b${anyOf('and')}) \\w+ ${OTHER}\\b`);
const AGAIN = new RegExp(`^[ ,.]*(?:${RETYPED}[ ,.]+){0,3}$`);
const EITHER = new RegExp(`^,? ${anyOf('or')} $`);
const MONEY = new RegExp(`^ ?(?:\\p{Sc}|${anyOf('currency')}\\b)`, 'u');

function isCued(plain: string, { start, end, digits }: Group): boolean {
  const [words, after] = [before(plain, start), plain.slice(end, end + REACH)];
  if (/[\p{Sc}+] ?$/u.test(words) || MONEY.test(after)) return false;
  if (/^\d{4}-\d\d-\d\d$|^\d\d?\/\d\d?\/\d+$|^\d+[.,]\d\d$/.test(plain.slice(start, end))) return false;
  const between = CUE_BEFORE.exec(words)?.[1];
  if (between === undefined) return CUE_AFTER.test(after);
  if (DIRECT.test(between)) return true;
  return digits.length < CODE_DIGITS.max && REFERS_BACK.test(between) && !OTHER_NUMBER.test(between);
}

/** The groups of a run, with those that are too short for a code joined to their short neighbours. */
function piecesOf(groups: readonly Group[]): Group[] {
  const pieces: Group[][] = [];
  const short = (group: Group | undefined) => group !== undefined && group.digits.length < CODE_DIGITS.min;
  for (const [at, group] of groups.entries()) {
    if (short(group) && short(groups[at - 1])) pieces.at(-1)?.push(group);
    else pieces.push([group]);
  }
  return pieces.map(joinGroups);
}

/** What surrounds some groups of digits. */
export interface Surroundings {
  readonly plain: string;
  /** Whether a code has been asked for, so that digits are one unless they are named as something else. */
  readonly expected: boolean;
  readonly phones: readonly Span[];
  /** The secret found just before them. */
  readonly last: Found | undefined;
  /** The first group of the next run. */
  readonly next: Group | undefined;
}

function isExpected(whole: Group, { plain, expected, phones, last, next }: Surroundings): boolean {
  const { start, end, digits } = whole;
  const isPhone = phones.some((phone) => phone.start <= start && end <= phone.end);
  if (expected && !isPhone && !isReference(plain, whole, ANY_CUE)) return true;
  // In "from 1234 to 5678" and "1234, sorry, 1243" the second number is a code because the first is.
  const isNear = last?.kind === 'code' && last.value.length === digits.length && start - last.end < REACH;
  if (isNear && AGAIN.test(plain.slice(last.end, start))) return true;
  // In "1234 or 5678 for the PIN" the cue belongs to both.
  return next?.digits.length === digits.length && EITHER.test(plain.slice(end, next.start)) && isCued(plain, next);
}

/** The codes among groups of digits that follow each other. */
export function codesIn(groups: readonly Group[], surroundings: Surroundings): Found[] {
  const { plain, last } = surroundings;
  const asCode = ({ start, end, digits }: Group): Found => ({ start, end, kind: 'code', value: digits });
  const whole = joinGroups(groups);
  if (whole.digits.length < CODE_DIGITS.min) return [];
  // The digits of "ada1985@example.com" are a part of the address.
  if (/^[\w.+-]*@[\w-]+\./.test(plain.slice(whole.end, whole.end + REACH))) return [];
  if (last?.kind === 'card' && whole.start - last.end <= 3) {
    const length = /^3[47]/.test(last.value) ? /^\d{3,4}$/ : /^\d{3}$/;
    const security = groups.filter(({ digits }) => length.test(digits));
    if (security.length > 0) return security.map(asCode);
  }
  // A code that was typed twice makes one run that is too long.
  const candidates = whole.digits.length > CODE_DIGITS.max ? piecesOf(groups) : [whole];
  if (isExpected(whole, surroundings))
    return candidates.filter(({ digits }) => digits.length >= CODE_DIGITS.min).map(asCode);
  const fits = ({ digits }: Group) => digits.length >= CODE_DIGITS.min && digits.length <= CODE_DIGITS.max;
  const [first = whole] = candidates;
  const plausible = candidates.length === 1 || (groups[0]?.digits.length ?? 0) >= 4;
  return fits(first) && plausible && isCued(plain, first) ? candidates.filter(fits).map(asCode) : [];
}

/** Letters and digits mixed, but not a number with its unit, such as "10am", nor digits with a prefix, such as "G-481516". */
const MIXED =
  /(?<![\w@.⟧-])(?=[a-z-]*\d)(?=[\d-]*[a-z])(?!\d\d?-?[a-z]+\b|[a-z]-\d+\b)[a-z\d]{2,12}(?:-[a-z\d]{2,6}){0,3}(?![\w@⟦]|\.\w)/g;
const PIN = unqualified(anyOf('pin'));
const OWN_CODE = `(?:^|\\b${anyOf('determiner')} )${unqualified(anyOf('code'))}`;
const CALLED_CODE = new RegExp(`(?:${PIN}|${OWN_CODE})(?=[^a-z\\d])${DIRECTLY}$`);

const NAMES_PIN = new RegExp(PIN);

/** "My reservation with the code M20IZO" gives the reservation's. */
function isCalledCode(plain: string, start: number): boolean {
  const words = sentenceBefore(plain, start);
  return CALLED_CODE.test(before(plain, start)) && (NAMES_PIN.test(words) || !mentionsReference(words));
}

/** Codes that have letters in them. "Use code SAVE20" has none: it takes "my code", "the code" or "PIN". */
export function mixedCodes(text: string, plain: string, expected: boolean): Found[] {
  return everyMatch(MIXED, plain).flatMap(({ 0: { length }, index: start }) => {
    const span = { start, end: start + length };
    // In "pin1234" the letters are the cue.
    if (length < 4 || ANY_CUE.test(plain.slice(start, span.end).replace(/\d+$/, ''))) return [];
    const isCode = expected ? !isReference(plain, span, ANY_CUE) : isCalledCode(plain, start);
    return isCode ? [{ ...span, kind: 'code', value: text.slice(start, span.end) }] : [];
  });
}

const LABELLED_PIN = new RegExp(
  `${PIN}(?! ?${anyOf('code')})[\\s:=#"'\\\\]{0,6}(?:${IS} )?(\\d{3,10})(?![a-z\\d]|[.,/-]\\d)`,
  'dg',
);

/** Digits straight after a word that can only mean a secret: "PIN 1234", but not "confirmation code 884213". */
export function labelledPins(plain: string): Found[] {
  return everyMatch(LABELLED_PIN, plain).map(({ 1: value = '', indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end, kind: 'code', value };
  });
}
