/** How long a piece of work gives way for, for each token that its whole text has. */
const GIVES_WAY_MS = 10;

interface Waiting {
  readonly dueAt: number;
  readonly start: () => void;
}

/** Runs one piece of work at a time. Those of short texts go first, but not for so long that a long one never runs. */
export class FairQueue {
  readonly #waiting: Waiting[] = [];
  #isBusy = false;

  async run<T>(tokens: number, work: () => Promise<T>): Promise<T> {
    if (this.#isBusy) {
      const dueAt = performance.now() + tokens * GIVES_WAY_MS;
      const place = this.#waiting.findLastIndex((other) => other.dueAt <= dueAt) + 1;
      await new Promise<void>((start) => this.#waiting.splice(place, 0, { dueAt, start }));
    }
    this.#isBusy = true;
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      this.#isBusy = next !== undefined;
      next?.start();
    }
  }
}
