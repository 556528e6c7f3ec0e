import type { JsonObject } from '../../json.ts';
import type { Prose } from '../../workflow/tree.ts';
import { type Draft, nodeAt, scopeOf } from '../draft.ts';
import type { Assignment, Goal } from '../effects.ts';
import { StepFailure } from '../engine/failure.ts';
import { fieldOf } from '../engine/fields.ts';
import { recentlyFetched } from '../engine/personalizing.ts';
import { currentAnswers, frameOf, type OpenWork, type Task } from '../task.ts';

/** The most actions that a model may take in one open step, and in a workflow that is all prose. */
export const MAX_ACTIONS = { step: 24, workflow: 120 };

function goalOf(draft: Draft, task: Task, { arm }: OpenWork): Goal {
  const { context } = draft;
  const frame = frameOf(task);
  const { step } = nodeAt(context, frame);
  const prose: Prose | undefined =
    step.kind === 'open' ? step.prose : step.kind === 'if' ? step.branches[arm ?? 0]?.prose : undefined;
  if (!prose) throw new Error(`Line ${frame.line} is not open.`);
  const view = task.frames.length === 1 && context.workflows.pinned(frame.hash).prose ? task.view : undefined;
  const text = view?.text ?? prose.text;
  // A look-up that was pruned comes back once its result is too old, or a write has dropped it.
  const needed = (name: string) =>
    context.tools[name]?.effect === 'lookup' && !recentlyFetched(draft, task).some(({ tool }) => tool === name);
  const tools = prose.names.filter(
    (name) => Object.hasOwn(context.tools, name) && (!view || view.tools.includes(name) || needed(name)),
  );
  if (step.kind !== 'open') return { kind: 'open-condition', text, tools };
  const running = (name: string) => task.frames.some((each) => each.hash === task.pins[name]);
  const workflows = prose.names.filter(
    (name) => Object.hasOwn(task.pins, name) && !Object.hasOwn(context.tools, name) && !running(name),
  );
  const result = step.result && fieldOf(step.result, scopeOf(draft, frame));
  return { kind: 'open-step', text, tools, workflows, ...(result && { result }) };
}

/** What the model may know. Before verification that is only what the customer has said themselves. */
function valuesFor(draft: Draft, task: Task): JsonObject {
  if (task.role === 'verify' && draft.state.identity.status !== 'verified')
    return Object.fromEntries(currentAnswers(task).map(({ field, value }) => [field.name, value]));
  const { hash, variables } = frameOf(task);
  const facts = draft.context.workflows.pinned(hash).prose ? recentlyFetched(draft, task) : [];
  return { ...Object.fromEntries(facts.map(({ tool, result }) => [tool, result])), ...variables };
}

/** What the model is asked next in an open step. */
export function nextAssignment(draft: Draft, task: Task, open: OpenWork): Assignment {
  const frame = frameOf(task);
  const workflow = draft.context.workflows.pinned(frame.hash);
  const most = workflow.prose ? MAX_ACTIONS.workflow : MAX_ACTIONS.step;
  if (open.actions >= most) throw new StepFailure('limit', `The open step was not finished in ${most} actions.`);
  frame.open = { ...open, actions: open.actions + 1 };
  return {
    goal: goalOf(draft, task, open),
    values: valuesFor(draft, task),
    trail: open.trail,
  };
}
