import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { HeddleError } from '../../errors.ts';
import { storeClosed } from '../faults.ts';
import { Batches } from '../sql/batches.ts';
import type { Database, Sql, Work } from '../sql/database.ts';
import { migrate, versionOf } from '../sql/migrations.ts';
import { SqliteConnection } from './connection.ts';
import { busy, explainAccess, explainSqlite, isBusy, notADatabase } from './faults.ts';
import { type Script, SqliteThread } from './thread.ts';

/** How long another program may keep the database locked before that is an error. */
const LOCK_WAIT_MS = 10_000;

/** SQLite's own waiting blocks the process, so it is kept short and repeated. */
const BLOCKING_WAIT_MS = 10;

/** Rebuilding a larger file after an erasure would hold up every write for too long. */
const MAX_REBUILT_BYTES = 250_000_000;

/** What each connection sets for itself. */
const SETTINGS = `PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
  PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 16000000`;

/** Does some work, and returns what to call once it is durable. */
type Write = () => () => void;

/** A SQLite file. Its writes are made one after another, whichever thread makes them, so they never wait for each other. */
export class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly place: string;
  readonly #connection: SqliteConnection;
  readonly #lockWaitMs: number;
  /** Writes that arrive together share a transaction, and so one flush to disk. The result is what went wrong. */
  readonly #writes = new Batches<Write, unknown>(1, (group) => this.#inTurn(() => this.#save(group)));
  #lastWrite: Promise<unknown> = Promise.resolve();
  #thread: SqliteThread | undefined;
  #closing: Promise<void> | undefined;
  #closed = false;
  #ours = false;

  constructor(place: string, lockWaitMs: number) {
    this.place = place;
    this.#lockWaitMs = lockWaitMs;
    this.#connection = new SqliteConnection(place);
  }

  async prepare(): Promise<void> {
    this.#connection.exec(`PRAGMA busy_timeout = ${BLOCKING_WAIT_MS}`);
    // Switching to WAL changes the file, so first make sure that it is Heddle's.
    await this.read((sql) => versionOf(sql, this.place));
    this.#ours = true;
    await this.#patiently(() => this.#connection.exec(`PRAGMA journal_mode = WAL; ${SETTINGS}`));
    await migrate(this);
  }

  read<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#patiently(() => this.#connection.finish(work));
  }

  write<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const write = () => {
        const result = this.#connection.finish(work);
        return () => resolve(result);
      };
      this.#writes.add(write).then((error) => error && reject(error), reject);
    });
  }

  writeOne<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    const connection = this.#connection;
    return this.#inTurn(() => this.#patiently(() => connection.transaction(() => connection.finish(work))));
  }

  /** Runs scripts in one transaction while the event loop goes on, and says of each whether it passed its guard. */
  writeOnThread(scripts: readonly Script[]): Promise<boolean[]> {
    return this.#onThread((thread) => thread.run(scripts));
  }

  async scrub(): Promise<void> {
    const size =
      'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
    const [bytes = 0] = (await this.#patiently(() => this.#connection.get<[number]>(size, []))) ?? [];
    // `secure_delete` misses the stale copies that rows can leave behind when they move between pages.
    const rebuild = bytes <= MAX_REBUILT_BYTES ? 'VACUUM;' : '';
    await this.#onThread((thread) => thread.exec(`${rebuild} PRAGMA wal_checkpoint(TRUNCATE)`));
    // Nearly always there is nothing left, and this only makes sure.
    await this.#inTurn(() => this.#patiently(() => this.#emptyLog()));
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    await this.#writes.drain();
    await this.#inTurn(async () => {
      this.#closed = true;
      await this.#thread?.close();
    });
    try {
      if (this.#ours) this.#emptyLog();
    } catch {
      // The log is durable as it is, and whoever still uses the file will empty it.
    }
    this.#connection.close();
  }

  #emptyLog(): void {
    const [blocked] = this.#connection.get<[number]>('PRAGMA wal_checkpoint(TRUNCATE)', []) ?? [];
    if (blocked) throw busy();
  }

  #inTurn<T>(write: () => Promise<T>): Promise<T> {
    const result = this.#lastWrite.then(write);
    this.#lastWrite = result.catch(() => {});
    return result;
  }

  /** The thread starts when it is first needed, which in most programs is never. */
  #onThread<T>(work: (thread: SqliteThread) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      if (this.#closed) throw storeClosed(this.place);
      if (!this.#thread || this.#thread.hasEnded)
        this.#thread = new SqliteThread(this.place, `PRAGMA busy_timeout = ${this.#lockWaitMs}; ${SETTINGS}`);
      await this.#thread.started;
      return work(this.#thread).catch((error) => {
        throw explainSqlite(error, this.place);
      });
    });
  }

  async #save(group: readonly Write[]): Promise<unknown[]> {
    try {
      const saved = await this.#patiently(() => this.#connection.transaction(() => group.map((write) => write())));
      return saved.map((resolve) => resolve());
    } catch (error) {
      if (group.length === 1 || (error instanceof Error && isBusy(error.cause))) return group.map(() => error);
      // One faulty write must not fail those that happened to arrive with it.
      const errors: unknown[] = [];
      for (const write of group) errors.push(...(await this.#save([write])));
      return errors;
    }
  }

  async #patiently<T>(attempt: () => T): Promise<T> {
    let deadline: number | undefined;
    for (;;) {
      if (this.#closed) throw storeClosed(this.place);
      try {
        return attempt();
      } catch (error) {
        deadline ??= performance.now() + this.#lockWaitMs;
        if (!isBusy(error) || performance.now() >= deadline) throw explainSqlite(error, this.place);
      }
      await setTimeout(Math.random() * BLOCKING_WAIT_MS);
    }
  }
}

function prepareFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // SQLite keeps its log beside the file.
  accessSync(dirname(path), constants.W_OK);
  // A project that `heddle init` did not make may have nothing that keeps its conversations out of Git.
  if (basename(dirname(path)) === '.heddle' && !existsSync(path))
    writeFileSync(join(dirname(path), '.gitignore'), '*\n', { flag: 'a' });
  // Conversations are private, and SQLite gives its other files the mode of this one.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const found = statSync(path);
  if (!found.isFile()) {
    throw new HeddleError(`${path}: this is a folder or a device. Set \`store\` to a file, such as .heddle/heddle.db.`);
  }
  // SQLite would take a file of one byte for an empty database, and write over it.
  if (found.size === 1) throw notADatabase(path);
  accessSync(path, constants.R_OK | constants.W_OK);
}

/** Opens a SQLite file, making it and its folder if need be. */
export async function openSqlite(place: string, lockWaitMs = LOCK_WAIT_MS): Promise<SqliteDatabase> {
  try {
    prepareFile(place);
  } catch (error) {
    throw explainAccess(error, place);
  }
  let database: SqliteDatabase | undefined;
  try {
    database = new SqliteDatabase(place, lockWaitMs);
    await database.prepare();
    return database;
  } catch (error) {
    await database?.close();
    throw explainSqlite(error, place);
  }
}
