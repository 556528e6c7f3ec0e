import { messageOf } from '../../errors.ts';
import { STREAM_RETRIES, type StreamHandler } from './jobs.ts';

const SWEEP_MS = 200;

/** The most streams that one scheduler runs at once. */
const MAX_RUNNING = 32;

const LONGEST_STREAM_BACKOFF_MS = STREAM_RETRIES.longestSeconds * 1000;
const LONGEST_SWEEP_BACKOFF_MS = 2000;

/** Streams of these kinds that nobody holds, with unread input, a deadline that has come or a lease never given up. */
export type FindDue = (kinds: readonly string[], limit: number) => Promise<readonly string[]>;

const backoff = (failures: number, longest: number) => Math.min(longest, SWEEP_MS * 2 ** failures);

/** See `Jobs.runStreams`. It asks the store for what is due five times a second. */
export class Scheduler {
  readonly #findDue: FindDue;
  readonly #handler: StreamHandler;
  readonly #running = new Map<string, Promise<void>>();
  readonly #failing = new Map<string, { readonly failures: number; readonly until: number }>();
  /** Streams run since the last timed sweep. One that stays due waits for the next, so it cannot spin. */
  readonly #served = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> | undefined;
  #sweepFailures = 0;
  #backlog = false;
  #stopping: Promise<void> | undefined;

  constructor(findDue: FindDue, handler: StreamHandler) {
    this.#findDue = findDue;
    this.#handler = handler;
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
          if (this.#sweepFailures++ === 0 && !this.#stopping) this.#handler.onError(error);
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
    const time = performance.now();
    for (const [stream, { until }] of this.#failing) {
      // Long overdue and not tried since: it was erased, or another process has dealt with it.
      if (time > until + LONGEST_STREAM_BACKOFF_MS) this.#failing.delete(stream);
    }
    const isReady = (stream: string) =>
      !this.#running.has(stream) && !this.#served.has(stream) && (this.#failing.get(stream)?.until ?? 0) <= time;
    // Enough to see past the streams that are due but not ready.
    const limit = 2 * MAX_RUNNING + this.#failing.size;
    const due = (await this.#findDue(this.#handler.kinds(), limit)).filter(isReady);
    this.#backlog = due.length > room;
    if (!this.#stopping) for (const stream of due.slice(0, room)) this.#start(stream);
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
      await this.#handler.run(stream);
      this.#failing.delete(stream);
    } catch (error) {
      const failures = (this.#failing.get(stream)?.failures ?? 0) + 1;
      this.#failing.set(stream, { failures, until: performance.now() + backoff(failures, LONGEST_STREAM_BACKOFF_MS) });
      this.#handler.onError(error, stream);
      if (failures > STREAM_RETRIES.count)
        await this.#handler.escalate(stream, messageOf(error)).catch((fault) => this.#handler.onError(fault, stream));
    }
  }
}
