import { type Json, own, sameJson } from '../json.ts';
import { secretKindOf } from '../secrets/fields.ts';
import { isHandle, secretLength } from '../secrets/handles.ts';
import { readIsoDate } from './calendar.ts';
import { takesAll, valuesOf } from './choices.ts';
import { readPhone } from './contact.ts';
import { onTopic, topicOf } from './cues.ts';
import type { Field, Reading, Setting, ValueTypes } from './field.ts';
import { findMentions } from './mentions.ts';
import { isListMarker } from './numbers.ts';
import { tryType } from './project-types.ts';
import { hasTag, indexesOf, MAX_READ_LENGTH, oneOf, scanOf, UNREAD } from './scan.ts';
import { labelOf } from './show.ts';
import { readStance } from './stance.ts';
import { readText, textKindOf } from './text.ts';
import { vocabularyOf } from './words/vocabulary.ts';

const TEN_DIGITS = /^(?:\d{3}[ .-]?|\(\d{3}\) ?)\d{3}[ .-]?\d{4}$/;

/** A yes or a no with at most a "please" or "thanks". */
export function readBareStance(text: string): boolean | undefined {
  return /^(?:yes|no)(?:,? (?:please|thanks|thank you))?[.!]?$/i.test(text) ? /^y/i.test(text) : undefined;
}

/** The commonest answers, which need no search: "yes", "50", a phone number, a currency, an ISO date, a handle or a whole label. */
export function readBare(text: string, field: Field, setting: Setting, types: ValueTypes): Json | undefined {
  if (field.partial !== undefined || own(types, field.type)) return undefined;
  if (isHandle(text) && secretKindOf(field)) return text;
  switch (field.type) {
    case 'yes/no':
      return readBareStance(text);
    case 'money':
    case 'number':
    case 'integer':
      return /^\d{1,12}$/.test(text) ? Number(text) : undefined;
    case 'phone':
      return TEN_DIGITS.test(text) ? readPhone(text.replace(/\D/g, ''), false, setting.locale) : undefined;
    case 'currency': {
      const named = vocabularyOf(setting.locale).tables.currencies.get(text.toLowerCase());
      return named !== undefined && /^[A-Z]{3}$/.test(named) ? named : undefined;
    }
    case 'date':
      return readIsoDate(text) === undefined ? undefined : text;
    case 'code':
      return /^\d{3,10}$/.test(text) || secretLength(text) ? text : undefined;
    case 'one of': {
      const said = text.toLowerCase();
      const named = field.choices?.filter((choice) => choice.label.toLowerCase() === said);
      return named?.length === 1 ? named[0]?.value : undefined;
    }
    case 'some of': {
      const { choices = [] } = field;
      // "1,3" would otherwise be one decimal number.
      const positions =
        /^\d+(?:,\d+)+$/.test(text) && !choices.some(({ label }) => /^\d/.test(label))
          ? text.split(',').map(Number)
          : [0];
      return positions.every((at) => choices[at - 1])
        ? choices.filter((_, at) => positions.includes(at + 1)).map(({ value }) => value)
        : undefined;
    }
    default:
      return undefined;
  }
}

/** What several readings of one field come to: a list for `some of`, the choice that fits them all, or else a doubt. */
export function combine(field: Field, readings: readonly Reading[]): Reading {
  const [first = UNREAD] = readings;
  const possible = readings.map(valuesOf);
  const blocked = readings.find((_, at) => possible[at]?.length === 0);
  if (blocked) return blocked;
  const among = (values: readonly Json[], value: Json) => values.some((each) => sameJson(each, value));
  const all = possible.flat().filter((value, at, values) => !among(values.slice(0, at), value));
  if (field.type === 'some of') {
    const picked = field.choices?.filter((choice) => among(all, choice.value)).map((choice) => choice.value) ?? [];
    const tie = readings.find((reading) => reading.status === 'doubt');
    // The answer to a narrower question would stand for the whole list, so a tie among several picks is asked afresh.
    if (tie) return readings.length === 1 ? tie : UNREAD;
    return picked.length > 0 ? { status: 'read', value: picked } : UNREAD;
  }
  if (readings.length < 2) return first;
  // Codes cannot be shown as options.
  if (field.type === 'code' && all.length > 1) return UNREAD;
  const shared = all.filter((value) => possible.every((values) => among(values, value)));
  const label = (value: Json) =>
    field.choices?.find((choice) => sameJson(choice.value, value))?.label ?? labelOf(value);
  return oneOf((shared.length > 0 ? shared : all).map((value) => ({ label: label(value), value })));
}

/** Reads a text that is one value of a field, or a plain answer that gives one. Anything more is left unread. */
export function readValue(text: string, field: Field, setting: Setting, types: ValueTypes): Reading {
  const said = text.trim();
  const project = own(types, field.type);
  const bare = project ? tryType(project, said, setting) : readBare(said, field, setting, types);
  if (bare !== undefined) return { status: 'read', value: bare };
  const isText = field.type === 'text' && !project;
  if (said.length > MAX_READ_LENGTH) {
    const free = isText && /description|other/.test(textKindOf(field, vocabularyOf(setting.locale)));
    return free ? { status: 'read', value: said } : UNREAD;
  }
  const scan = scanOf(said, setting);
  const topic = topicOf([], [field], scan.words);
  const whole = { from: 0, to: scan.tokens.length };
  const plain = isText ? readText(scan, whole, field, topic) : undefined;
  if (plain !== undefined) return { status: 'read', value: plain };
  if (field.type === 'yes/no' && !project) {
    const value = /^(?:true|false)$/.test(said)
      ? said === 'true'
      : readStance(scan, indexesOf(whole), { topic, question: field.question, strict: false });
    return value === undefined ? UNREAD : { status: 'read', value };
  }
  const mentions = findMentions(scan, { asking: [field], others: [], topic, types });
  const around = indexesOf(whole).filter(
    (at) => !mentions.some(({ from, to }) => at >= from && at < to) && !isListMarker(scan, at),
  );
  const framing = (at: number) =>
    hasTag(scan, at, 'yes', 'praise', 'filler', 'everyday', 'greeting', 'thanks', 'aside', 'all') ||
    (hasTag(scan, at, undefined, 'request', 'past', 'change') && onTopic(scan, at, topic));
  if (!around.every(framing)) return UNREAD;
  const readings = mentions.flatMap((mention) => mention.candidates.map((candidate) => candidate.reading));
  const choices = field.choices?.map((choice) => choice.value) ?? [];
  if (mentions.length > 0 || choices.length === 0) return combine(field, readings);

  const takesOnly =
    choices.length === 1 && readStance(scan, around, { topic, question: field.question, strict: false });
  if (!takesAll(scan, field) && !takesOnly) return UNREAD;
  return { status: 'read', value: field.type === 'some of' ? choices : (choices[0] ?? null) };
}
