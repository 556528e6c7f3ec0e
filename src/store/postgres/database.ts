import type { Pool, PoolClient, QueryArrayResult } from 'pg';
import { HeddleError } from '../../errors.ts';
import type { PostgresLocation } from '../location.ts';
import { type Cell, type Database, type Sql, translate, type Work, wait } from '../sql/database.ts';
import { migrate } from '../sql/migrations.ts';
import { codeOf, explainPostgres, isPassing } from './faults.ts';
import { createPool } from './pool.ts';

const POOL_SIZE = 10;
const MAX_ATTEMPTS = 3;
const MAX_STATEMENTS = 500;

/** The type ids of `BIGINT`, `SMALLINT`, `INTEGER` and `DOUBLE PRECISION`. All else is read as text. */
const NUMERIC_TYPES = new Set([20, 21, 23, 701]);

const statements = new Map<string, { readonly name?: string; readonly text: string }>();

/** A named statement is planned once for each connection. One with a `LIMIT` or a list is planned for its values. */
function statementOf(source: string): { readonly name?: string; readonly text: string } {
  const known = statements.get(source);
  if (known) return known;
  const text = translate(source, 'postgres');
  if (statements.size >= MAX_STATEMENTS) return { text };
  const named = text.includes('$') && !/LIMIT|\{list\}/.test(source);
  const statement = named ? { name: `heddle_${statements.size}`, text } : { text };
  statements.set(source, statement);
  return statement;
}

/** One piece of work on one connection. Statements are sent without waiting for those before them. */
class Session implements Sql {
  readonly dialect = 'postgres';
  /** The first failure of a statement. Later ones only say that the transaction is aborted. */
  failure: unknown;
  readonly #client: PoolClient;
  #last: Promise<unknown> = Promise.resolve();

  constructor(client: PoolClient) {
    this.#client = client;
  }

  get<Row>(text: string, cells: readonly Cell[]): Promise<Row | undefined> {
    // Here and in `all`, the caller knows the columns that its query selects.
    return this.#send(text, cells, ({ rows }) => rows[0] as Row | undefined);
  }

  all<Row>(text: string, cells: readonly Cell[]): Promise<Row[]> {
    return this.#send(text, cells, ({ rows }) => rows as Row[]);
  }

  run(text: string, cells: readonly Cell[]): Promise<number> {
    return this.#send(text, cells, ({ rowCount }) => rowCount ?? 0);
  }

  async finish<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    const steps = work(this);
    let step = steps.next();
    while (!step.done) step = steps.next(await step.value);
    return step.value;
  }

  /** Waits for every statement sent, and rejects if any failed. */
  async drain(): Promise<void> {
    await this.#last;
    if (this.failure) throw this.failure;
  }

  #send<T>(text: string, cells: readonly Cell[], pick: (result: QueryArrayResult) => T): Promise<T> {
    const result = this.#client.query({ ...statementOf(text), values: [...cells], rowMode: 'array' }).then(pick);
    const noted = result.catch((error) => {
      this.failure ??= error;
    });
    this.#last = this.#last.then(() => noted);
    return result;
  }
}

class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly place: string;
  readonly #pool: Pool;
  readonly #running = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor(pool: Pool, place: string) {
    this.#pool = pool;
    this.place = place;
  }

  read<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#track(work, false);
  }

  write<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#track(work, true);
  }

  /** Deleted rows stay in the server's files until it vacuums and reuses them. A client cannot hasten that. */
  async scrub(): Promise<void> {}

  close(): Promise<void> {
    // A pool that is ending never serves those who wait for a connection, so they go first.
    this.#closing ??= Promise.allSettled(this.#running).then(() => this.#pool.end());
    return this.#closing;
  }

  async #track<T>(work: (sql: Sql) => Work<T>, transaction: boolean): Promise<T> {
    if (this.#closing) throw new HeddleError(`${this.place}: the store is closed. Open it again.`, 'unavailable');
    const running = this.#perform(work, transaction);
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  async #connect(): Promise<PoolClient> {
    try {
      return await this.#pool.connect();
    } catch (error) {
      throw explainPostgres(error, this.place);
    }
  }

  async #perform<T>(work: (sql: Sql) => Work<T>, transaction: boolean): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const client = await this.#connect();
      const session = new Session(client);
      let committing = false;
      try {
        // The locking relies on each statement seeing all earlier commits, whatever the server's default.
        if (transaction) session.run('BEGIN ISOLATION LEVEL READ COMMITTED', []);
        const result = await session.finish(work);
        committing = transaction;
        if (transaction) session.run('COMMIT', []);
        await session.drain();
        client.release();
        return result;
      } catch (error) {
        const { failure } = session;
        // Dropping the connection undoes the transaction, whatever state it is in.
        client.release(transaction || failure !== undefined);
        if (failure === undefined) throw error;
        // A commit whose answer was lost may have been saved, so only the caller can decide to repeat it.
        const undone = !committing || codeOf(failure).startsWith('40');
        if (!undone || !isPassing(failure) || attempt === MAX_ATTEMPTS) throw explainPostgres(failure, this.place);
      }
    }
  }
}

function* checkServer(sql: Sql, place: string): Work<void> {
  const settings = "SELECT current_setting('server_encoding'), current_setting('transaction_read_only')";
  const [encoding, readOnly] = (yield* wait(sql.get<[string, string]>(settings, []))) ?? [];
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new HeddleError(
      `${place}: the database's encoding, ${encoding}, cannot hold all that customers write. Create one with \`createdb --encoding UTF8 --template template0\`.`,
    );
  }
  if (readOnly === 'on') {
    throw new HeddleError(
      `${place}: the database is read-only. Point the URL at the primary server, with a user who may write.`,
      'unavailable',
    );
  }
}

/** Connects to PostgreSQL, and makes or updates Heddle's tables there. */
export async function openPostgres(location: PostgresLocation): Promise<Database> {
  const pool = await createPool(location, {
    max: POOL_SIZE,
    pipeline: true,
    types: { getTypeParser: (type: number) => (NUMERIC_TYPES.has(type) ? Number : String) },
  });
  const database = new PostgresDatabase(pool, location.place);
  try {
    await database.read((sql) => checkServer(sql, location.place));
    await migrate(database, location.schema);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
