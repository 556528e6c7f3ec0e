import type { Store } from './store.ts';

/** How soon a commit by another process is noticed. */
const POLL_MS = 100;
const SLOWEST_POLL_MS = 1000;

/** Calls `listener` after each commit to a stream by any process, and now and then needlessly. Returns how to stop. */
export function watchStream(store: Store, stream: string, listener: () => void): () => void {
  return store.watch(stream, listener);
}

interface Watch {
  readonly listeners: Set<() => void>;
  /** Unknown at first, so the first poll always tells: a commit may have come just before it. */
  revision?: number;
}

/**
 * The listeners of one store. Its own commits reach them at once, and those of other processes through one query for
 * all watched streams, made only while someone listens. A listener keeps the process alive.
 */
export class Signals {
  readonly #watches = new Map<string, Watch>();
  readonly #revisionsOf: (streams: readonly string[]) => Promise<readonly number[]>;
  #timer: NodeJS.Timeout | undefined;
  #polling = false;
  #closed = false;

  constructor(revisionsOf: (streams: readonly string[]) => Promise<readonly number[]>) {
    this.#revisionsOf = revisionsOf;
  }

  watch(stream: string, listener: () => void): () => void {
    const watch = this.#watches.get(stream) ?? { listeners: new Set() };
    const entry = () => listener();
    watch.listeners.add(entry);
    this.#watches.set(stream, watch);
    this.#schedule(POLL_MS);
    return () => {
      if (watch.listeners.delete(entry) && watch.listeners.size === 0) this.#watches.delete(stream);
      if (this.#watches.size === 0) this.#cancel();
    };
  }

  /** Tells a stream's listeners that it is at this revision, 0 meaning erased. */
  tell(stream: string, revision: number): void {
    const watch = this.#watches.get(stream);
    if (!watch) return;
    watch.revision = revision;
    // Each in a task of its own: a listener that throws must not make a saved commit look failed.
    for (const listener of watch.listeners) queueMicrotask(() => watch.listeners.has(listener) && listener());
  }

  close(): void {
    this.#closed = true;
    this.#cancel();
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(ms: number): void {
    if (this.#closed || this.#polling || this.#watches.size === 0) return;
    this.#timer ??= setTimeout(() => this.#poll(), ms);
  }

  async #poll(): Promise<void> {
    this.#timer = undefined;
    this.#polling = true;
    const started = performance.now();
    const streams = [...this.#watches.keys()];
    // While the database is away there is nothing to tell. The first poll that works catches up.
    const revisions = await this.#revisionsOf(streams).catch(() => undefined);
    for (const [index, stream] of streams.entries()) {
      const revision = revisions?.[index];
      if (revision !== undefined && revision !== this.#watches.get(stream)?.revision) this.tell(stream, revision);
    }
    this.#polling = false;
    const spacing = revisions ? Math.max(POLL_MS, 10 * (performance.now() - started)) : SLOWEST_POLL_MS;
    this.#schedule(Math.min(spacing, SLOWEST_POLL_MS));
  }
}
