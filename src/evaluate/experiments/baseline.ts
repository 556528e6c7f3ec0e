import { randomUUID } from 'node:crypto';
import { customerArgument, personalizeProse, proseLookups } from '../../agents/prose-personalizer.ts';
import type { CallOutcome } from '../../conversation/calls.ts';
import { HeddleError } from '../../errors.ts';
import { isObject, type Json, type JsonObject, own } from '../../json.ts';
import type { ModelCall, ModelTool } from '../../models/model.ts';
import type { Fact } from '../../personalize/personalize.ts';
import { fetchFacts } from '../../runtime/facts.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { performCall } from '../../tools/perform.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { authenticatorBrief, type Brief, fulfilmentBrief, orchestratorBrief, reactBrief, SIGNALS } from './briefs.ts';
import type { Scene } from './engine.ts';
import { bodyOf, verifierFor } from './procedure.ts';
import { type CallEffect, toolLoop } from './tool-loop.ts';
import { type Agent, type Entry, MOVES, type Personalized } from './transcript.ts';

/** How a baseline runs. */
export interface BaselineOptions {
  readonly method: 'react' | 'full' | 'warpp';
  /** The workflows that `react` holds. */
  readonly workflows: readonly Workflow[];
  readonly maxCalls: number;
}

type Shortened = Personalized & { readonly tools: readonly string[] };

function perform({ toolbox }: Scene, name: string, args: JsonObject, customerId?: string): Promise<CallOutcome> {
  const tool = own(toolbox.tools, name);
  if (!tool) return Promise.resolve({ status: 'failed', message: `There is no tool ${name}.` });
  return performCall(tool, args, { idempotencyKey: randomUUID(), conversationId: 'experiment', customerId });
}

/** The paper's Personalizer: the look-ups that the engine would make early, and a model that trims by them. */
async function shorten(scene: Scene, workflow: Workflow, customerId: string | number): Promise<Shortened> {
  const { project, models, now } = scene;
  const whole = bodyOf(workflow);
  const call = (tool: string, args: JsonObject) => perform(scene, tool, args);
  const workflows = Object.fromEntries(project.workflows.map((each) => [each.name, each]));
  const known = { customerId, tools: project.signatures, workflows, types: Object.keys(project.settings.types) };
  const fetched = workflow.prose
    ? []
    : ((await fetchFacts(workflow, known, { call, now: () => now }).done).facts ?? []);
  const facts: Fact[] = fetched.map(({ tool, args, result }) => ({ tool, args, result }));
  for (const tool of workflow.prose ? proseLookups(whole, project.signatures) : []) {
    const args = { [customerArgument(tool, project.signatures)]: customerId };
    const outcome = await call(tool, args);
    if (outcome.status === 'ok') facts.push({ tool, args, result: outcome.result });
  }
  const model = models.for('personalize');
  if (!model) throw new HeddleError('`warpp` needs a model to personalize with. Give --model.');
  return { whole, facts, ...(await personalizeProse(model, whole, facts, project.signatures)) };
}

/** A conversation with tool-calling agents that nothing checks: the paper's three methods. */
export class Baseline implements Agent {
  readonly entries: Entry[] = [];
  readonly send: Agent['send'];
  readonly #scene: Scene;
  readonly #options: BaselineOptions;
  readonly #experts: Json[];
  #brief: Brief;
  #customerId: string | number | undefined;
  #verified: boolean;
  #workflow: Workflow | undefined;
  #shortening: Promise<Shortened> | undefined;
  #facts: readonly Fact[] = [];

