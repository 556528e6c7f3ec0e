import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Visits each item, and lets the event loop run whenever the work has held it for a while. */
export async function paced<T>(items: Iterable<T>, visit: (item: T, at: number) => void): Promise<void> {
  let since = performance.now();
  let at = 0;
  for (const item of items) {
    visit(item, at++);
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
