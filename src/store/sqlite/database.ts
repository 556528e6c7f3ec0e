import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { HeddleError } from '../../errors.ts';
import type { Database, Sql, Work } from '../sql/database.ts';
import { migrate, versionOf } from '../sql/migrations.ts';
import { SqliteConnection } from './connection.ts';
import { busy, explainAccess, explainSqlite, isBusy, notADatabase } from './faults.ts';

/** How long another program may keep the database locked before that is an error. */
const LOCK_WAIT_MS = 10_000;

/** SQLite's own waiting blocks the process, so it is kept short and repeated. */
const BLOCKING_WAIT_MS = 10;

/** The most writes that share one transaction, and so one flush to disk. */
const MAX_GROUP = 128;

/** Rebuilding a larger file after an erasure would stop every conversation for too long. */
const MAX_REBUILT_BYTES = 250_000_000;

interface Write {
  /** Does the work, and returns what to call once it is durable. */
  readonly perform: () => () => void;
  readonly reject: (error: unknown) => void;
}

class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly place: string;
  readonly #connection: SqliteConnection;
  readonly #lockWaitMs: number;
  readonly #waiting: Write[] = [];
  #flushing: Promise<void> | undefined;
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
    await this.#patiently(() =>
      this.#connection.exec(
        `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
           PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 16000000`,
      ),
    );
    await migrate(this);
  }

  read<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#patiently(() => this.#connection.finish(work));
  }

  write<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    const connection = this.#connection;
    return new Promise((resolve, reject) => {
      const perform = () => {
        const result = connection.finish(work);
        return () => resolve(result);
      };
      this.#waiting.push({ perform, reject });
      this.#flushing ??= this.#flush();
    });
  }

  async scrub(): Promise<void> {
    await this.#patiently(() => {
      const size =
        'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
      const [bytes = 0] = this.#connection.get<[number]>(size, []) ?? [];
      // `secure_delete` misses the stale copies that rows can leave behind when they move between pages.
      if (bytes <= MAX_REBUILT_BYTES) this.#connection.exec('VACUUM');
    });
    await this.#patiently(() => this.#emptyLog());
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    await this.#flushing;
    this.#closed = true;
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

  /** Writes that arrive in the same turn of the event loop share a transaction. */
  async #flush(): Promise<void> {
    do {
      await setImmediate();
      await this.#save(this.#waiting.splice(0, MAX_GROUP));
    } while (this.#waiting.length > 0);
    this.#flushing = undefined;
  }

  async #save(group: readonly Write[]): Promise<void> {
    try {
      const saved = await this.#patiently(() => this.#connection.transaction(() => group.map((one) => one.perform())));
      for (const resolve of saved) resolve();
    } catch (error) {
      const locked = error instanceof Error && isBusy(error.cause);
      // One faulty write must not fail those that happened to arrive with it.
      if (group.length > 1 && !locked) for (const one of group) await this.#save([one]);
      else for (const one of group) one.reject(error);
    }
  }

  async #patiently<T>(attempt: () => T): Promise<T> {
    let deadline: number | undefined;
    for (;;) {
      if (this.#closed) throw new HeddleError(`${this.place}: the store is closed. Open it again.`, 'unavailable');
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
export async function openSqlite(place: string, lockWaitMs = LOCK_WAIT_MS): Promise<Database> {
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
