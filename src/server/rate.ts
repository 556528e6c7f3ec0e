import { Refusal } from './problems.ts';

const MINUTE_MS = 60_000;

/** Past this many callers in a minute, the counts of the quietest are forgotten. */
const MAX_CALLERS = 100_000;

interface Bucket {
  readonly left: number;
  readonly at: number;
}

/** Counts a caller's request, or throws a 429. A minute's allowance may be used at once, and comes back evenly. */
export type RateLimit = (caller: string, perMinute: number) => void;

/** Token buckets. One that is untouched for a minute is full, so only the last two minutes' are kept. */
export function createRateLimit(now: () => number = () => performance.now()): RateLimit {
  let recent = new Map<string, Bucket>();
  let older = new Map<string, Bucket>();
  let since = now();
  return (caller, perMinute) => {
    const at = now();
    if (at - since >= MINUTE_MS || recent.size >= MAX_CALLERS) [older, recent, since] = [recent, new Map(), at];
    const bucket = recent.get(caller) ?? older.get(caller) ?? { left: perMinute, at };
    const left = Math.min(perMinute, bucket.left + ((at - bucket.at) * perMinute) / MINUTE_MS);
    recent.set(caller, { left: left >= 1 ? left - 1 : left, at });
    if (left >= 1) return;
    const seconds = Math.ceil(((1 - left) * 60) / perMinute);
    throw new Refusal('too-many', `The limit is ${perMinute} requests a minute. Try again in ${seconds} s.`, {
      'retry-after': String(seconds),
    });
  };
}
