// Learns workflows from public transcripts, and runs them in the engine.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { names, wholeNumber } from '../src/cli/options.ts';
import { printJson, table } from '../src/cli/output.ts';
import { isHeddleError } from '../src/errors.ts';
import { createChatModel } from '../src/models/models.ts';
import { learnStar, learnStarWithModel, learnTau } from './learn/dialogues.ts';
import { learnToolBench } from './learn/toolbench.ts';
import { learnWarpp } from './learn/warpp.ts';

const SETS = ['warpp', 'toolbench-example', 'star', 'tau-bench-airline'];

const {
  data,
  only,
  seed: split,
  model,
  tasks,
  out,
  json,
} = new Command('bench:learn')
  .requiredOption('--data <dir>', `the folder that holds ${SETS.join(', ')}`)
  .addOption(new Option('--only <sets...>', 'the sets to run').choices(SETS).default(SETS))
  .option('--seed <n>', "which way to halve WARPP's customers", wholeNumber(), 1)
  .option('--model <spec>', 'a model to learn with; WARPP is always learned without')
  .option('--tasks <names>', "STAR's tasks for the model (default: the four with the most dialogues)", names)
  .option('--out <dir>', 'keep the learned workflows here')
  .option('--json', 'print JSON, with every wrong conversation')
  .parse()
  .opts<{
    data: string;
    only: string[];
    seed: number;
    model?: string;
    tasks?: string[];
    out?: string;
    json?: boolean;
  }>();

const folder = out ?? mkdtempSync(join(tmpdir(), 'heddle-learn-'));
const report: Record<string, object> = {};

function record(title: string, result: object): void {
  report[title] = result;
  if (json) return;
  const figures = Object.entries(result).filter(([, value]) => typeof value !== 'object');
  console.log(
    `\n${title}\n${table(
      figures.map(([name]) => name),
      [figures.map(([, value]) => value)],
    )}`,
  );
}

try {
  const chat = model === undefined ? undefined : createChatModel(model);
  if (only.includes('warpp')) {
    const result = await learnWarpp(join(data, 'warpp'), join(folder, `warpp-${split}`), split);
    record(`WARPP, split ${split}: ${((100 * result.right) / result.customers).toFixed(1)}% right`, result);
    if (!json)
      console.log(
        result.intents.map(({ intent, right, customers }) => `  ${intent}: ${right} of ${customers}`).join('\n'),
      );
  }
  if (only.includes('toolbench-example')) {
    record(
      `ToolBench, ${model ?? 'no model'}`,
      await learnToolBench(join(data, 'toolbench-example'), join(folder, 'toolbench'), chat),
    );
  }
  if (only.includes('star') && chat) {
    const result = await learnStarWithModel(join(data, 'star'), join(folder, 'star'), chat, tasks);
    record(`STAR, ${model}`, result);
    if (!json)
      for (const { task, right, asRecorded, dialogues } of result.byTask)
        console.log(`  ${task}: ${right} of ${dialogues} right, ${asRecorded} as recorded`);
  } else if (only.includes('star')) record('STAR', await learnStar(join(data, 'star')));
  if (only.includes('tau-bench-airline'))
    record('tau-bench airline', await learnTau(join(data, 'tau-bench-airline'), join(folder, 'airline'), chat));
  if (json) printJson(report);
} catch (error) {
  if (!isHeddleError(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  if (out === undefined) rmSync(folder, { recursive: true, force: true });
}
