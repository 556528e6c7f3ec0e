import type { Known } from '../../personalize/known.ts';
import type { EarlyFact } from '../calls.ts';
import type { Context } from '../context.ts';
import { type Draft, log, workflowOf } from '../draft.ts';
import type { Personalization } from '../inputs.ts';
import type { CustomerId, State } from '../state.ts';
import type { Task } from '../task.ts';
import { provedCustomer } from './identity.ts';
import { sameCall } from './refresh.ts';

/** The task whose look-ups can be made now, and the claim to make them for. */
export function wantsFacts(
  state: State,
  context: Context,
): { readonly task: Task; readonly claim: CustomerId } | undefined {
  const { status, claim } = state.identity;
  const task = state.tasks.findLast((each) => each.role === 'request');
  if (!task?.awaitsFacts || task.status !== 'active' || claim === null) return undefined;
  const beingProved = context.workflows.verifier !== undefined && workflowOf(context, task).verify;
  return status === 'verified' || beingProved ? { task, claim } : undefined;
}

/** What the personalizer knows of a task before any look-up. */
export function knownOf(context: Context, task: Task, claim: CustomerId): Known {
  const workflows = Object.fromEntries(Object.keys(task.pins).map((name) => [name, workflowOf(context, task, name)]));
  return { customerId: claim, tools: context.tools, inputs: task.inputs, workflows, types: Object.keys(context.types) };
}

/** Logs an early look-up, once, and keeps its result. */
export function takeFetched(draft: Draft, task: Task, fact: EarlyFact): void {
  if (task.fetched.some((known) => sameCall(known, fact))) return;
  log(draft, 'fact.fetched', { task: task.id, ...fact }, `tool:${fact.tool}`);
  task.fetched = [...task.fetched, fact];
}

/** Takes in the early look-ups. They are dropped if the task or the claim has changed, or the claim is unproved. */
export function takePersonalization(draft: Draft, { task: id, claim, facts, result }: Personalization): void {
  const task = draft.state.tasks.find((each) => each.id === id);
  if (!task?.awaitsFacts || claim !== provedCustomer(draft.state)) return;
  for (const fact of facts) takeFetched(draft, task, fact);
  if (!result) return;
  const { view, ...rest } = result;
  task.awaitsFacts = false;
  // A model that has begun on the whole of a prose workflow stays with it.
  if (!task.frames[0]?.open) task.view = view;
  log(draft, 'personalized', { task: id, workflow: task.workflow, hash: task.pins[task.workflow] ?? '', ...rest });
}

/** The early look-ups that are recent enough to use. */
export function recentlyFetched({ now, context }: Draft, task: Task): EarlyFact[] {
  return task.fetched.filter(({ startedAt, ms }) => now - startedAt - ms <= context.factsMaxAge);
}

/** Drops what was fetched for a task ahead of its steps. */
export function dropFetched(task: Task): void {
  task.fetched = [];
  if (task.frames.length > 0) task.awaitsFacts = false;
}
