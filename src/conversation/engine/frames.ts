import { type Json, type JsonObject, own } from '../../json.ts';
import { END, firstOf, flowOf, type Target } from '../../workflow/flow.ts';
import { bindingsOf } from '../../workflow/walk.ts';
import { type Draft, log, nextSerial, nodeAt, placeOf } from '../draft.ts';
import type { Exchange } from '../effects.ts';
import { endingOf, type Failure, type Frame, frameOf, type Outcome, type Sources, type Task } from '../task.ts';
import { sourcesOf, union, variablesRead } from '../writes/sources.ts';
import { StepFailure } from './failure.ts';
import { claim } from './identity.ts';

/** A task's own workflow has ended. */
export type Ended = { readonly kind: 'ended'; readonly outcome: Outcome; readonly frame: Frame };

/** Starts a workflow inside a task. */
export function enter(
  draft: Draft,
  task: Task,
  name: string,
  { customer_id = null, ...inputs }: JsonObject,
  sources: Frame['sources'] = {},
): Frame {
  const hash = own(task.pins, name);
  if (hash === undefined) throw new StepFailure('unknown-workflow', `The workflow ${name} does not exist.`);
  const line = flowOf(draft.context.workflows.pinned(hash)).entries.main ?? END;
  const frame: Frame = {
    id: nextSerial(draft),
    hash,
    line,
    section: 'main',
    variables: { customer_id },
    bindings: {},
    sources: {},
    tested: [],
    loops: {},
    path: [],
  };
  task.frames.push(frame);
  for (const [input, value] of Object.entries(inputs)) bind(draft, task, input, value, own(sources, input));
  return frame;
}

/** Gives a variable of the innermost workflow a value. In verification, `customer_id` is the claim. */
export function bind(
  draft: Draft,
  task: Task,
  name: string,
  value: Json,
  sources: Sources = [],
  answer?: number,
): void {
  if (name === 'customer_id') claim(draft, task, value);
  const frame = frameOf(task);
  const agreed = task.agreements.some(({ basis }) =>
    basis.some((each) => each.name === name && each.frame === frame.id),
  );
  // A binding that nobody has agreed to keeps its number, so that the sources of a loop's total do not grow.
  const before = agreed ? undefined : own(frame.bindings, name);
  const serial =
    answer ??
    (before === undefined || task.answers.some((each) => each.serial === before) ? nextSerial(draft) : before);
  frame.variables = { ...frame.variables, [name]: value };
  if (serial !== before) frame.bindings = { ...frame.bindings, [name]: serial };
  frame.sources = { ...frame.sources, [name]: sources.includes(serial) ? sources : [serial, ...sources] };
  if (agreed)
    task.rebindings = [
      ...task.rebindings,
      { serial, frame: frame.id, line: Math.abs(frame.line), name, value, sources },
    ];
}

/** Leaves the current step for `target`, or for the step after it. */
export function moveOn(draft: Draft, task: Task, target?: Target): void {
  const frame = frameOf(task);
  frame.line = target ?? nodeAt(draft.context, frame).next;
  frame.open = undefined;
  task.wait = undefined;
}

/** Records that the step at the frame's line runs, or with `arm`, which arm of it was taken. */
export function trace(draft: Draft, task: Task, arm?: number): void {
  const frame = frameOf(task);
  let current = draft.trace;
  if (current?.frame !== frame.id) {
    current = { frame: frame.id, lines: [], arms: [] };
    const { workflow } = placeOf(draft, task);
    log(draft, 'steps', { task: task.id, workflow, hash: frame.hash, lines: current.lines, arms: current.arms });
    draft.trace = current;
  }
  if (arm !== undefined) current.arms.push([frame.line, arm]);
  else {
    current.lines.push(frame.line);
    if (!frame.path.includes(frame.line)) frame.path = [...frame.path, frame.line];
  }
}

/** Adds to what the model at work in an open step is shown. */
export function addToTrail(frame: Frame, exchange: Exchange): void {
  const { open } = frame;
  if (!open) return;
  const refusals = exchange.type === 'refused' ? open.refusals + 1 : exchange.type === 'heard' ? open.refusals : 0;
  const whole = exchange.type === 'called' ? { ...exchange, ...open.asides } : exchange;
  frame.open = { ...open, trail: [...open.trail, whole], refusals, asides: undefined };
}

/**
 * A loop's round or a workflow is over: what was agreed in it, and acted on, guards no later write. With `forGood`, the
 * next round is about another item, so the same goes for what was not acted on.
 */
export function spendAgreements(task: Task, since: number, forGood = false): void {
  const over = task.agreements.filter(
    ({ serial, standing }) => serial > since && (standing === 'used' || (forGood && standing === 'open')),
  );
  if (over.length === 0) return;
  task.agreements = task.agreements.map((each) => {
    if (!over.includes(each)) return each;
    // A yes to one item of several still waits for the write after the loop.
    return each.kind === 'consent' && each.standing === 'open'
      ? { ...each, basis: [] }
      : { ...each, standing: 'spent' };
  });
  for (const frame of task.frames)
    frame.tested = frame.tested.filter((serial) => !over.some((each) => each.serial === serial));
}

