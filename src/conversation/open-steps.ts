import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../json.ts';
import { hideHandles } from '../secrets/handles.ts';
import type { Field } from '../values/field.ts';
import { readValue } from '../values/read.ts';
import type { Prose, StepOf } from '../workflow/tree.ts';
import { callOf, isHeldBack, startCall } from './calling.ts';
import { statusesIn, unbackedClaim } from './claims.ts';
import { type Draft, frameOf, log, nodeAt, placeOf, scopeOf, tell, utter } from './draft.ts';
import type { Action, Exchange, Goal } from './effects.ts';
import { branch, takeArm } from './execute.ts';
import { knownFact } from './facts.ts';
import { fieldOf, isOffered, refusalOf } from './fields.ts';
import { bind, enter, moveOn, StepFailure } from './frames.ts';
import { giveUpOnModel, MAX_REFUSALS, refusal } from './gate.ts';
import { handOff } from './hand-off.ts';
import { isTrusted } from './identity.ts';
import type { Frame, OpenWork, Task } from './state.ts';

/** The most actions that a model may take in one open step, and in a workflow that is all prose. */
export const MAX_ACTIONS = { step: 24, workflow: 120 };

/** Gives an open step, or with `arm` an open condition, to a model. Its trail starts with the last few messages. */
export function beginOpen(draft: Draft, task: Task, arm?: number): void {
  const frame = frameOf(task);
  if (draft.context.hasModel) {
    const { history, outbox } = draft.state;
    const trail = [...history, ...outbox].map(
      ({ from, text }): Exchange => ({ type: from === 'customer' ? 'heard' : 'said', text }),
    );
    frame.open = { arm, trail, actions: 0, refusals: 0 };
    return;
  }
  const { workflow, line } = placeOf(draft, task);
  const reason = `${workflow}, line ${line} is an open step, which needs a model, and none is configured.`;
  if (frame.section === 'finally') throw new StepFailure('no-model', reason);
  handOff(draft, { reason });
}

function add(frame: Frame, exchange: Exchange, refused = false): void {
  const { open } = frame;
  if (open) frame.open = { ...open, trail: [...open.trail, exchange], refusals: refused ? open.refusals + 1 : 0 };
}

function freshFacts(draft: Draft, task: Task): Task['facts'] {
  return task.facts.filter((fact) => knownFact(draft, task, fact));
}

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
    context.tools[name]?.effect === 'lookup' && !freshFacts(draft, task).some(({ tool }) => tool === name);
  const tools = prose.names.filter(
    (name) => Object.hasOwn(context.tools, name) && (!view || view.tools.includes(name) || needed(name)),
  );
  if (step.kind !== 'open') return { kind: 'open-condition', text, tools };
  const running = (name: string) => task.frames.some((each) => each.hash === task.pins[name]);
  const workflows = prose.names.filter(
    (name) => Object.hasOwn(task.pins, name) && !Object.hasOwn(context.tools, name) && !running(name),
  );
  return {
    kind: 'open-step',
    text,
    tools,
    workflows,
    ...(step.result && { result: fieldOf(step.result, scopeOf(draft, frame)) }),
  };
}

/** What the model may know. Before verification that is only what the customer has said themselves. */
function valuesFor(draft: Draft, task: Task): JsonObject {
  if (task.role === 'verify' && !isTrusted(draft.state, draft.context)) {
    return Object.fromEntries(task.answers.map(({ field, value }) => [field.name, value]));
  }
  const { hash, variables } = frameOf(task);
  const facts = draft.context.workflows.pinned(hash).prose ? freshFacts(draft, task) : [];
  return { ...Object.fromEntries(facts.map(({ tool, result }) => [tool, result])), ...variables };
}

/** Asks the model for its next action in the open step. */
export function consultModel(draft: Draft, task: Task, open: OpenWork): void {
  const frame = frameOf(task);
  const workflow = draft.context.workflows.pinned(frame.hash);
  const most = workflow.prose ? MAX_ACTIONS.workflow : MAX_ACTIONS.step;
  if (open.actions >= most) throw new StepFailure('limit', `The open step was not finished in ${most} actions.`);
  frame.open = { ...open, actions: open.actions + 1 };
  const assignment = {
    goal: goalOf(draft, task, open),
    workflow: workflow.name,
    values: valuesFor(draft, task),
    trail: open.trail,
  };
  draft.state.pending = { type: 'act', assignment };
}

/** Shows the model how its call went. */
export function openCallReturned(
  task: Task,
  { tool, args }: { readonly tool: string; readonly args: JsonObject },
  result: Json,
): void {
  add(frameOf(task), { type: 'called', tool, args, result });
}

/** Shows the model how a workflow that it ran went. */
export function childReturned(draft: Draft, task: Task, child: Frame): void {
  const { name, inputs } = draft.context.workflows.pinned(child.hash);
  const args = Object.fromEntries(inputs.map((input) => [input, own(child.variables, input) ?? null]));
  const result: Json = child.failure
    ? { error: child.failure.message }
    : { outcome: 'completed', value: child.value ?? null };
  openCallReturned(task, { tool: name, args }, result);
}

/** Passes the customer's reply to the model. */
export function replyHeard(task: Task, text: string): void {
  const frame = frameOf(task);
  if (frame.open) frame.open = { ...frame.open, trail: [...frame.open.trail, { type: 'heard', text }] };
  task.wait = undefined;
}

