import type { Step, Steps, Workflow } from '../../workflow/tree.ts';
import { bindingsOf, childrenOf, stepsOf } from '../../workflow/walk.ts';
import { withConfirms } from '../induce/dialogue/confirms.ts';
import { allOf, type Draft, type Drafts } from '../induce/draft.ts';
import { build, TOP } from '../induce/program.ts';
import { tidied, withoutUnread } from '../induce/tidy.ts';
import { bind, type Trace, tracesOf } from '../induce/trace.ts';
import { builderFor } from '../induce/workflow.ts';
import type { Replayed } from '../replay/replay.ts';
import { holdsWords, sentencesOf } from '../said.ts';
import type { Sources } from '../sources.ts';
import type { Position } from './edit.ts';
import { type Station, stationsOf } from './stations.ts';

/** A replay as it comes to a gap. */
export type Visit = { readonly replayed: Replayed; readonly station: Station };

/** A place between two steps, with the steps that follow it in its list and the replays that come there. */
export interface Gap extends Position {
  readonly step: Step;
  /** The step before `step` in its list. */
  readonly previous?: Step;
  readonly following: Steps;
  readonly visits: readonly Visit[];
}

/** A workflow that is being refined. */
export interface Subject {
  readonly text: string;
  readonly workflow: Workflow;
  readonly sources: Sources;
}

const LEAVES = /^(?:stop|go-to|hand-off)/;

/** The tools that some steps call, nested ones included. */
export function toolsIn(steps: Steps): string[] {
  return stepsOf(steps).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
}

function placesIn(steps: Steps): Omit<Gap, 'visits'>[] {
  return steps.flatMap((step, at) => [
    { step, previous: steps[at - 1], line: step.at.line, after: false, following: steps.slice(at) },
    ...(step.kind === 'if' ? childrenOf(step).flatMap(placesIn) : []),
    ...(at === steps.length - 1 && !LEAVES.test(step.kind)
      ? [{ step, line: step.at.line, after: true, following: [] }]
      : []),
  ]);
}

function stationAt({ step, after }: Omit<Gap, 'visits'>, stations: readonly Station[]): Station | undefined {
  const at = stations.findIndex((station) => station.step === step);
  if (at < 0 || !after) return stations[at];
  const inside = new Set(stepsOf([step]));
  const next = stations.findIndex((station, index) => index > at && !(station.step && inside.has(station.step)));
  return LEAVES.test(stations[next - 1]?.step?.kind ?? '') ? undefined : stations[next];
}

const mainOf = ({ sections }: Workflow) => sections.filter(({ role }) => role === 'main');
const lastToolOf = ({ sections }: Workflow) => toolsIn(sections.find(({ role }) => role === 'finally')?.steps ?? [])[0];

/** Every gap outside loops: before each step, and after the last of each list. */
export function gapsOf({ workflow, sources }: Subject, replays: readonly Replayed[]): Gap[] {
  const paths = replays.map((replayed) => ({
    replayed,
    stations: stationsOf(replayed, workflow, sources.reader.setting),
  }));
  return mainOf(workflow)
    .flatMap(({ steps }) => placesIn(steps))
    .map((place) => ({
      ...place,
      visits: paths.flatMap(({ replayed, stations }) =>
        [stationAt(place, stations) ?? []].flat().map((station) => ({ replayed, station })),
      ),
    }));
}

/** The visiting runs, with their variables and the calls that they have yet to make, leaving out that of `Finally`. */
export function tracesAt(visits: readonly Visit[], { workflow, sources }: Subject): Trace[] {
  const last = lastToolOf(workflow);
  return tracesOf(
    visits.map(({ replayed }) => replayed.run),
    sources,
  ).map((trace, at) => {
    const station = visits[at]?.station;
    const ahead = trace.rest.filter(({ early }) => !early).slice(station?.made);
    trace.rest = ahead.filter(({ tool }) => tool !== last);
    for (const [name, value] of station?.variables ?? []) bind(trace, name, value);
    return trace;
  });
}

/** The workflow's main steps, nested ones included, that stand before a line and from it on. */
export function stepsAround(workflow: Workflow, line: number): { before: Step[]; later: Step[] } {
  const all = mainOf(workflow).flatMap(({ steps }) => stepsOf(steps));
  return { before: all.filter(({ at }) => at.line < line), later: all.filter(({ at }) => at.line >= line) };
}

/** A step without the sentences that `Finally` says anyway. */
function withoutFarewell(step: Draft, { sections }: Workflow): Drafts {
  if (step.kind !== 'say') return [step];
  const last = sections.flatMap(({ role, steps }) => (role === 'finally' ? stepsOf(steps) : []));
  const said = last.flatMap((each) =>
    each.kind === 'say' ? each.text.filter((part) => typeof part === 'string') : [],
  );
  const text = sentencesOf(step.text)
    .filter((sentence) => !holdsWords(said.join(' '), sentence))
    .join(' ');
  return text === '' ? [] : [{ ...step, text }];
}

/**
 * The steps that take these traces as far as the calls of the `later` steps or, given none, to a `Stop`. There are none
 * if they would need an open condition.
 */
export function stepsTaken(
  traces: readonly Trace[],
  { workflow, sources }: Subject,
  { later, isConfirmed }: { readonly later?: Steps; readonly isConfirmed?: boolean },
): Drafts | undefined {
  const builder = builderFor(traces, sources, undefined, stepsOf(workflow).flatMap(bindingsOf));
  const closing = (ending: readonly Trace[]) =>
    builder.closing(ending, lastToolOf(workflow)).flatMap((step) => withoutFarewell(step, workflow));
  const tools = new Set(toolsIn(later ?? []));
  const beyond = later ? { tools, waiting: [], mayStop: tools.size > 0, isAfterNews: true } : TOP;
  const block = build(traces, beyond, { ...builder, closing });
  const ending: Drafts = later || block.traces.length === 0 ? [] : [...closing(block.traces), { kind: 'stop' }];
  const drafts = withoutUnread(withConfirms(tidied([...block.steps, ...ending]), traces, sources, isConfirmed));
  return allOf(drafts).some((step) => step.kind === 'if' && typeof step.condition === 'string') ? undefined : drafts;
}

/** What some steps do, in a few words. */
export function deedsOf(steps: Drafts): string {
  const tools = allOf(steps).flatMap((step) => (step.kind === 'call' ? [`call ${step.tool}`] : []));
  const stops = allOf(steps).some(({ kind }) => kind === 'stop');
  return [...new Set(tools), ...(stops ? ['stop'] : [])].join(', ') || 'go on';
}
