// How often `heddle monitor explain` names the agent and the step that Who&When's annotators blamed.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { table } from '../src/cli/output.ts';
import { messageOf } from '../src/errors.ts';
import { readJsonLines } from '../src/files/json.ts';
import { showProgress } from '../src/files/progress.ts';
import { conform } from '../src/files/shape.ts';
import { createChatModel } from '../src/models/models.ts';
import { explainRun } from '../src/monitor/explain/by-model.ts';
import { stepsOf } from '../src/monitor/explain/steps.ts';
import { parseRecording } from '../src/monitor/formats/read.ts';

const { values: options } = parseArgs({
  options: {
    /** The folder that holds `who-and-when`. */
    data: { type: 'string' },
    /** Given more than once, the runs are dealt out among them in turn. */
    model: { type: 'string', multiple: true },
    /** Only the runs that prompts may be tried on: every third. */
    development: { type: 'boolean', default: false },
    /** Show the model each task's right answer. */
    answer: { type: 'boolean', default: false },
    misses: { type: 'boolean', default: false },
  },
});
if (options.data === undefined || options.model === undefined) {
  console.error('Give --data DIR and --model SPEC.');
  process.exit(2);
}

const Labelled = z.object({
  system: z.string(),
  ground_truth: z.coerce.string(),
  mistake_agent: z.string(),
  mistake_step: z.coerce.number(),
  history: z.array(z.object({ content: z.string() })),
});

const models = options.model.map((spec) => createChatModel(spec));
const all = await readJsonLines(join(options.data, 'who-and-when', 'runs.jsonl'), (value, place) => {
  return { label: conform(Labelled, value, place), recording: parseRecording(value, place) };
});
const runs = all
  .map((run, at) => ({ ...run, model: models[at % models.length], development: at % 3 === 0 }))
  .filter(({ development }) => development || !options.development);

const progress = showProgress('Explaining');
let done = 0;
const results = await Promise.all(
  runs.map(async ({ label, recording, model, development }) => {
    const expected = options.answer ? label.ground_truth : undefined;
    const found = await (model && explainRun(recording, model, { expected }))?.catch((error) => {
      console.error(`${recording.id} counts as a miss: ${messageOf(error)}`);
    });
    // The labels count messages from 0, and an empty message is no step.
    const step = label.history.slice(0, label.mistake_step + 1).filter(({ content }) => content !== '').length;
    const isBlamed = (agent?: string) => agent?.toLowerCase() === label.mistake_agent.toLowerCase();
    const second = stepsOf(recording)[1];
    progress(++done, runs.length);
    if (options.misses && found?.step !== step)
      console.log(
        `${recording.id}: ${label.mistake_agent} ${step}, not ${found?.agent} ${found?.step}. ${found?.reason}`,
      );
    const right = [isBlamed(found?.agent), found?.step === step, isBlamed(second?.agent), step === 2];
    return { system: label.system, development, right };
  }),
);

const parts = new Map([
  ['All', results],
  ['Development', results.filter(({ development }) => development)],
  ['The rest', results.filter(({ development }) => !development)],
]);
for (const { system } of results)
  parts.set(
    system,
    results.filter((each) => each.system === system),
  );
const rows = [...parts]
  .filter(([, part]) => part.length > 0)
  .map(([name, part]) => {
    const counts = [0, 1, 2, 3].map((at) => part.filter(({ right }) => right[at]).length);
    return [name, part.length, ...counts.map((count) => `${count} (${((100 * count) / part.length).toFixed(0)}%)`)];
  });
console.log(table(['Runs', 'Count', 'Agent right', 'Step right', 'Always step 2: agent', 'step'], rows));
console.log(`\nThe task's answer was ${options.answer ? 'shown' : 'not shown'}.`);
