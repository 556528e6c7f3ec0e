import type { ConversationEvent } from '../../conversation/events.ts';
import type { Progress } from '../../files/progress.ts';
import { type Random, seeded } from '../../monitor/random.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { askedOf } from '../../workflow/walk.ts';
import { branchesOf, cameTo, takenIn, type WorkflowBranch } from './coverage.ts';
import { DEFAULT_NOW, type Scenario } from './scenario.ts';
import { createAnswers } from './search/answers.ts';
import { tryNode } from './search/candidates.ts';
import { anyOf, editsAt, favouring } from './search/mutate.ts';
import type { Edit, Plan, World } from './search/plan.ts';
import { createSamples } from './search/samples.ts';
import { type Visit, visitsIn } from './search/shadow.ts';
import { answerName, createTracer } from './search/slots.ts';
import { type Walk, walk } from './search/walk.ts';
import { withStage } from './stage.ts';

/** The search of a workflow ends after this many tries in a row that took no new branch. */
const MAX_FRUITLESS_TRIES = 1500;

/** A way through a workflow, which the real engine has confirmed. */
export interface FoundPath {
  readonly workflow: string;
  /** The customer, the tools' results and the turns. It expects nothing. */
  readonly scenario: Scenario;
  readonly events: readonly ConversationEvent[];
  /** The branches that it takes and no earlier path does. */
  readonly covers: readonly WorkflowBranch[];
}

/** A branch that no path was found to, and why. */
export type Unreached = WorkflowBranch & { readonly reason: string };

/** What to search. */
export interface SearchOptions {
  /** The same seed gives the same paths and values. */
  readonly seed?: number;
  /** All unless given. */
  readonly workflows?: readonly string[];
  readonly progress?: Progress;
}

interface Run extends Walk {
  readonly taken: ReadonlySet<string>;
  readonly visits: readonly Visit[];
}

type Runner = (plan: Plan) => Promise<Run>;

/** What a run shows: where it went, how each part of each condition came out, and which two turns it took in a row. */
function traitsOf({ tracer }: World, { taken, visits, events }: Run): string[] {
  const truths = visits.flatMap(({ workflow, step, scope }) => {
    const conditions = step.kind === 'if' ? step.branches.flatMap(({ condition }) => condition ?? []) : [];
    const values = conditions
      .flatMap(({ node }) => tracer.unfold(node, { workflow }))
      .map(({ node }) => tryNode(node, scope));
    return conditions.length > 0
      ? `${workflow}:${step.at.line} ${values.map((value) => (value === true ? 1 : 0)).join('')}`
      : [];
  });
  const arms = events.flatMap(({ type, data }) =>
    type === 'steps' ? data.arms.map((arm) => `${data.workflow}:${arm}`) : [],
  );
  return [...taken, ...truths, ...arms.map((arm, at) => `${arms[at - 1]} ${arm}`)];
}

/** The question whose `where` judges an answer, as it would stand with that answer given. */
function ruleFor({ visits }: Run, { name, value }: Edit): Visit | undefined {
  return visits.flatMap(({ workflow, step, scope }) =>
    askedOf(step)
      .filter((asked) => asked.where && answerName(workflow, asked.name) === name)
      .map((asked) => ({
        workflow,
        step,
        scope: { ...scope, variables: { ...scope.variables, [asked.name]: value } },
      })),
  )[0];
}

/** Changes one or two things about a run: mostly at the step that decides the goal, and else somewhere on the way. */
function vary(world: World, run: Run, goal: WorkflowBranch, random: Random): Plan {
  const deciding = run.visits.filter(({ workflow, step }) =>
    goal.decidedAt === undefined ? step.kind === 'call' : workflow === goal.workflow && step.at.line === goal.decidedAt,
  );
  const forks = run.visits.filter(({ step }) => step.kind !== 'say' && step.kind !== 'set');
  const visit = anyOf(deciding.length > 0 && random() < 0.6 ? deciding : forks, random);
  const edit = visit && favouring(anyOf(editsAt(world, run, visit), random) ?? [], random);
  if (!visit || !edit) return run.plan;
  const times = [...run.replies, ...run.given].filter(([name]) => name === edit.name).length;
  const only = random() < (times > 1 ? 0.5 : 0.15) ? Math.floor(random() * times) : undefined;
  const plan = [...run.plan, { ...edit, only }];
  if (random() < 0.5) return plan;
  // A second change: to what the answer's `where` compares it with, or else to another part of the same condition.
  const next = (edit.kind === 'answer' && ruleFor(run, edit)) || visit;
  const others = editsAt(world, run, next).filter(
    ([other]) => other?.name !== edit.name || other.path.join() !== edit.path.join(),
  );
  const second = favouring(anyOf(others, random) ?? [], random);
  return second ? [...plan, second] : plan;
}

