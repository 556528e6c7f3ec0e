import type { Command } from 'commander';
import { defineExplain } from '../monitor/explain.ts';
import { definePrediction } from '../monitor/prediction.ts';
import { defineRuns } from '../monitor/runs.ts';
import { defineScores } from '../monitor/scores.ts';
import { withExamples } from '../options.ts';
import { storeOption } from '../store.ts';

/** `heddle monitor`. */
export function define(command: Command): void {
  withExamples(
    command,
    'heddle monitor import runs.jsonl',
    'heddle monitor explain run-42',
    'heddle monitor score --csv runs.csv',
    'heddle monitor train runs.csv --target target_score --out model.json',
    'heddle monitor predict model.json teams.yaml',
  ).addOption(storeOption());
  defineRuns(command);
  defineExplain(command);
  defineScores(command);
  definePrediction(command);
}
