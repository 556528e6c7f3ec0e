import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import { readValue } from '../../values/read.ts';
import type { Step, StepOf } from '../../workflow/tree.ts';
import type { Call } from '../calls.ts';
import { type Draft, log, nextSerial, nodeAt, placeOf, scopeOf } from '../draft.ts';
import type { Action, Exchange, Goal } from '../effects.ts';
import { newCall } from '../engine/calls.ts';
import { StepFailure } from '../engine/failure.ts';
import { isOffered, refusalOf } from '../engine/fields.ts';
import { addToTrail, bind, enter, moveOn } from '../engine/frames.ts';
import { branch, kindsUnder, type Need, takeArm } from '../engine/run.ts';
import type { InputOf } from '../inputs.ts';
import { tell, utter } from '../speech/outbox.ts';
import { frameOf, type Task } from '../task.ts';
import { MAX_REFUSALS, refusal, refusedTooOften } from './refusals.ts';

/** What a model's action needs: a call, the customer's reply to its words, or whatever the next exact step does. */
export type ModelNeed =
  Need | { readonly kind: 'model-call'; readonly call: Call } | { readonly kind: 'reply'; readonly text: string };

/** What an action comes to, or as a text, why it is refused. */
type Verdict = ModelNeed | string | undefined;

/** Gives an open step, or with `arm` an open condition, to a model. Its trail starts with the last few messages. */
export function beginOpen(draft: Draft, task: Task, arm?: number): Need | undefined {
  const frame = frameOf(task);
  if (draft.context.hasModel) {
    const { history, outbox } = draft.state;
    const trail = [...history, ...outbox].map(
      ({ from, text }): Exchange => ({ type: from === 'customer' ? 'heard' : 'said', text }),
    );
    frame.open = { arm, trail, actions: 0, refusals: 0 };
    return undefined;
  }
  const { workflow, line } = placeOf(draft, task);
  const reason = `${workflow}, line ${line} is an open step, which needs a model, and none is configured.`;
  if (frame.section === 'finally') throw new StepFailure('no-model', reason);
  return { kind: 'hand-off', reason };
}

/** Binds a value that a model gave. It is a guess, which the customer sees before any write that it feeds. */
function bindGuess(draft: Draft, task: Task, field: Field, value: Json, at: { hash: string; line: number }): void {
  const serial = nextSerial(draft);
  const { hash, line } = at;
  task.answers = [
    ...task.answers,
    { serial, frame: frameOf(task).id, hash, line, field, value, by: 'model', certainty: 'guessed', rewindTo: 'final' },
  ];
  bind(draft, task, field.name, value, [], serial);
}

function runWorkflow(draft: Draft, task: Task, name: string, given: JsonObject): void {
  const { hash, line, variables } = frameOf(task);
  const frame = enter(draft, task, name, { customer_id: variables.customer_id ?? null });
  frame.modelChoseAt = frame.id;
  for (const input of draft.context.workflows.pinned(frame.hash).inputs) {
    const value = own(given, input) ?? null;
    if (value !== null && input !== 'customer_id')
      bindGuess(draft, task, { name: input, type: 'text' }, value, { hash, line });
  }
}

/** A model's arguments with the customer's own id in them, or why they may not be used. */
function ownArguments(draft: Draft, task: Task, tool: string, given: JsonObject): JsonObject | string {
  const declared = own(draft.context.tools, tool)?.customer;
  if (declared === undefined) return `${tool} cannot be used here, since it is not known whose account it acts on.`;
  const name = declared || (Object.hasOwn(given, 'customer_id') && 'customer_id');
  const customer = frameOf(task).variables.customer_id ?? null;
  // Verification has to try a claim before anybody is known.
  if (name === false || (task.role === 'verify' && customer === null)) return given;
  if (customer === null) return `${tool} acts on a customer's account, and this customer is not identified.`;
  const named = own(given, name) ?? customer;
  if (typeof named === 'object' || String(named) !== String(customer))
    return `${name} must be this customer's: ${JSON.stringify(customer)}.`;
  return { ...given, [name]: customer };
}

