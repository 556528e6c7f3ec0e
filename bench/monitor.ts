// The predictor on public runs, and what recording adds to a call. No model takes part, so there are no judge scores.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '../src/cli/output.ts';
import { isHeddleError } from '../src/errors.ts';
import { readRecordings } from '../src/monitor/formats/read.ts';
import { figure, graphSvg } from '../src/monitor/graph/drawing.ts';
import { agentGraphOf } from '../src/monitor/graph/graph.ts';
import { measureOverhead } from './monitor/overhead.ts';
import { measurePrediction } from './monitor/prediction.ts';

const { values: options } = parseArgs({
  options: {
    /** The folder that holds `warpp`, `tau-bench-airline` and `who-and-when`. Without it only the overhead is measured. */
    data: { type: 'string' },
    calls: { type: 'string', default: '20000' },
    json: { type: 'boolean', default: false },
  },
});
const TARGET_MICROSECONDS = 50;

async function drawLogs(data: string) {
  const graphs = (await readRecordings(join(data, 'who-and-when', 'runs.jsonl'))).map((run) => agentGraphOf([run]));
  const drawn = graphs.filter((graph) => graph.edges.length > 0 && !graphSvg(graph).includes('NaN'));
  return { imported: graphs.length, drawn: drawn.length };
}

try {
  const overhead = await measureOverhead(Number(options.calls));
  const { data } = options;
  const logs = data === undefined ? undefined : await drawLogs(data);
  const prediction = data === undefined ? undefined : await measurePrediction(data);
  if (options.json) console.log(JSON.stringify({ overhead, logs, prediction }, null, 2));
  else {
    const rows = overhead.map(({ method, median, p99, background }) => [
      method,
      ...[median, p99, background].map((us) => us.toFixed(1)),
    ]);
    console.log(table(['Recording adds, in µs a call', 'Median', '99th percentile', 'Writing, later'], rows));
    if (logs) console.log(`\nWho&When: ${logs.imported} logs imported, ${logs.drawn} drawn.`);
    if (prediction) {
      const header = ['Data', 'Held out', 'Rows', 'AUROC', 'Spearman', 'RMSE', 'Beats it', 'The baseline knows'];
      const lines = prediction.map((each) => [
        each.data,
        each.heldOut,
        each.rows,
        ...(['auroc', 'spearman', 'rmse'] as const).map(
          (name) => `${figure(each[name])} (${figure(each.baseline[name])})`,
        ),
        each.beatsBaseline ? 'yes' : 'no',
        each.baseline.columns.join(', ') || 'nothing',
      ]);
      console.log(`\n${table(header, lines)}\nThe baseline's figures are in brackets.`);
      console.log('\nAgentMonitor reports a Spearman of 0.89 in domain and 0.58 in harder settings, on other data.');
    } else console.log('\nAdd --data DIR to measure the predictor too.');
  }
  if (overhead.some(({ median }) => median >= TARGET_MICROSECONDS)) {
    console.error(`Recording misses its target of ${TARGET_MICROSECONDS} µs a call.`);
    process.exitCode = 1;
  }
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
