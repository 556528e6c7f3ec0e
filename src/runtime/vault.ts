import { Expiring } from '../expiring.ts';
import { type Json, own } from '../json.ts';
import { isMistyped } from '../secrets/cards.ts';
import { isDistinctive, type Known, maskEchoes } from '../secrets/echoes.ts';
import { type Found, replaceFound } from '../secrets/found.ts';
import { handleFor, handlesIn, MARKS } from '../secrets/handles.ts';
import { type Label, maskData, type Secret } from '../secrets/records.ts';
import type { Store } from '../store/store.ts';
import { createSealer, createTagger } from './sealing.ts';

const COLLECTION = 'secrets';
const HELD = { ms: 30 * 60_000, streams: 20_000, each: 1000, echoes: 20 };

/** What is known about some data beside the data itself. */
export interface About {
  readonly label?: Label;
  /** Whether something that looks like a secret is in the open already, so that hiding it now would only lose it. */
  readonly isPublic?: (secret: Secret) => boolean;
  /** The secrets that its source was given, and may repeat. */
  readonly given?: readonly Known[];
}

/** Holds each stream's secrets, so that only their handles are ever saved. */
export interface Vault {
  /** Data with handles for its secrets. This is the step that everything from outside passes. */
  conceal<Value>(stream: string, value: Value, about?: About): Value;
  /** A customer's message with handles for what was found in it. `guessed` says that it may be masked again, knowing more. */
  concealMessage(stream: string, text: string, found: readonly Found[], guessed?: boolean): string;
  /** The secrets behind the handles in a value. `undefined` when one is no longer held. */
  secretsIn(stream: string, value: Json): Promise<Known[] | undefined>;
  /** Lets other processes of a cluster have the secrets behind the handles in what is about to be stored. */
  share(stream: string, stored: unknown): Promise<unknown> | undefined;
  /** Deletes the shared copies of some secrets. */
  unshare(stream: string, secrets: readonly Known[]): Promise<unknown> | undefined;
  forget(stream: string): void;
  close(): void;
}

interface Holding {
  /** By handle, oldest first. */
  readonly secrets: Map<string, string>;
  /** Those that are masked when the customer types them again. A tool's are not: that would let a customer test guesses. */
  readonly typed: Map<string, string>;
  /** Those that are masked wherever they turn up. */
  readonly distinctive: Map<string, string>;
  /** Numbers that pass for a card's, and were named as an order's or the like. */
  readonly spared: Map<string, true>;
  readonly unshared: Set<string>;
}

function keep<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  if (map.set(key, value).size > most) map.delete(map.keys().next().value ?? key);
}

function marksOf({ kind, value, written }: Secret): string {
  if (typeof written === 'number') return MARKS.number;
  if (kind !== 'card') return '';
  return (own(MARKS, /\D/.exec(written ?? '')?.[0] ?? '') ?? '') + (isMistyped(value) ? MARKS.mistyped : '');
}

/** Secrets stay in memory. On PostgreSQL with HEDDLE_SECRET_KEY set, they are also stored encrypted until they are used. */
export function createVault(store: Store): Vault {
  const held = new Expiring<Holding>(HELD.ms, HELD.streams);
  const passphrase = process.env.HEDDLE_SECRET_KEY;
  const sealer = passphrase && store.dialect === 'postgres' ? createSealer(passphrase) : undefined;
  const tagFor = createTagger(passphrase);

  function holdingOf(stream: string): Holding {
    const holding = held.get(stream) ?? {
      secrets: new Map(),
      typed: new Map(),
      distinctive: new Map(),
      spared: new Map(),
      unshared: new Set(),
    };
    held.set(stream, holding);
    return holding;
  }

  function hold(stream: string, secret: Secret, guessed = false): string {
    const { kind, value, written = value } = secret;
    const { secrets, distinctive, unshared } = holdingOf(stream);
    const handle = handleFor(kind, value, tagFor(stream, value) + marksOf(secret));
    keep(secrets, handle, String(written), HELD.each);
    if (!guessed && typeof written === 'string' && isDistinctive(value)) keep(distinctive, handle, value, HELD.echoes);
    if (sealer) unshared.add(handle);
    return handle;
  }

  function conceal<Value>(stream: string, value: Value, { label, isPublic, given = [] }: About = {}): Value {
    if (typeof value === 'boolean' || value === undefined || value === null) return value;
    const distinctive = held.get(stream)?.distinctive;
    const echoes = distinctive?.size ? [...given, ...distinctive] : given;
    const spare = (digits: string) => keep(holdingOf(stream).spared, digits, true, HELD.each);
    const replace = (secret: Secret) => {
      if (secret.kind === 'card' && held.get(stream)?.spared.has(secret.value)) return undefined;
      if (!isPublic?.(secret)) return hold(stream, secret);
      if (secret.kind === 'card') spare(secret.value);
      return undefined;
    };
    const known = echoes.length > 0 ? (text: string) => maskEchoes(text, echoes) : undefined;
    // What is stored is JSON, and masking keeps its shape: only a text or a number that is a secret becomes a handle.
    return maskData(value as Json, { replace, spare, known }, label) as Value;
  }

  return {
    conceal,
    concealMessage(stream, text, found, guessed = false) {
      const masked = replaceFound(text, found, ({ kind, value }) => {
        const handle = hold(stream, { kind, value }, guessed);
        const { typed, spared } = holdingOf(stream);
        if (!guessed) spared.delete(value);
        // Short codes are too like amounts, and plain words too like talk, to be told when they come again.
        if (!guessed && /^\d{5,}$/.test(value)) keep(typed, handle, value, HELD.echoes);
        return handle;
      });
      const typed = held.get(stream)?.typed;
      // A number that was left in the message is no card's, wherever it goes from here.
      const isPublic = ({ kind }: Pick<Found, 'kind'>) => kind === 'card';
      return conceal(stream, typed?.size ? maskEchoes(masked, [...typed]) : masked, { isPublic });
    },
    async secretsIn(stream, value) {
      const secrets: Known[] = [];
      for (const handle of handlesIn(value)) {
        const name = `${stream} ${handle}`;
        const secret =
          held.get(stream)?.secrets.get(handle) ??
          sealer?.open(name, (await store.records.get(COLLECTION, name))?.value);
        if (secret === undefined) return undefined;
        keep(holdingOf(stream).secrets, handle, secret, HELD.each);
        secrets.push([handle, secret]);
      }
      return secrets;
    },
    share(stream, stored) {
      const holding = sealer && held.get(stream);
      if (!sealer || !holding?.unshared.size) return undefined;
      const sealing = handlesIn(stored).map(async (handle) => {
        const [name, secret] = [`${stream} ${handle}`, holding.secrets.get(handle)];
        if (secret === undefined || !holding.unshared.has(handle)) return;
        await store.records.put(COLLECTION, name, sealer.seal(name, secret), { stream });
        holding.unshared.delete(handle);
      });
      return Promise.all(sealing);
    },
    unshare: (stream, secrets) =>
      sealer && Promise.all(secrets.map(([handle]) => store.records.delete(COLLECTION, `${stream} ${handle}`))),
    forget: (stream) => held.delete(stream),
    close: () => held.close(),
  };
}
