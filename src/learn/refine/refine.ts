import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { runScenarios } from '../../evaluate/scenarios/suite.ts';
import type { Progress } from '../../files/progress.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { withoutVerification } from '../induce/verification.ts';
import { sourcesFor, withoutRouting } from '../learn.ts';
import { examplesFrom } from '../privacy.ts';
import type { Offered } from '../proposals.ts';
import { openStage, type Replayed } from '../replay/replay.ts';
import type { RecordedCall, Run } from '../run.ts';
import type { Sources } from '../sources.ts';
import { changesFor } from './changes.ts';
import { withExamples } from './edit.ts';
import { type Candidate, candidatesIn, type Finding, findingsIn } from './findings.ts';
import { type Gap, gapsOf, type Subject } from './gaps.ts';
import { findHarm, type Pair } from './harm.ts';
import { type Remedy, remediesFor } from './remedies.ts';
import { ownerOf, routesOf } from './routing.ts';

/** What some runs show of one workflow. */
export interface Refinement {
  /** How many runs of the workflow were replayed, and how many of them it reproduces now. */
  readonly runs: number;
  readonly reproduced: number;
  /** A change that passes `check` and the scenario tests, and reproduces more of the runs, or as many with less trouble. */
  readonly change?: Offered;
  /** Changes that do better on the runs and were not offered, each with why. */
  readonly withheld: readonly string[];
  readonly findings: readonly Finding[];
  readonly candidates: readonly Candidate[];
}

/** A version of the project, and how the runs go in it. */
interface Trial {
  readonly project: Project;
  readonly replays: readonly Replayed[];
  /** The runs whose request does not lead to the workflow. */
  readonly misrouted: ReadonlySet<Run>;
  /** Recorded calls that failed, and that this version is not expected to make. */
  readonly spared: ReadonlySet<RecordedCall>;
}

/** The most runs of the workflow that are replayed. */
const MAX_REPLAYS = 400;
const MAX_CHANGES = 4;
const SCREENING_RUNS = 30;

const isReproduced =
  ({ misrouted }: Trial) =>
  ({ run, difference }: Replayed) =>
    !difference && !misrouted.has(run);
const scoreOf = (trial: Trial) => trial.replays.filter(isReproduced(trial)).length;
const agreeing = (replays: readonly Replayed[]) => replays.filter(({ difference }) => !difference).length;

/** The troubles that a change can remove, and how to count each in a replay. */
const TROUBLES = [
  {
    name: 'failed calls',
    note: 'a call that failed is no longer made',
    countIn: ({ events }: Replayed) =>
      events.filter(({ type, data }) => type === 'tool.called' && data.status !== 'ok').length,
  },
  {
    name: 'waits for an expert',
    note: 'it no longer waits for an expert',
    countIn: ({ events }: Replayed) =>
      events.filter(({ type, data }) => type === 'request.opened' && data.kind !== 'hand-off').length,
  },
];

/** Each run's replay in one trial beside that in a later one, which may have set some runs aside. */
function pairsOf(before: Trial, after: Trial): Pair[] {
  const earlier = new Map(before.replays.map((replayed) => [replayed.run, replayed]));
  return after.replays.flatMap((is) => [earlier.get(is.run) ?? []].flat().map((was) => ({ was, is })));
}

/** The trouble that a run is rid of, if it is reproduced both times. */
function reliefIn({ was, is }: Pair) {
  return was.difference || is.difference ? undefined : TROUBLES.find(({ countIn }) => countIn(is) < countIn(was));
}

/** How many more runs a trial reproduces, or else how many it rids of a trouble while it loses none. */
function gainOf(before: Trial, after: Trial): number {
  const pairs = pairsOf(before, after);
  const more = agreeing(after.replays) - agreeing(pairs.map(({ was }) => was));
  const losesSome = pairs.some(({ was, is }) => is.difference && !was.difference);
  return losesSome ? more : more + pairs.filter(reliefIn).length;
}

/** The project with another text for one workflow, if that passes `check`. */
function withText(project: Project, name: string, text: string): Project | undefined {
  const source = sourceNamed(project, name);
  const { workflow, diagnostics } = readWorkflow(text, { file: source.workflow.file });
  const workflows = project.workflows.map((each) => (each === source.workflow ? workflow : each));
  const found = checkWorkflows(workflows, {
    tools: project.signatures,
    types: Object.keys(project.settings.types),
    hasModel: true,
  });
  if ([...diagnostics, ...found].some(({ severity }) => severity === 'error')) return undefined;
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 20);
  return { ...project, workflows, sources: new Map(project.sources).set(name, { ...source, workflow, text, hash }) };
}

