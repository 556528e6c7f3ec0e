import { canonical, type Json } from '../../json.ts';
import { render } from '../../workflow/evaluate.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { type Condition, printCondition, truthIn } from '../induce/conditions/condition.ts';
import { featuresOf } from '../induce/conditions/relations.ts';
import { type Labels, searchCondition } from '../induce/conditions/search.ts';
import { type Drafts, indented, linesOf, quoted } from '../induce/draft.ts';
import { customersIn, sourceOf, type Trace } from '../induce/trace.ts';
import { groupBy, type RecordedCall, type Run, shareOf } from '../run.ts';
import type { Change } from './changes.ts';
import { withChildren, withSteps } from './edit.ts';
import { deedsOf, type Gap, type Subject, stepsAround, stepsTaken, tracesAt, type Visit } from './gaps.ts';

/** A change that answers failures, hand-offs or waits for an expert. */
export interface Remedy extends Change {
  /** Failed calls that it is meant not to make. */
  readonly spared?: readonly RecordedCall[];
  /** Runs that ended at a hand-off which it replaces, and so cannot show whether the new steps are right. */
  readonly setAside?: readonly Run[];
}

/** The customers that a rule must hold for, with no exception, before it stands in for an expert or for a call. */
const LEAST_TO_SETTLE = 8;
const LEAST_TO_GUARD = 4;
/** The customers who must have gone on from a failure or a hand-off. */
const LEAST_TO_FOLLOW = 3;
const NEARLY_ALL = 0.8;

const wasHandedOff = ({ replayed }: Visit) => replayed.run.logged?.troubles.some(({ kind }) => kind === 'hand-off');
const under = (condition: Condition, lines: readonly string[]) => [
  `- If \`${printCondition(condition)}\`:`,
  ...indented(lines),
];
const orNothing = (steps: Drafts) => (steps.length > 0 ? linesOf(steps) : ['- Do nothing.']);

/** A condition under which every label is true, for enough customers. The traces outside it may go either way. */
function ruleFor(traces: readonly Trace[], labels: Labels, least: number): Condition | undefined {
  const features = featuresOf(traces);
  for (const caution of [1, 4, 16]) {
    const weighed = traces.map((trace, at) => ({ ...trace, weight: trace.weight * (labels[at] ? 1 : caution) }));
    const condition = searchCondition(features, weighed, labels)?.condition;
    if (!condition) return undefined;
    if (labels.some((label, at) => label === false && truthIn(condition, at) !== false)) continue;
    return customersIn(traces, (_, at) => labels[at] && truthIn(condition, at)) >= least ? condition : undefined;
  }
  return undefined;
}

/** What some runs did from a step on: up to where they join the workflow again, and else up to their end. */
function waysOn(gap: Gap, traces: () => readonly Trace[], subject: Subject): Drafts[] {
  if (customersIn(traces()) < LEAST_TO_FOLLOW) return [];
  const { later } = stepsAround(subject.workflow, gap.line + 1);
  return [{ later }, {}].flatMap((reach) => [stepsTaken(traces(), subject, reach)].filter((steps) => !!steps));
}

/** A handler with the steps that runs took after a call had failed, or a hand-off before a call that is bound to fail. */
function forFailures(gap: Gap, { tool, onFailure }: StepOf<'call'>, subject: Subject): Remedy[] {
  const traces = tracesAt(gap.visits, subject);
  const calls = traces.map(({ rest: [call] }) => (call?.tool === tool ? call : undefined));
  const failing = gap.visits.filter((_, at) => calls[at]?.failed);
  if (onFailure || failing.length === 0) return [];
  const goingOn = () =>
    tracesAt(failing, subject)
      .map((trace) => ({ ...trace, rest: trace.rest.slice(1) }))
      .filter(({ rest, run }) => rest.length > 0 && !run.logged);
  const handlers = waysOn(gap, goingOn, subject).map((steps) => ({
    summary: `Line ${gap.line}: if ${tool} fails, ${deedsOf(steps)}`,
    text: withChildren(subject.text, gap.line, ['- If it fails:', ...indented(orNothing(steps))]),
  }));

  const [team] = failing.flatMap(({ replayed }) =>
    replayed.events.flatMap(({ type, data }) =>
      type === 'request.opened' && data.kind === 'hand-off' ? data.team : [],
    ),
  );
  const labels = calls.map((call) => call && call.failed === true);
  const condition = team === undefined ? undefined : ruleFor(traces, labels, LEAST_TO_GUARD);
  if (!condition) return handlers;
  // Nobody should be asked to agree to what cannot be done.
  const line = gap.previous?.kind === 'confirm' ? gap.previous.at.line : gap.line;
  const handOff = `- Hand off to \`${team}\` ${quoted(`${tool} has always failed in cases like this one.`)}`;
  const guard = {
    summary: `Line ${gap.line}: ${tool} always failed if ${printCondition(condition)}, so hand off without trying it`,
    text: withSteps(subject.text, { line, after: false }, under(condition, [handOff])),
    spared: calls.flatMap((call, at) => (call && truthIn(condition, at) ? [call] : [])),
  };
  return [...handlers, guard];
}

