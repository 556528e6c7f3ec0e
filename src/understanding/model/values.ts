import type { Situation } from '../../conversation/understanding.ts';
import { type Json, own, sameJson } from '../../json.ts';
import { covers, fold } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { ADDRESS_PARTS, type Field, type Reading } from '../../values/field.ts';
import { findValues } from '../../values/find.ts';
import { completeAddress } from '../../values/parsers/address.ts';
import { oneOf, possibleValues, prepare, read, type Text, UNREAD } from '../../values/parsers/found.ts';
import { tryType } from '../../values/parsers/project.ts';
import { readValue } from '../../values/read.ts';
import { showAnswer } from '../../values/show.ts';

const PARSED = ['number', 'integer', 'money', 'date', 'time', 'currency'];

function readAddress(written: string, field: Field): Reading {
  const given = written.split('|').map((part) => part.trim());
  if (given.length !== ADDRESS_PARTS.length) return UNREAD;
  const parts = Object.fromEntries(ADDRESS_PARTS.flatMap((part, at) => (given[at] ? [[part, given[at]]] : [])));
  return completeAddress(parts, field);
}

/** A value that a model wrote in its type's own form, whatever the locale. */
function readWritten(
  written: string,
  field: Field & { readonly value?: Json },
  { setting, types }: Situation,
): Reading {
  const project = own(types, field.type);
  if (project) return read(tryType(project, written, setting));
  if (secretKindOf(field)) return read(written);
  switch (field.type) {
    case 'yes/no':
      return read(/^(?:yes|true)$/i.test(written) ? true : /^(?:no|false)$/i.test(written) ? false : undefined);
    case 'number':
    case 'integer':
    case 'money':
      return /^-?\d{1,12}(?:\.\d+)?$/.test(written) ? read(Number(written)) : UNREAD;
    case 'date':
    case 'time':
      return read(written.replace(/^\d:/, '0$&'));
    case 'address':
      return readAddress(written, field);
    default:
      return readValue(written, { name: field.name, type: field.type }, setting, types);
  }
}

/** What a parser makes of the words that a model quoted, where they stand in the message. */
function readQuote(quote: string, field: Field, text: Text, { setting, types }: Situation): Reading {
  const words = fold(prepare(quote, setting).raw);
  const start = text.folded.indexOf(words);
  const found = words === '' || start < 0 ? [] : findValues(text, field, types);
  // A quote may be cut short: the "75" of "$750", or of "75 euros".
  const around =
    start === text.folded.lastIndexOf(words)
      ? found.find((each) => covers(each, { start, end: start + words.length }))
      : undefined;
  return around?.reading ?? readValue(quote, { ...field, listed: undefined }, setting, types);
}

/** A model's value for a field. Where a parser reads the quoted words whole and disagrees, it becomes a doubt. */
export function readModelValue(
  written: string,
  quote: string,
  field: Field,
  text: Text,
  situation: Situation,
): Reading {
  const { setting, types } = situation;
  const reading = readWritten(written.trim(), field, situation);
  if (reading.status !== 'read' || !PARSED.includes(field.type) || own(types, field.type)) return reading;
  const parsed = readQuote(quote || written, field, text, situation);
  if (parsed.status === 'doubt' && parsed.doubt.reason === 'other-currency') return parsed;
  const values = quote ? possibleValues(parsed) : [];
  if (values.length === 0 || values.some((value) => sameJson(value, reading.value))) return reading;
  return oneOf([reading.value, ...values].map((value) => ({ label: showAnswer(field, value, setting), value })));
}
