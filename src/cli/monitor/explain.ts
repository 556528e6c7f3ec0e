import type { Command } from 'commander';
import { HeddleError } from '../../errors.ts';
import { explainBreak } from '../../monitor/explain/by-log.ts';
import { explainRun } from '../../monitor/explain/by-model.ts';
import { shortened } from '../../monitor/explain/excerpts.ts';
import { BY_LOG, type Explanation } from '../../monitor/explain/explanation.ts';
import { stepsOf } from '../../monitor/explain/steps.ts';
import { explainStored, hasSucceeded, knownExplanation } from '../../monitor/explain/stored.ts';
import { detailsOf, type Recording } from '../../monitor/recording.ts';
import type { Store } from '../../store/store.ts';
import { withExamples } from '../options.ts';
import { inert, paint, printJson } from '../output.ts';
import { JUDGE } from './options.ts';
import { judgeOf } from './project.ts';
import { visitRuns } from './sources.ts';

interface Options {
  readonly judge?: string | true;
  readonly expected?: string;
  readonly json?: boolean;
}

const SHOWN_CHARACTERS = 600;

async function explanationOf(recording: Recording, store: Store | undefined, options: Options, command: Command) {
  const { judge, expected } = options;
  if (judge === undefined && expected === undefined) {
    if (hasSucceeded(recording)) return undefined;
    const known = store ? await knownExplanation(store, recording) : explainBreak(recording);
    if (known) return known;
    const isConversation = (await store?.snapshot(recording.id))?.kind === 'conversation';
    if (isConversation && detailsOf(recording).outcome === undefined) return undefined;
  }
  const model = await judgeOf(command, judge ?? true);
  console.error(inert(`Asking ${model.name} about ${recording.id}…`));
  return store ? explainStored(store, recording, model, { expected }) : explainRun(recording, model, { expected });
}

function print(recording: Recording, explanation: Explanation | undefined, link: string | undefined): void {
  const say = (text = '') => console.log(inert(text));
  if (!explanation) {
    say(`${recording.id}: ${hasSucceeded(recording) ? 'it succeeded' : 'no failure was found'}.`);
    return;
  }
  const { by, agent, step, after, reason, place, trail } = explanation;
  const steps = stepsOf(recording);
  const when = step ? `, ${after ? 'after' : 'at'} step ${step} of ${steps.length}` : '';
  console.log(paint('bold', inert(`${recording.id}: ${agent}${when}`)));
  say(reason);
  if (place) say(`In the workflow ${place.workflow}, at line ${place.line}.`);
  const deciding = step === undefined ? undefined : steps[step - 1];
  if (deciding) {
    const { call, text } = deciding;
    const words = shortened(call ? `${call.tool}(${call.args}): ${text}` : text, SHOWN_CHARACTERS);
    say(`\nStep ${step}, ${deciding.agent}:\n${words.trim().replace(/^/gm, '  ')}`);
  }
  if (trail.length > 0) say('\nBack from the outcome:');
  for (const each of trail) say(`  Step ${each.step}, ${steps[each.step - 1]?.agent}: ${each.finding}`);
  say(by === BY_LOG ? '\nRead from the log.' : `\nJudged by ${by}, which can be wrong.`);
  if (link) say(`With \`heddle serve\` running: ${link}`);
  say();
}

/** The step's address in the console of a local server on the usual port. */
function linkTo(run: string, step: number | undefined): string {
  return `http://127.0.0.1:4100/#/monitor/${encodeURIComponent(run)}${step ? `?step=${step}` : ''}`;
}

async function explain(sources: string[], options: Options, command: Command): Promise<void> {
  const found: object[] = [];
  await visitRuns(command, sources, async (recording, { total }, store) => {
    if (options.expected !== undefined && total > 1)
      throw new HeddleError(`--expected is the result of one run, and there are ${total}. Name one.`, 'usage');
    const explanation = await explanationOf(recording, store, options, command);
    const link = store && explanation && linkTo(recording.id, explanation.step);
    if (options.json) found.push({ run: recording.id, explanation: explanation ?? null, link });
    else print(recording, explanation, link);
  });
  if (options.json) printJson(found);
}

/** `heddle monitor explain`. */
export function defineExplain(monitor: Command): void {
  withExamples(
    monitor.command('explain'),
    'heddle monitor explain run-42',
    'heddle monitor explain log.json --judge openai/gpt-4o --expected "Paris"',
  )
    .description('Name the agent and the step that decided a failure')
    .argument('<runs...>', 'ids of stored runs, or log files')
    .option(...JUDGE)
    .option('--expected <text>', 'the right answer or result, to show the model')
    .option('--json', 'print the findings as JSON')
    .action(explain);
}
