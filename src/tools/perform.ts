import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOutcome } from '../conversation/calls.ts';
import { messageOf } from '../errors.ts';
import { isObject, type JsonObject, mapStrings } from '../json.ts';
import { type Duration, readDuration, showDuration } from '../values/duration.ts';
import { resultAsJson } from './result.ts';
import { type Checked, validatorOf } from './schema.ts';
import { isToolFailure, type Suspension, type Tool, type ToolContext, ToolFailure } from './tool.ts';

/** The time allowed for each attempt, unless the tool sets its own. */
export const DEFAULT_TIMEOUT_MS = 30_000;

/** A longer delay makes `setTimeout` fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

const MAX_MESSAGE_LENGTH = 2000;

/** Whose call this is. */
export type CallContext = Pick<ToolContext, 'idempotencyKey' | 'conversationId' | 'customerId'>;

/** An attempt that ended with no promise about what it did. */
type Broken = { readonly status: 'broken'; readonly message: string; readonly code?: string; readonly waitMs: number };

class Suspended implements Suspension {
  readonly suspended = true;
  readonly timeoutMs: number | undefined;

  constructor(timeoutMs: number | undefined) {
    this.timeoutMs = timeoutMs;
  }
}

function suspend({ timeout }: { readonly timeout?: Duration } = {}): Suspension {
  const timeoutMs = timeout === undefined ? undefined : readDuration(timeout);
  if (timeout === undefined || timeoutMs !== undefined) return new Suspended(timeoutMs);
  throw new Error(`\`${timeout}\` is not a duration. Give \`suspend\` milliseconds, or text such as '2 hours'.`);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && value !== null && 'then' in value && typeof value.then === 'function';
}

function describe(error: unknown): Omit<Broken, 'status'> {
  try {
    const fields = isObject(error) ? error : {};
    const message = typeof fields.message === 'string' ? fields.message : String(error);
    const { code, retryAfterMs } = fields;
    return {
      waitMs: typeof retryAfterMs === 'number' ? retryAfterMs : 0,
      message: message.slice(0, MAX_MESSAGE_LENGTH) || 'The tool failed without saying why.',
      ...((typeof code === 'string' || typeof code === 'number') && { code: String(code) }),
    };
  } catch {
    return { message: 'The tool threw something that is not an error.', waitMs: 0 };
  }
}

function isWrite(tool: Tool): boolean {
  return tool.effect !== 'lookup' && tool.effect !== 'read';
}

function finish(tool: Tool, result: unknown): CallOutcome {
  if (result instanceof Suspended) {
    return { status: 'suspended', ...(result.timeoutMs !== undefined && { timeoutMs: result.timeoutMs }) };
  }
  try {
    return { status: 'ok', result: resultAsJson(result) };
  } catch (error) {
    const message = `The call was made, but its result cannot be used: ${describe(error).message}.`;
    return isWrite(tool) ? { status: 'unknown', message } : { status: 'failed', message, code: 'unusable_result' };
  }
}

const closing = () => new ToolFailure('Heddle is closing.');

/** A time-out as a timer can hold it. */
export function timerMs(timeout: Duration | undefined, usualMs: number): number {
  return Math.min(readDuration(timeout ?? usualMs) ?? usualMs, MAX_TIMER_MS);
}

const timeoutOf = (tool: Tool) => timerMs(tool.timeout, DEFAULT_TIMEOUT_MS);

function withinTime(
  work: PromiseLike<unknown>,
  tool: Tool,
  abort: (reason: Error) => void,
  stop?: AbortSignal,
): Promise<unknown> {
  const ms = timeoutOf(tool);
  let timer: NodeJS.Timeout;
  let onStop: () => void;
  return new Promise((resolve, reject) => {
    const giveUp = (reason: Error) => {
      reject(reason);
      abort(reason);
    };
    const late = () => Object.assign(new Error(`The call timed out after ${showDuration(ms)}.`), { code: 'timeout' });
    timer = setTimeout(() => giveUp(late()), ms);
    onStop = () => giveUp(closing());
    stop?.addEventListener('abort', onStop);
    work.then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    stop?.removeEventListener('abort', onStop);
  });
}

async function attempt(
  tool: Tool,
  args: JsonObject,
  context: CallContext,
  stop?: AbortSignal,
): Promise<CallOutcome | Broken> {
  let input: Checked;
  try {
    const copy = mapStrings(args, (text) => text);
    const checked = tool.inputSchema ? validatorOf(tool.inputSchema)(copy) : { value: copy };
    // An asynchronous refinement can hang like any other call.
    input = checked instanceof Promise ? await withinTime(checked, tool, () => {}).then(() => checked) : checked;
  } catch (error) {
    return { status: 'failed', message: `The input schema failed: ${messageOf(error)}`, code: 'invalid_schema' };
  }
  if (input.problem !== undefined) {
    return { status: 'failed', message: `The arguments do not fit: ${input.problem}.`, code: 'invalid_arguments' };
  }
  // Making a signal costs more than the rest of a call, and most tools never ask for it.
  const controller = new AbortController();
  try {
    if (stop?.aborted) throw closing();
    // The schema has just vouched for the input, whose type only the tool knows.
    const returned = tool.execute(input.value as never, {
      ...context,
      suspend,
      get signal() {
        return controller.signal;
      },
    });
    const abort = (reason: Error) => controller.abort(reason);
    return finish(tool, isThenable(returned) ? await withinTime(returned, tool, abort, stop) : returned);
  } catch (error) {
    const { waitMs, ...fault } = describe(error);
    return isToolFailure(error) ? { status: 'failed', ...fault } : { status: 'broken', waitMs, ...fault };
  }
}

/**
 * Calls a tool, and never rejects. Reads and idempotent writes are tried once more after anything but a `ToolFailure`,
 * and after the wait that the error asks for, if that is within the time-out.
 * A write that may have happened is `unknown`, never `failed`. `stop` gives up a read at once, so that neither its
 * time-out nor a retry outlives that.
 */
export async function performCall(
  tool: Tool,
  args: JsonObject,
  context: CallContext,
  stop?: AbortSignal,
): Promise<CallOutcome> {
  const first = await attempt(tool, args, context, stop);
  if (first.status !== 'broken') return first;
  if (isWrite(tool) && tool.idempotent !== true) return { status: 'unknown', message: first.message };
  let second: CallOutcome | Broken = first;
  if (first.waitMs <= timeoutOf(tool)) {
    if (first.waitMs > 0) await sleep(first.waitMs, undefined, { signal: stop }).catch(() => {});
    second = await attempt(tool, args, context, stop);
  }
  if (second.status !== 'broken' && second.status !== 'failed') return second;
  const { message, code } = second;
  if (!isWrite(tool)) return { status: 'failed', message, ...(code !== undefined && { code }) };
  // That the second attempt changed nothing says nothing of the first.
  const retried = message === first.message ? '' : ` (and when tried again: ${message})`;
  return { status: 'unknown', message: first.message + retried };
}
