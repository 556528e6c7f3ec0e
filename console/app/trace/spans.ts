import type { ConversationEvent } from '../../../src/conversation/events.ts';

/** The rows of the timeline. */
export const LANES = ['Verification', 'Look-ups', 'Personalization', 'Fulfilment'] as const;

/** Something that took time, in epoch milliseconds. A `call` is drawn over the task that made it. */
export interface Span {
  readonly lane: (typeof LANES)[number];
  readonly label: string;
  readonly start: number;
  readonly end: number;
  readonly call?: boolean;
}

/** What a conversation spent its time on. A task that is still open ends at the last event. */
export function spansOf(events: readonly ConversationEvent[]): Span[] {
  const last = Date.parse(events.at(-1)?.time ?? '');
  const tasks = new Map<string, Span>();
  const roles = new Map<string, Span['lane']>();
  const others: Span[] = [];
  for (const { type, data, time } of events) {
    const at = Date.parse(time);
    if (type === 'task.started') roles.set(data.task, data.role === 'verify' ? 'Verification' : 'Fulfilment');
    else if (type === 'steps' && !tasks.has(data.task)) {
      // A request is only being fulfilled from its first step, which waits for verification.
      tasks.set(data.task, { lane: roles.get(data.task) ?? 'Fulfilment', label: data.workflow, start: at, end: last });
    } else if (type === 'task.ended') {
      const span = tasks.get(data.task);
      if (span) tasks.set(data.task, { ...span, end: at });
    } else if (type === 'tool.called') {
      const lane = data.role === 'verify' ? 'Verification' : 'Fulfilment';
      others.push({ lane, label: data.tool, start: at - data.ms, end: at, call: true });
    } else if (type === 'fact.fetched' || type === 'personalized') {
      const times = { start: data.startedAt, end: data.startedAt + data.ms };
      if (type === 'personalized') others.push({ lane: 'Personalization', label: data.workflow, ...times });
      else others.push({ lane: 'Look-ups', label: data.tool, ...times });
    }
  }
  return [...tasks.values(), ...others];
}

/**
 * Places each end of these spans from 0 to 1. Gaps count by their logarithm, so that a look-up of two milliseconds and
 * a customer's minute both show, and whatever overlapped still does.
 */
export function scaleOf(spans: readonly Span[]): (time: number) => number {
  const times = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const places = new Map<number, number>();
  let total = 0;
  for (const [index, time] of times.entries()) {
    total += Math.log1p(time - (times[index - 1] ?? time));
    places.set(time, total);
  }
  return (time) => (places.get(time) ?? 0) / (total || 1);
}

/** How long the first personalization took, and how long before the end of the verification around it it was ready. */
export function overlapOf(spans: readonly Span[]): { ms: number; leadMs?: number } | undefined {
  const work = spans.find(({ lane }) => lane === 'Personalization');
  if (!work) return undefined;
  const around = spans.find(({ lane, call, end }) => lane === 'Verification' && !call && end >= work.end);
  return { ms: work.end - work.start, leadMs: around && around.start <= work.end ? around.end - work.end : undefined };
}
