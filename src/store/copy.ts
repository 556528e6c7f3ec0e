import { existsSync } from 'node:fs';
import { HeddleError } from '../errors.ts';
import type { Progress } from '../files/progress.ts';
import { expireDigests } from './digests/sql.ts';
import { MEMORY, readLocation } from './location.ts';
import { openDatabase } from './open.ts';
import { type Cell, type Database, rowSlots, type Sql, slots, type Work, wait } from './sql/database.ts';

const ROWS_A_BATCH = 250;

/** How much a copy held. */
export interface Copied {
  readonly streams: number;
  readonly rows: number;
}

interface Table {
  readonly name: string;
  readonly columns: readonly string[];
  /** The columns of the primary key. */
  readonly key: readonly string[];
  readonly rows: number;
}

/** Reads the tables from the file itself, so that none that a migration adds can be left behind. */
function* tablesOf(sql: Sql): Work<Table[]> {
  const names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'heddle_*' ORDER BY name";
  const tables: Table[] = [];
  for (const [name] of yield* wait(sql.all<[string]>(names, []))) {
    // Each database has a full-text index of its own kind.
    if (name === 'heddle_migrations' || name.startsWith('heddle_words')) continue;
    const info = yield* wait(
      sql.all<[string, number]>('SELECT name, pk FROM pragma_table_info($1) ORDER BY pk', [name]),
    );
    const [rows = 0] = (yield* wait(sql.get<[number]>(`SELECT count(*) FROM ${name}`, []))) ?? [];
    const key = info.filter(([, place]) => place > 0).map(([column]) => column);
    // The key comes first in each row.
    tables.push({ name, key, rows, columns: [...new Set([...key, ...info.map(([column]) => column)])] });
  }
  return tables;
}

function batchAfter(source: Database, { name, columns, key }: Table, last?: readonly Cell[]): Promise<Cell[][]> {
  const where = last ? `WHERE (${key}) > (${slots(key.length)})` : '';
  const text = `SELECT ${columns} FROM ${name} ${where} ORDER BY ${key} LIMIT ${ROWS_A_BATCH}`;
  return source.read((sql) => wait(sql.all<Cell[]>(text, last?.slice(0, key.length) ?? [])));
}

async function copy(source: Database, target: Database, progress?: Progress): Promise<Copied> {
  const tables = await source.read(tablesOf);
  const total = tables.reduce((sum, table) => sum + table.rows, 0);
  await target.write(function* (sql) {
    sql.run("SET LOCAL idle_in_transaction_session_timeout = '5min'", []);
    sql.run(`LOCK TABLE ${tables.map((table) => table.name)} IN EXCLUSIVE MODE`, []);
    for (const { name } of tables) {
      if (!(yield* wait(sql.get(`SELECT 1 FROM ${name} LIMIT 1`, [])))) continue;
      throw new HeddleError(
        `${target.place}: this store already holds data, so nothing was copied. Copy to a new database, or add a new \`?schema=\` to the URL.`,
        'conflict',
      );
    }
    // The next process to open the store then gives each stream its job.
    sql.run('DELETE FROM heddle_queues', []);
    let done = 0;
    for (const table of tables) {
      const { name, columns } = table;
      let rows = yield* wait(batchAfter(source, table));
      while (rows.length > 0) {
        const values = rowSlots(rows.length, columns.length);
        yield* wait(sql.run(`INSERT INTO ${name} (${columns}) VALUES ${values}`, rows.flat()));
        done += rows.length;
        progress?.(done, total, name.replace('heddle_', ''));
        rows = yield* wait(batchAfter(source, table, rows.at(-1)));
      }
      if (columns.includes('position')) {
        sql.run(`SELECT setval(pg_get_serial_sequence('{schema}${name}', 'position'), max(position)) FROM ${name}`, []);
      }
      sql.run(`ANALYZE ${name}`, []);
    }
    expireDigests(sql);
  });
  return { streams: tables.find((table) => table.name === 'heddle_streams')?.rows ?? 0, rows: total };
}

/** Copies a SQLite store, as it is at one moment, to an empty PostgreSQL store: all of it or nothing. */
export async function copyStore(from: string, to: string, progress?: Progress): Promise<Copied> {
  const [origin, destination] = [readLocation(from), readLocation(to)];
  if (origin.dialect !== 'sqlite' || origin.place === MEMORY || destination.dialect !== 'postgres') {
    throw new HeddleError(
      `Cannot copy ${origin.place} to ${destination.place}. Give a SQLite file to copy from, and a postgres:// URL to copy to.`,
      'usage',
    );
  }
  if (!existsSync(origin.place)) {
    throw new HeddleError(`${origin.place}: there is no such file. Give the path of the store to copy.`, 'not-found');
  }
  const source = await openDatabase(origin);
  let target: Database | undefined;
  try {
    target = await openDatabase(destination);
    // One read transaction gives every table the same moment.
    await source.read((sql) => wait(sql.run('BEGIN', [])));
    return await copy(source, target, progress).finally(() => source.read((sql) => wait(sql.run('ROLLBACK', []))));
  } finally {
    await Promise.all([source.close(), target?.close()]);
  }
}
