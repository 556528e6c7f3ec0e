import { headlinesOf, mostTries, notesOf, showFigure, showInterval, termsOf } from '../../evaluate/report/figures.ts';
import { type Cell, METRICS, type Metric, type Report } from '../../evaluate/report/summary.ts';
import { inert, table } from '../output.ts';

const ALWAYS: readonly Metric[] = [
  'tool_f1',
  'param_match',
  'turns_all_agents',
  'average_latency',
  'error_count',
  'model_calls',
  'tokens',
];
const IF_ANY: readonly Metric[] = ['cost', 'relevance', 'completeness'];

/** A report for the terminal: exact matches by workflow, and then the main metrics over all workflows. */
export function tablesOf(report: Report): string {
  const totals = report.cells.filter(({ workflow }) => workflow === null);
  const notes = inert(notesOf(report).join('\n'));
  if (totals.length === 0) return notes;
  const oneModel = totals.every(({ model }) => model === totals[0]?.model);
  const label = ({ method, model }: Cell) => (oneModel ? method : `${method} ${model}`);
  const matches = (workflow: string, total: Cell) => {
    const cell = report.cells.find((each) => each.workflow === workflow && label(each) === label(total));
    return cell ? showFigure('exact_match', cell.metrics.exact_match?.mean) : '–';
  };
  const workflows = [...new Set(report.cells.flatMap(({ workflow }) => workflow ?? []))];
  const shown = [...ALWAYS, ...IF_ANY.filter((metric) => totals.some(({ metrics }) => metrics[metric]?.mean))];
  const k = mostTries(report);
  const row = (cell: Cell) => [
    label(cell),
    cell.conversations,
    showFigure('exact_match', cell.metrics.exact_match?.mean),
    showInterval('exact_match', cell.metrics.exact_match),
    ...(k > 1 ? [showFigure('exact_match', cell.pass_k[k - 1])] : []),
    ...shown.map((metric) => showFigure(metric, cell.metrics[metric]?.mean)),
  ];
  const header = [
    'Method',
    'Runs',
    'Exact match',
    '95% interval',
    ...(k > 1 ? [`pass^${k}`] : []),
    ...shown.map((metric) => METRICS[metric].title),
  ];
  return [
    inert(headlinesOf(report).join('\n')),
    table(
      ['Exact match', ...totals.map(label)],
      workflows.map((name) => [name, ...totals.map((total) => matches(name, total))]),
    ),
    table(header, totals.map(row)),
    table(['Term', 'Meaning'], termsOf(report, ['exact_match', ...shown])),
    `${oneModel ? `Model: ${inert(totals[0]?.model ?? '')}. ` : ''}${notes}`,
  ].join('\n\n');
}
