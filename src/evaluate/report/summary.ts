import { costOf } from '../experiments/meter.ts';
import type { Method, Results, Trial } from '../experiments/results.ts';
import { scoreCourse, sequenceOf } from '../experiments/transcript.ts';
import { scoreRun, vacuousMetrics } from '../metrics/score.ts';
import { readSequence, type SequenceEntry } from '../metrics/sequence.ts';
import { meanInterval, passPowerK, rateInterval } from '../metrics/statistics.ts';

/** Every metric of a conversation, with its title, the top of its scale and its meaning. The first sixteen are the paper's. */
export const METRICS = {
  exact_match: {
    title: 'Exact match',
    most: 1,
    means: 'Every call of the workflow was made and no other, in order and with the right arguments',
  },
  agent_match_any_order: {
    title: 'Agents, any order',
    most: 100,
    means: 'The share of the expected agents (routing, verification, the task) that took part',
  },
  agent_match_order: {
    title: 'Agents in order',
    most: 100,
    means: 'The share of the expected agents that took part in their place',
  },
  lcs_tools: {
    title: 'Tool LCS',
    most: 100,
    means: 'The share of the expected calls that were made in the right order, whatever came between',
  },
  tool_precision: { title: 'Tool precision', most: 100, means: 'The share of the calls made that were expected' },
  tool_recall: { title: 'Tool recall', most: 100, means: 'The share of the expected calls that were made' },
  tool_f1: {
    title: 'Tool F1',
    most: 100,
    means: 'The share of the calls made that were expected, and of those expected that were made, in one figure',
  },
  fulfill_tool_precision: {
    title: 'Fulfilment precision',
    most: 100,
    means: 'Tool precision for the task itself, without routing and verification',
  },
  fulfill_tool_recall: { title: 'Fulfilment recall', most: 100, means: 'Tool recall for the task itself' },
  fulfill_tool_f1: { title: 'Fulfilment F1', most: 100, means: 'Tool F1 for the task itself' },
  param_match: { title: 'Arguments', most: 100, means: 'The share of the expected arguments that were passed' },
  turns_all_agents: { title: 'Turns', most: Infinity, means: 'Messages from the customer' },
  turns_fulfill_agents: {
    title: 'Fulfilment turns',
    most: Infinity,
    means: 'Messages from the customer during the task itself',
  },
  average_latency: { title: 'Latency (s)', most: Infinity, means: 'Seconds from a message to its whole reply' },
  fulfill_agent_latency: { title: 'Fulfilment latency (s)', most: Infinity, means: 'The same, during the task itself' },
  error_count: {
    title: 'Errors',
    most: Infinity,
    means: 'Unusable model replies, calls that were refused or fit no tool, and loops that were stopped',
  },
  model_calls: { title: 'Model calls', most: Infinity, means: 'Requests to the model under test' },
  tokens: { title: 'Tokens', most: Infinity, means: 'Tokens sent to and from that model' },
  cost: { title: 'Cost ($)', most: Infinity, means: 'What those tokens cost, at the price given' },
  relevance: {
    title: 'Relevance',
    most: 5,
    means: 'A judge’s mark from 1 to 5 for whether a shortened workflow kept only what applies',
  },
  completeness: {
    title: 'Completeness',
    most: 5,
    means: 'A judge’s mark from 1 to 5 for whether it kept all that is needed',
  },
} as const;

export type Metric = keyof typeof METRICS;

/** The metrics' names, in order. `Object.keys` forgets their type. */
export const METRIC_NAMES = Object.keys(METRICS) as readonly Metric[];

/** A conversation with its metrics. One that is null could not be measured. */
export interface ScoredTrial extends Trial {
  readonly generated: readonly SequenceEntry[];
  readonly metrics: Readonly<Record<Metric, number | null>>;
  /** Where the two sequences first differ, if they do. */
  readonly firstWrong?: number;
}

/** A mean over `n` conversations, with its 95% interval where there are enough customers for one. */
export interface Figure {
  readonly mean: number;
  readonly n: number;
  readonly low?: number;
  readonly high?: number;
}

/** The conversations of one model and method, for one workflow, or for all of them when that is null. */
export interface Cell {
  readonly workflow: string | null;
  readonly model: string;
  readonly method: Method;
  readonly conversations: number;
  readonly metrics: Partial<Readonly<Record<Metric, Figure>>>;
  /** pass^1, pass^2 and so on. */
  readonly pass_k: readonly number[];
  readonly missing_verdicts: number;
}

