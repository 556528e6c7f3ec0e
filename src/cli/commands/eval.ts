import { type Command, Option } from 'commander';
import { readLines, resultsOf } from '../../evaluate/experiments/results.ts';
import { type CustomerOptions, type ExperimentOptions, evaluate, printProfiles, resultsIn } from '../eval/project.ts';
import { checkTargets, present, type ReportOptions, withReportOptions } from '../eval/reporting.ts';
import { withRunOptions } from '../eval/running.ts';
import { defineScore } from '../eval/score.ts';
import { names, projectFolder, wholeNumber, withExamples } from '../options.ts';

function withCustomerOptions(command: Command): Command {
  return command
    .option('--workflow <names>', 'only these workflows (default: all)', names)
    .option(
      '--sample <n>',
      'customers for each workflow (default: enough to take every branch)',
      wholeNumber(1, 10_000),
    )
    .option('--seed <n>', 'the same seed generates the same customers', wholeNumber(0), 1);
}

/** `heddle eval`, which runs an experiment unless another of its commands is named. */
export function define(command: Command): void {
  const examples = [
    'heddle eval --model openai/gpt-4o-mini --price 0.15,0.6 --max-cost 2 --html report.html',
    'heddle eval --profiles customers.yaml --method guided,exact --trials 4',
  ];
  withExamples(command, 'heddle eval', ...examples, 'heddle eval run --help');

  const run = withExamples(command.command('run', { isDefault: true }), ...examples)
    .description('Play customers through each model and method (the default)')
    .option('--profiles <file>', 'the customers, as YAML, JSON or JSON Lines (default: generated)');
  withReportOptions(withRunOptions(withCustomerOptions(run)))
    .addOption(
      new Option('--real <tools>', 'really call these where a profile has no result').choices(['reads', 'writes']),
    )
    .option('--results <file>', 'where conversations are kept and resumed from (default: .heddle/eval/results.jsonl)')
    .option('--fresh', 'set the earlier results aside, and run everything again')
    .action((options: ExperimentOptions) => evaluate(projectFolder(command), options));

  withReportOptions(withExamples(command.command('report'), 'heddle eval report --html report.html'))
    .description("Report an experiment's results, finished or not, without running anything")
    .argument('[file]', "a results file (default: the project's)")
    .action(async (given: string | undefined, options: ReportOptions) => {
      const file = given ?? resultsIn(projectFolder(command));
      checkTargets(options, file);
      present(resultsOf(await readLines(file)), options);
    });

  withCustomerOptions(withExamples(command.command('profiles'), 'heddle eval profiles --seed 7 > customers.jsonl'))
    .description('Print generated customers as JSON Lines, to edit and pass to --profiles')
    .action((options: CustomerOptions) => printProfiles(projectFolder(command), options));

  defineScore(command.command('score'));
}
