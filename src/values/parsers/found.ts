import { canonical, type Json } from '../../json.ts';
import type { Words } from '../../language/language.ts';
import { fold, type Span } from '../../language/text.ts';
import { type Vocabulary, vocabularyFor } from '../../language/vocabulary.ts';
import type { Choice, Reading, Setting } from '../field.ts';

/** The longest text that is searched for values. A longer one can only be free text. */
export const MAX_READ_LENGTH = 2000;

/** Some words to be read, with all that reading them depends on. */
export interface Text {
  readonly raw: string;
  /** `raw` after `fold`. */
  readonly folded: string;
  readonly setting: Setting;
  readonly vocabulary: Vocabulary;
}

/** A value in a text. It is `unread` if it has the form of one and is none: "February 30". */
export interface Found extends Span {
  readonly reading: Reading;
  /** The name of the rule that found it. */
  readonly rule: string;
  /** Its form alone tells its type, as with "$50" but not "50". */
  readonly marked: boolean;
  /** The words could be split in another way, so this is never more than a guess. */
  readonly loose?: boolean;
}

export const UNREAD: Reading = { status: 'unread' };

/** Prepares words for the parsers. */
export function prepare(words: string, setting: Setting): Text {
  const raw = words
    .normalize('NFC')
    .replace(/[\u200b\ufeff\r]/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .trim();
  return { raw, folded: fold(raw), setting, vocabulary: vocabularyFor(setting.locale) };
}

/** Whether a text holds a phrase of one of some sets. */
export function says({ folded, vocabulary }: Text, ...sets: readonly (keyof Words)[]): boolean {
  return vocabulary.words(...sets).occursIn(folded);
}

/** A part of a text, as a text of its own. */
export function excerpt(text: Text, { start, end }: Span): Text {
  return prepare(text.raw.slice(start, end), text.setting);
}

/** A value as a reading, or `unread` for none. */
export function read(value: Json | undefined): Reading {
  return value === undefined ? UNREAD : { status: 'read', value };
}

/** The one value among some options, or a doubt between them. */
export function oneOf(options: readonly Choice[]): Reading {
  const distinct = [...new Map(options.map((option) => [canonical(option.value), option])).values()];
  if (distinct.length < 2) return read(distinct[0]?.value);
  return { status: 'doubt', doubt: { reason: 'ambiguous', options: distinct } };
}

/** The values that a reading may stand for. */
export function possibleValues(reading: Reading): readonly Json[] {
  if (reading.status === 'read') return [reading.value];
  return reading.status === 'doubt' && reading.doubt.reason === 'ambiguous'
    ? reading.doubt.options.map(({ value }) => value)
    : [];
}
