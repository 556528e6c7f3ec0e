import { mean } from './agreement.ts';

/** A node of a regression tree. `cover` is the number of training rows that reached it. */
export type TreeNode = Leaf | Fork;

interface Leaf {
  readonly value: number;
  readonly cover: number;
}

/** A value below `threshold` goes left, and a missing one goes left if `missingLeft`. */
interface Fork {
  readonly feature: number;
  readonly threshold: number;
  readonly missingLeft: boolean;
  readonly gain: number;
  readonly cover: number;
  readonly left: TreeNode;
  readonly right: TreeNode;
}

/** Boosted trees: a prediction is `base` plus one leaf of each tree. */
export interface Forest {
  readonly base: number;
  readonly trees: readonly TreeNode[];
}

/** How many trees to grow, how far each one corrects the error, and how deep it may be. */
export interface BoostSettings {
  readonly trees: number;
  readonly rate: number;
  readonly depth: number;
}

/** A feature with its values replaced by ranks: bin `b` holds those below `cuts[b]`. */
interface Binned {
  readonly feature: number;
  readonly bins: Uint8Array;
  readonly cuts: readonly number[];
}

/** Rows made ready for training, once for any number of settings. */
export interface Training {
  readonly features: readonly Binned[];
  readonly targets: readonly number[];
  readonly base: number;
}

const MISSING = 255;
/** XGBoost's default L2 penalty on a leaf's value. */
const LAMBDA = 1;

function bin(values: Float32Array, feature: number, most: number): Binned {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1]);
  const quantile = (_: unknown, at: number) => sorted[Math.floor((at * sorted.length) / most)] ?? 0;
  const edges = distinct.length <= most ? [...distinct] : [...new Set(Array.from({ length: most }, quantile))];
  // The last cut is above every value, so that a split can part the rows that have one from those that have none.
  const cuts = [...edges.slice(1), 3e38].map(Math.fround);
  const bins = Uint8Array.from(values, (value) => {
    if (Number.isNaN(value)) return MISSING;
    let [low, high] = [0, cuts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (value < (cuts[middle] ?? 0)) high = middle;
      else low = middle + 1;
    }
    return low;
  });
  return { feature, bins, cuts };
}

/** Bins each feature by its quantiles, in single precision as XGBoost does. NaN is a missing value. */
export function prepare(rows: readonly (readonly number[])[], targets: readonly number[], bins = MISSING): Training {
  const column = (feature: number) => new Float32Array(rows.map((row) => row[feature] ?? Number.NaN));
  const features = (rows[0] ?? []).map((_, feature) => bin(column(feature), feature, bins));
  return {
    features: features.filter(({ bins }) => bins.some((each) => each !== bins[0])),
    targets,
    base: Math.fround(mean(targets)),
  };
}

/** For each bin, the sum of its rows' errors and then their count. It is all zeros between uses. */
const histogram = new Float64Array(2 * (MISSING + 1));
/** One bit for each bin that may hold a row. */
const occupied = new Int32Array(8);
/** Where `scan` leaves the best split so far: its score, its bin, and 1 if missing values go left. */
const found = new Float64Array(3);

/** Fills the histogram. Deep nodes hold few rows, so their bins are marked and the empty ones never visited. */
function tally({ bins, cuts }: Binned, rows: Int32Array, errors: Float64Array, start: number, end: number): void {
  const sparse = end - start < cuts.length;
  for (let at = start; at < end; at++) {
    const slot = bins[rows[at] ?? 0] ?? 0;
    histogram[2 * slot] = (histogram[2 * slot] ?? 0) + (errors[at] ?? 0);
    histogram[2 * slot + 1] = (histogram[2 * slot + 1] ?? 0) + 1;
    if (sparse) occupied[slot >> 5] = (occupied[slot >> 5] ?? 0) | (1 << slot);
  }
  for (let word = 0; !sparse && word * 32 < cuts.length; word++) {
    occupied[word] = -1 >>> Math.max(0, word * 32 + 32 - cuts.length);
  }
  occupied[7] = (occupied[7] ?? 0) & 0x7fffffff;
}