/** In place of a hand-off, the steps that other runs took in the same case. */
function forHandOffs(gap: Gap, subject: Subject): Remedy[] {
  const traces = tracesAt(gap.visits, subject);
  const labels = gap.visits.map((visit, at) => !wasHandedOff(visit) && traces[at]?.rest.length !== 0);
  const condition = searchCondition(featuresOf(traces), traces, labels)?.condition;
  const isCovered = (at: number) => !condition || truthIn(condition, at);
  const free = gap.visits.flatMap((visit, at) => (isCovered(at) && !wasHandedOff(visit) ? [labels[at]] : []));
  if (shareOf(free, Boolean) < NEARLY_ALL) return [];
  const going = gap.visits.filter((_, at) => isCovered(at) && labels[at]);
  const setAside = gap.visits.flatMap((visit, at) => (isCovered(at) && wasHandedOff(visit) ? visit.replayed.run : []));
  const when = condition ? ` if ${printCondition(condition)}` : '';
  return waysOn(gap, () => tracesAt(going, subject), subject).map((steps) => ({
    summary: `Line ${gap.line}: in place of the hand-off, ${deedsOf(steps)}${when}`,
    text: condition
      ? withSteps(subject.text, { ...gap, wraps: 1 }, [...under(condition, orNothing(steps)), '- Otherwise:'])
      : withSteps(subject.text, { ...gap, replaces: true }, orNothing(steps)),
    setAside,
  }));
}

/** What the expert really answered to this step's question. A request that was declined has `null`. */
function answerIn({ replayed: { run }, station }: Visit, step: StepOf<'ask-team'>, subject: Subject): Json | undefined {
  try {
    const variables = { ...Object.fromEntries(station.variables), customer_id: run.customerId ?? null };
    const question = render(step.text, { variables, setting: subject.sources.reader.setting });
    return run.logged?.troubles.find((trouble) => trouble.question === question)?.answer;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** A condition that settles a question where experts have always given the same answer. */
function forQuestions(gap: Gap, step: StepOf<'ask-team'>, subject: Subject): Remedy[] {
  const traces = tracesAt(gap.visits, subject);
  const answers = gap.visits.map((visit) => answerIn(visit, step, subject));
  // Free text may hold a customer's data, and does not belong in a workflow.
  const given = answers.filter(
    (answer): answer is Json =>
      typeof answer === 'boolean' ||
      typeof answer === 'number' ||
      (typeof answer === 'string' && step.field.type.kind === 'options'),
  );
  const usual = [...groupBy(given, canonical)].filter(([, { length }]) => length >= LEAST_TO_SETTLE);
  return usual
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([key, [value = null]]) => {
      const labels = answers.map((answer) => (answer === undefined ? undefined : canonical(answer) === key));
      const condition = ruleFor(traces, labels, LEAST_TO_SETTLE);
      if (!condition) return [];
      const settled = under(condition, [`- Set \`${step.field.name}\` to \`${sourceOf(value)}\`.`]);
      return {
        summary: `Line ${gap.line}: ${step.team} always answered ${sourceOf(value)} if ${printCondition(condition)}, so do not ask then`,
        text: withSteps(subject.text, { ...gap, wraps: 1 }, [...settled, '- Otherwise:']),
      };
    });
}

/** Remedies to try, for each step at which runs fail, are handed off or wait for an expert. */
export function remediesFor(gaps: readonly Gap[], subject: Subject): Remedy[][] {
  return gaps.map((gap) => {
    const { step, after } = gap;
    if (after) return [];
    if (step.kind === 'call') return forFailures(gap, step, subject);
    if (step.kind === 'hand-off') return forHandOffs(gap, subject);
    return step.kind === 'ask-team' ? forQuestions(gap, step, subject) : [];
  });
}
