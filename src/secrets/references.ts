import { before, REACH, type Span, spansOf } from './found.ts';
import { anyOf, spaced } from './words.ts';

const IBAN_START = /(?<![a-z\d])[a-z]{2}\d\d(?=[ -]?[a-z\d]{4})/g;
const IBAN_LENGTH = { min: 15, max: 34 };

/** The check of ISO 13616: with its first four characters last and its letters as numbers, it leaves 1 when divided by 97. */
function passesMod97(iban: string): boolean {
  let rest = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest === 1;
}

/** Where a text holds an IBAN with the right check digits, in one piece or in groups. */
export function ibansIn(plain: string): Span[] {
  return spansOf(plain, IBAN_START).flatMap(({ start }) => {
    const [written = ''] = /^[a-z\d]+(?:[ -][a-z\d]+)*/.exec(plain.slice(start, start + 2 * IBAN_LENGTH.max)) ?? [];
    // Words may follow it, so each group may be its last.
    const last = spansOf(written, /[a-z\d]+/g).findLast(({ end }) => {
      const iban = written.slice(0, end).replace(/[ -]/g, '');
      return iban.length >= IBAN_LENGTH.min && iban.length <= IBAN_LENGTH.max && passesMod97(iban);
    });
    return last ? [{ start, end: start + last.end }] : [];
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
