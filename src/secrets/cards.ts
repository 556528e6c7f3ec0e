import { type Group, joinGroups } from './digits.ts';
import { before, type Found, type Span } from './found.ts';
import { isReference, sentenceBefore } from './references.ts';
import { anyOf } from './words.ts';

const CARD_DIGITS = { min: 13, max: 19 };

/** The first digits and the lengths that the card networks use. */
const ISSUED = new RegExp(
  `^(?:${[
    '4\\d{12}(?:\\d{3}){0,2}', // Visa
    '(?:5\\d|2[2-7])\\d{14}', // Mastercard, Maestro, Mir
    '3[47]\\d{13}', // American Express
    '3[0689]\\d{12}(?:\\d\\d)?', // Diners Club
    '35\\d{14}', // JCB
    '6\\d{15,18}|5[06-8]\\d{16,17}', // Discover, UnionPay, RuPay, Maestro
    '(?:8[12]\\d\\d|9792)\\d{12}', // UnionPay, RuPay, Troy
  ].join('|')})$`,
);

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const value = Number(digits[digits.length - 1 - at]) * (at % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Whether these digits can be the number of a real card. */
export function isCardNumber(digits: string): boolean {
  return ISSUED.test(digits) && passesLuhn(digits);
}

/** Whether digits cannot be any card's, a shop's own included. */
export function isMistyped(digits: string): boolean {
  return digits.length < CARD_DIGITS.min - 1 || digits.length > CARD_DIGITS.max || !passesLuhn(digits);
}

/** Matches words that speak of a card, or of paying with one. */
export const PAYING = new RegExp(`(?<![a-z])${anyOf('paying')}(?![a-z])`);

const CALLED_CARD = new RegExp(
  `(?<![a-z])(?:${anyOf('cardNumber')}|${anyOf('card')})(?: ${anyOf('is')})?[\\s:=#"'\\\\._-]*$`,
);
const OTHER_CARD = new RegExp(`\\b${anyOf('asksOther')} (?:${anyOf('cardNumber')}|${anyOf('card')})`);

/** Whether the words before a number call it a card's. A mistyped number gives away nearly all of the real one. */
function isCalledCard(plain: string, start: number): boolean {
  const words = before(plain, start);
  return CALLED_CARD.test(words) && !OTHER_CARD.test(words);
}

/** What is known of a message's long numbers: that a card was asked for, or an order's number or the like. */
export type LongNumbers = 'card' | 'reference' | 'reference field' | undefined;

/** How many groups from `first` on make a card number. An expiry date or a code may follow it in the same run. */
function cardLength(run: readonly Group[], first: number, plain: string, asked: LongNumbers): number {
  const lead = run[first];
  if (!lead || plain[lead.start - 1] === '+') return 0;
  let digits = '';
  let [valid, mistyped] = [0, 0];
  for (let at = first; at < run.length && digits.length < CARD_DIGITS.max; at++) {
    digits += run[at]?.digits;
    if (digits.length < CARD_DIGITS.min - 1) continue;
    const whole = first === 0 && at === run.length - 1;
    const grouped = at === first || (lead.digits.length === 4 && (run[first + 1]?.digits.length ?? 0) >= 4);
    if ((whole || grouped) && isCardNumber(digits)) valid = at - first + 1;
    if (first === 0 && (mistyped === 0 || digits.length <= 16 || whole)) mistyped = at + 1;
    if (valid > 0 && digits.length === 16) break;
  }
  if (valid > 0 || mistyped === 0) return valid;
  return asked === 'card' || isCalledCard(plain, lead.start) ? mistyped : 0;
}

/** A card's number with its security code typed straight after it, as two groups. */
function withCodeApart(group: Group): Group[] {
  const { start, end, digits } = group;
  const length = /^3[47]/.test(digits) ? 15 : 16;
  if (digits.length !== 19 || isCardNumber(digits) || !isCardNumber(digits.slice(0, length))) return [group];
  return [
    { start, end: start + length, digits: digits.slice(0, length) },
    { start: start + length, end, digits: digits.slice(length) },
  ];
}

/** The card numbers in a run of digits that someone typed or spoke, and the groups before, between and after them. */
export function cardsInRun(typed: readonly Group[], plain: string, asked: LongNumbers) {
  const cards: Found[] = [];
  const whole = joinGroups(typed);
  if (whole.digits.length < CARD_DIGITS.min - 1) return { cards, rest: [typed] };
  // A handle reaches a workflow's tools as well as the digits do, so there a card's groups are enough to doubt.
  const isAsked = asked === 'reference' || (asked === 'reference field' && typed.length === 1);
  const isOther = isAsked && !PAYING.test(sentenceBefore(plain, whole.start));
  if (isOther || isReference(plain, whole, PAYING)) return { cards, rest: [typed] };
  const run = typed.flatMap(withCodeApart);
  const rest: Group[][] = [[]];
  for (let at = 0; at < run.length; ) {
    const length = cardLength(run, at, plain, asked);
    if (length === 0) rest.at(-1)?.push(...run.slice(at, at + 1));
    else {
      const { start, end, digits } = joinGroups(run.slice(at, at + length));
      cards.push({ start, end, kind: 'card', value: digits });
      rest.push([]);
    }
    at += length || 1;
  }
  return { cards, rest };
}

const PRINTED = /(?<!\d)(?=(\d{13,19}|\d{4}([ .-])(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5}))(?!\d))/g;

/** Whether digits are a part of something longer: an id, a hash or a fraction. */
function isPart(plain: string, { start, end }: Span): boolean {
  return (
    /(?:(?<!\\)[a-z]|[a-z\d]-|\d\.|\+)$/.test(before(plain, start)) ||
    /^(?:[a-z]|-[a-z\d]|\.\d)/.test(plain.slice(end, end + 2))
  );
}

/** The numbers in a text that are written as programs and people print a card's. `isOther` marks those named otherwise. */
export function printedCards(plain: string): (Found & { readonly isOther: boolean })[] {
  // Its matches are empty, so it takes `matchAll`, which is slow to start.
  if (plain.search(PRINTED) < 0) return [];
  return [...plain.matchAll(PRINTED)].flatMap(({ 1: written = '', index: start }) => {
    const span = { start, end: start + written.length };
    const value = written.replace(/\D/g, '');
    if (!isCalledCard(plain, start) && (!isCardNumber(value) || isPart(plain, span))) return [];
    // The name of a longer number stands before its first group.
    const lead = /(?:\d+[ -])*$/.exec(before(plain, start))?.[0].length ?? 0;
    return [{ ...span, kind: 'card', value, isOther: isReference(plain, { ...span, start: start - lead }, PAYING) }];
  });
}
