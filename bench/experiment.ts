// Runs the five methods on WARPP's published customers and the support example. See docs/evaluation.md.
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import example from '../examples/support/heddle.config.ts';
import { simulatedTools } from '../examples/support/simulation/tools.ts';
import { type RunOptions, runInterruptibly, withRunOptions } from '../src/cli/eval/running.ts';
import { tablesOf } from '../src/cli/eval/table.ts';
import { wholeNumber } from '../src/cli/options.ts';
import { HeddleError, isHeddleError } from '../src/errors.ts';
import { reportOf } from '../src/evaluate/report/summary.ts';
import { loadProject } from '../src/runtime/project.ts';
import { NOW, publishedProfiles } from './experiment/profiles.ts';
import { findData } from './warpp/clone.ts';

/** npm runs a script in the package's folder, and says where it was called from. */
const path = (given: string) => resolve(process.env.INIT_CWD ?? '.', given);

const { data, sample, skip, results, ...options } = withRunOptions(new Command('npm run bench:experiment --'))
  .description("Runs each method on the same published customers of WARPP's five intents.")
  .requiredOption(
    '--data <dir>',
    "a clone of WARPP's repository, or a folder with replays.jsonl and customers.jsonl",
    path,
  )
  .option('--sample <n>', 'customers of each intent', wholeNumber(), 50)
  .option('--skip <n>', 'pass over the first customers of each intent', wholeNumber(0), 0)
  .option('--results <file>', 'keep conversations here, to resume from and for `heddle eval report`', path)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<RunOptions & { data: string; sample: number; skip: number; results?: string }>();

try {
  const records = findData(data);
  const profiles = await publishedProfiles(records, sample, skip);
  const tools = simulatedTools({
    customers: join(records, 'customers.jsonl'),
    now: () => new Date(NOW),
    sendText() {},
  });
  const folder = fileURLToPath(new URL('../examples/support', import.meta.url));
  const project = await loadProject({ ...example, folder, tools });
  // The example's writes are simulated, and their results depend on their arguments.
  const outcome = await runInterruptibly(project, options, { profiles, file: results, real: 'writes' });
  console.log(tablesOf(reportOf(outcome)));
  if (outcome.stopped) throw new HeddleError(`The experiment is not finished. ${outcome.stopped}`);
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
