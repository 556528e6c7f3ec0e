import type { Command } from 'commander';
import { RunSchema, type RunScores, scoreRun } from '../../evaluate/metrics/score.ts';
import { readJsonLines } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { withExamples } from '../options.ts';
import { printJson, table } from '../output.ts';

function meansOf(scores: readonly RunScores[]): string {
  const sums = new Map<string, number>();
  for (const [name, value] of scores.flatMap((each) => Object.entries(each)))
    sums.set(name, (sums.get(name) ?? 0) + Number(value));
  return table(
    ['Metric', 'Mean'],
    [...sums].map(([name, sum]) => [name, (sum / scores.length).toFixed(2)]),
  );
}

/** `heddle eval score`, which needs no project. */
export function defineScore(command: Command): void {
  withExamples(command, 'heddle eval score runs.jsonl', 'heddle eval score runs.jsonl --paper --json')
    .description('Score recorded call sequences against their ground truth')
    .argument('<file>', 'JSON Lines, each with `generated` and `ground_truth`')
    .option('--paper', 'compare as the WARPP paper does: ignore case, and round amounts to integers')
    .option('--json', "print an array with each line's metrics")
    .action(async (file: string, { paper, json }: { paper?: boolean; json?: boolean }) => {
      const scores = await readJsonLines(file, (value, place) => scoreRun(conform(RunSchema, value, place), { paper }));
      if (json) printJson(scores);
      else if (scores.length === 0) console.log('The file has no runs.');
      else
        console.log(
          `${meansOf(scores)}\n\nRuns: ${scores.length}, scored ${paper ? "by the paper's rules" : 'strictly'}.`,
        );
    });
}
