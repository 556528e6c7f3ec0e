import { own } from '../../json.ts';
import { commonest, groupBy, shareOf } from '../run.ts';
import {
  advance,
  aheadOf,
  allEnd,
  earliestTool,
  independentTools,
  isBeyondChance,
  nearCall,
  partsForGood,
  passOver,
  passOverDuds,
  sharedTools,
  verdictOn,
} from './alignment.ts';
import { argumentsFor } from './arguments/arguments.ts';
import { type Condition, testsOf, truthIn } from './conditions/condition.ts';
import { type Evidence, explain } from './conditions/explain.ts';
import { featuresOf } from './conditions/relations.ts';
import { type Labels, searchCondition } from './conditions/search.ts';
import { nameFrom, nounOf, phraseOf } from './dialogue/wording.ts';
import type { Draft } from './draft.ts';
import { findLoop } from './lists.ts';
import { bind, customersIn, rateOf, type Trace } from './trace.ts';

/** What building one workflow's steps draws on. */
export interface Builder extends Evidence {
  /** Names that a result may not take. */
  readonly reserved: ReadonlySet<string>;
  /** Which tool each name holds the result of. */
  readonly results: Map<string, string>;
  /** The steps that close the workflow for these traces. `wrapUp` is a tool whose call is no deed to tell of. */
  readonly closing: (traces: readonly Trace[], wrapUp?: string) => Draft[];
}

/** What lies beyond a block of steps. */
export interface Beyond {
  /** The tools that later steps call, where the block's traces join the others again. */
  readonly tools: ReadonlySet<string>;
  /** The traces that wait there. */
  readonly waiting: readonly Trace[];
  readonly mayStop: boolean;
  /** The tool that the block was opened for. */
  readonly first?: string;
  /** Something has just been learned that may end the workflow. */
  readonly isAfterNews?: boolean;
}

/** Some steps, and the traces that come out at their end. */
export interface Block {
  readonly steps: Draft[];
  readonly traces: readonly Trace[];
}

/** The most calls that one workflow is given. */
export const MAX_STEPS = 300;
const MAX_EXIT_CALLS = 2;

/** The top of a workflow, beyond which there is nothing. */
export const TOP: Beyond = { tools: new Set(), waiting: [], mayStop: true };

function resultName(tool: string, traces: readonly Trace[], builder: Builder, replaces: boolean): string {
  const isFree = (name: string) =>
    !builder.reserved.has(name) &&
    (builder.results.get(name) ?? tool) === tool &&
    (replaces || rateOf(traces, ({ variables }) => variables.has(name)) < 0.5);
  const noun = nounOf(tool);
  const names = [noun, ...(builder.results.get(noun) === tool ? [] : [nameFrom(`${tool} result`)])];
  let name = names.find(isFree);
  for (let count = 2; name === undefined; count++) name = [`${noun}_${count}`].find(isFree);
  builder.results.set(name, tool);
  return name;
}

/** The call of a tool, after the questions for its arguments. With `replaces`, its result takes an earlier one's name. */
export function callSteps(tool: string, traces: readonly Trace[], builder: Builder, replaces = false): Draft[] {
  passOverDuds(traces, tool);
  const calls = traces.map((trace) => advance(trace, tool));
  const { before, args, optional } = argumentsFor(tool, traces, calls, builder);
  const as = resultName(tool, traces, builder, replaces);
  for (const [at, trace] of traces.entries())
    bind(trace, as, calls[at] ? (calls[at].failed ? null : calls[at].result) : trace.borrowed.get(tool));
  const failed = traces.filter((_, at) => calls[at]?.failed);
  const wentOn = (trace: Trace) => aheadOf(trace).length > 0 || !trace.run.logged?.troubles.length;
  const call = { kind: 'call', tool, args, as, tolerant: shareOf(failed, wentOn) >= 0.5 } as const;
  if (!optional) return [...before, call];
  const steps = [...optional.before, { ...call, args: [...args, ...optional.args] }];
  return [...before, { kind: 'if', condition: optional.condition, steps, otherwise: [call] }];
}

/** The traces on each side of a condition. One that does not show its value goes by what it did, unless it can be spared. */
function sidesOf(traces: readonly Trace[], condition: Condition, labels: Labels): [Trace[], Trace[]] {
  const isMostlyShown = rateOf(traces, (_, at) => truthIn(condition, at) !== undefined) > 0.5;
  const sideOf = (at: number) => truthIn(condition, at) ?? (isMostlyShown ? undefined : labels[at]);
  return [traces.filter((_, at) => sideOf(at) === true), traces.filter((_, at) => sideOf(at) === false)];
}

