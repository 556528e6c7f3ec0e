import { before, REACH, type Span, spansOf } from './found.ts';
import { anyOf, spaced } from './words.ts';

const IBAN_START = /(?<![a-z\d])[a-z]{2}\d\d(?=[ -]?[a-z\d]{4})/g;
const IBAN_LENGTH = { min: 15, max: 34 };

/** The remainder by 97 of a number after these characters are added to it, with A as 10 and Z as 35. */
function remainderAfter(remainder: number, characters: string): number {
  let rest = remainder;
  for (const character of characters) {
    const value = Number.parseInt(character, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest;
}

/** Where a text holds an IBAN, in one piece or in groups. By ISO 13616 it leaves 1, with its first four characters last. */
export function ibansIn(plain: string): Span[] {
  return spansOf(plain, IBAN_START).flatMap(({ start, end: bodyStart }) => {
    const head = plain.slice(start, bodyStart);
    const [body = ''] = /^(?:[ -]?[a-z\d])+/.exec(plain.slice(bodyStart, bodyStart + 2 * IBAN_LENGTH.max)) ?? [];
    let [rest, length, end] = [0, head.length, bodyStart - 1];
    let found: Span[] = [];
    // Words may follow it, so each group may be its last.
    for (const group of body.split(/[ -]/)) {
      [length, end] = [length + group.length, end + group.length + 1];
      if (length > IBAN_LENGTH.max) break;
      rest = remainderAfter(rest, group);
      if (length >= IBAN_LENGTH.min && remainderAfter(rest, head) === 1) found = [{ start, end }];
    }
    return found;
  });
}

const [REFERENCE, NUMBER, IS] = [anyOf('reference'), anyOf('number'), anyOf('is')];
const OF_SOMETHING = `(?: ${anyOf('linking')}(?: [a-z]+){1,3}?(?= ${IS}\\b|:))?`;
const NAMED_BEFORE = new RegExp(
  `(?<![a-z])${REFERENCE}s?(?:[ _-]?${NUMBER}\\.?)?${OF_SOMETHING}(?:,? ${IS})?[\\s:=#/"'\\\\(*-]*(?:(?<![a-z])[a-z]{1,4}-?)?$`,
);
const NAMED_AFTER = new RegExp(`^ ${IS} ${anyOf('determiner')} (?:${NUMBER} [a-z]+ )?${REFERENCE}\\b`);
const MENTIONED = new RegExp(`\\b${REFERENCE}\\b`);

/** The sentence so far. */
export function sentenceBefore(plain: string, offset: number): string {
  return before(plain, offset).replace(/^.*(?:[a-z]{3}[.!?]\s|[\d⟧][.,;]\s|\n(?=.*[a-z]))/s, '');
}

/** Whether the words beside a number say that it is an order's, a parcel's or the like, and `unless` is not among them. */
export function isReference(plain: string, { start, end }: Span, unless: RegExp): boolean {
  const words = sentenceBefore(plain, start);
  return (NAMED_BEFORE.test(words) || NAMED_AFTER.test(plain.slice(end, end + REACH))) && !unless.test(words);
}

/** Whether a question or a key speaks of an order, a parcel or the like. */
export function mentionsReference(words: string): boolean {
  return MENTIONED.test(spaced(words));
}

const ASKED = new RegExp(`\\b(?:${REFERENCE} ${NUMBER}|${NUMBER} (?:[a-z]+ ){1,2}${REFERENCE})\\b`);

/** Whether words ask for an order's number or the like. */
export function asksForReference(words: string): boolean {
  return ASKED.test(spaced(words));
}

const DIALLED = '\\(?\\d(?:[ ().-]{0,2}\\d)';
const PHONES = new RegExp(
  `(?:\\+${DIALLED}{8,12}|\\(\\d{3}\\) ?\\d{3}[ .-]\\d{4}|\\b${anyOf('phone')}\\b(?:(?!${anyOf('code')}|${anyOf('pin')})[a-z' ,.:!]){0,24}?${DIALLED}{8,10})(?![ .-]?\\d)`,
  'g',
);

const GROUPED = /(?<!\d[ .-]?)\d{3}[ .-]\d{3}[ .-]\d{4}(?![ .-]?\d)/g;

/**
 * Where a text gives a phone number as such. A customer who is asked for a code may be correcting where it went. If they
 * gave a number, then ten digits in groups of 3, 3 and 4 among words are another.
 */
export function phonesIn(plain: string, phoneGiven: boolean): Span[] {
  return [...spansOf(plain, PHONES), ...(phoneGiven && /[a-z]/.test(plain) ? spansOf(plain, GROUPED) : [])];
}
