import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto';
import { isList, isObject, type Json, type JsonObject, mapStrings } from '../json.ts';
import { HANDLES, handleFor } from '../secrets/handles.ts';
import type { Store } from '../store/store.ts';
import { maskSecrets } from '../values/secrets.ts';
import { Expiring } from './expiring.ts';

const COLLECTION = 'secrets';
const HELD = { ms: 30 * 60_000, conversations: 20_000, each: 100 };

/** A call's arguments with their secrets put back, and a way to take those secrets out of its result. */
export interface Revealed {
  readonly args: JsonObject;
  readonly scrub: (value: Json) => Json;
}

/** Holds the secrets that customers type, so that only their handles are ever saved. */
export interface Vault {
  /** The text with handles for its secrets. `source` names the message, so that a repeat of it gets the same handles. */
  mask(conversation: string, source: string, text: string, expectingCode: boolean): string;
  /** Lets other processes of a cluster reveal the secrets in this text. */
  share(conversation: string, text: string): Promise<void> | undefined;
  /** `undefined` when a secret in the arguments is no longer held. */
  reveal(conversation: string, args: JsonObject): Promise<Revealed | undefined>;
  /** Deletes the shared copies of the secrets in this text. */
  unshare(conversation: string, text: string): Promise<void> | undefined;
  /** Drops the secrets in this text, which have turned out to be none. */
  discard(conversation: string, text: string): void;
  forget(conversation: string): void;
  close(): void;
}

function handlesIn(text: string): string[] {
  return [...new Set(text.match(HANDLES))];
}

function tagOf(source: string, index: number): string {
  const bytes = createHash('sha256').update(`${index} ${source}`).digest().subarray(0, 7);
  return String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26)));
}

function swapDigits(text: string, secrets: Iterable<readonly [string, string]>): string {
  let swapped = text;
  for (const [handle, digits] of secrets) {
    // A tool may give a long secret back in groups, as card numbers are printed.
    const written = digits.length > 4 ? [...digits].join('[ -]?') : digits;
    if (swapped.replace(/[ -]/g, '').includes(digits))
      swapped = swapped.replace(new RegExp(`(?<![\\d⟦:]|\\d[.,-])${written}(?![.,-]?\\d)`, 'g'), handle);
  }
  return swapped;
}

function scrubbed(value: Json, secrets: ReadonlyMap<string, string>): Json {
  if (typeof value === 'string') return swapDigits(value, secrets);
  if (typeof value === 'number')
    return [...secrets].find(([, digits]) => digits.length > 3 && digits === String(value))?.[0] ?? value;
  if (isList(value)) return value.map((item) => scrubbed(item, secrets));
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scrubbed(item, secrets)]))
    : value;
}

/** AES-256-GCM, bound to the record's name so that a sealed secret cannot be moved to another conversation. */
function sealer(passphrase: string) {
  const key = Buffer.from(hkdfSync('sha256', passphrase, 'heddle', COLLECTION, 32));
  return {
    seal(name: string, digits: string): string {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(name));
      const body = Buffer.concat([cipher.update(digits), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
    },
    open(name: string, sealed: unknown): string | undefined {
      try {
        const bytes = Buffer.from(String(sealed), 'base64');
        const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12), { authTagLength: 16 });
        decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(12, 28));
        return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
      } catch {
        // Absent, or sealed under another key: the customer is asked again.
        return undefined;
      }
    },
  };
}

/** Secrets stay in memory. On PostgreSQL with HEDDLE_SECRET_KEY set, they are also stored encrypted until they are used. */
export function createVault(store: Store): Vault {
  const held = new Expiring<Map<string, string>>(HELD.ms, HELD.conversations);
  const passphrase = store.dialect === 'postgres' ? process.env.HEDDLE_SECRET_KEY : undefined;
  const seals = passphrase ? sealer(passphrase) : undefined;
  const eachShared = (conversation: string, text: string, act: (name: string, handle: string) => unknown) =>
    seals && text.includes('⟦')
      ? Promise.all(handlesIn(text).map((handle) => act(`${conversation} ${handle}`, handle))).then(() => {})
      : undefined;

  return {
    mask(conversation, source, text, expectingCode) {
      const secrets = held.get(conversation) ?? new Map<string, string>();
      let count = 0;
      // Nobody may write a handle themselves.
      const masked = maskSecrets(
        text.replace(/[⟦⟧]/g, (bracket) => (bracket === '⟦' ? '[' : ']')),
        {
          expectingCode,
          handle(kind, digits) {
            const handle = handleFor(kind, digits, tagOf(source, count++));
            if (!secrets.has(handle)) secrets.set(handle, digits);
            return handle;
          },
        },
      );
      for (const handle of secrets.keys()) if (secrets.size > HELD.each) secrets.delete(handle);
      if (count > 0) held.set(conversation, secrets);
      // A code is still a secret when it is typed again. Short ones are too like amounts to tell.
      return swapDigits(
        masked,
        [...secrets].filter(([, digits]) => digits.length > 4),
      );
    },
    share: (conversation, text) =>
      eachShared(conversation, text, (name, handle) => {
        const digits = held.get(conversation)?.get(handle);
        return digits && store.records.put(COLLECTION, name, seals?.seal(name, digits), { stream: conversation });
      }),
    unshare: (conversation, text) => eachShared(conversation, text, (name) => store.records.delete(COLLECTION, name)),
    async reveal(conversation, args) {
      const secrets = new Map<string, string>();
      for (const handle of handlesIn(JSON.stringify(args))) {
        const name = `${conversation} ${handle}`;
        const digits =
          held.get(conversation)?.get(handle) ?? seals?.open(name, (await store.records.get(COLLECTION, name))?.value);
        if (digits === undefined) return undefined;
        secrets.set(handle, digits);
      }
      if (secrets.size === 0) return { args, scrub: (value) => value };
      held.set(conversation, new Map([...(held.get(conversation) ?? []), ...secrets]));
      const reveal = (text: string) => text.replace(HANDLES, (handle) => secrets.get(handle) ?? handle);
      const entries = Object.entries(args).map(([name, value]) => [name, mapStrings(value, reveal)]);
      return { args: Object.fromEntries(entries), scrub: (value) => scrubbed(value, secrets) };
    },
    discard(conversation, text) {
      for (const handle of handlesIn(text)) held.get(conversation)?.delete(handle);
      eachShared(conversation, text, (name) => store.records.delete(COLLECTION, name))?.catch(() => {});
    },
    forget: (conversation) => held.delete(conversation),
    close: () => held.close(),
  };
}