async function explore(world: World, run: Runner, goals: readonly WorkflowBranch[], random: Random): Promise<Run[]> {
  const kept: Run[] = [];
  const [seen, reached, tried] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const attempt = async (plan: Plan) => {
    const key = JSON.stringify(plan);
    if (tried.has(key)) return undefined;
    tried.add(key);
    const result = await run(plan);
    const known = seen.size;
    for (const trait of traitsOf(world, result)) seen.add(trait);
    for (const id of result.taken) reached.add(id);
    if (seen.size > known || kept.length === 0) kept.push(result);
    return result;
  };
  let last = await attempt([]);
  for (let fruitless = 0, left = Infinity; fruitless < MAX_FRUITLESS_TRIES; fruitless++) {
    const open = goals.filter(({ id }) => !reached.has(id));
    if (open.length < left) [fruitless, left] = [0, open.length];
    const near = open.filter((goal) => cameTo(goal, reached));
    const goal = anyOf(near.length > 0 && random() < 0.8 ? near : open, random);
    if (!goal) break;
    const close = kept.filter(({ taken }) => cameTo(goal, taken));
    // Going on from the last try lets two changes add up, when neither shows by itself.
    const from = last && random() < 0.25 ? last : anyOf(close.length > 0 && random() < 0.8 ? close : kept, random);
    last = from && (await attempt(vary(world, from, goal, random)));
  }
  return kept;
}

/** The run with every edit undone that these branches can do without. */
async function simplest(run: Runner, from: Run, needed: readonly WorkflowBranch[]): Promise<Run> {
  let best = from;
  for (const edit of from.plan) {
    const without = await run(best.plan.filter((each) => each !== edit));
    if (needed.every(({ id }) => without.taken.has(id)) && (!without.stuck || best.stuck)) best = without;
  }
  return best;
}

function reasonFor(goal: WorkflowBranch, runs: readonly Run[]): string {
  const stuck = runs.find((run) => run.stuck)?.stuck;
  const taking = runs.filter(({ taken }) => taken.has(goal.id));
  if (taking.some((run) => !run.stuck)) return 'The path that was found went another way when it was played.';
  if (taking[0]) return `It leads to ${taking[0].stuck}.`;
  const came = runs.filter(({ taken }) => cameTo(goal, taken));
  const stopsThere = came.some((run) => run.stuck && run.visits.at(-1)?.step.at.line === goal.decidedAt);
  if (came.length > 0 && !stopsThere) return 'No results or answers were found that lead there.';
  return stuck ? `The search stops at ${stuck}.` : 'No path was found to its step.';
}

/** The workflow to start for this one's branches. Verification only runs before another, so that is the shortest. */
function hostOf({ workflows, sources }: Project, workflow: Workflow): Workflow {
  if (workflow.role !== 'verify') return workflow;
  const size = ({ name }: Workflow) => sources.get(name)?.text.length ?? 0;
  return (
    workflows.filter((each) => each.verify && each.role !== 'verify').sort((a, b) => size(a) - size(b))[0] ?? workflow
  );
}

/**
 * Searches for tool results and answers that take every branch of a project's workflows. It varies the values that each
 * condition reads, around those that the condition compares them with. It calls no real tool and no model.
 */
export async function searchPaths(
  project: Project,
  options: SearchOptions = {},
): Promise<{ found: FoundPath[]; unreached: Unreached[] }> {
  const { seed = 1, progress } = options;
  const workflows = options.workflows?.map((name) => sourceNamed(project, name).workflow) ?? project.workflows;
  const { locale, timeZone, currency } = project.settings;
  const setting = { locale, timeZone, currency, now: Date.parse(DEFAULT_NOW) };
  const tracer = createTracer(project.workflows);
  const [found, unreached]: [FoundPath[], Unreached[]] = [[], []];
  const settings = { ...project.settings, mode: 'exact' as const, guards: [] };
  await withStage({ ...project, settings, models: { for: () => undefined } }, async (stage) => {
    const context = { ...stage.context, hasModel: true };
    const world = {
      project,
      context,
      setting,
      tracer,
      sample: createSamples(project, tracer, seed),
      answers: createAnswers(project, setting),
    };
    for (const [index, workflow] of workflows.entries()) {
      progress?.(index, workflows.length, workflow.name);
      const run: Runner = async (plan) => {
        const result = await walk(world, hostOf(project, workflow), plan, workflow.role === 'verify');
        return { ...result, taken: takenIn(result.events), visits: visitsIn(project, result.events, setting) };
      };
      const all = branchesOf(workflow);
      let open = all;
      const runs = await explore(world, run, open, seeded(seed));
      const gain = ({ taken }: Run) => open.filter(({ id }) => taken.has(id));
      for (let pool = runs, first = all.length === 0; ; first = false) {
        pool = pool.filter((each) => first || gain(each).length > 0);
        const [best] = pool.sort((a, b) => gain(b).length - gain(a).length || a.plan.length - b.plan.length);
        if (!best) break;
        pool = pool.slice(1);
        const { scenario, stuck, events: walked } = await simplest(run, best, gain(best));
        // A scenario cannot stop short of an open step, and with a model it would not end the same way twice.
        if (stuck && walked.findLast(({ type }) => type === 'turn.ended') !== walked.at(-1)) continue;
        const { events, mismatches } = await stage.play(scenario);
        const taken = takenIn(events);
        const covers = open.filter(({ id }) => taken.has(id));
        if (mismatches.length > 0 || (covers.length === 0 && !first)) continue;
        found.push({ workflow: workflow.name, scenario, events, covers });
        open = open.filter(({ id }) => !taken.has(id));
      }
      unreached.push(...open.map((goal) => ({ ...goal, reason: reasonFor(goal, runs) })));
    }
  });
  progress?.(workflows.length, workflows.length);
  return { found, unreached };
}
