import { keyOf } from './sql/columns.ts';

/** How soon a commit by another process is noticed, where the database does not tell of it. */
const POLL_MS = 100;
const SLOWEST_POLL_MS = 1000;

/** A connection on which the database tells of commits. */
export interface Subscription {
  /** Has it tell of these streams from now on. */
  add(streams: readonly string[]): Promise<unknown>;
  close(): void;
}

/** Gives `undefined` where notifications do not work. `heard` gets a stream's key. Nothing is heard after `lost`. */
export type Subscribe = (
  heard: (key: string, revision: number) => void,
  lost: () => void,
) => Promise<Subscription | undefined>;

type RevisionsOf = (streams: readonly string[]) => Promise<readonly number[]>;

interface Watch {
  readonly stream: string;
  readonly listeners: Set<() => void>;
  /** Unknown at first, so the first poll always tells: a commit may have come just before it. */
  revision?: number;
  /** While this subscription lasts, the stream needs no polling. */
  coveredBy?: Subscription | undefined;
}

/**
 * The listeners of one store. Its own commits reach them at once. Those of other processes come as notifications, or
 * else through one query for all watched streams, made only while someone listens. A listener keeps the process alive.
 */
export class Signals {
  readonly #watches = new Map<string, Watch>();
  readonly #revisionsOf: RevisionsOf;
  #subscribe: Subscribe | undefined;
  #subscription: Subscription | undefined;
  #timer: NodeJS.Timeout | undefined;
  #polling = false;
  #closed = false;

  constructor(revisionsOf: RevisionsOf, subscribe?: Subscribe) {
    this.#revisionsOf = revisionsOf;
    this.#subscribe = subscribe;
  }

  watch(stream: string, listener: () => void): () => void {
    const key = keyOf(stream);
    const watch = this.#watches.get(key) ?? { stream, listeners: new Set() };
    const entry = () => listener();
    watch.listeners.add(entry);
    this.#watches.set(key, watch);
    this.#schedule(this.#subscribe ? 0 : POLL_MS);
    return () => {
      if (watch.listeners.delete(entry) && watch.listeners.size === 0) this.#watches.delete(key);
      if (this.#watches.size === 0) this.#rest();
    };
  }

  /** Tells a stream's listeners that it is at this revision, 0 meaning erased. */
  tell(stream: string, revision: number): void {
    if (this.#watches.size > 0) this.#heard(keyOf(stream), revision);
  }

  close(): void {
    this.#closed = true;
    this.#rest();
  }

  #heard(key: string, revision: number): void {
    const watch = this.#watches.get(key);
    if (!watch || (watch.revision === revision && revision === 0)) return;
    watch.revision = revision;
    if (revision === 0) {
      watch.coveredBy = undefined;
      this.#schedule(POLL_MS);
    }
    // Each in a task of its own: a listener that throws must not make a saved commit look failed.
    for (const listener of watch.listeners) queueMicrotask(() => watch.listeners.has(listener) && listener());
  }

  #rest(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#subscription?.close();
    this.#subscription = undefined;
  }

  #uncovered(): Watch[] {
    return [...this.#watches.values()].filter(({ coveredBy }) => !coveredBy || coveredBy !== this.#subscription);
  }

  #schedule(ms: number): void {
    if (!this.#closed && !this.#polling) this.#timer ??= setTimeout(() => this.#poll(), ms);
  }

  async #subscribed(): Promise<Subscription | undefined> {
    this.#subscription ??= await this.#subscribe?.(
      (key, revision) => revision !== this.#watches.get(key)?.revision && this.#heard(key, revision),
      () => {
        this.#subscription = undefined;
        this.#schedule(POLL_MS);
      },
    );
    if (!this.#subscription) this.#subscribe = undefined;
    return this.#subscription;
  }

  async #catchUp(): Promise<void> {
    // If it fails, polling serves until the next try.
    const subscription = await this.#subscribed().catch(() => undefined);
    const watches = this.#uncovered();
    const streams = watches.map(({ stream }) => stream);
    await subscription?.add(streams);
    const revisions = await this.#revisionsOf(streams);
    for (const [index, watch] of watches.entries()) {
      const revision = revisions[index] ?? 0;
      if (revision !== watch.revision) this.tell(watch.stream, revision);
      if (revision > 0) watch.coveredBy = subscription;
    }
  }

  async #poll(): Promise<void> {
    this.#timer = undefined;
    if (this.#watches.size === 0) return;
    this.#polling = true;
    const started = performance.now();
    // While the database is away there is nothing to tell. The first poll that works catches up.
    const spacing = await this.#catchUp().then(
      () => Math.max(POLL_MS, 10 * (performance.now() - started)),
      () => SLOWEST_POLL_MS,
    );
    this.#polling = false;
    if (this.#closed || this.#watches.size === 0) this.#rest();
    else if (this.#uncovered().length > 0) this.#schedule(Math.min(spacing, SLOWEST_POLL_MS));
  }
}