/** Makes a call that the model asked for, or returns why not. */
function call(draft: Draft, task: Task, goal: Goal, tool: string, given: Json): string | undefined {
  const frame = frameOf(task);
  const workflows = goal.kind === 'open-step' ? goal.workflows : [];
  const allowed = [...goal.tools, ...workflows];
  if (!allowed.includes(tool))
    return `${tool} is not named in this step, which allows ${allowed.join(', ') || 'no tools'}.`;
  if (!isObject(given)) return 'The arguments must be a JSON object.';
  const customer = frame.variables.customer_id ?? null;
  const named = own(given, 'customer_id') ?? null;
  if (named !== null && task.role === 'request' && String(named) !== String(customer)) {
    return `customer_id must be this customer's: ${JSON.stringify(customer)}.`;
  }
  if (workflows.includes(tool)) {
    const { inputs } = draft.context.workflows.pinned(task.pins[tool] ?? tool);
    enter(draft, task, tool, {
      ...Object.fromEntries(inputs.map((name) => [name, own(given, name) ?? null])),
      customer_id: customer,
    });
    return undefined;
  }
  const parameters = draft.context.tools[tool]?.input?.properties;
  const takesCustomer = named !== null || (isObject(parameters) && Object.hasOwn(parameters, 'customer_id'));
  const made = callOf(draft, tool, takesCustomer && customer !== null ? { ...given, customer_id: customer } : given);
  if (made.effect === 'write') {
    const trail = frame.open?.trail ?? [];
    const repeated = trail.some(
      (each) =>
        each.type === 'called' &&
        each.tool === tool &&
        sameJson(each.args, made.args) &&
        !(isObject(each.result) && 'error' in each.result),
    );
    if (repeated) return `${tool} has already been called with these arguments, and must not be repeated.`;
    if (isHeldBack(draft, task)) return undefined;
  }
  startCall(draft, task, made);
  return undefined;
}

function falseClaim(draft: Draft, task: Task, text: string): string | undefined {
  const results = frameOf(task).open?.trail.flatMap((each) =>
    each.type === 'called' && draft.context.tools[each.tool]?.effect !== 'write' ? [each.result] : [],
  );
  const told = statusesIn([results ?? [], task.facts.map((fact) => fact.result)]).join(' ');
  const claim = unbackedClaim(text, { tools: draft.context.tools, done: task.deeds.map((deed) => deed.tool), told });
  return claim && `The reply was held back: it says "${claim}", and no such call has succeeded.`;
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

/** Ends the open step or decides the open condition, or returns why not. */
function finish(draft: Draft, task: Task, goal: Goal, action: Extract<Action, { type: 'finish' }>): string | undefined {
  const frame = frameOf(task);
  const { step } = nodeAt(draft.context, frame);
  if (step.kind === 'if') return decide(draft, task, step, action.value);
  const claim = action.text && falseClaim(draft, task, action.text);
  if (claim) return claim;
  if (goal.kind === 'open-step' && goal.result && step.kind === 'open' && step.result) {
    const { name, type } = goal.result;
    const value = typed(draft, goal.result, action.value);
    if (value === undefined) return `The step needs \`${name}\` as its result, of type ${type}.`;
    const refused = refusalOf(draft, step.result, scopeOf(draft, frame, { [name]: value }));
    if (refused !== undefined) return refused;
    log(draft, 'answer', { ...placeOf(draft, task), name, value, source: 'model' });
    bind(draft, task, name, value);
  }
  if (action.text) utter(draft, { text: hideHandles(action.text) });
  moveOn(draft, task);
  return undefined;
}

function decide(draft: Draft, task: Task, step: StepOf<'if'>, value: Json | undefined): string | undefined {
  if (typeof value !== 'boolean') return 'The condition needs true or false as its result.';
  const frame = frameOf(task);
  const arm = frame.open?.arm ?? 0;
  frame.open = undefined;
  if (value) takeArm(draft, task, step, arm);
  else branch(draft, task, step, arm + 1);
  return undefined;
}

function speak(draft: Draft, task: Task, text: string): string | undefined {
  const frame = frameOf(task);
  const claim = falseClaim(draft, task, text);
  if (claim) return claim;
  add(frame, { type: 'said', text });
  // `Finally` may not ask, so words there are not waited on.
  if (frame.section === 'finally') utter(draft, { text });
  else task.wait = { kind: 'reply', text, due: true };
  return undefined;
}

function modelDown(draft: Draft, task: Task, open: OpenWork, reason: string): void {
  const frame = frameOf(task);
  if (frame.section === 'finally') throw new StepFailure('model', reason);
  frame.open = { ...open, refusals: open.refusals + 1 };
  if (open.refusals + 1 >= MAX_REFUSALS) handOff(draft, { reason: `No model could carry out an open step. ${reason}` });
  else {
    tell(draft, 'modelDown');
    task.wait = { kind: 'reply', text: '', due: false };
  }
}

/** Carries out a model's action in an open step, as far as the step allows it. */
export function actInOpenStep(draft: Draft, task: Task, goal: Goal, action: Action): void {
  const frame = frameOf(task);
  if (!frame.open) return;
  if (action.type === 'give-up') throw new StepFailure('open-step', action.reason);
  if (action.type === 'unavailable') {
    modelDown(draft, task, frame.open, action.reason);
    return;
  }
  const refusals = frame.open.refusals;
  const reason =
    action.type === 'call'
      ? call(draft, task, goal, action.tool, action.args)
      : action.type === 'say'
        ? speak(draft, task, hideHandles(action.text))
        : finish(draft, task, goal, action);
  if (reason === undefined) return;
  add(frame, refusal(draft, action, reason), true);
  if (refusals + 1 < MAX_REFUSALS) return;
  if (frame.section === 'finally') throw new StepFailure('model', reason);
  giveUpOnModel(draft, reason);
}
