import { isList, isObject, type Json, own } from '../../json.ts';
import { personalize } from '../../personalize/personalize.ts';
import { printStep, printWorkflow } from '../../workflow/print.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Call } from '../calls.ts';
import { type Draft, log, nodeAt, workflowOf } from '../draft.ts';
import type { Action, Assignment } from '../effects.ts';
import { knownOf } from '../engine/personalizing.ts';
import type { Need } from '../engine/run.ts';
import type { InputOf } from '../inputs.ts';
import { frontTask, type Guide, openQuestion, type State } from '../state.ts';
import { endingOf, frameOf, type Task, type View } from '../task.ts';
import { MAX_REFUSALS, refusal, refusedTooOften } from './refusals.ts';
import { departure } from './rewording.ts';

/** The task's workflow as the model is shown it. While look-ups are still out, it is cut by those that have come in. */
function viewOf({ state, context }: Draft, task: Task): View | undefined {
  const { claim } = state.identity;
  if (!task.awaitsFacts || task.fetched.length === 0 || claim === null) return task.view;
  const whole = workflowOf(context, task);
  if (whole.prose) return task.view;
  const { workflow, tools } = personalize(whole, { ...knownOf(context, task, claim), facts: task.fetched });
  task.view = { text: printWorkflow(workflow), tools };
  return task.view;
}

function wholeView(workflow: Workflow): View {
  const tools = stepsOf(workflow).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
  return { text: printWorkflow(workflow), tools: [...new Set(tools)] };
}

function guideFor(draft: Draft, task: Task): Guide {
  const { state } = draft;
  const same = state.guide?.task === task.id ? state.guide : undefined;
  const view = task.frames.length === 1 ? viewOf(draft, task) : undefined;
  state.guide = { trail: [], refusals: 0, ...same, task: task.id, hash: frameOf(task).hash, view };
  return state.guide;
}

/** Whether a model may put this task's words in its own. Verification is always exact. */
export function mayReword(draft: Draft, task: Task | undefined): boolean {
  const { mode, hasModel } = draft.context;
  return (
    mode === 'guided' && hasModel && task?.role === 'request' && !endingOf(task) && !guideFor(draft, task).bypassed
  );
}

/** Whether a model has to ask for the call that is next. Clearing up after a failure is left to code. */
export function isGuided(draft: Draft, task: Task): boolean {
  const { section, outcome } = frameOf(task);
  return mayReword(draft, task) && (section === 'main' || outcome === 'completed');
}

/** Shows the model how a call went. */
export function noteGuidedCall(draft: Draft, task: Task, { tool, args }: Call, result: Json): void {
  if (!mayReword(draft, task)) return;
  const guide = guideFor(draft, task);
  draft.state.guide = { ...guide, trail: [...guide.trail, { type: 'called', tool, args, result }] };
}

/** Asks the model for the call that the workflow has come to. */
export function proposalWanted(draft: Draft, task: Task): Assignment {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  const { view, trail } = guideFor(draft, task);
  const workflow = draft.context.workflows.pinned(frame.hash);
  // A fact that was read again may have brought a pruned branch back.
  const fits = step.kind === 'call' && view?.tools.includes(step.tool);
  const goal = { kind: 'call', step: printStep(step), ...(fits && view ? view : wholeView(workflow)) } as const;
  return { goal, workflow: workflow.name, values: frame.variables, trail };
}

/** Asks the model to put the turn's words in its own, if there are any for it to word. */
export function wordingWanted({ state, context }: Draft): Assignment | undefined {
  const { guide } = state;
  if (!guide || guide.bypassed || state.life.status === 'handed-off') return undefined;
  const script = state.outbox.flatMap((utterance) => (utterance.loose ? [utterance.text] : [])).join(' ');
  if (script === '') return undefined;
  const workflow = context.workflows.pinned(guide.hash);
  const goal = { kind: 'word', script, ...(guide.view ?? wholeView(workflow)) } as const;
  return { goal, workflow: workflow.name, values: {}, trail: guide.trail };
}