/** Empties the histogram, and says whether it held a split that beats the one in `found`. */
function scan(size: number, total: number, lastBin: number): boolean {
  const missingSum = histogram[2 * MISSING] ?? 0;
  const missingCount = histogram[2 * MISSING + 1] ?? 0;
  histogram[2 * MISSING] = histogram[2 * MISSING + 1] = 0;
  const before = found[0] ?? 0;
  let best = before;
  let sum = 0;
  let count = 0;
  for (let word = 0; word * 32 <= lastBin; word++) {
    for (let bits = occupied[word] ?? 0; bits !== 0; bits &= bits - 1) {
      const slot = word * 32 + 31 - Math.clz32(bits & -bits);
      sum += histogram[2 * slot] ?? 0;
      count += histogram[2 * slot + 1] ?? 0;
      histogram[2 * slot] = histogram[2 * slot + 1] = 0;
      const right = scoreOf(sum, count, total, size);
      const left = missingCount > 0 ? scoreOf(sum + missingSum, count + missingCount, total, size) : 0;
      if (right <= best && left <= best) continue;
      best = found[0] = Math.max(left, right);
      found[1] = count + missingCount === size ? lastBin : slot;
      found[2] = left > right ? 1 : 0;
    }
    occupied[word] = 0;
  }
  return best > before;
}

/** How much error two leaves remove, when the left one has `count` rows whose errors add up to `sum`. */
function scoreOf(sum: number, count: number, total: number, size: number): number {
  const left = count + LAMBDA;
  const right = size - count + LAMBDA;
  return (sum * sum * right + (total - sum) * (total - sum) * left) / (left * right);
}

/** Each call grows one more tree, fitted to the squared error that the ones before have left. */
export function grower({ features, targets, base }: Training, settings: Omit<BoostSettings, 'trees'>): () => TreeNode {
  // Both are kept in the order of the tree's leaves, so that a node's rows lie side by side.
  const rows = Int32Array.from(targets.keys());
  const errors = Float64Array.from(targets, (target) => target - base);
  const least = (1e-6 * errors.reduce((sum, error) => sum + error * error, 0)) / targets.length;

  function grow(start: number, end: number, depth: number): TreeNode {
    const cover = end - start;
    let total = 0;
    for (let at = start; at < end; at++) total += errors[at] ?? 0;
    const unsplit = scoreOf(0, 0, total, cover);
    found[0] = unsplit + least;
    let binned: Binned | undefined;
    for (const candidate of depth > 0 && cover > 1 ? features : []) {
      tally(candidate, rows, errors, start, end);
      if (scan(cover, total, candidate.cuts.length - 1)) binned = candidate;
    }
    if (!binned) {
      const value = Math.fround((settings.rate * total) / (cover + LAMBDA));
      for (let at = start; at < end; at++) errors[at] = (errors[at] ?? 0) - value;
      return { value, cover };
    }
    const [gain, slot, missingLeft] = [found[0] - unsplit, found[1] ?? 0, found[2] === 1];
    let middle = start;
    for (let at = start; at < end; at++) {
      const row = rows[at] ?? 0;
      const own = binned.bins[row] ?? 0;
      if (own === MISSING ? !missingLeft : own > slot) continue;
      const error = errors[at] ?? 0;
      rows[at] = rows[middle] ?? 0;
      errors[at] = errors[middle] ?? 0;
      rows[middle] = row;
      errors[middle++] = error;
    }
    const [left, right] = [grow(start, middle, depth - 1), grow(middle, end, depth - 1)];
    return { feature: binned.feature, threshold: binned.cuts[slot] ?? 0, missingLeft, gain, cover, left, right };
  }

  return () => grow(0, targets.length, settings.depth);
}

/** Trains a whole forest. */
export function boost(training: Training, settings: BoostSettings): Forest {
  return { base: training.base, trees: Array.from({ length: settings.trees }, grower(training, settings)) };
}

/**
 * A tree's value for a row. NaN is missing, which the tree has learned a way for. `undefined` is not known yet, and
 * both ways are averaged by how many training rows took them.
 */
export function treeValue(node: TreeNode, row: readonly (number | undefined)[]): number {
  if ('value' in node) return node.value;
  const value = row[node.feature];
  if (value === undefined) {
    const share = node.left.cover / (node.left.cover + node.right.cover);
    return share * treeValue(node.left, row) + (1 - share) * treeValue(node.right, row);
  }
  const goesLeft = Number.isNaN(value) ? node.missingLeft : Math.fround(value) < node.threshold;
  return treeValue(goesLeft ? node.left : node.right, row);
}

/** The forest's prediction for a row. */
export function predictRow(forest: Forest, row: readonly (number | undefined)[]): number {
  return forest.trees.reduce((sum, tree) => sum + treeValue(tree, row), forest.base);
}

/** Each feature's share of the error that the splits removed. */
export function importanceOf(forest: Forest, features: number): number[] {
  const gains = new Array<number>(features).fill(0);
  const visit = (node: TreeNode) => {
    if ('value' in node) return;
    gains[node.feature] = (gains[node.feature] ?? 0) + node.gain;
    visit(node.left);
    visit(node.right);
  };
  forest.trees.forEach(visit);
  const total = gains.reduce((sum, gain) => sum + gain, 0);
  return gains.map((gain) => (total > 0 ? gain / total : 0));
}
