import { act } from '../agents/act.ts';
import { runGuards } from '../agents/guards.ts';
import { understand } from '../agents/understand.ts';
import { workflowOf } from '../conversation/draft.ts';
import type { Effect } from '../conversation/effects.ts';
import type { GuardVerdict, Input, InputOf } from '../conversation/inputs.ts';
import { situationOf } from '../conversation/situation.ts';
import type { State } from '../conversation/state.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { messageOf } from '../errors.ts';
import type { ToolSignature } from '../workflow/signature.ts';
import { makeCall } from './calls.ts';
import type { Runtime } from './runtime.ts';

type Of<Type extends Effect['type']> = Extract<Effect, { type: Type }>;
type OnUsage = (usage: ModelUsage) => void;

async function call(runtime: Runtime, state: State, { call, recheck }: Of<'call'>): Promise<InputOf<'called'>> {
  const { now, factsMaxAge } = runtime.project.settings;
  const startedAt = now();
  const early = call.effect === 'lookup' && !recheck ? await runtime.lookAhead.join(state, call) : undefined;
  if (early && now() - early.startedAt - early.ms <= factsMaxAge) {
    return { type: 'called', outcome: { status: 'ok', result: early.result }, ms: now() - startedAt, early };
  }
  const outcome = await makeCall(runtime, state, call);
  return { type: 'called', outcome, ms: now() - startedAt };
}

async function interpret(
  runtime: Runtime,
  state: State,
  { text, local }: Of<'understand'>,
  onUsage: OnUsage,
): Promise<Input> {
  const { project, context, router, knowledge, routable } = runtime;
  const puzzle = {
    text,
    local,
    situation: situationOf(state, context, project.settings.now()),
    current: state.tasks.findLast((task) => task.role === 'request' && !task.paused)?.workflow,
    handedOff: state.handedOff !== undefined,
    router,
    knowledge,
    workflows: routable,
    model: project.models.for('understand'),
    onUsage,
  };
  try {
    return { type: 'understood', commands: await understand(puzzle) };
  } catch (error) {
    project.settings.warn(`${state.id}: a message was only read locally: ${messageOf(error)}`);
    return { type: 'understood', commands: local.commands };
  }
}

async function fulfil(
  { project, context }: Runtime,
  state: State,
  { assignment }: Of<'act'>,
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
  return { type: 'acted', action: await act(model, assignment, state.history, signatures, onUsage) };
}

async function guard({ project }: Runtime, state: State, { texts }: Of<'guard'>, onUsage: OnUsage): Promise<Input> {
  const setting = { history: state.history, model: project.models.for('guard'), onUsage };
  const verdicts: GuardVerdict[] = await Promise.all(
    texts.map((text) => runGuards(project.settings.guards, text, setting)),
  );
  return { type: 'guarded', verdicts };
}

function resultOf(runtime: Runtime, state: State, effect: Effect, onUsage: OnUsage): Input | Promise<Input> {
  switch (effect.type) {
    case 'call':
      return call(runtime, state, effect);
    case 'write-next':
      return { type: 'proceed' };
    case 'personalize':
      return runtime.lookAhead.soFar(state);
    case 'understand':
      return interpret(runtime, state, effect, onUsage);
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
