import { isList, isObject, type Json, type JsonObject, own } from '../../../json.ts';
import { hasRole } from '../../../values/about.ts';
import { readValue } from '../../../values/read.ts';
import { customerOf, groupBy, type RecordedCall, type Run, shareOf, valueKey } from '../../run.ts';
import { type Exchange, exchangesOf, type Reader } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { quoted } from '../draft.ts';
import { phraseOf } from './wording.ts';

/** Places, people and references are never a closed set, however few were seen. */
const OPEN_ROLES = ['place', 'recipient', 'ownName', 'firstName', 'lastName', 'reference'] as const;

/** A value that an argument had, and the message that gave it, if one did. */
export interface Sample {
  readonly run: Run;
  readonly value: Json;
  readonly exchange?: Exchange;
}

/** The type of an asked value. */
export type AnswerType = { readonly name: string; readonly options?: readonly string[] };

/** The most options that a question is given. */
export const MAX_OPTIONS = 8;
const MONEY = /\b(?:amount|price|total|fee|cost|balance|payment|sum|deposit|limit|budget|income)\b/;
const WHOLE = /\b(?:id|count|quantity|qty|number|num|age|year|days|nights|guests|seats|passengers)\b/;
const REQUEST = /^(?:please|kindly|tell me|give me|describe|enter|provide|choose)\b/i;
const NOT_SECRET = /\b(?:zip|postal|post|promo|discount|coupon|country|area|airport|currency|product|sort|reason)\b/;

/** Whether an argument's name says that it is a one-time code or a PIN. */
export function namesSecret(name: string): boolean {
  return /\b(?:code|otp|pin|passcode|token)\b/.test(phraseOf(name)) && !NOT_SECRET.test(phraseOf(name));
}

/** Whether some words name an amount of money. */
export function isMoney(words: string): boolean {
  return MONEY.test(words) && !/\b(?:id|method|type|status|date|reference|plan)$/.test(words);
}

/** The argument of a call, with the customer's latest message before it that gives its value. */
export function sampleOf(run: Run, call: RecordedCall, name: string, reader: Reader): Sample {
  const value = own(call.args, name) ?? null;
  const giving = exchangesOf(run).filter(({ at, reply }) => at < call.at && reader.gives(reply, value, run));
  // A yes often repeats the value, so the message that first gave it is the answer.
  const exchange = giving.findLast(({ reply }) => reader.valuesIn(reply, 'yes/no', run).length === 0) ?? giving[0];
  return { run, value, exchange };
}

/** The schema of one argument of a tool, or an empty one. */
export function schemaOf({ tools }: Sources, tool: string, name: string): JsonObject {
  const properties = own(tools, tool)?.input?.properties;
  const schema = isObject(properties) ? own(properties, name) : undefined;
  return isObject(schema) ? schema : {};
}

/** The few values that nearly all the samples have, each of them for several customers. */
export function closedSetOf(samples: readonly Pick<Sample, 'run' | 'value'>[]): string[] | undefined {
  const groups = [...groupBy(samples, ({ value }) => valueKey(value)).values()];
  const shared = groups.filter((group) => new Set(group.map(({ run }) => customerOf(run))).size > 1);
  const covered = shared.flat().length;
  if (shared.length < 2 || shared.length > MAX_OPTIONS || covered < 0.9 * samples.length) return undefined;
  return covered >= 3 * shared.length ? shared.map((group) => String(group[0]?.value)).sort() : undefined;
}

function numberType(words: string, samples: readonly Sample[], schema: JsonObject): string {
  if (schema.type === 'integer') return 'integer';
  if (WHOLE.test(words) && samples.every(({ value }) => Number.isInteger(value))) return 'integer';
  const priced = shareOf(samples, ({ exchange }) => /\p{Sc}|dollar|euro|pound/iu.test(exchange?.reply ?? ''));
  return MONEY.test(words) || priced > 0.5 ? 'money' : 'number';
}

/** The type to ask for an argument by: the narrowest whose reader gives back the recorded values. */
export function typeOf(name: string, all: readonly Sample[], schema: JsonObject, { setting }: Reader): AnswerType {
  const given = all.filter(({ exchange }) => exchange);
  const samples = (given.length > 0 ? given : all).filter(({ value }) => value !== null);
  const most = (test: (value: Json) => unknown) => shareOf(samples, ({ value }) => test(value)) >= 0.8;
  const words = phraseOf(name);
  const listed = isObject(schema.items) ? schema.items.enum : schema.enum;
  if (isList(listed) && listed.every((option) => typeof option === 'string'))
    return { name: schema.items ? 'some of' : 'one of', options: listed };
  if (most((value) => typeof value === 'boolean')) return { name: 'yes/no' };
  if (most(isList)) {
    const options = closedSetOf(
      samples.flatMap(({ run, value }) => [value].flat().map((item) => ({ run, value: item }))),
    );
    if (options) return { name: 'some of', options };
  }
  if (most((value) => isObject(value) && 'street' in value)) return { name: 'address' };
  const numeric = schema.type === 'number' || schema.type === 'integer';
  const readsAs = (type: string) =>
    most((value) => {
      const reading = readValue(String(value), { name, type }, setting, {});
      return reading.status === 'read' && String(reading.value) === String(value);
    });
  if (!numeric && namesSecret(name) && most((value) => /^\d{3,10}$|^⟦/.test(String(value)))) return { name: 'code' };
  if (!numeric && /\b(?:phone|mobile|telephone|cell)\b/.test(words) && readsAs('phone')) return { name: 'phone' };
  if (numeric || (schema.type !== 'string' && shareOf(samples, ({ value }) => typeof value === 'number') > 0.5))
    return { name: numberType(words, samples, schema) };
  const plain = ['date', 'time', 'email', ...(words.includes('currency') ? ['currency'] : [])].find(readsAs);
  if (plain) return { name: plain };
  const isNamed = OPEN_ROLES.some((role) => hasRole({ name, type: 'text' }, role, setting.locale));
  const isOpen = isNamed || !most((value) => /^[\p{L}_ -]{1,40}$/u.test(String(value)));
  const options = isOpen ? undefined : closedSetOf(samples);
  return options ? { name: 'one of', options } : { name: 'text' };
}

/** A type as an `Ask` step has it. */
export function printType({ name, options }: AnswerType): string {
  if (!options) return name;
  const printed = options.map((option) =>
    /^(?!or )\w+(?:[ -]\w+)*$/.test(option) ? option : quoted(option.replace(/[{}]/g, '$&$&')),
  );
  return `${name} ${printed.join(', ')}`;
}

/** The usual wording of a question if it invites an answer of this type, or else a plain one. */
export function questionFor(name: string, type: AnswerType, usual: string | undefined): string {
  const invitesYes = /^(?:would|do|did|are|is|shall|should) (?!.*\bor\b)/i.test(usual ?? '');
  if (usual?.endsWith('?') && (type.name === 'yes/no' || !invitesYes)) return usual;
  if (usual && REQUEST.test(usual)) return usual;
  const words = phraseOf(name.replace(/^(?:is|the|to)_/, ''));
  if (type.name === 'yes/no') return `${words.replace(/^./, (first) => first.toUpperCase())}: yes or no?`;
  return type.options ? `Which ${words}?` : `What is the ${words}?`;
}
