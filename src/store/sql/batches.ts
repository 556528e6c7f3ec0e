import { setImmediate } from 'node:timers/promises';

/** The most items in one batch. */
const MAX_ITEMS = 128;

interface Waiting<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/** Gives the result of each item, in order. */
type Perform<Item, Result> = (items: readonly Item[]) => Promise<readonly Result[]>;

/** Gathers the items that arrive in one turn of the event loop, or while the database is busy, into one trip to it. */
export class Batches<Item, Result> {
  readonly #perform: Perform<Item, Result>;
  readonly #atOnce: number;
  readonly #waiting: Waiting<Item, Result>[] = [];
  readonly #running = new Set<Promise<void>>();

  constructor(atOnce: number, perform: Perform<Item, Result>) {
    this.#atOnce = atOnce;
    this.#perform = perform;
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ item, resolve, reject }) === 1) this.#start();
    });
  }

  /** Settles when every item that was added has its result. */
  async drain(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  #start(): void {
    if (this.#running.size >= this.#atOnce) return;
    const running = this.#run().then(() => {
      this.#running.delete(running);
      if (this.#waiting.length > 0) this.#start();
    });
    this.#running.add(running);
  }

  async #run(): Promise<void> {
    await setImmediate();
    const batch = this.#waiting.splice(0, MAX_ITEMS);
    if (batch.length === 0) return;
    try {
      const results = await this.#perform(batch.map(({ item }) => item));
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}
