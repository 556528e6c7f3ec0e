import { columnKey, formatCsv } from '../../files/csv.ts';
import { predictRow } from '../prediction/boost.ts';
import { categoryOf, type Predictor } from '../prediction/xgboost.ts';
import { FIRST, THEN } from './course.ts';
import { type AgentIndicators, CALLS, type Indicators } from './indicators.ts';

/** A named value. `undefined` is one that is not known yet, as opposed to one that does not exist. */
export type Column = readonly [name: string, value: number | string | undefined];

/** The paper's four columns for each role, and then ours. */
const PAPER = {
  personal_score: 'personal',
  collective_score: 'collective',
  pagerank: 'pagerank',
  capabilities: 'capability',
} as const;
const FURTHER = {
  model: 'model',
  self_similarity: 'selfSimilarity',
  cross_similarity: 'crossSimilarity',
  messages_sent: 'messages',
  tokens_sent: 'tokens',
} as const;
const ROLE_COLUMN = new RegExp(`_(${Object.keys({ ...PAPER, ...FURTHER }).join('|')})$`, 'i');

/** Of the columns for order, a table keeps so many, and none that fewer than this share of its runs have. */
const [MAX_ORDER_COLUMNS, MIN_ORDER_SHARE] = [100, 0.02];

type Role = Partial<AgentIndicators> & { readonly name: string };

/** The columns of each role. Roles are named in lower case, as in the paper. */
export function roleColumns(agents: readonly Role[], paperOnly = false): Column[] {
  const fields = Object.entries(paperOnly ? PAPER : { ...PAPER, ...FURTHER });
  return agents.flatMap((agent) => {
    return fields.map(([suffix, key]): Column => [`${agent.name.toLowerCase()}_${suffix}`, agent[key]]);
  });
}

/** How a run was set up: its configuration, and that with its models. */
function setupColumns({ configuration, agents }: Indicators): Column[] {
  const models = [...new Set(agents.flatMap(({ model }) => model ?? []))].sort();
  return [
    ['configuration', configuration],
    ['configuration_and_models', [configuration ?? [], models].flat().join(', ') || undefined],
  ];
}

/** Every feature of some indicators, which leaves out the outcome. `paperOnly` keeps to the paper's. */
function featureColumns(indicators: Indicators, paperOnly = false): Column[] {
  const { agents, attributes, heterogeneity, activity, order } = indicators;
  return [
    ...roleColumns(agents, paperOnly),
    ...Object.entries(attributes),
    ['heterogeneous_score', heterogeneity],
    ...(paperOnly ? [] : [...setupColumns(indicators), ...Object.entries(activity), ...Object.entries(order)]),
  ];
}

/** The columns for order that too few runs have to learn from. */
function rareColumns(all: readonly Indicators[]): Set<string> {
  const counts = new Map<string, number>();
  for (const name of all.flatMap(({ order }) => Object.keys(order))) counts.set(name, (counts.get(name) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const rare = ranked.filter(([, count], at) => at >= MAX_ORDER_COLUMNS || count < all.length * MIN_ORDER_SHARE);
  return new Set(rare.map(([name]) => name));
}

/** One row for each set of indicators, ready for `heddle monitor train`. A role that a team lacks is left blank. */
export function indicatorsCsv(all: readonly Indicators[], { paperOnly = false } = {}): string {
  const names = new Map<string, string>();
  const rare = rareColumns(all);
  const rows = all.map((indicators) => {
    const values = new Map<string, Column[1]>();
    for (const [name, value] of featureColumns(indicators, paperOnly)) {
      if (rare.has(name)) continue;
      if (!names.has(columnKey(name))) names.set(columnKey(name), name);
      values.set(columnKey(name), value);
    }
    return { ...indicators, values };
  });
  const cells = rows.map(({ runs, configuration, outcome, values }) => [
    runs.length === 1 ? runs[0] : undefined,
    configuration,
    ...[...names.keys()].map((key) => values.get(key)),
    outcome,
  ]);
  return formatCsv(['run', 'config_name', ...names.values(), 'target_score'], cells);
}

/**
 * What a model predicts from these columns. Those of a role that the team lacks are blank, as they were in training,
 * and so are a tool's when `hasRun`. Judge scores and other columns that are not known yet are averaged over.
 */
export function predictColumns(predictor: Predictor, columns: readonly Column[], hasRun: boolean): number {
  const values = new Map(columns.map(([name, value]) => [columnKey(name), value]));
  const row = predictor.features.map(({ column, category }) => {
    const value = values.get(columnKey(column));
    if (value !== undefined)
      return category === undefined ? Number(value) : Number(categoryOf(String(value)) === category);
    const blank = values.has(columnKey(column))
      ? hasRun && !/_score$/i.test(column)
      : ROLE_COLUMN.test(column) || (hasRun && [CALLS, FIRST, THEN].some((start) => column.startsWith(start)));
    if (!blank) return undefined;
    return category === undefined ? Number.NaN : 0;
  });
  return predictRow(predictor.forest, row);
}

/** What a model predicts for a run, finished or not. */
export function predictRun(predictor: Predictor, indicators: Indicators): number {
  return predictColumns(predictor, featureColumns(indicators), true);
}
