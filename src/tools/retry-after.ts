/** How long a response asks its caller to wait, in milliseconds: by `Retry-After`, or the finer `retry-after-ms`. */
export function readRetryAfter(header: (name: string) => unknown): number | undefined {
  const [ms, after] = [header('retry-after-ms'), header('retry-after')];
  const asked = [Number(ms || Number.NaN), Number(after || Number.NaN) * 1000, Date.parse(String(after)) - Date.now()];
  const wait = asked.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
