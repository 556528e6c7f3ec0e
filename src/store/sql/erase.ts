import { setImmediate } from 'node:timers/promises';
import { HeddleError } from '../../errors.ts';
import { removeDigests } from '../digests/sql.ts';
import type { ErasurePlan, ErasureTarget, Store } from '../store.ts';
import { jsonOf, keyOf } from './columns.ts';
import { commit } from './commit.ts';
import { type Database, type Sql, type Work, wait } from './database.ts';
import { recordsIn } from './records.ts';
import { idOf, type Rows } from './rows.ts';

/** Pruning takes this many streams a transaction, so that turns go on in between. */
const PRUNE_BATCH = 50;

const PARTS = ['snapshots', 'events', 'inputs', 'replies', 'requests', 'records', 'customers'];

/** The collection and key of the record which says that something was deleted since the files were last scrubbed. */
const UNSCRUBBED = ['store', 'unscrubbed'] as const;

function markUnscrubbed(sql: Sql): void {
  if (sql.dialect !== 'sqlite') return;
  sql.run(
    "INSERT INTO heddle_records (collection, key, name, value, revision) VALUES ($1, $2, $3, 'true', 1) ON CONFLICT DO NOTHING",
    [...UNSCRUBBED.map(keyOf), jsonOf(UNSCRUBBED[1])],
  );
}

function remove(sql: Sql, keys: readonly string[]): void {
  const list = [jsonOf(keys)];
  removeDigests(sql, keys);
  for (const part of PARTS) sql.run(`DELETE FROM heddle_${part} WHERE stream IN {list}`, list);
  const told = sql.dialect === 'postgres' ? "RETURNING CASE WHEN watched THEN pg_notify('heddle', '0 ' || id) END" : '';
  sql.run(`DELETE FROM heddle_streams WHERE id IN {list} ${told}`, list);
}

function* column(sql: Sql, text: string, cell: string): Work<string[]> {
  return (yield* wait(sql.all<[string]>(text, [cell]))).map(([value]) => value);
}

/** Locks these streams and all their descendants, and gives the id and revision of each by its key. */
function* lockFamilies(sql: Sql, roots: readonly string[]): Work<Map<string, readonly [id: string, revision: number]>> {
  const found = new Map<string, readonly [string, number]>();
  for (let keys = roots; keys.length > 0; ) {
    const text = 'SELECT id, listing, revision FROM heddle_streams WHERE id IN {list} ORDER BY id {lock}';
    for (const [key, listing, revision] of yield* wait(sql.all<[string, string, number]>(text, [jsonOf(keys)]))) {
      found.set(key, [idOf(listing), revision]);
    }
    const children = yield* column(sql, 'SELECT id FROM heddle_streams WHERE parent IN {list}', jsonOf(keys));
    keys = children.filter((key) => !found.has(key));
  }
  return found;
}

/** See `Store.naming`. */
export function* naming(sql: Sql, customer: string): Work<string[]> {
  const text =
    'SELECT listing FROM heddle_streams WHERE id IN (SELECT stream FROM heddle_customers WHERE customer = $1)';
  return (yield* column(sql, text, keyOf(customer))).map(idOf);
}

/** The refusal of an erasure whose plan is out of date. */
export function changedMeanwhile(): HeddleError {
  return new HeddleError('A conversation went on while it was being erased, so nothing was. Try again.', 'conflict');
}

/**
 * The deletions of `Store.erase`, or `undefined` if the plan is out of date. Limit counters go with the customer, or
 * with the last stream that named them.
 */
