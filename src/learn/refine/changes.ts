import type { Step, Steps, Workflow } from '../../workflow/tree.ts';
import { bindingsOf, childrenOf, stepsOf } from '../../workflow/walk.ts';
import { aheadOf } from '../induce/alignment.ts';
import { negate, printCondition } from '../induce/condition.ts';
import { allOf, type Drafts, linesOf, type Sources } from '../induce/draft.ts';
import { featuresOf } from '../induce/explain.ts';
import { build } from '../induce/program.ts';
import { searchCondition } from '../induce/search.ts';
import { tidied, withConfirms, withoutUnread } from '../induce/tidy.ts';
import { bind, type Trace, tracesOf } from '../induce/trace.ts';
import { builderFor } from '../induce/workflow.ts';
import type { Replayed } from '../replay/replay.ts';
import { groupBy } from '../run.ts';
import { type Position, withSteps } from './edit.ts';
import { type Station, stationsOf } from './stations.ts';

/** A workflow's text with one change, which has yet to prove itself. */
export interface Change {
  readonly text: string;
  readonly summary: string;
}

/** A place between two steps, with the steps that follow it in its list. */
interface Gap extends Position {
  readonly step: Step;
  readonly following: Steps;
}

type Visit = { readonly replayed: Replayed; readonly station: Station };

const MAX_GAPS = 12;
const MAX_WRAPPED = 3;

const toolsIn = (steps: Steps) => stepsOf(steps).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));

/** Every gap outside loops: before each step, and after the last of each list. */
function gapsIn(steps: Steps): Gap[] {
  return steps.flatMap((step, at) => [
    { step, line: step.at.line, after: false, following: steps.slice(at) },
    ...(step.kind === 'if' ? childrenOf(step).flatMap(gapsIn) : []),
    ...(at === steps.length - 1 && !/^(?:stop|go-to|hand-off)/.test(step.kind)
      ? [{ step, line: step.at.line, after: true, following: [] }]
      : []),
  ]);
}

function stationAt({ step, after }: Gap, stations: readonly Station[]): Station | undefined {
  const at = stations.findIndex((station) => station.step === step);
  if (at < 0 || !after) return stations[at];
  const inside = new Set(stepsOf([step]));
  const next = stations.findIndex((station, index) => index > at && !(station.step && inside.has(station.step)));
  return /^(?:stop|go-to|hand-off)/.test(stations[next - 1]?.step?.kind ?? '') ? undefined : stations[next];
}

function tracesAt(visits: readonly Visit[], sources: Sources): Trace[] {
  return tracesOf(
    visits.map(({ replayed }) => replayed.run),
    sources,
  ).map((trace, at) => {
    const station = visits[at]?.station;
    trace.rest = trace.rest.filter(({ early }) => !early).slice(station?.made);
    for (const [name, value] of station?.variables ?? []) bind(trace, name, value);
    return trace;
  });
}

function summaryOf(steps: Drafts, line: number): string {
  const tools = allOf(steps).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
  const deed = [...new Set(tools)]
    .map((tool) => `call ${tool}`)
    .concat(allOf(steps).some(({ kind }) => kind === 'stop') ? ['stop'] : []);
  const fork = steps.find((step) => step.kind === 'if');
  const when = fork && typeof fork.condition !== 'string' ? ` if ${printCondition(fork.condition)}` : '';
  return `Near line ${line}: ${deed.join(', ')}${when}`;
}

