import { type ConversationEvent, type EventData, fromLog } from '../../conversation/events.ts';
import type { LogEvent } from '../../conversation/log.ts';
import { stemsOf } from '../../learn/said.ts';
import { hideHandles } from '../../secrets/handles.ts';
import type { Digest, Fact, StreamInfo } from '../../store/store.ts';

/** What a digest needs beside the log. `workflows` are by hash. */
export interface Setting {
  dayOf(time: string): string;
  readonly workflows: ReadonlyMap<
    string,
    { readonly lines: readonly string[]; readonly refusals: ReadonlySet<number> }
  >;
}

/** A fact before it is given its day. */
type Found = Pick<Fact, 'kind'> & Partial<Omit<Fact, 'day'>> & { readonly time: string };

type Events = readonly ConversationEvent[];

const MAX_LABEL_LENGTH = 160;
const MAX_NOTE_LENGTH = 400;

const between = (start: string, end: string) => Math.max(0, Date.parse(end) - Date.parse(start));

const isCustomers = (event: ConversationEvent) => event.type === 'message' && event.from === 'customer';

function labelFrom(text: string): string {
  const start = hideHandles(text.slice(0, MAX_NOTE_LENGTH)).slice(0, MAX_LABEL_LENGTH);
  return start.replace(/[\p{Cc}\p{Surrogate}\s]+/gu, ' ').trim();
}

/** Reasons that differ only in an amount, an id or an address are one reason. */
const withoutDetails = (reason: string) =>
  reason.slice(0, MAX_NOTE_LENGTH).replace(/[^\s(]*[\d@](?:\S*[^\s.,:;)])?/g, '…');

/** Messages with the same words, in any form and order, are one topic. */
function topicOf(text: string): string {
  const start = hideHandles(text).slice(0, MAX_NOTE_LENGTH);
  return [...stemsOf(start.replace(/\S*[\d@]\S*/g, ''))].sort().join(' ') || labelFrom(start.toLowerCase()) || '…';
}

/** Each request that has ended, under its outcome, and where the customer left those that they gave up. */
function* taskFacts(events: Events, { workflows }: Setting): Generator<Found> {
  const tasks = new Map<string, EventData['task.started'] & { time: string; messages: number }>();
  const stepAt = (workflow: string, hash: string, line: number) =>
    `${workflow}: ${workflows.get(hash)?.lines[line - 1]?.replace(/^\s*(?:\d+[.)]|[-*+])\s+/, '') ?? `line ${line}`}`;
  let messages = 0;
  /** How a verification has ended in this turn, and the step that the latest one has come to. */
  let verified: string | undefined;
  let verifying: string | undefined;
  for (const event of events) {
    const { type, data, time } = event;
    if (isCustomers(event)) messages++;
    else if (type === 'turn.ended') verified = undefined;
    else if (type === 'task.started') {
      tasks.set(data.task, { ...data, time, messages: Math.max(0, messages - 1) });
      yield { kind: 'workflow', label: data.workflow, time };
    } else if (type === 'steps') {
      const line = data.lines.at(-1);
      if (line && tasks.get(data.task)?.role === 'verify') verifying = stepAt(data.workflow, data.hash, line);
    } else if (type === 'task.ended') {
      const task = tasks.get(data.task);
      const { workflow: label, outcome, line } = data;
      const step = task && line ? stepAt(label, task.hash, line) : verifying;
      if (task?.role === 'verify') [verified, verifying] = [outcome, outcome === 'completed' ? undefined : step];
      if (task?.role !== 'request') continue;
      if (outcome === 'completed' && workflows.get(task.hash)?.refusals.has(line ?? 0))
        yield { kind: 'refused', label, time };
      else if (outcome === 'completed') {
        yield { kind: 'completed', label, time, value: between(task.time, time) };
        yield { kind: 'turns', time, value: messages - task.messages };
      } else if (outcome !== 'cancelled') yield { kind: outcome, label, time };
      else if (verified === 'failed') yield { kind: 'refused', label, time };
      // Otherwise the request was only read again, with the customer's records in view, and another took its place.
      else if (line || verified !== 'completed') {
        yield { kind: 'abandoned', label, time };
        if (step) yield { kind: 'left', label: step, time };
      }
    }
  }
}

