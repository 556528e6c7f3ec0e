import { isList, isObject, type Json, own, sameJson } from '../../json.ts';
import { isPhrase } from '../../language/phrases.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { hasRole } from '../../values/about.ts';
import type { Field, Setting } from '../../values/field.ts';
import { showAnswer, showValue } from '../../values/show.ts';
import { capitalised, inWords } from '../../words.ts';
import { evaluate } from '../../workflow/evaluate.ts';
import { parseExpression } from '../../workflow/expression.ts';
import type { Workflow } from '../../workflow/tree.ts';
import type { Call } from '../calls.ts';
import type { Draft } from '../draft.ts';
import type { Answer } from '../task.ts';
import { phrase } from './outbox.ts';

type Given = Pick<Answer, 'field' | 'value'>;

/** A value's own line breaks must not pass for lines of Heddle's. */
function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** What a workflow is for, in a customer's terms. */
export function titleOf({ name, title }: Pick<Workflow, 'name' | 'title'>): string {
  return title ?? capitalised(inWords(name));
}

/** The words that ask for one field. */
export function questionFor(draft: Draft, field: Field): string {
  return field.question ?? phrase(draft, 'askField', { name: inWords(field.name) });
}

/** How to answer a field, for a customer whose answer could not be read. */
export function hintFor(draft: Draft, field: Field): string | undefined {
  const custom = own(draft.context.types, field.type);
  const born = field.type === 'date' && hasRole(field, 'birth', draft.state.locale);
  const name = born ? 'hint.birthday' : `hint.${secretKindOf(field) ?? field.type}`;
  return custom ? custom.hint : isPhrase(name) ? phrase(draft, name) : undefined;
}

/** A line that says what a field holds. A yes or a no makes sense only beside its question. */
export function fieldLine({ name, type, question }: Field, shown: string): string {
  return `- ${oneLine(type === 'yes/no' && question ? question.replace(/(?<=\?)\s.*/s, '') : `${capitalised(inWords(name))}:`)} ${oneLine(shown)}`;
}

/** An answer as a sentence can name it. A bare count says nothing. */
export function inFewWords(draft: Draft, { field, value }: Given): string {
  const shown = showAnswer(field, value, draft.setting).replace(/[.\s]+$/, '');
  return /^\d{1,2}$/.test(shown) ? `${shown} (${inWords(field.name)})` : shown;
}

/** Answers as a list, for the customer to check. */
export function readBack(draft: Draft, answers: readonly Given[]): string | undefined {
  if (answers.length === 0) return undefined;
  const listed = answers.map(({ field, value }) => {
    const isOneOfSeveral =
      field.round && answers.some((other) => other.field.round && other.field.round !== field.round);
    const named = isOneOfSeveral ? { ...field, name: `${field.name} ${field.round}` } : field;
    return fieldLine(named, showAnswer(field, value, draft.setting));
  });
  return [phrase(draft, 'readBack'), ...listed].join('\n');
}

/** Whether a text has these words whole: "50" is not in "$500" or in "50.75". */
function hasWords(text: string, words: string): boolean {
  const [within, wanted] = [oneLine(text).toLowerCase(), oneLine(words).toLowerCase()];
  for (let at = wanted === '' ? -1 : within.indexOf(wanted); at >= 0; at = within.indexOf(wanted, at + 1)) {
    const joinsBefore =
      /(?:[\p{L}\d]|\d[.,])$/u.test(within.slice(Math.max(0, at - 2), at)) && /^[\p{L}\d]/u.test(wanted);
    const joinsAfter = /^(?:[\p{L}\d]|[.,]\d)/u.test(within.slice(at + wanted.length, at + wanted.length + 2));
    if (!joinsBefore && !joinsAfter) return true;
  }
  return false;
}

const FORMATS = new Map(
  Object.entries({ money: 'money(it)', number: 'money(it)', integer: 'money(it)', date: 'date(it)' }).map(
    ([type, source]) => [type, parseExpression(source, { line: 1, column: 1 })],
  ),
);

/** The ways in which a workflow's words can show a value, or one of the options that were chosen. */
function formsOf(field: Field, value: Json, setting: Setting): string[] {
  const { choices, type } = field;
  const format = FORMATS.get(type);
  const formatted = format ? [showValue(evaluate(format, { variables: { it: value }, setting }), setting)] : [];
  const whole = showAnswer(type === 'some of' ? { ...field, type: 'one of' } : field, value, setting);
  if (!choices || !isObject(value)) return [whole, showValue(value, setting), ...formatted];
  // An option is told from the others by its label, or by any text of that label which is its alone.
  const others = choices.flatMap((choice) =>
    isObject(choice.value) && !sameJson(choice.value, value) ? [choice.value] : [],
  );
  const telling = Object.entries(value).flatMap(([key, part]) =>
    typeof part === 'string' && hasWords(whole, part) && others.every((other) => other[key] !== part) ? [part] : [],
  );
  return [whole, ...telling];
}

/** Whether a customer who reads this text sees an answer's value in it. */
export function shows(text: string, { field, value }: Given, setting: Setting): boolean {
  if (typeof value === 'boolean') return false;
  // A record's label, such as "red, large, $20.00", may stand in the text piece by piece.
  const inPieces = (part: Json) =>
    showAnswer({ ...field, type: 'one of' }, part, setting)
      .split(', ')
      .every((piece) => hasWords(text, piece));
  const has = (part: Json) =>
    formsOf(field, part, setting).some((form) => hasWords(text, form)) ||
    (field.choices !== undefined && isObject(part) && inPieces(part));
  if (field.type === 'some of' && isList(value)) return value.every(has);
  if (field.type !== 'address' || !isObject(value)) return has(value);
  return Object.values(value).every((part) => part === null || part === '' || hasWords(text, String(part)));
}

/** What a tool does, by the first sentence of its description. */
function purposeOf({ context }: Draft, tool: string): string {
  const [sentence] = (own(context.tools, tool)?.description ?? '').trim().split(/(?<=[.!?])\s|\n/, 1);
  return sentence?.replace(/[.!]$/, '') || inWords(tool);
}

/** Every part of a value. Nothing that will be written is left out or cut short. */
function inFull(value: Json, setting: Setting): string {
  if (isList(value)) return value.map((item) => inFull(item, setting)).join(value.some(isObject) ? '; ' : ', ');
  if (!isObject(value)) return showValue(value, setting);
  return Object.entries(value)
    .map(([name, part]) => `${inWords(name)} ${inFull(part, setting)}`)
    .join(', ');
}

/** A call that a model has chosen, for the customer to agree to. Their own id is left out. */
export function describeCall(draft: Draft, { tool, args }: Pick<Call, 'tool' | 'args'>): string {
  const customer = own(draft.context.tools, tool)?.customer;
  const listed = Object.entries(args).flatMap(([name, value]) =>
    name === customer || value === null ? [] : fieldLine({ name, type: 'text' }, inFull(value, draft.setting)),
  );
  return [`${phrase(draft, 'aboutTo')} ${capitalised(purposeOf(draft, tool))}.`, ...listed].join('\n');
}

/** A write that has happened, in words that hold nothing but what the tool is for and the customer's own answers. */
export function describeWritten(draft: Draft, tool: string, answers: readonly Given[]): string {
  const details = answers.map(
    ({ field, value }) => `${inWords(field.name)}: ${oneLine(showAnswer(field, value, draft.setting))}`,
  );
  return details.length > 0 ? `${purposeOf(draft, tool)} (${details.join(', ')})` : purposeOf(draft, tool);
}
