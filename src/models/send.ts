import { canonical } from '../json.ts';
import { timerMs } from '../tools/perform.ts';
import { showDuration } from '../values/duration.ts';
import { type Failure, failureOf } from './failure.ts';
import { generate } from './generate.ts';
import type { Lane } from './lane.ts';
import { ModelError } from './model.ts';
import type { Prompt, Reply } from './prompt.ts';
import { usualApi } from './providers/connect.ts';
import { alternativesTo, type Dialect } from './providers/dialect.ts';
import type { Entry } from './spec.ts';
import { countTokens } from './tokens.ts';

const DEFAULT_TIMEOUT_MS = 60_000;

/** How many ways of writing one request are tried. */
const MAX_DIALECTS = 8;

/** How long one request to a model may take. */
export function timeoutOf(entry: Entry): number {
  return timerMs(entry.timeout, DEFAULT_TIMEOUT_MS);
}

/** Ends at the time-out or on the caller's signal, even if the model pays no heed to either. */
async function generateInTime(entry: Entry, prompt: Prompt, dialect: Dialect, signal?: AbortSignal): Promise<Reply> {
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
    return await Promise.race([stopped, generate(entry, prompt, dialect, controller.signal)]);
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

/** Whether a reply was cut off because reasoning, shown or hidden, took the tokens that were meant for it. */
async function wasCrowdedOut(reply: Reply, { maxTokens }: Prompt, entry: Entry): Promise<boolean> {
  if (reply.ending !== 'length' || maxTokens === undefined || entry.maxTokens !== undefined) return false;
  return reply.reasoned || (await countTokens(reply.text + JSON.stringify(reply.calls))) < maxTokens / 2;
}

/** One request and what came of it. */
export type Sent = { readonly ms: number } & (
  | { readonly reply: Reply; readonly failure?: undefined }
  | { readonly reply?: Reply; readonly failure: Failure }
);

/**
 * Sends a prompt, and writes it differently for as long as the model's answers show how. What works is kept in the lane.
 * Gives the last request, and tells `superseded` of those before it.
 */
export async function send(
  { entry, lane }: { readonly entry: Entry; readonly lane: Lane },
  prompt: Prompt,
  signal: AbortSignal | undefined,
  superseded: (sent: Sent) => void,
): Promise<Sent> {
  const api = usualApi(entry);
  let dialect: Dialect = { ...(api && { api }), ...lane.dialect };
  let untried: readonly Dialect[] = [];
  const tried = new Set<string>();
  for (;;) {
    tried.add(canonical({ ...dialect }));
    const started = performance.now();
    const result = await generateInTime(entry, prompt, dialect, signal).catch((error) => failureOf(error, entry));
    const ms = performance.now() - started;
    let sent: Sent;
    if ('fault' in result) {
      sent = { ms, failure: result };
      const found = alternativesTo(dialect, result, entry, prompt);
      untried = result.fault === 'rejected' ? [...found, ...untried] : found;
    } else {
      const reply = await counted(result, prompt);
      if (dialect.reasons || !(await wasCrowdedOut(reply, prompt, entry))) {
        const { withoutState: _, ...learned } = dialect;
        if (reply.ending !== 'length')
          lane.dialect = { ...lane.dialect, ...learned, ...(reply.reasoned && { reasons: true }) };
        return { ms, reply };
      }
      sent = { ms, reply, failure: failureOf(new ModelError('cut-off', 'spent its tokens on reasoning.'), entry) };
      untried = [{ ...dialect, reasons: true }];
    }
    const next = untried.find((each) => !tried.has(canonical({ ...each })));
    if (!next || tried.size >= MAX_DIALECTS || signal?.aborted) return sent;
    superseded(sent);
    dialect = next;
  }
}
