import { type Json, type JsonObject, own } from '../json.ts';
import { ExpressionError } from '../workflow/expression.ts';
import { END, firstOf, flowOf, type Target } from '../workflow/flow.ts';
import { bindingsOf } from '../workflow/walk.ts';
import { type Draft, frameOf, log, nextSerial, nodeAt, placeOf } from './draft.ts';
import { claim } from './identity.ts';
import { childReturned } from './open-steps.ts';
import type { Failure, Frame, Outcome, Task } from './state.ts';
import { finishTask } from './tasks.ts';

/** Thrown inside `attempt` to fail the current step. */
export class StepFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Starts a workflow inside a task. */
export function enter(draft: Draft, task: Task, name: string, variables: JsonObject): void {
  const hash = own(task.pins, name);
  if (hash === undefined) throw new StepFailure('unknown-workflow', `The workflow ${name} does not exist.`);
  const line = flowOf(draft.context.workflows.pinned(hash)).entries.main ?? END;
  task.frames.push({ id: nextSerial(draft), hash, line, section: 'main', variables, loops: {}, path: [] });
}

/** Gives a variable of the innermost workflow a value. In verification, `customer_id` is the claim. */
export function bind(draft: Draft, task: Task, name: string, value: Json): void {
  if (name === 'customer_id') claim(draft, task, value);
  const frame = frameOf(task);
  frame.variables = { ...frame.variables, [name]: value };
}

/** Leaves the current step for `target`, or for the step after it. */
export function moveOn(draft: Draft, task: Task, target?: Target): void {
  const frame = frameOf(task);
  frame.line = target ?? nodeAt(draft.context, frame).next;
  frame.open = undefined;
  task.wait = undefined;
}

/** Runs part of a step. If an expression in it fails, the step fails. */
export function attempt(draft: Draft, task: Task, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (error instanceof ExpressionError) fail(draft, task, { code: 'expression', message: error.message });
    else if (error instanceof StepFailure) fail(draft, task, { code: error.code, message: error.message });
    else throw error;
  }
}

/** Fails the current step: its own handler runs, or else `On failure`, or else the workflow ends. */
export function fail(draft: Draft, task: Task, failure: Failure): void {
  log(draft, 'step.failed', { ...placeOf(draft, task), ...failure });
  const frame = frameOf(task);
  const node = frame.line === END ? undefined : nodeAt(draft.context, frame);
  task.fixing = undefined;
  task.refreshed = undefined;
  if (node && 'onFailure' in node.step && node.step.onFailure) {
    const unbound = bindingsOf(node.step).filter((name) => name !== 'customer_id');
    frame.variables = {
      ...frame.variables,
      ...Object.fromEntries(unbound.map((name) => [name, null])),
      error: failure,
    };
    moveOn(draft, task, firstOf(node.step.onFailure, node.next));
  } else failWorkflow(draft, task, failure);
}

function failWorkflow(draft: Draft, task: Task, failure: Failure): void {
  const frame = frameOf(task);
  const handler = flowOf(draft.context.workflows.pinned(frame.hash)).entries['on-failure'];
  if (frame.section !== 'finally') {
    frame.failure = failure;
    frame.handled = frame.section === 'main' && handler !== undefined;
    frame.variables = { ...frame.variables, error: failure };
  }
  if (frame.section === 'main' && handler !== undefined) {
    frame.leftAt = Math.abs(frame.line);
    frame.section = 'on-failure';
    moveOn(draft, task, handler);
  } else endWorkflow(draft, task, 'failed');
}

/** Ends the innermost workflow: its `Finally` is next, unless that is what was running. */
export function endWorkflow(draft: Draft, task: Task, outcome: Outcome): void {
  const frame = frameOf(task);
  if (frame.section === 'finally') {
    moveOn(draft, task, END);
    return;
  }
  frame.leftAt ??= Math.abs(frame.line);
  frame.section = 'finally';
  frame.outcome = outcome;
  frame.variables = { ...frame.variables, outcome };
  moveOn(draft, task, flowOf(draft.context.workflows.pinned(frame.hash)).entries.finally ?? END);
}

/** Goes on from the end of the main steps, of `On failure` or of `Finally`. */
export function endSection(draft: Draft, task: Task): void {
  const { section } = frameOf(task);
  if (section === 'finally') leave(draft, task);
  else if (section === 'on-failure') endWorkflow(draft, task, 'failed');
  else if (task.role === 'verify' && task.frames.length === 1 && !draft.state.verified) {
    const failure = { code: 'not-verified', message: 'Verification ended without proving the identity.' };
    log(draft, 'step.failed', { ...placeOf(draft, task), ...failure });
    failWorkflow(draft, task, failure);
  } else endWorkflow(draft, task, 'completed');
}

/** Counts the way that one run of a workflow went: its outcome, the line where it left off, and the lines it reached. */
export function countPath(draft: Draft, frame: Frame, outcome: Outcome): void {
  const lines = frame.path.toSorted((a, b) => a - b).join(',');
  draft.counts.push({ group: frame.hash, key: `${outcome} ${frame.leftAt ?? Math.abs(frame.line)} ${lines}` });
}

function leave(draft: Draft, task: Task): void {
  const frame = frameOf(task);
  const outcome = task.unwinding ?? frame.outcome ?? 'completed';
  countPath(draft, frame, outcome);
  task.frames.pop();
  if (task.frames.length === 0) {
    finishTask(draft, task, outcome, frame);
    return;
  }
  task.answers = task.answers.filter((answer) => answer.frame !== frame.id || answer.checkpoint || answer.spent);
  if (outcome === 'cancelled' || outcome === 'handed-off') endWorkflow(draft, task, outcome);
  else if (frameOf(task).open) childReturned(draft, task, frame);
  else if (outcome === 'failed')
    fail(draft, task, frame.failure ?? { code: 'failed', message: 'The workflow failed.' });
  else {
    attempt(draft, task, () => {
      for (const name of bindingsOf(nodeAt(draft.context, frameOf(task)).step))
        bind(draft, task, name, frame.value ?? null);
      moveOn(draft, task);
    });
  }
}