export function* erase(
  sql: Sql,
  rows: Rows,
  target: ErasureTarget,
  plan: ErasurePlan = {},
): Work<string[] | undefined> {
  const spared = new Set(plan.spared?.map(keyOf));
  const named =
    'customer' in target
      ? yield* column(sql, 'SELECT stream FROM heddle_customers WHERE customer = $1', keyOf(target.customer))
      : [keyOf(target.stream)];
  const roots = named.filter((key) => !spared.has(key));
  const found = yield* lockFamilies(sql, roots);
  const { revisions } = plan;
  if (revisions && [...found.values()].some(([id, revision]) => revisions.get(id) !== revision)) return undefined;
  const keys = [...new Set([...roots, ...found.keys()])];
  const customers =
    'customer' in target
      ? [keyOf(target.customer)]
      : yield* column(sql, 'SELECT customer FROM heddle_customers WHERE stream IN {list}', jsonOf(keys));
  remove(sql, keys);
  if ('customer' in target) sql.run('DELETE FROM heddle_customers WHERE customer = $1', customers);
  const counters = sql.run(
    `DELETE FROM heddle_uses WHERE customer IN {list}
     AND NOT EXISTS (SELECT 1 FROM heddle_customers WHERE customer = heddle_uses.customer)`,
    [jsonOf(customers)],
  );
  if ((yield* wait(counters)) > 0 || named.length > 0) markUnscrubbed(sql);
  for (const notice of plan.notices ?? []) yield* commit(sql, rows, notice);
  return [...found.values()].map(([id]) => id);
}

/** Scrubs the files if an earlier deletion has left that to be done, as by a crash. It takes long, so not otherwise. */
export async function scrubIfMarked(database: Database): Promise<void> {
  const records = recordsIn(database);
  if (!(await records.get(...UNSCRUBBED))) return;
  await database.scrub();
  await records.delete(...UNSCRUBBED);
}

const IDLE = `updated_at < $2 AND unread = 0 AND lease_owner IS NULL
  AND NOT EXISTS (SELECT 1 FROM heddle_requests WHERE stream = heddle_streams.id AND status || '' = 'open')`;

/** Deletes those of these streams that are still idle. */
function* pruneBatch(sql: Sql, candidates: readonly string[], before: number): Work<string[]> {
  const text = `SELECT id, listing FROM heddle_streams WHERE id IN {list} AND ${IDLE} ORDER BY id {lock}`;
  const rows = yield* wait(sql.all<[string, string]>(text, [jsonOf(candidates), before]));
  const keys = rows.map(([key]) => key);
  // Streams that outlive their ancestors must still be found when the ancestors' last customer is erased.
  sql.run(
    `WITH RECURSIVE heirs (customer, stream) AS (
       SELECT named.customer, stream FROM heddle_customers AS named JOIN heddle_streams ON id = stream
       WHERE stream IN {list} AND coalesce(heddle_streams.customer, named.customer) = named.customer
       UNION SELECT heirs.customer, id FROM heirs JOIN heddle_streams ON parent = heirs.stream)
     INSERT INTO heddle_customers SELECT customer, stream FROM heirs WHERE stream NOT IN {list} ON CONFLICT DO NOTHING`,
    [jsonOf(keys)],
  );
  remove(sql, keys);
  markUnscrubbed(sql);
  return rows.map(([, listing]) => idOf(listing));
}

/** See `Store.prune`. Limit counters stay until their period has passed. */
export async function prune(database: Database, ...[before, spares]: Parameters<Store['prune']>): Promise<string[]> {
  const text = `SELECT id, listing, position FROM heddle_streams WHERE position > $1 AND ${IDLE} ORDER BY position LIMIT $3`;
  const pruned: string[] = [];
  for (let after: number | undefined = 0; after !== undefined; await setImmediate()) {
    const cells: number[] = [after, before, PRUNE_BATCH];
    const rows = await database.read((sql) => wait(sql.all<[string, string, number]>(text, cells)));
    const keys: string[] = [];
    for (const [key, listing] of rows) if (!(await spares?.(idOf(listing)))) keys.push(key);
    if (keys.length > 0) pruned.push(...(await database.write((sql) => pruneBatch(sql, keys, before))));
    after = rows[PRUNE_BATCH - 1]?.[2];
  }
  await database.write((sql) => wait(sql.run('DELETE FROM heddle_uses WHERE expires_at < $1', [before])));
  return pruned;
}
