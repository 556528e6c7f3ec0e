import type { Progress } from '../../files/progress.ts';
import { seeded, shuffled } from '../random.ts';
import {
  type BoostSettings,
  boost,
  type Forest,
  grower,
  predictRow,
  prepare,
  type Training,
  treeValue,
} from './boost.ts';

/** Rows of features, where NaN is missing, with their targets. Rows of one group are never trained and tested on at once. */
export interface Examples {
  readonly rows: readonly (readonly number[])[];
  readonly targets: readonly number[];
  readonly groups?: readonly string[] | undefined;
}

/** `seed` decides which rows share a fold. */
export interface SearchOptions {
  readonly folds?: number | undefined;
  readonly seed?: number | undefined;
  readonly progress?: Progress | undefined;
}

/** A forest trained on every row, and for each row what a forest that never saw its fold predicted. */
export interface Searched {
  readonly forest: Forest;
  readonly settings: BoostSettings;
  readonly folds: readonly number[];
  readonly heldOut: readonly number[];
}

const TREES = [50, 100, 200];
const [SLOW, USUAL, FAST] = [0.01, 0.1, 1];
const SHAPES = [3, 5, 7].flatMap((depth) => [USUAL, SLOW, FAST].map((rate) => ({ rate, depth })));
/** The grid of the AgentMonitor paper. With nothing to choose by, its first point is used. */
const GRID = SHAPES.flatMap((shape) => TREES.map((trees) => ({ trees, ...shape })));
/** This many trees at the usual rate go as far as the most at the slow one. */
const EARLY = 20;
/** Coarse bins are enough to compare settings, and much quicker. */
const SEARCH_BINS = 48;
/** From this many rows on, one inner fold is enough to choose settings by. */
const MANY_ROWS = 400;

/** Each row's fold. Groups stay whole: each goes, largest first, to the fold with the fewest rows. */
function assignFolds(groups: readonly string[], folds: number, seed: number): number[] {
  const sizes = new Map<string, number>();
  for (const group of groups) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const loads = new Array<number>(Math.min(folds, sizes.size)).fill(0);
  const foldOf = new Map<string, number>();
  for (const [group, size] of shuffled([...sizes], seeded(seed)).sort((a, b) => b[1] - a[1])) {
    const fold = loads.indexOf(Math.min(...loads));
    loads[fold] = (loads[fold] ?? 0) + size;
    foldOf.set(group, fold);
  }
  return groups.map((group) => foldOf.get(group) ?? 0);
}

/** Pairs of folds to leave out together. Each of a pair judges settings on behalf of the other, so one fit serves two. */
function innerPairs(count: number, thorough: boolean): (readonly [number, number])[] {
  const all = Array.from({ length: count }, (_, fold) => fold);
  if (count < 3) return [];
  if (thorough && count <= 5) return all.flatMap((a) => all.slice(a + 1).map((b) => [a, b] as const));
  return all.filter((fold) => fold % 2 === 0).map((fold) => [fold, (fold + 1) % count] as const);
}

/**
 * The squared error of each point of the grid on each of `tests`. Smaller forests are the first trees of larger ones.
 * Points that cannot win are skipped and scored as the last one tried: more trees once they stop helping, and the slow
 * rate where the usual one is still improving. Each test's scores depend on its own rows alone.
 */
function scoreGrid(training: Training, tests: readonly Examples[], tick: () => void): number[][] {
  const judges = tests.map((test) => ({ ...test, scores: [] as number[], wantsSlow: false }));
  for (const shape of SHAPES) {
    const next = grower(training, shape);
    const trials = judges.map((judge) => {
      const errors = judge.targets.map((target) => training.base - target);
      const active = shape.rate !== SLOW || judge.wantsSlow;
      return { judge, errors, active, score: active ? Number.POSITIVE_INFINITY : Math.max(...judge.scores.slice(-3)) };
    });
    let grown = 0;
    for (const stop of [EARLY, ...TREES]) {
      const active = trials.filter((trial) => trial.active);
      for (; grown < stop && active.length > 0; grown++) {
        const tree = next();
        for (const { judge, errors } of active) {
          for (let at = 0; at < errors.length; at++)
            errors[at] = (errors[at] ?? 0) + treeValue(tree, judge.rows[at] ?? []);
        }
      }
      for (const trial of active) {
        const score = trial.errors.reduce((sum, error) => sum + error * error, 0);
        trial.active = score < trial.score;
        trial.score = score;
        if (shape.rate === USUAL && stop === TREES[0]) trial.judge.wantsSlow = !trial.active;
      }
      if (stop !== EARLY) for (const { judge, score } of trials) judge.scores.push(score);
    }
    tick();
  }
  return judges.map(({ scores }) => scores);
}

function bestSettings(scores: readonly (readonly number[])[]): BoostSettings {
  const total = (point: number) => scores.reduce((sum, each) => sum + (each[point] ?? 0), 0);
  const scored = GRID.map((settings, point) => ({ settings, error: total(point) }));
  return scored.reduce((best, each) => (each.error < best.error ? each : best)).settings;
}

/**
 * Grid search inside cross-validation. A fold's rows take no part in growing the trees that predict them, or in
 * choosing those trees' settings.
 */
export function search({ rows, targets, groups }: Examples, options: SearchOptions = {}): Searched {
  const folds = assignFolds(groups ?? targets.map((_, at) => String(at)), options.folds ?? 5, options.seed ?? 42);
  const count = new Set(folds).size;
  const pairs = innerPairs(count, rows.length < MANY_ROWS);
  const where = (wanted: (fold: number) => boolean): Examples => {
    const kept = (_: unknown, at: number) => wanted(folds[at] ?? 0);
    return { rows: rows.filter(kept), targets: targets.filter(kept) };
  };
  const without = (left: readonly number[], bins?: number) => {
    const kept = where((fold) => !left.includes(fold));
    return prepare(kept.rows, kept.targets, bins);
  };
  let done = 0;
  const tick = () => options.progress?.(++done, pairs.length * SHAPES.length + count + 1);
  const fit = (left: readonly number[], settings: BoostSettings) => {
    const forest = boost(without(left), settings);
    tick();
    return forest;
  };

  const scores = Array.from({ length: count }, (): number[][] => []);
  for (const pair of pairs) {
    const tests = pair.map((fold) => where((each) => each === fold));
    const [onFirst = [], onSecond = []] = scoreGrid(without(pair, SEARCH_BINS), tests, tick);
    scores[pair[0]]?.push(onSecond);
    scores[pair[1]]?.push(onFirst);
  }
  const outer = scores.map((own, fold) => fit([fold], bestSettings(own)));
  const settings = bestSettings(scores.flat());
  const forest = fit([], settings);
  const blind = folds.map((fold) => outer[fold] ?? forest);
  const heldOut = blind.map((each, at) => predictRow(each, rows[at] ?? []));
  return { forest, settings, folds, heldOut };
}