/** The reasons for hand-offs, and each wait until a person first answered or the time ran out. */
function* expertFacts(events: Events): Generator<Found> {
  const opened = new Map<string, string>();
  let handOff = '';
  for (const { type, data, time, from } of events) {
    if (type === 'request.opened') {
      opened.set(data.id, time);
      if (data.kind !== 'hand-off') continue;
      handOff = data.id;
      yield { kind: 'hand-off', label: withoutDetails(data.question), time };
    } else if (type === 'request.ended' || (type === 'message' && from.startsWith('expert:'))) {
      const id = type === 'message' ? handOff : data.id;
      const since = opened.get(id);
      opened.delete(id);
      if (since && (type === 'message' || data.status !== 'withdrawn'))
        yield { kind: 'expert-wait', time, value: between(since, time) };
    }
  }
}

/** Customers' messages, the tokens spent, and what went wrong in reading the messages. */
function* readingFacts(events: Events): Generator<Found> {
  const guesses = new Set<string>();
  let before: EventData['turn.ended'] | undefined;
  let workflow = '';
  let note = '';
  let isMissed = false;
  function* miss(time: string): Generator<Found> {
    if (!isMissed) yield { kind: 'missed', time };
    isMissed = true;
  }
  for (const { type, data, time, from } of events) {
    if (type === 'message' && from === 'customer') {
      [note, isMissed] = [data.text, false];
      yield { kind: 'messages', time };
    } else if (type === 'turn.ended') before = data;
    else if (type === 'steps') workflow = data.workflow;
    else if (type === 'model.called' && !data.cached)
      yield { kind: 'tokens', time, value: data.inputTokens + data.outputTokens };
    else if (type === 'unrouted') {
      yield { kind: 'unrouted', label: topicOf(data.text), note: data.text, time };
      if (data.nearest.length === 0) yield* miss(time);
    } else if (type === 'understood') {
      if (data.commands.some((command) => command.type === 'question' && command.answer === null))
        yield { kind: 'unanswered', label: topicOf(note), note, time };
      if (data.commands.length > 0 || isMissed) continue;
      // With a person, or with a model in an open step, a message needs no command.
      const field = before?.asking?.fields[0]?.name;
      if (field) yield { kind: 'unclear', label: workflow ? `${workflow}: ${field}` : field, note, time };
      if (field || !before || before.status === 'done') yield* miss(time);
    } else if (type === 'answer') {
      const key = `${data.task} ${data.name}`;
      if (guesses.delete(key) && data.source === 'corrected')
        yield { kind: 'corrected', label: `${data.workflow}: ${data.name}`, note, time };
      if (data.guessed) guesses.add(key);
    }
  }
}

/** The last rating of each task. */
function ratingFacts(events: Events): Iterable<Found> {
  const ratings = new Map<string, Found>();
  for (const { type, data, time } of events)
    if (type === 'rating') ratings.set(data.task, { kind: 'rating', value: data.score, time });
  return ratings.values();
}

/** Only their sum is wanted, so a conversation keeps one fact a day for each. */
const SUMMED = ['messages', 'missed', 'tokens'];

/** What the overview counts, and the search finds, of one conversation. */
export function digestOf(stream: StreamInfo, log: readonly LogEvent[], setting: Setting): Digest {
  const { id, sequence, createdAt, customer = '' } = stream;
  const events = fromLog(log);
  const found: Found[] = [
    { kind: 'conversations', time: new Date(createdAt).toISOString() },
    ...taskFacts(events, setting),
    ...expertFacts(events),
    ...readingFacts(events),
    ...ratingFacts(events),
  ];
  const facts = new Map<string | number, Fact>();
  for (const [index, { kind, time, label = '', value = 1, note = '' }] of found.entries()) {
    const day = setting.dayOf(time);
    const key = SUMMED.includes(kind) ? `${kind} ${day}` : index;
    const sum = (facts.get(key)?.value ?? 0) + (value || 0);
    facts.set(key, {
      kind,
      day,
      label: labelFrom(label),
      value: sum,
      note: hideHandles(note).slice(0, MAX_NOTE_LENGTH),
    });
  }
  const said = events.flatMap(({ type, data }) => (type === 'message' ? hideHandles(data.text) : []));
  return { id, sequence, createdAt, facts: [...facts.values()], text: [id, customer, ...said].join('\n') };
}
