import { createHash, createHmac } from 'node:crypto';
import type { Input } from '../conversation/inputs.ts';
import { HeddleError } from '../errors.ts';
import { newConversationId, startConversation } from '../runtime/heddle.ts';
import { openState } from '../runtime/snapshots.ts';
import { withFittedCustomer } from '../tools/customer-id.ts';
import { type Caller, issueToken, newToken } from './credentials.ts';
import { Refusal } from './problems.ts';
import type { Site } from './route.ts';
import type { Started, StartRequest } from './schemas.ts';

/** For each conversation that was started with an `Idempotency-Key`, a digest of the request. */
const STARTS = 'starts';

/** For each customer whose site starts with `resume`, their latest conversation. */
const RESUMABLE = 'resumable';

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

/** The open conversation of a customer whom the site has signed in, or else a new one. Every tab gets the same token. */
async function resumeOrStart(site: Site, options: StartRequest): Promise<Started> {
  const { runtime, heddle, settings } = site;
  const { store, driver, project } = runtime;
  if (!options.verified || options.customerId === undefined)
    throw new Refusal('invalid', '`resume` is for a signed-in customer. Send `customerId` and `verified: true` too.');
  const customer = keyed(settings.apiKey, `customer ${options.customerId}`);
  const tokenFor = (id: string) => newToken(id, { seed: keyed(settings.apiKey, `resume ${customer} ${id}`) });

  const last = (await store.records.get(RESUMABLE, customer))?.value;
  // A conversation whose token was replaced is not given out again.
  if (typeof last === 'string' && (await site.identify(tokenFor(last).token))) {
    const body: Input = { type: 'present', at: project.settings.now() };
    await (await driver.submit(last, { body })).worked;
    const snapshot = await store.snapshot(last);
    const state = snapshot && (await openState(runtime, snapshot));
    if (state?.identity.status === 'verified')
      return { id: last, token: tokenFor(last).token, reply: await (await heddle.resume(last)).latest() };
  }
  const id = newConversationId();
  const { token, record } = tokenFor(id);
  const conversation = await startConversation(runtime, options, { id, records: [record] });
  await store.records.put(RESUMABLE, customer, id, { stream: id });
  return { id, token, reply: await conversation.latest() };
}

/** Starts a conversation, and saves its token with it. With a key, repeating the request gives the same conversation. */
export async function start(site: Site, caller: Caller, body: StartRequest, key: string | undefined): Promise<Started> {
  const { runtime, heddle, settings } = site;
  const { store } = runtime;
  const { resume, ...options } = withFittedCustomer(runtime.project.signatures, body);
  if (resume) return resumeOrStart(site, options);
  const address = caller.role === 'anonymous' ? caller.address : undefined;
  // The address itself is not stored.
  const inherited = caller.role === 'customer' ? caller.origin : undefined;
  const origin = address === undefined ? inherited : keyed(settings.apiKey, address).slice(0, 16);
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
