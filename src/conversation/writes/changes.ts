import { type Json, own, sameJson } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import type { Field } from '../../values/field.ts';
import { render } from '../../workflow/evaluate.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { type Draft, nodeAt } from '../draft.ts';
import type { Agreement, Answer, AskedAt, Basis, Rebinding, Sources, Task, Write } from '../task.ts';
import { sourcesOf, testedBy, union, variablesRead } from './sources.ts';

/** All that the check may look at. It changes none of it. */
export type Surroundings = Pick<Draft, 'context' | 'setting' | 'now'>;

/** A value that has taken the place of one that an agreement stood on. `serial` is that of its binding. */
export type Change = { readonly old: Basis; readonly serial: number; readonly field: Field; readonly value: Json };

/** The step of an agreement as it would ask now: with the variables bound since, and the changed values in their places. */
export function restated(task: Task, { step, at }: Agreement, changes: readonly Change[]): AskedAt | undefined {
  if (!step) return undefined;
  const frame = task.frames.find(({ id }) => id === step.frame);
  const read = Object.entries(step.read).map(([name, then]) => {
    const rebound = frame !== undefined && (own(frame.bindings, name) ?? 0) > at;
    const { value, sources } = rebound
      ? { value: own(frame.variables, name) ?? null, sources: sourcesOf(frame, [name]) }
      : then;
    // A variable that holds the old value itself, such as the input of a `Run`, stands for the new one.
    const change = changes.find(
      ({ old }) => sources.includes(old.serial) && old.value !== undefined && sameJson(old.value, value),
    );
    return [name, change ? { value: change.value, sources: [change.serial] } : { value, sources }] as const;
  });
  return { ...step, read: Object.fromEntries(read) };
}

/** The variables that a step's words read. */
export function valuesRead({ read }: AskedAt): Record<string, Json> {
  return Object.fromEntries(Object.entries(read).map(([name, { value }]) => [name, value]));
}

/** An agreement's words with today's values in them. */
export function wordsNow(around: Surroundings, task: Task, agreement: Agreement, changes: readonly Change[]): string {
  const asked = restated(task, agreement, changes);
  const step = asked && nodeAt(around.context, asked).step;
  if (!asked || (step?.kind !== 'confirm' && step?.kind !== 'ask-team')) return agreement.text;
  try {
    return render(step.text, { variables: valuesRead(asked), setting: around.setting });
  } catch (error) {
    if (error instanceof ExpressionError) return agreement.text;
    throw error;
  }
}

/** The latest answer among some sources that was given after an agreement. */
function answerSince(task: Task, { at }: Agreement, sources: Sources): Answer | undefined {
  return task.answers.findLast(({ serial }) => serial > at && sources.includes(serial));
}

/** Whether a loop gathers the old value and the new one alike for the write, so that neither takes the other's place. */
function isGathered({ context }: Surroundings, task: Task, write: Write, old: Basis, next: Rebinding): boolean {
  const frame = task.frames.find(({ id }) => id === old.frame);
  if (!frame || !write.sources.includes(old.serial) || next.sources.includes(old.serial)) return false;
  const inLoop = nodeAt(context, { hash: frame.hash, line: next.line }).loop !== undefined;
  return inLoop && !variablesRead(nodeAt(context, frame).step).includes(old.name);
}

/** The variables that an agreement stood on, and that have been bound anew to other values since. */
function rebound(around: Surroundings, task: Task, write: Write, agreement: Agreement, feedsOnly: boolean): Change[] {
  const { step, standing, covered, at } = agreement;
  const feeds = union(write.sources, testedBy(task));
  // Words that have not been acted on have to stay true, unless a loop has moved on from them.
  const binding = !feedsOnly && standing === 'open' && (!step || nodeAt(around.context, step).loop === undefined);
  return agreement.basis.flatMap((old): Change[] => {
    const later = task.rebindings.filter(
      ({ frame, name, serial }) => frame === old.frame && name === old.name && serial > old.serial,
    );
    const next =
      later.findLast(({ serial }) => feeds.includes(serial)) ?? (old.shown && binding ? later.at(-1) : undefined);
    if (!next || isGathered(around, task, write, old, next)) return [];
    const sources = union([next.serial], next.sources);
    const answer = answerSince(task, agreement, sources);
    // An answer may have been corrected since it was bound.
    const value = answer?.serial === next.serial ? answer.value : next.value;
    if ((old.value !== undefined && sameJson(old.value, value)) || (answer && secretKindOf(answer.field) === 'code'))
      return [];
    const field =
      answer && sameJson(answer.value, value)
        ? { ...answer.field, name: old.name }
        : { name: old.name, type: old.type };
    const change = { old, serial: next.serial, field, value };
    if (answer || task.agreements.some(({ serial }) => serial > at && sources.includes(serial))) return [change];
    // What a `Set` or a call has changed matters if it was shown, and until the write that it was shown for is made.
    if (!old.shown || (covered.length > 0 && !covered.includes(write.call.tool))) return [];
    return old.value !== undefined || wordsNow(around, task, agreement, [change]) !== agreement.text ? [change] : [];
  });
}

/** The variables that can reach an argument of this name, anywhere in a workflow and through any `Set`. */
function mayReach(workflow: Workflow, argument: string): Set<string> {
  const steps = stepsOf(workflow);
  const passed = steps.flatMap((step) =>
    step.kind === 'call' || step.kind === 'run' ? step.args.filter(({ name }) => name === argument) : [],
  );
  const names = new Set(passed.flatMap(({ value }) => variablesRead(value)));
  for (const name of names)
    for (const step of steps)
      if (step.kind === 'set' && step.name === name) for (const read of variablesRead(step)) names.add(read);
  return names;
}

/** The arguments that take a later answer, where on another path they would take one that was agreed to. */
function substituted({ context }: Surroundings, task: Task, write: Write, agreement: Agreement): Change[] {
  if (agreement.covered.length > 0 && !agreement.covered.includes(write.call.tool)) return [];
  return task.frames.flatMap((frame) => {
    const { step } = nodeAt(context, frame);
    if (step.kind !== 'call' && step.kind !== 'run') return [];
    return step.args.flatMap(({ name, value: expression }) => {
      const sources = sourcesOf(frame, variablesRead(expression));
      const answer = answerSince(task, agreement, sources);
      if (!answer) return [];
      const reaching = mayReach(context.workflows.pinned(frame.hash), name);
      const old = agreement.basis.find(
        (each) =>
          each.frame === frame.id &&
          each.type === answer.field.type &&
          reaching.has(each.name) &&
          !sources.includes(each.serial),
      );
      if (old?.value === undefined || sameJson(old.value, answer.value)) return [];
      return [{ old, serial: answer.serial, field: { ...answer.field, name: old.name }, value: answer.value }];
    });
  });
}

/** What has changed of the values that an agreement stood on. With `feedsOnly`, only what the write takes counts. */
export function changesSince(
  around: Surroundings,
  task: Task,
  write: Write,
  agreement: Agreement,
  feedsOnly = false,
): Change[] {
  const bound = task.rebindings.length > 0 ? rebound(around, task, write, agreement, feedsOnly) : [];
  const answered = (task.answers.at(-1)?.serial ?? 0) > agreement.at;
  const others = answered ? substituted(around, task, write, agreement) : [];
  return [...bound, ...others.filter(({ old }) => !bound.some((change) => change.old === old))];
}
