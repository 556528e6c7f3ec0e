import { setTimeout as sleep } from 'node:timers/promises';
import { showDuration } from '../values/duration.ts';
import { cacheFileOf, readCached, writeCached } from './cache.ts';
import type { Exchange } from './exchange.ts';
import { type Failure, failureOf } from './failure.ts';
import type { Lane } from './lane.ts';
import { ModelError, type ModelRequest } from './model.ts';
import type { Reply } from './prompt.ts';
import { type Sent, send, timeoutOf } from './send.ts';
import type { Entry } from './spec.ts';

const DEFAULT_RETRIES = 2;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;

/** The longest that a server can have a model left alone, so that one wrong header does not end its use. */
const MAX_PAUSE_MS = 600_000;

/** No customer waits for these roles, so they ask a failing model all the same, and lose no work to its pause. */
const PATIENT_ROLES = ['author', 'judge', 'customer'];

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

function judge<T>(reply: Reply, exchange: Exchange<T>, entry: Entry): Answer<T> {
  try {
    if (reply.ending === 'content-filter') throw new ModelError('refused', 'refused to answer. Reword the request.');
    if (reply.ending === 'error') throw new ModelError('cut-off', 'failed in the middle of its reply. Try again.');
    return { value: exchange.read(reply) };
  } catch (error) {
    return { failure: failureOf(error, entry) };
  }
}

/** Waits out a pause that the server asked for, or says that it is too long. */
async function waitForServer({ entry, lane }: Target, signal: AbortSignal | undefined): Promise<Failure | undefined> {
  for (let wait = lane.pausedUntil - Date.now(); wait > 0; wait = lane.pausedUntil - Date.now()) {
    if (wait <= timeoutOf(entry)) await sleep(wait, undefined, { signal });
    else {
      const left = showDuration(Math.ceil(wait / 1000) * 1000);
      const message = `${entry.name} asked for no more requests for ${left}. List a second model to fall back on.`;
      return { fault: 'unreachable', message, passing: false };
    }
  }
  return undefined;
}

/** What `work` gives, or what `late` does once `ms` have passed. The work goes on. */
async function atMost<T>(ms: number, work: Promise<T>, late: () => T): Promise<T> {
  if (ms === Infinity) return work;
  const timer = new AbortController();
  try {
    return await Promise.race([work, sleep(ms, undefined, { signal: timer.signal }).then(late)]);
  } finally {
    timer.abort();
  }
}

/** Asks one model: its cache first, then its server, and again after a failure that may pass. */
export async function ask<T>(target: Target, exchange: Exchange<T>, request: ModelRequest): Promise<Answer<T>> {
  const { entry, lane, role, folder } = target;
  const { breaker } = lane;
  const { signal } = request;
  let { onUsage } = request;
  const report = ({ reply, ms, failure }: Sent, cached?: { cached: true }) => {
    const { inputTokens = 0, outputTokens = 0 } = reply ?? {};
    const error = failure && { error: failure.message };
    onUsage?.({ role, model: entry.name, inputTokens, outputTokens, ms: Math.round(ms), ...error, ...cached });
  };

  const file = cacheFileOf(entry, exchange.prompt, folder);
  const kept = file === undefined ? undefined : await readCached(file);
  const recalled = kept && judge(kept, exchange, entry);
  if (recalled && !recalled.failure) {
    report({ reply: kept, ms: 0 }, { cached: true });
    return recalled;
  }

  let spentMs = 0;
  const attempt = async (mayRetry: boolean): Promise<Answer<T> & { readonly retry?: true }> => {
    const paused = await waitForServer(target, signal);
    if (paused) return { failure: paused };
    const sent = await send(target, exchange.prompt, signal, report);
    const answer = sent.failure ? { failure: sent.failure } : judge(sent.reply, exchange, entry);
    const { failure } = answer;
    report({ ...sent, ...(failure && { failure }) });
    spentMs += sent.ms;
    if (!failure) {
      breaker.answered(sent.ms);
      if (file !== undefined && sent.reply) await writeCached(file, sent.reply, folder);
      return answer;
    }
    const { passing, waitMs = 0 } = failure;
    if (passing) lane.pausedUntil = Math.max(lane.pausedUntil, Date.now() + Math.min(waitMs, MAX_PAUSE_MS));
    if (passing && mayRetry && waitMs <= timeoutOf(entry)) return { failure, retry: true };
    // A caller that lost interest says nothing about the model. One whose own time-out came does.
    if (!signal?.aborted || signal.reason?.name === 'TimeoutError') breaker.failed(failure, spentMs);
    return { failure };
  };

  const isPatient = PATIENT_ROLES.includes(role);
  const admission = isPatient ? undefined : breaker.admit();
  if (admission?.kind === 'refused') return { failure: admission.failure };
  if (admission?.kind === 'trial') {
    const { patienceMs, failure } = admission;
    const trial = lane.run(() => attempt(false), signal).finally(() => breaker.abandoned());
    return atMost(patienceMs, trial, () => {
      report({ ms: patienceMs, failure });
      onUsage = undefined;
      return { failure };
    });
  }
  for (let retried = 0; ; retried++) {
    const answer = await lane.run(async () => {
      // The model may have been given up on while this request waited for its turn.
      const failure = isPatient ? undefined : breaker.refusal;
      return failure ? { failure, retry: undefined } : attempt(retried < (entry.retries ?? DEFAULT_RETRIES));
    }, signal);
    if (!answer.retry) return answer;
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** retried, MAX_BACKOFF_MS) * (1 - Math.random() / 4);
    if (answer.failure?.waitMs === undefined) await sleep(backoff, undefined, { signal });
  }
}
