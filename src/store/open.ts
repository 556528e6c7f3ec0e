import { type Location, MEMORY, readLocation } from './location.ts';
import { openMemory } from './memory/store.ts';
import type { Database } from './sql/database.ts';
import type { Store } from './store.ts';

/** Opens a database, loading only the driver that it needs. */
export async function openDatabase(location: Location): Promise<Database> {
  if (location.dialect === 'postgres') return (await import('./postgres/database.ts')).openPostgres(location);
  return (await import('./sqlite/database.ts')).openSqlite(location.place);
}

/**
 * Opens the store at `:memory:`, a file's path or a postgres:// URL, and makes or updates its tables. Deadlines fall due
 * by `now`.
 */
export async function openStore(location: string, now: () => number = () => Date.now()): Promise<Store> {
  const where = readLocation(location);
  if (where.dialect === 'postgres') return (await import('./postgres/store.ts')).openPostgresStore(where, now);
  if (where.place === MEMORY) return openMemory(now);
  return (await import('./sqlite/store.ts')).openSqliteStore(where.place, now);
}
