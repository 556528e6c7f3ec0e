import { isList } from '../../json.ts';
import { evaluate, holds, render } from '../../workflow/evaluate.ts';
import { END, type FlowNode, firstOf, flowOf } from '../../workflow/flow.ts';
import type { Step, StepOf } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { type Draft, nodeAt, scopeOf } from '../draft.ts';
import { frameOf, type Task } from '../task.ts';
import { sourcesOf, union, variablesRead } from '../writes/sources.ts';
import { argumentsOf } from './calls.ts';
import { noteReads } from './checkpoints.ts';
import { countEffort, EFFORT } from './effort.ts';
import { StepFailure } from './failure.ts';
import { bind, type Ended, endSection, enter, moveOn, spendAgreements, trace } from './frames.ts';
import { markVerified } from './identity.ts';

/** What a step needs that the engine cannot do by itself. */
export type Need =
  | StepOf<'ask' | 'confirm' | 'ask-team' | 'call'>
  | { readonly kind: 'say'; readonly text: string }
  /** A model's work on an open step, or with `arm`, on an open condition. */
  | { readonly kind: 'open'; readonly arm?: number }
  | { readonly kind: 'hand-off'; readonly reason: string; readonly team?: string; readonly apologise?: boolean }
  | Ended;

const nested = new WeakMap<Step, ReadonlySet<Step['kind']>>();

/** The kinds of step that an `If` chooses among. */
export function kindsUnder(step: StepOf<'if'>): ReadonlySet<Step['kind']> {
  const kinds =
    nested.get(step) ?? new Set(step.branches.flatMap(({ steps }) => stepsOf(steps).map(({ kind }) => kind)));
  nested.set(step, kinds);
  return kinds;
}

/** Takes the first arm of an `If` that holds, from `start` on. An open condition goes to a model. */
export function branch(draft: Draft, task: Task, step: StepOf<'if'>, start = 0): Need | undefined {
  const frame = frameOf(task);
  const scope = scopeOf(draft, frame);
  const arm = step.branches.findIndex(
    ({ condition }, index) => index >= start && (!condition || holds(condition, scope)),
  );
  const onlySpeaks = [...kindsUnder(step)].every((kind) => kind === 'say' || kind === 'nothing' || kind === 'if');
  if (!onlySpeaks) frame.tested = union(frame.tested, sourcesOf(frame, variablesRead(step)));
  if (step.branches[arm]?.prose) return { kind: 'open', arm };
  takeArm(draft, task, step, arm === -1 ? step.branches.length : arm);
  return undefined;
}

/** Enters one arm of an `If`, or with a number past the last, none. */
export function takeArm(draft: Draft, task: Task, step: StepOf<'if'>, arm: number): void {
  trace(draft, task, arm);
  moveOn(draft, task, firstOf(step.branches[arm]?.steps ?? [], nodeAt(draft.context, frameOf(task)).next));
}

function nextRound(draft: Draft, task: Task, { step, next }: FlowNode): void {
  const frame = frameOf(task);
  const { line } = step.at;
  const { [line]: loop, ...others } = frame.loops;
  if (!loop || (step.kind !== 'repeat' && step.kind !== 'for-each'))
    throw new Error(`No loop is running at line ${line}.`);
  spendAgreements(task, loop.since, step.kind === 'for-each' && loop.round < loop.items.length);
  if (loop.round >= (step.kind === 'repeat' ? step.times : loop.items.length)) {
    frame.loops = others;
    moveOn(draft, task, next);
    return;
  }
  frame.loops = { ...others, [line]: { ...loop, round: loop.round + 1 } };
  if (step.kind === 'for-each') bind(draft, task, step.name, loop.items[loop.round] ?? null, loop.sources);
  moveOn(draft, task, firstOf(step.steps, -line));
}

function perform(draft: Draft, task: Task, node: FlowNode): Need | undefined {
  const { step } = node;
  const frame = frameOf(task);
  const scope = scopeOf(draft, frame);
  const sources = () => sourcesOf(frame, variablesRead(step));
  switch (step.kind) {
    case 'ask':
    case 'confirm':
    case 'ask-team':
    case 'call':
      return step;
    case 'open':
      return { kind: 'open' };
    case 'if':
      return branch(draft, task, step);
    case 'hand-off': {
      const reason = render(step.reason, scope);
      // In `Finally` the task is already on its way out, and this step ends the section.
      if (frame.section === 'finally') moveOn(draft, task, END);
      return { kind: 'hand-off', team: step.team, reason };
    }
    case 'stop':
      if (step.value) frame.result = { value: evaluate(step.value, scope), sources: sources() };
      return endSection(draft, task);
    case 'say': {
      const text = render(step.text, scope);
      countEffort(draft, EFFORT.message + text.length * EFFORT.character);
      moveOn(draft, task);
      return { kind: 'say', text };
    }
    case 'set':
      bind(draft, task, step.name, evaluate(step.value, scope), sources());
      moveOn(draft, task);
      break;
    case 'mark-verified':
      markVerified(draft, task, frame.variables.customer_id ?? null);
      moveOn(draft, task);
      break;
    case 'nothing':
      moveOn(draft, task);
      break;
    case 'run': {
      const variables = { ...argumentsOf(draft, task, step), customer_id: frame.variables.customer_id ?? null };
      const passed = step.args.map(({ name, value }) => [name, sourcesOf(frame, variablesRead(value))]);
      enter(draft, task, step.workflow, variables, Object.fromEntries(passed));
      break;
    }
    case 'repeat':
    case 'for-each': {
      const items = step.kind === 'for-each' ? evaluate(step.list, scope) : [];
      if (!isList(items)) throw new StepFailure('expression', '`For each` was given something that is not a list.');
      frame.tested = union(frame.tested, sources());
      frame.loops = {
        ...frame.loops,
        [frame.line]: { round: 0, items, sources: sources(), since: draft.state.serial },
      };
      nextRound(draft, task, node);
      break;
    }
    case 'stop-repeating': {
      const { [node.loop ?? 0]: loop, ...others } = frame.loops;
      frame.loops = others;
      if (loop) spendAgreements(task, loop.since);
      moveOn(
        draft,
        task,
        node.loop === undefined ? node.next : nodeAt(draft.context, { ...frame, line: node.loop }).next,
      );
      break;
    }
    case 'go-to':
      moveOn(draft, task, flowOf(draft.context.workflows.pinned(frame.hash)).anchors.get(step.anchor) ?? END);
  }
  return undefined;
}

/** Runs the step that a task has come to, and returns what it needs, if anything. Throws where the step fails. */
export function runStep(draft: Draft, task: Task): Need | undefined {
  const frame = frameOf(task);
  if (frame.line === END) return endSection(draft, task);
  const node = nodeAt(draft.context, frame);
  if (frame.line < 0) {
    nextRound(draft, task, node);
    return undefined;
  }
  noteReads(draft, task, node.step);
  trace(draft, task);
  return perform(draft, task, node);
}
