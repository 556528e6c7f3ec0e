import { formatCsv } from '../../files/csv.ts';
import type { Method } from '../experiments/results.ts';
import { type Cell, type Figure, METRIC_NAMES, METRICS, type Metric, type Report } from './summary.ts';

const DECIMALS: Partial<Readonly<Record<Metric, number>>> = {
  average_latency: 2,
  fulfill_agent_latency: 2,
  tokens: 0,
  cost: 4,
  relevance: 2,
  completeness: 2,
};

/** A metric's value with the decimals that suit it, every share as a percentage, or a dash when it was not measured. */
export function showFigure(metric: Metric, value: number | undefined): string {
  const digits = DECIMALS[metric] ?? 1;
  const { most } = METRICS[metric];
  if (value !== undefined && (most === 1 || most === 100)) return `${((100 * value) / most).toFixed(1)}%`;
  return value?.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? '–';
}

/** A figure's interval, or a dash when it has none. */
export function showInterval(metric: Metric, figure: Figure | undefined): string {
  return figure?.low === undefined ? '–' : `${showFigure(metric, figure.low)}–${showFigure(metric, figure.high)}`;
}

/** The largest k for which the report has a pass^k. */
export function mostTries({ cells }: Report): number {
  return cells.reduce((most, { pass_k }) => Math.max(most, pass_k.length), 0);
}

const METHOD_MEANINGS: Readonly<Record<Method, string>> = {
  react: 'One model with every workflow and tool, unchecked',
  full: 'Models that route, verify and then follow the whole workflow, unchecked',
  warpp: 'As full, but a model first shortens the workflow for this customer',
  guided: 'Heddle: code makes the calls, and a model words the turns',
  exact: 'Heddle: code runs the steps, and a model only reads hard messages and does open steps',
};

/** For each method and model, how many of its conversations followed the procedure. */
export function headlinesOf({ cells, runs }: Report): string[] {
  const totals = cells.filter(({ workflow }) => workflow === null);
  const hasOneModel = totals.every(({ model }) => model === totals[0]?.model);
  return totals.map(({ method, model }) => {
    const own = runs.filter((run) => run.method === method && run.model === model);
    const missed = own.filter(({ firstWrong }) => firstWrong !== undefined);
    const left = missed.filter(({ ending }) => ending === 'customer').length;
    const followed = `${own.length - missed.length} of ${own.length} conversations followed the procedure.`;
    return `${method}${hasOneModel ? '' : ` (${model})`}: ${followed}${left > 0 ? ` In ${left} of the others the customer left first.` : ''}`;
  });
}

/** What the report's methods and these metrics mean. */
export function termsOf(report: Report, metrics: readonly Metric[]): [term: string, meaning: string][] {
  const methods = [...new Set(report.cells.map(({ method }) => method))];
  const terms = [
    ...methods.map((method): [string, string] => [method, METHOD_MEANINGS[method]]),
    ...metrics.map((metric): [string, string] => [METRICS[metric].title, METRICS[metric].means]),
  ];
  terms.push(['95% interval', 'The range in which the figure would probably lie for many more such customers']);
  if (mostTries(report) > 1) terms.push(['pass^k', 'The chance that k tries at one customer all match exactly']);
  return terms;
}

/** What a reader has to know before the figures, in a few sentences. */
export function notesOf({ runs, planned, scoring, customer, spent }: Report): string[] {
  const unreadable = runs.filter(({ verdict }) => verdict === null).length;
  const trimmed = runs.filter(({ method, personalized }) => method === 'warpp' && personalized);
  const doubted = trimmed.filter(({ personalized }) => personalized?.doubt !== undefined).length;
  const capped = runs.filter(({ ending }) => ending === 'turns').length;
  const stalled = runs.filter(({ ending, firstWrong }) => ending === 'customer' && firstWrong !== undefined).length;
  const money =
    spent.money === null ? 'The cost is unknown, because a model has no price' : `That cost $${spent.money.toFixed(4)}`;
  return [
    `${runs.length} of ${planned} conversations, with ${customer === 'scripted' ? 'a scripted customer' : `${customer} as the customer`}, scored ${scoring === 'paper' ? "by the paper's rules" : 'strictly'}.`,
    spent.tokens === 0
      ? 'No tokens were spent.'
      : `${showFigure('tokens', spent.tokens)} tokens were spent in all. ${money}.`,
    ...(capped > 0 ? [`${capped} reached the limit of turns.`] : []),
    ...(stalled > 0 && customer === 'scripted'
      ? [
          `The scripted customer left ${stalled} unfinished, after three messages with no new question that it knew. If it misread them, the score is too low: read those failures, or use --customer-model.`,
        ]
      : []),
    ...(doubted > 0
      ? [
          `In ${doubted} of ${trimmed.length} warpp conversations the shortened workflow failed its checks, and the whole one stood in.`,
        ]
      : []),
    ...(unreadable > 0 ? [`${unreadable} of the judge's verdicts could not be read, and are left out.`] : []),
  ];
}

/** One row for each cell, with every metric. The rows for all workflows together have no workflow. */
export function csvOf(report: Report): string {
  const ks = Array.from({ length: mostTries(report) }, (_, at) => at + 1);
  const rounded = (value: number | undefined) => (value === undefined ? undefined : Number(value.toFixed(6)));
  const row = ({ workflow, model, method, conversations, metrics, pass_k, missing_verdicts }: Cell) => [
    ...[workflow, model, method, conversations],
    ...METRIC_NAMES.map((metric) => rounded(metrics[metric]?.mean)),
    ...[metrics.exact_match?.low, metrics.exact_match?.high, ...ks.map((k) => pass_k[k - 1])].map(rounded),
    missing_verdicts,
  ];
  const last = ['exact_match_low', 'exact_match_high', ...ks.map((k) => `pass_${k}`), 'missing_verdicts'];
  return formatCsv(['workflow', 'model', 'method', 'conversations', ...METRIC_NAMES, ...last], report.cells.map(row));
}
