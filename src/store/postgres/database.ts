import type { Pool, PoolClient, QueryArrayResult } from 'pg';
import { HeddleError } from '../../errors.ts';
import { storeClosed } from '../faults.ts';
import type { PostgresLocation } from '../location.ts';
import { type Database, type Parameter, type Sql, translate, type Work, wait } from '../sql/database.ts';
import { migrate } from '../sql/migrations.ts';
import { codeOf, explainPostgres, isPassing } from './faults.ts';
import { createPool, type Timeouts, timeoutsIn } from './pool.ts';

const POOL_SIZE = 10;
const MAX_ATTEMPTS = 3;
const MAX_STATEMENTS = 500;

/** The type ids of `BIGINT`, `SMALLINT`, `INTEGER` and `DOUBLE PRECISION`. All else is read as text. */
const NUMERIC_TYPES = new Set([20, 21, 23, 701]);

const TABLE =
  /(?<![\w'}])heddle_(?:streams|snapshots|events|inputs|replies|customers|requests|records|counts|uses|facts|totals|words|queues|migrations)\b/g;

/**
 * Heddle's statements all have an index to use. A plan that is made while a table is small would otherwise go on reading
 * all of it as it grows.
 */
const PLANNING = ['enable_seqscan = off', 'jit = off'];

interface Statement {
  readonly name?: string | undefined;
  readonly text: string;
}

/** The statements of one database. They name their schema, since a pooler would not keep a search path. */
class Statements {
  readonly #known = new Map<string, Statement>();
  readonly #schema: string | undefined;

  constructor(schema: string | undefined) {
    this.#schema = schema;
  }

  /** A named statement is planned once for each connection. One with a `LIMIT` or a list is planned for its values. */
  for(source: string): Statement {
    const known = this.#known.get(source);
    if (known) return known;
    const prefix = this.#schema ? `"${this.#schema}".` : '';
    const text = translate(source.replace(TABLE, `${prefix}$&`), 'postgres')
      .replaceAll('{schema}', prefix)
      .replaceAll('{schemaName}', this.#schema ? `'${this.#schema}'` : 'current_schema()');
    if (this.#known.size >= MAX_STATEMENTS) return { text };
    const named = /\$\d/.test(text) && !/LIMIT|\{list\}/.test(source);
    const statement = { name: named ? `heddle_${this.#known.size}` : undefined, text };
    this.#known.set(source, statement);
    return statement;
  }
}

/** How work is run: as reads that may be repeated, as one statement that changes things, or as a transaction. */
type Mode = 'read' | 'statement' | 'transaction';

/** One piece of work on one connection. Statements are sent without waiting for those before them. */
class Session implements Sql {
  readonly dialect = 'postgres';
  /** The first failure of a statement. Later ones only say that the transaction is aborted. */
  failure: unknown;
  readonly #client: PoolClient;
  readonly #statements: Statements;
  readonly #isDirect: boolean;
  #last: Promise<unknown> = Promise.resolve();

  constructor(client: PoolClient, statements: Statements, isDirect: boolean) {
    this.#client = client;
    this.#statements = statements;
    this.#isDirect = isDirect;
  }

  get<Row>(text: string, cells: readonly Parameter[]): Promise<Row | undefined> {
    // Here and in `all`, the caller knows the columns that its query selects.
    return this.#send(text, cells, ({ rows }) => rows[0] as Row | undefined);
  }

  all<Row>(text: string, cells: readonly Parameter[]): Promise<Row[]> {
    return this.#send(text, cells, ({ rows }) => rows as Row[]);
  }

  run(text: string, cells: readonly Parameter[]): Promise<number> {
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

  #send<T>(source: string, cells: readonly Parameter[], pick: (result: QueryArrayResult) => T): Promise<T> {
    const { name, text } = this.#statements.for(source);
    // Statements that are sent together go out in one write.
    const { stream } = this.#client.connection;
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    const result = this.#client
      .query({ name: this.#isDirect ? name : undefined, text, values: [...cells], rowMode: 'array' })
      .then(pick);
    const noted = result.catch((error) => {
      this.failure ??= error;
    });
    this.#last = this.#last.then(() => noted);
    return result;
  }
}

/** A pool of connections to PostgreSQL, or to a pooler in front of it. */
export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly place: string;
  readonly #pool: Pool;
  readonly #statements: Statements;
  readonly #timeouts: readonly string[];
  /** For each connection that has been used, whether it reaches the server itself, and not a pooler. */
  readonly #direct = new WeakMap<PoolClient, boolean>();
  readonly #running = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor(pool: Pool, { place, schema }: PostgresLocation, timeouts: Timeouts) {
    this.#statements = new Statements(schema);
    this.#timeouts = Object.entries(timeouts).map(([name, ms]) => `${name} = ${ms}`);
    this.#pool = pool;
    this.place = place;
  }

  read<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#track(work, 'read');
  }

  write<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#track(work, 'transaction');
  }

  writeOne<T>(work: (sql: Sql) => Work<T>): Promise<T> {
    return this.#track(work, 'statement');
  }

  /** A connection for the caller to keep and release, unless it leads to a pooler. */
  async borrowDirect(): Promise<PoolClient | undefined> {
    const client = await this.#connect();
    if (this.#direct.get(client)) return client;
    client.release();
    return undefined;
  }

  /** Deleted rows stay in the server's files until it vacuums and reuses them. A client cannot hasten that. */
  async scrub(): Promise<void> {}

  close(): Promise<void> {
    // A pool that is ending never serves those who wait for a connection, so they go first.
    this.#closing ??= Promise.allSettled(this.#running).then(() => this.#pool.end());
    return this.#closing;
  }

  async #track<T>(work: (sql: Sql) => Work<T>, mode: Mode): Promise<T> {
    if (this.#closing) throw storeClosed(this.place);
    const running = this.#perform(work, mode);
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  /**
   * A pooler makes up the process id that it gives a new connection. It may also hand each transaction to another
   * server process, so settings and prepared statements are for direct connections only.
   */
  async #setUp(client: PoolClient): Promise<void> {
    const { rows } = await client.query<[number]>({ text: 'SELECT pg_backend_pid()', rowMode: 'array' });
    const isDirect = rows[0]?.[0] === Reflect.get(client, 'processID');
    if (isDirect) await client.query([...this.#timeouts, ...PLANNING].map((setting) => `SET ${setting}`).join('; '));
    this.#direct.set(client, isDirect);
  }

  async #connect(): Promise<PoolClient> {
    let client: PoolClient | undefined;
    try {
      client = await this.#pool.connect();
      if (!this.#direct.has(client)) await this.#setUp(client);
      return client;
    } catch (error) {
      client?.release(true);
      throw explainPostgres(error, this.place);
    }
  }

  /** The locking relies on each statement seeing all earlier commits, whatever the server's default. */
  #begin(isDirect: boolean): string {
    const settings = isDirect ? [] : this.#timeouts.map((setting) => `SET LOCAL ${setting}`);
    return ['BEGIN ISOLATION LEVEL READ COMMITTED', ...settings].join('; ');
  }

  async #perform<T>(work: (sql: Sql) => Work<T>, mode: Mode): Promise<T> {
    const transaction = mode === 'transaction';
    for (let attempt = 1; ; attempt++) {
      const client = await this.#connect();
      const isDirect = this.#direct.get(client) === true;
      const session = new Session(client, this.#statements, isDirect);
      let committing = mode === 'statement';
      try {
        if (transaction) session.run(this.#begin(isDirect), []);
        const result = await session.finish(work);
        committing ||= transaction;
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
export async function openPostgres(location: PostgresLocation): Promise<PostgresDatabase> {
  const pool = await createPool(location, {
    max: POOL_SIZE,
    pipeline: true,
    types: { getTypeParser: (type: number) => (NUMERIC_TYPES.has(type) ? Number : String) },
  });
  const database = new PostgresDatabase(pool, location, timeoutsIn(location));
  try {
    await database.read((sql) => checkServer(sql, location.place));
    await migrate(database, location.schema);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
