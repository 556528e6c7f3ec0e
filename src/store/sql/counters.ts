import type { Store } from '../store.ts';
import { keyOf } from './columns.ts';
import { type Sql, type Work, wait } from './database.ts';

/** See `Store.counts`. */
export function* countsOf(sql: Sql, group: string): Work<Record<string, number>> {
  const text = 'SELECT name, total FROM heddle_counts WHERE family = $1 ORDER BY key';
  const rows = yield* wait(sql.all<[string, number]>(text, [keyOf(group)]));
  return Object.fromEntries(rows.map(([name, total]) => [JSON.parse(name), total]));
}

/** See `Store.spend`. */
export function* spend(sql: Sql, use: Parameters<Store['spend']>[0]): Work<boolean> {
  const pair = [keyOf(use.customer), keyOf(use.tool)];
  const key = keyOf(use.key);
  const since = use.now - use.ms;
  // The first use has no row to lock.
  if (sql.dialect === 'postgres') sql.run('SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))', pair);
  const [recent = 0, repeated = 0] =
    (yield* wait(
      sql.get<[number, number]>(
        `SELECT count(*) FILTER (WHERE used_at > $3), count(*) FILTER (WHERE key = $4)
         FROM heddle_uses WHERE customer = $1 AND tool = $2`,
        [...pair, since, key],
      ),
    )) ?? [];
  if (repeated > 0) return true;
  if (recent >= use.calls) return false;
  sql.run('DELETE FROM heddle_uses WHERE customer = $1 AND tool = $2 AND used_at <= $3', [...pair, since]);
  sql.run('INSERT INTO heddle_uses VALUES ($1, $2, $3, $4, $5)', [...pair, key, use.now, use.now + use.ms]);
  return true;
}
