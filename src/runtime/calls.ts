import { type Call, type CallOutcome, SECRET_LOST } from '../conversation/calls.ts';
import type { State } from '../conversation/state.ts';
import { own } from '../json.ts';
import { performCall } from '../tools/perform.ts';
import type { Tool } from '../tools/tool.ts';
import { readDuration, showDuration } from '../values/duration.ts';
import type { Runtime } from './runtime.ts';
import { withRuntime } from './runtime.ts';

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

/**
 * Makes a conversation's call, within the tool's limit, with secrets in its arguments and out of its result. `stop` gives
 * up a look-up that no turn is waiting for.
 */
export async function makeCall(
  runtime: Runtime,
  state: State,
  call: Omit<Call, 'effect'>,
  stop?: AbortSignal,
): Promise<CallOutcome> {
  const { project, vault } = runtime;
  const tool = own(project.tools, call.tool);
  if (!tool) return { status: 'failed', code: 'unknown-tool', message: `The tool ${call.tool} no longer exists.` };
  const revealed = await vault.reveal(state.id, call.args);
  if (!revealed)
    return { status: 'failed', code: SECRET_LOST, message: 'A secret that the call needs is no longer held.' };
  // With no claim there is nobody to count for but the conversation itself.
  const refusal = tool.limit && (await refusalByLimit(runtime, tool, call, String(state.claim ?? state.id)));
  if (refusal) return refusal;
  const customerId = state.verified && state.claim !== null ? String(state.claim) : undefined;
  const context = withRuntime({ idempotencyKey: call.key, conversationId: state.id, customerId }, runtime);
  const outcome = await performCall(tool, revealed.args, context, stop);
  if (revealed.args === call.args || outcome.status === 'suspended') return outcome;
  // The outcome is worth more than the clean-up, which erasing and retention also do.
  await vault.unshare(state.id, JSON.stringify(call.args))?.catch(() => {});
  return outcome.status === 'ok'
    ? { ...outcome, result: revealed.scrub(outcome.result) }
    : { ...outcome, message: String(revealed.scrub(outcome.message)) };
}
