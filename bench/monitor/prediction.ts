import { parseCsv } from '../../src/files/csv.ts';
import { showProgress } from '../../src/files/progress.ts';
import { indicatorsCsv } from '../../src/monitor/indicators/columns.ts';
import { type Indicators, indicatorsOf } from '../../src/monitor/indicators/indicators.ts';
import { mean } from '../../src/monitor/prediction/agreement.ts';
import { trainPredictor } from '../../src/monitor/prediction/train.ts';
import { firstSteps, stepsIn } from '../../src/monitor/recording.ts';
import { type LabelledRun, readAirline, readWarpp } from './runs.ts';

interface Row {
  readonly indicators: Indicators;
  readonly success: number;
  readonly labels: LabelledRun['labels'];
}

/** `knows` are the labels whose mean success, in the training folds, the baseline may also predict. */
interface Experiment {
  readonly data: string;
  readonly rows: readonly Row[];
  readonly group?: string;
  readonly knows: readonly string[];
  readonly paperOnly?: boolean;
}

/** A cut that a live watcher can make. */
const EARLY_STEPS = 10;

const keyOf = ({ labels }: Pick<Row, 'labels'>, names: readonly string[]) => names.map((name) => labels[name]).join();

function byConfiguration(runs: readonly LabelledRun[]): Row[] {
  const key = (run: LabelledRun) => keyOf(run, ['model', 'method', 'intent']);
  return [...new Set(runs.map(key))].map((configuration) => {
    const own = runs.filter((run) => key(run) === configuration);
    const indicators = indicatorsOf(own.map(({ recording }) => recording));
    return { indicators, success: mean(own.map(({ success }) => success)), labels: own[0]?.labels ?? {} };
  });
}

/** Each run after the steps that `cut` gives it. One that never got so far is left out. */
function byRun(runs: readonly LabelledRun[], cut: (steps: number) => number): Row[] {
  return runs.flatMap(({ recording, ...rest }) => {
    const steps = stepsIn(recording);
    return cut(steps) > steps ? [] : [{ ...rest, indicators: indicatorsOf([firstSteps(recording, cut(steps))]) }];
  });
}

function measure({ data, rows, group, knows, paperOnly }: Experiment) {
  const labelled = rows.map(({ indicators, success }) => ({ ...indicators, outcome: success }));
  const table = parseCsv(indicatorsCsv(labelled, { paperOnly }), data);
  const extended = table.rows.map(({ line, cells }, at) => {
    const row = rows[at] ?? { labels: {} };
    return { line, cells: [...cells, keyOf(row, [group ?? '']), keyOf(row, knows)] };
  });
  const alike = knows.join(', ') || 'nothing';
  const { report } = trainPredictor(
    { ...table, header: [...table.header, 'group', alike], rows: extended },
    { target: 'target_score', group: group && 'group', ignore: [alike], baseline: [alike] },
  );
  const { auroc, spearman, rmse, baseline, beatsBaseline } = report;
  const heldOut = group === undefined ? 'random rows' : `whole ${group}s`;
  return { data, heldOut, rows: rows.length, auroc, spearman, rmse, baseline, beatsBaseline };
}

/** Cross-validates the predictor on each data set and split, beside a baseline that only averages. */
export async function measurePrediction(data: string) {
  const [warpp, airline] = [await readWarpp(data), await readAirline(data)];
  const configurations = byConfiguration(warpp);
  const byCustomer = { group: 'customer', knows: ['model', 'method', 'intent'] };
  const byTask = { group: 'task', knows: [] };
  const experiments: Experiment[] = [
    ...[false, true].flatMap((paperOnly) => {
      const shared = {
        data: `WARPP by configuration${paperOnly ? ", paper's features" : ''}`,
        rows: configurations,
        paperOnly,
      };
      return [
        { ...shared, knows: ['intent'] },
        { ...shared, group: 'intent', knows: ['model', 'method'] },
        { ...shared, group: 'model', knows: ['method', 'intent'] },
      ];
    }),
    { data: `WARPP by run, first ${EARLY_STEPS} steps`, rows: byRun(warpp, () => EARLY_STEPS), ...byCustomer },
    { data: 'Airline, whole run', rows: byRun(airline, (steps) => steps), ...byTask },
    { data: `Airline, first ${EARLY_STEPS} steps`, rows: byRun(airline, () => EARLY_STEPS), ...byTask },
  ];
  const progress = showProgress('Training');
  return experiments.map((experiment, at) => {
    const result = measure(experiment);
    progress(at + 1, experiments.length);
    return result;
  });
}
