// Every stream that will need a worker has one job that starts no later than that, and names it in its row. A job that
// starts too early only sets the next. So most changes keep the job that there is, and none has to delete one.
import { randomUUID } from 'node:crypto';
import type { JobInsert } from 'pg-boss';
import { jsonOf } from '../sql/columns.ts';
import { type Edit, idOf, type Row } from '../sql/rows.ts';

/** A job that is further off than this waits in the queue `later`, until this long before its time. */
const LATER = { beyondMs: 240_000, leadMs: 180_000 };

/** Times that went through the database's clock and back differ by a round trip, which is no reason for a new job. */
const SLACK_MS = 100;

/** A job that should have started this long ago is taken for lost. If it is not, replacing it does no harm. */
const LOST_MS = 3_600_000;

/** The longest that one job waits. A deadline may be further off than a timestamp reaches. */
const LONGEST_MS = 365 * 86_400_000;

/** What a job holds: an id as JSON text, since `jsonb` cannot hold every id. */
export interface JobData {
  readonly id: string;
}

/** In how many milliseconds a stream needs a worker, if nothing else happens to it. `now` is the runtime's time. */
export function neededIn({ owner, leaseEnds, inputs, wakeAt }: Row, now: number): number {
  if (owner !== null) return Math.max(0, leaseEnds - performance.now());
  return inputs.length > 0 ? 0 : Math.max(0, (wakeAt ?? Infinity) - now);
}

/** The edit with a new job that starts in so many milliseconds, or with none if that is never. */
export function withJob(edit: Edit, ms: number): Edit {
  if (ms === Infinity) return { ...edit, row: { ...edit.row, job: null, jobStarts: Infinity } };
  const jobStarts = performance.now() + Math.min(ms, LONGEST_MS);
  return { ...edit, row: { ...edit.row, job: randomUUID(), jobStarts }, hasNewJob: true };
}

/** The edit with a new job, if the stream's own would come too late. */
export function withJobInTime(edit: Edit, now: number): Edit {
  const needed = neededIn(edit.row, now);
  if (edit.hasNewJob || needed === Infinity) return edit;
  const starts = edit.row.jobStarts - performance.now();
  return starts > needed + SLACK_MS || starts < -LOST_MS ? withJob(edit, needed) : edit;
}

/** The new jobs of some edits, by queue. */
export function newJobsIn(edits: readonly Edit[]): Record<'soon' | 'later', JobInsert<JobData>[]> {
  const jobs: ReturnType<typeof newJobsIn> = { soon: [], later: [] };
  for (const { row, hasNewJob } of edits) {
    if (!hasNewJob || row.job === null) continue;
    const ms = Math.max(0, row.jobStarts - performance.now());
    const isLater = ms > LATER.beyondMs;
    const startAfter = Math.ceil(isLater ? ms - LATER.leadMs : ms) / 1000;
    jobs[isLater ? 'later' : 'soon'].push({ id: row.job, startAfter, data: { id: jsonOf(idOf(row.listing)) } });
  }
  return jobs;
}
