import { embeddedJobs } from '../jobs/embedded.ts';
import { sqlStore } from '../sql/store.ts';
import type { Store } from '../store.ts';
import { openSqlite } from './database.ts';
import { due } from './due.ts';
import { sqliteRows } from './rows.ts';

/** Opens the store in a SQLite file. */
export async function openSqliteStore(path: string, now: () => number): Promise<Store> {
  const database = await openSqlite(path);
  return sqlStore({
    database,
    rows: sqliteRows(database),
    jobs: (store) => embeddedJobs(store, (kinds, limit) => database.read((sql) => due(sql, kinds, now(), limit))),
  });
}
