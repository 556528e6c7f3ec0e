import type { CallOutcome } from '../conversation/calls.ts';
import { canonical, isObject, own } from '../json.ts';
import type { ModelCall } from '../models/model.ts';
import { clip } from './asking.ts';
import { type Draft, log, post, reseat } from './draft.ts';
import { toolsOf } from './members.ts';
import { memberNamed } from './plan.ts';
import type { Message, WaitOf } from './state.ts';

/** What a model is told of a call that was not made because a person spoke, or the chat ended. */
export const INTERRUPTED = 'USER INTERRUPTED';

const MAX_RESULT_LENGTH = 50_000;

const fingerprint = ({ tool, args }: ModelCall) => `${tool} ${canonical(args)}`;

/** The last message that asked for calls. */
function askingMessage({ state }: Draft): Message | undefined {
  return state.messages.findLast(({ calls }) => calls !== undefined);
}

function refusalOf(draft: Draft, caller: string, call: ModelCall): string | undefined {
  const tools = toolsOf(memberNamed(draft.plan, caller));
  if (!own(tools, call.tool))
    return `There is no tool ${call.tool}. The tools are: ${Object.keys(tools).join(', ') || 'none'}.`;
  if (!isObject(call.args)) return 'The arguments must be a JSON object.';
  const isRepeat = draft.state.doubtful.includes(fingerprint(call));
  return isRepeat ? 'This call may already have happened, so it is not made again.' : undefined;
}

/** Has `member` make the calls of the last message that has any, one after another, and then send their results. */
export function runCalls(draft: Draft, member: string, done: readonly string[] = []): void {
  const { state } = draft;
  const { from: caller = member, calls = [] } = askingMessage(draft) ?? {};
  const results = [...done];
  for (const call of calls.slice(done.length)) {
    const { tool, args } = call;
    const error = refusalOf(draft, caller, call);
    if (error === undefined) {
      const key = `${state.id}:${++state.serial}`;
      const isWrite = (own(toolsOf(memberNamed(draft.plan, caller)), tool)?.effect ?? 'write') === 'write';
      if (isWrite) log(draft, 'tool.intent', { tool, args, key }, caller, `tool:${tool}`);
      state.wait = { kind: 'call', member, caller, call, key, isWrite, results, since: draft.now };
      return;
    }
    log(draft, 'tool.called', { tool, args, status: 'failed', error, ms: 0 }, caller);
    results.push(`Error: ${error}`);
  }
  reseat(draft, member, { read: state.messages.length });
  post(draft, { from: member, to: [caller], text: '', results });
  state.wait = { kind: 'turn', member: caller };
}

/** Logs the calls of a message as not made, and gives their results. */
export function interruptCalls(draft: Draft, { from, calls }: Message): string[] | undefined {
  return calls?.map(({ tool, args }) => {
    log(draft, 'tool.called', { tool, args, status: 'failed', error: INTERRUPTED, ms: 0 }, from);
    return INTERRUPTED;
  });
}

function textOf(outcome: Exclude<CallOutcome, { status: 'suspended' }>): string {
  if (outcome.status === 'failed') return `Error: ${outcome.message}`;
  if (outcome.status === 'unknown')
    return `Error: ${outcome.message}\nThe call may or may not have taken effect. Do not repeat it.`;
  return typeof outcome.result === 'string' && outcome.result !== '' ? outcome.result : JSON.stringify(outcome.result);
}

/** Goes on from the end of a call. */
export function callEnded(draft: Draft, wait: WaitOf<'call'>, reported: CallOutcome): void {
  const { state, now } = draft;
  const { caller, call, key } = wait;
  const { tool, args } = call;
  if (reported.status === 'suspended') {
    const { timeoutMs } = reported;
    log(draft, 'tool.suspended', { tool, key }, caller);
    state.wait = { ...wait, suspended: true, deadline: timeoutMs === undefined ? undefined : now + timeoutMs };
    return;
  }
  // The attempt that was cut off may have succeeded, whatever this one says.
  const outcome = wait.again && reported.status === 'failed' ? { ...reported, status: 'unknown' as const } : reported;
  const detail = outcome.status === 'ok' ? { result: outcome.result } : { error: outcome.message };
  log(draft, 'tool.called', { tool, args, key, status: outcome.status, ...detail, ms: now - wait.since }, caller);
  if (outcome.status === 'unknown') state.doubtful = [...state.doubtful, fingerprint(call)];
  runCalls(draft, wait.member, [...wait.results, clip(textOf(outcome), MAX_RESULT_LENGTH)]);
}

/** After a crash a read is made again, and so is an idempotent write. Any other write has an unknown outcome. */
export function recoverCall(draft: Draft, wait: WaitOf<'call'>): void {
  if (!wait.isWrite || wait.suspended) return;
  const tool = own(toolsOf(memberNamed(draft.plan, wait.caller)), wait.call.tool);
  if (tool?.idempotent) draft.state.wait = { ...wait, again: true };
  else callEnded(draft, wait, { status: 'unknown', message: 'Heddle was stopped during the call.' });
}
