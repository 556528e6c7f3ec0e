import type { Breaker } from './breaker.ts';
import type { Dialect } from './providers/dialect.ts';

/** The way to one model: holds the cap on requests under way, and what its server has shown of itself. */
export class Lane {
  /** No request is sent before this time. */
  pausedUntil = 0;
  dialect: Dialect = {};
  readonly breaker: Breaker;
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(width: number, breaker: Breaker) {
    this.breaker = breaker;
    this.#free = width;
  }

  /** Runs `work` once there is room, in order of arrival. Rejects if the signal is aborted before then. */
  async run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.#free > 0) this.#free--;
    else await this.#turn(signal);
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#free++;
    }
  }

  #turn(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.#waiting.delete(leave);
        signal?.removeEventListener('abort', giveUp);
        resolve();
      };
      const giveUp = () => {
        reject(signal?.reason);
        leave();
      };
      this.#waiting.add(leave);
      signal?.addEventListener('abort', giveUp);
    });
  }
}
