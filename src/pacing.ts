import { setTimeout as sleep } from 'node:timers/promises';

/** Others count as talking for this long after a short text. */
const TALKING_MS = 3000;

/** However many long texts there are, none is held back for longer, so that pacing never builds a backlog of its own. */
const LONGEST_WAIT_MS = 5000;

/**
 * Gives what a text of some size has to wait for. While short ones are arriving, those larger than `long` are let in at
 * `perSecond` of their size, so that a few customers' long texts do not hold up everybody's short ones.
 */
export function createPacing(long: number, perSecond: number): (size: number) => Promise<void> | undefined {
  let lastShortAt = -Infinity;
  let nextAt = 0;
  return (size) => {
    const now = performance.now();
    if (size <= long) lastShortAt = now;
    if (size <= long || now - lastShortAt > TALKING_MS) return undefined;
    const wait = Math.min(Math.max(0, nextAt - now), LONGEST_WAIT_MS);
    nextAt = now + wait + (size * 1000) / perSecond;
    return wait > 0 ? sleep(wait) : undefined;
  };
}
