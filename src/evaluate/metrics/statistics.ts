/** A mean with its 95% confidence interval. */
export interface Estimate {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

const Z_95 = 1.959964;

/** Student's two-sided 95% quantiles for 1 to 9 degrees of freedom. */
const T_95 = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622];

/** From 10 degrees of freedom on, the Cornish-Fisher expansion is right to three decimals. */
function studentQuantile(freedom: number): number {
  return T_95[freedom - 1] ?? Z_95 + 2.372272 / freedom + 2.822499 / freedom ** 2 + 2.55585 / freedom ** 3;
}

/** A success rate from 0 to 1 with Wilson's interval, which stays sound at 0% and 100%. Undefined with no trials. */
export function rateInterval(successes: number, trials: number): Estimate | undefined {
  if (trials === 0) return undefined;
  const mean = successes / trials;
  const pull = Z_95 ** 2 / trials;
  const centre = (mean + pull / 2) / (1 + pull);
  const reach = (Z_95 * Math.sqrt((mean * (1 - mean) + pull / 4) / trials)) / (1 + pull);
  return { mean, low: successes === 0 ? 0 : centre - reach, high: successes === trials ? 1 : centre + reach };
}

/** The mean of independent values with Student's interval. Undefined with fewer than two, which show no spread. */
export function meanInterval(values: readonly number[]): Estimate | undefined {
  const { length } = values;
  if (length < 2) return undefined;
  const mean = values.reduce((sum, value) => sum + value, 0) / length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (length - 1);
  const reach = studentQuantile(length - 1) * Math.sqrt(variance / length);
  return { mean, low: mean - reach, high: mean + reach };
}

/**
 * pass^k: the chance that `k` tries at one case all succeed, averaged over the cases, each given as its tries' outcomes.
 * Cases with fewer than `k` tries are left out, and with none left it is undefined.
 */
export function passPowerK(cases: readonly (readonly boolean[])[], k: number): number | undefined {
  const tried = cases.filter((tries) => tries.length >= k);
  let sum = 0;
  for (const tries of tried) {
    const passes = tries.filter(Boolean).length;
    let chance = 1;
    for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passes - drawn) / (tries.length - drawn);
    sum += chance;
  }
  return tried.length === 0 ? undefined : sum / tried.length;
}
