import { setTimeout as sleep } from 'node:timers/promises';
import { HeddleError } from '../errors.ts';
import type { Store } from '../store/store.ts';

const TIMEOUT_MS = 2000;

/** Anyone may ask, so all who ask within this time of a write that worked share it. */
const SHARED_MS = 1000;

/** A check that rejects unless the store takes writes. */
export function createReadiness(store: Store): () => Promise<void> {
  let checking: Promise<void> | undefined;
  let passedAt = -Infinity;
  return async () => {
    if (performance.now() - passedAt < SHARED_MS) return;
    checking ??= store
      .checkWrites()
      .then(() => {
        passedAt = performance.now();
      })
      .finally(() => {
        checking = undefined;
      });
    if ((await Promise.race([checking, sleep(TIMEOUT_MS, 'late', { ref: false })])) === 'late')
      throw new HeddleError(`The store did not take a write within ${TIMEOUT_MS} ms.`, 'unavailable');
  };
}
