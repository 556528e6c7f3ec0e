import { failureOf } from './failure.ts';
import { headlinesOf, mostTries, notesOf, showFigure, showInterval, termsOf } from './figures.ts';
import { html, type Markup } from './markup.ts';
import { STYLE } from './style.ts';
import { type Cell, METRIC_NAMES, METRICS, type Metric, type Report } from './summary.ts';

/** The most failures that a page shows. The JSON report has all of them. */
const MAX_FAILURES = 500;

const CHARTED: readonly Metric[] = [
  'exact_match',
  'tool_f1',
  'param_match',
  'tokens',
  'model_calls',
  'average_latency',
  'cost',
  'relevance',
  'completeness',
];

type Label = (cell: Cell) => string;

function chart(title: string, metric: Metric, cells: readonly Cell[], label: Label): Markup {
  const { most } = METRICS[metric];
  const highest = Math.max(...cells.map(({ metrics }) => metrics[metric]?.high ?? metrics[metric]?.mean ?? 0));
  const share = (value: number) => ((100 * value) / (Number.isFinite(most) ? most : highest || 1)).toFixed(2);
  const rows = cells.map((cell) => {
    const figure = cell.metrics[metric];
    const { mean = 0, low, high = 0, n = 0 } = figure ?? {};
    const whisker =
      low !== undefined &&
      high > low &&
      html`<span class="whisker" style="left: ${share(low)}%; width: ${share(high - low)}%"></span>`;
    return html`<span>${label(cell)}</span><span class="track" title="95% interval ${showInterval(metric, figure)}, over ${n}"><span class="bar" style="width: ${share(mean)}%; background: var(--${cell.method})"></span>${whisker}</span><b>${showFigure(metric, figure?.mean)}</b>`;
  });
  return html`<figure class="card"><h3>${title}</h3><div class="bars">${rows}</div></figure>`;
}

function tableOf(cells: readonly Cell[], label: Label, tries: number): Markup {
  const row = (title: string, value: (cell: Cell) => Markup | string | number) =>
    html`<tr><th scope="row">${title}</th>${cells.map((cell) => html`<td>${value(cell)}</td>`)}</tr>`;
  const figure = (metric: Metric) => (cell: Cell) => {
    const { mean, low, high } = cell.metrics[metric] ?? {};
    return html`${showFigure(metric, mean)}${low !== high && html` <small>${showInterval(metric, cell.metrics[metric])}</small>`}`;
  };
  const measured = METRIC_NAMES.filter((metric) => cells.some(({ metrics }) => metrics[metric]));
  return html`<table><thead><tr><th scope="col">Metric</th>${cells.map((cell) => html`<th scope="col">${label(cell)}</th>`)}</tr></thead><tbody>
${row('Conversations', ({ conversations }) => conversations)}
${measured.map((metric) => row(METRICS[metric].title, figure(metric)))}
${Array.from({ length: Math.max(0, tries - 1) }, (_, at) => row(`pass^${at + 2}`, ({ pass_k }) => showFigure('exact_match', pass_k[at + 1])))}
</tbody></table>`;
}

/** A report as one page, which has no script and loads nothing. */
export function pageOf(report: Report): string {
  const totals = report.cells.filter(({ workflow }) => workflow === null);
  const models = [...new Set(totals.map(({ model }) => model))];
  const label: Label = ({ method, model }) => (models.length > 1 ? `${method} · ${model}` : method);
  const workflows = [...new Set(report.cells.flatMap(({ workflow }) => workflow ?? []))];
  const cellsOf = (name: string) => report.cells.filter(({ workflow }) => workflow === name);
  const charted = CHARTED.filter(
    (metric) => metric === 'exact_match' || totals.some(({ metrics }) => metrics[metric]?.mean),
  );
  const measured = METRIC_NAMES.filter((metric) => totals.some(({ metrics }) => metrics[metric]));
  const failures = report.runs.filter(({ firstWrong }) => firstWrong !== undefined);
  const tries = mostTries(report);
  const listed = `${failures.length} of ${report.runs.length} conversations departed from the workflow. Each opens on its first wrong call.`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Heddle evaluation</title><style>${STYLE}</style></head><body><main>
<h1>Did the agent follow its procedure?</h1>
${headlinesOf(report).map((line) => html`<p><b>${line}</b></p>`)}
<p class="soft">${models.length > 1 ? 'Models' : 'Model'}: ${models.join(', ') || 'none'}. ${notesOf(report).join(' ')}</p>
<h2>All workflows</h2>
<p class="soft">Means for a conversation, with 95% intervals over customers. An exact match makes every call of the workflow and no other, in order and with the right arguments.</p>
<div class="grid">${charted.map((metric) => chart(METRICS[metric].title, metric, totals, label))}</div>
<h2>Exact match by workflow</h2>
<div class="grid">${workflows.map((name) => chart(name, 'exact_match', cellsOf(name), label))}</div>
<h2>Failures</h2>
<p class="soft">${failures.length === 0 ? 'None.' : listed}${failures.length > MAX_FAILURES && ` The first ${MAX_FAILURES} are shown, and the JSON report has all.`}</p>
${failures.slice(0, MAX_FAILURES).map((run, at) => failureOf(run, at === 0))}
<h2>Every metric</h2>
<details class="card" open><summary><b>All workflows</b></summary>${tableOf(totals, label, tries)}</details>
${workflows.map((name) => html`<details class="card"><summary><b>${name}</b></summary>${tableOf(cellsOf(name), label, tries)}</details>`)}
<h2>Terms</h2>
<dl class="card">${termsOf(report, measured).map(([term, meaning]) => html`<dt>${term}</dt><dd>${meaning}.</dd>`)}</dl>
</main></body></html>
`.text;
}
