import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { HeddleError } from 'heddle';
import { readProblems } from './problems.ts';
import { SHAPES, type ShapeName } from './shapes.ts';
import { runStudy, train } from './study.ts';

interface Options {
  readonly model: string[];
  readonly judge?: string | false;
  readonly shape: ShapeName[];
  readonly limit: number;
  readonly out: string;
}

const OWN = fileURLToPath(new URL('problems', import.meta.url));

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

async function main(given: string[], { model: models, judge = models[0], shape: shapes, limit, out }: Options) {
  const files = given.length > 0 ? given : readdirSync(OWN).map((name) => join(OWN, name));
  const csv = await runStudy({
    problems: files.flatMap((file) => readProblems(file).slice(0, limit)),
    shapes,
    models,
    judge: judge || undefined,
    out,
    onRun: (done, total, id, solved) => console.error(`${done}/${total} ${id} ${solved ? 'solved' : 'not solved'}`),
  });
  console.log(`Indicators: ${csv}`);
  const file = join(out, 'predictor.json');
  const { rows, spearman, rmse, baselineRmse, warnings } = train(csv, file);
  for (const warning of warnings) console.error(warning);
  console.log(`Predictor:  ${file}`);
  console.log(
    `On held-out problems, over ${rows} runs: Spearman ${spearman?.toFixed(2) ?? 'undefined'}, RMSE ${rmse.toFixed(3)} ` +
      `(always predicting the mean: ${baselineRmse.toFixed(3)})`,
  );
}

const shapes = Object.keys(SHAPES);

await new Command('npx tsx examples/code-team/run.ts')
  .description('Run five shapes of team on problems, judge the runs, and train a predictor of their success')
  .argument('[files...]', "HumanEval, GSM8K or MMLU problems (default: the example's own)")
  .requiredOption('--model <names...>', 'such as openai/gpt-4o-mini; with several, every pair makes a team')
  .option('--judge <name>', 'the model that scores each member (default: the first model)')
  .option('--no-judge', 'leave the scores out')
  .addOption(new Option('--shape <names...>', 'the teams to run').choices(shapes).default(shapes, 'all'))
  .option('--limit <count>', 'the most problems to take from each file', count, 20)
  .option('--out <folder>', 'where runs are kept; those already there are not repeated', '.heddle/code-team')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .action(main)
  .parseAsync()
  .catch((error) => {
    if (!(error instanceof HeddleError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  });
