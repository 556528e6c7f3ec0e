import { createHash } from 'node:crypto';
import type { ModelUsage } from '../../conversation/usage.ts';
import { HeddleError } from '../../errors.ts';
import type { Progress } from '../../files/progress.ts';
import { own } from '../../json.ts';
import type { Models, Role } from '../../models/model.ts';
import { createModels, type ModelSpec } from '../../models/models.ts';
import type { Project } from '../../runtime/project.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { startRuntime } from '../../runtime/start.ts';
import { withFittedCustomer } from '../../tools/customer-id.ts';
import { DEFAULT_NOW } from '../scenarios/scenario.ts';
import { costOf, meter, type Prices } from './meter.ts';
import { toolsOf, verifierOf } from './procedure.ts';
import { checkProfiles, type Profile, type RealTools } from './profile.ts';
import { METHODS, type Method, openResults, type Results, resultsOf } from './results.ts';
import { withoutToolSecrets } from './secrets.ts';
import { toolboxFor } from './toolbox.ts';
import { playTrial, type TrialOptions } from './trial.ts';
import { rehearse } from './truth.ts';

/** What an experiment takes when it is not told. The paper stops its single agent after 25 turns. */
export const DEFAULTS = { trials: 1, concurrency: 4, maxTurns: 25, maxCalls: 80 };

/** The most conversations in one experiment. */
const MAX_CONVERSATIONS = 100_000;

/** An experiment stops when so many conversations in a row could not reach a model. */
const MAX_OUTAGES = 3;
const AGENT_ROLES: readonly Role[] = ['understand', 'fulfil', 'personalize', 'guard'];

/** What to run: each profile, with each model and method, `trials` times. */
export interface Experiment extends Partial<Readonly<typeof DEFAULTS>> {
  readonly profiles: readonly Profile[];
  /** All five with a model, and `exact` without one, unless given. */
  readonly methods?: readonly Method[];
  /** The project's own unless given. */
  readonly models?: readonly ModelSpec[];
  /** Plays the customer, in place of the script. `true` is the project's `customer` model, or else the first model. */
  readonly customer?: ModelSpec | true;
  /** Marks personalized workflows. `true` is the project's `judge` model, or else the first model. */
  readonly judge?: ModelSpec | true;
  /** Where finished conversations are appended. Those that it already holds are not run again. */
  readonly file?: string;
  /** The tools that are really called where a profile has no result: `none` unless given. */
  readonly real?: RealTools;
  readonly prices?: Prices;
  /** Spending caps, which count earlier attempts at the same conversations. */
  readonly maxCost?: number;
  readonly maxTokens?: number;
  /** The longest reply in words or calls. */
  readonly maxReplyTokens?: number;
  /** No conversation starts after so many milliseconds. */
  readonly maxTime?: number;
  readonly signal?: AbortSignal;
  readonly progress?: Progress;
}

/** An experiment's results after a sitting. */
export interface Outcome extends Results {
  /** How many conversations the results file already held. */
  readonly resumed: number;
  /** Why some conversations are still left. */
  readonly stopped?: string;
}

interface Contender {
  readonly label: string;
  /** Tells two specs of one name apart, where they are text. */
  readonly spec: string | undefined;
  readonly modelFor: Models['for'];
}

function contendersOf(project: Project, { models: specs = [], customer, judge }: Experiment): Contender[] {
  const make = (model: ModelSpec) =>
    createModels({ model, modelOptions: project.config.modelOptions }, project.settings.folder);
  const all = specs.length > 0 ? specs.map(make) : [project.models];
  const helper = (role: Role, spec: ModelSpec | true | undefined) => {
    if (spec === undefined) return undefined;
    const model = spec === true ? (project.models.for(role) ?? all[0]?.for(role)) : make(spec).for(role);
    if (!model)
      throw new HeddleError(`The ${role} needs a model. Name one, as in --${role} openai/gpt-4o-mini.`, 'usage');
    return model;
  };
  const helpers = new Map([
    ['customer', helper('customer', customer)],
    ['judge', helper('judge', judge)],
  ]);
  const names = all.map((models) => (models.for('fulfil') ?? models.for('understand'))?.name ?? 'none');
  return all.map((models, at) => {
    const before = names.slice(0, at).filter((name) => name === names[at]).length;
    const spec = specs[at] ?? project.config.model;
    return {
      spec: typeof spec === 'string' ? spec : undefined,
      label: `${names[at]}${before > 0 ? ` (${before + 1})` : ''}`,
      modelFor: (role) => (AGENT_ROLES.includes(role) ? models.for(role) : helpers.get(role)),
    };
  });
}

