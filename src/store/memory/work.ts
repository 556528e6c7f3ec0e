import { NOBODY } from '../lease.ts';
import { jsonOf } from '../sql/columns.ts';
import type { Commit, CommitResult, Held, Lease, QueuedInput } from '../store.ts';
import { copyOf, type Data, deliver, type Stream, within } from './data.ts';

function isFree({ lease }: Stream, taker?: string): boolean {
  return !lease || lease.owner === taker || lease.until <= Date.now();
}

function leased({ owner, ms }: Lease): Stream['lease'] {
  return { owner, until: Date.now() + ms };
}

/** See `Store.queued`. */
export function queued(stream: Stream | undefined): QueuedInput[] {
  return stream?.inputs.map(({ id, seen, body }) => ({ id, body: JSON.parse(body), seen })) ?? [];
}

/** See `Store.hold`. */
export function hold(stream: Stream | undefined, lease: Lease): Held | undefined {
  if (!stream || !isFree(stream, lease.owner)) return undefined;
  const { snapshot } = stream;
  const before = stream.lease?.owner ?? NOBODY;
  if (before !== NOBODY && before !== lease.owner) stream.snapshot = { ...snapshot, revision: snapshot.revision + 1 };
  stream.lease = leased(lease);
  return { snapshot: stream.snapshot, inputs: queued(stream) };
}

/** See `Store.renew`. */
export function renew(stream: Stream | undefined, lease: Lease): boolean {
  if (stream?.lease?.owner !== lease.owner) return false;
  stream.lease = lease.ms > 0 ? leased(lease) : { owner: NOBODY, until: 0 };
  return true;
}

/** See `Store.commit`. Whatever can refuse or throw comes before the first change. */
export function commit(data: Data, change: Commit): CommitResult {
  const { snapshot, lease, consumed = [], events } = change;
  const before = data.streams.get(snapshot.id);
  if ((before?.snapshot.revision ?? 0) !== snapshot.revision - 1) return { status: 'stale' };
  if (before && lease && !isFree(before, lease.owner)) return { status: 'stale' };
  const inputs = before?.inputs.filter(({ id }) => !consumed.includes(id)) ?? [];
  if (change.unlessUnread && inputs.length > 0) return { status: 'unread' };
  const replies = change.replies?.map(({ key, reply }) => [key, jsonOf(reply)] as const) ?? [];
  const opened = change.opened?.map(copyOf) ?? [];
  const records = change.records?.map((record) => ({ ...record, value: jsonOf(record.value) })) ?? [];
  const sends = change.sends?.map(copyOf) ?? [];

  const stream: Stream = before ?? {
    position: ++data.position,
    snapshot,
    events: [],
    inputs,
    lastInput: 0,
    replies: new Map(),
    customers: new Set(),
  };
  data.streams.set(snapshot.id, stream);
  stream.snapshot = snapshot;
  stream.inputs = inputs;
  stream.wakeAt = change.wakeAt;
  stream.lease = lease && leased(lease);
  if (snapshot.customer !== undefined) stream.customers.add(snapshot.customer);
  for (const event of events) stream.events.push(event);
  for (const [key, reply] of replies) stream.replies.set(key, reply);
  for (const request of opened) {
    const item = {
      ...request,
      conversationId: snapshot.id,
      createdAt: new Date(snapshot.updatedAt).toISOString(),
      status: 'open',
    } as const;
    if (!data.requests.has(item.id)) data.requests.set(item.id, { position: ++data.position, item });
  }
  for (const revision of change.revised ?? []) {
    const request = data.requests.get(revision.id);
    if (request?.item.status === 'open') request.item = { ...request.item, ...revision };
  }
  for (const { id, status } of change.ended ?? []) {
    const request = data.requests.get(id);
    if (request?.item.status === 'open') request.item = { ...request.item, status };
  }
  for (const send of sends) {
    const target = data.streams.get(send.stream);
    if (target) deliver(target, send);
  }
  for (const { collection, key, value } of records) {
    const others = within(data.records, collection);
    others.set(key, { value, revision: (others.get(key)?.revision ?? 0) + 1, stream: snapshot.id });
  }
  for (const { group, key } of change.counts ?? []) {
    const counts = within(data.counts, group);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return { status: 'saved', more: stream.inputs.length > 0 };
}

/** See `FindDue`. Input and timers take turns. */
export function due(data: Data, kinds: readonly string[], now: number, limit: number): string[] {
  const ranks = { input: 0, timer: 0 };
  const found: { readonly id: string; readonly rank: number }[] = [];
  for (const [id, stream] of data.streams) {
    const cause = (stream.wakeAt ?? Infinity) <= now ? 'timer' : (stream.inputs.length > 0 || stream.lease) && 'input';
    if (cause && ranks[cause] < limit && isFree(stream) && kinds.includes(stream.snapshot.kind))
      found.push({ id, rank: ranks[cause]++ + (cause === 'timer' ? 0.5 : 0) });
  }
  return found
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ id }) => id);
}
