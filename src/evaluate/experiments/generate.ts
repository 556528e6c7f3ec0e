import { titleOf } from '../../conversation/speech/showing.ts';
import { HeddleError } from '../../errors.ts';
import type { Progress } from '../../files/progress.ts';
import { type Random, seeded, shuffled } from '../../monitor/random.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import { startable } from '../../runtime/reading.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { startWith } from '../../understanding/local/requests.ts';
import { ownWords } from '../../understanding/message.ts';
import { atRequest } from '../../understanding/reader.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { branchesOf, takenIn } from '../scenarios/coverage.ts';
import { DEFAULT_NOW } from '../scenarios/scenario.ts';
import { type FoundPath, searchPaths } from '../scenarios/search.ts';
import { verifierOf, withChildren } from './procedure.ts';
import type { Profile } from './profile.ts';
import { toolboxFor } from './toolbox.ts';
import { walk } from './truth.ts';

const GREETINGS = ['', 'Hi. ', 'Hello! ', 'Good morning. ', 'Hi there, ', 'Hey, '];
const CLOSINGS = ['', '', ' Thanks.', ' Thank you!'];

/** Which profiles to make. The same seed gives the same ones. */
export interface Generation {
  readonly workflows?: readonly string[];
  readonly seed?: number;
  /** For each workflow. Unless given, as many as it takes to cover its branches. */
  readonly sample?: number;
  readonly progress?: Progress;
}

/** Profiles, with the branches that they take out of all there are, and the workflows that got none. */
export interface Generated {
  readonly profiles: readonly Profile[];
  readonly covered: number;
  readonly branches: number;
  readonly skipped: readonly string[];
}

type Conduct = Required<Pick<Profile, 'answers' | 'confirms' | 'experts' | 'tools'>>;

/** What the customer, the experts and the tools do along these paths, one after the other. */
function conductOf(paths: readonly FoundPath[]): Conduct {
  const [answers, tools] = [new Map<string, string[]>(), new Map<string, Conduct['tools'][string]>()];
  const { confirms, experts }: Pick<Conduct, 'confirms' | 'experts'> = { confirms: [], experts: [] };
  for (const { workflow, scenario, events } of paths) {
    const said = scenario.conversation.flatMap(({ customer }) => customer ?? []);
    let asked: { readonly name: string; readonly type: string } | undefined;
    for (const { type, from, data } of events) {
      if (type === 'turn.ended') asked = data.asking?.fields[0];
      const text = type === 'message' && from === 'customer' ? said.shift() : undefined;
      if (text === undefined || !asked) continue;
      if (asked.type === 'confirm') confirms.push(text === 'yes');
      else answers.set(asked.name, [...(answers.get(asked.name) ?? []), text]);
    }
    for (const { expert, expertDeclines } of scenario.conversation)
      if (expert !== undefined || expertDeclines !== undefined) experts.push(expert ?? null);
    // A path through verification runs on into a request, whose calls are the next path's to decide.
    const role = scenario.workflow === workflow ? 'request' : 'verify';
    const calls = events.flatMap(({ type, data }) => (type === 'tool.called' && data.role === role ? data.tool : []));
    for (const [name, replies] of Object.entries(scenario.tools ?? {})) {
      const made = calls.filter((tool) => tool === name).flatMap((_, at) => replies[at] ?? replies.at(-1) ?? []);
      if (made.length > 0) tools.set(name, [...(tools.get(name) ?? []), ...made]);
    }
  }
  const brief = [...answers].map(([name, all]) => [name, all.length === 1 ? all[0] : all]);
  return { answers: Object.fromEntries(brief), confirms, experts, tools: Object.fromEntries(tools) };
}