/** Fails the current step: its own handler runs, or else `On failure`, or else the workflow ends. */
export function fail(draft: Draft, task: Task, failure: Failure): void {
  log(draft, 'step.failed', { ...placeOf(draft, task), ...failure });
  const frame = frameOf(task);
  const node = frame.line === END ? undefined : nodeAt(draft.context, frame);
  if (!node || !('onFailure' in node.step) || !node.step.onFailure) {
    failWorkflow(draft, task, failure);
    return;
  }
  frame.tested = union(frame.tested, sourcesOf(frame, variablesRead(node.step)));
  for (const name of bindingsOf(node.step)) bind(draft, task, name, null);
  bind(draft, task, 'error', failure);
  moveOn(draft, task, firstOf(node.step.onFailure, node.next));
}

function failWorkflow(draft: Draft, task: Task, failure: Failure): void {
  const frame = frameOf(task);
  const { entries } = flowOf(draft.context.workflows.pinned(frame.hash));
  const handler = frame.section === 'main' ? entries['on-failure'] : undefined;
  if (frame.section !== 'finally') {
    frame.failure = { ...failure, handled: handler !== undefined };
    bind(draft, task, 'error', failure);
  }
  if (handler === undefined) endWorkflow(draft, task, 'failed');
  else {
    frame.leftAt = Math.abs(frame.line);
    frame.section = 'on-failure';
    moveOn(draft, task, handler);
  }
}

/** Ends the innermost workflow: its `Finally` is next, unless that is what was running. */
export function endWorkflow(draft: Draft, task: Task, outcome: Outcome): void {
  const frame = frameOf(task);
  if (frame.section === 'finally') {
    moveOn(draft, task, END);
    return;
  }
  // What chose the way through it has also chosen what its caller gets.
  const caller = task.frames.at(-2);
  if (caller) caller.tested = union(caller.tested, frame.tested);
  frame.tested = [];
  frame.modelChoseAt = undefined;
  frame.leftAt ??= Math.abs(frame.line);
  frame.section = 'finally';
  frame.outcome = outcome;
  bind(draft, task, 'outcome', outcome);
  moveOn(draft, task, flowOf(draft.context.workflows.pinned(frame.hash)).entries.finally ?? END);
}

/** Goes on from the end of the main steps, of `On failure` or of `Finally`. */
export function endSection(draft: Draft, task: Task): Ended | undefined {
  const { section } = frameOf(task);
  if (section === 'finally') return leave(draft, task);
  if (section === 'on-failure') endWorkflow(draft, task, 'failed');
  else if (task.role === 'verify' && task.frames.length === 1 && draft.state.identity.status !== 'verified') {
    const failure = { code: 'not-verified', message: 'Verification ended without proving the identity.' };
    log(draft, 'step.failed', { ...placeOf(draft, task), ...failure });
    failWorkflow(draft, task, failure);
  } else endWorkflow(draft, task, 'completed');
  return undefined;
}

/** Counts the way that one run of a workflow went: its outcome, the line where it left off, and the lines it reached. */
export function countPath(draft: Draft, frame: Frame, outcome: Outcome): void {
  const lines = frame.path.toSorted((a, b) => a - b).join(',');
  draft.counts.push({ group: frame.hash, key: `${outcome} ${frame.leftAt ?? Math.abs(frame.line)} ${lines}` });
}

function leave(draft: Draft, task: Task): Ended | undefined {
  const frame = frameOf(task);
  const outcome = endingOf(task) ?? frame.outcome ?? 'completed';
  countPath(draft, frame, outcome);
  task.frames.pop();
  if (task.frames.length === 0) return { kind: 'ended', outcome, frame };
  spendAgreements(task, frame.id);
  task.answers = task.answers.filter(
    (answer) => answer.frame !== frame.id || answer.rewindTo !== 'unread' || answer.by === 'model',
  );
  const { value = null, sources = [] } = frame.result ?? {};
  const { message = 'The workflow failed.', code = 'failed' } = frame.failure ?? {};
  if (outcome === 'cancelled' || outcome === 'handed-off') endWorkflow(draft, task, outcome);
  else if (frameOf(task).open) {
    const { name, inputs } = draft.context.workflows.pinned(frame.hash);
    const args = Object.fromEntries(inputs.map((input) => [input, own(frame.variables, input) ?? null]));
    const result: Json = frame.failure ? { error: message } : { outcome: 'completed', value };
    addToTrail(frameOf(task), { type: 'called', tool: name, args, result });
  } else if (outcome === 'failed') fail(draft, task, { message, code });
  else {
    for (const name of bindingsOf(nodeAt(draft.context, frameOf(task)).step)) bind(draft, task, name, value, sources);
    moveOn(draft, task);
  }
  return undefined;
}
