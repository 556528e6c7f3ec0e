import { setImmediate } from 'node:timers/promises';
import type { LogEvent } from '../../conversation/log.ts';
import { Conditions, pageOf, readCursor, sizeOf } from '../paging.ts';
import type { Page, StreamFilter, StreamInfo } from '../store.ts';
import { folded, jsonOf, keyOf } from './columns.ts';
import { type Cell, type Database, type Sql, type Work, wait } from './database.ts';
import { infoOf } from './rows.ts';

/** The largest value of a PostgreSQL `INTEGER`. */
const MAX_SEQUENCE = 2 ** 31 - 1;

/** On SQLite a search reads this many streams at a time, and lets the event loop run in between. */
const SEARCH_SPAN = 1000;

/** The filters that have an index, narrowest first. */
export const FILTERS = ['parent', 'customer', 'workflow', 'status', 'kind'] as const;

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

type Listed = [listing: string, sequence: number, updatedAt: number, createdAt: number, position: number];

/** The order is that of creation, so a stream does not move between pages when it changes. */
const NEWEST_FIRST = 'created_at DESC, position DESC';

/** The streams that fit a filter's indexed parts, and come after a place in the order. */
function narrowed(sql: Sql, filter: StreamFilter, after: readonly Cell[] | undefined) {
  const where = new Conditions();
  for (const column of FILTERS) {
    const value = filter[column];
    if (value !== undefined) where.add(`${column} = ?`, keyOf(value));
  }
  if (after) where.add('(created_at, position) < (?, ?)', ...after);
  // SQLite has no statistics to tell it which index is narrowest.
  const index = FILTERS.find((column) => filter[column] !== undefined) ?? 'newest';
  return { where, from: `FROM heddle_streams ${sql.dialect === 'sqlite' ? `INDEXED BY heddle_streams_${index}` : ''}` };
}

/** A page's worth of streams. `until` is the last place that was read, if the search stopped short of the end. */
function* listSpan(sql: Sql, filter: StreamFilter, after: readonly Cell[] | undefined) {
  const { where, from } = narrowed(sql, filter, after);
  let until: Cell[] | undefined;
  if (filter.search && sql.dialect === 'sqlite') {
    const span = narrowed(sql, filter, after).where;
    // The index is searched by time alone, so a span takes in all streams of its last moment.
    const text = `SELECT created_at, 0 ${from} ${span.page(NEWEST_FIRST, 0)} OFFSET ${SEARCH_SPAN}`;
    until = yield* wait(sql.get<Cell[]>(text, span.cells));
  }
  if (until) where.add('(created_at, position) >= (?, ?)', ...until);
  if (filter.search) where.add('{find}(search, ?) > 0', folded(filter.search));
  const text = `SELECT listing, sequence, updated_at, created_at, position ${from} ${where.page(NEWEST_FIRST, sizeOf(filter))}`;
  return { rows: yield* wait(sql.all<Listed>(text, where.cells)), until };
}

/** See `Store.list`. */
export async function list(database: Database, filter: StreamFilter): Promise<Page<StreamInfo>> {
  const size = sizeOf(filter);
  const found: Listed[] = [];
  for (
    let after = filter.cursor ? readCursor(filter.cursor, ['time', 'position']) : undefined;
    ;
    await setImmediate()
  ) {
    const { rows, until } = await database.read((sql) => listSpan(sql, filter, after));
    found.push(...rows);
    if (!until || found.length > size) break;
    after = until;
  }
  return pageOf(
    found,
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
