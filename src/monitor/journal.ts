import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { LogEvent } from '../conversation/log.ts';
import { HeddleError } from '../errors.ts';
import type { Json } from '../json.ts';
import { REDACTED, redactDraft, redactSecrets } from '../secrets/redact.ts';
import type { Snapshot, Store } from '../store/store.ts';
import type { Entry } from './recording.ts';

/** The kind of the streams that hold recorded runs. */
export const RECORDING = 'recording';
/** What the type of each of their events starts with. */
export const RECORDED = 'recorded.';
/** A longer text is stored cut to this many characters. */
const MAX_TEXT = 200_000;

const MAX_ATTEMPTS = 40;
const KEPT_BATCHES = 32;
const TEXT_FIELDS = new Set('text original context prompt task args result before after fallback reason'.split(' '));

function stored(text: string): string {
  // The margin keeps the cut from splitting a secret before it is found.
  const masked = redactSecrets(text.slice(0, MAX_TEXT + 10_000));
  return text.length > MAX_TEXT ? `${masked.slice(0, MAX_TEXT)}…` : masked;
}

/** What stands in a draft for a secret that a guard took out, so that the draft differs from what was delivered. */
export const WITHHELD = '[secret]';

function withheld(entry: Entry): Entry {
  if (entry.type !== 'edit') return entry;
  const mark = (part: string) => redactDraft(part, entry.after ?? '').replaceAll(REDACTED, WITHHELD);
  return {
    ...entry,
    before: entry.before
      .slice(0, MAX_TEXT + 10_000)
      .split(REDACTED)
      .map(mark)
      .join(REDACTED),
  };
}

/** The entry without card numbers, codes or credentials in its texts. */
export function masked(entry: Entry): Entry {
  const texts = Object.entries(withheld(entry)).flatMap(([key, value]) => {
    return typeof value === 'string' && TEXT_FIELDS.has(key) ? [[key, stored(value)]] : [];
  });
  return { ...entry, ...Object.fromEntries(texts) };
}

function eventOf(entry: Entry, stream: string, sequence: number, now: number): LogEvent {
  const { type, time = now, ...rest } = entry;
  const data: Record<string, Json> = {};
  for (const [key, value] of Object.entries(rest)) if (value !== undefined && key !== 'agent') data[key] = value;
  const from = entry.type === 'run' ? 'system' : entry.agent;
  return { stream, sequence, time: new Date(time).toISOString(), from, type: RECORDED + type, version: 1, data };
}

/** A run remembers who was introduced and its latest batches, so that neither is stored twice. */
const State = z.object({ agents: z.array(z.tuple([z.string(), z.string()])), batches: z.array(z.string()) });
const stateOf = (snapshot?: Snapshot) => State.safeParse(snapshot?.state).data ?? { agents: [], batches: [] };

/** The commit that adds entries to a run. */
function extended(id: string, before: Snapshot | undefined, entries: readonly Entry[], batch?: string) {
  const now = Date.now();
  const state = stateOf(before);
  const agents = new Map(state.agents);
  let { title, status = 'running', workflow, sequence = 0 } = before ?? {};
  const events: LogEvent[] = [];
  for (const entry of entries) {
    if (entry.type === 'agent') {
      const about = createHash('sha256')
        .update(JSON.stringify([entry.model, entry.prompt]))
        .digest('base64')
        .slice(0, 12);
      if (agents.get(entry.agent) === about) continue;
      agents.set(entry.agent, about);
    } else if (entry.type === 'run') {
      status = entry.status ?? (entry.outcome !== undefined && status === 'running' ? 'done' : status);
      title = entry.task?.slice(0, 120) ?? title;
      workflow = entry.configuration ?? workflow;
    } else if (entry.type === 'input' || entry.type === 'output') {
      status = 'running';
      title ||= entry.text.slice(0, 120);
    }
    events.push(eventOf(entry, id, ++sequence, now));
  }
  const snapshot: Snapshot = {
    id,
    kind: RECORDING,
    status,
    title,
    workflow,
    sequence,
    createdAt: before?.createdAt ?? now,
    updatedAt: now,
    revision: (before?.revision ?? 0) + 1,
    version: 1,
    state: { agents: [...agents], batches: batch ? [...state.batches, batch].slice(-KEPT_BATCHES) : state.batches },
  };
  return { snapshot, events };
}

/**
 * Adds entries to a run, creating it if need be. Any number of processes may do so at once. Secrets are masked. A write
 * that failed may yet have been saved: repeating it with the same `batch` adds nothing twice.
 */
export async function appendEntries(
  store: Store,
  id: string,
  entries: readonly Entry[],
  batch?: string,
): Promise<void> {
  const safe = entries.map(masked);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const before = await store.snapshot(id);
    if (before && before.kind !== RECORDING) {
      throw new HeddleError(`\`${id}\` is a ${before.kind}, not a recorded run. Give the run another id.`, 'conflict');
    }
    if (batch && stateOf(before).batches.includes(batch)) return;
    if ((await store.commit(extended(id, before, safe, batch))).status === 'saved') return;
    await sleep(Math.random() * 5 * attempt);
  }
  throw new HeddleError(`Other processes keep changing the run \`${id}\`. Try again.`, 'unavailable');
}

/** Stores a whole run, unless its id is taken. Says whether it did. */
export async function createRun(store: Store, id: string, entries: readonly Entry[]): Promise<boolean> {
  return (await store.commit(extended(id, undefined, entries.map(masked)))).status === 'saved';
}
