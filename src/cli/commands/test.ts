import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { fromLog } from '../../conversation/events.ts';
import { HeddleError } from '../../errors.ts';
import type { Coverage, WorkflowBranch } from '../../evaluate/scenarios/coverage.ts';
import { generateScenarios } from '../../evaluate/scenarios/generate.ts';
import { junitOf } from '../../evaluate/scenarios/junit.ts';
import { saveConversation } from '../../evaluate/scenarios/record.ts';
import { runScenarios, type ScenarioResult } from '../../evaluate/scenarios/suite.ts';
import { showProgress } from '../../files/progress.ts';
import { checkReplaceable, writeText } from '../../files/write.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { loadProject, type Project } from '../../runtime/project.ts';
import { conversationIn } from '../conversations/stored.ts';
import { projectFolder, wholeNumber, withExamples } from '../options.ts';
import { inert, paint, printJson, table } from '../output.ts';
import { withStore } from '../store.ts';

const MAX_TRANSCRIPT_LINES = 12;
const MAX_BRANCHES_SHOWN = 30;

interface Options {
  readonly filter?: string;
  readonly junit?: string;
  readonly minCoverage?: number;
  readonly generate?: boolean;
  readonly seed?: number;
  readonly from?: string;
  readonly name?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

function percentage(text: string): number {
  const value = /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (value <= 100) return value;
  throw new InvalidArgumentError('Give a percentage from 0 to 100.');
}

const indented = (text: string, by: number) => inert(text).replace(/^/gm, ' '.repeat(by));
const branchLine = ({ file, line, when }: WorkflowBranch) => inert(`  ${file}:${line} when ${when}`);

function printResult({ name, file, passed, differences, transcript }: ScenarioResult): void {
  console.log(`  ${passed ? paint('green', '✓') : paint('red', '✗')} ${inert(name)}`);
  for (const { line, message } of differences)
    console.log(indented(`${file}:${line} ${message.replaceAll('\n', '\n  ')}`, 6));
  if (transcript.length === 0) return;
  const cut = transcript.length > MAX_TRANSCRIPT_LINES ? ['…'] : [];
  console.log(
    paint('dim', indented(['What happened:', ...cut, ...transcript.slice(-MAX_TRANSCRIPT_LINES)].join('\n  '), 6)),
  );
}

function printCoverage({ workflows, missed }: Coverage): void {
  console.log(
    `\n${table(
      ['Workflow', 'Branches', 'Covered'],
      workflows.map(({ workflow, total, covered }) => [workflow, total, covered]),
    )}`,
  );
  if (missed.length === 0) return;
  console.log(['\nNo passing scenario takes:', ...missed.slice(0, MAX_BRANCHES_SHOWN).map(branchLine)].join('\n'));
  if (missed.length > MAX_BRANCHES_SHOWN)
    console.log(`  … and ${missed.length - MAX_BRANCHES_SHOWN} more, which --json lists.`);
}

async function run(
  project: Project,
  given: readonly string[],
  { filter, junit, minCoverage = 0, json, force }: Options,
): Promise<void> {
  checkReplaceable(junit, '<testsuites name="heddle"', force);
  const paths = given.map(
    (path) => [path, resolve(project.settings.folder, path)].find((each) => existsSync(each)) ?? path,
  );
  const { results, coverage } = await runScenarios(project, { paths, filter, progress: showProgress('Testing') });
  if (results.length === 0) {
    const cause =
      filter === undefined
        ? 'There are no scenarios. Write one in tests/, or run `heddle test --generate`.'
        : `No scenario has "${filter}" in its name or file.`;
    throw new HeddleError(cause, 'not-found');
  }
  if (junit !== undefined) writeText(junit, junitOf(results), true);
  const failed = results.filter(({ passed }) => !passed).length;
  const enough = coverage.percent >= minCoverage;
  if (failed > 0 || !enough) process.exitCode = 1;
  if (json)
    return printJson({ ok: failed === 0 && enough, passed: results.length - failed, failed, results, coverage });
  for (const [index, result] of results.entries()) {
    if (result.file !== results[index - 1]?.file) console.log(paint('bold', inert(result.file)));
    printResult(result);
  }
  if (minCoverage > 0 || (failed === 0 && filter === undefined && paths.length === 0)) printCoverage(coverage);
  const branches = `${coverage.covered} of ${coverage.total} branches covered (${coverage.percent}%)`;
  const summary = `${results.length - failed} passed, ${failed} failed. ${branches}${enough ? '' : `, which is under the ${minCoverage}% required`}.`;
  console.log(`\n${paint(failed > 0 || !enough ? 'red' : 'green', summary)}`);
}

async function generate(project: Project, names: readonly string[], { seed, force, json }: Options): Promise<void> {
  const workflows = names.length > 0 ? names : undefined;
  const { files, unreached } = await generateScenarios(project, {
    workflows,
    seed,
    force,
    progress: showProgress('Searching'),
  });
  if (json) return printJson({ files, unreached });
  const rows = files.map(({ file, scenarios, total, covered }) => [file, scenarios, total, covered]);
  console.log(
    rows.length > 0 ? table(['Written', 'Scenarios', 'Branches', 'Covered'], rows) : 'No scenario was written.',
  );
  if (unreached.length > 0) console.log('\nNot reached. Write these by hand, or remove them if they cannot happen:');
  for (const branch of unreached) console.log(`${branchLine(branch)}\n    ${branch.reason}`);
}

async function save(command: Command, project: Project, id: string, { name, force, json }: Options): Promise<void> {
  const events = await withStore(command, project.config, (store) =>
    conversationIn(store, id).then(() => store.events(id)),
  );
  const { text: _text, ...saved } = await saveConversation(project, fromLog(events), { name, force });
  if (saved.differences.length > 0) process.exitCode = 1;
  if (json) return printJson(saved);
  console.log(`Saved ${saved.file}. It holds the customer's words and data, so read it before you commit it.`);
  if (saved.differences.length > 0)
    console.log(`It does not pass as it is:\n${indented(saved.differences.join('\n'), 2)}`);
}

/** `heddle test`. */
export function define(command: Command): void {
  const forRuns = ['filter', 'junit', 'minCoverage'];
  withExamples(
    command,
    'heddle test',
    'heddle test --min-coverage 100 --junit results.xml',
    'heddle test --generate refund_order',
    'heddle test --from c4f1e07a2b93d5c68e0a1',
  )
    .argument('[paths...]', 'files and folders of scenarios (default: tests), or with --generate, workflows')
    .option('--filter <text>', 'only scenarios with this text in their name or file')
    .option('--min-coverage <percent>', 'fail if fewer of the branches are covered', percentage)
    .option('--junit <file>', 'also write the results as JUnit XML')
    .addOption(
      new Option('--generate', 'write scenarios for every branch to tests/generated').conflicts([
        ...forRuns,
        'from',
        'name',
      ]),
    )
    .option('--seed <n>', 'with --generate, gives other values and paths', wholeNumber(0))
    .addOption(new Option('--from <conversation>', 'save a stored conversation as a scenario').conflicts(forRuns))
    .option('--name <name>', "with --from, the scenario's name")
    .option('--force', 'with --generate, --from or --junit, replace files that exist')
    .option('--json', 'print the results as JSON')
    .action(async (paths: string[], options: Options) => {
      const project = await loadProject(await loadConfig(projectFolder(command)));
      try {
        if (options.generate) await generate(project, paths, options);
        else if (options.from !== undefined) await save(command, project, options.from, options);
        else await run(project, paths, options);
      } finally {
        await project.close();
      }
    });
}
