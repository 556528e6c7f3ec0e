import { once } from 'node:events';
import type { Command } from 'commander';
import { findColumn, readCsv } from '../../files/csv.ts';
import { readJson } from '../../files/json.ts';
import { showProgress } from '../../files/progress.ts';
import { shownPath } from '../../files/text.ts';
import { checkReplaceable } from '../../files/write.ts';
import { readYaml } from '../../files/yaml.ts';
import { figure } from '../../monitor/graph/drawing.ts';
import type { Capabilities } from '../../monitor/indicators/capability.ts';
import { rankTeams, teamsIn } from '../../monitor/prediction/teams.ts';
import {
  MAX_FOLDS,
  NAME_COLUMNS,
  predictTable,
  type TrainOptions,
  type TrainReport,
  trainPredictor,
} from '../../monitor/prediction/train.ts';
import { type Predictor, printPredictor } from '../../monitor/prediction/xgboost.ts';
import { checkPredictor, listScores, type RunScore, watchRisk } from '../../monitor/watching/risk.ts';
import { everyItem } from '../../store/paging.ts';
import { wholeNumber, withExamples } from '../options.ts';
import { inert, printJson, table } from '../output.ts';
import { deliver, readPredictor } from './files.ts';
import { anyNumber, capabilityOption } from './options.ts';
import { withRuns } from './project.ts';

interface WatchOptions {
  readonly threshold: number;
  readonly team: string;
  readonly minSteps: number;
  readonly capability?: Capabilities;
  readonly once?: boolean;
  readonly json?: boolean;
}

const SHOWN_FEATURES = 12;

const warn = (message: string) => console.error(inert(message));

const FIGURES = ['auroc', 'spearman', 'pearson', 'kendall', 'rmse', 'r2'] as const;

function printReport(report: TrainReport): void {
  const { rows, folds, groups, settings, baseline, beatsBaseline } = report;
  const whole = groups === undefined ? '' : `, keeping each of ${groups} groups whole`;
  console.log(`${rows} rows, each predicted by trees that never saw it (${folds} folds${whole}).\n`);
  const shown = FIGURES.filter((name) => name !== 'auroc' || report.auroc !== null);
  const figures = shown.map((name) => [name, figure(report[name]), figure(baseline[name])]);
  console.log(table(['Held out', 'Predictor', 'Baseline'], figures));
  const alike = baseline.columns.length > 0 ? `the rows with the same ${baseline.columns.join(', ')}` : 'all rows';
  console.log(inert(`\nThe baseline guesses the mean of ${alike}.`));
  console.log(
    beatsBaseline
      ? 'The predictor beats it.'
      : 'The predictor does not clearly beat it, so `heddle monitor watch` will refuse this model. Add more runs.',
  );
  const used = Object.entries(report.importance)
    .sort((a, b) => b[1] - a[1])
    .slice(0, SHOWN_FEATURES);
  console.log(
    `\n${table(
      ['Feature', 'Importance'],
      used.map(([name, share]) => [name, `${(share * 100).toFixed(1)}%`]),
    )}`,
  );
  console.log(
    `\nThe model has ${settings.trees} trees of depth ${settings.depth}, at a learning rate of ${settings.rate}.`,
  );
}

function train(file: string, options: TrainOptions & { out?: string; json?: boolean; force?: boolean }): void {
  checkReplaceable(options.out, '"learner"', options.force);
  const data = readCsv(file, { columns: [options.target] });
  const { predictor, report } = trainPredictor(data, { ...options, progress: showProgress('Training') });
  report.warnings.forEach(warn);
  if (options.json) printJson(report);
  else printReport(report);
  if (options.out !== undefined) deliver(printPredictor(predictor), options.out);
  else if (!options.json) console.log('Add --out model.json to keep it.');
}

function rankRows(predictor: Predictor, file: string): { name: string; predicted: number }[] {
  const data = readCsv(file, { columns: predictor.features.map(({ column }) => column) });
  const { predicted, unknown } = predictTable(predictor, data);
  const more = unknown.length > 5 ? ` and ${unknown.length - 5} more` : '';
  if (unknown.length > 0)
    warn(`Averaged over, since ${data.place} lacks them: ${unknown.slice(0, 5).join(', ')}${more}.`);
  const named = findColumn(data, ...NAME_COLUMNS) ?? -1;
  const rows = data.rows.map(({ line, cells }, at) => ({
    name: cells[named] || `line ${line}`,
    line,
    predicted: predicted[at] ?? 0,
  }));
  return rows.sort((a, b) => b.predicted - a.predicted);
}

