import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { InboxItem } from '../conversation/request.ts';
import { messageOf } from '../errors.ts';
import type { Site } from './route.ts';
import type { WebhookSettings } from './settings.ts';

const COLLECTION = 'deliveries';
const POLL_MS = 500;
const TIMEOUT_MS = 10_000;
const AT_ONCE = 16;

/** Between sweeps only the inbox's last page is read. A sweep finds an item that was committed out of order. */
const SWEEP_MS = 60_000;

/** The pause after each failed attempt, in seconds. They add up to about a day. */
const RETRY_SECONDS = [1, 5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 28_800];

/** `dueAt` is when any process may next try. It is absent once the item is delivered or given up. */
const Delivery = z.object({ attempts: z.number(), dueAt: z.number().optional() });

/** The signature of the Standard Webhooks specification. */
export function signatureOf(secret: string, id: string, timestamp: string, body: string): string {
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}

/** Gives the reason if it failed. The summary and the context stay behind the inbox's keys. */
async function post({ url, secret }: WebhookSettings, item: InboxItem): Promise<string | undefined> {
  const { id, conversationId, kind, team, question, type, deadline, createdAt } = item;
  const data = { id, conversationId, kind, team, question, type, deadline };
  const body = JSON.stringify({ type: 'request.opened', timestamp: createdAt, data });
  const messageId = `msg_${Buffer.from(id).toString('base64url')}`;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'content-type': 'application/json',
    'webhook-id': messageId,
    'webhook-timestamp': timestamp,
    'webhook-signature': signatureOf(secret, messageId, timestamp, body),
  };
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    return response.ok ? undefined : `It answered ${response.status}.`;
  } catch (error) {
    return messageOf((error instanceof Error && error.cause) || error);
  }
}

/**
 * Announces every open item of the inbox, whichever process made it, until the server closes. Each attempt is first
 * claimed in the store, so one process makes it, and another makes the next if that one dies.
 */
export async function announceItems({ runtime, log, metrics, closing }: Site, webhook: WebhookSettings): Promise<void> {
  const { requests, records } = runtime.store;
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
      const page = await requests.list({ status: 'open', teams: webhook.teams, cursor });
      for (const { id } of page.items) {
        if (!seen.has(id) && !pending.has(id)) pending.set(id, 0);
        found.add(id);
      }
      next = page.next;
    } while (next !== undefined && !closing.aborted);
    seen = found;
    if (sweeping) sweepAt = performance.now() + SWEEP_MS;
  }

  /** Makes an attempt if one is due, and gives the time of the next. */
  async function attempt(id: string): Promise<number | undefined> {
    const record = await records.get(COLLECTION, id);
    const { attempts: before, dueAt } = record ? Delivery.parse(record.value) : { attempts: 0, dueAt: 0 };
    if (dueAt === undefined) return undefined;
    // Another process may be trying now, and may soon set an earlier time.
    if (dueAt > Date.now()) return Math.min(dueAt, Date.now() + TIMEOUT_MS / 5);
    const item = await requests.get(id);
    if (item?.status !== 'open') return undefined;
    const attempts = before + 1;
    const revision = record?.revision ?? 0;
    const claim = { attempts, dueAt: Date.now() + 2 * TIMEOUT_MS };
    if (!(await records.put(COLLECTION, id, claim, { revision, stream: item.conversationId }))) return 0;

    const error = await post(webhook, item);
    const pause = error === undefined ? undefined : RETRY_SECONDS[before];
    const next = pause === undefined ? undefined : Date.now() + pause * 1000;
    await records.put(COLLECTION, id, { attempts, dueAt: next }, { revision: revision + 1 });
    metrics.deliveries.inc({ status: error === undefined ? 'delivered' : next ? 'failed' : 'abandoned' });
    if (error === undefined) return undefined;
    const message = `The webhook was not delivered, and ${next ? `is tried again in ${pause} s` : 'is given up'}.`;
    log({ level: next ? 'warn' : 'error', message, request: id, attempts, error });
    return next;
  }

  function report(error: unknown): void {
    if (!failing) log({ level: 'warn', message: 'The webhook waits for the store.', error: messageOf(error) });
    failing = true;
  }

  function sendDue(): void {
    for (const [id, dueAt] of pending) {
      if (sending.size >= AT_ONCE || closing.aborted) return;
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

  while (!closing.aborted) {
    try {
      await findNew();
      failing = false;
      sendDue();
    } catch (error) {
      report(error);
    }
    await sleep(POLL_MS, undefined, { signal: closing, ref: false }).catch(() => {});
  }
  await Promise.all(sending.values());
}
