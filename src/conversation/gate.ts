import { isList, isObject, type Json, type JsonObject, own } from '../json.ts';
import { personalize } from '../personalize/personalize.ts';
import { printStep, printWorkflow } from '../workflow/print.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { argumentsOf, callOf, startCall } from './calling.ts';
import type { Call } from './calls.ts';
import { unbackedClaim } from './claims.ts';
import { activeTask, type Draft, frameOf, log, nodeAt, tell, workflowOf } from './draft.ts';
import type { Action, Exchange } from './effects.ts';
import { knownOf } from './facts.ts';
import { handOff } from './hand-off.ts';
import { departure } from './rewording.ts';
import type { Guide, Task, View } from './state.ts';

/** Refused actions in a row after which a person takes over. */
export const MAX_REFUSALS = 3;

/** The task's workflow as the model is shown it. While look-ups are still out, it is cut by those that have come in. */
function viewOf({ state, context }: Draft, task: Task): View | undefined {
  if (!task.awaitsFacts || task.facts.length === 0 || state.claim === null) return task.view;
  const whole = workflowOf(context, task);
  if (whole.prose) return task.view;
  const { workflow, tools } = personalize(whole, { ...knownOf(context, task, state.claim), facts: task.facts });
  task.view = { text: printWorkflow(workflow), tools };
  return task.view;
}

function guideFor(draft: Draft, task: Task): Guide {
  const { state } = draft;
  const same = state.guide?.task === task.id ? state.guide : undefined;
  const view = task.frames.length === 1 ? viewOf(draft, task) : undefined;
  state.guide = { trail: [], refusals: 0, ...same, task: task.id, hash: frameOf(task).hash, view, deeds: task.deeds };
  return state.guide;
}

/** Whether a model may put this task's words in its own. Verification is always exact. */
export function mayReword(draft: Draft, task: Task): boolean {
  const { mode, hasModel } = draft.context;
  return mode === 'guided' && hasModel && task.role === 'request' && !task.unwinding && !guideFor(draft, task).bypassed;
}

/** Whether a model has to ask for the call that is next. Clearing up after a failure is left to code. */
export function isGuided(draft: Draft, task: Task): boolean {
  const { section, outcome } = frameOf(task);
  return mayReword(draft, task) && (section === 'main' || outcome === 'completed');
}

/** Shows the model in guided mode how a call went. */
export function noteGuidedCall(draft: Draft, task: Task, { tool, args }: Call, result: Json): void {
  if (!mayReword(draft, task)) return;
  const guide = guideFor(draft, task);
  draft.state.guide = { ...guide, trail: [...guide.trail, { type: 'called', tool, args, result }] };
}

function wholeView(workflow: Workflow): View {
  const tools = stepsOf(workflow).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
  return { text: printWorkflow(workflow), tools: [...new Set(tools)] };
}

/** Asks the model for the call that the workflow has come to. */
export function awaitProposal(draft: Draft, task: Task): void {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  const { view, trail } = guideFor(draft, task);
  const workflow = draft.context.workflows.pinned(frame.hash);
  // A fact that was read again may have brought a pruned branch back.
  const fits = step.kind === 'call' && view?.tools.includes(step.tool);
  const goal = { kind: 'call', step: printStep(step), ...(fits && view ? view : wholeView(workflow)) } as const;
  draft.state.pending = { type: 'act', assignment: { goal, workflow: workflow.name, values: frame.variables, trail } };
}

/** Asks the model to put the turn's words in its own. Returns false when there is nothing for it to word. */
export function awaitWording(draft: Draft): boolean {
  const { state } = draft;
  const { guide } = state;
  const script = state.outbox.flatMap((utterance) => (utterance.loose ? [utterance.text] : [])).join(' ');
  if (!guide || guide.bypassed || state.handedOff || script === '') return false;
  const workflow = draft.context.workflows.pinned(guide.hash);
  const goal = { kind: 'word', script, ...(guide.view ?? wholeView(workflow)) } as const;
  state.pending = { type: 'act', assignment: { goal, workflow: workflow.name, values: {}, trail: guide.trail } };
  return true;
}

