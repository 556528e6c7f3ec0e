import { createHmac } from 'node:crypto';
import type { InboxItem } from '../conversation/request.ts';
import { messageOf } from '../errors.ts';
import type { Stop } from '../store/jobs/jobs.ts';
import type { Site } from './route.ts';
import type { WebhookSettings } from './settings.ts';

const TIMEOUT_MS = 10_000;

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

/** Announces every open item of the inbox, whichever process made it. One that cannot be delivered is still in the inbox. */
export function announceItems({ runtime: { store }, log, metrics }: Site, webhook: WebhookSettings): Stop {
  return store.jobs.announce({
    async run(request, { number: attempts, isLast }) {
      const item = await store.requests.get(request);
      if (!item || webhook.teams?.includes(item.team) === false) return true;
      const error = await post(webhook, item);
      metrics.deliveries.inc({ status: error === undefined ? 'delivered' : isLast ? 'abandoned' : 'failed' });
      if (error === undefined) return true;
      const message = `The webhook was not delivered, and ${isLast ? 'is given up' : 'will be tried again'}.`;
      log({ level: isLast ? 'error' : 'warn', message, request, attempts, error });
      return false;
    },
    onError: (error) => log({ level: 'warn', message: 'The webhook waits for the store.', error: messageOf(error) }),
  });
}
