import { type Json, own, sameJson } from '../../json.ts';
import { pathsRead, project } from '../../personalize/fields.ts';
import { handlesIn } from '../../secrets/handles.ts';
import { type Call, type CallOutcome, SECRET_LOST } from '../calls.ts';
import { type Draft, log } from '../draft.ts';
import type { EffectOf } from '../effects.ts';
import { checkpoint } from '../engine/checkpoints.ts';
import { dropFetched } from '../engine/personalizing.ts';
import { sameCall } from '../engine/refresh.ts';
import { tell } from '../speech/outbox.ts';
import type { State } from '../state.ts';
import { type Fact, frameOf, type Task } from '../task.ts';
import { handOff } from './hand-off.ts';
import { askForSecrets, swapHandle, withoutTags } from './secrets.ts';
import { rewind } from './stack.ts';

/** Whether a fact is the latest reading of its thing. */
function isLatest(task: Task, fact: Fact): boolean {
  return task.facts.findLast((each) => sameCall(each, fact)) === fact;
}

/** Notes that the step in front uses a result that may have to be read again. Returns the fact's serial number. */
export function noteUse(
  draft: Draft,
  task: Task,
  call: Call,
  result: Json,
  readAt: number,
  variable?: string,
): number | undefined {
  const frame = frameOf(task);
  const { tool, args, effect } = call;
  const repeatable = effect === 'lookup' || (effect === 'read' && JSON.stringify(args).includes('⟦card:'));
  if (!repeatable || task.role !== 'request' || frame.section !== 'main') return undefined;
  // Until a write, the first reader is the one to go back to.
  const first = task.facts.find((fact) => fact.checkpoint !== undefined && sameCall(fact, call));
  if (first) return first.serial;
  const serial = checkpoint(draft, task);
  const feedsVariable = (fact: Fact) =>
    task.frames.some(({ sources }) => Object.values(sources).some((each) => each.includes(fact.serial)));
  const others = task.facts.filter((fact) => !sameCall(fact, call) || feedsVariable(fact));
  task.facts = [...others, { serial, tool, args, result, readAt, hash: frame.hash, variable, checkpoint: serial }];
  return serial;
}

/** The fact that has to be read again before the task goes on. */
export function staleFact(task: Task): Fact | undefined {
  return task.facts.find((fact) => fact.stale && isLatest(task, fact));
}

/** A write starts: no task can rely on what was fetched before it, and the others read their look-ups again. */
export function outdateFacts(
  { state, context }: Pick<Draft, 'context'> & { readonly state: State },
  writer: Task,
): void {
  for (const task of state.tasks) {
    dropFetched(task);
    if (task === writer) continue;
    task.facts = task.facts.map((fact) =>
      own(context.tools, fact.tool)?.effect === 'lookup' ? { ...fact, stale: fact.stale ?? 'written' } : fact,
    );
  }
  state.writesStarted++;
}

/** Before a write: marks the look-ups that are too old, and returns whether there are any. */
export function markOld({ now, context }: Draft, task: Task): boolean {
  const old = task.facts.filter(
    (fact) =>
      now - fact.readAt > context.factsMaxAge &&
      own(context.tools, fact.tool)?.effect === 'lookup' &&
      isLatest(task, fact),
  );
  if (old.length > 0) task.facts = task.facts.map((fact) => (old.includes(fact) ? { ...fact, stale: 'doubt' } : fact));
  return old.length > 0;
}

/** Compares a fact with its second reading, by the fields that the workflow reads. */
function compare(draft: Draft, task: Task, fact: Fact, result: Json): void {
  const { tool, args, variable } = fact;
  const paths = variable === undefined ? [[]] : pathsRead(draft.context.workflows.pinned(fact.hash), variable);
  const [before, after] = [project(fact.result, paths), project(result, paths)];
  if (sameJson(withoutTags(before), withoutTags(after))) {
    task.facts = task.facts.map((each) => (each === fact ? { ...fact, readAt: draft.now, stale: undefined } : each));
    const fresh = handlesIn(after);
    for (const [index, old] of handlesIn(before).entries()) swapHandle(task, old, fresh[index] ?? old);
  } else if (fact.checkpoint !== undefined) {
    // What the customer has had done meanwhile need not cost them an approval that it does not touch.
    const { checkpoint: to } = fact;
    const undone = fact.stale === 'written' ? task.agreements.filter(({ serial }) => serial > to) : [];
    if (undone.length === 0) tell(draft, 'factsChanged');
    rewind(draft, task, to, `${tool} has changed`);
    task.undone = undone;
    task.fetched = [{ tool, args, result, startedAt: draft.now, ms: 0 }];
    task.awaitsFacts = false;
    task.view = undefined;
  } else {
    tell(draft, 'factsOvertaken');
    handOff(draft, { reason: `The result of ${tool} has changed since it was used, and a write has been made on it.` });
  }
}

/** Goes on from the second reading of a fact. Whatever the task was waiting for stands, unless the fact has changed. */
export function rereadEnded(
  draft: Draft,
  task: Task,
  { call, purpose }: EffectOf<'reread'>,
  outcome: CallOutcome,
  ms: number,
): void {
  const fact = task.facts.findLast((each) => sameCall(each, call));
  if (!fact) return;
  if (outcome.status === 'failed' && outcome.code === SECRET_LOST && askForSecrets(draft, task, call)) return;
  if (outcome.status !== 'ok') {
    tell(draft, 'failed');
    handOff(draft, {
      reason: `${call.tool} could not be read again to check that it still holds, so nothing more was changed.`,
    });
  } else if (purpose === 'compare') compare(draft, task, fact, outcome.result);
  else {
    const { tool, args } = call;
    const { result } = outcome;
    log(draft, 'fact.fetched', { task: task.id, tool, args, result, startedAt: draft.now - ms, ms }, `tool:${tool}`);
    const serial = checkpoint(draft, task);
    task.facts = [...task.facts, { ...fact, serial, result, readAt: draft.now, checkpoint: serial, stale: undefined }];
  }
}
