import { isList } from '../json.ts';
import { evaluate, holds, render } from '../workflow/evaluate.ts';
import { END, type FlowNode, firstOf, flowOf } from '../workflow/flow.ts';
import type { StepOf } from '../workflow/tree.ts';
import { argumentsOf, callEnded, callOf, callTool } from './calling.ts';
import { confirm } from './consent.ts';
import { activeTask, type Draft, frameOf, nodeAt, scopeOf, trace, utter } from './draft.ts';
import { EFFORT, exert, isRunaway, stopRunaway } from './effort.ts';
import { askTeam, useExpertOutcome } from './experts.ts';
import { attempt, bind, endSection, enter, moveOn, StepFailure } from './frames.ts';
import { mayReword } from './gate.ts';
import { conclude, handOff } from './hand-off.ts';
import { markVerified, needsVerification } from './identity.ts';
import { beginOpen, consultModel } from './open-steps.ts';
import { ask } from './questions.ts';
import { noteReads } from './rewind.ts';
import type { Task } from './state.ts';
import { beginTask, createTask, finishTask } from './tasks.ts';

/** Takes the first arm of an `If` that holds, from `start` on. An open condition goes to a model. */
export function branch(draft: Draft, task: Task, step: StepOf<'if'>, start = 0): void {
  const scope = scopeOf(draft, frameOf(task));
  const arm = step.branches.findIndex(
    ({ condition }, index) => index >= start && (!condition || holds(condition, scope)),
  );
  if (step.branches[arm]?.prose) beginOpen(draft, task, arm);
  else takeArm(draft, task, step, arm === -1 ? step.branches.length : arm);
}

/** Enters one arm of an `If`, or with a number past the last, none. */
export function takeArm(draft: Draft, task: Task, step: StepOf<'if'>, arm: number): void {
  trace(draft, task, arm);
  moveOn(draft, task, firstOf(step.branches[arm]?.steps ?? [], nodeAt(draft.context, frameOf(task)).next));
}

function nextRound(draft: Draft, task: Task, { step, next }: FlowNode): void {
  if (step.kind !== 'repeat' && step.kind !== 'for-each') throw new Error(`Line ${step.at.line} is no loop.`);
  const frame = frameOf(task);
  const { line } = step.at;
  const { [line]: { round, items } = { round: 0, items: undefined }, ...others } = frame.loops;
  if (round >= (step.kind === 'repeat' ? step.times : (items?.length ?? 0))) {
    frame.loops = others;
    moveOn(draft, task, next);
    return;
  }
  frame.loops = { ...others, [line]: { round: round + 1, items } };
  if (step.kind === 'for-each') bind(draft, task, step.name, items?.[round] ?? null);
  moveOn(draft, task, firstOf(step.steps, -line));
}

function runStep(draft: Draft, task: Task, node: FlowNode): void {
  const { step } = node;
  const frame = frameOf(task);
  const scope = scopeOf(draft, frame);
  switch (step.kind) {
    case 'say': {
      const text = render(step.text, scope);
      exert(draft, EFFORT.message + text.length * EFFORT.character);
      utter(draft, { text, loose: mayReword(draft, task) });
      break;
    }
    case 'set':
      bind(draft, task, step.name, evaluate(step.value, scope));
      break;
    case 'mark-verified':
      markVerified(draft, task, frame.variables.customer_id ?? null);
      break;
    case 'nothing':
      break;
    default:
      steer(draft, task, node, step);
      return;
  }
  moveOn(draft, task);
}

/** Runs a step that waits, or that decides where the workflow goes. */
function steer(
  draft: Draft,
  task: Task,
  node: FlowNode,
  step: Exclude<FlowNode['step'], StepOf<'say' | 'set' | 'mark-verified' | 'nothing'>>,
): unknown {
  const frame = frameOf(task);
  const scope = scopeOf(draft, frame);
  switch (step.kind) {
    case 'ask':
      return ask(draft, task, step);
    case 'confirm':
      return confirm(draft, task, step);
    case 'ask-team':
      return askTeam(draft, task, step);
    case 'call':
      exert(draft, EFFORT.call);
      return callTool(draft, task, step);
    case 'open':
      return beginOpen(draft, task);
    case 'if':
      return branch(draft, task, step);
    case 'run':
      return enter(draft, task, step.workflow, {
        ...argumentsOf(draft, task, step),
        customer_id: frame.variables.customer_id ?? null,
      });
    case 'repeat':
    case 'for-each': {
      const items = step.kind === 'for-each' ? evaluate(step.list, scope) : [];
      if (!isList(items)) throw new StepFailure('expression', '`For each` was given something that is not a list.');
      frame.loops = { ...frame.loops, [frame.line]: { round: 0, items } };
      return nextRound(draft, task, node);
    }
    case 'stop-repeating':
      return moveOn(
        draft,
        task,
        node.loop === undefined ? node.next : nodeAt(draft.context, { ...frame, line: node.loop }).next,
      );
    case 'go-to':
      return moveOn(draft, task, flowOf(draft.context.workflows.pinned(frame.hash)).anchors.get(step.anchor) ?? END);
    case 'stop':
      if (step.value) frame.value = evaluate(step.value, scope);
      return endSection(draft, task);
    case 'hand-off':
      handOff(draft, { team: step.team, reason: render(step.reason, scope) });
      // In `Finally`, the task is already on its way out, and this step ends the section.
      return frame.line === step.at.line && moveOn(draft, task, END);
  }
}

/** Takes a task that has begun one step further. Returns false when it has to wait. */
function proceed(draft: Draft, task: Task): boolean {
  const { wait } = task;
  const frame = frameOf(task);
  // A call that is under way has to end before the task can go back to a look-up.
  const stale = wait?.kind === 'suspended' ? undefined : task.used.find((fact) => fact.stale);
  if (stale) draft.state.pending = { type: 'call', call: callOf(draft, stale.tool, stale.args), recheck: true };
  else if (task.fixing) return false;
  else if (wait?.kind === 'expert' && wait.outcome) useExpertOutcome(draft, task, wait.outcome);
  else if (wait?.kind === 'suspended' && wait.outcome)
    callEnded(draft, task, wait, wait.outcome, draft.now - wait.since);
  else if (wait) return false;
  else if (frame.line === END) endSection(draft, task);
  else if (frame.open) consultModel(draft, task, frame.open);
  else {
    const node = nodeAt(draft.context, frame);
    if (frame.line < 0) nextRound(draft, task, node);
    else {
      noteReads(draft, task, node.step);
      if (!task.refreshed) trace(draft, task);
      runStep(draft, task, node);
    }
  }
  return true;
}

/** Runs the tasks until the one in front has to wait for the customer, a person or an effect. */
export function advance(draft: Draft): void {
  const { state, context } = draft;
  for (let moving = true; moving && !state.pending; ) {
    const task = activeTask(state);
    const { verifier } = context.workflows;
    if (!task) {
      conclude(draft);
      return;
    }
    if (state.offer && !task.unwinding) return;
    if (task.paused) state.offer = { kind: 'resume', due: true };
    else if (verifier !== undefined && needsVerification(state, context, task))
      state.tasks.push(createTask(draft, verifier, task.request));
    else if (isRunaway(draft, task)) stopRunaway(draft, task);
    else if (task.frames.length > 0) {
      exert(draft, EFFORT.step);
      attempt(draft, task, () => {
        moving = proceed(draft, task);
      });
    } else if (task.unwinding) finishTask(draft, task, task.unwinding);
    else beginTask(draft, task);
  }
}
