import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_TIMER_MS } from '../tools/perform.ts';
import { readDuration, showDuration } from '../values/duration.ts';
import { cacheFileOf, readCached, writeCached } from './cache.ts';
import type { Exchange } from './exchange.ts';
import { type Failure, failureOf } from './failure.ts';
import { generate, type Prompt, type Reply } from './generate.ts';
import type { Lane } from './lane.ts';
import { ModelError, type ModelRequest } from './model.ts';
import { connect } from './providers.ts';
import type { Entry } from './spec.ts';
import { countTokens } from './tokens.ts';

const DEFAULT_TIMEOUT_MS = 60_000;
const DEFAULT_RETRIES = 2;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;

/** The longest that a server can have a model left alone, so that one wrong header does not end its use. */
const MAX_PAUSE_MS = 600_000;

/** One model of a list, ready to be asked. */
export interface Target {
  readonly entry: Entry;
  readonly lane: Lane;
  readonly role: string;
  /** What the path of a cache is relative to. */
  readonly folder: string;
}

/** A usable reply, or why there is none. */
export type Answer<T> = { readonly value: T; readonly failure?: undefined } | { readonly failure: Failure };

function timeoutOf(entry: Entry): number {
  return Math.min(readDuration(entry.timeout ?? DEFAULT_TIMEOUT_MS) ?? DEFAULT_TIMEOUT_MS, MAX_TIMER_MS);
}

/** Ends at the time-out or on the caller's signal, even if the model pays no heed to either. */
async function generateInTime(entry: Entry, prompt: Prompt, signal: AbortSignal | undefined): Promise<Reply> {
  const model = entry.provider ? await connect(entry) : entry.model;
  const controller = new AbortController();
  const stopped = new Promise<never>((_, reject) => {
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
  });
  const ms = timeoutOf(entry);
  const stop = (why: string) => controller.abort(new ModelError('timeout', why));
  const cancel = () => stop('was no longer waited for.');
  const timer = setTimeout(
    stop,
    ms,
    `did not answer within ${showDuration(ms)}. Raise \`timeout\` if it is just slow.`,
  );
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  try {
    return await Promise.race([stopped, generate(model, prompt, controller.signal)]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}

async function counted(reply: Reply, { system = '', messages, tools, format }: Prompt): Promise<Reply> {
  const textOf = (...parts: readonly unknown[]) =>
    parts.flatMap((part) => (part ? [typeof part === 'string' ? part : JSON.stringify(part)] : [])).join('\n');
  const sent = messages.flatMap((each) => [each.content, ...((each.role === 'assistant' && each.calls) || [])]);
  const calls = reply.calls.map(({ tool, args }) => ({ tool, args }));
  return {
    ...reply,
    inputTokens: reply.inputTokens ?? (await countTokens(textOf(system, ...sent, tools, format?.schema))),
    outputTokens: reply.outputTokens ?? (await countTokens(textOf(reply.text, ...calls))),
  };
}

function judge<T>(reply: Reply, exchange: Exchange<T>, entry: Entry): Answer<T> {
  try {
    if (reply.ending === 'content-filter') throw new ModelError('refused', 'refused to answer. Reword the request.');
    if (reply.ending === 'error') throw new ModelError('cut-off', 'failed in the middle of its reply. Try again.');
    return { value: exchange.read(reply) };
  } catch (error) {
    return { failure: failureOf(error, entry) };
  }
}

/** Asks one model: its cache first, then its server, and again after a failure that may pass. */
export async function ask<T>(target: Target, exchange: Exchange<T>, request: ModelRequest): Promise<Answer<T>> {
  const { entry, lane, role, folder } = target;
  const { signal, onUsage } = request;
  const report = (reply: Reply | undefined, ms: number, rest: { cached: true } | { error: string } | undefined) => {
    const { inputTokens = 0, outputTokens = 0 } = reply ?? {};
    onUsage?.({ role, model: entry.name, inputTokens, outputTokens, ms: Math.round(ms), ...rest });
  };

  const file = cacheFileOf(entry, exchange.prompt, folder);
  const kept = file === undefined ? undefined : await readCached(file);
  const recalled = kept && judge(kept, exchange, entry);
  if (recalled && !recalled.failure) {
    report(kept, 0, { cached: true });
    return recalled;
  }

  const send = async (): Promise<Answer<T>> => {
    for (let wait = lane.pausedUntil - Date.now(); wait > 0; wait = lane.pausedUntil - Date.now()) {
      if (wait <= timeoutOf(entry)) await sleep(wait, undefined, { signal });
      else {
        const left = showDuration(Math.ceil(wait / 1000) * 1000);
        const message = `${entry.name} asked for no more requests for ${left}. List a second model to fall back on.`;
        return { failure: { fault: 'unreachable', message, passing: false } };
      }
    }
    const started = performance.now();
    const sent = await generateInTime(entry, exchange.prompt, signal).catch((error) => failureOf(error, entry));
    const ms = performance.now() - started;
    if ('fault' in sent) {
      const { passing, waitMs } = sent;
      if (passing && waitMs) lane.pausedUntil = Math.max(lane.pausedUntil, Date.now() + Math.min(waitMs, MAX_PAUSE_MS));
      report(undefined, ms, { error: sent.message });
      return { failure: sent };
    }
    const reply = await counted(sent, exchange.prompt);
    const answer = judge(reply, exchange, entry);
    report(reply, ms, answer.failure && { error: answer.failure.message });
    if (file !== undefined && !answer.failure) await writeCached(file, reply);
    return answer;
  };

  for (let retried = 0; ; retried++) {
    const answer = await lane.run(send, signal);
    const { passing, waitMs } = answer.failure ?? {};
    if (!passing || retried >= (entry.retries ?? DEFAULT_RETRIES) || (waitMs ?? 0) > timeoutOf(entry)) return answer;
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** retried, MAX_BACKOFF_MS) * (1 - Math.random() / 4);
    if (waitMs === undefined) await sleep(backoff, undefined, { signal });
  }
}
