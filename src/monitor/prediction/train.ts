import { HeddleError } from '../../errors.ts';
import { type CsvTable, columnKey, findColumn, requireColumn } from '../../files/csv.ts';
import { isMissing, isNumeric, numbersOf } from '../../files/csv-numbers.ts';
import { type Agreement, agreementOf } from './agreement.ts';
import { type Baseline, beats, bestBaseline, type Likeness } from './baseline.ts';
import { type BoostSettings, importanceOf, predictRow } from './boost.ts';
import { type SearchOptions, search } from './search.ts';
import { categoryOf, type Feature, featureName, type Predictor } from './xgboost.ts';

/** The fewest rows with a target that can be trained on. */
const MIN_ROWS = 10;
/** The most rows times features. Training takes time in proportion. */
const MAX_CELLS = 5_000_000;
/** The most folds. */
export const MAX_FOLDS = 50;
/** A text column with more values than this is not a category. */
const MAX_CATEGORIES = 64;
/** XGBoost's format holds single-precision numbers, and squared errors must fit in them too. */
const MAX_MAGNITUDE = { feature: 1e38, target: 1e15 };

/** Columns that name a row, and say nothing about it. */
export const NAME_COLUMNS = ['config_name', 'name', 'run', 'run_id', 'id'];

/** Columns that say how a run was set up. The mean target by one of them is the baseline. */
const SETUP_COLUMNS = ['configuration_and_models', 'configuration', 'config_name'];

/**
 * `ignore` lists columns that must not be features, such as others that give the outcome away. `baseline` lists columns
 * by which, taken together, the baseline may also average.
 */
export interface TrainOptions extends SearchOptions {
  readonly target: string;
  readonly group?: string | undefined;
  readonly ignore?: readonly string[] | undefined;
  readonly baseline?: readonly string[] | undefined;
}

/** How a predictor did on rows that it never saw, and what it relies on. */
export interface TrainReport extends Agreement {
  /** Each column's share of the gain, largest first. */
  readonly importance: Readonly<Record<string, number>>;
  /** The error of always predicting the training rows' mean. */
  readonly baselineRmse: number;
  /** The best guess that needs no training, on the same held-out rows. */
  readonly baseline: Omit<Baseline, 'heldOut'>;
  readonly beatsBaseline: boolean;
  readonly rows: number;
  readonly folds: number;
  readonly groups?: number;
  readonly settings: BoostSettings;
  readonly warnings: readonly string[];
  readonly heldOut: readonly { line: number; group?: string; fold: number; predicted: number; actual: number }[];
}

function bounded(table: CsvTable, column: number, most: number): number[] {
  const values = numbersOf(table, column);
  const row = table.rows[values.findIndex((value) => Math.abs(value) > most)];
  if (!row) return values;
  throw new HeddleError(`${table.place}:${row.line} \`${table.header[column]}\` is above ${most}. Scale the column.`);
}

/** A feature's value in each row, or `undefined` when the table lacks its column. */
function valuesOf(table: CsvTable, { column, category }: Feature): number[] | undefined {
  const at = findColumn(table, column);
  if (at === undefined) return undefined;
  if (category === undefined) return bounded(table, at, MAX_MAGNITUDE.feature);
  return table.rows.map(({ cells }) => Number(categoryOf(cells[at] ?? '') === category));
}

function featuresOf(table: CsvTable, skipped: ReadonlySet<number | undefined>, warnings: string[]): Feature[] {
  const names = new Set(['', 'unnamed:0', ...NAME_COLUMNS].map(columnKey));
  // Ties between splits go to the first feature, so the order of the columns must not be the file's.
  const sorted = [...table.header.entries()].sort(([, a], [, b]) => (columnKey(a) < columnKey(b) ? -1 : 1));
  return sorted.flatMap(([at, column]): Feature[] => {
    if (skipped.has(at) || names.has(columnKey(column))) return [];
    const cells = table.rows.map((row) => row.cells[at] ?? '').filter((cell) => !isMissing(cell));
    if (cells.length === 0) return [];
    if (isNumeric(table, at)) return [{ column }];
    const categories = [...new Set(cells.map(categoryOf))].sort();
    if (categories.length <= Math.min(MAX_CATEGORIES, cells.length / 2)) {
      return categories.map((category) => ({ column, category }));
    }
    warnings.push(`\`${column}\` is not used: it is text, with ${categories.length} different values.`);
    return [];
  });
}

function groupsOf(table: CsvTable, column: number): string[] {
  const name = table.header[column];
  const groups = table.rows.map(({ line, cells }) => {
    if (cells[column]) return categoryOf(cells[column]);
    throw new HeddleError(`${table.place}:${line} has no \`${name}\`. Give every row its group.`);
  });
  if (new Set(groups).size > 1) return groups;
  throw new HeddleError(`${table.place}: \`${name}\` has one value, so no group can be held out. Group by another.`);
}