async function replayAll(
  { project, spared }: Pick<Trial, 'project' | 'spared'>,
  name: string,
  runs: readonly Run[],
  { reader }: Sources,
): Promise<Replayed[]> {
  const texts = new Map([...project.sources].map(([each, { text }]) => [each, text]));
  const stage = await openStage(texts, { tools: project.signatures, reader, types: project.config.types });
  try {
    const replays: Replayed[] = [];
    for (const run of runs) {
      const calls = run.calls.filter((call) => !spared.has(call));
      replays.push({ ...(await stage.replay({ ...run, calls }, name)), run });
    }
    return replays;
  } finally {
    await stage.close();
  }
}

/** The changes of steps that do better on a sample of the runs, best first and among equals the smallest. */
async function screened({ project, replays, spared }: Trial, gaps: readonly Gap[], subject: Subject) {
  const { workflow, sources } = subject;
  const { name } = workflow;
  const sample = [false, true].flatMap((agrees) =>
    replays.filter(({ difference }) => !difference === agrees).slice(0, SCREENING_RUNS),
  );
  const tried = [];
  for (const change of changesFor(gaps, subject)) {
    const changed = withText(project, name, change.text);
    const gain = changed
      ? agreeing(
          await replayAll(
            { project: changed, spared },
            name,
            sample.map(({ run }) => run),
            sources,
          ),
        ) - agreeing(sample)
      : 0;
    if (changed && gain > 0) tried.push({ ...change, project: changed, gain });
  }
  const known = new Set(subject.text.split('\n'));
  // A `Stop` skips whatever is added to the workflow later, so it counts for several lines.
  const size = (changed: string) =>
    changed.split('\n').filter((line) => !known.has(line)).length + 3 * changed.split(/\bStop\.$/m).length;
  return tried.sort((a, b) => b.gain - a.gain || size(a.text) - size(b.text)).slice(0, 3);
}

/** How the runs go with a change, if it passes `check`. */
async function trialOf(before: Trial, remedy: Remedy, { workflow, sources }: Subject): Promise<Trial | undefined> {
  const project = withText(before.project, workflow.name, remedy.text);
  if (!project) return undefined;
  const spared = new Set([...before.spared, ...(remedy.spared ?? [])]);
  const runs = before.replays.map(({ run }) => run).filter((run) => !remedy.setAside?.includes(run));
  return { ...before, project, spared, replays: await replayAll({ project, spared }, workflow.name, runs, sources) };
}

/** The changes that do better on all the runs: first the remedies, the best for each step first, then other steps. */
async function* improvementsOn(best: Trial, subject: Subject): AsyncGenerator<{ trial: Trial; summary: string }> {
  const ranked = async (remedies: readonly Remedy[]) => {
    const tried = [];
    for (const remedy of remedies) {
      const trial = await trialOf(best, remedy, subject);
      if (trial) tried.push({ trial, summary: remedy.summary, gain: gainOf(best, trial) });
    }
    // One run is not enough to go by: it may be a slip.
    return tried.filter(({ gain }) => gain > 1).sort((a, b) => b.gain - a.gain);
  };
  const gaps = gapsOf(subject, best.replays);
  for (const remedies of remediesFor(gaps, subject)) yield* await ranked(remedies);
  for (const change of await screened(best, gaps, subject)) yield* await ranked([change]);
}

/** What speaks for the last trial against the first: the runs that it mends or relieves, and that in words. */
function groundsFor(first: Trial, last: Trial) {
  const pairs = pairsOf(first, last);
  const evidence = pairs.flatMap((pair) => {
    const isMended = !isReproduced(first)(pair.was) && isReproduced(last)(pair.is);
    const note = isMended ? (pair.was.difference ?? 'its request did not lead to this workflow') : reliefIn(pair)?.note;
    return note ? [{ place: pair.was.run.place, note }] : [];
  });
  const before = pairs.filter(({ was }) => isReproduced(first)(was)).length;
  const relieved = TROUBLES.flatMap((trouble) => {
    const { length } = pairs.filter((pair) => reliefIn(pair) === trouble);
    return length > 0 ? [`fewer ${trouble.name} in ${length} runs`] : [];
  });
  const setAside = first.replays.length - pairs.length;
  const share = scoreOf(last) > before ? 'more' : 'as many';
  const remarks = [
    ...(relieved.length > 0 ? [`It reproduces ${share} runs, with ${relieved.join(' and ')}`] : []),
    ...(setAside > 0 ? [`Runs that ended at the hand-off cannot test it, and are not counted (${setAside})`] : []),
  ];
  return { evidence, remarks, reproduced: { before, after: scoreOf(last), of: pairs.length } };
}

