// Plays WARPP's published customers through the support example. See docs/warpp-replay.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from '../src/cli/options.ts';
import { isHeddleError } from '../src/errors.ts';
import { showProgress } from '../src/files/progress.ts';
import { fileError } from '../src/files/text.ts';
import { findData } from './warpp/clone.ts';
import { readRows, sampleOf } from './warpp/data.ts';
import { type Result, replay } from './warpp/replay.ts';
import { differingFrom, reportOf } from './warpp/report.ts';

/** npm runs a script in the package's folder, and says where it was called from. */
const path = (given: string) => resolve(process.env.INIT_CWD ?? '.', given);

const options = new Command('npm run bench:warpp --')
  .description("Plays WARPP's customers through the support example, and scores the calls.")
  .requiredOption(
    '--data <dir>',
    "a clone of WARPP's repository, or a folder with replays.jsonl and customers.jsonl",
    path,
  )
  .option('--out <file>', "where to write each row's calls, as JSON Lines", path)
  .option('--model <spec>', 'a chat model for the messages that are not exact')
  .option('--sample <n>', 'play only this many rows, spread over the intents and modes', wholeNumber())
  .option('--at-once <n>', 'how many conversations run side by side, for a slow model', wholeNumber(), 1)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ data: string; out?: string; model?: string; sample?: number; atOnce: number }>();

function writeCalls(file: string, results: readonly Result[]): void {
  const lines = results.map(({ script: { customer_id, mode }, calls }) => JSON.stringify({ customer_id, mode, calls }));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
  } catch (error) {
    throw fileError(file, error);
  }
}

try {
  const data = findData(options.data);
  const all = await readRows(data);
  const rows = options.sample ? sampleOf(all, options.sample) : all;
  const results = await replay(data, rows, { ...options, progress: showProgress('Replaying') });
  if (options.out) writeCalls(options.out, results);
  console.log(`Chat model: ${options.model ?? 'none'}. Embeddings: ${process.env.HEDDLE_EMBEDDINGS || 'default'}.`);
  console.log(reportOf(results));
  if (differingFrom('reference', results).length > 0) process.exitCode = 1;
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
