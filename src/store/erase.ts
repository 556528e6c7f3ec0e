import { setImmediate } from 'node:timers/promises';
import { jsonOf, keyOf } from './columns.ts';
import { type Database, type Sql, type Work, wait } from './database.ts';
import { idOf } from './head.ts';
import type { Store } from './store.ts';

/** Pruning takes this many streams a transaction, so that turns go on in between. */
const PRUNE_BATCH = 200;

const PARTS = ['snapshots', 'events', 'inputs', 'replies', 'requests', 'records', 'customers'];

function remove(sql: Sql, keys: readonly string[]): void {
  const list = [jsonOf(keys)];
  for (const part of PARTS) sql.run(`DELETE FROM heddle_${part} WHERE stream IN {list}`, list);
  sql.run('DELETE FROM heddle_streams WHERE id IN {list}', list);
}

function* column(sql: Sql, text: string, cell: string): Work<string[]> {
  return (yield* wait(sql.all<[string]>(text, [cell]))).map(([value]) => value);
}

/** Locks these streams and all their descendants, and gives the id of each by its key. */
function* lockFamilies(sql: Sql, roots: readonly string[]): Work<Map<string, string>> {
  const ids = new Map<string, string>();
  for (let keys = roots; keys.length > 0; ) {
    const text = 'SELECT id, listing FROM heddle_streams WHERE id IN {list} ORDER BY id {lock}';
    for (const [key, listing] of yield* wait(sql.all<[string, string]>(text, [jsonOf(keys)]))) {
      ids.set(key, idOf(listing));
    }
    const children = yield* column(sql, 'SELECT id FROM heddle_streams WHERE parent IN {list}', jsonOf(keys));
    keys = children.filter((key) => !ids.has(key));
  }
  return ids;
}

/** The deletions of `Store.erase`. Limit counters go with the customer, or with the last stream that named them. */
export function* erase(sql: Sql, target: Parameters<Store['erase']>[0]): Work<string[]> {
  const named = 'customer' in target ? [keyOf(target.customer)] : [];
  const roots =
    'customer' in target
      ? yield* column(sql, 'SELECT stream FROM heddle_customers WHERE customer = $1', keyOf(target.customer))
      : [keyOf(target.stream)];
  const ids = yield* lockFamilies(sql, roots);
  const keys = [...new Set([...roots, ...ids.keys()])];
  const customers = yield* column(sql, 'SELECT customer FROM heddle_customers WHERE stream IN {list}', jsonOf(keys));
  remove(sql, keys);
  sql.run(
    `DELETE FROM heddle_uses WHERE customer IN {list}
     AND NOT EXISTS (SELECT 1 FROM heddle_customers WHERE customer = heddle_uses.customer)`,
    [jsonOf([...named, ...customers])],
  );
  return [...ids.values()];
}

function* pruneBatch(sql: Sql, before: number, after: number): Work<{ count: number; last?: number }> {
  const rows = yield* wait(
    sql.all<[string, number]>(
      `SELECT id, position FROM heddle_streams WHERE position > $1 AND updated_at < $2 AND unread = 0 AND lease_owner IS NULL
       AND NOT EXISTS (SELECT 1 FROM heddle_requests WHERE stream = heddle_streams.id AND status || '' = 'open')
       ORDER BY position LIMIT $3 {lock}`,
      [after, before, PRUNE_BATCH],
    ),
  );
  const keys = rows.map(([key]) => key);
  // Streams that outlive their ancestors must still be found when the ancestors' customer is erased.
  sql.run(
    `WITH RECURSIVE heirs (customer, stream) AS (
       SELECT customer, stream FROM heddle_customers WHERE stream IN {list}
       UNION SELECT heirs.customer, id FROM heirs JOIN heddle_streams ON parent = heirs.stream)
     INSERT INTO heddle_customers SELECT customer, stream FROM heirs WHERE stream NOT IN {list} ON CONFLICT DO NOTHING`,
    [jsonOf(keys)],
  );
  remove(sql, keys);
  return { count: rows.length, last: rows[PRUNE_BATCH - 1]?.[1] };
}

/** See `Store.prune`. Limit counters stay until their period has passed. */
export async function prune(database: Database, before: number): Promise<number> {
  let total = 0;
  let after = 0;
  for (;;) {
    const { count, last } = await database.write((sql) => pruneBatch(sql, before, after));
    total += count;
    if (last === undefined) break;
    after = last;
    await setImmediate();
  }
  await database.write((sql) => wait(sql.run('DELETE FROM heddle_uses WHERE expires_at < $1', [before])));
  return total;
}
