import type { Clock, Db, JobInsert, PgBoss, Queue } from 'pg-boss';
import { HeddleError } from '../../errors.ts';
import { ANNOUNCEMENT_RETRIES, STREAM_RETRIES } from '../jobs/jobs.ts';
import type { PostgresLocation } from '../location.ts';
import { type Database, type Sql, type Work, wait } from '../sql/database.ts';
import { codeOf, explainPostgres, loadPeer } from './faults.ts';
import { createPool } from './pool.ts';

/** The SQLSTATEs for a key, a schema, a table, a type or a function that exists. */
const ALREADY_MADE = /^(23505|42P06|42P07|42710|42723)$/;

const DAY_SECONDS = 86_400;

/** A job may run for as long as its process shows that it is alive. A finished one is kept only briefly. */
const USUAL = { heartbeatSeconds: 10, expireInSeconds: DAY_SECONDS, deleteAfterSeconds: 60, retryBackoff: true };

const FOR_STREAMS = {
  ...USUAL,
  retryLimit: STREAM_RETRIES.count,
  retryDelayMax: STREAM_RETRIES.longestSeconds,
  // However long every process is stopped, no deadline is dropped.
  retentionSeconds: 3650 * DAY_SECONDS,
};

/**
 * pg-boss reads past every job that is not yet due each time it looks at a queue. So `soon`, which is looked at twice a
 * second, holds only the next few minutes' jobs, and the rest wait in `later`. Those that keep failing end in `failed`.
 */
const QUEUES = {
  failed: FOR_STREAMS,
  soon: FOR_STREAMS,
  later: FOR_STREAMS,
  announcements: {
    ...USUAL,
    retryLimit: ANNOUNCEMENT_RETRIES.count,
    retryDelayMax: ANNOUNCEMENT_RETRIES.longestSeconds,
    retentionSeconds: 30 * DAY_SECONDS,
  },
  retention: { ...USUAL, retryLimit: 0, retentionSeconds: 3600 },
} satisfies Record<string, Omit<Queue, 'name'>>;

/** One of Heddle's queues. */
export type QueueName = keyof typeof QUEUES;

/** Background work must not keep a process alive. */
const BACKGROUND_CLOCK: Clock = {
  now: () => Date.now(),
  setTimeout: (run, ms) => setTimeout(run, ms).unref(),
  setInterval: (run, ms) => setInterval(run, ms).unref(),
  // pg-boss hands back what the two above gave it.
  clearTimeout: (timer) => clearTimeout(timer as NodeJS.Timeout),
  clearInterval: (timer) => clearInterval(timer as NodeJS.Timeout),
};

/** A statement of pg-boss's, which the caller runs in its own transaction. */
export interface Insertion {
  readonly text: string;
  readonly values: readonly string[];
}

/** pg-boss, on the database of one store. */
export interface Boss {
  readonly client: PgBoss;
  /** When the queues were made. It changes if they are lost and made again. */
  readonly createdAt: string;
  /** The name by which pg-boss knows a queue. Stores in different schemas may share its tables. */
  nameOf(queue: QueueName): string;
  insertion(queue: QueueName, jobs: JobInsert[]): Promise<Insertion>;
  /** Another instance, which also sends the jobs that are on a schedule. */
  scheduler(): PgBoss;
  explain(error: unknown): unknown;
  close(): Promise<void>;
}

const SCHEMAS = `SELECT {schemaName}::text,
  (to_regclass('{schema}job_common') IS NOT NULL)::int,
  coalesce((SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = $1),
    has_database_privilege(current_database(), 'CREATE'))::int,
  (coalesce(to_regclass('{schema}version'), to_regclass('{schema}job'), to_regclass('{schema}queue')) IS NULL
    AND NOT EXISTS (SELECT FROM heddle_queues))::int`;

/**
 * pg-boss has a schema of its own, unless the first user to open the store may not make one. Then it shares Heddle's, and
 * stays there. Every process must come to the same one.
 */
function* chooseSchema(sql: Sql, { schema = 'heddle', place }: PostgresLocation): Work<[ours: string, jobs: string]> {
  const separate = `${schema}_jobs`;
  const found = yield* wait(sql.get<[string, number, number, number]>(SCHEMAS, [separate]));
  const [ours = '', isShared, mayUseSeparate, mayShare] = found ?? [];
  if (mayUseSeparate && !isShared) return [ours, separate];
  if (isShared || mayShare) return [ours, /^[a-z_][a-z\d_]*$/.test(ours) ? ours : `"${ours}"`];
  throw new HeddleError(
    `${place}: this user may not use or create the schema ${separate}, where pg-boss keeps its jobs. Have an administrator create it, and grant this user all rights on it and its tables.`,
    'unavailable',
  );
}

/** Starts pg-boss, and makes its tables and Heddle's queues if need be. No job is taken yet. */
export async function openBoss(location: PostgresLocation, database: Database): Promise<Boss> {
  const { PgBoss } = await loadPeer('pg-boss', location.place, () => import('pg-boss'));
  const [ours, schema] = await database.read((sql) => chooseSchema(sql, location));
  const exists = await database.read((sql) =>
    wait(sql.get('SELECT 1 WHERE to_regnamespace($1) IS NOT NULL', [schema])),
  );
  const pool = await createPool(location, { max: 2 });
  const nameOf = (queue: QueueName) => `${ours.replace(/\W/g, '-')}.${queue}`;
  const instance = (schedule: boolean) =>
    new PgBoss({
      db: { executeSql: (text, values) => pool.query(text, values) },
      schema,
      createSchema: !exists,
      clock: BACKGROUND_CLOCK,
      schedule,
      // Only a process that takes jobs looks after the queues, and it asks for that itself.
      supervise: false,
      monitorIntervalSeconds: 4,
      maintenanceIntervalSeconds: 600,
      registerInstance: false,
      openTelemetry: { enabled: false },
    }).on('error', () => {});
  const client = instance(false);

  async function insertion(queue: QueueName, jobs: JobInsert[]): Promise<Insertion> {
    let caught: Insertion | undefined;
    const db: Db = {
      async executeSql(text, values = []) {
        caught = { text, values: values.map(String) };
        return { rows: [] };
      },
    };
    await client.insert(nameOf(queue), jobs, { db });
    if (caught) return caught;
    throw new HeddleError(
      `${location.place}: this version of pg-boss gave no statement for a job. Install pg-boss 12.`,
    );
  }

  async function close(): Promise<void> {
    await client.stop({ graceful: false });
    await pool.end();
  }

  async function makeQueue(queue: QueueName): Promise<Date | undefined> {
    const name = nameOf(queue);
    const deadLetter = queue === 'soon' || queue === 'later' ? { deadLetter: nameOf('failed') } : {};
    const found = await client.getQueue(name);
    if (!found) await client.createQueue(name, { ...QUEUES[queue], ...deadLetter });
    return (found ?? (await client.getQueue(name)))?.createdOn;
  }

  const explain = (error: unknown) => explainPostgres(error, location.place);
  try {
    // Of two processes that make its schema at once, one may be refused. Then it is there, and a second start finds it.
    await client.start().catch((error) => (ALREADY_MADE.test(codeOf(error)) ? client.start() : Promise.reject(error)));
    const times: unknown[] = [];
    for (const queue of ['failed', 'soon', 'later', 'announcements', 'retention'] as const)
      times.push((await makeQueue(queue))?.getTime());
    return { client, createdAt: times.join(' '), nameOf, insertion, scheduler: () => instance(true), explain, close };
  } catch (error) {
    await close();
    throw explain(error);
  }
}
