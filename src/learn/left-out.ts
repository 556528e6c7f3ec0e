import type { Workflow } from '../workflow/tree.ts';
import { askedOf, stepsOf } from '../workflow/walk.ts';
import { phraseOf } from './induce/dialogue/wording.ts';
import type { Scrubber } from './privacy.ts';
import { customerOf, groupBy, type Run } from './run.ts';
import { exchangesOf, likeness, stemsOf } from './said.ts';

const MAX_NOTES_OF_A_KIND = 10;
/** The share of the runs in which a question was put, from which its absence is worth a note. */
const USUAL = 0.3;

/** For each key, the runs that have it. The commonest comes first. */
function countRuns(runs: readonly Run[], keysOf: (run: Run) => readonly string[]): [string, Run[]][] {
  const uses = runs.flatMap((run) => [...new Set(keysOf(run))].map((key) => ({ key, run })));
  return [...groupBy(uses, ({ key }) => key)]
    .map(([key, some]): [string, Run[]] => [key, some.map(({ run }) => run)])
    .sort(([, a], [, b]) => b.length - a.length);
}

/** The questions that the agents usually put, and the workflow does not. */
function findUnasked(workflow: Workflow, runs: readonly Run[], scrub: Scrubber): [string, Run[]][] {
  const steps = stepsOf(workflow);
  const names = steps.flatMap(askedOf).map(({ name }) => phraseOf(name));
  const texts = steps.flatMap((step) =>
    step.kind === 'ask' || step.kind === 'confirm'
      ? step.text.filter((part) => typeof part === 'string').join(' ')
      : [],
  );
  const own = [...texts, ...names].map(stemsOf);
  const isPut = (question: string) => {
    const stems = stemsOf(question);
    return own.some((words) => likeness(words, stems) > 0.4);
  };
  const unasked = (run: Run) => {
    const last = run.calls.at(-1)?.at ?? -1;
    if (run.annotation)
      return run.annotation.answers.flatMap(({ name }) =>
        name === 'consent' || names.includes(phraseOf(name)) ? [] : `for the ${phraseOf(name)}`,
      );
    // The first question only greets, and those after the last call only close.
    const questions = exchangesOf(run)
      .slice(1)
      .filter(({ at, question }) => at < last && question.endsWith('?'));
    return questions.flatMap(({ question }) => (isPut(question) ? [] : `"${scrub(question, run)}"`));
  };
  return countRuns(runs, unasked).filter(
    ([question, some]) =>
      question !== '""' && some.length >= USUAL * runs.length && new Set(some.map(customerOf)).size > 1,
  );
}

/** What the runs hold and their workflow does not, in sentences that have none of a customer's words or values. */
export function findLeftOut(workflow: Workflow, runs: readonly Run[], scrub: Scrubber): string[] {
  const called = stepsOf(workflow).flatMap((step) =>
    step.kind === 'call' ? step.tool : step.kind === 'open' ? step.prose.names : [],
  );
  const notes = (found: readonly [string, Run[]][], word: (key: string, share: string) => string) =>
    found.slice(0, MAX_NOTES_OF_A_KIND).map(([key, { length }]) => word(key, `${length} of ${runs.length} runs`));
  return [
    ...notes(
      countRuns(runs, ({ omitted = [] }) => omitted.map(({ tool }) => tool)),
      (tool, share) => `${share} call ${tool}, which is not among the tools. Add it, and learn again.`,
    ),
    ...notes(
      countRuns(runs, ({ calls }) => calls.map(({ tool }) => tool).filter((tool) => !called.includes(tool))),
      (tool, share) => `${share} call ${tool}, and no step does.`,
    ),
    ...notes(findUnasked(workflow, runs, scrub), (question, share) => `${share} ask ${question}, and no step does.`),
    ...notes(
      countRuns(runs, ({ annotation }) =>
        (annotation?.slips ?? []).map(({ tool, argument }) =>
          argument ? `the ${argument} given to ${tool}` : `a call of ${tool}`,
        ),
      ),
      (slip, share) => `In ${share}, the model took ${slip} for the agent's slip.`,
    ),
  ];
}
