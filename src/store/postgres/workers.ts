import type { JobResult, JobWithMetadata } from 'pg-boss';
import { messageOf } from '../../errors.ts';
import type { Stop } from '../jobs/jobs.ts';
import type { Boss, QueueName } from './boss.ts';

/** A batch that takes longer than this has another worker started beside it. */
const SLOW_MS = 500;
const MAX_WORKERS = 8;

/** How a queue is worked on. */
export interface Working<Data> {
  readonly queue: QueueName;
  readonly everySeconds: number;
  readonly batchSize: number;
  /** How often pg-boss looks for the jobs of processes that have died or stalled. It also counts the queue then. */
  readonly superviseSeconds: number;
  /** A rejection fails the job, and pg-boss retries it. */
  handle(job: JobWithMetadata<Data>): Promise<void>;
  onError(error: unknown): void;
}

/**
 * Works on a queue. A worker of pg-boss's takes no batch until its last is done, so one slow tool would hold up every
 * deadline. A slow batch therefore hands its place to a new worker, and its own ends with it.
 */
export function work<Data>(boss: Boss, working: Working<Data>): Stop {
  const { client } = boss;
  const { everySeconds, batchSize, handle, onError } = working;
  const name = boss.nameOf(working.queue);
  const workers = new Set<Promise<string>>();
  let stopped = false;

  const settle = (job: JobWithMetadata<Data>) =>
    handle(job).then(
      (): JobResult => ({ id: job.id, status: 'completed' }),
      (error): JobResult => ({ id: job.id, status: 'failed', output: { message: messageOf(error) } }),
    );

  async function retire(worker: Promise<string>): Promise<void> {
    await client.offWork(name, { id: await worker, wait: true });
    workers.delete(worker);
  }

  function hire(): void {
    const options = { includeMetadata: true, perJobResults: true, burstWhenBatchFull: true, batchSize } as const;
    const worker = client.work(
      name,
      { ...options, pollingIntervalSeconds: everySeconds },
      async (jobs: JobWithMetadata<Data>[]) => {
        const slow = setTimeout(() => {
          if (stopped || workers.size >= MAX_WORKERS) return;
          hire();
          retire(worker).catch(onError);
        }, SLOW_MS).unref();
        return Promise.all(jobs.map(settle)).finally(() => clearTimeout(slow));
      },
    );
    worker.catch(onError);
    workers.add(worker);
  }

  // While the server is away every look fails, and only the first is worth telling.
  let supervising: Promise<void> | undefined;
  let isFailing = false;
  function report(error: unknown): void {
    if (!isFailing && !stopped) onError(boss.explain(error));
    isFailing = true;
  }
  const listener = (error: Error) => {
    if (Reflect.get(error, 'queue') === name) report(Object.assign(new Error(), error));
  };
  const supervisor = setInterval(() => {
    supervising ??= client
      .supervise(name)
      .then(() => {
        isFailing = false;
      }, report)
      .finally(() => {
        supervising = undefined;
      });
  }, working.superviseSeconds * 1000).unref();

  client.on('error', listener);
  hire();
  return async () => {
    stopped = true;
    clearInterval(supervisor);
    await Promise.allSettled([supervising, ...[...workers].map(retire)]);
    client.off('error', listener);
  };
}
