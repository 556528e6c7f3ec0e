import { columnKey, formatCsv } from '../../files/csv.ts';
import { predictRow } from '../prediction/boost.ts';
import { categoryOf, type Predictor } from '../prediction/xgboost.ts';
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

type Role = Partial<AgentIndicators> & { readonly name: string };

/** The columns of each role. Roles are named in lower case, as in the paper. */
export function roleColumns(agents: readonly Role[], paperOnly = false): Column[] {
  const fields = Object.entries(paperOnly ? PAPER : { ...PAPER, ...FURTHER });
  return agents.flatMap((agent) => {
    return fields.map(([suffix, key]): Column => [`${agent.name.toLowerCase()}_${suffix}`, agent[key]]);
  });
}

/** Every feature of some indicators, which leaves out the outcome. `paperOnly` keeps to the paper's. */
function featureColumns(indicators: Indicators, paperOnly = false): Column[] {
  return [
    ...roleColumns(indicators.agents, paperOnly),
    ...Object.entries(indicators.attributes),
    ['heterogeneous_score', indicators.heterogeneity],
    ...(paperOnly ? [] : Object.entries(indicators.activity)),
  ];
}

/** One row for each set of indicators, ready for `heddle monitor train`. A role that a team lacks is left blank. */
export function indicatorsCsv(all: readonly Indicators[], { paperOnly = false } = {}): string {
  const names = new Map<string, string>();
  const rows = all.map((indicators) => {
    const values = new Map<string, Column[1]>();
    for (const [name, value] of featureColumns(indicators, paperOnly)) {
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
      : ROLE_COLUMN.test(column) || (hasRun && column.startsWith(CALLS));
    if (!blank) return undefined;
    return category === undefined ? Number.NaN : 0;
  });
  return predictRow(predictor.forest, row);
}

/** What a model predicts for a run, finished or not. */
export function predictRun(predictor: Predictor, indicators: Indicators): number {
  return predictColumns(predictor, featureColumns(indicators), true);
}
