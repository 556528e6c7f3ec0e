import { canonical } from '../../json.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { printCondition } from '../induce/conditions/condition.ts';
import { featuresOf } from '../induce/conditions/relations.ts';
import { searchCondition } from '../induce/conditions/search.ts';
import { bind, tracesOf } from '../induce/trace.ts';
import { examplesFrom } from '../privacy.ts';
import type { Replayed } from '../replay/replay.ts';
import { commonest, groupBy, openingOf, type Run } from '../run.ts';
import { likeness, stemsOf } from '../said.ts';
import type { Sources } from '../sources.ts';
import { stationsOf } from './stations.ts';

/** A step at which runs fail, are handed off or wait for an expert, with the condition that foretells it if one does. */
export interface Finding {
  readonly kind: 'failure' | 'hand-off' | 'expert';
  readonly line?: number;
  readonly note: string;
  readonly places: readonly string[];
}

/** Requests that are alike and that no workflow fits. */
export interface Candidate {
  /** Some of them, without personal data. */
  readonly examples: readonly string[];
  readonly places: readonly string[];
}

const ALIKE = 0.4;
const MAX_CANDIDATES = 500;

/** Failures, hand-offs and experts' answers, by step, commonest first. */
export function findingsIn(replays: readonly Replayed[], workflow: Workflow, sources: Sources): Finding[] {
  const paths = replays.map((replayed) => ({
    run: replayed.run,
    stations: stationsOf(replayed, workflow, sources.reader.setting),
  }));
  const explain = (line: number | undefined, label: (run: Run) => boolean | undefined) => {
    const visits = paths.flatMap(({ run, stations }) => {
      const station = stations.find(({ step }) => step?.at.line === line);
      return station && line !== undefined ? [{ run, station }] : [];
    });
    const traces = tracesOf(
      visits.map(({ run }) => run),
      sources,
    );
    for (const [at, trace] of traces.entries())
      for (const [name, value] of visits[at]?.station.variables ?? []) bind(trace, name, value);
    const found = searchCondition(
      featuresOf(traces),
      traces,
      visits.map(({ run }) => label(run)),
    );
    return found && printCondition(found.condition);
  };
  const troubles = paths.flatMap(({ run, stations }) => {
    const asked = stations.filter(({ step }) => step?.kind === 'ask-team');
    const handed = stations.find(({ step }) => step?.kind === 'hand-off');
    return (run.logged?.troubles ?? []).flatMap(({ kind, line, answer = null }) =>
      kind === 'misrouted'
        ? []
        : [{ kind, run, answer, line: line ?? (kind === 'expert' ? asked.shift() : handed)?.step?.at.line }],
    );
  });
  const groups = [...groupBy(troubles, ({ kind, line }) => `${kind} ${line}`).values()].sort(
    (a, b) => b.length - a.length,
  );
  return groups.flatMap((group) => {
    const [usual, ...same] = commonest(group, ({ answer }) => canonical(answer));
    if (!usual) return [];
    const { kind, line } = usual;
    const answers = new Map(group.map(({ run, answer }) => [run, answer]));
    const isApproval = typeof usual.answer === 'boolean';
    const when = explain(line, (run) =>
      kind !== 'expert' ? answers.has(run) : answers.has(run) && isApproval ? answers.get(run) === true : undefined,
    );
    const notes = {
      failure: `The step failed${when ? `, mostly when ${when}` : ''}`,
      'hand-off': line === undefined ? 'Handed off, though no step says to' : 'The step handed off',
      expert: when
        ? `Experts say yes when ${when}`
        : `Experts gave the same answer ${same.length + 1} times of ${group.length}`,
    };
    return [{ kind, line, note: notes[kind], places: group.map(({ run }) => run.place) }];
  });
}

/** The requests that came at least twice in like words, largest group first. */
export function candidatesIn(runs: readonly Run[], { scrub }: Sources): Candidate[] {
  const groups: { readonly requests: ReadonlySet<string>[]; readonly runs: Run[] }[] = [];
  for (const run of runs) {
    const stems = stemsOf(openingOf(run));
    const near = ({ requests }: (typeof groups)[number]) =>
      requests.slice(0, 10).reduce((sum, other) => sum + likeness(stems, other), 0) / Math.min(10, requests.length);
    const [best] = groups.filter((group) => near(group) >= ALIKE).sort((a, b) => near(b) - near(a));
    best?.requests.push(stems);
    if (best) best.runs.push(run);
    else if (stems.size > 0 && groups.length < MAX_CANDIDATES) groups.push({ requests: [stems], runs: [run] });
  }
  return groups
    .filter((group) => group.runs.length > 1)
    .sort((a, b) => b.runs.length - a.runs.length)
    .map((group) => ({
      examples: examplesFrom(group.runs, scrub).slice(0, 5),
      places: group.runs.map(({ place }) => place),
    }));
}
