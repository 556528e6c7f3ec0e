import { isList, isObject, type Json, own } from '../../json.ts';
import { shows } from '../speech/showing.ts';
import type { Agreement, Write } from '../task.ts';
import { type Surroundings, valuesRead } from './changes.ts';

type Plain = string | number;

function plainParts(value: Json): Plain[] {
  if (isList(value)) return value.flatMap(plainParts);
  if (isObject(value)) return Object.values(value).flatMap(plainParts);
  return typeof value === 'string' || typeof value === 'number' ? [value] : [];
}

const isNumeric = (value: Plain) => typeof value === 'number' || /^-?\d+(\.\d+)?$/.test(value);
const same = (a: Plain, b: Plain) => (isNumeric(a) && isNumeric(b) ? Number(a) === Number(b) : a === b);

/**
 * Whether a model's call departs from what an approver was shown: it lacks a value that they saw, and has one of that kind
 * which they did not. A model's arguments cannot be traced, only compared.
 */
export function departsFrom({ context, setting }: Surroundings, { call }: Write, { step, text }: Agreement): boolean {
  const customer = own(context.tools, call.tool)?.customer;
  const given = Object.entries(call.args).flatMap(([name, value]) => (name === customer ? [] : plainParts(value)));
  const known = step ? plainParts(valuesRead(step)) : [];
  const typeOf = (value: Plain) =>
    typeof value === 'number' ? 'money' : /^\d{4}-\d\d-\d\d$/.test(value) ? 'date' : 'text';
  const seen = known.filter((value) => shows(text, { field: { name: '', type: typeOf(value) }, value }, setting));
  const missing = seen.filter((value) => !given.some((each) => same(each, value)));
  // The id of a record that they were shown is no news, but another of its figures is.
  const unseen = given.filter((value) => !(isNumeric(value) ? seen : known).some((each) => same(each, value)));
  return missing.some((value) => unseen.some((each) => isNumeric(each) === isNumeric(value)));
}
