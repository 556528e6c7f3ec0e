import { hash as digest, randomBytes, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { HeddleError } from '../errors.ts';
import { everyItem } from '../store/paging.ts';
import type { Page, Paging, Store } from '../store/store.ts';
import { KeyInfo, type KeyRequest, type NewKey } from './schemas.ts';

/** Who a request comes from. */
export type Caller =
  | { readonly role: 'operator' }
  | { readonly role: 'agent' }
  | ({ readonly role: 'expert' } & Pick<KeyInfo, 'id' | 'name' | 'teams'>)
  /** `origin` stands for the address that started the conversation, if it did so with no key. */
  | { readonly role: 'customer'; readonly conversation: string; readonly origin?: string | undefined }
  | { readonly role: 'anonymous'; readonly address?: string };

const TOKENS = 'tokens';
const KEYS = 'keys';

/** A token or a person's key names its record, so that the secret itself is never searched for. */
const ISSUED = /^(hct|hek)_([\w-]{1,200})_[\da-f]{48}$/;

const StoredToken = z.object({ hash: z.string(), origin: z.string().optional() });
const StoredKey = KeyInfo.extend({ hash: z.string() });

const secret = () => randomBytes(24).toString('hex');

/** Secrets here are long and random, so a slow hash would add nothing. */
const hashOf = (text: string) => digest('sha256', text);

function sameHash(a: string, b: string): boolean {
  return a.length === b.length && timingSafeEqual(Buffer.from(a), Buffer.from(b));
}

/** A key for an operator who has set none. */
export function newOperatorKey(): string {
  return `hok_${secret()}`;
}

/** A conversation's token, and the record that makes it valid. A `seed` is at least 48 secret hexadecimal digits. */
export function newToken(
  conversation: string,
  { origin, seed = secret() }: { origin?: string | undefined; seed?: string } = {},
) {
  const token = `hct_${conversation}_${seed.slice(0, 48)}`;
  return { token, record: { collection: TOKENS, key: conversation, value: { hash: hashOf(token), origin } } };
}

/** Gives a conversation a token, in place of any that it had. It is deleted with the conversation. */
export async function issueToken(store: Store, conversation: string): Promise<string> {
  const { token, record } = newToken(conversation);
  await store.records.put(TOKENS, conversation, record.value, { stream: conversation });
  return token;
}

/** Makes a key with which one person can use the inbox of their teams. */
export async function createKey(store: Store, { name, teams }: KeyRequest, now: number): Promise<NewKey> {
  // Claims and chats with the assistant go by name.
  const isSame = (other: string) => other.toLowerCase() === name.toLowerCase();
  if (isSame('operator')) throw new HeddleError('"operator" is the name of the operator’s own key. Pick another.');
  for await (const other of everyItem((cursor) => listKeys(store, { cursor }))) {
    if (isSame(other.name))
      throw new HeddleError(`${other.name} already has a key. Revoke it first, or use another name.`, 'conflict');
  }
  const id = `k${randomBytes(5).toString('hex')}`;
  const key = `hek_${id}_${secret()}`;
  const info = { id, name, teams: [...new Set(teams)], createdAt: new Date(now).toISOString() };
  await store.records.put(KEYS, id, { ...info, hash: hashOf(key) });
  return { ...info, key };
}

/** People's keys, without their secrets. */
export async function listKeys(store: Store, paging: Paging): Promise<Page<KeyInfo>> {
  const { items, next } = await store.records.list(KEYS, paging);
  return { items: items.map(({ value }) => KeyInfo.parse(value)), next };
}

/** Ends a person's key at once, on every process. */
export async function revokeKey(store: Store, id: string): Promise<void> {
  if (await store.records.delete(KEYS, id)) return;
  throw new HeddleError('There is no key with that id. `heddle inbox keys list` shows those there are.', 'not-found');
}

/** Finds whose a bearer token is. It gives `undefined` for one that is nobody's. */
export function createIdentifier(
  store: Store,
  { apiKey, proxyKey }: { readonly apiKey: string; readonly proxyKey?: string },
): (bearer: string) => Promise<Caller | undefined> {
  const [operatorHash, agentHash] = [hashOf(apiKey), proxyKey && hashOf(proxyKey)];
  return async (bearer) => {
    const hash = hashOf(bearer);
    if (sameHash(hash, operatorHash)) return { role: 'operator' };
    if (agentHash && sameHash(hash, agentHash)) return { role: 'agent' };
    const [, kind, id] = ISSUED.exec(bearer) ?? [];
    if (id === undefined) return undefined;
    if (kind === 'hct') {
      const { data } = StoredToken.safeParse((await store.records.get(TOKENS, id))?.value);
      return data && sameHash(hash, data.hash)
        ? { role: 'customer', conversation: id, origin: data.origin }
        : undefined;
    }
    const { data } = StoredKey.safeParse((await store.records.get(KEYS, id))?.value);
    return data && sameHash(hash, data.hash) ? { role: 'expert', id, name: data.name, teams: data.teams } : undefined;
  };
}