function rankPlans(
  predictor: Predictor,
  file: string,
  capabilities?: Capabilities,
): { name: string; predicted: number }[] {
  const teams = teamsIn(/\.json$/i.test(file) ? readJson(file) : readYaml(file), shownPath(file));
  const ranking = rankTeams(predictor, teams, capabilities);
  const unseen = [...new Set(ranking.flatMap((team) => team.unseen))];
  if (unseen.length > 0)
    warn(`The model never saw these roles, so they count only in the graph: ${unseen.join(', ')}.`);
  return ranking;
}

function predict(model: string, file: string, options: { capability?: Capabilities; json?: boolean }): void {
  const predictor = readPredictor(model);
  const ranking = /\.(json|ya?ml)$/i.test(file)
    ? rankPlans(predictor, file, options.capability)
    : rankRows(predictor, file);
  const rows = ranking.map(({ name, predicted }, at) => [at + 1, name, predicted.toFixed(3)]);
  if (options.json) printJson(ranking);
  else console.log(table(['Rank', 'Configuration', inert(`Predicted ${predictor.target}`)], rows));
}

async function watch(model: string, options: WatchOptions, command: Command): Promise<void> {
  const predictor = readPredictor(model);
  checkPredictor(predictor, shownPath(model), warn);
  await withRuns(command, async (store) => {
    const watcher = watchRisk(store, { ...options, predictor, capabilities: options.capability });
    try {
      await watcher.check();
      if (!options.once) {
        warn(
          `Watching. A run predicted below ${options.threshold} goes to the inbox of ${options.team}. Ctrl+C stops.`,
        );
        const alive = setInterval(() => {}, 60_000);
        await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
        clearInterval(alive);
      }
    } finally {
      await watcher.stop();
    }
    const scores: RunScore[] = [];
    for await (const score of everyItem((cursor) => listScores(store, { cursor })))
      if (score.inProgress) scores.push(score);
    scores.sort((a, b) => a.predicted - b.predicted);
    if (options.json) return printJson(scores);
    const rows = scores.map(({ run, steps, predicted, atRisk }) => [
      run,
      steps,
      predicted.toFixed(3),
      atRisk ? 'yes' : 'no',
    ]);
    console.log(
      rows.length > 0
        ? table(['Run in progress', 'Steps', 'Predicted', 'At risk'], rows)
        : 'No run in progress has a score.',
    );
  });
}

/** The subcommands that train a predictor, and use one. */
export function definePrediction(monitor: Command): void {
  withExamples(
    monitor.command('train'),
    'heddle monitor train runs.csv --target target_score --group config_name --out model.json',
  )
    .description('Train boosted trees on a table, and measure them on held-out rows')
    .argument('<file>', 'a CSV or TSV file with one row for each run or team')
    .requiredOption('--target <column>', 'the column to predict')
    .option('--group <column>', 'never train and test on rows with the same value of this column')
    .option('--ignore <columns...>', 'columns that must not be features')
    .option('--baseline <columns...>', 'also compare with the mean of the rows that are alike in these')
    .option('--folds <n>', 'how many parts to hold out in turn', wholeNumber(2, MAX_FOLDS), 5)
    .option('--seed <n>', 'decides which rows share a fold', wholeNumber(0), 42)
    .option('--out <file>', "where to save the model, in XGBoost's JSON format")
    .option('--force', 'replace a file that is not an earlier result of this kind')
    .option('--json', 'print the report as JSON')
    .action(train);

  withExamples(monitor.command('predict'), 'heddle monitor predict model.json teams.yaml')
    .description('Rank team configurations by their predicted score')
    .argument('<model>', 'a model saved by `train --out`')
    .argument('<file>', 'teams described in YAML or JSON, or a CSV file of their indicators')
    .addOption(capabilityOption())
    .option('--json', 'print the ranking as JSON')
    .action(predict);

  withExamples(monitor.command('watch'), 'heddle monitor watch model.json --threshold 0.3')
    .description('Score runs in progress, and put those at risk in the inbox')
    .argument('<model>', 'a model trained on `score --steps`')
    .requiredOption('--threshold <score>', 'a run predicted below this is at risk', anyNumber)
    .option('--team <name>', 'whose inbox', 'monitor')
    .option('--min-steps <n>', 'leave a run alone until it has taken this many steps', wholeNumber(), 3)
    .addOption(capabilityOption())
    .option('--once', 'look once, and stop')
    .option('--json', 'print the last scores as JSON')
    .action(watch);
}
