import { Refusal } from './problems.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** Past this many callers in a period, the counts of the quietest are forgotten. */
const MAX_CALLERS = 100_000;

/** What a start or a turn adds to the store beside its text, and how often a text is kept: in the log, the state and a reply. */
const STORED = { bytesEach: 8000, copies: 3 };

interface Bucket {
  readonly left: number;
  readonly at: number;
}

/**
 * Token buckets: a period's allowance may be used at once, and comes back evenly. Taking from one gives 0, or else the
 * seconds to wait. One that is untouched for a period is full, so only the last two periods' are kept.
 */
function createBuckets(periodMs: number, now: () => number) {
  let recent = new Map<string, Bucket>();
  let older = new Map<string, Bucket>();
  let since = now();
  return (caller: string, allowance: number, cost: number): number => {
    const at = now();
    if (at - since >= periodMs || recent.size >= MAX_CALLERS) [older, recent, since] = [recent, new Map(), at];
    const bucket = recent.get(caller) ?? older.get(caller) ?? { left: allowance, at };
    const left = Math.min(allowance, bucket.left + ((at - bucket.at) * allowance) / periodMs);
    recent.set(caller, { left: left >= cost ? left - cost : left, at });
    return left >= cost ? 0 : Math.ceil(((cost - left) * periodMs) / 1000 / allowance);
  };
}

function tooMany(limit: string, seconds: number): Refusal {
  return new Refusal('too-many', `${limit} Try again in ${seconds} s.`, { 'retry-after': String(seconds) });
}

/** Counts a caller's request, or throws a 429. */
export type RateLimit = (caller: string, perMinute: number) => void;

/** The limits on requests a minute. */
export function createRateLimit(now: () => number = () => performance.now()): RateLimit {
  const take = createBuckets(MINUTE_MS, now);
  return (caller, perMinute) => {
    const seconds = take(caller, perMinute, 1);
    if (seconds > 0) throw tooMany(`The limit is ${perMinute} requests a minute.`, seconds);
  };
}

/** How much each address with no key may add to the store, over all the conversations that it starts. */
export interface Allowance {
  /** Counts a start or a message with this text, or throws a 429. */
  charge(origin: string, text: string): void;
}

/** The limit on stored bytes an hour. */
export function createAllowance(bytesPerHour: number): Allowance {
  const take = createBuckets(HOUR_MS, () => performance.now());
  return {
    charge(origin, text) {
      // Control characters take six bytes each in JSON.
      const bytes = STORED.bytesEach + STORED.copies * Buffer.byteLength(JSON.stringify(text));
      const seconds = take(origin, bytesPerHour, Math.min(bytes, bytesPerHour));
      if (seconds > 0) throw tooMany('Too much has been written from this address.', seconds);
    },
  };
}