/** Why a write may not be made again: it has been made, or the customer has just refused it. */
function repetition(trail: readonly Exchange[], { tool, args }: Call): string | undefined {
  const succeeded = (each: Exchange) =>
    each.type === 'called' &&
    each.tool === tool &&
    sameJson(each.args, args) &&
    !(isObject(each.result) && 'error' in each.result);
  if (trail.some(succeeded)) return `${tool} has already been called with these arguments, and must not be repeated.`;
  const since = trail.slice(trail.findLastIndex(({ type }) => type === 'said') + 1);
  const declined = since.some(
    (each) =>
      each.type === 'called' && each.tool === tool && sameJson(each.args, args) && sameJson(each.result, DECLINED),
  );
  return declined ? `The customer has just turned down ${tool} with these arguments.` : undefined;
}

/** What a model is told of a write that the customer did not agree to. */
export const DECLINED = { error: 'The customer was asked to confirm this and did not say yes. Nothing was done.' };

function call(
  draft: Draft,
  task: Task,
  goal: Goal,
  action: Extract<Action, { type: 'call' }>,
  reasoning?: Json,
): Verdict {
  const { tool, args: given, text, skipped } = action;
  const frame = frameOf(task);
  const workflows = goal.kind === 'open-step' ? goal.workflows : [];
  const allowed = [...goal.tools, ...workflows];
  if (!allowed.includes(tool))
    return `${tool} is not named in this step, which allows ${allowed.join(', ') || 'no tools'}.`;
  if (!isObject(given)) return 'The arguments must be a JSON object.';
  const args = workflows.includes(tool) ? given : ownArguments(draft, task, tool, given);
  if (typeof args === 'string') return args;
  const made = workflows.includes(tool) ? undefined : newCall(draft, tool, args);
  const repeated = made?.effect === 'write' ? repetition(frame.open?.trail ?? [], made) : undefined;
  if (repeated !== undefined) return repeated;

  if (text) utter(draft, { text });
  if (frame.open) frame.open = { ...frame.open, asides: { reasoning, text, skipped } };
  if (made) return { kind: 'model-call', call: made };
  runWorkflow(draft, task, tool, given);
  return undefined;
}

function typed(draft: Draft, field: Field, value: Json | undefined): Json | undefined {
  if (value === undefined || value === null) return undefined;
  if (field.choices ? isOffered(field, value) : field.type === 'text' && typeof value === 'string') return value;
  if (field.type === 'yes/no' && typeof value === 'boolean') return value;
  const text = isList(value) || isObject(value) ? Object.values(value).join(', ') : String(value);
  // Models write numbers and dates the same way whatever the conversation's locale.
  const setting = typeof value === 'number' ? { ...draft.setting, locale: 'en-US' } : draft.setting;
  const reading = readValue(text, field, setting, draft.context.types);
  return reading.status === 'read' ? reading.value : undefined;
}

/** The steps by which an `If` can bring a write about. With only the others, it can at most prevent one. */
const LEADS_TO_WRITES: readonly Step['kind'][] = ['call', 'run', 'set', 'go-to'];

function decide(draft: Draft, task: Task, step: StepOf<'if'>, value: Json | undefined): Verdict {
  if (typeof value !== 'boolean') return 'The condition needs true or false as its result.';
  const frame = frameOf(task);
  const arm = frame.open?.arm ?? 0;
  frame.open = undefined;
  const otherwise = arm < step.branches.length - 1;
  if ((value || otherwise) && LEADS_TO_WRITES.some((kind) => kindsUnder(step).has(kind)))
    frame.modelChoseAt = nextSerial(draft);
  if (!value) return branch(draft, task, step, arm + 1);
  takeArm(draft, task, step, arm);
  return undefined;
}