/** Equality that forgives what models cannot be held to: `"50"` for `50`, and a null that is left out. */
export function sameArguments(given: Json | undefined, prescribed: Json | undefined): boolean {
  if (isList(prescribed))
    return (
      isList(given) &&
      given.length === prescribed.length &&
      prescribed.every((item, at) => sameArguments(given[at], item))
    );
  if (isObject(prescribed))
    return (
      isObject(given) &&
      Object.keys({ ...given, ...prescribed }).every((key) => sameArguments(own(given, key), own(prescribed, key)))
    );
  if ((prescribed ?? null) === null) return (given ?? null) === null;
  return typeof given !== 'object' && String(given) === String(prescribed);
}

/** Tells the model why not. Returns false once it has been refused too often. */
function refuse(draft: Draft, guide: Guide, { action, reasoning }: InputOf<'acted'>, reason: string): boolean {
  const refusals = guide.refusals + 1;
  const bypassed = refusals >= MAX_REFUSALS;
  draft.state.guide = {
    ...guide,
    refusals,
    bypassed,
    trail: [...guide.trail, refusal(draft, action, reason, reasoning)],
  };
  return !bypassed;
}

function bypass(draft: Draft, guide: Guide, reason: string): void {
  log(draft, 'gate.bypassed', { reason });
  draft.state.guide = { ...guide, bypassed: true };
}

function whyNotThatCall(action: Action, { tool, args }: Call): string | undefined {
  if (action.type !== 'call') return `The workflow's next step is a call of ${tool}. Make that call first.`;
  if (action.tool !== tool) return `${action.tool} is out of order. The workflow's next step is a call of ${tool}.`;
  return sameArguments(action.args, args)
    ? undefined
    : `The workflow prescribes other arguments for ${tool}: ${JSON.stringify(args)}`;
}

/** The gate: only the call that the workflow has come to passes, and it is made with the prescribed arguments. */
export function judgeProposal(draft: Draft, task: Task, call: Call, input: InputOf<'acted'>): 'pass' | 'again' | Need {
  const guide = guideFor(draft, task);
  const { action } = input;
  const reason = whyNotThatCall(action, call);
  if (action.type === 'unavailable') bypass(draft, guide, action.reason);
  else if (reason === undefined) draft.state.guide = { ...guide, refusals: 0 };
  else if (refuse(draft, guide, input, reason)) return 'again';
  else if (frameOf(task).section === 'main') return refusedTooOften(reason);
  else bypass(draft, guide, `The model did not make the closing call of ${call.tool}.`);
  return 'pass';
}

function whyNoCall(state: State, tool: string): string {
  if (!frontTask(state)) return `${tool} is out of order: the workflow has ended. Tell the customer what it says.`;
  if (openQuestion(state)?.kind === 'confirm')
    return `${tool} cannot be called: the customer has not given consent yet.`;
  return `${tool} is out of order: the workflow is waiting for an answer. Tell the customer what it says.`;
}

/** Takes the model's wording, unless it claims or changes something. Then the workflow's own words go out. */
export function judgeWording(draft: Draft, script: string, input: InputOf<'acted'>): Need | undefined {
  const { state } = draft;
  const { guide } = state;
  const { action, objection } = input;
  if (!guide) return undefined;
  if (action.type === 'call') {
    const reason = whyNoCall(state, action.tool);
    return !refuse(draft, guide, input, reason) && frontTask(state) ? refusedTooOften(reason) : undefined;
  }
  if (action.type === 'unavailable') bypass(draft, guide, action.reason);
  const reason = action.type === 'say' ? (departure(action.text, script) ?? objection) : undefined;
  if (reason !== undefined) refusal(draft, action, reason);
  const text = action.type === 'say' && reason === undefined ? action.text : undefined;
  const last = state.outbox.findLast((utterance) => utterance.loose);
  state.outbox = state.outbox.flatMap((utterance) => {
    if (text === undefined || !utterance.loose) return [{ ...utterance, loose: false }];
    return utterance === last ? [{ ...utterance, text, loose: false }] : [];
  });
  return undefined;
}
