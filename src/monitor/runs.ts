import type { LogEvent } from '../conversation/log.ts';
import { HeddleError } from '../errors.ts';
import { isObject, type JsonObject } from '../json.ts';
import { ALERT, NOTICE } from '../runtime/notices.ts';
import { hideHandles } from '../secrets/handles.ts';
import { REDACTED, redactDraft } from '../secrets/redact.ts';
import { everyItem } from '../store/paging.ts';
import type { Store, StreamFilter, StreamInfo } from '../store/store.ts';
import { TASK } from '../team/members.ts';
import { appendEntries, masked, RECORDED, RECORDING, WITHHELD } from './journal.ts';
import { type Entry, EntrySchema, type Recording, type RunDetails, SYSTEM } from './recording.ts';
import { jsonText } from './texts.ts';

/** The statuses of a run that has not ended. */
export const IN_PROGRESS: readonly string[] = ['running', 'waiting', 'waiting-for-expert'];

/** What was said of a conversation or a team chat afterwards. Its own log takes nothing from outside. */
const OUTCOMES = 'monitor-outcomes';

const shown = (value: unknown) => (value == null ? undefined : hideHandles(jsonText(value)));

/** What must be remembered from one event of a log to a later one. */
interface Memory {
  readonly verifying: Set<unknown>;
  readonly teams: Map<unknown, string>;
  outcome?: number;
  /** In a team chat, a person's answer is also a message. */
  isTeam?: boolean;
}

/** A conversation succeeded if a task was completed, and nothing failed or was handed to a person. */
function ended(memory: Memory, outcome: unknown): object[] {
  if (outcome === 'completed') memory.outcome ??= 1;
  else if (outcome === 'failed' || outcome === 'handed-off') memory.outcome = 0;
  return [{ type: 'run', outcome: memory.outcome }];
}

/** Candidates for entries. The schema then drops any that a log of another version leaves incomplete. */
function translate({ type, from: agent, to }: LogEvent, data: JsonObject, memory: Memory): object[] {
  if (type.startsWith(RECORDED)) return [{ ...data, type: type.slice(RECORDED.length), agent }];
  switch (type) {
    case 'team.started': {
      memory.isTeam = true;
      const members = Array.isArray(data.members) ? data.members.filter(isObject) : [];
      return [
        { type: 'run', configuration: data.team, task: shown(data.task) },
        ...members.map(({ name, prompt, model }) => ({ type: 'agent', agent: name, prompt, model })),
      ];
    }
    case 'team.ended':
      return [
        ...(data.error === undefined ? [] : [{ type: 'error', agent: SYSTEM, text: shown(data.error) }]),
        { type: 'run', status: data.error === undefined ? 'done' : 'failed' },
      ];
    case 'message': {
      const text = shown(data.text) ?? '';
      const receivers = Array.isArray(data.to) ? data.to : to === undefined ? undefined : [to];
      if (!memory.isTeam || agent !== TASK) return [{ type: 'output', agent, text, to: receivers }];
      return (receivers ?? []).map((receiver) => ({ type: 'input', agent: receiver, text, from: SYSTEM }));
    }
    case 'tool.called': {
      const { tool, key: id, ms, status = 'ok' } = data;
      const texts = { args: shown(data.args), result: shown(data.result ?? data.error) };
      // A conversation logs a result as sent by the tool, to the caller.
      const caller = agent === `tool:${tool}` ? to : agent;
      return [{ type: 'tool', agent: caller, tool, id, ms, failed: status !== 'ok', ...texts }];
    }
    case 'model.called':
      return [{ ...data, type: 'model', agent, failed: data.error !== undefined }];
    case 'reply.guarded': {
      const after = data.verdict === 'edit' ? shown(data.text) : undefined;
      // Older logs hold the draft whole.
      const before = redactDraft(shown(data.original) ?? '', after ?? '').replaceAll(REDACTED, WITHHELD);
      return [
        { ...data, type: 'edit', agent, before, after, fallback: after === undefined ? shown(data.text) : undefined },
      ];
    }
    case 'step.failed':
      return [{ type: 'error', agent, text: shown(data.message) }];
    case 'task.started':
      if (data.role === 'verify') memory.verifying.add(data.task);
      return data.role === 'verify'
        ? []
        : [{ type: 'run', configuration: data.workflow, task: shown(data.request || null) }];
    case 'task.ended':
      return memory.verifying.has(data.task) && data.outcome === 'completed' ? [] : ended(memory, data.outcome);
    case 'request.opened':
      if (memory.isTeam) return [];
      if (data.kind === 'hand-off') return ended(memory, 'handed-off');
      memory.teams.set(data.id, `team:${data.team}`);
      return [{ type: 'output', agent, text: shown(data.question), to: [`team:${data.team}`] }];
    case 'request.ended':
      if (memory.isTeam || data.status !== 'answered') return [];
      return [{ type: 'output', agent: memory.teams.get(data.id), text: shown(data.answer), to: ['heddle'] }];
    default:
      return [];
  }
}

/** Any stream's events as a recording: a conversation, a team chat, or a run that a monitor recorded. */
export function recordingOf(id: string, events: readonly LogEvent[]): Recording {
  const memory: Memory = { verifying: new Set(), teams: new Map() };
  const entries = events.flatMap((event) =>
    translate(event, isObject(event.data) ? event.data : {}, memory).flatMap((candidate): Entry[] => {
      const { data } = EntrySchema.safeParse({ ...candidate, time: Date.parse(event.time) });
      return data ? [data] : [];
    }),
  );
  return { id, entries };
}

const noRun = (id: string) =>
  new HeddleError(`There is no run \`${id}\`. \`heddle monitor list\` shows those there are.`, 'not-found');

/** A stored conversation, team chat or recorded run. */
export async function loadRecording(store: Store, id: string): Promise<Recording> {
  const events = await store.events(id);
  if (events.length === 0 && !(await store.snapshot(id))) throw noRun(id);
  const { entries } = recordingOf(id, events);
  const added = EntrySchema.safeParse((await store.records.get(OUTCOMES, id))?.value).data;
  return { id, entries: added ? [...entries, added] : entries };
}

/** Gives any stored run its outcome or other details, in place of those that it had. */
export async function describeRun(store: Store, id: string, details: RunDetails): Promise<void> {
  const kind = (await store.snapshot(id))?.kind;
  if (kind === undefined) throw noRun(id);
  if (kind === RECORDING) return appendEntries(store, id, [{ type: 'run', ...details }]);
  const before = EntrySchema.safeParse((await store.records.get(OUTCOMES, id))?.value).data;
  const entry = JSON.stringify(masked({ ...before, type: 'run', ...details }));
  await store.records.put(OUTCOMES, id, JSON.parse(entry), { stream: id });
}

/** Whether a stream is a run, and does not only hold an item of the inbox. */
export function isRun({ kind }: Pick<StreamInfo, 'kind'>): boolean {
  return kind !== ALERT && kind !== NOTICE;
}

/** The stored runs of every kind, newest first. */
export async function* eachRun(store: Store, filter: StreamFilter = {}): AsyncGenerator<StreamInfo> {
  for await (const stream of everyItem((cursor) => store.list({ ...filter, limit: 500, cursor })))
    if (isRun(stream)) yield stream;
}