/** The steps that the runs take at a gap and the workflow lacks, alone and as the other arm of the steps that follow. */
function insertions(text: string, workflow: Workflow, gap: Gap, visits: readonly Visit[], sources: Sources): Change[] {
  const all = workflow.sections.flatMap(({ role, steps }) => (role === 'main' ? stepsOf(steps) : []));
  const own = new Set(gap.after ? stepsOf([gap.step]) : []);
  const later = all.filter((step) => step.at.line >= gap.line && !own.has(step));
  const [last] = toolsIn(workflow.sections.find(({ role }) => role === 'finally')?.steps ?? []);
  const traces = tracesAt(visits, sources);
  for (const trace of traces) trace.rest = trace.rest.filter(({ tool }) => tool !== last);
  const builder = builderFor(traces, sources, undefined, stepsOf(workflow).flatMap(bindingsOf));
  const tools = new Set(toolsIn(later));
  const closing = (ending: readonly Trace[]) => builder.closing(ending, last);
  const { steps } = build(
    traces,
    { tools, waiting: [], mayStop: tools.size > 0, isAfterNews: true },
    { ...builder, closing },
  );
  const isConfirmed =
    visits.every(({ replayed }) => replayed.events.some(({ type }) => type === 'consent')) &&
    all.some(({ kind, at }) => kind === 'confirm' && at.line < gap.line);
  const drafts = withConfirms(withoutUnread(tidied(steps)), sources.tools, isConfirmed);
  const fork = drafts.at(-1);
  if (!fork || allOf(drafts).some((step) => step.kind === 'if' && typeof step.condition === 'string')) return [];
  const summary = summaryOf(drafts, gap.line);
  const isOneArmed = fork.kind === 'if' && fork.otherwise.length === 0 && fork.steps.at(-1)?.kind !== 'stop';
  const arms = (isOneArmed ? wrapsOf(gap) : []).map((wraps) =>
    withSteps(text, { ...gap, wraps }, [...linesOf(drafts), '- Otherwise:']),
  );
  return [withSteps(text, gap, linesOf(drafts)), ...arms].map((changed) => ({ text: changed, summary }));
}

/** How many of the steps after a gap could go under a condition together: up to one that makes a call. */
function wrapsOf({ following }: Gap): number[] {
  return following.slice(0, MAX_WRAPPED).flatMap((step, at) => (toolsIn([step]).length > 0 ? [at + 1] : []));
}

/** A condition on the steps after a gap, where some runs go on without their call. */
function guards(text: string, gap: Gap, visits: readonly Visit[], sources: Sources): Change[] {
  const call = gap.following.slice(0, MAX_WRAPPED).find((step) => step.kind === 'call');
  if (!call) return [];
  const traces = tracesAt(visits, sources);
  const skips = traces.map((trace) => !aheadOf(trace).some(({ tool }) => tool === call.tool));
  const found = searchCondition(featuresOf(traces), traces, skips);
  const condition = found && printCondition(negate(found.condition));
  const summary = `Near line ${gap.line}: call ${call.tool} only if ${condition}`;
  return (found ? wrapsOf(gap) : []).map((wraps) => ({
    summary,
    text: withSteps(text, { ...gap, wraps }, [`- If \`${condition}\`:`]),
  }));
}

/** Changes to try, at the places where the most runs part from the workflow. */
export function changesFor(text: string, workflow: Workflow, replays: readonly Replayed[], sources: Sources): Change[] {
  const paths = replays.map((replayed) => ({
    replayed,
    stations: stationsOf(replayed, workflow, sources.reader.setting),
  }));
  const gaps = workflow.sections.flatMap(({ role, steps }) => (role === 'main' ? gapsIn(steps) : []));
  const visited = gaps.map((gap) => {
    const visits = paths.flatMap(({ replayed, stations }) =>
      [stationAt(gap, stations) ?? []].flat().map((station) => ({ replayed, station })),
    );
    const parting = visits.filter(({ replayed, station }) => replayed.difference && station.made === replayed.matched);
    const alike = [...groupBy(parting, ({ replayed }) => replayed.difference).values()];
    return { gap, visits, parting: Math.max(0, ...alike.map(({ length }) => length)) };
  });
  const likeliest = visited
    .filter(({ parting }) => parting > 1)
    .sort((a, b) => b.parting - a.parting)
    .slice(0, MAX_GAPS);
  return likeliest.flatMap(({ gap, visits }) => [
    ...insertions(text, workflow, gap, visits, sources),
    ...guards(text, gap, visits, sources),
  ]);
}
