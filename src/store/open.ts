import { type Location, MEMORY, readLocation } from './location.ts';
import { openMemory } from './memory/store.ts';
import { Signals } from './signals.ts';
import { keyOf } from './sql/columns.ts';
import { commit } from './sql/commit.ts';
import { countsOf, spend } from './sql/counters.ts';
import type { Database } from './sql/database.ts';
import { changedMeanwhile, erase, naming, prune, scrubIfMarked } from './sql/erase.ts';
import { due, enqueue, hold, noSuchStream, queued, renew } from './sql/inputs.ts';
import { recordsIn } from './sql/records.ts';
import { requestsIn } from './sql/requests.ts';
import { events, list, reply, revisions, snapshot } from './sql/streams.ts';
import type { Store } from './store.ts';

/** Opens a database, loading only the driver that it needs. */
export async function openDatabase(location: Location): Promise<Database> {
  if (location.dialect === 'postgres') return (await import('./postgres/database.ts')).openPostgres(location);
  return (await import('./sqlite/database.ts')).openSqlite(location.place);
}

/** Opens the store at `:memory:`, a file's path or a postgres:// URL, and makes or updates its tables. */
export async function openStore(location: string): Promise<Store> {
  const where = readLocation(location);
  if (where.place === MEMORY) return openMemory();
  const database = await openDatabase(where);
  const signals = new Signals((streams) => database.read((sql) => revisions(sql, streams)));
  return {
    dialect: database.dialect,
    requests: requestsIn(database),
    records: recordsIn(database),

    async enqueue(stream, input, lease) {
      const result = await database.write((sql) => enqueue(sql, stream, input, lease));
      if (result) return result;
      throw noSuchStream(stream);
    },
    hold: (stream, lease) => database.write((sql) => hold(sql, stream, lease)),
    renew: (stream, lease) => database.write((sql) => renew(sql, stream, lease)),
    async commit(change) {
      const result = await database.write((sql) => commit(sql, change));
      if (result.status === 'saved') signals.tell(change.snapshot.id, change.snapshot.revision);
      return result;
    },
    queued: (stream) => database.read((sql) => queued(sql, keyOf(stream))),
    due: (kinds, now, limit) => database.read((sql) => due(sql, kinds, now, limit)),

    snapshot: (stream) => database.read((sql) => snapshot(sql, stream)),
    reply: (stream, key) => database.read((sql) => reply(sql, stream, key)),
    events: (stream, range) => database.read((sql) => events(sql, stream, range?.after, range?.limit)),
    list: (filter = {}) => database.read((sql) => list(sql, filter)),
    counts: (group) => database.read((sql) => countsOf(sql, group)),
    watch: (stream, listener) => signals.watch(stream, listener),

    spend: (use) => database.write((sql) => spend(sql, use)),
    naming: (customer) => database.read((sql) => naming(sql, customer)),
    async erase(target, plan) {
      const ids = await database.write((sql) => erase(sql, target, plan));
      if (!ids) throw changedMeanwhile();
      for (const id of ids) signals.tell(id, 0);
      await scrubIfMarked(database);
      return ids;
    },
    prune: (before, spares) => prune(database, before, spares),
    scrub: () => database.scrub(),
    close() {
      signals.close();
      return database.close();
    },
  };
}
