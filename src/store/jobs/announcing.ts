import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Store } from '../store.ts';
import { ANNOUNCEMENT_RETRIES, type Announcer, DELIVERIES, type Stop } from './jobs.ts';

const POLL_MS = 500;
const AT_ONCE = 16;

/** How long an attempt may take before another process makes the next. */
const CLAIM_MS = 20_000;

/** Between sweeps only the inbox's last page is read. A sweep finds an item that was committed out of order. */
const SWEEP_MS = 60_000;

/** `dueAt` is when any process may next try. */
const Delivery = z.object({ attempts: z.number(), dueAt: z.number().optional() });

/**
 * See `Jobs.announce`. Each attempt is first claimed in the store, so one process makes it, and another makes the next if
 * that one dies.
 */
export function announceOpen({ requests, records }: Pick<Store, 'requests' | 'records'>, announcer: Announcer): Stop {
  const stopper = new AbortController();
  const { signal } = stopper;
  /** When to look at each item again. */
  const pending = new Map<string, number>();
  const sending = new Map<string, Promise<void>>();
  let seen = new Set<string>();
  let cursor: string | undefined;
  let sweepAt = 0;
  let failing = false;

  async function findNew(): Promise<void> {
    const sweeping = performance.now() >= sweepAt;
    const found = sweeping ? new Set<string>() : seen;
    let next = sweeping ? undefined : cursor;
    do {
      cursor = next;
      const page = await requests.list({ status: 'open', cursor });
      for (const { id } of page.items) {
        if (!seen.has(id) && !pending.has(id)) pending.set(id, 0);
        found.add(id);
      }
      next = page.next;
    } while (next !== undefined && !signal.aborted);
    seen = found;
    if (sweeping) sweepAt = performance.now() + SWEEP_MS;
  }

  /** Makes an attempt if one is due, and gives the time of the next. */
  async function attempt(id: string): Promise<number | undefined> {
    const record = await records.get(DELIVERIES, id);
    const { attempts: before, dueAt } = record ? Delivery.parse(record.value) : { attempts: 0, dueAt: 0 };
    if (dueAt === undefined) return undefined;
    // Another process may be trying now, and may soon set an earlier time.
    if (dueAt > Date.now()) return Math.min(dueAt, Date.now() + CLAIM_MS / 10);
    const item = await requests.get(id);
    if (item?.status !== 'open') return undefined;
    const attempts = before + 1;
    const revision = record?.revision ?? 0;
    const claim = { attempts, dueAt: Date.now() + CLAIM_MS };
    if (!(await records.put(DELIVERIES, id, claim, { revision, stream: item.conversationId }))) return 0;

    const isLast = attempts > ANNOUNCEMENT_RETRIES.count;
    const isOver = (await announcer.run(id, { number: attempts, isLast })) || isLast;
    const next = isOver ? undefined : Date.now() + Math.min(2 ** attempts, ANNOUNCEMENT_RETRIES.longestSeconds) * 1000;
    await records.put(DELIVERIES, id, { attempts, dueAt: next }, { revision: revision + 1 });
    return next;
  }

  function report(error: unknown): void {
    if (!failing) announcer.onError(error);
    failing = true;
  }

  function sendDue(): void {
    for (const [id, dueAt] of pending) {
      if (sending.size >= AT_ONCE || signal.aborted) return;
      if (dueAt > Date.now() || sending.has(id)) continue;
      const sent = attempt(id)
        .catch((error) => {
          report(error);
          return 0;
        })
        .then((next) => {
          if (next === undefined) pending.delete(id);
          else pending.set(id, Math.max(next, Date.now() + POLL_MS));
          sending.delete(id);
          setImmediate(sendDue);
        });
      sending.set(id, sent);
    }
  }

  async function keepLooking(): Promise<void> {
    while (!signal.aborted) {
      try {
        await findNew();
        failing = false;
        sendDue();
      } catch (error) {
        report(error);
      }
      await sleep(POLL_MS, undefined, { signal, ref: false }).catch(() => {});
    }
    await Promise.all(sending.values());
  }

  const looking = keepLooking();
  return () => {
    stopper.abort();
    return looking;
  };
}
