import { type Command, InvalidArgumentError, Option } from 'commander';
import { showProgress } from '../../files/progress.ts';
import { checkReplaceable } from '../../files/write.ts';
import { compareEdits, type GuardedReply, guardedReplies } from '../../monitor/edits.ts';
import { agentTable, figure } from '../../monitor/graph/drawing.ts';
import type { Capabilities } from '../../monitor/indicators/capability.ts';
import { indicatorsCsv } from '../../monitor/indicators/columns.ts';
import { type Indicators, indicatorsOf, partsOf, teamOf } from '../../monitor/indicators/indicators.ts';
import { type Judgement, judgeRun, storedJudgements } from '../../monitor/indicators/judge.ts';
import type { Recording } from '../../monitor/recording.ts';
import { wholeNumber, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';
import { deliver, warnOfUntraced } from './files.ts';
import { capabilityOption, JUDGE } from './options.ts';
import { judgeOf } from './project.ts';
import { SOURCES, visitRuns } from './sources.ts';

interface ScoreOptions {
  readonly judge?: string | true;
  readonly byTeam?: boolean;
  readonly steps?: number[];
  readonly capability?: Capabilities;
  readonly paper?: boolean;
  readonly csv?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** The flag stands before a list of logs, one of which must not be taken for its file and written over. */
function csvFile(path: string): string {
  if (/\.csv$/i.test(path)) return path;
  throw new InvalidArgumentError('Name a file that ends in .csv.');
}

function printIndicators(indicators: Indicators): void {
  const { runs, configuration, outcome, attributes, heterogeneity, activity } = indicators;
  const title = [runs.length === 1 ? runs[0] : `${runs.length} runs`, configuration].filter(Boolean).join(', ');
  const figures = Object.entries({ outcome, ...attributes, heterogeneity, ...activity });
  const rows = figures.map(([name, value]) => [name, figure(value)]);
  console.log(
    `${paint('bold', inert(title))}\n\n${table(...agentTable(indicators))}\n\n${table(['Indicator', 'Value'], rows)}\n`,
  );
  warnOfUntraced(indicators.graph);
}

async function score(sources: string[], options: ScoreOptions, command: Command): Promise<void> {
  const { capability: capabilities, steps } = options;
  if (options.paper && options.csv === undefined)
    command.error('--paper chooses the columns of a table. Add --csv FILE.');
  checkReplaceable(options.csv, 'run,config_name,', options.force);
  const judge = options.judge === undefined ? undefined : await judgeOf(command, options.judge);
  const teams = new Map<string, { recordings: Recording[]; judgements: Judgement[] }>();
  const all: Indicators[] = [];
  const progress = showProgress('Scoring');
  let unreadable = 0;
  await visitRuns(command, sources, async (whole, { done, total }, store) => {
    for (const recording of steps ? partsOf(whole, steps) : [whole]) {
      const kept = store && !steps ? storedJudgements(store, recording, judge) : undefined;
      const judgements = (await (kept ?? (judge && judgeRun(recording, judge)))) ?? [];
      for (const each of judgements) unreadable += each.unreadable;
      if (!options.byTeam) all.push(indicatorsOf([recording], { judgements, capabilities }));
      else {
        const team = teams.get(teamOf(recording)) ?? { recordings: [], judgements: [] };
        teams.set(teamOf(recording), team);
        team.recordings.push(recording);
        team.judgements.push(...judgements);
      }
    }
    progress(done, total);
  });
  for (const { recordings, judgements } of teams.values())
    all.push(indicatorsOf(recordings, { judgements, capabilities }));
  if (unreadable > 0) console.error(`Verdicts of the judge that could not be read, and are left out: ${unreadable}.`);
  if (options.csv !== undefined) deliver(indicatorsCsv(all, { paperOnly: options.paper }), options.csv);
  if (options.json) printJson(all);
  else if (options.csv === undefined) all.forEach(printIndicators);
}

async function edits(
  sources: string[],
  options: Pick<ScoreOptions, 'judge' | 'json'>,
  command: Command,
): Promise<void> {
  const judge = options.judge === undefined ? undefined : await judgeOf(command, options.judge);
  const replies: GuardedReply[] = [];
  await visitRuns(command, sources, (recording) => {
    replies.push(...guardedReplies(recording));
  });
  const contests = judge && (await compareEdits(replies, judge, showProgress('Judging')));
  if (options.json) return printJson({ replies, ...contests });
  if (replies.length === 0) return console.log('No guard changed or stopped a reply.');
  for (const { run, agent, verdict, by, before, after, reason, fallback } of replies) {
    console.log(paint('bold', inert(`${run}, ${agent}: ${verdict} by ${by}`)));
    console.log(`${paint('red', inert(before).replace(/^/gm, '- '))}`);
    const delivered = after ?? fallback;
    if (delivered !== undefined) console.log(paint('green', inert(delivered).replace(/^/gm, '+ ')));
    console.log(after === undefined && reason ? `${inert(reason)}\n` : '');
  }
  if (!contests) return;
  const rows = Object.entries(contests).map(([quality, { wins, losses, ties, unreadable, net }]) => {
    return [quality, wins, losses, ties, unreadable, figure(net)];
  });
  console.log(table(['Edited against draft', 'Wins', 'Losses', 'Ties', 'Unreadable', 'Net'], rows));
}

/** The subcommands that measure runs. */
export function defineScores(monitor: Command): void {
  const stepList = (text: string) => text.split(',').map(wholeNumber());
  withExamples(
    monitor.command('score'),
    'heddle monitor score run-42 --judge',
    'heddle monitor score --by-team --csv teams.csv',
    'heddle monitor score --steps 3,6,12 --csv early.csv',
  )
    .description('Compute the indicators of runs')
    .argument('[runs...]', SOURCES)
    .option(...JUDGE)
    .option('--by-team', 'take together the runs of one configuration with the same models')
    .addOption(
      new Option('--steps <counts>', 'score each run as it stood after so many steps, beside its final outcome')
        .argParser(stepList)
        .conflicts('byTeam'),
    )
    .addOption(capabilityOption())
    .option('--csv <file>', 'write a table to train on', csvFile)
    .option('--force', 'replace a file that is not an earlier result of this kind')
    .option('--paper', "keep only the AgentMonitor paper's columns in that table")
    .option('--json', 'print them as JSON')
    .action(score);

  withExamples(monitor.command('edits'), 'heddle monitor edits --judge')
    .description('Show the replies that guards changed or stopped, and judge the changes')
    .argument('[runs...]', SOURCES)
    .option(...JUDGE)
    .option('--json', 'print them as JSON')
    .action(edits);
}
