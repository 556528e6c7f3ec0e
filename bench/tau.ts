// Plays tau2-bench's tasks against the retail or airline example, or against a plain tool-calling agent, with a model as
// the customer. Each run is a line of the output file, written when it ends.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { isHeddleError, messageOf } from '../src/errors.ts';
import { showProgress } from '../src/files/progress.ts';
import { conform } from '../src/files/shape.ts';
import { writeText } from '../src/files/write.ts';
import { playTasks } from './tau/play.ts';
import { describeFailures, describeTotals } from './tau/summary.ts';
import { readTasks } from './tau/tasks.ts';

const USAGE = `Usage: npm run bench:tau -- --data DIR --domain retail|airline --model SPEC --customer-model SPEC
  --concurrency N       Tasks at once (4)
  --out FILE            A JSON line for each task
  --agent heddle|react  react is one model with the whole policy and every tool
  --tasks 1,2,3         Only these
  --workflows DIR       Its workflows/ and knowledge/, in place of the example's
  --quiet               Prints only totals
DIR holds customer.md, and db.json, policy.md and tasks.jsonl in a folder for the domain.`;

const Flags = z.object({
  data: z.string(),
  domain: z.enum(['retail', 'airline']),
  model: z.string().optional(),
  'customer-model': z.string(),
  concurrency: z.coerce.number().int().positive().default(4),
  out: z.string().optional(),
  agent: z.enum(['heddle', 'react']).default('heddle'),
  tasks: z.string().optional(),
  workflows: z.string().optional(),
  quiet: z.boolean().default(false),
});

function readFlags(): z.infer<typeof Flags> {
  const options = Object.fromEntries(
    Object.keys(Flags.shape).map((name) => [name, { type: name === 'quiet' ? 'boolean' : 'string' } as const]),
  );
  try {
    return conform(Flags, parseArgs({ options }).values, 'The options');
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`);
    return process.exit(2);
  }
}

async function main(): Promise<void> {
  const { out, quiet, tasks: ids, 'customer-model': customerModel, ...options } = readFlags();
  const tasks = await readTasks(join(options.data, options.domain), ids?.split(/\s*,\s*/));
  if (out !== undefined) writeText(out, '', true);
  const progress = showProgress('Playing');
  let [done, turns] = [0, 0];
  const report = () => progress(done, tasks.length, `${done} of ${tasks.length} tasks, ${turns} customer turns`);
  const runs = await playTasks(tasks, {
    ...options,
    customerModel,
    // A warning may quote a conversation.
    warn: quiet ? () => {} : console.error,
    onTurn() {
      turns++;
      report();
    },
    onRun(run) {
      if (out !== undefined) appendFileSync(out, `${JSON.stringify(run)}\n`);
      done++;
      report();
    },
  });
  console.log([...(quiet ? [] : describeFailures(runs)), ...describeTotals(runs)].join('\n'));
  if (runs.some(({ ending }) => ending === 'error')) process.exitCode = 1;
}

await main().catch((error) => {
  console.error(isHeddleError(error) ? error.message : error);
  process.exit(1);
});
