import { type Call, type CallOutcome, SECRET_LOST } from '../conversation/calls.ts';
import type { State } from '../conversation/state.ts';
import { own } from '../json.ts';
import { performCall } from '../tools/perform.ts';
import { readDuration, showDuration } from '../values/duration.ts';
import type { Runtime } from './runtime.ts';

/** Makes a conversation's call, within the tool's limit, with secrets in its arguments and out of its result. */
export async function makeCall(runtime: Runtime, state: State, call: Omit<Call, 'effect'>): Promise<CallOutcome> {
  const { project, store, vault } = runtime;
  const tool = own(project.tools, call.tool);
  if (!tool) return { status: 'failed', code: 'unknown-tool', message: `The tool ${call.tool} no longer exists.` };
  const revealed = await vault.reveal(state.id, call.args);
  if (!revealed)
    return { status: 'failed', code: SECRET_LOST, message: 'A secret that the call needs is no longer held.' };
  if (tool.limit) {
    const { calls, per } = tool.limit;
    const ms = readDuration(per) ?? 0;
    // With no claim there is nobody to count for but the conversation itself.
    const use = {
      tool: call.tool,
      customer: String(state.claim ?? state.id),
      key: call.key,
      now: project.settings.now(),
      calls,
      ms,
    };
    if (!(await store.spend(use))) {
      return {
        status: 'failed',
        code: 'limit',
        message: `${call.tool} has reached its limit of ${calls} calls in ${showDuration(ms)}.`,
      };
    }
  }
  const customerId = state.verified && state.claim !== null ? String(state.claim) : undefined;
  const outcome = await performCall(tool, revealed.args, {
    idempotencyKey: call.key,
    conversationId: state.id,
    customerId,
  });
  if (revealed.args === call.args || outcome.status === 'suspended') return outcome;
  // The outcome is worth more than the clean-up, which erasing and retention also do.
  await vault.unshare(state.id, JSON.stringify(call.args))?.catch(() => {});
  return outcome.status === 'ok'
    ? { ...outcome, result: revealed.scrub(outcome.result) }
    : { ...outcome, message: String(revealed.scrub(outcome.message)) };
}