/** Equality that forgives what models cannot be held to: `"50"` for `50`, and a null that is left out. */
export function sameArguments(given: Json | undefined, prescribed: Json | undefined): boolean {
  if (isList(prescribed))
    return (
      isList(given) &&
      given.length === prescribed.length &&
      prescribed.every((item, at) => sameArguments(given[at], item))
    );
  if (isObject(prescribed)) {
    return (
      isObject(given) &&
      Object.keys({ ...given, ...prescribed }).every((key) => sameArguments(own(given, key), own(prescribed, key)))
    );
  }
  if ((prescribed ?? null) === null) return (given ?? null) === null;
  return typeof given !== 'object' && String(given) === String(prescribed);
}

/** Logs a refusal, and returns it as the model is shown it. */
export function refusal(draft: Draft, action: Action, reason: string): Exchange {
  log(draft, 'gate.refused', { action, reason });
  return { type: 'refused', action, reason };
}

/** Hands off because the model keeps being refused. */
export function giveUpOnModel(draft: Draft, reason: string): void {
  tell(draft, 'failed');
  handOff(draft, { reason: `The model was refused ${MAX_REFUSALS} times in a row. The last time: ${reason}` });
}

/** Tells the model why not. Returns false once it has been refused too often. */
function refuse(draft: Draft, guide: Guide, action: Action, reason: string): boolean {
  const refusals = guide.refusals + 1;
  const bypassed = refusals >= MAX_REFUSALS;
  draft.state.guide = { ...guide, refusals, bypassed, trail: [...guide.trail, refusal(draft, action, reason)] };
  return !bypassed;
}

function bypass(draft: Draft, guide: Guide, reason: string): void {
  log(draft, 'gate.bypassed', { reason });
  draft.state.guide = { ...guide, bypassed: true };
}

function objection(action: Action, tool: string, args: JsonObject): string | undefined {
  if (action.type !== 'call') return `The workflow's next step is a call of ${tool}. Make that call first.`;
  if (action.tool !== tool) return `${action.tool} is out of order. The workflow's next step is a call of ${tool}.`;
  return sameArguments(action.args, args)
    ? undefined
    : `The workflow prescribes other arguments for ${tool}: ${JSON.stringify(args)}`;
}

/** The gate: only the call that the workflow has come to passes, and it is made with the prescribed arguments. */
export function judgeProposal(draft: Draft, task: Task, action: Action): void {
  const guide = guideFor(draft, task);
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  if (step.kind !== 'call') throw new Error(`Line ${frame.line} calls nothing.`);
  const args = argumentsOf(draft, task, step);
  const reason = objection(action, step.tool, args);
  if (action.type === 'unavailable') bypass(draft, guide, action.reason);
  else if (reason === undefined) draft.state.guide = { ...guide, refusals: 0 };
  else if (refuse(draft, guide, action, reason)) {
    awaitProposal(draft, task);
    return;
  } else if (frame.section === 'main') {
    giveUpOnModel(draft, reason);
    return;
  } else bypass(draft, guide, `The model did not make the closing call of ${step.tool}.`);
  startCall(draft, task, callOf(draft, step.tool, args));
}

function whyNoCall(task: Task | undefined, tool: string): string {
  if (!task) return `${tool} is out of order: the workflow has ended. Tell the customer what it says.`;
  if (task.wait?.kind === 'confirm') return `${tool} cannot be called: the customer has not given consent yet.`;
  return `${tool} is out of order: the workflow is waiting for an answer. Tell the customer what it says.`;
}

/** Takes the model's wording, unless it claims or changes something. Then the workflow's own words go out. */
export function judgeWording(draft: Draft, script: string, action: Action): void {
  const { state, context } = draft;
  const { guide } = state;
  if (!guide) return;
  if (action.type === 'call') {
    const task = activeTask(state);
    const reason = whyNoCall(task, action.tool);
    if (!refuse(draft, guide, action, reason) && task) giveUpOnModel(draft, reason);
    return;
  }
  if (action.type === 'unavailable') bypass(draft, guide, action.reason);
  let text = action.type === 'say' ? action.text : undefined;
  if (text !== undefined) {
    const claim = unbackedClaim(text, {
      tools: context.tools,
      done: guide.deeds.map((deed) => deed.tool),
      told: script,
    });
    const reason =
      claim === undefined ? departure(text, script) : `It says "${claim}", and no such call has succeeded.`;
    if (reason !== undefined) {
      refusal(draft, action, reason);
      text = undefined;
    }
  }
  const last = state.outbox.findLast((utterance) => utterance.loose);
  state.outbox = state.outbox.flatMap((utterance) => {
    if (text === undefined || !utterance.loose) return [{ ...utterance, loose: false }];
    return utterance === last ? [{ ...utterance, text, loose: false }] : [];
  });
}
