import { sqlDigests } from '../digests/sql.ts';
import { noSuchStream } from '../faults.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { Signals, type Subscribe } from '../signals.ts';
import type { Commit, CommitResult, Lease, Store } from '../store.ts';
import { keyOf, optionalKey } from './columns.ts';
import { commit, reachesOut } from './commit.ts';
import { countsOf, spend } from './counters.ts';
import { type Database, wait } from './database.ts';
import { advance, enqueue, handBack, hold, queuedIn } from './edits.ts';
import { changedMeanwhile, erase, naming, prune, scrubIfMarked } from './erase.ts';
import { Health } from './health.ts';
import { recordsIn } from './records.ts';
import { requestsIn } from './requests.ts';
import { type Rows, snapshotIn } from './rows.ts';
import { events, list, reply, revisions } from './streams.ts';
import { Writer } from './writer.ts';

/** What differs between the databases. */
export interface Engine {
  readonly database: Database;
  readonly rows: Rows;
  readonly subscribe?: Subscribe;
  jobs(store: Pick<Store, 'requests' | 'records'>, writer: Writer): Jobs;
  /** Lets go of whatever it has beside the database. */
  close?(): Promise<void>;
}

/** The store on a SQLite file or on PostgreSQL. */
export function sqlStore(engine: Engine): Store {
  const { database, rows } = engine;
  const { dialect } = database;
  const writer = new Writer(database, rows);
  const signals = new Signals((streams) => database.read((sql) => revisions(sql, streams)), engine.subscribe);
  const documents = { requests: requestsIn(database, rows), records: recordsIn(database) };
  const health = new Health(database);
  let closing: Promise<void> | undefined;

  function save(change: Commit): Promise<CommitResult> {
    const key = keyOf(change.snapshot.id);
    if (!reachesOut(change)) return writer.changeOwn(key, (found) => advance(found?.row, change, dialect));
    return writer.inTurn(key, () => {
      writer.forget(key);
      return database.write((sql) => commit(sql, rows, change));
    });
  }

  /** The stamp stays, so that the owner's next commit meets no conflict. */
  async function extend(key: string, { owner, ms }: Lease): Promise<boolean> {
    const text = 'UPDATE heddle_streams SET lease_until = {now} + $3 WHERE id = $1 AND lease_owner = $2';
    return (await database.writeOne((sql) => wait(sql.run(text, [key, keyOf(owner), ms])))) > 0;
  }

  async function close(): Promise<void> {
    signals.close();
    await writer.close();
    await engine.close?.();
    await database.close();
  }

  return {
    dialect,
    ...documents,
    digests: sqlDigests(database),
    jobs: engine.jobs(documents, writer),

    async enqueue(stream, input, lease) {
      const wanted = { key: keyOf(stream), withState: lease !== undefined, input: optionalKey(input.key) ?? undefined };
      return health.note(
        writer.changeIdle(wanted, (found) => {
          if (!found) throw noSuchStream(stream);
          return enqueue(found, input, lease, dialect);
        }),
      );
    },
    hold: (stream, lease) =>
      writer.change({ key: keyOf(stream), withState: true }, (found) => hold(found?.row, lease, dialect)),
    renew: (stream, lease) =>
      lease.ms > 0
        ? extend(keyOf(stream), lease)
        : writer.change({ key: keyOf(stream) }, (found) => handBack(found?.row, lease.owner)),
    async commit(change) {
      const result = await health.note(save(change));
      if (result.status === 'saved') signals.tell(change.snapshot.id, change.snapshot.revision);
      return result;
    },
    queued: (stream) => writer.read({ key: keyOf(stream) }).then((found) => (found ? queuedIn(found.row) : [])),

    snapshot: (stream) =>
      writer.read({ key: keyOf(stream), withState: true }).then((found) => found && snapshotIn(found.row)),
    reply: (stream, key) => database.read((sql) => reply(sql, stream, key)),
    events: (stream, range) => database.read((sql) => events(sql, stream, range?.after, range?.limit)),
    list: (filter = {}) => list(database, filter),
    counts: (group) => database.read((sql) => countsOf(sql, group)),
    watch: (stream, listener) => signals.watch(stream, listener),

    spend: (use) => database.write((sql) => spend(sql, use)),
    naming: (customer) => database.read((sql) => naming(sql, customer)),
    async erase(target, plan) {
      const ids = await database.write((sql) => erase(sql, rows, target, plan));
      if (!ids) throw changedMeanwhile();
      for (const id of ids) {
        writer.forget(keyOf(id));
        signals.tell(id, 0);
      }
      await scrubIfMarked(database);
      return ids;
    },
    prune: (before, spares) => prune(database, before, spares),
    scrub: () => database.scrub(),
    checkWrites: () => health.check(),
    close() {
      closing ??= close();
      return closing;
    },
  };
}
