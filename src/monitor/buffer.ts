import { randomUUID } from 'node:crypto';
import { HeddleError, isHeddleError } from '../errors.ts';
import { describeIssues } from '../files/shape.ts';
import type { Store } from '../store/store.ts';
import { appendEntries } from './journal.ts';
import { type Entry, EntrySchema } from './recording.ts';

/** The most entries that may wait for the store. Later ones are dropped, and the loss is reported. */
const MAX_WAITING = 200_000;
/** The most characters of message text that may wait. */
const MAX_WAITING_TEXT = 100_000_000;
/** How long entries gather before they are written. */
const DELAY_MS = 100;
/** How long after a failed write the next is tried, if nothing is added meanwhile. */
const RETRY_MS = 5000;
/** Entries to a commit. Between commits the agents get the thread back. */
const BATCH = 250;

const lengthOf = (entry: Entry) =>
  ('text' in entry ? String(entry.text).length : 0) + ((entry.type === 'output' && entry.context?.length) || 0);

/** Holds entries in memory and writes them in batches, so that an agent never waits for the store. */
export class EntryBuffer {
  readonly #store: () => Promise<Store>;
  readonly #report: (error: unknown) => void;
  readonly #waiting = new Map<string, Entry[]>();
  /** The batch of each run that is being written, or whose write failed. */
  readonly #begun = new Map<string, { readonly id: string; readonly size: number }>();
  #entries = 0;
  #text = 0;
  #dropped = 0;
  #timer: NodeJS.Timeout | undefined;
  #retry: NodeJS.Timeout | undefined;
  #closed = false;
  #writing: Promise<void> = Promise.resolve();

  constructor(store: () => Promise<Store>, report: (error: unknown) => void) {
    this.#store = store;
    this.#report = report;
  }

  add(run: string, entry: Entry): void {
    if (this.#closed) return;
    // The timer keeps the process alive, so a script that simply ends loses nothing.
    this.#timer ??= setTimeout(() => this.#flushUnasked(), DELAY_MS);
    if (this.#entries >= MAX_WAITING || this.#text >= MAX_WAITING_TEXT) {
      this.#dropped++;
      return;
    }
    this.#entries++;
    this.#text += lengthOf(entry);
    const entries = this.#waiting.get(run);
    if (entries) entries.push(entry);
    else this.#waiting.set(run, [entry]);
  }

  /** Writes all that was added so far. If the store fails, this rejects and the entries wait for the next write. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    clearTimeout(this.#retry);
    this.#timer = undefined;
    const write = () => this.#write();
    this.#writing = this.#writing.then(write, write);
    return this.#writing;
  }

  /** Takes no more entries, and writes those that wait. */
  close(): Promise<void> {
    this.#closed = true;
    return this.flush();
  }

  #flushUnasked(): void {
    this.flush().catch((error) => {
      this.#report(error);
      clearTimeout(this.#retry);
      if (!this.#closed) this.#retry = setTimeout(() => this.#flushUnasked(), RETRY_MS).unref();
    });
  }

  async #write(): Promise<void> {
    if (this.#dropped > 0) {
      this.#report(new HeddleError(`${this.#dropped} entries were dropped: the store did not keep up.`, 'too-large'));
      this.#dropped = 0;
    }
    const faults: unknown[] = [];
    for (const [run, entries] of [...this.#waiting]) {
      await this.#writeRun(await this.#store(), run, entries).catch((error) => faults.push(error));
    }
    if (faults.length > 0) throw faults[0];
  }

  async #writeRun(store: Store, run: string, entries: Entry[]): Promise<void> {
    for (let left = entries.length; left > 0; ) {
      const { id, size } = this.#begun.get(run) ?? { id: randomUUID().slice(-12), size: Math.min(left, BATCH) };
      this.#begun.set(run, { id, size });
      const batch = entries.slice(0, size);
      const valid = batch.flatMap((entry) => this.#checked(entry));
      try {
        if (valid.length > 0) await appendEntries(store, run, valid, id);
      } catch (error) {
        // Only a run whose id belongs to something else can never be written.
        if (!isHeddleError(error) || error.code !== 'conflict') throw error;
        this.#report(error);
      }
      this.#begun.delete(run);
      entries.splice(0, size);
      left -= size;
      this.#entries -= size;
      for (const entry of batch) this.#text -= lengthOf(entry);
      if (entries.length === 0) this.#waiting.delete(run);
      await new Promise((resolve) => setImmediate(resolve));
    }
  }

  #checked(entry: Entry): Entry[] {
    const { data, error } = EntrySchema.safeParse(entry);
    if (error) this.#report(new HeddleError(`An entry was not recorded: ${describeIssues(error.issues)}.`));
    return data ? [data] : [];
  }
}
