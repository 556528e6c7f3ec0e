import { createRequire } from 'node:module';
import { secretLength } from '../secrets/handles.ts';
import { type Found, gapAt, indexesOf, isIn, type Scan, textOf, wordAt } from './scan.ts';

type PhoneLibrary = typeof import('libphonenumber-js');
let library: PhoneLibrary | undefined;

/** Ten digits grouped as only a phone number is, for use in a pattern. */
export const GROUPED_PHONE = '(?:\\(\\d{3}\\) ?|\\d{3}[ .-])\\d{3}[ .-]\\d{4}';
const STARTS_AS_PHONE = new RegExp(`^\\s*${GROUPED_PHONE}`);

function international(digits: string): string | undefined {
  if (digits[0] === '1') return digits.length === 11 ? `+${digits}` : undefined;
  // A required module is untyped.
  library ??= createRequire(import.meta.url)('libphonenumber-js/min') as PhoneLibrary;
  const number = library.parsePhoneNumberFromString(`+${digits}`);
  return number?.isPossible() ? number.number : undefined;
}

/** A phone number from its digits: E.164 when they hold a country code, else as they are. It need only be possible. */
export function readPhone(digits: string, plus: boolean, locale: string): string | undefined {
  if (plus) return international(digits);
  if (/^00[1-9]/.test(digits) && digits.length > 10) return international(digits.slice(2));
  if (!/^en$|-(?:US|CA)\b/i.test(locale)) return digits.length >= 7 && digits.length <= 12 ? digits : undefined;
  if (digits.length === 10) return digits;
  return digits[0] === '1'
    ? international(digits)
    : digits.startsWith('011')
      ? international(digits.slice(3))
      : undefined;
}

function digitsAt(scan: Scan, at: number): string | undefined {
  const word = wordAt(scan, at);
  if (/^\d[\d.-]*$/.test(word)) return /^\d{4}-\d\d-\d\d$/.test(word) ? undefined : word.replace(/\D/g, '');
  const spelt = isIn(scan, at, 'oh') ? '0' : scan.words.tables.numbers.get(word);
  return spelt?.length === 1 ? spelt : undefined;
}

/** Runs of digits, written or spelt out, each read by `read`. */
function findDigits(scan: Scan, read: (digits: string, from: number) => string | undefined, sure: boolean): Found[] {
  const found: Found[] = [];
  for (let from = 0; from < scan.tokens.length; from++) {
    let digits = isIn(scan, from, 'oh') ? undefined : digitsAt(scan, from);
    if (digits === undefined || /\p{Sc}/u.test(wordAt(scan, from - 1))) continue;
    let to = from + 1;
    for (; /^[ ()-]{1,3}$/.test(gapAt(scan, to)) && digitsAt(scan, to) !== undefined; to++)
      digits += digitsAt(scan, to);
    const value = read(digits, from);
    if (value !== undefined) found.push({ from, to, reading: { status: 'read', value }, sure });
    from = to - 1;
  }
  return found;
}

/** Every possible phone number in a message. */
export function findPhones(scan: Scan): Found[] {
  return findDigits(
    scan,
    (digits, from) => readPhone(digits, /\+[ (]?$/.test(gapAt(scan, from)), scan.setting.locale),
    true,
  );
}

function findTokens(scan: Scan, read: (written: string) => string | undefined): Found[] {
  return indexesOf({ from: 0, to: scan.tokens.length }).flatMap((from) => {
    const value = read(textOf(scan, { from, to: from + 1 }));
    return value === undefined ? [] : [{ from, to: from + 1, reading: { status: 'read', value }, sure: true } as const];
  });
}

/** Every code in a message: its handle, or its digits where the message was not masked, unless they could be a phone number. */
export function findCodes(scan: Scan): Found[] {
  const fits = ({ length }: string, from: number) =>
    length >= 3 && length <= (from === 0 && !STARTS_AS_PHONE.test(scan.folded) ? 10 : 8);
  return [
    ...findTokens(scan, (written) => (written.startsWith('⟦') && secretLength(written) ? written : undefined)),
    ...findDigits(scan, (digits, from) => (fits(digits, from) ? digits : undefined), false),
  ];
}

/** Every e-mail address in a message, with its domain in lower case. */
export function findEmails(scan: Scan): Found[] {
  const found = findTokens(scan, (written) => {
    const [, name, domain] = /^([^@]*[^@.])@(.+\.\p{L}{2,})$/u.exec(written) ?? [];
    return name === undefined || name.includes('..') ? undefined : `${name}@${domain?.toLowerCase()}`;
  });
  return found.filter(({ from, to }) => !/[@_]$/.test(gapAt(scan, from)) && !/^[@_]/.test(gapAt(scan, to)));
}