/** Whether it takes a `Stop` to end these traces: they make no more calls where the others would. */
function stops(traces: readonly Trace[], others: readonly Trace[], beyond: Beyond): boolean {
  if (!beyond.mayStop || traces.length === 0 || !allEnd(traces, [...others, ...beyond.waiting])) return false;
  const endsThere = (trace: Trace) => !aheadOf(trace).some(({ tool }) => beyond.tools.has(tool));
  const chance = beyond.tools.size === 0 ? 1 : rateOf([...others, ...beyond.waiting], endsThere);
  return isBeyondChance(
    traces,
    chance > 0.95 ? rateOf(others, (trace) => aheadOf(trace).length === 0) || Number(others.length === 0) : chance,
  );
}

function stopped({ steps, traces }: Block, builder: Builder): Block {
  return { steps: [...steps, ...builder.closing(traces), { kind: 'stop' }], traces: [] };
}

/** Whether a condition needs a question that the traces which wait are put too, so that it belongs after they have joined. */
function isAskedBeyond(condition: Condition, { waiting }: Beyond, { questions }: Builder): boolean {
  const names = new Set(testsOf(condition).flatMap(({ feature }) => feature.variables));
  return questions.some(
    ({ name, answers }) =>
      names.has(name) && rateOf(waiting, ({ run, variables }) => answers.has(run) && !variables.has(name)) > 0.5,
  );
}

/** Whether several of the customers who would leave by an exit always make the same other call instead. That is no slip. */
function hidesBranch(leaving: readonly Trace[], ending: readonly string[]): boolean {
  const customers = [...groupBy(leaving, ({ customer }) => customer).values()];
  const instead = customers.flatMap((theirs) => {
    const tools = new Set(theirs.map((trace) => aheadOf(trace)[0]?.tool));
    const isOff = theirs.every((trace) => !aheadOf(trace).some(({ tool }) => tool === ending[0]));
    return tools.size === 1 && isOff ? [...tools].filter((tool) => tool !== undefined) : [];
  });
  return commonest(instead).length >= Math.max(2, 0.06 * customers.length);
}

/** An early way out: one test under which the runs end, at once or after the same few calls. */
function findExit(traces: readonly Trace[], beyond: Beyond, builder: Builder): Block | undefined {
  const endingOf = (trace: Trace) => aheadOf(trace).map(({ tool }) => tool);
  const endings = [...groupBy(traces, (trace) => endingOf(trace).join(' '))].sort(([a], [b]) => a.length - b.length);
  for (const [key, group] of endings) {
    const ending = group[0] ? endingOf(group[0]) : [];
    const others = traces.filter((trace) => endingOf(trace).join(' ') !== key);
    if (ending.length > MAX_EXIT_CALLS || customersIn(group) < 2 || customersIn(others) < 2) continue;
    // An ordinary fork serves for calls that are this way's alone, or that most runs come to in the end.
    const rest = [...others, ...beyond.waiting];
    const callers = ending.map((tool) => rest.filter((trace) => endingOf(trace).includes(tool)).length);
    if (callers.some((count) => count < Math.max(2, 0.03 * rest.length) || count > 0.5 * rest.length)) continue;
    const labels = traces.map((trace) => endingOf(trace).join(' ') === key);
    const found = explain(traces, labels, builder);
    if (!found || ('join' in found.condition && (found.condition.join === '&&' || ending.length > 0))) continue;
    // The forks that decide who is asked come first.
    if (isAskedBeyond(found.condition, beyond, builder) || found.isPartial()) continue;
    const [leaving, staying] = sidesOf(traces, found.condition, labels);
    const past = leaving.map((trace) => ({
      ...trace,
      rest: aheadOf(trace).filter(({ tool }) => !ending.includes(tool)),
    }));
    if (hidesBranch(leaving, ending)) continue;
    if (rateOf(leaving, (trace) => endingOf(trace).join(' ') === key) < 0.7 || !stops(past, staying, beyond)) continue;
    const { steps, condition } = found.adopt();
    const [gone, left] = sidesOf(traces, condition, labels);
    const calls = ending.flatMap((tool) => callSteps(tool, gone, builder, true));
    const arm = stopped({ steps: calls, traces: gone }, builder);
    return { steps: [...steps, { kind: 'if', condition, steps: arm.steps, otherwise: [] }], traces: left };
  }
  return undefined;
}

/** Both arms of a fork. Each goes on until its traces come to calls that the other side makes too. */
function fork(condition: Condition | string, [yes, no]: [Trace[], Trace[]], beyond: Beyond, builder: Builder): Block {
  const independent = (side: readonly Trace[], other: readonly Trace[]) =>
    typeof condition === 'string' ? [] : independentTools(condition, side, other);
  const past = (side: readonly Trace[], other: readonly Trace[], first?: string): Beyond => ({
    mayStop: beyond.mayStop,
    tools: sharedTools(side, other, new Set([...beyond.tools, ...independent(side, other)])),
    waiting: [...beyond.waiting, ...other],
    first,
  });
  const arm = (side: readonly Trace[], other: readonly Trace[], first?: string): Block => {
    const leaves = beyond.mayStop && partsForGood(side, other, beyond);
    const block = build(side, leaves ? { ...TOP, first } : past(side, other, first), builder);
    return (leaves && block.traces.length > 0) || stops(block.traces, other, beyond) ? stopped(block, builder) : block;
  };
  const taken = arm(yes, no, beyond.first);
  const otherwise = taken.traces.length > 0 ? arm(no, taken.traces) : { steps: [], traces: no };
  const isEmpty = taken.steps.length + otherwise.steps.length === 0;
  return {
    steps: isEmpty ? [] : [{ kind: 'if', condition, steps: taken.steps, otherwise: otherwise.steps }],
    traces: [...taken.traces, ...otherwise.traces],
  };
}

