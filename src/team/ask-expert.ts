import { z } from 'zod';
import { HeddleError } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { runtimeIn } from '../runtime/runtime.ts';
import { hideHandles } from '../secrets/handles.ts';
import { type Tool, type ToolContext, ToolFailure } from '../tools/tool.ts';
import type { Duration } from '../values/duration.ts';
import { withoutModel } from './cast.ts';
import { DurationSchema } from './code/options.ts';
import { outcomeOf } from './ending.ts';
import { chatStateOf, createChat } from './machine.ts';
import { assistant, type Member, person } from './members.ts';
import { chatIdFor } from './nesting.ts';
import { type Plan, planOf } from './plan.ts';
import { rosterOf, teamOf } from './roster.ts';

/** The pair that an `askExpert` tool opens for each call. */
export interface AskExpertOptions {
  /** A `person`, or just the inbox team that answers. `experts` unless given. */
  readonly expert?: Member | string;
  /** The expert's own assistant. One with the project's model unless given. */
  readonly assistant?: Member;
  /** How the summary is asked for. */
  readonly summary?: string;
  /** What the calling model is told about the tool. */
  readonly description?: string;
  /** How long the whole chat may take. For ever unless given. */
  readonly timeout?: Duration;
}

const OptionsSchema = z.strictObject({
  expert: z.unknown().optional(),
  assistant: z.unknown().optional(),
  summary: z.string().optional(),
  description: z.string().optional(),
  timeout: DurationSchema.optional(),
});

const Question = z.object({
  message: z.string().regex(/\S/).describe('The whole question. The expert sees nothing else.'),
});

async function open(plan: Plan, message: string, context: ToolContext, timeout: Duration | undefined) {
  const runtime = runtimeIn(context);
  const [team, cast] = [...(runtime ? rosterOf(runtime).casts : [])].find(([, each]) => each.plan === plan) ?? [];
  if (!runtime || team === undefined || !cast)
    throw new ToolFailure("`askExpert` works only as one of the config's or an assistant's `tools`. Put it there.");
  if (withoutModel(cast)) throw new ToolFailure("The expert's assistant has no model. Set `model` in the config.");
  const { idempotencyKey: callKey, conversationId: parent } = context;
  const id = chatIdFor(callKey);
  const isNew = await createChat(runtime, { id, team, parent, callKey }, [
    { type: 'send', text: hideHandles(message) },
  ]);
  const earlier = isNew ? undefined : await runtime.store.snapshot(id);
  const end = earlier && chatStateOf(earlier).end;
  const outcome = end && outcomeOf(end);
  if (outcome?.status === 'failed') throw new ToolFailure(outcome.message, { code: outcome.code });
  return outcome?.status === 'ok' ? outcome.result : context.suspend({ timeout });
}

/**
 * A tool that takes `message`, opens a chat between an expert and their own assistant, and returns its summary. The
 * caller waits in the store, so the expert may answer tomorrow.
 */
export function askExpert(options: AskExpertOptions = {}): Tool<z.output<typeof Question>> {
  conform(OptionsSchema, options, 'askExpert()');
  const { expert = 'experts', summary, timeout } = options;
  const first = typeof expert === 'string' ? person({ name: 'expert', inbox: expert }) : expert;
  const members = [first, options.assistant ?? assistant({ name: 'assistant' })];
  const plan = planOf({ members, summary: { prompt: summary } }, 'askExpert()');
  if (first.kind !== 'person') throw new HeddleError("askExpert(): `expert` must be `person({ … })` or a team's name.");
  return {
    ...teamOf(plan),
    description: options.description ?? 'Ask an expert when you cannot solve a problem, or are not sure of the answer.',
    effect: 'read',
    customer: false,
    inputSchema: Question,
    outputSchema: z.string(),
    execute: ({ message }, context) => open(plan, message, context, timeout),
  };
}