function likenessesOf(table: CsvTable, given: readonly string[] = []): Likeness[] {
  const setups = SETUP_COLUMNS.flatMap((name) => findColumn(table, name) ?? []).map((at) => [at]);
  return [...setups, ...(given.length > 0 ? [given.map((name) => requireColumn(table, name))] : [])].map((columns) => ({
    columns: columns.map((at) => table.header[at] ?? ''),
    keys: table.rows.map(({ cells }) => JSON.stringify(columns.map((at) => categoryOf(cells[at] ?? '')))),
  }));
}

/** The column that names runs, if it names one twice: such rows would give each other's outcome away. */
function repeatedRuns(table: CsvTable): number | undefined {
  const at = findColumn(table, 'run', 'run_id');
  const runs = at === undefined ? [] : table.rows.map(({ cells }) => cells[at]);
  const count = new Set(runs).size;
  return runs.every(Boolean) && count > 1 && count < runs.length ? at : undefined;
}

/** Trains boosted trees to predict one column of a table from the others, and measures them by cross-validation. */
export function trainPredictor(all: CsvTable, options: TrainOptions): { predictor: Predictor; report: TrainReport } {
  const { place } = all;
  const targetAt = requireColumn(all, options.target);
  const groupAt = options.group === undefined ? repeatedRuns(all) : requireColumn(all, options.group);
  const target = all.header[targetAt] ?? options.target;
  if (groupAt === targetAt) throw new HeddleError('The group and the target are one column. Name two.', 'usage');

  if (!isNumeric(all, targetAt) && all.rows.every(({ cells }) => !/\d/.test(cells[targetAt] ?? '')))
    throw new HeddleError(
      `${place}: \`${target}\` is text. Give a column of numbers, such as 1 for success and 0 for failure.`,
    );
  const outcomes = bounded(all, targetAt, MAX_MAGNITUDE.target);
  const table = { ...all, rows: all.rows.filter((_, at) => !Number.isNaN(outcomes[at])) };
  const targets = outcomes.filter((value) => !Number.isNaN(value));
  if (targets.length < MIN_ROWS) {
    throw new HeddleError(`${place} has \`${target}\` in ${targets.length} rows. Give at least ${MIN_ROWS}.`);
  }
  if (targets.every((value) => value === targets[0])) {
    throw new HeddleError(`${place}: \`${target}\` is ${targets[0]} in every row. Add runs that ended otherwise.`);
  }
  const unlabelled = all.rows.length - targets.length;
  const warnings = unlabelled > 0 ? [`Rows left out for having no \`${target}\`: ${unlabelled}.`] : [];
  const ignored = (options.ignore ?? []).map((name) => requireColumn(all, name));
  const features = featuresOf(table, new Set([targetAt, groupAt, ...ignored]), warnings);
  if (features.length === 0) throw new HeddleError(`${place} has nothing to predict from. Add a column of numbers.`);
  if (features.length * targets.length > MAX_CELLS) {
    const limit = MAX_CELLS.toLocaleString('en-US');
    throw new HeddleError(`${place} has more than ${limit} values. Train on a sample of its rows.`, 'too-large');
  }
  const groups = groupAt === undefined ? undefined : groupsOf(table, groupAt);
  const columns = features.map((feature) => valuesOf(table, feature));
  const rows = targets.map((_, at) => columns.map((values) => values?.[at] ?? Number.NaN));
  const likenesses = likenessesOf(table, options.baseline);

  const { forest, settings, folds, heldOut } = search({ rows, targets, groups }, options);
  const best = bestBaseline(likenesses, folds, targets);
  const { heldOut: _, ...baseline } = best;
  const beatsBaseline = beats(heldOut, best, targets, groups);
  const gains = importanceOf(forest, features.length);
  const shares = features.map((feature, at) => [featureName(feature), gains[at] ?? 0] as const);
  const report = {
    ...agreementOf(heldOut, targets),
    importance: Object.fromEntries(shares.sort((a, b) => b[1] - a[1])),
    baselineRmse: bestBaseline([], folds, targets).rmse,
    baseline,
    beatsBaseline,
    rows: rows.length,
    folds: new Set(folds).size,
    ...(groups && { groups: new Set(groups).size }),
    settings,
    warnings,
    heldOut: table.rows.map(({ line }, at) => ({
      line,
      ...(groups && { group: groups[at] }),
      fold: folds[at] ?? 0,
      predicted: heldOut[at] ?? 0,
      actual: targets[at] ?? 0,
    })),
  };
  return { predictor: { target, features, forest, beatsBaseline }, report };
}

/** A prediction for each row of a table. Features whose column is absent are averaged over, and listed as `unknown`. */
export function predictTable(predictor: Predictor, table: CsvTable): { predicted: number[]; unknown: string[] } {
  const columns = predictor.features.map((feature) => valuesOf(table, feature));
  const unknown = [...new Set(predictor.features.filter((_, at) => !columns[at]).map(({ column }) => column))];
  if (columns.every((values) => !values)) {
    const some = unknown.slice(0, 5).join('`, `');
    throw new HeddleError(`${table.place} has none of the model's columns. Add some, such as \`${some}\`.`);
  }
  const rowAt = (at: number) => columns.map((values) => values?.[at]);
  return { predicted: table.rows.map((_, at) => predictRow(predictor.forest, rowAt(at))), unknown };
}
