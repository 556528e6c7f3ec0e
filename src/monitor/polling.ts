import { messageOf } from '../errors.ts';
import type { Store } from '../store/store.ts';

/** A store, or what has one, such as a Heddle. */
export type StoreSource = Store | { readonly store: Store };

/** How often to look at the store, and who is told of faults. By default they are printed as warnings. */
export interface PollOptions {
  readonly everyMs?: number | undefined;
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** Work that repeats in the background. It does not keep the process alive. */
export interface Watcher {
  /** Looks now. Rejects if that fails. */
  check(): Promise<void>;
  /** Stops, after any look that is under way. */
  stop(): Promise<void>;
}

const EVERY_MS = 5000;

/** The store of a source. */
export function storeOf(source: StoreSource): Store {
  return 'store' in source ? source.store : source;
}

/** Runs `look` again and again, never twice at once. */
export function poll(look: () => Promise<void>, { everyMs = EVERY_MS, onError }: PollOptions): Watcher {
  const report = onError ?? ((error) => process.emitWarning(messageOf(error), 'HeddleMonitorWarning'));
  let looking: Promise<void> = Promise.resolve();
  let stopped = false;
  const check = () => {
    looking = looking.then(look, look);
    return looking;
  };
  const timer = setTimeout(async () => {
    await check().catch(report);
    if (!stopped) timer.refresh();
  }, everyMs).unref();
  return {
    check,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await looking.catch(() => {});
    },
  };
}
