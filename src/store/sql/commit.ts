import type { Commit, CommitResult, Snapshot } from '../store.ts';
import { folded, jsonOf, keyOf, optionalKey } from './columns.ts';
import { addCounts } from './counters.ts';
import { type Cell, type Sql, type Work, wait } from './database.ts';
import { type Head, isFree, listingOf, lockHead } from './head.ts';
import { deliver } from './inputs.ts';
import { endRequest, openRequest, reviseRequest } from './requests.ts';

const STALE = { status: 'stale' } as const;

/** The columns that change with every commit. */
function progressCells(key: string, { snapshot, wakeAt, lease }: Commit): Cell[] {
  const { revision, sequence, updatedAt } = snapshot;
  return [key, revision, sequence, updatedAt, wakeAt ?? null, optionalKey(lease?.owner), lease?.ms ?? null];
}

/** The columns that lists filter by. */
function listingCells({ id, kind, parent, customer, status, workflow, title, createdAt }: Snapshot): Cell[] {
  const search = folded([id, customer ?? '', title ?? ''].join('\n'));
  return [
    keyOf(kind),
    optionalKey(parent),
    optionalKey(customer),
    keyOf(status),
    optionalKey(workflow),
    createdAt,
    search,
  ];
}

function rememberCustomer(sql: Sql, key: string, { customer }: Snapshot): void {
  if (customer === undefined) return;
  sql.run('INSERT INTO heddle_customers VALUES ($1, $2) ON CONFLICT DO NOTHING', [keyOf(customer), key]);
}

function* create(sql: Sql, key: string, change: Commit): Work<CommitResult> {
  const { snapshot } = change;
  const inserted = sql.run(
    `INSERT INTO heddle_streams (id, revision, sequence, updated_at, wake_at, lease_owner, lease_until,
       kind, parent, customer, status, workflow, created_at, search, listing)
     VALUES ($1, $2, $3, $4, $5, $6, coalesce({now} + $7, 0), $8, $9, $10, $11, $12, $13, $14, $15) ON CONFLICT DO NOTHING`,
    [...progressCells(key, change), ...listingCells(snapshot), listingOf(snapshot)],
  );
  if ((yield* wait(inserted)) === 0) return STALE;
  sql.run('INSERT INTO heddle_snapshots VALUES ($1, $2, $3)', [key, snapshot.version, jsonOf(snapshot.state)]);
  rememberCustomer(sql, key, snapshot);
  return { status: 'saved', more: false };
}

function* leavesUnread(sql: Sql, head: Head, consumed: readonly number[]): Work<boolean> {
  if (head.unread === 0) return false;
  if (head.unread > consumed.length) return true;
  const handled = new Set(consumed);
  const rows = yield* wait(sql.all<[number]>('SELECT id FROM heddle_inputs WHERE stream = $1', [head.key]));
  return rows.some(([id]) => !handled.has(id));
}

function* advance(sql: Sql, key: string, change: Commit): Work<CommitResult> {
  const { snapshot, lease, consumed = [] } = change;
  const head = yield* lockHead(sql, key);
  if (!head || head.revision !== snapshot.revision - 1) return STALE;
  if (lease && !isFree(sql, head, keyOf(lease.owner))) return STALE;
  if (change.unlessUnread && (yield* leavesUnread(sql, head, consumed))) return { status: 'unread' };

  let unread = head.unread;
  const deletions = consumed.map((id) => sql.run('DELETE FROM heddle_inputs WHERE stream = $1 AND id = $2', [key, id]));
  for (const deleted of deletions) unread -= yield* wait(deleted);
  sql.run(
    `UPDATE heddle_streams SET revision = $2, sequence = $3, updated_at = $4, wake_at = $5, lease_owner = $6,
       lease_until = coalesce({now} + $7, 0), unread = $8 WHERE id = $1`,
    [...progressCells(key, change), unread],
  );
  sql.run('UPDATE heddle_snapshots SET version = $2, state = $3 WHERE stream = $1', [
    key,
    snapshot.version,
    jsonOf(snapshot.state),
  ]);
  // Most commits leave these columns alone, and so spare their six indexes.
  const listing = listingOf(snapshot);
  if (listing !== head.listing) {
    sql.run(
      `UPDATE heddle_streams SET kind = $2, parent = $3, customer = $4, status = $5, workflow = $6, created_at = $7,
         search = $8, listing = $9 WHERE id = $1`,
      [key, ...listingCells(snapshot), listing],
    );
    rememberCustomer(sql, key, snapshot);
  }
  return { status: 'saved', more: unread > 0 };
}

/** See `Store.commit`. A refusal comes before the first change, so it needs no rollback. */
export function* commit(sql: Sql, change: Commit): Work<CommitResult> {
  const { snapshot, events, sends = [] } = change;
  const key = keyOf(snapshot.id);
  if (sends.length > 0 && sql.dialect === 'postgres') {
    // Locking in one order keeps two streams that send to each other from deadlock.
    const keys = [key, ...sends.map((send) => keyOf(send.stream))];
    sql.run('SELECT 1 FROM heddle_streams WHERE id IN {list} ORDER BY id {lock}', [jsonOf(keys)]);
  }
  let result = yield* (snapshot.revision === 1 ? create : advance)(sql, key, change);
  if (result.status !== 'saved') return result;

  const last = events.at(-1);
  if (last) sql.run('INSERT INTO heddle_events VALUES ($1, $2, $3)', [key, last.sequence, jsonOf(events)]);
  for (const { key: input, reply } of change.replies ?? []) {
    sql.run('INSERT INTO heddle_replies VALUES ($1, $2, $3) ON CONFLICT (stream, key) DO UPDATE SET reply = $3', [
      key,
      keyOf(input),
      jsonOf(reply),
    ]);
  }
  for (const request of change.opened ?? []) openRequest(sql, snapshot, request);
  for (const revision of change.revised ?? []) yield* reviseRequest(sql, revision);
  for (const { id, status } of change.ended ?? []) endRequest(sql, id, status);
  for (const send of sends) {
    const target = yield* lockHead(sql, keyOf(send.stream));
    if (target && (yield* deliver(sql, target, send)) && target.key === key) result = { status: 'saved', more: true };
  }
  // Last, because other streams wait for these rows until this commit ends.
  if (change.counts) addCounts(sql, change.counts);
  return result;
}
