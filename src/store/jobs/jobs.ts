/** Takes no more work, and waits for what is under way. */
export type Stop = () => Promise<void>;

/** Works on the streams that are due. */
export interface StreamHandler {
  /** The kinds of stream that this process can run. */
  kinds(): readonly string[];
  /** Works on a stream if it can take the lease. It may be called needlessly. After a rejection it is called again. */
  run(stream: string): Promise<void>;
  /** `run` keeps failing for this stream. It is still tried now and then, so this may be called again. */
  escalate(stream: string, cause: string): Promise<void>;
  /** Gets each failure of `run`, and the first of a row of failures to reach the store. */
  onError(error: unknown, stream?: string): void;
}

/** Tells the outside world of a request that was opened. */
export interface Announcer {
  /** Says whether the request is dealt with. If not, it is tried again later, unless this attempt was the last. */
  run(request: string, attempt: { readonly number: number; readonly isLast: boolean }): Promise<boolean>;
  /** Gets the first of a row of failures to reach the store. */
  onError(error: unknown): void;
}

/** Work that repeats. */
export interface Chore {
  /** On PostgreSQL each has a queue of this name. */
  readonly name: 'retention';
  /** A divisor of 60. */
  readonly everyMinutes: number;
  /** It reports its own failures. */
  run(): Promise<void>;
  onError(error: unknown): void;
}

/**
 * The work that nobody is waiting for: pg-boss on PostgreSQL, and the embedded scheduler elsewhere. Each piece goes to
 * one of the processes that ask for it, and at least once.
 */
export interface Jobs {
  /** Runs each stream that has a deadline that has come, input that nobody took, or a lease that ran out. */
  runStreams(handler: StreamHandler): Stop;
  /** Announces each request, whichever process opened it, and whenever. */
  announce(announcer: Announcer): Stop;
  repeat(chore: Chore): Stop;
}

/** After a failure the pause doubles, from a second or so up to the longest. A stream's retries take some minutes. */
export const STREAM_RETRIES = { count: 10, longestSeconds: 60 };

/** An announcement's retries take about a day. */
export const ANNOUNCEMENT_RETRIES = { count: 16, longestSeconds: 28_800 };

/** The records of the attempts to announce each request. One with no `dueAt` is final. */
export const DELIVERIES = 'deliveries';
