import type { LogEvent } from '../conversation/log.ts';
import type { Runtime } from './runtime.ts';

const PAGE = 500;

/** Where to follow a stream from, and until when. */
export interface Following {
  /** The sequence number of the last event that is not wanted. 0 unless given. */
  readonly after?: number;
  readonly signal?: AbortSignal;
}

/** A stream's events, those stored and then those to come, until the caller stops, the stream is erased or Heddle closes. */
export function follow(
  { store, closing }: Runtime,
  stream: string,
  { after = 0, signal }: Following = {},
): AsyncIterableIterator<LogEvent> {
  const left = new AbortController();
  const stops = [closing, left.signal, ...(signal ? [signal] : [])];
  const stopped = () => stops.some((each) => each.aborted);

  async function* events(): AsyncGenerator<LogEvent> {
    let last = after;
    let changed = false;
    let wake = () => {};
    const notice = () => {
      changed = true;
      wake();
    };
    const unwatch = store.watch(stream, notice);
    for (const stop of stops) stop.addEventListener('abort', notice);
    try {
      while (!stopped()) {
        changed = false;
        const page = await store.events(stream, { after: last, limit: PAGE });
        last = page.at(-1)?.sequence ?? last;
        yield* page;
        if (page.length === PAGE || changed || stopped()) continue;
        if (page.length === 0 && !(await store.snapshot(stream))) return;
        if (!changed) {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      }
    } catch (error) {
      if (!stopped()) throw error;
    } finally {
      unwatch();
      for (const stop of stops) stop.removeEventListener('abort', notice);
    }
  }

  const generator = events();
  const iterator: AsyncIterableIterator<LogEvent> = {
    [Symbol.asyncIterator]: () => iterator,
    next: () => generator.next(),
    // A generator that is waiting would hear of `return` only with the next event.
    return() {
      left.abort();
      return generator.return(undefined);
    },
  };
  return iterator;
}
