import { createHash } from 'node:crypto';
import type { Situation } from '../../src/conversation/commands.ts';
import type { Json } from '../../src/json.ts';

/** What a message should come to. */
export type Expected =
  /** Each of these fields gets this value, as an answer or a correction. */
  | { readonly kind: 'values'; readonly values: Readonly<Record<string, Json>> }
  | { readonly kind: 'consent' }
  /** Anything but consent. */
  | { readonly kind: 'no-consent' };

/** One message in its situation. `text` is as the customer wrote it, so secrets still have to be masked. */
export interface Case {
  readonly id: string;
  readonly set: string;
  /** The value type, or the kind of reply. */
  readonly type: string;
  /** The readers were developed on one half of each set. Of the other, only totals were looked at. */
  readonly half: 'development' | 'held-out';
  readonly text: string;
  readonly situation: Situation;
  readonly expected: Expected;
}

/** The half that a customer or an utterance belongs to. */
export function halfOf(key: string | number): Case['half'] {
  return createHash('sha256').update(String(key)).digest().readUInt8(0) % 2 === 0 ? 'development' : 'held-out';
}

/** A situation in American English at nine in the morning of a day, with nothing asked or given. */
export function situationOn(day: string, currency = 'USD'): Situation {
  const setting = { locale: 'en-US', timeZone: 'UTC', currency, now: Date.parse(`${day}T09:00:00Z`) };
  return { asking: [], confirming: false, given: [], later: [], setting, types: {} };
}