function methodsOf({ methods }: Experiment, contenders: readonly Contender[]): readonly Method[] {
  const hasModel = contenders.every(({ modelFor }) => modelFor('fulfil'));
  const needy = hasModel ? undefined : methods?.find((method) => method !== 'exact');
  if (needy)
    throw new HeddleError(`\`${needy}\` needs a model. Give --model, or set \`model\` in the config.`, 'usage');
  return METHODS.filter((method) => methods?.includes(method) ?? (hasModel || method === 'exact'));
}

function checkPrices({ maxCost, prices = {} }: Experiment, contenders: readonly Contender[]): void {
  const roles: readonly Role[] = [...AGENT_ROLES, 'customer', 'judge'];
  const names = contenders.flatMap(({ modelFor }) => roles.flatMap((role) => modelFor(role)?.name ?? []));
  const unpriced = names.find((name) => !own(prices, name) && !own(prices, '*'));
  if (maxCost === undefined || unpriced === undefined) return;
  const remedy = `Add --price ${unpriced}=INPUT,OUTPUT for a million tokens, or cap the tokens with --max-tokens.`;
  throw new HeddleError(`A cap in money needs the price of ${unpriced}. ${remedy}`, 'usage');
}

/** Each conversation has a key, which changes with anything that could change its course. */
function planOf(project: Project, experiment: Experiment, contenders: readonly Contender[]) {
  const { profiles, trials = DEFAULTS.trials, maxTurns = DEFAULTS.maxTurns, maxCalls = DEFAULTS.maxCalls } = experiment;
  const methods = methodsOf(experiment, contenders);
  const count = trials * profiles.length * contenders.length * methods.length;
  if (count > MAX_CONVERSATIONS)
    throw new HeddleError(
      `That is ${count} conversations, and the limit is ${MAX_CONVERSATIONS}. Split the experiment.`,
      'too-large',
    );
  const hash = (...parts: readonly unknown[]) =>
    createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
  const hashes = [...project.sources.values()].map((source) => source.hash);
  const helpers = (['customer', 'judge'] as const).map((role) => contenders[0]?.modelFor(role)?.name);
  const { maxReplyTokens, real = 'none' } = experiment;
  const shared = hash(
    hashes,
    project.signatures,
    project.config.modelOptions,
    project.settings.personalize,
    helpers,
    maxTurns,
    maxCalls,
    maxReplyTokens,
    real,
  );
  // Customer by customer, so that an experiment cut short still compares its methods on the same ones.
  return Array.from({ length: trials }, (_, at) => at + 1).flatMap((trial) =>
    profiles.flatMap((profile) =>
      contenders.flatMap((contender) =>
        methods.map((method) => ({
          key: hash(shared, profile, contender.label, contender.spec, method, trial),
          profile,
          contender,
          method,
          trial,
        })),
      ),
    ),
  );
}

function workflowsFor(project: Project, profiles: readonly Profile[], { domain }: Profile): TrialOptions['workflows'] {
  const named = new Set(profiles.flatMap((each) => (each.domain === domain ? [each.workflow] : [])));
  return routableIn(project).filter(({ name }) => domain === undefined || named.has(name));
}

/**
 * Runs what a results file does not yet hold of an experiment.
 * A conversation that a cap, an interruption or an unreachable model cut short is never scored.
 */
