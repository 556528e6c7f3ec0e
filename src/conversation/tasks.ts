import type { JsonObject } from '../json.ts';
import type { Context } from './context.ts';
import { type Draft, inWords, log, nextSerial, tell, workflowOf } from './draft.ts';
import { withdrawRequest } from './experts.ts';
import { endWorkflow, enter } from './frames.ts';
import { handOff } from './hand-off.ts';
import { customerFor, needsVerification } from './identity.ts';
import { asksForCode } from './situation.ts';
import type { Deed, Frame, Outcome, State, Task } from './state.ts';

/** The most tasks that can be open at once. A request past that is not stacked. */
export const MAX_TASKS = 8;

/** What a verification need not ask for: the id that the conversation was started with. */
export function introductionFor({ introduced, frozen }: State): JsonObject {
  return introduced !== null && !frozen ? { customer_id: introduced } : {};
}

/** A task for the current version of a workflow. It begins when it comes to the front. */
export function createTask(draft: Draft, workflow: string, request: string, inputs: JsonObject = {}): Task {
  const { workflows, personalize } = draft.context;
  const role = workflow === workflows.verifier ? 'verify' : 'request';
  const id = `t${nextSerial(draft)}`;
  const pins = workflows.pins(workflow);
  if (role === 'request') draft.state.workflow = workflow;
  log(draft, 'task.started', { task: id, workflow, hash: pins[workflow] ?? '', role, request, inputs });
  const early = role === 'verify' ? introductionFor(draft.state) : {};
  const awaitsFacts = personalize && role === 'request';
  const empty = { frames: [], kept: [], answers: [], consents: [], checkpoints: {}, facts: [], used: [], deeds: [] };
  return { id, workflow, role, pins, inputs, request, early, awaitsFacts, ...empty };
}

/** Starts a task's first step, after taking in the early look-ups that have come. */
export function beginTask(draft: Draft, task: Task): void {
  const customer = customerFor(draft, task);
  enter(draft, task, task.workflow, { ...task.inputs, customer_id: customer });
  if (customer === null) task.awaitsFacts = false;
  if (task.awaitsFacts) draft.state.pending = { type: 'personalize' };
}

/** Sets a task aside. The customer is asked before it goes on, unless it only waits for somebody else. */
export function pause(draft: Draft, task: Task): void {
  const waitsElsewhere = task.wait?.kind === 'expert' || task.wait?.kind === 'suspended';
  if (task.paused || waitsElsewhere) return;
  task.paused = true;
  log(draft, 'task.paused', { task: task.id });
}

/** Has the task's open question said again. A `Confirm` that was set aside needs a new yes. */
export function askAfresh(task: Task): void {
  const question = task.fixing ?? task.wait;
  if (question && 'due' in question) question.due = true;
  if (task.wait?.kind === 'confirm') task.wait.shownAt = undefined;
}

/** Goes back to a task that was set aside. The facts that it has used are read again first. */
export function resume(draft: Draft, task: Task): void {
  task.paused = false;
  task.facts = [];
  if (task.frames.length > 0) task.awaitsFacts = false;
  task.used = task.used.map((fact) => ({ ...fact, stale: true }));
  if (task.role === 'request') draft.state.workflow = task.workflow;
  askAfresh(task);
  log(draft, 'task.resumed', { task: task.id });
}

/** Ends a task early. Each of its running workflows still gets its `Finally`. */
export function unwind(draft: Draft, task: Task, outcome: Outcome): void {
  if (task.unwinding) return;
  withdrawRequest(draft, task);
  task.unwinding = outcome;
  task.paused = false;
  task.fixing = undefined;
  task.used = [];
  const frame = task.frames.at(-1);
  // A suspended write is never abandoned: the task ends when it has.
  const writing = task.wait?.kind === 'suspended' && task.wait.call.effect === 'write';
  if (frame && frame.section !== 'finally' && !writing) endWorkflow(draft, task, outcome);
}

/** Tells the customer which writes have happened, if any have. */
export function tellDeeds(draft: Draft, deeds: readonly Deed[]): void {
  if (deeds.length > 0) tell(draft, 'alreadyDone', { deeds: [...new Set(deeds.map((deed) => deed.words))].join('; ') });
}

/** Abandons a task at the customer's wish. */
export function cancel(draft: Draft, task: Task): void {
  tell(draft, 'cancelled');
  if (task.role === 'request') tellDeeds(draft, task.deeds);
  unwind(draft, task, 'cancelled');
}

/** Takes a task that has ended off the stack. `frame` is its own workflow, if that ever began. */
export function finishTask(draft: Draft, task: Task, outcome: Outcome, frame?: Frame): void {
  const { state, context } = draft;
  const line = frame?.leftAt || undefined;
  log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome, ...(line && { line }) });
  if (outcome === 'failed' && frame && !frame.handled) {
    const unproved = task.role === 'verify' && !state.verified;
    const apology = frame.failure?.code === 'none-chosen' ? 'noneChosen' : 'failed';
    tell(draft, unproved ? 'notVerified' : apology);
    const place = line ? `${task.workflow}, line ${line}` : task.workflow;
    handOff(draft, {
      reason: `A step failed (${place}): ${frame.failure?.message ?? 'no cause is known'}`,
      ended: task,
    });
  }
  state.tasks = state.tasks.filter((other) => other !== task);
  state.misses = 0;
  if (task.role === 'request') {
    state.finished = task.deeds.length > 0 ? { answers: task.answers, deeds: task.deeds } : undefined;
    return;
  }
  if (!state.frozen) state.claim = state.introduced;
  if (state.verified) state.codeAbroad = undefined;
  else if ((task.deeds.length > 0 || task.restarts) && asksForCode(workflowOf(context, task))) state.codeAbroad = true;
  for (const waiting of state.tasks) {
    const dependent =
      needsVerification(state, context, waiting) || (outcome !== 'completed' && waiting === state.tasks.at(-1));
    if (dependent) unwind(draft, waiting, 'cancelled');
    else askAfresh(waiting);
  }
}

/** What a workflow is for, in a customer's terms. */
export function titleOf(workflow: { readonly name: string; readonly description?: string }): string {
  return workflow.description?.replace(/\.$/, '') ?? inWords(workflow.name);
}

/** What a task is for, in a customer's terms. */
export function taskTitle(context: Context, task: Task): string {
  return titleOf(workflowOf(context, task));
}
