import type { Failure } from './failure.ts';

/** Quick failures cost a caller little, so it takes this many in a row to leave a model alone. */
const FAILURES_IN_A_ROW = 3;
/** A failure that took this long is enough by itself, and it is the least that a caller waits for a trial. */
const SLOW_MS = 5000;
const FIRST_PAUSE_MS = 10_000;
const MAX_PAUSE_MS = 60_000;
/** A failure this old says nothing about the model any more, and may be reported again. */
const STALE_MS = 300_000;

/** Whether a request may be sent. A caller waits only `patienceMs` for a trial, which goes on without it. */
export type Admission =
  | { readonly kind: 'admitted' }
  | { readonly kind: 'trial'; readonly patienceMs: number; readonly failure: Failure }
  | { readonly kind: 'refused'; readonly failure: Failure };

/** Whether a failure is the model's, and not that of one request. One customer's message must not cut others off. */
function isOutage({ fault, status }: Failure): boolean {
  if (fault === 'rejected') return status === undefined || [401, 402, 403, 404, 429].includes(status);
  return fault === 'unreachable' || fault === 'timeout';
}

/** The circuit breaker of one model: keeps callers from waiting for one that is down, and tells the operator. */
export class Breaker {
  readonly #name: string;
  readonly #warn: (message: string) => void;
  /** When each kind of failure was last reported, and how many have come since. */
  readonly #reported = new Map<string, { readonly at: number; since: number }>();
  #open: { readonly failure: Failure; readonly at: number; readonly pauseMs: number; onTrial: boolean } | undefined;
  #isKnownDown = false;
  #failures = 0;
  #answeredAt = 0;
  #latencyMs = 0;

  constructor(name: string, warn: (message: string) => void) {
    this.#name = name;
    this.#warn = warn;
  }

  /** Why no request is sent now, if none is. */
  get refusal(): Failure | undefined {
    const open = this.#open;
    if (!open || (!open.onTrial && Date.now() >= open.at + open.pauseMs)) return undefined;
    return this.#notAsked(open.failure);
  }

  /** A trial must be followed by `answered`, `failed` or `abandoned`. */
  admit(): Admission {
    const { refusal } = this;
    if (refusal) return { kind: 'refused', failure: refusal };
    const open = this.#open;
    if (!open) return { kind: 'admitted' };
    open.onTrial = true;
    const patienceMs = Date.now() - open.at > STALE_MS ? Infinity : Math.max(SLOW_MS, 2 * this.#latencyMs);
    return { kind: 'trial', patienceMs, failure: this.#notAsked(open.failure) };
  }

  answered(ms: number): void {
    if (this.#isKnownDown) this.#warn(`The model ${this.#name} answers again.`);
    this.#isKnownDown = false;
    this.#open = undefined;
    this.#failures = 0;
    this.#answeredAt = Date.now();
    this.#latencyMs = ms;
  }

  /** A request that took `ms` has failed for good. */
  failed(failure: Failure, ms: number): void {
    if (isOutage(failure)) this.#count(failure, ms);
    else this.answered(ms);
    const isOpen = this.#open !== undefined;
    const consequence = isOpen ? ' Conversations go on without it until it answers again.' : '';
    const isTold = this.#report(`${failure.fault} ${failure.status} ${isOpen}`, failure.message + consequence);
    this.#isKnownDown ||= isTold && isOpen;
  }

  /** A trial was cancelled, so the next request is one. */
  abandoned(): void {
    if (this.#open) this.#open.onTrial = false;
  }

  #notAsked(failure: Failure): Failure {
    return { ...failure, passing: false, message: `${failure.message} It is not waited for until it answers again.` };
  }

  #count(failure: Failure, ms: number): void {
    const now = Date.now();
    const open = this.#open;
    const openFor = (pauseMs: number) => {
      this.#open = { failure, at: now, pauseMs, onTrial: false };
    };
    if (open?.onTrial) openFor(Math.min(open.pauseMs * 2, MAX_PAUSE_MS));
    // A model that answered another request meanwhile is not down.
    if (open || this.#answeredAt > now - ms) return;
    if (++this.#failures >= FAILURES_IN_A_ROW || failure.fault === 'timeout' || ms >= SLOW_MS) openFor(FIRST_PAUSE_MS);
  }

  /** Tells the operator, unless they were lately told of this kind of failure. */
  #report(kind: string, message: string): boolean {
    const last = this.#reported.get(kind);
    if (last && Date.now() - last.at < STALE_MS) {
      last.since++;
      return false;
    }
    this.#reported.set(kind, { at: Date.now(), since: 0 });
    this.#warn(`The model ${message}${last?.since ? ` (${last.since} more like this since the last report.)` : ''}`);
    return true;
  }
}