function finish(draft: Draft, task: Task, goal: Goal, action: Extract<Action, { type: 'finish' }>): Verdict {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  if (step.kind === 'if') return decide(draft, task, step, action.value);
  if (goal.kind === 'open-step' && goal.result && step.kind === 'open' && step.result) {
    const { name, type } = goal.result;
    const value = typed(draft, goal.result, action.value);
    if (value === undefined) return `The step needs \`${name}\` as its result, of type ${type}.`;
    const refused = refusalOf(draft, step.result, scopeOf(draft, frame, { [name]: value }));
    if (refused !== undefined) return refused;
    log(draft, 'answer', { ...placeOf(draft, task), name, value, source: 'model', guessed: true });
    bindGuess(draft, task, goal.result, value, frame);
  }
  if (action.text) utter(draft, { text: action.text });
  moveOn(draft, task);
  return undefined;
}

function speak(draft: Draft, task: Task, text: string): Verdict {
  const frame = frameOf(task);
  addToTrail(frame, { type: 'said', text });
  if (frame.section !== 'finally') return { kind: 'reply', text };
  // `Finally` may not ask, so words there are not waited on.
  utter(draft, { text });
  return undefined;
}

function modelDown(draft: Draft, task: Task, reason: string): ModelNeed {
  const frame = frameOf(task);
  if (frame.section === 'finally' || !frame.open) throw new StepFailure('model', reason);
  frame.open = { ...frame.open, refusals: frame.open.refusals + 1 };
  if (frame.open.refusals >= MAX_REFUSALS)
    return { kind: 'hand-off', reason: `No model could carry out an open step. ${reason}` };
  tell(draft, 'modelDown');
  return { kind: 'reply', text: '' };
}

function carryOut(draft: Draft, task: Task, goal: Goal, { action, reasoning }: InputOf<'acted'>): Verdict {
  switch (action.type) {
    case 'give-up':
      throw new StepFailure('open-step', action.reason);
    case 'unavailable':
      return modelDown(draft, task, action.reason);
    case 'hand-off':
      if (frameOf(task).section === 'finally') moveOn(draft, task);
      return { kind: 'hand-off', reason: action.reason };
    case 'call':
      return call(draft, task, goal, action, reasoning);
    case 'say':
      return speak(draft, task, action.text);
    case 'finish':
      return finish(draft, task, goal, action);
  }
}

/** Tells the model why its action is refused. After too many in a row, a person takes over. */
export function refuseAction(
  draft: Draft,
  task: Task,
  action: Action,
  reason: string,
  reasoning?: Json,
): Need | undefined {
  const frame = frameOf(task);
  addToTrail(frame, refusal(draft, action, reason, reasoning));
  if ((frame.open?.refusals ?? 0) < MAX_REFUSALS) return undefined;
  if (frame.section === 'finally') throw new StepFailure('model', reason);
  return refusedTooOften(reason);
}

/** Carries out a model's action in an open step, as far as the step allows it. */
export function actInOpenStep(draft: Draft, task: Task, goal: Goal, input: InputOf<'acted'>): ModelNeed | undefined {
  if (!frameOf(task).open) return undefined;
  const { action, objection, forbidden, reasoning } = input;
  if (forbidden !== undefined) return refuseAction(draft, task, action, forbidden, reasoning);
  if (objection !== undefined && action.type === 'call') {
    // The call stands or falls by itself, and only the words beside it are held back.
    refusal(draft, { type: 'say', text: action.text ?? '' }, objection);
    return actInOpenStep(draft, task, goal, { type: 'acted', action: { ...action, text: undefined }, reasoning });
  }
  const verdict =
    objection === undefined ? carryOut(draft, task, goal, input) : `Your words were held back. ${objection}`;
  return typeof verdict === 'string' ? refuseAction(draft, task, action, verdict, reasoning) : verdict;
}
