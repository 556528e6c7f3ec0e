import { readLocation } from '../location.ts';
import type { Store } from '../store.ts';
import type { WakeUps } from '../wake-ups.ts';

const SWEEP_MS = 200;

/** The most streams that one scheduler runs at once. */
const MAX_RUNNING = 32;

const LONGEST_STREAM_BACKOFF_MS = 60_000;
const LONGEST_SWEEP_BACKOFF_MS = 2000;

/** What a scheduler wakes, and how. */
export interface SchedulerOptions {
  readonly store: Store;
  readonly location: string;
  /** The kinds of stream that this process can run. */
  readonly kinds: () => readonly string[];
  /** The runtime's clock, by which timers fall due. */
  readonly now: () => number;
  /** Works on a stream if it can take the lease. It may be called needlessly. */
  readonly run: (stream: string) => Promise<void>;
  /** Gets each failure of `run`, and the first of a row of failures to reach the store. */
  readonly onError: (error: unknown, stream?: string) => void;
}

const backoff = (failures: number, longest: number) => Math.min(longest, SWEEP_MS * 2 ** failures);

class Scheduler {
  readonly #options: SchedulerOptions;
  readonly #wakeUps: WakeUps | undefined;
  readonly #running = new Map<string, Promise<void>>();
  readonly #failing = new Map<string, { readonly failures: number; readonly until: number }>();
  /** Streams run since the last timed sweep. One that stays due waits for the next, so it cannot spin. */
  readonly #served = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> | undefined;
  #sweepFailures = 0;
  #backlog = false;
  #stopping: Promise<void> | undefined;

  constructor(options: SchedulerOptions, wakeUps: WakeUps | undefined) {
    this.#options = options;
    this.#wakeUps = wakeUps;
    this.#schedule(0);
  }

  stop(): Promise<void> {
    this.#stopping ??= this.#stop();
    return this.#stopping;
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#sweeping;
    await Promise.all(this.#running.values());
    await this.#wakeUps?.close();
  }

  #schedule(ms: number): void {
    this.#timer = setTimeout(async () => {
      this.#served.clear();
      await this.#sweep();
      if (!this.#stopping) this.#schedule(backoff(this.#sweepFailures, LONGEST_SWEEP_BACKOFF_MS));
    }, ms).unref();
  }

  #sweep(): Promise<void> {
    this.#sweeping ??= this.#wakeDue()
      .then(
        () => {
          this.#sweepFailures = 0;
        },
        (error) => {
          this.#backlog = false;
          if (this.#sweepFailures++ === 0 && !this.#stopping) this.#options.onError(error);
        },
      )
      .finally(() => {
        this.#sweeping = undefined;
        this.#hurry();
      });
    return this.#sweeping;
  }

  /** Works through a backlog as fast as runs end, while leaving the event loop room for other things. */
  #hurry(): void {
    if (!this.#backlog || this.#sweeping || this.#running.size > MAX_RUNNING / 2) return;
    this.#backlog = false;
    setTimeout(() => this.#stopping ?? this.#sweep()).unref();
  }

  async #wakeDue(): Promise<void> {
    const room = MAX_RUNNING - this.#running.size;
    if (room <= 0) return;
    const { store, now } = this.#options;
    const kinds = this.#options.kinds();
    const time = performance.now();
    for (const [stream, { until }] of this.#failing) {
      // Long overdue and not tried since: it was erased, or another process has dealt with it.
      if (time > until + LONGEST_STREAM_BACKOFF_MS) this.#failing.delete(stream);
    }
    const isReady = (stream: string) =>
      !this.#running.has(stream) && !this.#served.has(stream) && (this.#failing.get(stream)?.until ?? 0) <= time;
    // Enough to see past the streams that are due but not ready.
    const limit = 2 * MAX_RUNNING + this.#failing.size;
    const due = (await store.due(kinds, now(), limit)).filter(isReady);
    this.#backlog = due.length > room;
    if (due.length === 0 || this.#stopping) return;
    const taken = this.#wakeUps ? await this.#wakeUps.share(kinds, due, room) : due.slice(0, room);
    for (const stream of taken) if (isReady(stream) && !this.#stopping) this.#start(stream);
  }

  #start(stream: string): void {
    this.#served.add(stream);
    const running = this.#run(stream).finally(() => {
      this.#running.delete(stream);
      this.#hurry();
    });
    this.#running.set(stream, running);
  }

  async #run(stream: string): Promise<void> {
    try {
      await this.#options.run(stream);
      this.#failing.delete(stream);
    } catch (error) {
      const failures = (this.#failing.get(stream)?.failures ?? 0) + 1;
      this.#failing.set(stream, { failures, until: performance.now() + backoff(failures, LONGEST_STREAM_BACKOFF_MS) });
      this.#options.onError(error, stream);
    }
  }
}

/**
 * Wakes a worker for each stream that has unread input, a timer that has come, or an abandoned lease. Stopping waits
 * for the runs under way.
 */
export async function startScheduler(options: SchedulerOptions): Promise<{ stop(): Promise<void> }> {
  const location = readLocation(options.location);
  const wakeUps =
    location.dialect === 'postgres'
      ? await (await import('../wake-ups.ts')).openWakeUps(location, options.onError)
      : undefined;
  const scheduler = new Scheduler(options, wakeUps);
  return { stop: () => scheduler.stop() };
}
