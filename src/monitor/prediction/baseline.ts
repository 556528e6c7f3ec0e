import { type Agreement, agreementOf, mean } from './agreement.ts';

/** The guess that needs no training: the mean target of the other folds' rows that are alike in `columns`. */
export interface Baseline extends Agreement {
  /** None, for the mean of all rows. */
  readonly columns: readonly string[];
  readonly heldOut: readonly number[];
}

/** Columns by which rows may be alike, with each row's values in them as one text. */
export interface Likeness {
  readonly columns: readonly string[];
  readonly keys: readonly string[];
}

/** For each row, the mean of those in other folds that have its key, if there are any. */
function meansOutside(keys: readonly string[], folds: readonly number[], targets: readonly number[]) {
  const tallies = new Map<string, { sum: number; count: number }>();
  const tallyOf = (key: string | undefined, fold?: number) => {
    const name = `${fold}\n${key}`;
    const tally = tallies.get(name) ?? { sum: 0, count: 0 };
    tallies.set(name, tally);
    return tally;
  };
  for (const [at, target] of targets.entries()) {
    for (const tally of [tallyOf(keys[at]), tallyOf(keys[at], folds[at])]) {
      tally.sum += target;
      tally.count++;
    }
  }
  return targets.map((_, at) => {
    const [all, own] = [tallyOf(keys[at]), tallyOf(keys[at], folds[at])];
    return all.count > own.count ? (all.sum - own.sum) / (all.count - own.count) : undefined;
  });
}

/** The baseline that errs least on held-out rows: the mean of all, or that by one of these likenesses. */
export function bestBaseline(
  likenesses: readonly Likeness[],
  folds: readonly number[],
  targets: readonly number[],
): Baseline {
  const overall = meansOutside([], folds, targets).map((each) => each ?? mean(targets));
  const flat = agreementOf(overall, targets);
  // One mean for all ranks nothing: its folds differ only by chance.
  const chance = { spearman: null, pearson: null, kendall: null, auroc: flat.auroc === null ? null : 0.5 };
  let best: Baseline = { ...flat, ...chance, columns: [], heldOut: overall };
  for (const { columns, keys } of likenesses) {
    const means = meansOutside(keys, folds, targets);
    const heldOut = means.map((each, at) => each ?? overall[at] ?? 0);
    const agreement = agreementOf(heldOut, targets);
    if (agreement.rmse < best.rmse) best = { ...agreement, columns, heldOut };
  }
  return best;
}

/**
 * Whether predictions rank no worse than the baseline, and err less by more than luck would: by over one standard
 * error, with each group counted as one trial.
 */
export function beats(
  predicted: readonly number[],
  baseline: Baseline,
  targets: readonly number[],
  groups: readonly string[] | undefined,
): boolean {
  const gains = new Map<string | number, number>();
  for (const [at, target] of targets.entries()) {
    const gain = ((baseline.heldOut[at] ?? 0) - target) ** 2 - ((predicted[at] ?? 0) - target) ** 2;
    const group = groups?.[at] ?? at;
    gains.set(group, (gains.get(group) ?? 0) + gain);
  }
  const gain = mean([...gains.values()]);
  const error = Math.sqrt(mean([...gains.values()].map((each) => (each - gain) ** 2)) / (gains.size - 1));
  const own = agreementOf(predicted, targets);
  const ranks =
    own.auroc === null ? (own.spearman ?? 0) >= (baseline.spearman ?? 0) : own.auroc >= (baseline.auroc ?? 0);
  // Unlucky folds can make every guess worse than the plain mean, the baseline's most of all.
  return ranks && gain > error && (own.r2 ?? 0) > 0;
}
