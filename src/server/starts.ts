import { createHash, createHmac } from 'node:crypto';
import { HeddleError } from '../errors.ts';
import { newConversationId, startConversation } from '../runtime/heddle.ts';
import { withFittedCustomer } from '../tools/customer-id.ts';
import { type Caller, issueToken, newToken } from './credentials.ts';
import { Refusal } from './problems.ts';
import type { Site } from './route.ts';
import type { Started, StartRequest } from './schemas.ts';

/** For each conversation that was started with an `Idempotency-Key`, a digest of the request. */
const STARTS = 'starts';

/** Whoever repeats an anonymous start gets its token, so its key has to be too long to guess. */
const KEY_LENGTH = { most: 200, leastIfAnonymous: 16 };

function checkKey(key: string, caller: Caller): void {
  const least = caller.role === 'operator' ? 1 : KEY_LENGTH.leastIfAnonymous;
  if (key.length >= least && key.length <= KEY_LENGTH.most) return;
  throw new Refusal(
    'invalid',
    `Idempotency-Key must have ${least} to ${KEY_LENGTH.most} characters. Send a random UUID.`,
  );
}

const keyed = (key: string, text: string) => createHmac('sha256', key).update(text).digest('hex');

/** Starts a conversation, and saves its token with it. With a key, repeating the request gives the same conversation. */
export async function start(site: Site, caller: Caller, body: StartRequest, key: string | undefined): Promise<Started> {
  const { runtime, heddle, settings } = site;
  const { store } = runtime;
  const options = withFittedCustomer(runtime.project.signatures, body);
  const address = caller.role === 'anonymous' ? caller.address : undefined;
  // The address itself is not stored.
  const origin = address === undefined ? undefined : keyed(settings.apiKey, address).slice(0, 16);
  if (key === undefined) {
    if (origin) site.allowance.charge(origin, '');
    const id = newConversationId();
    const { token, record } = newToken(id, { origin });
    return { id, token, reply: await (await startConversation(runtime, options, { id, records: [record] })).latest() };
  }

  checkKey(key, caller);
  // The key decides the id, and only one commit can create a conversation.
  const name = JSON.stringify([caller.role, address, key]);
  const id = newConversationId(createHash('sha256').update(name).digest('hex'));
  const { token, record } = newToken(id, { origin, seed: keyed(settings.apiKey, name) });
  const digest = keyed(key, JSON.stringify(body));
  if (!(await store.records.get(STARTS, id))) {
    if (origin) site.allowance.charge(origin, '');
    await startConversation(runtime, options, {
      id,
      records: [record, { collection: STARTS, key: id, value: digest }],
    });
  }
  if ((await store.records.get(STARTS, id))?.value !== digest)
    throw new HeddleError('This Idempotency-Key was used for a different start. Send a new key.', 'conflict');
  const reply = await (await heddle.resume(id)).latest();
  if (await site.identify(token)) return { id, token, reply };
  // The token has been replaced since, or the operator's key has.
  if (caller.role === 'operator') return { id, token: await issueToken(store, id), reply };
  throw new HeddleError(
    'The token of this start is no longer valid. Start again with a new Idempotency-Key.',
    'conflict',
  );
}
