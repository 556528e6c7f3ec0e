import { isList, isObject, type Json, own } from '../../../json.ts';
import type { Project } from '../../../runtime/project.ts';
import type { Field, Setting } from '../../../values/field.ts';
import { distinct } from './candidates.ts';
import { dayAfter } from './samples.ts';

const MAX_SAMPLES = 4;
const MAX_WORDS = 3;

const USUAL: Readonly<Record<string, readonly Json[]>> = {
  'yes/no': [true, false],
  number: [10, 1, 100],
  integer: [2, 1, 100],
  money: [25, 1, 100],
  date: [dayAfter(14), dayAfter(0), dayAfter(-14)],
  time: ['14:30', '11:15'],
  phone: ['+12025550123', '+12025550187'],
  email: ['sam@example.com', 'alex@example.org'],
  code: ['135790', '1357'],
  card: ['4111111111111111', '378282246310005'],
  secret: ['Sample-pass-2468', 'Pw7#k'],
  address: [{ street: '12 Elm Street', city: 'Dayton', state: 'OH', zip_code: '45402', country: 'USA' }],
};

/** Texts that are tried on a project's own type, after those in its hint and in the project's samples. */
const GUESSES = ['A1234567', '12345678', 'AB-1234', 'ABC123', 'ABC', '12345', '1234567890'];

function phrasesIn(text: string): string[] {
  const words = text.split(/\s+/).map((word) => word.replace(/^[("“]|[.,;:!?)"”]+$/g, ''));
  return words.flatMap((_, start) =>
    Array.from({ length: MAX_WORDS }, (_, more) => words.slice(start, start + more + 1).join(' ')),
  );
}

/** Answers that a customer could give to a field that has no choices, the most ordinary first. */
export function createAnswers(
  { config, settings, workflows }: Project,
  setting: Setting,
): (field: Field) => readonly Json[] {
  const read = new Map<string, Json[]>();
  const said = [
    ...(config.samples ?? []).flatMap(({ says = [] }) => says),
    ...workflows.flatMap(({ examples }) => examples),
  ];
  return ({ type, name }) => {
    const custom = own(settings.types, type);
    if (!custom) {
      if (type === 'currency') return distinct([setting.currency, 'EUR', 'USD']);
      return own(USUAL, type) ?? (/name/i.test(name) ? ['Sam Rivera', 'Alex Chen'] : ['Sample words', 'Other words']);
    }
    if (!read.has(type)) {
      const texts = new Set([...[custom.hint ?? '', ...said].flatMap(phrasesIn), ...GUESSES]);
      // Words with a letter come first, since a reader of ids may also accept a sample's one-time code.
      const usable = [...texts].filter((text) => custom.read(text, setting) !== undefined);
      read.set(type, usable.sort((a, b) => Number(/^\d+$/.test(a)) - Number(/^\d+$/.test(b))).slice(0, MAX_SAMPLES));
    }
    return read.get(type) ?? [];
  };
}

/** A value as a customer would type it. */
export function typed(value: Json, { locale }: Setting): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return value.toLocaleString(locale, { useGrouping: false, maximumFractionDigits: 6 });
  return isList(value) || isObject(value) ? Object.values(value).join(', ') : String(value ?? '');
}
