import { type Call, type CallOutcome, SECRET_LOST } from '../conversation/calls.ts';
import { answersOf } from '../conversation/dialogue/secrecy.ts';
import { provedCustomer } from '../conversation/engine/identity.ts';
import type { LogEvent } from '../conversation/log.ts';
import type { State } from '../conversation/state.ts';
import { type JsonObject, own } from '../json.ts';
import { holdsHandle } from '../secrets/handles.ts';
import { reveal } from '../secrets/reveal.ts';
import { type CallContext, performCall } from '../tools/perform.ts';
import type { Tool } from '../tools/tool.ts';
import { readDuration, showDuration } from '../values/duration.ts';
import { isExtension } from './extension.ts';
import { type Reread, secretsFor } from './lost-secrets.ts';
import { type Runtime, withRuntime } from './runtime.ts';

/** Counts a call against its tool's limit, and gives the failure if that has been reached. */
export async function refusalByLimit(
  { project, store }: Runtime,
  { limit }: Tool,
  { tool, key }: Pick<Call, 'tool' | 'key'>,
  customer: string,
): Promise<CallOutcome | undefined> {
  if (!limit) return undefined;
  const { calls, per } = limit;
  const ms = readDuration(per) ?? 0;
  if (await store.spend({ tool, customer, key, now: project.settings.now(), calls, ms })) return undefined;
  const message = `${tool} has reached its limit of ${calls} calls in ${showDuration(ms)}.`;
  return { status: 'failed', code: 'limit', message };
}

const NUMBER_TYPES = new Set(['integer', 'number']);

interface CallOptions {
  /** Asked once the call can be made, so that one which cannot does not count against a limit. */
  readonly refusal?: (() => Promise<CallOutcome | undefined>) | undefined;
  /** Whether a handle stands for the answer to a question that wanted a number. */
  readonly isNumber?: ((handle: string) => boolean) | undefined;
  readonly stop?: AbortSignal | undefined;
  /** The part of the log in which the source of a lost secret is sought. All of it, unless given. */
  readonly earlier?: readonly LogEvent[];
}

/** Calls a tool with the secrets behind its arguments' handles, and gives its outcome with handles for all secrets. */
export async function callWithSecrets(
  runtime: Runtime,
  tool: Tool,
  args: JsonObject,
  context: CallContext,
  { refusal, isNumber, stop, earlier }: CallOptions = {},
): Promise<CallOutcome> {
  const { vault } = runtime;
  const stream = context.conversationId;
  const reread: Reread = (source, sourceArgs, idempotencyKey, before) =>
    callWithSecrets(runtime, source, sourceArgs, { ...context, idempotencyKey }, { isNumber, stop, earlier: before });
  // A tool that opens a chat would only put the secrets into another log.
  const given = holdsHandle(args) && !isExtension(tool) ? await secretsFor(runtime, stream, args, reread, earlier) : [];
  if (!given)
    return { status: 'failed', code: SECRET_LOST, message: 'A secret that the call needs is no longer held.' };
  const refused = refusal && (await refusal());
  if (refused) return refused;
  const outcome = await performCall(tool, reveal(args, given, isNumber), withRuntime(context, runtime), stop);
  if (outcome.status === 'suspended') return outcome;
  // The outcome is worth more than the clean-up, which erasing and retention also do.
  if (given.length > 0) await vault.unshare(stream, given)?.catch(() => {});
  return outcome.status === 'ok'
    ? { ...outcome, result: vault.conceal(stream, outcome.result, { given }) }
    : { ...outcome, message: vault.conceal(stream, outcome.message, { given }) };
}

/** How a call counts against its tool's limit. A model's look-ups count `apart`, so that they cannot starve a workflow. */
export type Counted = 'together' | 'apart' | 'not';

/**
 * Makes a conversation's call, within the tool's limit, with secrets in its arguments and out of its result. `stop` gives
 * up a look-up that no turn is waiting for.
 */
export async function makeCall(
  runtime: Runtime,
  state: State,
  call: Omit<Call, 'effect'>,
  stop?: AbortSignal,
  counted: Counted = 'together',
): Promise<CallOutcome> {
  const tool = own(runtime.project.tools, call.tool);
  if (!tool) return { status: 'failed', code: 'unknown-tool', message: `The tool ${call.tool} no longer exists.` };
  const customerId = provedCustomer(state)?.toString();
  const context = { idempotencyKey: call.key, conversationId: state.id, customerId };
  const counter = counted === 'apart' ? { ...call, tool: `${call.tool} (looked up)` } : call;
  return callWithSecrets(runtime, tool, call.args, context, {
    // With no claim there is nobody to count for but the conversation itself.
    refusal:
      tool.limit && counted !== 'not'
        ? () => refusalByLimit(runtime, tool, counter, String(state.identity.claim ?? state.id))
        : undefined,
    isNumber: (handle) => answersOf(state).some(({ field, value }) => value === handle && NUMBER_TYPES.has(field.type)),
    stop,
  });
}

/** Makes a call for a customer, unless it names something that is not theirs. */
export async function makeOwnCall(
  runtime: Runtime,
  state: State,
  call: Omit<Call, 'effect'>,
  stop?: AbortSignal,
): Promise<CallOutcome> {
  const { owned } = own(runtime.context.tools, call.tool) ?? {};
  const refusal = owned && (await runtime.records.refusal(state, call.tool, call.args));
  return refusal ? { status: 'failed', ...refusal } : makeCall(runtime, state, call, stop);
}
