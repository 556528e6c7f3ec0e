import { messageOf } from '../../errors.ts';
import type { Heddle } from '../../runtime/heddle.ts';
import type { Store } from '../../store/store.ts';

/** A store, or a Heddle for the sake of its store. */
export type StoreSource = Store | Heddle;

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
export async function storeIn(source: StoreSource): Promise<Store> {
  return 'commit' in source ? source : (await import('../../runtime/heddle.ts')).runtimeOf(source).store;
}

/** Visits the store again and again, never twice at once. */
export function poll(
  source: StoreSource,
  visit: (store: Store) => Promise<void>,
  { everyMs = EVERY_MS, onError }: PollOptions,
): Watcher {
  const report = onError ?? ((error) => process.emitWarning(messageOf(error), 'HeddleMonitorWarning'));
  const look = async () => visit(await storeIn(source));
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
