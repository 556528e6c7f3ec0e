import type { Commit, Store } from '../store.ts';
import { jsonOf, keyOf } from './columns.ts';
import { type Cell, rowSlots, type Sql, type Work, wait } from './database.ts';

const ROWS_A_STATEMENT = 16;

const ADD = Array.from(
  { length: ROWS_A_STATEMENT },
  (_, index) => `INSERT INTO heddle_counts VALUES ${rowSlots(index + 1, 4)}
    ON CONFLICT (family, key) DO UPDATE SET total = heddle_counts.total + excluded.total`,
);

const compare = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** Adds 1 to each counter. Rows are taken in one order, so that two commits cannot deadlock. */
export function addCounts(sql: Sql, counts: NonNullable<Commit['counts']>): void {
  const rows: [family: string, key: string, name: string, total: number][] = [];
  for (const { group, key } of counts.toSorted((a, b) => compare(a.group, b.group) || compare(a.key, b.key))) {
    const [family, indexed, last] = [keyOf(group), keyOf(key), rows.at(-1)];
    if (last?.[0] === family && last[1] === indexed) last[3]++;
    else rows.push([family, indexed, jsonOf(key), 1]);
  }
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const some = rows.slice(start, start + ROWS_A_STATEMENT);
    const cells: Cell[] = [];
    for (const row of some) cells.push(...row);
    sql.run(ADD[some.length - 1] ?? '', cells);
  }
}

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
