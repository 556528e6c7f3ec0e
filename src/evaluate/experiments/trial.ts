import { ModelError } from '../../models/model.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { Baseline } from './baseline.ts';
import { type Customer, cuesFor, modelCustomer, scriptedCustomer } from './customer.ts';
import { type EngineOptions, engineAgent, type Scene } from './engine.ts';
import { judge } from './judge.ts';
import type { RealTools } from './profile.ts';
import type { Method, Trial } from './results.ts';
import { replayOf, type Toolbox } from './toolbox.ts';
import type { Agent } from './transcript.ts';
import { truthOf, type Walk, walk } from './truth.ts';

/** How one conversation is played. */
export interface TrialOptions {
  readonly method: Method;
  readonly rehearsal: Walk & { readonly toolbox: Toolbox };
  readonly index: EngineOptions['index'];
  /** The workflows that `react` holds. */
  readonly workflows: readonly Workflow[];
  readonly real: RealTools;
  readonly maxTurns: number;
  readonly maxCalls: number;
  readonly interrupted: () => boolean;
}

type Played = Pick<Trial, 'ending' | 'entries' | 'ground_truth' | 'personalized' | 'verdict'>;

async function converse(
  agent: Agent,
  customer: Customer,
  opening: string,
  options: TrialOptions,
): Promise<Trial['ending']> {
  let text: string | undefined = opening;
  for (let turn = 1; text !== undefined && !options.interrupted(); turn++) {
    agent.entries.push({ type: 'customer', text });
    const started = performance.now();
    const reply = await agent.send(text);
    if (reply.text !== '')
      agent.entries.push({ type: 'said', text: reply.text, ms: Math.round(performance.now() - started) });
    if (reply.over) return 'agent';
    if (turn >= options.maxTurns) return 'turns';
    text = await customer(reply.text).catch((error) => {
      if (!(error instanceof ModelError)) throw error;
      agent.entries.push({ type: 'error', text: `The customer's model failed: ${error.message}` });
      return undefined;
    });
  }
  return 'customer';
}

/** Plays one conversation, and then finds its ground truth by running the workflow on the tool results that it got. */
export async function playTrial(scene: Scene, options: TrialOptions): Promise<Played> {
  const { project, profile, toolbox, models } = scene;
  const { method, rehearsal, index } = options;
  const gated = method === 'guided' || method === 'exact';
  const personalize = gated ? project.settings.personalize : method === 'warpp';
  const cues = cuesFor(project, profile, rehearsal.cues);
  const player = models.for('customer');
  const customer = player ? modelCustomer(player, profile, cues) : scriptedCustomer(cues);
  const agent = gated
    ? await engineAgent(scene, { mode: method, personalize, index })
    : new Baseline(scene, { ...options, method });
  const ending = await converse(agent, customer, profile.opening, options).finally(() => agent.close());

  const replayed = replayOf(project.tools, profile, toolbox, rehearsal.toolbox, options.real);
  const truth = await walk({ ...scene, toolbox: replayed }, personalize);
  if (truth.problem !== undefined && !profile.expected)
    project.settings.warn(`The ground truth of "${profile.name}" under ${method} stops short: ${truth.problem}`);
  const personalized = await agent.personalized();
  const marker = models.for('judge');
  return {
    ending,
    entries: agent.entries,
    ground_truth: truthOf(truth, scene, method === 'react'),
    ...(personalized && { personalized: { text: personalized.text, doubt: personalized.doubt } }),
    ...(personalized && marker && { verdict: await judge(marker, personalized) }),
  };
}
