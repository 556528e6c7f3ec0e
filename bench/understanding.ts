// Plays single turns of customers through whole conversations, and scores what was understood. See docs/understanding.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from '../src/cli/options.ts';
import { table } from '../src/cli/output.ts';
import { isHeddleError } from '../src/errors.ts';
import { showProgress } from '../src/files/progress.ts';
import { type Case, isHeldOut, readCases } from './understanding/cases.ts';
import { createPlayer, OUTCOMES, type Result } from './understanding/play.ts';

const options = new Command('npm run bench:understanding --')
  .description('Plays single turns through whole conversations, and scores what was understood.')
  .requiredOption('--cases <file>', 'JSON Lines, as bench/understanding/cases.ts describes', (given) =>
    resolve(process.env.INIT_CWD ?? '.', given),
  )
  .option('--model <spec>', 'the chat model; without one, the local reader is measured')
  .option('--every <n>', 'play only every nth case', wholeNumber(), 1)
  .option('--at-once <n>', 'how many conversations run side by side', wholeNumber(), 1)
  .option('--misses', 'list the cases that are not right, except the held-out ones')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ cases: string; model?: string; every: number; atOnce: number; misses?: boolean }>();

function report(results: readonly (Case & Result)[]): string {
  const scored = results.filter(({ kind }) => kind !== 'yes-and-question');
  const groups = [
    ...[...new Set(results.map(({ kind }) => kind))].map(
      (kind) => [kind, results.filter((each) => each.kind === kind)] as const,
    ),
    ['all but yes-and-question', scored] as const,
    ['  of held-out intents', scored.filter(isHeldOut)] as const,
  ];
  const rows = groups
    .filter(([, some]) => some.length > 0)
    .map(([name, some]) => {
      const counts = OUTCOMES.map((outcome) => some.filter((each) => each.outcome === outcome).length);
      return [name, some.length, ...counts.map((count) => `${count} (${((100 * count) / some.length).toFixed(1)}%)`)];
    });
  return table(['Turns', 'Cases', ...OUTCOMES], rows);
}

const folder = mkdtempSync(join(tmpdir(), 'heddle-turns-'));
const player = createPlayer(folder, options.model);
try {
  const cases = (await readCases(options.cases)).filter((_, at) => at % options.every === 0);
  const [waiting, progress] = [cases.values(), showProgress('Playing')];
  const results: (Case & Result)[] = [];
  const work = async () => {
    for (const each of waiting) progress(results.push({ ...each, ...(await player.play(each)) }), cases.length);
  };
  await Promise.all(Array.from({ length: options.atOnce }, work));
  for (const each of options.misses ? results : []) {
    if (each.outcome !== 'right' && !isHeldOut(each))
      console.error([each.outcome, each.kind, JSON.stringify(each.message), each.note].join('\t'));
  }
  console.log(`Chat model: ${options.model ?? 'none'}. Embeddings: ${process.env.HEDDLE_EMBEDDINGS || 'default'}.`);
  console.log(report(results));
  await player.close();
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
