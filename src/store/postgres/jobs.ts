import type { JobWithMetadata } from 'pg-boss';
import { HeddleError } from '../../errors.ts';
import { isObject } from '../../json.ts';
import { type Announcer, type Chore, DELIVERIES, type Jobs, type Stop, type StreamHandler } from '../jobs/jobs.ts';
import { keyOf } from '../sql/columns.ts';
import { editOf } from '../sql/edits.ts';
import type { Writer } from '../sql/writer.ts';
import type { Store } from '../store.ts';
import { type JobData, neededIn, withJob } from './alarms.ts';
import type { Boss } from './boss.ts';
import { work } from './workers.ts';

/** A stream that is still due after its job has run is not run again sooner than this, so it cannot spin. */
const AGAIN_MS = 1000;

/** A stream that has been escalated is tried again after this long, in case its fault has been mended. */
const AFTER_ESCALATION_MS = 3_600_000;

type Job = JobWithMetadata<JobData>;
type Documents = Pick<Store, 'requests' | 'records'>;

const idIn = ({ data }: Job): string => JSON.parse(data.id);

const stopAll =
  (...stops: readonly Stop[]): Stop =>
  async () => {
    await Promise.all(stops.map((stop) => stop()));
  };

function runStreams(boss: Boss, writer: Writer, now: () => number, handler: StreamHandler): Stop {
  /** Hands the stream on to its next job. With `soonestMs` 0, one that is due keeps this job, and its kind is returned. */
  const handOn = (stream: string, job: string, soonestMs: number) =>
    writer.change<string | undefined>({ key: keyOf(stream) }, (found) => {
      if (found?.row.job !== job) return { result: undefined };
      const ms = Math.max(soonestMs, neededIn(found.row, now()));
      if (ms === 0) return { result: JSON.parse(found.row.listing).kind };
      return { result: undefined, edit: withJob(editOf(found.row), ms) };
    });

  /** The job stays active while the stream is worked on, so pg-boss retries it if this fails, dies or stalls. */
  async function handle(job: Job): Promise<void> {
    const stream = idIn(job);
    try {
      const kind = await handOn(stream, job.id, 0);
      if (kind === undefined) return;
      if (!handler.kinds().includes(kind))
        throw new HeddleError(`This process's project runs no ${kind}. Give every process the same project.`);
      await handler.run(stream);
      await handOn(stream, job.id, AGAIN_MS);
    } catch (error) {
      handler.onError(error, stream);
      throw error;
    }
  }

  async function escalate(job: Job): Promise<void> {
    const { sourceId, sourceOutput } = job;
    const stream = idIn(job);
    if (sourceId === null || (await writer.read({ key: keyOf(stream) }))?.row.job !== sourceId) return;
    const cause = isObject(sourceOutput) ? sourceOutput.message : undefined;
    await handler.escalate(stream, typeof cause === 'string' ? cause : 'The process died or stalled each time.');
    await handOn(stream, sourceId, AFTER_ESCALATION_MS);
  }

  const { onError } = handler;
  // An outage shows first in the queue that is looked at most.
  const quiet = () => {};
  return stopAll(
    work(boss, { queue: 'soon', everySeconds: 0.5, batchSize: 100, superviseSeconds: 5, handle, onError }),
    work(boss, { queue: 'later', everySeconds: 60, batchSize: 500, superviseSeconds: 120, handle, onError: quiet }),
    work(boss, {
      queue: 'failed',
      everySeconds: 10,
      batchSize: 20,
      superviseSeconds: 120,
      handle: escalate,
      onError: quiet,
    }),
  );
}

function announce(boss: Boss, { requests, records }: Documents, announcer: Announcer): Stop {
  async function handle(job: Job): Promise<void> {
    const id = idIn(job);
    const [item, delivery] = await Promise.all([requests.get(id), records.get(DELIVERIES, id)]);
    // A request gets a second job when its store is copied here, or its queue is made anew.
    if (item?.status !== 'open' || (isObject(delivery?.value) && delivery.value.dueAt === undefined)) return;
    const attempt = { number: job.retryCount + 1, isLast: job.retryCount >= job.retryLimit };
    if (!(await announcer.run(id, attempt)) && !attempt.isLast) throw new Error('It was not delivered.');
    await records.put(DELIVERIES, id, { attempts: attempt.number }, { stream: item.conversationId });
  }
  const { onError } = announcer;
  return work(boss, {
    queue: 'announcements',
    everySeconds: 0.5,
    batchSize: 16,
    superviseSeconds: 10,
    handle,
    onError,
  });
}

function repeat(boss: Boss, { name, everyMinutes, run, onError }: Chore): Stop {
  const scheduler = boss.scheduler();
  const scheduled = scheduler
    .start({ attempts: Number.MAX_SAFE_INTEGER })
    .then(() => scheduler.schedule(boss.nameOf(name), `*/${everyMinutes} * * * *`))
    .catch((error) => onError(boss.explain(error)));
  return stopAll(
    () => scheduler.stop({ graceful: false }).then(() => scheduled),
    work(boss, { queue: name, everySeconds: 10, batchSize: 10, superviseSeconds: 120, handle: run, onError }),
  );
}

/** Background work as pg-boss's jobs. Nothing here looks for work in the streams: a job names the stream that it is for. */
export function bossJobs(boss: Boss, writer: Writer, documents: Documents, now: () => number): Jobs {
  return {
    runStreams: (handler) => runStreams(boss, writer, now, handler),
    announce: (announcer) => announce(boss, documents, announcer),
    repeat: (chore) => repeat(boss, chore),
  };
}
