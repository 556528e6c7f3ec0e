import { type Command, Option } from 'commander';
import { HeddleError } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { checkReplaceable } from '../../files/write.ts';
import { toAgentMonitor } from '../../monitor/formats/agent-monitor.ts';
import { readRecordings } from '../../monitor/formats/read.ts';
import { graphHtml, graphSvg } from '../../monitor/graph/drawing.ts';
import { indicatorsOf } from '../../monitor/indicators/indicators.ts';
import type { Judgement } from '../../monitor/indicators/judge.ts';
import { storedJudgements } from '../../monitor/indicators/judge.ts';
import { createRun } from '../../monitor/journal.ts';
import type { Recording } from '../../monitor/recording.ts';
import { describeRun, eachRun } from '../../monitor/runs.ts';
import { wholeNumber, withExamples } from '../options.ts';
import { printJson, table } from '../output.ts';
import { deliver, warnOfUntraced } from './files.ts';
import { anyNumber } from './options.ts';
import { withRuns } from './project.ts';
import { SOURCES, visitRuns } from './sources.ts';

async function list(options: { kind?: string; limit: number; json?: boolean }, command: Command): Promise<void> {
  const runs = await withRuns(command, async (store) => {
    const found = [];
    for await (const { id, kind, status, workflow, title, updatedAt } of eachRun(store, { kind: options.kind })) {
      const updated = new Date(updatedAt).toISOString();
      const run = { id, kind, status, configuration: workflow ?? null, title: title ?? null, updatedAt: updated };
      if (found.push(run) >= options.limit) break;
    }
    return found;
  });
  if (options.json) return printJson(runs);
  if (runs.length === 0) return console.log('No runs yet. Record some, or add logs with `heddle monitor import`.');
  const rows = runs.map((run) => [
    run.id,
    run.kind,
    run.status,
    run.configuration ?? '',
    run.title?.slice(0, 50) ?? '',
  ]);
  console.log(table(['Run', 'Kind', 'Status', 'Configuration', 'About'], rows));
}

async function importRuns(files: string[], options: { json?: boolean }, command: Command): Promise<void> {
  const recordings = (await Promise.all(files.map(readRecordings))).flat();
  const [imported, skipped]: [string[], string[]] = [[], []];
  const progress = showProgress('Importing');
  await withRuns(
    command,
    async (store) => {
      for (const [at, { id, entries }] of recordings.entries()) {
        ((await createRun(store, id, entries)) ? imported : skipped).push(id);
        progress(at + 1, recordings.length);
      }
    },
    true,
  );
  if (options.json) return printJson({ imported, skipped });
  console.log(`Runs imported: ${imported.length}.`);
  if (skipped.length > 0) console.log(`Skipped, because the store already has their ids: ${skipped.length}.`);
}

async function exportRuns(
  sources: string[],
  options: { format: string; out?: string; force?: boolean },
  command: Command,
) {
  // An earlier export may be the only copy of its runs.
  checkReplaceable(options.out, undefined, options.force);
  const lines: string[] = [];
  await visitRuns(command, sources, (recording, { total }) => {
    const document = options.format === 'heddle' ? recording : toAgentMonitor(recording);
    lines.push(`${JSON.stringify(document, null, total === 1 && !options.out?.endsWith('.jsonl') ? 2 : 0)}\n`);
    if (options.out === undefined) deliver(lines.pop() ?? '', undefined);
  });
  if (options.out !== undefined) deliver(lines.join(''), options.out);
}

async function draw(
  sources: string[],
  { out, force }: { out?: string; force?: boolean },
  command: Command,
): Promise<void> {
  if (out !== undefined && !/\.(svg|html?)$/i.test(out)) {
    throw new HeddleError(`${out} names no format that can be drawn. End it with .svg or .html.`, 'usage');
  }
  checkReplaceable(out, 'aria-label="Who spoke to whom"', force);
  const recordings: Recording[] = [];
  const judgements: Judgement[] = [];
  await visitRuns(command, sources, async (recording, _, store) => {
    recordings.push(recording);
    if (store) judgements.push(...(await storedJudgements(store, recording)));
  });
  const indicators = indicatorsOf(recordings, { judgements });
  warnOfUntraced(indicators.graph);
  deliver(/\.html?$/i.test(out ?? '') ? graphHtml(indicators) : graphSvg(indicators.graph), out);
}

/** The subcommands that bring runs in, and show them. */
export function defineRuns(monitor: Command): void {
  withExamples(monitor.command('list'), 'heddle monitor list --kind recording')
    .description('List conversations, team chats and recorded runs, newest first')
    .option('--kind <kind>', 'only this kind: conversation, team or recording')
    .option('--limit <n>', 'the most to list', wholeNumber(), 50)
    .option('--json', 'print them as JSON')
    .action(list);

  withExamples(monitor.command('import'), 'heddle monitor import runs.jsonl')
    .description('Store the runs in AgentMonitor, Who&When or OpenAI chat logs')
    .argument('<files...>', 'JSON or JSON Lines files')
    .option('--json', 'print their ids as JSON')
    .action(importRuns);

  withExamples(monitor.command('export'), 'heddle monitor export run-42 --out run-42.json')
    .description('Write one run as JSON, or several as JSON Lines')
    .argument('[runs...]', SOURCES)
    .addOption(
      new Option('--format <format>', '`heddle` also keeps tool calls, model calls and times')
        .choices(['agentmonitor', 'heddle'])
        .default('agentmonitor'),
    )
    .option('--out <file>', 'where to write it (default: standard output)')
    .option('--force', 'replace that file if it exists')
    .action(exportRuns);

  withExamples(monitor.command('draw'), 'heddle monitor draw run-42 --out graph.html')
    .description('Draw who spoke to whom; several runs make one graph')
    .argument('[runs...]', SOURCES)
    .option('--out <file>', 'an .svg or .html file (default: SVG on standard output)')
    .option('--force', 'replace a file that is not an earlier result of this kind')
    .action(draw);

  withExamples(monitor.command('outcome'), 'heddle monitor outcome run-42 1')
    .description('Say how well a run ended, for training')
    .argument('<run>', "the run's id")
    .argument('<score>', '1 for success and 0 for failure, or any other measure', anyNumber)
    .action(async (id: string, outcome: number, _, command: Command) => {
      await withRuns(command, (store) => describeRun(store, id, { outcome }));
      console.log(`The outcome is now ${outcome}.`);
    });
}
