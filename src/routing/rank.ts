import { type Comparison, highest } from './comparison.ts';
import { fitRidge, type Regression } from './ridge.ts';

/** The length of a ranking. */
export const TOP = 10;
/** Of a group's texts, only the nearest are weighed, which bounds the work for a request. */
const NEAREST_TEXTS = 16;
const REGRESSION_WEIGHT = 0.6;

/** A group in a ranking. */
export interface Candidate {
  readonly group: number;
  /** Near 1 for one of its own texts, and near 0 for a request about something else. */
  readonly score: number;
}

/**
 * Ranks groups of these sizes in two stages: the ten with the nearest centres are found, and a regression on just
 * their texts tells them apart. Use one ranker for one kind of comparison.
 */
export function createRanker(sizes: readonly number[]): (comparison: Comparison) => Candidate[] {
  let count = 0;
  const members = sizes.map((size) => Array.from({ length: size }, () => count++));
  // A small router weighs the same texts for every request.
  let last: { texts: readonly number[]; regression: Regression } | undefined;

  return (comparison) => {
    const groups = highest(comparison.groups, TOP).sort((a, b) => a - b);
    const texts: number[] = [];
    const weighed = groups.map((group) => {
      const all = members[group] ?? [];
      const nearest = () => highest(new Float32Array(all.map(comparison.text)), NEAREST_TEXTS);
      const chosen = all.length <= NEAREST_TEXTS ? all : nearest().map((at) => all[at] ?? 0);
      texts.push(...chosen);
      return chosen;
    });
    if (last?.texts.length !== texts.length || last.texts.some((text, at) => text !== texts[at])) {
      last = { texts, regression: fitRidge(texts.length, (a, b) => comparison.between(texts[a] ?? 0, texts[b] ?? 0)) };
    }
    const shares = last.regression(texts.map(comparison.text));
    // With one text a group there is nothing to learn, and workflows that are alike would only cancel each other out.
    const trust = (1 - groups.length / texts.length) * REGRESSION_WEIGHT;
    let next = 0;
    const candidates = groups.map((group, at) => {
      const share = (weighed[at] ?? []).reduce((sum) => sum + (shares[next++] ?? 0), 0);
      return { group, score: trust * share + (1 - trust) * (comparison.groups[group] ?? 0) };
    });
    return candidates.sort((a, b) => b.score - a.score);
  };
}