/** An experiment, scored. */
export interface Report {
  readonly scoring: 'strict' | 'paper';
  readonly customer: string;
  readonly planned: number;
  /** With the customer's model, the judge and interrupted conversations. */
  readonly spent: ReturnType<typeof costOf>;
  readonly cells: readonly Cell[];
  readonly runs: readonly ScoredTrial[];
}

function scored(trial: Trial, { authentication, prices }: Results['plan'], paper: boolean): ScoredTrial {
  const generated = sequenceOf(trial.entries);
  const run = { generated, ground_truth: trial.ground_truth };
  const scores = scoreRun(run, { paper, authentication });
  // As zeros, which is how the paper counts them, they would pull down the means of a faultless agent.
  const unmeasured = paper ? [] : vacuousMetrics(run, { authentication });
  const [made = [], wanted = []] = [generated, trial.ground_truth].map((each) => readSequence(each, paper).keys);
  const differing = made.findIndex((key, at) => key !== wanted[at]);
  // What a conversation costs does not depend on whether this one was served from the cache.
  const usage = trial.usage.flatMap((each) =>
    each.role === 'customer' || each.role === 'judge' ? [] : { ...each, cached: false },
  );
  const { tokens, money } = costOf(usage, prices);
  const metrics = {
    ...scores,
    ...Object.fromEntries(unmeasured.map((metric) => [metric, null])),
    exact_match: Number(scores.exact_match),
    ...scoreCourse(trial.entries, authentication),
    model_calls: usage.length,
    tokens,
    cost: money,
    relevance: trial.verdict?.relevance ?? null,
    completeness: trial.verdict?.completeness ?? null,
  };
  return {
    ...trial,
    generated,
    metrics,
    ...(!scores.exact_match && { firstWrong: differing < 0 ? made.length : differing }),
  };
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Tries at one customer are not independent, so each customer counts once, with the mean of their tries. */
function figureOf(metric: Metric, customers: readonly (readonly ScoredTrial[])[]): Figure | undefined {
  const measured = customers
    .map((tries) => tries.flatMap(({ metrics }) => metrics[metric] ?? []))
    .filter(({ length }) => length > 0);
  if (measured.length === 0) return undefined;
  const means = measured.map((values) => sum(values) / values.length);
  const interval = metric === 'exact_match' ? rateInterval(sum(means), means.length) : meanInterval(means);
  return {
    mean: sum(means) / means.length,
    n: measured.flat().length,
    ...(interval && { low: Math.max(0, interval.low), high: Math.min(METRICS[metric].most, interval.high) }),
  };
}

function cellOf(runs: readonly [ScoredTrial, ...ScoredTrial[]], workflow: string | null): Cell {
  const customers = grouped(runs, ({ profile }) => profile);
  const passes = customers.map((tries) => tries.map(({ metrics }) => metrics.exact_match === 1));
  const tries = passes.reduce((most, { length }) => Math.max(most, length), 0);
  const figures = METRIC_NAMES.map((metric) => [metric, figureOf(metric, customers)]);
  return {
    workflow,
    model: runs[0].model,
    method: runs[0].method,
    conversations: runs.length,
    metrics: Object.fromEntries(figures.filter(([, figure]) => figure)),
    pass_k: Array.from({ length: tries }, (_, at) => passPowerK(passes, at + 1) ?? 0),
    missing_verdicts: runs.filter(({ verdict }) => verdict === null).length,
  };
}

/** Scores an experiment, strictly or by the paper's rules. The cells for all workflows together come last. */
export function reportOf(
  { plan, trials, spent }: Results,
  { paper = false }: { readonly paper?: boolean } = {},
): Report {
  const runs = trials.map((trial) => scored(trial, plan, paper));
  const cellsOf = (some: readonly ScoredTrial[], workflow: string | null) =>
    grouped(some, ({ model, method }) => `${method} ${model}`).map((each) => cellOf(each, workflow));
  const byWorkflow = grouped(runs, ({ workflow }) => workflow).flatMap((some) => cellsOf(some, some[0].workflow));
  return {
    scoring: paper ? 'paper' : 'strict',
    customer: plan.customer,
    planned: plan.keys.length,
    spent: costOf(spent, plan.prices),
    cells: [...byWorkflow, ...cellsOf(runs, null)],
    runs,
  };
}
