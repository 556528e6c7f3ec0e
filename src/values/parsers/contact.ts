import { createRequire } from 'node:module';
import { everyMatch, LETTER, type Span, WORD_END, WORD_START } from '../../language/text.ts';
import { remembering, type Vocabulary } from '../../language/vocabulary.ts';
import { answersSecretField } from '../../secrets/fields.ts';
import { HANDLES } from '../../secrets/handles.ts';
import type { Field } from '../field.ts';
import { type Found, read, type Text, UNREAD } from './found.ts';
import { readCount } from './numbers.ts';
import { slotPattern } from './rules.ts';

type PhoneLibrary = typeof import('libphonenumber-js');
let library: PhoneLibrary | undefined;

const EMAIL = new RegExp(
  `(?<![${LETTER}\\d@])[${LETTER}\\d][${LETTER}\\d_.%+'-]{0,63}@[${LETTER}\\d-]{1,63}(?:\\.[${LETTER}\\d-]{1,63}){1,8}(?![@_])`,
  'g',
);

const digitPatterns = remembering((vocabulary: Vocabulary) => {
  const word = `(?:${slotPattern('small', vocabulary)}|${vocabulary.words('spokenZero').source})${WORD_END}`;
  const piece = `(?:(${slotPattern('repeat', vocabulary)}) )?(\\d+(?!\\d)|${word})`;
  const run = `${WORD_START}(?<!\\p{Sc} ?|:)(?:\\+ ?)?\\(?(?=\\d|[a-z]{3})${piece}(?:[ ().-]{1,3}${piece})*${WORD_END}`;
  return { piece: new RegExp(piece, 'gu'), run: new RegExp(run, 'gu') };
});

/** Runs of digits, written or spelt out: "07700 9001 twenty three". */
export function findDigitRuns(text: Text): (Span & { readonly digits: string })[] {
  const { piece, run } = digitPatterns(text.vocabulary);
  const runs = everyMatch(run, text.folded).filter(([words]) => !/^\d{4}-\d\d-\d\d$/.test(words));
  return runs.map(({ 0: words, index }) => {
    const pieces = everyMatch(piece, words).map(([, times = '', digits = '']) =>
      (/^\d/.test(digits) ? digits : String(readCount(digits, text))).repeat(
        text.vocabulary.table('repeat').get(times) ?? 1,
      ),
    );
    return { start: index, end: index + words.length, digits: pieces.join('') };
  });
}

function international(digits: string): string | undefined {
  if (digits[0] === '1') return digits.length === 11 ? `+${digits}` : undefined;
  // A required module is untyped.
  library ??= createRequire(import.meta.url)('libphonenumber-js/min') as PhoneLibrary;
  const number = library.parsePhoneNumberFromString(`+${digits}`);
  return number?.isPossible() ? number.number : undefined;
}

/** A phone number from its digits: E.164 when they hold a country code, else as they are. It need only be possible. */
function readPhone(digits: string, plus: boolean, locale: string): string | undefined {
  if (plus) return international(digits);
  if (/^00[1-9]/.test(digits) && digits.length > 10) return international(digits.slice(2));
  if (!/^en$|-(?:US|CA)\b/i.test(locale)) return digits.length >= 7 && digits.length <= 12 ? digits : undefined;
  if (digits.length === 10) return digits;
  return /^(?:1|011)/.test(digits) ? international(digits.replace(/^011/, '')) : undefined;
}

/** Every possible phone number in a text. */
export function findPhones(text: Text): Found[] {
  return findDigitRuns(text).flatMap(({ digits, ...span }) => {
    const phone = readPhone(digits, text.folded[span.start] === '+', text.setting.locale);
    return phone ? { ...span, rule: 'a phone number', reading: read(phone), marked: true } : [];
  });
}

/** Every handle that can answer a secret field. A `code` may also be digits, where the text was not masked. */
export function findSecrets(text: Text, field: Field): Found[] {
  const handles = [...text.raw.matchAll(HANDLES)];
  if (handles.length > 0 || field.type !== 'code') {
    return handles
      .filter(([handle]) => answersSecretField(handle, field))
      .map(({ 0: handle, index }) => ({
        start: index,
        end: index + handle.length,
        rule: 'a handle',
        reading: read(handle),
        marked: true,
      }));
  }
  // Among other words, a longer run is more likely a phone number.
  const runs = findDigitRuns(text).filter(
    ({ digits, start }) => digits.length >= 3 && digits.length <= (start === 0 ? 10 : 8),
  );
  return runs.map(({ digits, ...span }) => ({ ...span, rule: 'a code', reading: read(digits), marked: false }));
}

/** Every e-mail address in a text, with its domain in lower case. */
export function findEmails({ raw, folded, vocabulary }: Text): Found[] {
  return [...folded.matchAll(EMAIL)].map(({ 0: words, index: start }) => {
    const [name = '', written = ''] = raw.slice(start, start + words.length).split('@');
    // In "kim@example.org.Thanks" the next sentence has run into the domain.
    const [, head, last = ''] = /^(.+\..+)\.([^.]+)$/.exec(written) ?? [];
    const overrun = head && (/^\p{Lu}\p{Ll}/u.test(last) || vocabulary.words('courtesy').fills(last.toLowerCase()));
    const domain = overrun ? head : written;
    const broken =
      /(?:\S[_-] ?| \.|[_-])$/.test(folded.slice(0, start)) || /\.\.|\.$/.test(name) || !/\.\p{L}{2,}$/u.test(domain);
    const reading = broken ? UNREAD : read(`${name}@${domain.toLowerCase()}`);
    return { start, end: start + name.length + 1 + domain.length, rule: 'an e-mail address', reading, marked: true };
  });
}