function withoutVerifying(runs: readonly Run[], { workflows }: Project): Run[] {
  const toolsOf = (verifies: boolean) =>
    workflows
      .flatMap((each) => (Boolean(each.role) === verifies ? stepsOf(each) : []))
      .flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
  const elsewhere = new Set(toolsOf(false));
  const tools = new Set(toolsOf(true).filter((tool) => !elsewhere.has(tool)));
  return runs.map((run) => withoutVerification(run, { tools }));
}

/** Replays recorded runs through one of a project's workflows, and looks for a change that does better on them. */
export async function refineWorkflow(
  project: Project,
  name: string,
  recorded: readonly Run[],
  { progress }: { readonly progress?: Progress } = {},
): Promise<Refinement> {
  const source = sourceNamed(project, name);
  if (source.workflow.role)
    throw new HeddleError(`${name} verifies customers, and is not refined from transcripts. Edit it by hand.`);
  const { locale, timeZone, currency, now } = project.config;
  const all = withoutVerifying(withoutRouting(recorded, project.signatures), project).slice(0, 10 * MAX_REPLAYS);
  const sources = sourcesFor(all, { tools: project.signatures, locale, timeZone, currency, now });
  const routes = await routesOf(project, all);
  const owners = new Map(all.map((run) => [run, ownerOf(project, run, routes.get(run))]));
  const runs = all.filter((run) => owners.get(run) === name).slice(0, MAX_REPLAYS);
  const strays = (found: typeof routes) =>
    new Set(runs.filter((run) => !source.workflow.internal && found.has(run) && found.get(run) !== name));
  const present = { project, spared: new Set<RecordedCall>(), misrouted: strays(routes) };
  const first: Trial = { ...present, replays: await replayAll(present, name, runs, sources) };

  const withheld = new Set<string>();
  const summaries: string[] = [];
  let best = first;
  const adopt = async (trial: Trial, summary: string) => {
    const harm = findHarm(pairsOf(best, trial), (pair) => reliefIn(pair) !== undefined);
    if (harm) {
      withheld.add(`${summary}. ${harm}.`);
      return false;
    }
    const failed = (await runScenarios(trial.project, {})).results.filter(({ passed }) => !passed);
    if (failed.length > 0)
      withheld.add(`${summary}. It fails the scenario ${failed.map((each) => `"${each.name}"`).join(', ')}.`);
    else {
      best = trial;
      summaries.push(summary);
    }
    return failed.length === 0;
  };
  for (let round = 0, improved = true; improved && round < MAX_CHANGES; round++) {
    progress?.(round, MAX_CHANGES + 1);
    improved = false;
    for await (const { trial, summary } of improvementsOn(best, { ...sourceNamed(best.project, name), sources })) {
      improved = await adopt(trial, summary);
      if (improved) break;
    }
  }

  const examples = examplesFrom(
    best.replays.flatMap(({ run, difference }) => (!difference && best.misrouted.has(run) ? [run] : [])),
    sources.scrub,
  );
  const taught =
    examples.length > 0 && withText(best.project, name, withExamples(sourceNamed(best.project, name).text, examples));
  if (taught) {
    const rerouted = await routesOf(taught, all);
    const lost = all.filter(
      (run) => owners.get(run) !== name && routes.get(run) === owners.get(run) && rerouted.get(run) !== routes.get(run),
    );
    const trial = { ...best, project: taught, misrouted: strays(rerouted) };
    if (scoreOf(trial) > scoreOf(best) + lost.length)
      await adopt(trial, 'Add examples for requests that did not lead here');
  }
  progress?.(1, 1);

  const { remarks, ...grounds } = groundsFor(first, best);
  const change = {
    workflow: name,
    file: relative(project.settings.folder, source.path).replaceAll(sep, '/'),
    summary: [...summaries, ...remarks].join('. '),
    original: source.text,
    text: sourceNamed(best.project, name).text,
    ...grounds,
  };
  return {
    runs: runs.length,
    reproduced: scoreOf(first),
    change: grounds.evidence.length > 0 && grounds.reproduced.after >= grounds.reproduced.before ? change : undefined,
    withheld: [...withheld],
    findings: findingsIn(first.replays, source.workflow, sources),
    candidates: candidatesIn(
      all.filter((run) => owners.get(run) === undefined && !routes.get(run)),
      sources,
    ),
  };
}
