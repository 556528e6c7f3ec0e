/** Milliseconds, or text such as `30s`, `5 minutes` or `2 hours`. */
export type Duration = number | string;

const UNITS = [
  ['week', 604_800_000, /^(w|weeks?)$/],
  ['day', 86_400_000, /^(d|days?)$/],
  ['hour', 3_600_000, /^(h|hrs?|hours?)$/],
  ['minute', 60_000, /^(m|mins?|minutes?)$/],
  ['second', 1000, /^(s|secs?|seconds?)$/],
  ['millisecond', 1, /^(ms|milliseconds?)$/],
] as const;

const COUNTS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** A duration in milliseconds, or `undefined` when it is not one. A bare unit, as in `per: 'hour'`, is one of it. */
export function readDuration(duration: Duration): number | undefined {
  if (typeof duration === 'number') return Number.isFinite(duration) && duration >= 0 ? duration : undefined;
  const [, digits, word, name = ''] =
    /^(?:(\d+(?:\.\d+)?)\s*|([a-z]+)\s+)?([a-z]+)$/.exec(duration.trim().toLowerCase()) ?? [];
  const unit = UNITS.find(([, , pattern]) => pattern.test(name));
  const count = word === undefined || /^an?$/.test(word) ? Number(digits ?? 1) : COUNTS.indexOf(word) + 1 || undefined;
  return unit && count !== undefined ? Math.round(count * unit[1]) : undefined;
}

/** Milliseconds in the largest unit that divides them, as `readDuration` reads it back. */
export function showDuration(ms: number): string {
  const [name, size] = UNITS.find(([, each]) => ms >= each && ms % each === 0) ?? UNITS[5];
  return `${ms / size} ${name}${ms === size ? '' : 's'}`;
}
