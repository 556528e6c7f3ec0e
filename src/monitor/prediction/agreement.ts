/** How well predictions match what happened. A figure is null where it is undefined, as when one side never varies. */
export interface Agreement {
  /** For a target with two values: the chance that a row with the higher is predicted above one with the lower. */
  readonly auroc: number | null;
  readonly spearman: number | null;
  readonly pearson: number | null;
  /** Tau-b, which allows for ties. */
  readonly kendall: number | null;
  readonly rmse: number;
  readonly r2: number | null;
}

/** The mean, or NaN of nothing. */
export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

const varies = (values: readonly number[]) => values.some((value) => value !== values[0]);

function covariance(a: readonly number[], b: readonly number[]): number {
  const [meanA, meanB] = [mean(a), mean(b)];
  return mean(a.map((value, at) => (value - meanA) * ((b[at] ?? 0) - meanB)));
}

function pearson(a: readonly number[], b: readonly number[]): number {
  return Math.max(-1, Math.min(1, covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b))));
}

/** Ranks from 1, with ties sharing the mean of theirs. */
function ranks(values: readonly number[]): number[] {
  const first = new Map<number, number>();
  const last = new Map<number, number>();
  for (const [at, value] of values.toSorted((a, b) => a - b).entries()) {
    if (!first.has(value)) first.set(value, at + 1);
    last.set(value, at + 1);
  }
  return values.map((value) => ((first.get(value) ?? 0) + (last.get(value) ?? 0)) / 2);
}

function tiedPairs(values: readonly (number | string)[]): number {
  const seen = new Map<number | string, number>();
  let pairs = 0;
  for (const value of values) {
    const before = seen.get(value) ?? 0;
    pairs += before;
    seen.set(value, before + 1);
  }
  return pairs;
}

/** Takes ranks. Discordant pairs are counted with a Fenwick tree, in n log n. */
function kendall(a: readonly number[], b: readonly number[]): number {
  const points = a.map((x, at) => ({ x, y: Math.floor(b[at] ?? 0) })).sort((p, q) => p.x - q.x || p.y - q.y);
  const tree = new Int32Array(points.length + 1);
  let discordant = 0;
  for (const [before, { y }] of points.entries()) {
    discordant += before;
    for (let at = y; at > 0; at -= at & -at) discordant -= tree[at] ?? 0;
    for (let at = y; at < tree.length; at += at & -at) tree[at] = (tree[at] ?? 0) + 1;
  }
  const pairs = (a.length * (a.length - 1)) / 2;
  const [untiedA, untiedB] = [pairs - tiedPairs(a), pairs - tiedPairs(b)];
  const untied = untiedA + untiedB - pairs + tiedPairs(points.map(({ x, y }) => `${x} ${y}`));
  return (untied - 2 * discordant) / Math.sqrt(untiedA * untiedB);
}

/** Takes the predictions' ranks, as in the Mann-Whitney test. */
function auroc(ranked: readonly number[], actual: readonly number[]): number | null {
  const values = new Set(actual);
  if (values.size !== 2) return null;
  const higher = ranked.filter((_, at) => actual[at] === Math.max(...values));
  return (mean(higher) - (higher.length + 1) / 2) / (actual.length - higher.length);
}

/** Compares predictions with the actual values. */
export function agreementOf(predicted: readonly number[], actual: readonly number[]): Agreement {
  const error = mean(predicted.map((value, at) => (value - (actual[at] ?? 0)) ** 2));
  const defined = varies(predicted) && varies(actual);
  const ranked = [ranks(predicted), ranks(actual)] as const;
  return {
    auroc: auroc(ranked[0], actual),
    spearman: defined ? pearson(...ranked) : null,
    pearson: defined ? pearson(predicted, actual) : null,
    kendall: defined ? kendall(...ranked) : null,
    rmse: Math.sqrt(error),
    r2: varies(actual) ? 1 - error / covariance(actual, actual) : null,
  };
}
