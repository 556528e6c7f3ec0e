/** How long a response asks its caller to wait, in milliseconds: by `Retry-After`, or the finer `retry-after-ms`. */
export function readRetryAfter(header: (name: string) => unknown): number | undefined {
  const [ms, after] = [header('retry-after-ms'), header('retry-after')];
  const asked = [Number(ms || Number.NaN), Number(after || Number.NaN) * 1000, Date.parse(String(after)) - Date.now()];
  const wait = asked.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** The wait after a server says that it is busy, and not for how long. */
const USUAL_WAIT_MS = 1000;

/** How long to wait before a call that got this response is made again, as a field for its error. */
export function waitAskedBy({ status, headers }: Response): { readonly retryAfterMs?: number } {
  const isBusy = status === 429 || status === 503;
  const retryAfterMs = readRetryAfter((name) => headers.get(name)) ?? (isBusy ? USUAL_WAIT_MS : undefined);
  return retryAfterMs === undefined ? {} : { retryAfterMs };
}
