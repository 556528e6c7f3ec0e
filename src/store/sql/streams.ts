import type { LogEvent } from '../../conversation/log.ts';
import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import type { Page, Snapshot, StreamFilter, StreamInfo } from '../store.ts';
import { folded, jsonOf, keyOf } from './columns.ts';
import { type Sql, type Work, wait } from './database.ts';
import { infoOf, snapshotOf } from './head.ts';

/** The largest value of a PostgreSQL `INTEGER`. */
const MAX_SEQUENCE = 2 ** 31 - 1;

/** The filters that have an index, narrowest first. */
export const FILTERS = ['parent', 'customer', 'workflow', 'status', 'kind'] as const;

/** See `Store.snapshot`. */
export function* snapshot(sql: Sql, stream: string): Work<Snapshot | undefined> {
  const row = yield* wait(
    sql.get<[string, number, number, number, number, string]>(
      `SELECT listing, sequence, updated_at, revision, version, state
       FROM heddle_streams JOIN heddle_snapshots ON stream = id WHERE id = $1`,
      [keyOf(stream)],
    ),
  );
  if (!row) return undefined;
  const [listing, sequence, updatedAt, revision, version, state] = row;
  return snapshotOf(infoOf(listing, sequence, updatedAt), revision, version, state);
}

/** See `Store.reply`. */
export function* reply(sql: Sql, stream: string, key: string): Work<unknown> {
  const text = 'SELECT reply FROM heddle_replies WHERE stream = $1 AND key = $2 AND reply IS NOT NULL';
  const row = yield* wait(sql.get<[string]>(text, [keyOf(stream), keyOf(key)]));
  return row && JSON.parse(row[0]);
}

/** See `Store.events`. A row holds the events of one commit, so `limit` rows are always enough. */
export function* events(sql: Sql, stream: string, after = 0, limit = MAX_SEQUENCE): Work<LogEvent[]> {
  const bounded = (value: number) => Math.max(0, Math.min(Math.floor(value) || 0, MAX_SEQUENCE));
  const [from, most] = [bounded(after), bounded(limit)];
  const rows = yield* wait(
    sql.all<[string]>(
      'SELECT events FROM heddle_events WHERE stream = $1 AND last_sequence > $2 ORDER BY last_sequence LIMIT $3',
      [keyOf(stream), from, most],
    ),
  );
  const found: LogEvent[] = [];
  for (const [text] of rows) {
    if (found.length >= most) break;
    for (const event of JSON.parse(text)) if (event.sequence > from) found.push(event);
  }
  return found.slice(0, most);
}

/** See `Store.list`. The order is that of creation, so a stream does not move between pages when it changes. */
export function* list(sql: Sql, filter: StreamFilter): Work<Page<StreamInfo>> {
  const size = sizeOf(filter);
  const where = new Conditions();
  for (const column of FILTERS) {
    const value = filter[column];
    if (value !== undefined) where.add(`${column} = ?`, keyOf(value));
  }
  if (filter.search) where.add('{find}(search, ?) > 0', folded(filter.search));
  if (filter.cursor) where.add('(created_at, position) < (?, ?)', ...readCursor(filter.cursor, ['time', 'position']));
  // SQLite has no statistics to tell it which index is narrowest.
  const index = FILTERS.find((column) => filter[column] !== undefined) ?? 'newest';
  const hint = sql.dialect === 'sqlite' ? `INDEXED BY heddle_streams_${index}` : '';
  const rows = yield* wait(
    sql.all<[string, number, number, number, number]>(
      `SELECT listing, sequence, updated_at, created_at, position FROM heddle_streams ${hint}
       ${where.page('created_at DESC, position DESC', size)}`,
      where.cells,
    ),
  );
  return pageOf(
    rows,
    size,
    ([listing, sequence, updatedAt]) => infoOf(listing, sequence, updatedAt),
    (row) => row.slice(3),
  );
}

/** The revision of each of these streams; 0 for one that is gone. */
export function* revisions(sql: Sql, streams: readonly string[]): Work<number[]> {
  const keys = streams.map(keyOf);
  const text = 'SELECT id, revision FROM heddle_streams WHERE id IN {list}';
  const found = new Map(yield* wait(sql.all<[string, number]>(text, [jsonOf(keys)])));
  return keys.map((key) => found.get(key) ?? 0);
}
