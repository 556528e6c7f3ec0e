import type { JsonObject } from '../../json.ts';
import { type Draft, log, nextSerial, placeOf } from '../draft.ts';
import { restore } from '../engine/checkpoints.ts';
import { asFailure } from '../engine/failure.ts';
import { endWorkflow, enter, fail } from '../engine/frames.ts';
import { provedCustomer } from '../engine/identity.ts';
import { dropFetched } from '../engine/personalizing.ts';
import type { Question } from '../question.ts';
import { tell, tellWritten } from '../speech/outbox.ts';
import { askAfresh } from '../speech/prompt.ts';
import { questionOf, type State } from '../state.ts';
import { type EarlyValue, endingOf, runningWrite, type Task } from '../task.ts';
import { withdrawRequest } from './inbox.ts';

/** The most tasks that can be open at once. A request past that is not stacked. */
export const MAX_TASKS = 8;

/** What a verification need not ask for: the id that the conversation was started with. */
export function introduction({ identity }: State): EarlyValue[] {
  const id = identity.status === 'unproved' ? identity.introduced : null;
  return id === null ? [] : [{ name: 'customer_id', value: id, certainty: 'sure' }];
}

/** A task for the current version of a workflow. It begins when it comes to the front. */
export function createTask(draft: Draft, workflow: string, request: string, inputs: JsonObject = {}): Task {
  const { workflows, personalize } = draft.context;
  const role = workflow === workflows.verifier ? 'verify' : 'request';
  const id = `t${nextSerial(draft)}`;
  const pins = workflows.pins(workflow);
  log(draft, 'task.started', { task: id, workflow, hash: pins[workflow] ?? '', role, request, inputs });
  return {
    id,
    workflow,
    role,
    pins,
    inputs,
    request,
    status: 'active',
    frames: [],
    words: request === '' ? undefined : { text: request, readFor: [], read: false },
    early: role === 'verify' ? introduction(draft.state) : [],
    answers: [],
    agreements: [],
    rebindings: [],
    checkpoints: {},
    fetched: [],
    awaitsFacts: personalize && role === 'request',
    facts: [],
  };
}

/** Starts a task's first step, after taking in the early look-ups that have come. Only verification sees a mere claim. */
export function beginTask(draft: Draft, task: Task): void {
  const customer = task.role === 'verify' ? draft.state.identity.claim : provedCustomer(draft.state);
  enter(draft, task, task.workflow, { ...task.inputs, customer_id: customer });
  if (customer === null) task.awaitsFacts = false;
  if (task.awaitsFacts) draft.state.pending = { type: 'personalize' };
}

/** Takes a question off the stack. */
export function closeQuestion({ state }: Draft, question: Question): void {
  state.questions = state.questions.filter((other) => other !== question);
}

/** Takes all of a task's questions off the stack, or with no task, Heddle's own offers. */
export function dropQuestions({ state }: Draft, task: Task | undefined): void {
  if (state.questions.length > 0) state.questions = state.questions.filter((question) => question.task !== task?.id);
}

/** Does part of a step. If it throws a failure, the step fails. */
export function attempt(draft: Draft, task: Task, work: () => void): void {
  try {
    work();
  } catch (error) {
    const failure = asFailure(error);
    dropQuestions(draft, task);
    fail(draft, task, failure);
  }
}

/** Takes a task back to a checkpoint, with nothing left open. */
export function rewind(draft: Draft, task: Task, checkpoint: number, reason: string): void {
  withdrawRequest(draft, task);
  dropQuestions(draft, task);
  restore(draft, task, checkpoint);
  task.undone = undefined;
  log(draft, 'task.rewound', { ...placeOf(draft, task), reason });
}

/** Sets a task aside. The customer is asked before it goes on, unless it only waits for somebody else. */
export function pause(draft: Draft, task: Task): void {
  if (task.status !== 'active' || task.wait?.kind === 'expert' || task.wait?.kind === 'suspended') return;
  task.status = 'paused';
  log(draft, 'task.paused', { task: task.id });
}

/** Goes back to a task that was set aside. The look-ups that it has used are read again first. */
export function resume(draft: Draft, task: Task): void {
  const isLookup = (tool: string) => draft.context.tools[tool]?.effect === 'lookup';
  task.status = 'active';
  dropFetched(task);
  task.facts = task.facts.map((fact) => (isLookup(fact.tool) ? { ...fact, stale: 'doubt' } : fact));
  askAfresh(questionOf(draft.state, task));
  log(draft, 'task.resumed', { task: task.id });
}

/** Ends a task early. Each of its running workflows still gets its `Finally`. */
export function unwind(draft: Draft, task: Task, outcome: 'cancelled' | 'handed-off'): void {
  if (endingOf(task)) return;
  withdrawRequest(draft, task);
  dropQuestions(draft, task);
  task.status = outcome;
  task.facts = [];
  const frame = task.frames.at(-1);
  // A suspended write is never abandoned: the task ends when it has.
  if (frame && frame.section !== 'finally' && !runningWrite(task)) endWorkflow(draft, task, outcome);
}

/** Abandons a task at the customer's wish. */
export function cancel(draft: Draft, task: Task): void {
  tell(draft, 'cancelled');
  tellWritten(draft, task.id);
  unwind(draft, task, 'cancelled');
}