/** Opening lines from a workflow's examples. One that gives a value is left out, since the profile has its own. */
function openingsOf(project: Project, workflow: Workflow, random: Random): () => string {
  const { settings } = project;
  const setting = { ...settings, now: Date.parse(DEFAULT_NOW) };
  const wanted = startable(project, workflow);
  const situation = atRequest(wanted, { setting, types: settings.types });
  const plain = workflow.examples.filter(
    (text) => Object.keys(startWith(wanted, ownWords(text, setting), situation).values ?? {}).length === 0,
  );
  const lines = shuffled(plain.length > 0 ? plain : [titleOf(workflow)], random);
  const any = (texts: readonly string[]) =>
    /^en\b/i.test(settings.locale) ? texts[Math.floor(random() * texts.length)] : '';
  let next = 0;
  return () => `${any(GREETINGS)}${lines[next++ % lines.length]?.replace(/(?<![.?!])$/, '.')}${any(CLOSINGS)}`;
}

/** The clock of an experiment stands still, so nobody is ever late. */
function isPlayable({ scenario }: FoundPath): boolean {
  return scenario.conversation.every(({ wait }) => wait === undefined);
}

function wantedOf(project: Project, names: readonly string[] | undefined): Workflow[] {
  const routable = routableIn(project);
  const wanted = names ? [...new Set(names)].map((name) => sourceNamed(project, name).workflow) : routable;
  const hidden = wanted.find((workflow) => !routable.includes(workflow));
  if (hidden) throw new HeddleError(`No request leads to \`${hidden.name}\`. Name a workflow that runs it.`, 'usage');
  return wanted;
}

/** Makes customers who between them take every branch that the search of paths finds. It calls no real tool. */
export async function generateProfiles(
  project: Project,
  { workflows, seed = 1, sample, progress }: Generation = {},
): Promise<Generated> {
  const wanted = wantedOf(project, workflows);
  const host = wanted.find(({ verify }) => verify);
  const verifier = host && verifierOf(project);
  const searched = verifier ? [...wanted, verifier] : wanted;
  const { found } = await searchPaths(project, { seed, workflows: searched.map(({ name }) => name), progress });
  const pathsOf = (workflow?: Workflow) => found.filter((path) => path.workflow === workflow?.name && isPlayable(path));
  const [usual] = pathsOf(verifier)
    .filter(({ events }) => events.some(({ type }) => type === 'identity.verified'))
    .sort((a, b) => a.scenario.conversation.length - b.scenario.conversation.length);
  const random = seeded(seed);
  const profiles: Profile[] = [];
  const taken = new Set<string>();
  for (const workflow of wanted) {
    const own = pathsOf(workflow);
    const routes = own.map((path) => (usual && workflow.verify ? [usual, path] : [path]));
    const [first] = own;
    if (workflow === host && first)
      routes.push(...pathsOf(verifier).flatMap((path) => (path === usual ? [] : [[path, first]])));
    // A look-up is made early even where the path does not come to it, so it takes its result from another path.
    const offPath = own.toReversed().flatMap(({ scenario }) => Object.entries(scenario.tools ?? {}));
    const playable: { readonly profile: Profile; readonly taken: ReadonlySet<string> }[] = [];
    for (const route of routes) {
      const { customerId, verified } = route[0]?.scenario ?? {};
      const conduct = conductOf(route);
      const tools = { ...Object.fromEntries(offPath), ...conduct.tools };
      const profile = { name: '', workflow: workflow.name, customerId, verified, opening: '', ...conduct, tools };
      const toolbox = toolboxFor(project.tools, profile, 'none');
      const { problem, events } = await walk({ project, profile, toolbox, now: Date.parse(DEFAULT_NOW) }, false);
      if (problem === undefined) playable.push({ profile, taken: takenIn(events) });
    }
    const opening = openingsOf(project, workflow, random);
    for (let at = 0; at < (sample ?? playable.length); at++) {
      const each = playable[at % playable.length];
      if (!each) break;
      profiles.push({ ...each.profile, name: `${workflow.name} ${at + 1}`, opening: opening() });
      for (const id of each.taken) taken.add(id);
    }
  }
  const branches = withChildren(project, searched).flatMap(branchesOf);
  const skipped = wanted.flatMap(({ name }) => (profiles.some(({ workflow }) => workflow === name) ? [] : [name]));
  return { profiles, covered: branches.filter(({ id }) => taken.has(id)).length, branches: branches.length, skipped };
}
