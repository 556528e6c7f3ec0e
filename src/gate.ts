/** Lets so many pieces of work run at once. The rest wait, in order of arrival. */
export class Gate {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(width: number) {
    this.#free = width;
  }

  /** Runs `work` once there is room. Rejects if the signal is aborted before then. */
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
