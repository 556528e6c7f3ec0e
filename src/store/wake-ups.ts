import { createHash } from 'node:crypto';
import { HeddleError, messageOf } from '../errors.ts';
import type { PostgresLocation } from './location.ts';
import { loadPeer } from './postgres/faults.ts';
import { createPool } from './postgres/pool.ts';
import { keyOf } from './sql/columns.ts';

/** After pg-boss fails, a process wakes streams by itself for this long. */
const REST_MS = 30_000;

/** The next sweep makes a lost job again, so none is retried or kept. `short` allows one waiting job a stream. */
const QUEUE = { policy: 'short', retryLimit: 0, expireInSeconds: 60, retentionSeconds: 60, deleteAfterSeconds: 60 };

/** Shares due streams out among the processes on one database. */
export interface WakeUps {
  /** Offers these streams to every process, and gives up to `room` for this one to run. Never rejects. */
  share(kinds: readonly string[], streams: readonly string[], room: number): Promise<readonly string[]>;
  close(): Promise<void>;
}

/**
 * Wake-ups as pg-boss jobs, which connects when the first is needed. Jobs only keep processes from going for the same
 * streams. Leases decide who works, so all goes on when pg-boss does not.
 */
export async function openWakeUps(location: PostgresLocation, onError: (error: unknown) => void): Promise<WakeUps> {
  const { PgBoss } = await loadPeer('pg-boss', location.place, () => import('pg-boss'));
  const pool = await createPool(location, { max: 2 });
  const schema = `${location.schema ?? 'heddle'}_jobs`;
  const queues = new Set<string>();
  let boss: InstanceType<typeof PgBoss> | undefined;
  let restUntil = 0;

  function report(error: unknown): void {
    onError(
      new HeddleError(
        `${location.place}: wake-ups cannot be shared through the schema ${schema} (${messageOf(error)}), so this process does its own for now. If this lasts, let the user create that schema.`,
        'unavailable',
        { cause: error },
      ),
    );
  }

  async function stop(): Promise<void> {
    const stopping = boss;
    boss = undefined;
    queues.clear();
    await stopping?.stop({ graceful: false }).catch(report);
  }

  async function exchange(kinds: readonly string[], streams: readonly string[], room: number): Promise<string[]> {
    if (!boss) {
      const db = { executeSql: (text: string, values?: unknown[]) => pool.query(text, values) };
      boss = new PgBoss({ db, schema, schedule: false, registerInstance: false });
      // Its upkeep fails whenever the database is away, which the sweep reports.
      boss.on('error', () => {});
      await boss.start();
    }
    // Processes that run other kinds of stream must not take these jobs.
    const queue = `wake-${createHash('sha256').update(JSON.stringify(kinds.toSorted())).digest('hex').slice(0, 12)}`;
    if (!queues.has(queue)) await boss.createQueue(queue, QUEUE);
    queues.add(queue);
    // As JSON text, since `jsonb` cannot hold every id; sorted, so that two processes' inserts cannot deadlock.
    const offers = streams.toSorted().map((id) => ({ singletonKey: keyOf(id), data: { stream: JSON.stringify(id) } }));
    await boss.insert(queue, offers);
    const jobs = await boss.fetch<{ stream: string }>(queue, { batchSize: room });
    const ids = jobs.map((job) => job.id);
    if (ids.length > 0) await boss.deleteJob(queue, ids);
    return jobs.map((job) => JSON.parse(job.data.stream));
  }

  return {
    async share(kinds, streams, room) {
      try {
        if (performance.now() >= restUntil) return await exchange(kinds, streams, room);
      } catch (error) {
        restUntil = performance.now() + REST_MS;
        report(error);
        await stop();
      }
      return streams.slice(0, room);
    },
    async close() {
      await stop();
      await pool.end();
    },
  };
}
