import { type Json, own } from '../json.ts';
import { ADDRESS_PARTS, findAddress, findAddressParts, spellingOf } from './address.ts';
import { readIsoDate } from './calendar.ts';
import { findChoices, optionsOf, valuesOf } from './choices.ts';
import { findCodes, findEmails, findPhones } from './contact.ts';
import { findCounts } from './counts.ts';
import { asksAboutPast, isBirthday, mentionsAny, type Topic } from './cues.ts';
import { findDates, type Outlook } from './dates.ts';
import type { Field, Reading, Setting, ValueTypes } from './field.ts';
import { findAmounts, findCurrencies, findCurrencyWords } from './money.ts';
import { findNames, findReferences } from './names.ts';
import { findNumerals } from './numbers.ts';
import { findProjectValues } from './project-types.ts';
import { type Found, overlap, type Scan, type Span, says, scanOf, textOf } from './scan.ts';
import { findLabelledStance } from './stance.ts';
import { findLabelled, textKindOf } from './text.ts';
import { findHalfOfDay, findTimes } from './times.ts';

/** What some words would give a field. */
export interface Candidate {
  readonly field: Field;
  readonly reading: Reading;
  /** Whether the words are of the field's type by their form or their label, and not merely could be. */
  readonly sure: boolean;
}

/** A value in a message, with each field that it could be for. A date or amount that no field wants has none. */
export interface Mention extends Span {
  readonly candidates: readonly Candidate[];
}

/** What is looked for in a message. */
export interface Search {
  readonly asking: readonly Field[];
  /** Fields that are not asked for now. Those that were answered carry their value. */
  readonly others: readonly (Field & { readonly value?: Json })[];
  readonly question?: string | undefined;
  readonly topic: Topic;
  readonly types: ValueTypes;
}

/** A message with more words and numbers than this is not searched for values. */
const MAX_SEARCHED_TOKENS = 150;

const read = (value: Json): Reading => ({ status: 'read', value });

/** The values that need no field to be recognised. */
function typedIn(scan: Scan, outlook: Outlook) {
  const numerals = findNumerals(scan);
  const currencies = findCurrencyWords(scan);
  return {
    numerals,
    currencies,
    amounts: findAmounts(scan, numerals, currencies),
    dates: findDates(scan, numerals, outlook),
    times: findTimes(scan, numerals),
  };
}

type Typed = ReturnType<typeof typedIn>;

function valuesIn(text: string, setting: Setting): Json[] {
  const { amounts, dates, times } = typedIn(scanOf(text, setting), { direction: 'either' });
  return [...amounts, ...dates, ...times].flatMap((found) => (found.sure ? valuesOf(found.reading) : []));
}

function outlookOf(scan: Scan, field: Field, search: Search): Outlook {
  const question = field.question ?? search.question;
  if (isBirthday(field, scan.words)) return { direction: 'birth' };
  if (asksAboutPast(question, scan.words)) return { direction: 'past' };
  const start = search.others.findLast(
    (other) => other !== field && other.type === 'date' && typeof other.value === 'string',
  );
  const after = start && mentionsAny(field.name, 'ending', scan.words) ? readIsoDate(String(start.value)) : undefined;
  const looksBack = says(scan, 'past') && !mentionsAny(question, 'intent', scan.words);
  return { direction: looksBack ? 'either' : 'future', ...(after === undefined ? {} : { after }) };
}

function findFor(scan: Scan, field: Search['others'][number], typed: Typed, search: Search): Found[] {
  const asked = search.asking.includes(field);
  const project = own(search.types, field.type);
  if (project) return findProjectValues(scan, project, search.topic);
  switch (field.type) {
    case 'number':
    case 'integer':
      return findCounts(scan, typed.numerals, field, asked);
    case 'money':
      return typed.amounts;
    case 'currency':
      return findCurrencies(scan, typed.currencies);
    case 'date':
      return typed.dates.length === 0 ? [] : findDates(scan, typed.numerals, outlookOf(scan, field, search));
    case 'time':
      return [...findHalfOfDay(scan, optionsOf(field.partial)), ...typed.times];
    case 'yes/no':
      return asked && search.asking.length > 1 ? findLabelledStance(scan, field) : [];
    case 'phone':
      return findPhones(scan);
    case 'email':
      return findEmails(scan);
    case 'card':
    case 'secret':
    case 'code':
      return findCodes(scan);
    case 'address':
      return findAddress(scan, field.partial ?? field.value, asked);
    case 'text': {
      const labelled = findLabelled(scan, field, [...search.asking, ...search.others]).map((span) => ({
        ...span,
        sure: true,
      }));
      const references =
        textKindOf(field, scan.words) === 'reference'
          ? findReferences(scan).map((span) => ({ ...span, sure: false }))
          : [];
      return [...labelled, ...references].map((found) => ({ ...found, reading: read(textOf(scan, found)) }));
    }
    default:
      return [];
  }
}