  constructor(scene: Scene, options: BaselineOptions) {
    const { project, profile } = scene;
    this.#scene = scene;
    this.#options = options;
    this.#experts = [...(profile.experts ?? [])];
    this.#customerId = profile.customerId;
    this.#verified = profile.verified ?? false;
    this.#brief = options.method === 'react' ? reactBrief(project, options.workflows) : orchestratorBrief(project);
    this.entries.push({ type: 'agent', name: this.#brief.agent });
    const model = scene.models.for('fulfil');
    if (!model) throw new HeddleError(`\`${options.method}\` needs a model. Give --model.`);
    this.send = toolLoop({
      model,
      maxCalls: options.maxCalls,
      prompt: () => ({ system: this.#brief.system, tools: this.#tools(), situation: this.#situation() }),
      carryOut: (call) => this.#carryOut(call),
      onError: (text) => this.entries.push({ type: 'error', text }),
    });
  }

  async personalized(): Promise<Personalized | undefined> {
    const shortened = await this.#shortening;
    if (!shortened || shortened.facts.length === 0) return undefined;
    const { tools: _, ...personalized } = shortened;
    return personalized;
  }

  async close(): Promise<void> {
    await this.#shortening?.catch(() => {});
  }

  #offers(name: string): boolean {
    return this.#brief.controls.some((control) => control.name === name);
  }

  /** What the engine knows of a conversation. */
  #situation(): string {
    const { project, now } = this.#scene;
    const { timeZone, currency } = project.settings;
    const today = new Intl.DateTimeFormat('en-CA', { timeZone }).format(now);
    const facts = this.#facts.map(
      ({ tool, args, result }) => `${tool}(${JSON.stringify(args)}) = ${JSON.stringify(result)}`,
    );
    return [
      `[customer_id = ${JSON.stringify(this.#customerId ?? null)}, ${this.#verified ? 'verified' : 'not verified'}. Today is ${today}. Money is in ${currency}.]`,
      ...(facts.length > 0
        ? ['[These look-ups are done. Use their results, and do not call them again.]', ...facts]
        : []),
    ].join('\n');
  }

  #tools(): ModelTool[] {
    const tools = this.#brief.tools.map((name) => {
      const { description = '', input = {} } = own(this.#scene.project.signatures, name) ?? {};
      return { name, description, input };
    });
    return [...tools, ...this.#brief.controls];
  }

  async #carryOut({ tool, args: given }: ModelCall): Promise<CallEffect> {
    const args = isObject(given) ? given : {};
    if (tool === SIGNALS.end && this.#offers(tool))
      return { kind: 'ended', words: typeof args.message === 'string' ? args.message : undefined };
    const made = (result: Json, scored = args) => {
      this.entries.push({ type: 'call', tool, args: scored, result });
      return { kind: 'result', result } as const;
    };
    const refuse = (error: string) => {
      const effect = made({ error });
      this.entries.push({ type: 'error', text: error });
      return effect;
    };
    if (!isObject(given)) return refuse(`The arguments of ${tool} are not a JSON object.`);
    if (this.#brief.tools.includes(tool)) {
      const outcome = await perform(this.#scene, tool, args, this.#verified ? this.#customerId?.toString() : undefined);
      if (outcome.status === 'ok') return made(outcome.result);
      const error = outcome.status === 'suspended' ? 'The call did not end.' : outcome.message;
      return outcome.status === 'failed' && outcome.code === 'invalid_arguments' ? refuse(error) : made({ error });
    }
    if (!this.#offers(tool)) return refuse(`There is no tool ${tool}.`);
    const team = { team: args.team ?? null };
    if (tool === MOVES.askTeam) return made(this.#experts.shift() ?? { error: 'The team declined to answer.' }, team);
    if (tool === MOVES.handOff)
      return { ...made('A person will take over. Finish with "Finally", if there is one.', team), final: true };
    if (tool === SIGNALS.verified) {
      const { customer_id: id } = args;
      this.#customerId ??= typeof id === 'string' || typeof id === 'number' ? id : undefined;
      this.#verified = true;
    } else {
      this.#workflow = routableIn(this.#scene.project).find(({ name }) => name === args.intent);
      if (!this.#workflow) return refuse(`There is no intent ${JSON.stringify(args.intent)}.`);
      made(null);
    }
    if (!this.#workflow) return { kind: 'result', result: null };
    await this.#handOver(this.#workflow);
    return { kind: 'handed-over' };
  }

  async #handOver(workflow: Workflow): Promise<void> {
    const { project, profile } = this.#scene;
    if (this.#options.method === 'warpp' && this.#customerId !== undefined && !this.#shortening) {
      this.#shortening = shorten(this.#scene, workflow, this.#customerId);
      // It runs beside verification, and is awaited later.
      this.#shortening.catch(() => {});
    }
    const verifier = this.#verified ? undefined : verifierFor(project, profile, workflow);
    const shortened = verifier ? undefined : await this.#shortening;
    this.#facts = shortened?.facts ?? [];
    this.#brief = verifier ? authenticatorBrief(project, verifier) : fulfilmentBrief(project, workflow, shortened);
    this.entries.push({ type: 'agent', name: this.#brief.agent });
  }
}