/** Which traces call a tool here. One that calls it a little late counts, unless a condition tells it from the prompt ones. */
function labelsFor(tool: string, traces: readonly Trace[], due: ReadonlySet<Trace>): Labels {
  const prompt = traces.map((trace) => due.has(trace) && aheadOf(trace)[0]?.tool === tool);
  const count = (trace: Trace) => trace.rest.filter((call) => call.tool === tool).length;
  const usual = traces
    .filter((_, at) => prompt[at])
    .map(count)
    .sort((a, b) => a - b);
  const least = usual[Math.floor(usual.length / 2)] ?? 1;
  const isLate = (trace: Trace) =>
    nearCall(trace, tool) !== undefined &&
    count(trace) >= least &&
    (due.has(trace) || aheadOf(trace)[0]?.tool !== tool);
  const near = traces.map((trace, at) =>
    trace.isBriefed && trace.borrowed.has(tool) ? undefined : prompt[at] || isLate(trace),
  );
  if (customersIn(traces, (_, at) => near[at] && !prompt[at]) < 3) return near;
  const among = near.map((label, at) => (label ? prompt[at] : undefined));
  return searchCondition(featuresOf(traces), traces, among) ? near.map((label, at) => label && prompt[at]) : near;
}

function stepsFor(
  tool: string,
  traces: readonly Trace[],
  due: ReadonlySet<Trace>,
  beyond: Beyond,
  builder: Builder,
): Block {
  const loop = findLoop(traces, tool);
  const labels = labelsFor(tool, traces, due);
  const isPartial = loop?.list.values.includes(null);
  if (loop && !isPartial) {
    const { steps } = build(loop.enter(), { ...TOP, mayStop: false }, builder);
    return {
      steps: steps.length > 0 ? [{ kind: 'for-each', name: loop.name, list: loop.list.source, steps }] : [],
      traces,
    };
  }
  const inner = { ...beyond, first: tool };
  const found = explain(traces, labels, builder);
  if (found) {
    const { steps, condition } = found.adopt();
    const forked = fork(condition, sidesOf(traces, condition, labels), inner, builder);
    return { ...forked, steps: [...steps, ...forked.steps] };
  }
  const verdict = verdictOn(traces, labels, (own(builder.tools, tool)?.effect ?? 'write') !== 'write');
  if (verdict === 'always') return { steps: callSteps(tool, traces, builder, beyond.first === tool), traces };
  if (verdict === 'open') {
    const sides: [Trace[], Trace[]] = [traces.filter((_, at) => labels[at]), traces.filter((_, at) => !labels[at])];
    return fork(`this case calls for "${phraseOf(tool)}"`, sides, inner, builder);
  }
  for (const trace of due) if (aheadOf(trace)[0]?.tool === tool) passOver(trace);
  return { steps: [], traces };
}

/** The steps that take these traces as far as the calls that belong beyond the block. */
export function build(start: readonly Trace[], outer: Beyond, builder: Builder): Block {
  const steps: Draft[] = [];
  let traces = start;
  let beyond = outer;
  let hasNews = outer.isAfterNews === true;
  for (let round = 0; round < 10 * MAX_STEPS && steps.length < MAX_STEPS && traces.length > 0; round++) {
    const exit: Block | undefined = hasNews && beyond.mayStop ? findExit(traces, beyond, builder) : undefined;
    const { tools, first } = beyond;
    const callers = groupBy(traces.flatMap(aheadOf), ({ tool }) => tool);
    // A shared call belongs in the block when one of the block's own, and no mere stray, comes after it.
    const isDue = (trace: Trace) =>
      aheadOf(trace).some(({ tool }, at) =>
        at === 0
          ? tool === first || !tools.has(tool)
          : !tools.has(tool) && (callers.get(tool)?.length ?? 0) > Math.max(1, 0.05 * traces.length),
      );
    const due: Trace[] = exit ? [] : traces.filter((trace) => aheadOf(trace).length > 0 && isDue(trace));
    const tool: string | undefined = due.some((trace) => aheadOf(trace)[0]?.tool === first) ? first : earliestTool(due);
    const next: Block | undefined =
      exit ?? (tool === undefined ? undefined : stepsFor(tool, traces, new Set(due), beyond, builder));
    if (!next) break;
    steps.push(...next.steps);
    traces = next.traces;
    hasNews = next.steps.length > 0;
    beyond = { ...beyond, first: undefined };
  }
  return { steps, traces };
}