type Entry = Found & { readonly field?: Field };

/** Text fields that are named for the parts of an address take their parts from an address in any form. */
function addressEntries(scan: Scan, search: Search): Entry[] {
  const partOf = (field: Field) =>
    ADDRESS_PARTS.find(
      (part) =>
        field.type === 'text' &&
        field.name
          .replace(/^(?:zip|postcode|postal_code)$/, 'zip_code')
          .replace(/_address$/, '')
          .endsWith(part),
    );
  const fields = [...search.asking, ...search.others].filter(partOf);
  if (fields.length < 3 || !search.asking.some(partOf)) return [];
  const missing = search.asking.flatMap((field) => partOf(field) ?? []);
  return findAddressParts(scan, missing.length > 1 ? missing : []).flatMap((part) => {
    const field = fields.find((each) => partOf(each) === part.part);
    return field && part.to > part.from
      ? [{ from: part.from, to: part.to, field, reading: read(spellingOf(scan, part)), sure: true }]
      : [];
  });
}

/** Keeps the longest of the entries that overlap, and gathers those with the same extent. */
function gather(scan: Scan, entries: readonly Entry[], mentions: (Span & { candidates: Candidate[] })[]): void {
  for (const { from, to, field, reading, sure } of entries.toSorted((a, b) => b.to - b.from - (a.to - a.from))) {
    // "One moment" holds no number, and "good morning" no time.
    const phrase = scan.phrases[from];
    if (phrase && phrase.to >= to && phrase.to - phrase.from > to - from && phrase.tag !== 'none') continue;
    const met = mentions.find((mention) => overlap(mention, { from, to }));
    const mention = met ?? { from, to, candidates: [] };
    if (!met) mentions.push(mention);
    const same = mention.from === from && mention.to === to;
    if (same && field && !mention.candidates.some((each) => each.field === field))
      mention.candidates.push({ field, reading, sure });
  }
}

/** In "tonight at 8" and "8 this evening", the words that settle the hour also give the day, which keeps them. */
function besideDates({ times, dates }: Typed): Found[] {
  return times.map((time) => {
    const inside = dates.filter(({ sure, from, to }) => sure && to - from < time.to - time.from);
    const from = inside.find((date) => date.from === time.from)?.to ?? time.from;
    return { ...time, from, to: inside.find((date) => date.to === time.to)?.from ?? time.to };
  });
}

/** Every value in a message, in order and without overlaps, with the fields that each could be for. */
export function findMentions(scan: Scan, search: Search): Mention[] {
  const fields = [...search.asking, ...search.others];
  if (scan.tokens.length > MAX_SEARCHED_TOKENS) return [];
  const found = typedIn(scan, { direction: 'future' });
  const dated = ['date', 'time'].every((type) => search.asking.some((field) => field.type === type));
  const typed = dated ? { ...found, times: besideDates(found) } : found;
  const values = [...typed.amounts, ...typed.dates, ...typed.times];
  const clues = {
    numerals: typed.numerals,
    valuesIn: (text: string) => (/\d|day\b/i.test(text) ? valuesIn(text, scan.setting) : []),
  };
  const entries: Entry[] = fields.flatMap((field) => {
    const offered = search.asking.includes(field);
    const picks = field.choices ?? optionsOf(field.partial);
    // A label such as "3 March" is also matched when the customer means last March.
    const seen =
      field.choices && typed.dates.length > 0
        ? [...values, ...findDates(scan, typed.numerals, { direction: 'either' })]
        : values;
    const chosen = picks.length > 0 ? findChoices(scan, field, { ...clues, offered, typed: seen }) : [];
    const direct = findFor(scan, field, typed, search);
    return [...chosen, ...direct].map((found) => ({ ...found, field }));
  });
  const mentions: (Span & { candidates: Candidate[] })[] = [];
  const parts = addressEntries(scan, search);
  gather(scan, parts, mentions);
  const free = [...entries, ...values.filter((found) => found.sure)].filter(
    (entry) => !parts.some((part) => overlap(part, entry)),
  );
  gather(scan, free, mentions);
  const named = fields.filter(
    (field) =>
      field.type === 'text' && !own(search.types, 'text') && /person|place/.test(textKindOf(field, scan.words)),
  );
  const taken = (at: number) => mentions.some((mention) => at >= mention.from && at < mention.to);
  for (const span of named.length > 0 ? findNames(scan, search.topic, taken) : []) {
    mentions.push({
      ...span,
      candidates: named.map((field) => ({ field, reading: read(textOf(scan, span)), sure: false })),
    });
  }
  return mentions.sort((a, b) => a.from - b.from);
}
