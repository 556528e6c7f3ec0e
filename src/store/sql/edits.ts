// What each operation does to a stream, decided here for both databases. Nothing here reads or writes.
import { isDead, NOBODY } from '../lease.ts';
import type { Commit, CommitResult, Held, Lease, NewInput, QueuedInput, Snapshot } from '../store.ts';
import { folded, jsonOf, keyOf, optionalKey } from './columns.ts';
import type { Dialect } from './database.ts';
import { type Contents, type Edit, type Found, listingOf, type Row, type StoredInput, snapshotIn } from './rows.ts';

/** What an operation gives its caller, once its edit has been saved. */
export interface Decision<Result> {
  readonly result: Result;
  readonly edit?: Edit | undefined;
}

const newStamp = () => Math.floor(Math.random() * 2 ** 48) + 1;

/** An edit that changes nothing yet. */
export function editOf(row: Row): Edit {
  return { expected: row.stamp, row: { ...row, stamp: newStamp() }, added: [] };
}

/** Stored input as a worker takes it. */
export function queuedIn({ inputs }: Row): QueuedInput[] {
  return inputs.map(([id, seen, , body]) => ({ id, body: JSON.parse(body), seen }));
}

/** Whether this owner may take the stream's lease. */
function isFree({ owner, leaseEnds }: Row, taker: string, dialect: Dialect): boolean {
  return owner === null || owner === taker || leaseEnds <= performance.now() || (dialect === 'sqlite' && isDead(owner));
}

/** The edit with one more input, or `undefined` if its key has been seen. */
export function withInput(edit: Edit, input: NewInput, isHandled: boolean): Edit | undefined {
  const { row, added, contents } = edit;
  const key = optionalKey(input.key);
  if (key !== null && (isHandled || contents?.replies.has(key) || row.inputs.some((queued) => queued[2] === key)))
    return undefined;
  const stored: StoredInput = [row.received + 1, row.sequence, key, jsonOf(input.body)];
  return { ...edit, row: { ...row, received: stored[0], inputs: [...row.inputs, stored] }, added: [...added, stored] };
}

function withLease(edit: Edit, lease: Lease, dialect: Dialect): Decision<Held> | undefined {
  const owner = keyOf(lease.owner);
  const before = edit.row;
  if (!isFree(before, owner, dialect)) return undefined;
  // Raising the revision makes the last owner's commit stale, even before the new owner has made one.
  const takenOver = before.owner !== null && before.owner !== NOBODY && before.owner !== owner;
  const snapshot = takenOver ? { ...snapshotIn(before), revision: before.revision + 1 } : snapshotIn(before);
  const row = { ...before, owner, leaseEnds: performance.now() + lease.ms, revision: snapshot.revision, snapshot };
  return { edit: { ...edit, row, leaseMs: lease.ms }, result: { snapshot, inputs: queuedIn(row) } };
}

/** See `Store.enqueue`. */
export function enqueue(
  { row, isHandled }: Found,
  input: NewInput,
  lease: Lease | undefined,
  dialect: Dialect,
): Decision<{ duplicate: boolean; held?: Held }> {
  const blank = editOf(row);
  const edit = withInput(blank, input, isHandled);
  const taken = lease && withLease(edit ?? blank, lease, dialect);
  if (!taken) return { edit, result: { duplicate: !edit } };
  return { edit: taken.edit, result: { duplicate: !edit, held: taken.result } };
}

/** See `Store.hold`. */
export function hold(row: Row | undefined, lease: Lease, dialect: Dialect): Decision<Held | undefined> {
  return (row && withLease(editOf(row), lease, dialect)) ?? { result: undefined };
}

/** Gives up a lease, and leaves the stream due. */
export function handBack(row: Row | undefined, owner: string): Decision<boolean> {
  if (row?.owner !== keyOf(owner)) return { result: false };
  return { result: true, edit: { ...editOf({ ...row, owner: NOBODY, leaseEnds: 0 }), leaseMs: 0 } };
}

function listingCells(snapshot: Snapshot, listing: string): Contents['listing'] {
  const { id, kind, parent, customer, status, workflow, title, createdAt } = snapshot;
  const search = folded([id, customer ?? '', title ?? ''].join('\n'));
  const [parentKey, customerKey, workflowKey] = [optionalKey(parent), optionalKey(customer), optionalKey(workflow)];
  return [keyOf(kind), parentKey, customerKey, keyOf(status), workflowKey, createdAt, search, listing];
}

function contentsOf(change: Commit, handled: readonly StoredInput[], newListing: string | undefined): Contents {
  const { snapshot, events, records = [], counts = [] } = change;
  const last = events.at(-1);
  const replies = new Map<string, string | null>();
  for (const [, , key] of handled) if (key !== null) replies.set(key, null);
  for (const { key, reply } of change.replies ?? []) replies.set(keyOf(key), jsonOf(reply));
  return {
    version: snapshot.version,
    state: jsonOf(snapshot.state),
    events: last && [last.sequence, jsonOf(events)],
    listing: newListing === undefined ? undefined : listingCells(snapshot, newListing),
    consumed: handled.map(([id]) => id),
    replies,
    records: records.map(({ collection, key, value }) => [keyOf(collection), keyOf(key), jsonOf(key), jsonOf(value)]),
    counts: counts.map(({ group, key }) => [keyOf(group), keyOf(key), jsonOf(key)]),
  };
}

/** What `Store.commit` does to the stream itself. `before` is absent if there is no such stream. */
export function advance(before: Row | undefined, change: Commit, dialect: Dialect): Decision<CommitResult> {
  const { snapshot, lease, consumed = [] } = change;
  const owner = optionalKey(lease?.owner);
  if ((before?.revision ?? 0) !== snapshot.revision - 1) return { result: { status: 'stale' } };
  if (before && owner !== null && !isFree(before, owner, dialect)) return { result: { status: 'stale' } };
  const queue = before?.inputs ?? [];
  const inputs = queue.filter(([id]) => !consumed.includes(id));
  if (change.unlessUnread && inputs.length > 0) return { result: { status: 'unread' } };

  const listing = listingOf(snapshot);
  const row: Row = {
    key: keyOf(snapshot.id),
    stamp: newStamp(),
    revision: snapshot.revision,
    sequence: snapshot.sequence,
    updatedAt: snapshot.updatedAt,
    listing,
    inputs,
    received: before?.received ?? 0,
    wakeAt: change.wakeAt ?? null,
    owner,
    leaseEnds: lease ? performance.now() + lease.ms : 0,
    job: before?.job ?? null,
    jobStarts: before?.jobStarts ?? Infinity,
    snapshot,
  };
  const handled = queue.filter(([id]) => consumed.includes(id));
  const contents = contentsOf(change, handled, listing === before?.listing ? undefined : listing);
  return {
    edit: { expected: before?.stamp, row, leaseMs: lease?.ms ?? 0, added: [], contents },
    result: { status: 'saved', more: inputs.length > 0 },
  };
}
