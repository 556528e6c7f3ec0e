import { HeddleError } from '../../errors.ts';
import { isDead } from '../lease.ts';
import type { Held, Lease, NewInput, QueuedInput } from '../store.ts';
import { jsonOf, keyOf } from './columns.ts';
import { type Sql, slots, type Work, wait } from './database.ts';
import { type Head, idOf, infoOf, isFree, lockHead, NOBODY, snapshotOf } from './head.ts';

type InputRow = [id: number, seen: number, body: string];

const inputOf = ([id, seen, body]: InputRow): QueuedInput => ({ id, body: JSON.parse(body), seen });

/** The error for input to a stream that does not exist. */
export function noSuchStream(id: string): HeddleError {
  return new HeddleError(`There is no conversation ${id}. Check the id; it may have been erased.`, 'not-found');
}

/** A stream's unread input, oldest first. */
export function* queued(sql: Sql, key: string): Work<QueuedInput[]> {
  const text = 'SELECT id, seen, body FROM heddle_inputs WHERE stream = $1 ORDER BY id';
  return (yield* wait(sql.all<InputRow>(text, [key]))).map(inputOf);
}

/** Saves input unless its key has been seen. The caller must then count it in the stream's row. */
function* insert(sql: Sql, head: Head, input: NewInput): Work<InputRow | undefined> {
  if (input.key !== undefined) {
    const text = 'INSERT INTO heddle_replies (stream, key) VALUES ($1, $2) ON CONFLICT DO NOTHING';
    if ((yield* wait(sql.run(text, [head.key, keyOf(input.key)]))) === 0) return undefined;
  }
  const row: InputRow = [head.lastInput + 1, head.sequence, jsonOf(input.body)];
  sql.run('INSERT INTO heddle_inputs (stream, id, seen, body) VALUES ($1, $2, $3, $4)', [head.key, ...row]);
  return row;
}

/** Queues input for a locked stream. False for a duplicate. */
export function* deliver(sql: Sql, head: Head, input: NewInput): Work<boolean> {
  if (!(yield* insert(sql, head, input))) return false;
  sql.run('UPDATE heddle_streams SET unread = unread + 1, last_input = last_input + 1 WHERE id = $1', [head.key]);
  return true;
}

/** Takes a free lease, and counts input that was just `added` in the same statement. */
function* take(sql: Sql, head: Head, lease: Lease, added?: InputRow): Work<Held> {
  const owner = keyOf(lease.owner);
  // Raising the revision makes the last owner's commit stale, even before the new owner has made one.
  const takenOver = head.owner !== null && head.owner !== NOBODY && head.owner !== owner;
  const revision = head.revision + (takenOver ? 1 : 0);
  sql.run(
    `UPDATE heddle_streams SET revision = $2, lease_owner = $3, lease_until = {now} + $4,
       unread = unread + $5, last_input = last_input + $5 WHERE id = $1`,
    [head.key, revision, owner, lease.ms, added ? 1 : 0],
  );
  const saved = sql.get<[number, string]>('SELECT version, state FROM heddle_snapshots WHERE stream = $1', [head.key]);
  const inputs = head.unread > 0 ? yield* queued(sql, head.key) : added ? [inputOf(added)] : [];
  const row = yield* wait(saved);
  if (!row) {
    const id = idOf(head.listing);
    throw new HeddleError(`The snapshot of ${id} is missing from the store. Restore a backup, or erase ${id}.`);
  }
  return { snapshot: snapshotOf(infoOf(head.listing, head.sequence, head.updatedAt), revision, ...row), inputs };
}

/** See `Store.enqueue`. */
export function* enqueue(
  sql: Sql,
  stream: string,
  input: NewInput,
  lease?: Lease,
): Work<{ duplicate: boolean; held?: Held } | undefined> {
  const head = yield* lockHead(sql, keyOf(stream));
  if (!head) return undefined;
  if (!lease || !isFree(sql, head, keyOf(lease.owner))) return { duplicate: !(yield* deliver(sql, head, input)) };
  const added = yield* insert(sql, head, input);
  return { duplicate: !added, held: yield* take(sql, head, lease, added) };
}

/** See `Store.hold`. */
export function* hold(sql: Sql, stream: string, lease: Lease): Work<Held | undefined> {
  const head = yield* lockHead(sql, keyOf(stream));
  return head && isFree(sql, head, keyOf(lease.owner)) ? yield* take(sql, head, lease) : undefined;
}

/** See `Store.renew`. */
export function* renew(sql: Sql, stream: string, { owner, ms }: Lease): Work<boolean> {
  const holder = [keyOf(stream), keyOf(owner)];
  const changed =
    ms > 0
      ? sql.run('UPDATE heddle_streams SET lease_until = {now} + $3 WHERE id = $1 AND lease_owner = $2', [
          ...holder,
          ms,
        ])
      : sql.run('UPDATE heddle_streams SET lease_until = 0, lease_owner = $3 WHERE id = $1 AND lease_owner = $2', [
          ...holder,
          NOBODY,
        ]);
  return (yield* wait(changed)) > 0;
}

/** Streams whose lease has time left, but whose process on this host has ended. */
function* orphaned(sql: Sql, kinds: readonly string[]): Work<[string][]> {
  const held = yield* wait(
    sql.all<[string, string]>(
      `SELECT lease_owner, json_group_array(listing) FROM heddle_streams INDEXED BY heddle_streams_busy
       WHERE kind IN (${slots(kinds.length)}) AND lease_owner IS NOT NULL AND lease_until > {now} GROUP BY lease_owner`,
      kinds,
    ),
  );
  const dead = held.filter(([owner]) => isDead(owner));
  return dead.flatMap(([, listings]) => JSON.parse(listings).map((listing: string) => [listing]));
}

/** See `Store.due`. Input, timers and kinds take turns, so that a backlog of one does not hold up the others. */
export function* due(sql: Sql, kinds: readonly string[], now: number, limit: number): Work<string[]> {
  if (kinds.length === 0 || limit < 1) return [];
  const keys = kinds.map(keyOf);
  const busyIndex = sql.dialect === 'sqlite' ? 'INDEXED BY heddle_streams_busy' : '';
  const queries = keys.flatMap((kind) => [
    sql.all<[string]>(
      `SELECT listing FROM heddle_streams ${busyIndex}
       WHERE kind = $1 AND (unread > 0 OR lease_owner IS NOT NULL) AND lease_until <= {now} ORDER BY lease_owner LIMIT $2`,
      [kind, limit],
    ),
    sql.all<[string]>(
      'SELECT listing FROM heddle_streams WHERE kind = $1 AND wake_at <= $2 AND lease_until <= {now} ORDER BY wake_at LIMIT $3',
      [kind, now, limit],
    ),
  ]);
  const lists = sql.dialect === 'sqlite' ? [yield* orphaned(sql, keys)] : [];
  for (const query of queries) lists.push(yield* wait(query));
  const ranked = lists.flatMap((rows) => rows.map(([listing], rank) => ({ listing, rank })));
  const listings = new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ listing }) => listing));
  return [...listings].slice(0, limit).map(idOf);
}
