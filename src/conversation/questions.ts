import { type Json, own } from '../json.ts';
import type { Field } from '../values/field.ts';
import { holds, render } from '../workflow/evaluate.ts';
import { type Expression, variablesOf } from '../workflow/expression.ts';
import type { Asked, StepOf } from '../workflow/tree.ts';
import { expressionsOf } from '../workflow/walk.ts';
import { voidConsent } from './consent.ts';
import { type Draft, frameOf, log, nextSerial, nodeAt, placeOf, scopeOf, utter } from './draft.ts';
import { fieldOf, isOffered, questionFor, refusalOf } from './fields.ts';
import { bind, moveOn } from './frames.ts';
import { readEarly } from './reading/early.ts';
import { noteEarlyEnd } from './rewind.ts';
import { fieldsOf } from './situation.ts';
import type { Frame, Task, WaitOf } from './state.ts';

type Ask = StepOf<'ask'>;
type Question = WaitOf<'question'>;

function mentions(expression: Expression, names: readonly string[]): boolean {
  return variablesOf(expression).some((name) => names.includes(name));
}

/** The `Ask` at a line. */
export function askAt(draft: Draft, place: { readonly hash: string; readonly line: number }): Ask {
  const { step } = nodeAt(draft.context, place);
  if (step.kind !== 'ask') throw new Error(`Line ${place.line} asks nothing.`);
  return step;
}

/**
 * Why a step's rules refuse a value, if they do. A rule that compares two fields is applied once both are given,
 * whichever comes last.
 */
export function refusalAt(
  draft: Draft,
  step: Ask,
  frame: Frame,
  name: string,
  value: Json,
  missing: readonly string[],
): string | undefined {
  const scope = scopeOf(draft, frame, { [name]: value });
  const others = missing.filter((other) => other !== name);
  for (const asked of step.fields) {
    if (!asked.where || others.includes(asked.name) || mentions(asked.where.condition, others)) continue;
    if (asked.name !== name && (own(frame.variables, asked.name) ?? null) === null) continue;
    const refusal = refusalOf(draft, asked, scope);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

function describe(draft: Draft, task: Task, step: Ask, asked: Asked, missing: readonly string[], text: string): Field {
  const others = missing.filter((name) => name !== asked.name);
  const premature =
    others.length > 0 &&
    expressionsOf({ ...step, text: [], until: undefined, fields: [{ ...asked, where: undefined }] }).some((each) =>
      mentions(each, others),
    );
  return fieldOf(asked, premature ? undefined : scopeOf(draft, frameOf(task)), step.grouped ? undefined : text);
}

/** Takes a value for a field of the open question. Says why and returns false when a rule refuses it. */
export function accept(
  draft: Draft,
  task: Task,
  wait: Question,
  name: string,
  value: Json,
  source: 'asked' | 'early',
): boolean {
  const frame = frameOf(task);
  const field = wait.fields.find((each) => each.name === name);
  if (!field || !isOffered(field, value)) return false;
  const refusal = refusalAt(
    draft,
    askAt(draft, frame),
    frame,
    name,
    value,
    wait.fields.map((each) => each.name),
  );
  const { partial: _, ...whole } = field;
  if (refusal !== undefined) {
    utter(draft, { text: refusal });
    wait.fields = wait.fields.map((each) => (each === field ? whole : each));
    return false;
  }
  log(draft, 'answer', { ...placeOf(draft, task), name, value, source });
  bind(draft, task, name, value);
  const answer = {
    serial: nextSerial(draft),
    frame: frame.id,
    hash: frame.hash,
    line: frame.line,
    field: whole,
    value,
  };
  task.answers = [...task.answers.filter((other) => other.field.name !== name), answer];
  wait.fields = wait.fields.filter((each) => each !== field);
  return true;
}

/** After some fields were given: goes on if that is enough, and else asks for the next one. */
export function askTheRest(draft: Draft, task: Task, wait: Question): void {
  const frame = frameOf(task);
  const step = askAt(draft, frame);
  const missing = wait.fields.map((field) => field.name);
  if (missing.length === 0 || (step.until && isEnough(draft, frame, step.until, missing))) {
    if (missing.length > 0) noteEarlyEnd(draft, task, step);
    moveOn(draft, task);
    return;
  }
  wait.fields = step.fields.flatMap((asked) => {
    const before = wait.fields.find((field) => field.name === asked.name);
    return before ? [{ ...before, ...describe(draft, task, step, asked, missing, wait.text) }] : [];
  });
  const [first] = wait.fields;
  if (first) wait.text = questionFor(draft, first);
  wait.due = true;
  wait.saidAt = undefined;
}

function isEnough(draft: Draft, frame: Frame, until: Expression, missing: readonly string[]): boolean {
  try {
    return holds(until, scopeOf(draft, frame));
  } catch (error) {
    // It cannot be decided before the fields that it reads are given.
    if (mentions(until, missing)) return false;
    throw error;
  }
}

/** A value for this field that the customer has already given. Each is used once. */
function takeEarly(draft: Draft, task: Task, field: Field): Json | undefined {
  const frame = frameOf(task);
  const { [field.name]: _, ...others } = task.early;
  const given = own(task.early, field.name);
  task.early = others;
  const kept = task.kept.find((answer) => answer.field.name === field.name);
  task.kept = task.kept.filter((answer) => answer !== kept);
  if (given !== undefined) return given;
  if (kept?.hash === frame.hash && kept.line === frame.line && kept.field.question === field.question)
    return kept.value;
  const contact = field.type === 'phone' || field.type === 'email';
  if (task.request === '' || kept || (task.role === 'verify' && !contact)) return undefined;
  if (task.answers.some((answer) => answer.field.name === field.name)) return undefined;
  const rivals = fieldsOf(draft.context.workflows.pinned(frame.hash)).map((each) => each.field);
  const found = readEarly(
    task.request,
    field,
    rivals.filter((rival) => rival.name !== field.name),
    draft.setting,
    draft.context.types,
  );
  if (found) task.request = found.rest;
  return found?.value;
}

/** Starts an `Ask`, which needs no words when all its values were given early. */
export function ask(draft: Draft, task: Task, step: Ask): void {
  const frame = frameOf(task);
  const text = render(step.text, scopeOf(draft, frame));
  const names = step.fields.map((asked) => asked.name);
  const fields = step.fields.map((asked) => describe(draft, task, step, asked, names, text));
  if (step.grouped) for (const name of names) bind(draft, task, name, null);
  const wait: Question = { kind: 'question', text, fields, due: true };
  task.wait = wait;
  let taken = false;
  for (const field of fields) {
    if (field.type !== 'code') voidConsent(task, field.name);
    const value = takeEarly(draft, task, field);
    if (value !== undefined && accept(draft, task, wait, field.name, value, 'early')) taken = true;
    else task.answers = task.answers.filter((answer) => answer.field.name !== field.name);
  }
  if (taken) askTheRest(draft, task, wait);
}
