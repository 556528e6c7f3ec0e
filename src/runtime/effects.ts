import { act } from '../agents/act.ts';
import { runGuards } from '../agents/guards.ts';
import { review } from '../agents/review.ts';
import { situationOf } from '../conversation/dialogue/situation.ts';
import { workflowOf } from '../conversation/draft.ts';
import type { Effect, EffectOf } from '../conversation/effects.ts';
import type { GuardVerdict, Input, InputOf } from '../conversation/inputs.ts';
import type { State } from '../conversation/state.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { messageOf } from '../errors.ts';
import { own } from '../json.ts';
import { ModelError } from '../models/model.ts';
import { understand } from '../understanding/understand.ts';
import type { ToolSignature } from '../workflow/signature.ts';
import { makeCall, makeOwnCall } from './calls.ts';
import type { Runtime } from './runtime.ts';

type OnUsage = (usage: ModelUsage) => void;

async function call(runtime: Runtime, state: State, effect: EffectOf<'call' | 'reread'>): Promise<InputOf<'called'>> {
  const { type, call } = effect;
  const { now, factsMaxAge } = runtime.project.settings;
  const startedAt = now();
  const early = call.effect === 'lookup' && type === 'call' ? await runtime.lookAhead.join(state, call) : undefined;
  if (early && now() - early.startedAt - early.ms <= factsMaxAge) {
    return { type: 'called', outcome: { status: 'ok', result: early.result }, ms: now() - startedAt, early };
  }
  // Before anybody is proved, an exact step has only its author's word for whose record it reads.
  const outcome = await (state.identity.status === 'unproved' ? makeCall : makeOwnCall)(runtime, state, call);
  return { type: 'called', outcome, ms: now() - startedAt };
}

async function read(
  runtime: Runtime,
  state: State,
  { text }: EffectOf<'understand'>,
  onUsage: OnUsage,
): Promise<Input> {
  const { project, context, reading } = runtime;
  const { now, warn } = project.settings;
  try {
    const understanding = await understand(text, situationOf(state, context, now()), {
      ...reading,
      records: runtime.records.recordsOf(state),
      onUsage,
    });
    return { type: 'understood', understanding };
  } catch (error) {
    warn(`${state.id}: a message could not be read: ${messageOf(error)}`);
    return { type: 'understood', understanding: { reader: 'local', commands: [] } };
  }
}

async function fulfil(
  { project, context, records }: Runtime,
  state: State,
  { assignment }: EffectOf<'act'>,
  onUsage: OnUsage,
): Promise<Input> {
  const model = project.models.for('fulfil');
  if (!model) return { type: 'acted', action: { type: 'unavailable', reason: 'No model is configured.' } };
  const task = state.tasks.at(-1);
  const named = assignment.goal.kind === 'open-step' ? assignment.goal.workflows : [];
  const workflows = named.map((name): [string, ToolSignature] => {
    const { description = 'A workflow.', inputs = [] } = (task && workflowOf(context, task, name)) ?? {};
    const input = { type: 'object', properties: Object.fromEntries(inputs.map((each) => [each, {}])) };
    return [name, { description, effect: 'write', input }];
  });
  const signatures = { ...context.tools, ...Object.fromEntries(workflows) };
  const { action, reasoning } = await act(model, assignment, state.history, signatures, onUsage);
  // Verification has to try a claim before anything is known to be theirs. No other step may go by a mere claim.
  if (action.type === 'call' && task?.role === 'request' && own(context.tools, action.tool)?.owned) {
    const forbidden =
      state.identity.status === 'unproved'
        ? `${action.tool} acts on a customer's account, and this customer is not identified.`
        : (await records.refusal(state, action.tool, action.args))?.message;
    if (forbidden !== undefined) return { type: 'acted', action, reasoning, forbidden };
  }
  try {
    const happened = { written: state.written, tools: context.tools };
    const objection = await review(project.models.for('guard') ?? model, assignment, action, happened, onUsage);
    return { type: 'acted', action, reasoning, objection };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    // Words that nobody could check are not sent.
    const reason = `Its words could not be checked. ${error.message}`;
    return action.type === 'call'
      ? { type: 'acted', action, reasoning, objection: reason }
      : { type: 'acted', action: { type: 'unavailable', reason } };
  }
}

async function guard(
  { project }: Runtime,
  state: State,
  { texts }: EffectOf<'guard'>,
  onUsage: OnUsage,
): Promise<Input> {
  const setting = { history: state.history, model: project.models.for('guard'), onUsage };
  const verdicts: GuardVerdict[] = await Promise.all(
    texts.map((text) => runGuards(project.settings.guards, text, setting)),
  );
  return { type: 'guarded', verdicts };
}

function resultOf(runtime: Runtime, state: State, effect: Effect, onUsage: OnUsage): Input | Promise<Input> {
  switch (effect.type) {
    case 'call':
    case 'reread':
      return call(runtime, state, effect);
    case 'write-next':
      return { type: 'proceed' };
    case 'personalize':
      return runtime.lookAhead.soFar(state);
    case 'understand':
      return read(runtime, state, effect, onUsage);
    case 'guard':
      return guard(runtime, state, effect, onUsage);
    case 'act':
      return fulfil(runtime, state, effect, onUsage);
  }
}

/** Performs a conversation's effect, and returns its result with the model calls that it took. */
export async function perform(runtime: Runtime, state: State, effect: Effect): Promise<Input> {
  const usage: ModelUsage[] = [];
  const result = await resultOf(runtime, state, effect, (each) => usage.push(each));
  return usage.length > 0 ? { ...result, usage } : result;
}
