import type { ConversationEvent } from '../../conversation/events.ts';
import type { Reply } from '../../conversation/reply.ts';
import type { ModelUsage } from '../../conversation/usage.ts';
import type { Models } from '../../models/model.ts';
import { personalize } from '../../personalize/personalize.ts';
import { heddleOf } from '../../runtime/heddle.ts';
import { hasVerification, type Project, sourceNamed } from '../../runtime/project.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { startRuntime } from '../../runtime/start.ts';
import { bodyOf, verifierFor } from './procedure.ts';
import type { Profile } from './profile.ts';
import type { Toolbox } from './toolbox.ts';
import { AGENTS, type Agent, type Entry, MOVES, type Personalized } from './transcript.ts';

/** Who a conversation is with, and what it can use. */
export interface Scene {
  readonly project: Project;
  readonly profile: Profile;
  readonly toolbox: Toolbox;
  readonly models: Models;
  /** The clock stands still at this time, so that a slow model makes no fact stale and no customer late. */
  readonly now: number;
}

/** How the engine runs. Without `index`, which routes and answers side questions, it starts in the profile's workflow. */
export interface EngineOptions {
  readonly mode: 'exact' | 'guided';
  readonly personalize: boolean;
  readonly index?: Pick<Runtime, 'router' | 'knowledge'>;
}

/** The real engine as an agent, on a store of its own. */
export interface EngineAgent extends Agent {
  readonly events: readonly ConversationEvent[];
  latest(): Promise<Reply>;
}

/** Turns the engine's events into the entries that a team of three agents would have left. */
function translator({ project, profile, toolbox }: Scene): (event: ConversationEvent) => Entry[] {
  let waiting: string | undefined;
  let verified = profile.verified ?? false;
  const agent = (name: string): Entry => ({ type: 'agent', name });
  const routed = (intent: string): Entry[] => {
    const held = !verified && verifierFor(project, profile, sourceNamed(project, intent).workflow);
    waiting = held ? intent : undefined;
    return [{ type: 'call', tool: MOVES.route, args: { intent } }, agent(held ? AGENTS.authenticator : intent)];
  };
  const failure = ({ error }: ModelUsage): Entry[] => (error === undefined ? [] : [{ type: 'error', text: error }]);
  return ({ type, data }) => {
    switch (type) {
      case 'task.started':
        return data.role === 'request' ? routed(data.workflow) : [];
      case 'identity.verified':
        verified = true;
        return [];
      case 'task.ended': {
        const next = verified ? waiting : undefined;
        if (next !== undefined) waiting = undefined;
        return next === undefined ? [] : [agent(next)];
      }
      case 'tool.called': {
        // The log holds no secret, and no result from before verification. The tool saw both.
        const seen = toolbox.recorded.get(data.key);
        const result = data.status === 'ok' ? seen?.reply.returns : { error: data.error ?? data.status };
        return data.recheck ? [] : [{ type: 'call', tool: data.tool, args: seen?.args ?? data.args, result }];
      }
      case 'request.opened':
        return [
          { type: 'call', tool: data.kind === 'hand-off' ? MOVES.handOff : MOVES.askTeam, args: { team: data.team } },
        ];
      case 'model.called':
        return failure(data);
      case 'gate.refused':
        return [{ type: 'error', text: `The gate refused the model: ${data.reason}` }];
      default:
        return [];
    }
  };
}

function personalizedIn({ project }: Scene, events: readonly ConversationEvent[]): Personalized | undefined {
  const task = events.find((event) => event.type === 'personalized')?.data;
  const facts = events.flatMap(({ type, data }) =>
    type === 'fact.fetched' && data.task === task?.task
      ? [{ tool: data.tool, args: data.args, result: data.result }]
      : [],
  );
  if (!task || facts.length === 0) return undefined;
  const { workflow } = sourceNamed(project, task.workflow);
  // What a model made of prose is not in the log.
  if (workflow.prose) return undefined;
  const claims = events.map(({ type, data }) =>
    type === 'identity.verified' || type === 'conversation.started' ? data.customerId : null,
  );
  const known = {
    customerId: claims.findLast((claim) => claim !== null) ?? undefined,
    tools: project.signatures,
    facts,
    workflows: Object.fromEntries(project.workflows.map((each) => [each.name, each])),
    types: Object.keys(project.settings.types),
  };
  return { whole: bodyOf(workflow), text: bodyOf(personalize(workflow, known).workflow), facts };
}

/** Starts a conversation in the real engine. The profile's experts answer its questions at once. */
export async function engineAgent(scene: Scene, { index, ...rules }: EngineOptions): Promise<EngineAgent> {
  const { project, profile, toolbox, models, now } = scene;
  const guards = index ? project.settings.guards : [];
  const settings = { ...project.settings, ...rules, guards, store: ':memory:', retention: undefined, now: () => now };
  const config = index ? project.config : { ...project.config, embeddings: false as const };
  const runtime = await startRuntime({
    ...project,
    config,
    settings,
    models,
    tools: toolbox.tools,
    close: async () => {},
  });
  const own = { router: runtime.router, knowledge: runtime.knowledge };
  const close = () => Object.assign(runtime, own).close();
  Object.assign(runtime, index);
  const heddle = heddleOf(runtime);
  const { customerId, verified = customerId !== undefined && !hasVerification(runtime.project) } = profile;
  const chat = await heddle
    .start({ customerId, verified, workflow: index ? undefined : profile.workflow })
    .catch((error) => close().then(() => Promise.reject(error)));
  const events: ConversationEvent[] = [];
  const entries: Entry[] = [{ type: 'agent', name: AGENTS.orchestrator }];
  const translate = translator(scene);
  const experts = [...(profile.experts ?? [])];

  async function settle(): Promise<{ text: string; over: boolean }> {
    while ((await chat.latest()).status === 'waiting-for-expert') {
      const [request] = await heddle.inbox.list({ conversationId: chat.id });
      if (!request) break;
      const answer = experts.shift() ?? null;
      const by = { by: 'experiment' };
      await (answer === null ? heddle.inbox.decline(request.id, by) : heddle.inbox.answer(request.id, answer, by));
      await runtime.driver.wake(chat.id);
    }
    const fresh = await chat.events({ after: events.length });
    events.push(...fresh);
    entries.push(...fresh.flatMap(translate));
    const words = fresh.flatMap(({ type, from, data }) => (type === 'message' && from !== 'customer' ? data.text : []));
    const { status } = await chat.latest();
    const begun = events.some(({ type }) => type === 'task.started');
    return { text: words.join('\n\n'), over: status !== 'waiting' && (status !== 'done' || begun) };
  }

  if (!index) await settle().catch((error) => close().then(() => Promise.reject(error)));
  return {
    entries,
    events,
    latest: () => chat.latest(),
    send: (text) => chat.send(text).then(settle),
    personalized: async () => personalizedIn(scene, events),
    close,
  };
}
