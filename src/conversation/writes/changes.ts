import { isList, type Json, type JsonObject, own, sameJson } from '../../json.ts';
import { render } from '../../workflow/evaluate.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import { type Draft, nodeAt } from '../draft.ts';
import { type Agreement, type Answer, type Basis, frameOf, type Task, type Write } from '../task.ts';
import { testedBy, union, variablesRead } from './sources.ts';

/** All that the check may look at. It changes none of it. */
export type Surroundings = Pick<Draft, 'context' | 'setting' | 'now'>;

/** A value that has taken the place of one that was agreed to. A model's argument is no answer, and has no `serial`. */
export type Change = Pick<Answer, 'field' | 'value'> & { readonly was: Json; readonly serial?: number };

/** Two answers of one of these types are too often about different things for one to stand in for the other. */
const UNSPECIFIC = new Set(['text', 'yes/no']);

/** Whether a later answer has taken the place of one that an agreement stood on. */
function replaces({ context }: Surroundings, write: Write, { standing }: Agreement, old: Basis, next: Answer): boolean {
  // A loop may gather one answer in each round, and a workflow that is run twice gives two.
  const bothFeed = write.sources.includes(old.serial);
  if (next.hash === old.hash && next.field.name === old.name)
    return !bothFeed || (next.frame === old.frame && nodeAt(context, old).loop === undefined);
  // Under another name, it is a value of the same kind that the write takes instead of the one that was shown.
  if (bothFeed || !old.shown || standing !== 'open' || !write.sources.includes(next.serial)) return false;
  const { type, choices } = next.field;
  if (type !== old.type || UNSPECIFIC.has(type)) return false;
  const [first = null] = isList(old.value) ? old.value : [old.value];
  return !choices || choices.some(({ value }) => sameJson(value, first));
}

/** The answers that an agreement stood on and that have changed since, by a correction or by being asked anew. */
export function changedAnswers(around: Surroundings, task: Task, write: Write, agreement: Agreement): Change[] {
  const feeds = union(write.sources, testedBy(task));
  const newest = Math.max(0, ...agreement.basis.map(({ serial }) => serial));
  const later = task.answers.filter(({ serial }) => serial > newest && feeds.includes(serial));
  return agreement.basis.flatMap((old) => {
    const matters = old.shown || feeds.includes(old.serial);
    const now =
      later.findLast((next) => replaces(around, write, agreement, old, next)) ??
      (matters ? task.answers.find(({ serial }) => serial === old.serial) : undefined);
    if (!now || sameJson(now.value, old.value)) return [];
    return [{ serial: now.serial, field: now.field, value: now.value, was: old.value }];
  });
}

/**
 * The changes to an approval of a write that a model chose: those of the answers, and wherever its arguments depart from
 * what the approver would be shown. They cannot be traced, only compared.
 */
export function withChangedArguments(
  { call: { args } }: Write,
  { basis }: Agreement,
  changes: readonly Change[],
): Change[] {
  const given = Object.values(args);
  const changeOf = (old: Basis) => changes.find(({ was }) => sameJson(was, old.value));
  const shown = basis.filter((old) => old.shown).map((old) => ({ ...old, now: changeOf(old)?.value ?? old.value }));
  const isShown = (value: Json) => shown.some(({ now }) => String(now) === String(value));
  const departures = shown.flatMap(({ name, type, value: was, now }) => {
    if (typeof now === 'object' || given.some((value) => String(value) === String(now))) return [];
    const other =
      typeof now === 'number' ? given.find((value) => typeof value === 'number' && !isShown(value)) : undefined;
    const value = own(args, name) ?? other;
    return value === undefined ? [] : [{ field: { name, type }, value, was }];
  });
  return [...departures, ...changes.filter(({ was }) => !departures.some((each) => sameJson(each.was, was)))];
}

/** The variables that an agreement's words read, as they are now. */
export function valuesNow(task: Task, { step }: Agreement, changes: readonly Change[]): JsonObject {
  const live = task.frames.find(({ id }) => id === step?.frame)?.variables;
  const entries = Object.entries(step?.values ?? {}).map(([name, then]) => {
    const now = live?.[name] ?? then;
    const change = changes.find(
      ({ was, serial }) => sameJson(was, now) || (serial === undefined && sameJson(was, then)),
    );
    return [name, change?.value ?? now] as const;
  });
  return Object.fromEntries(entries);
}

/** An agreement's words with today's values in them. */
export function wordsNow(around: Surroundings, task: Task, agreement: Agreement, changes: readonly Change[]): string {
  const step = agreement.step && nodeAt(around.context, agreement.step).step;
  if (step?.kind !== 'confirm' && step?.kind !== 'ask-team') return agreement.text;
  try {
    return render(step.text, { variables: valuesNow(task, agreement, changes), setting: around.setting });
  } catch (error) {
    if (error instanceof ExpressionError) return agreement.text;
    throw error;
  }
}

/** Whether an agreement's words have to read today as they did, whatever changed them: an answer, a `Set` or a call. */
export function wordsMustHold({ context }: Surroundings, task: Task, { step, standing }: Agreement): boolean {
  if (!step || standing !== 'open' || !task.frames.some(({ id }) => id === step.frame)) return false;
  if (nodeAt(context, step).loop === undefined) return true;
  // In a loop, the variables that it showed may belong to a later round by now.
  const frame = frameOf(task);
  const read = frame.id === step.frame ? variablesRead(nodeAt(context, frame).step) : [];
  return read.some((name) => name !== 'customer_id' && Object.hasOwn(step.values, name));
}