export async function runExperiment(project: Project, experiment: Experiment): Promise<Outcome> {
  const profiles = experiment.profiles.map((profile) => withFittedCustomer(project.signatures, profile));
  const { prices = {}, real = 'none', signal, progress, maxReplyTokens } = experiment;
  const {
    maxCost = Infinity,
    maxTokens = Infinity,
    maxTime = Infinity,
    concurrency = DEFAULTS.concurrency,
  } = experiment;
  const { maxTurns = DEFAULTS.maxTurns, maxCalls = DEFAULTS.maxCalls } = experiment;
  const deadline = performance.now() + maxTime;
  checkProfiles(project, profiles, real);
  const contenders = contendersOf(project, experiment);
  checkPrices(experiment, contenders);
  const planned = planOf(project, { ...experiment, profiles }, contenders);
  const results = await openResults(experiment.file);
  const finished = new Set(results.lines.flatMap((line) => (line.type === 'run' ? [line.key] : [])));
  const queue = planned.filter(({ key }) => !finished.has(key));

  const sceneOf = (profile: Profile) => {
    const toolbox = toolboxFor(project.tools, profile, real);
    return { project, profile, toolbox, now: Date.parse(profile.now ?? DEFAULT_NOW) };
  };
  const rehearsals = new Map<Profile, TrialOptions['rehearsal']>();
  const needed = new Set(queue.map(({ profile }) => profile));
  for (const profile of needed) {
    if (signal?.aborted) break;
    const scene = sceneOf(profile);
    rehearsals.set(profile, { ...(await rehearse(scene)), toolbox: scene.toolbox });
    progress?.(0, planned.length, `checked ${rehearsals.size} of ${needed.size} profiles`);
  }

  const verifier = verifierOf(project);
  const player = contenders[0]?.modelFor('customer');
  const authentication = toolsOf(project, verifier ? [verifier] : []);
  results.add({
    type: 'plan',
    keys: planned.map(({ key }) => key),
    customer: player?.name ?? 'scripted',
    authentication,
    prices,
  });
  let cost = costOf(resultsOf(results.lines).spent, prices);
  const resumed = planned.length - queue.length;
  let done = resumed;
  let outages: string[] = [];
  let failure: { readonly error: unknown } | undefined;
  const report = () => {
    const money = cost.money === null ? 'price unknown' : `$${cost.money.toFixed(2)}`;
    progress?.(
      done,
      planned.length,
      `${done} of ${planned.length}, ${cost.tokens.toLocaleString('en-US')} tokens, ${money}`,
    );
  };
  const stopped = () => {
    if (signal?.aborted || failure) return 'It was interrupted.';
    if (cost.tokens >= maxTokens || (cost.money ?? 0) >= maxCost) return 'It reached its spending cap.';
    // A fall-back model may have no price.
    if (cost.money === null && maxCost < Infinity) return 'A model with no price was used, so the cap cannot be kept.';
    return outages.length >= MAX_OUTAGES ? outages.at(-1) : undefined;
  };

  const settings = { ...project.settings, store: ':memory:', mode: 'exact' as const };
  const indexed = await startRuntime({ ...project, settings, close: async () => {} });
  const index = { router: indexed.router, knowledge: indexed.knowledge };

  async function run({ key, profile, contender, method, trial }: (typeof planned)[number]): Promise<void> {
    const rehearsal = rehearsals.get(profile);
    if (!rehearsal) return;
    const spent = (usage: ModelUsage) => {
      results.add({ type: 'spent', key, usage });
      const { tokens, money } = costOf([usage], prices);
      cost = { tokens: cost.tokens + tokens, money: money === null || cost.money === null ? null : cost.money + money };
      report();
    };
    const metered = meter(contender.modelFor, {
      mustStop: () => stopped() !== undefined,
      signal,
      spent,
      maxReplyTokens,
    });
    const scene = sceneOf(profile);
    const played = await playTrial(
      { ...scene, models: metered.models },
      {
        method,
        rehearsal,
        index,
        real,
        maxTurns,
        maxCalls,
        workflows: workflowsFor(project, profiles, profile),
        interrupted: () => metered.interruption !== undefined,
      },
    );
    const { interruption, usage } = metered;
    if (interruption?.outage !== undefined) outages.push(interruption.outage);
    if (interruption) return;
    if (usage.length > 0) outages = [];
    const names = { profile: profile.name, workflow: profile.workflow, model: contender.label };
    const line = { type: 'run' as const, key, ...names, method, trial, ...played, usage: [...usage] };
    results.add(real === 'none' ? line : withoutToolSecrets(line, [scene.toolbox, rehearsal.toolbox]));
    done++;
    report();
  }

  async function work(): Promise<void> {
    while (stopped() === undefined && performance.now() < deadline) {
      const next = queue.shift();
      if (!next) return;
      await run(next).catch((error) => {
        failure ??= { error };
      });
    }
  }

  try {
    if (queue.some(({ method }) => method === 'exact' || method === 'guided')) await index.router.warm();
    await Promise.all(Array.from({ length: Math.min(concurrency, queue.length) }, work));
  } finally {
    await indexed.close();
  }
  if (failure) throw failure.error;
  const left = queue.length > 0 ? 'Its time was up.' : 'A model could not be reached.';
  return {
    ...resultsOf(results.lines),
    resumed,
    ...(done < planned.length && { stopped: stopped() ?? outages.at(-1) ?? left }),
  };
}
