import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { runScenarios } from '../../evaluate/scenarios/suite.ts';
import type { Progress } from '../../files/progress.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Sources } from '../induce/draft.ts';
import { withoutVerification } from '../induce/verification.ts';
import { sourcesFor, withoutRouting } from '../learn.ts';
import { examplesFrom } from '../privacy.ts';
import type { Offered } from '../proposals.ts';
import { openStage, type Replayed } from '../replay/replay.ts';
import type { Run } from '../run.ts';
import { changesFor } from './changes.ts';
import { withExamples } from './edit.ts';
import { type Candidate, candidatesIn, type Finding, findingsIn } from './findings.ts';
import { ownerOf, routesOf } from './routing.ts';

/** What some runs show of one workflow. */
export interface Refinement {
  /** How many runs of the workflow were replayed, and how many of them it reproduces now. */
  readonly runs: number;
  readonly reproduced: number;
  /** A change that passes `check` and the scenario tests, and reproduces more of the runs. */
  readonly change?: Offered;
  /** Changes that reproduce more runs and were not offered, each with why. */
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
  project: Project,
  name: string,
  runs: readonly Run[],
  { reader }: Sources,
): Promise<Replayed[]> {
  const texts = new Map([...project.sources].map(([each, { text }]) => [each, text]));
  const stage = await openStage(texts, { tools: project.signatures, reader, types: project.config.types });
  try {
    const replays: Replayed[] = [];
    for (const run of runs) replays.push(await stage.replay(run, name));
    return replays;
  } finally {
    await stage.close();
  }
}

/** The changes of steps that do better on a sample of the runs, best first and among equals the smallest. */
async function screened({ project, replays }: Trial, name: string, sources: Sources) {
  const { text, workflow } = sourceNamed(project, name);
  const sample = [false, true].flatMap((agrees) =>
    replays.filter(({ difference }) => !difference === agrees).slice(0, SCREENING_RUNS),
  );
  const tried = [];
  for (const change of changesFor(text, workflow, replays, sources)) {
    const changed = withText(project, name, change.text);
    const gain = changed
      ? agreeing(
          await replayAll(
            changed,
            name,
            sample.map(({ run }) => run),
            sources,
          ),
        ) - agreeing(sample)
      : 0;
    if (changed && gain > 0) tried.push({ ...change, project: changed, gain });
  }
  const known = new Set(text.split('\n'));
  const size = (changed: string) => changed.split('\n').filter((line) => !known.has(line)).length;
  return tried.sort((a, b) => b.gain - a.gain || size(a.text) - size(b.text)).slice(0, 3);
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

/** Replays recorded runs through one of a project's workflows, and looks for a change that reproduces more of them. */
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
  const first: Trial = { project, replays: await replayAll(project, name, runs, sources), misrouted: strays(routes) };

  const withheld = new Set<string>();
  const summaries: string[] = [];
  let best = first;
  const adopt = async (trial: Trial, summary: string) => {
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
    for (const { project: changed, summary } of await screened(best, name, sources)) {
      const replays = await replayAll(changed, name, runs, sources);
      // One run is not enough to go by: it may be a slip.
      improved =
        agreeing(replays) > agreeing(best.replays) + 1 &&
        (await adopt({ ...best, project: changed, replays }, summary));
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

  const evidence = first.replays.flatMap((was, at) => {
    const isMended = !isReproduced(first)(was) && best.replays.slice(at, at + 1).every(isReproduced(best));
    return isMended
      ? [{ place: was.run.place, note: was.difference ?? 'its request did not lead to this workflow' }]
      : [];
  });
  const change = {
    workflow: name,
    file: relative(project.settings.folder, source.path).replaceAll(sep, '/'),
    summary: summaries.join('. '),
    original: source.text,
    text: sourceNamed(best.project, name).text,
    evidence,
    reproduced: { before: scoreOf(first), after: scoreOf(best), of: runs.length },
  };
  return {
    runs: runs.length,
    reproduced: scoreOf(first),
    change: scoreOf(best) > scoreOf(first) ? change : undefined,
    withheld: [...withheld],
    findings: findingsIn(first.replays, source.workflow, sources),
    candidates: candidatesIn(
      all.filter((run) => owners.get(run) === undefined && !routes.get(run)),
      sources,
    ),
  };
}
