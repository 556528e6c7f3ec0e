import { type JsonObject, sameJson } from '../json.ts';
import { pathsRead, project } from '../personalize/fields.ts';
import type { Known } from '../personalize/known.ts';
import type { CallOutcome, EarlyFact } from './calls.ts';
import type { Context } from './context.ts';
import { activeTask, type Draft, frameOf, log, tell, workflowOf } from './draft.ts';
import { handOff } from './hand-off.ts';
import { isTrusted } from './identity.ts';
import type { Personalization } from './inputs.ts';
import { checkpoint, rewind } from './rewind.ts';
import type { CustomerId, State, Task, UsedFact } from './state.ts';

type Keyed = { readonly tool: string; readonly args: JsonObject };

function sameCall(a: Keyed, b: Keyed): boolean {
  return a.tool === b.tool && sameJson(a.args, b.args);
}

/** The task whose look-ups can be made now, and the claim to make them for. */
export function wantsFacts(
  state: State,
  context: Context,
): { readonly task: Task; readonly claim: CustomerId } | undefined {
  const task = state.tasks.findLast((each) => each.role === 'request');
  if (!task?.awaitsFacts || task.paused || task.unwinding || state.claim === null) return undefined;
  return isTrusted(state, context) || workflowOf(context, task).verify ? { task, claim: state.claim } : undefined;
}

/** What the personalizer knows of a task before any look-up. */
export function knownOf(context: Context, task: Task, claim: CustomerId): Known {
  const workflows = Object.fromEntries(Object.keys(task.pins).map((name) => [name, workflowOf(context, task, name)]));
  return { customerId: claim, tools: context.tools, inputs: task.inputs, workflows, types: Object.keys(context.types) };
}

/** Logs an early look-up, once, and keeps its result. */
export function takeFact(draft: Draft, task: Task, fact: EarlyFact): void {
  if (task.facts.some((known) => sameCall(known, fact))) return;
  log(draft, 'fact.fetched', { task: task.id, ...fact }, `tool:${fact.tool}`);
  task.facts = [...task.facts, fact];
}

/** Takes in the early look-ups. They are dropped if the task or the claim has changed, or the claim is unproved. */
export function takePersonalization(draft: Draft, { task: id, claim, facts, result }: Personalization): void {
  const { state, context } = draft;
  const task = state.tasks.find((each) => each.id === id);
  if (!task?.awaitsFacts || claim !== state.claim || !isTrusted(state, context)) return;
  for (const fact of facts) takeFact(draft, task, fact);
  if (!result) return;
  const { view, ...rest } = result;
  task.awaitsFacts = false;
  // A model that has begun on the whole of a prose workflow stays with it.
  if (!task.frames[0]?.open) task.view = view;
  log(draft, 'personalized', { task: id, workflow: task.workflow, hash: task.pins[task.workflow] ?? '', ...rest });
}

/** The early result of a look-up, if there is one that is recent enough. */
export function knownFact(draft: Draft, task: Task, call: Keyed): EarlyFact | undefined {
  return task.facts.find(
    (fact) => sameCall(fact, call) && draft.now - fact.startedAt - fact.ms <= draft.context.factsMaxAge,
  );
}

/** Notes that the step in front uses a look-up's result, so that it can be read again before a write. */
export function noteUse(draft: Draft, task: Task, fact: Omit<UsedFact, 'hash' | 'checkpoint' | 'stale'>): void {
  const frame = frameOf(task);
  if (task.role !== 'request' || frame.section !== 'main') return;
  const earlier = task.used.find((used) => sameCall(used, fact));
  // A second reading after a write replaces the first. Before one, the first reader is the one to go back to.
  if (earlier?.checkpoint) return;
  const used = { ...fact, hash: frame.hash, checkpoint: checkpoint(draft, task) };
  task.used = [...task.used.filter((each) => each !== earlier), used];
}

/** A write starts: no task can rely on what was fetched before it, and those behind it read theirs again on return. */
export function dropFacts(state: State): void {
  for (const task of state.tasks) {
    task.facts = [];
    if (task.frames.length > 0) task.awaitsFacts = false;
    if (task !== activeTask(state)) task.used = task.used.map((fact) => ({ ...fact, stale: true }));
  }
  state.writes++;
}

/** Before a write: marks the used facts that are too old, and returns whether there are any. */
export function markStale(draft: Draft, task: Task): boolean {
  const old = (fact: UsedFact) => draft.now - fact.readAt > draft.context.factsMaxAge;
  const due = !task.refreshed && task.used.some(old);
  // Reading them again takes time too, so it is done once for each write.
  task.refreshed = due;
  if (due) task.used = task.used.map((fact) => (old(fact) ? { ...fact, stale: true } : fact));
  return due;
}

/** Compares a used fact with its second reading, by the fields that the workflow reads. */
export function compareFact(draft: Draft, task: Task, call: Keyed, outcome: CallOutcome): void {
  const fact = task.used.find((used) => sameCall(used, call));
  if (!fact) return;
  if (outcome.status !== 'ok') {
    tell(draft, 'failed');
    handOff(draft, {
      reason: `${call.tool} could not be read again to check that it still holds, so nothing more was changed.`,
    });
    return;
  }
  const paths =
    fact.variable === undefined ? [[]] : pathsRead(draft.context.workflows.pinned(fact.hash), fact.variable);
  if (sameJson(project(fact.result, paths), project(outcome.result, paths))) {
    task.used = task.used.map((used) => (used === fact ? { ...fact, readAt: draft.now, stale: false } : used));
  } else if (fact.checkpoint) {
    tell(draft, 'factsChanged');
    rewind(draft, task, fact.checkpoint, `${call.tool} has changed`);
    task.facts = [{ tool: call.tool, args: call.args, result: outcome.result, startedAt: draft.now, ms: 0 }];
    task.awaitsFacts = false;
    task.view = undefined;
  } else {
    tell(draft, 'factsOvertaken');
    handOff(draft, {
      reason: `The result of ${call.tool} has changed since it was used, and a write has been made on it.`,
    });
  }
}
