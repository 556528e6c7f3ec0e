import { randomBytes, randomInt } from 'node:crypto';
import { checkGuards } from '../../agents/guards.ts';
import { messageOf } from '../../errors.ts';
import type { HostedEntry } from '../../models/spec.ts';
import { createMonitor } from '../../monitor/monitor.ts';
import type { AgentOptions, Recorder } from '../../monitor/speaker.ts';
import type { Noise } from '../../monitor/turbulence.ts';
import { QUIET_MS, UNNAMED } from '../../monitor/watching/tidying.ts';
import { suggest } from '../../suggest.ts';
import type { ProxySettings } from '../monitoring.ts';
import type { Site } from '../route.ts';
import type { ReplyFormat } from './api.ts';
import { CHAT } from './chat.ts';
import { disturbed, Hearing } from './hearing.ts';
import { checkedName } from './names.ts';
import { relay } from './relay.ts';
import { itemsOf, messagesOf, RESPONSES, type ResponseRequest } from './responses.ts';
import { responder } from './translation.ts';
import { Turn } from './turn.ts';
import { type Answer, bodyOf, modelsOf, Upstream } from './upstream.ts';
import { type ChatRequest, type Message, ProxyError } from './wire.ts';

/** The run and the agent that a request names, if it does. */
export interface Named {
  readonly run?: string | undefined;
  readonly agent?: string | undefined;
}

/** Every failure that a client can cause or must know of is a response in OpenAI's shape. */
type Forward<Request> = (request: Request, named: Named, left: AbortSignal) => Promise<Response>;

/** Forwards requests to the project's models, and records them. */
export interface ModelProxy {
  /** What a request may give as its `model`. */
  readonly models: readonly { id: string; object: 'model'; created: number; owned_by: string }[];
  describe(model: string, left: AbortSignal): Promise<Response>;
  readonly complete: Forward<ChatRequest>;
  readonly respond: Forward<ResponseRequest>;
  /** Embeddings are no agent's turn, and are not recorded. */
  readonly embed: Forward<{ readonly model: string }>;
  /** Writes what has been recorded. */
  flush(): Promise<void>;
}

/** One of the two ways to ask a model for a reply. */
interface Api<Request, Reply> {
  readonly format: ReplyFormat<Reply>;
  messagesOf(request: Request, recall: (id: string) => Message | undefined): readonly Message[];
  disturbed(request: Request, noise: Noise): Request;
  send(model: HostedEntry, request: Request, signal: AbortSignal): Promise<Answer>;
}

/** A request that is being answered. `drop` gives up on the model's server. */
interface Exchange {
  readonly headers: Record<string, string>;
  readonly signal: AbortSignal;
  readonly drop: () => void;
  turn?: Turn;
}

/** Gives each agent's guards and turbulence: its own, else the proxy's, else the project's guards. */
function optionsFrom({ runtime }: Site, { agents, models, ...shared }: ProxySettings): (agent: string) => AgentOptions {
  const hasModel = runtime.project.models.for('guard') !== undefined;
  // Every request repeats the chat, whose earlier messages must not be damaged anew.
  const seed = randomInt(2 ** 31);
  const complete = (own: AgentOptions): AgentOptions => {
    const { guards = shared.guards ?? runtime.project.settings.guards } = own;
    const { turbulence = shared.turbulence, fallback = shared.fallback } = own;
    checkGuards(guards, { hasModel });
    const input = turbulence?.input && { seed, ...turbulence.input };
    return { guards, fallback, turbulence: { ...turbulence, input } };
  };
  const usual = complete({});
  const byAgent = new Map(Object.entries(agents).map(([name, own]) => [name, complete(own)]));
  return (agent) => byAgent.get(agent) ?? usual;
}

function unnamedRuns(now: () => number): () => string {
  let run = '';
  let last = Number.NEGATIVE_INFINITY;
  return () => {
    if (now() - last > QUIET_MS) run = `${UNNAMED.proxy}${randomBytes(6).toString('hex')}`;
    last = now();
    return run;
  };
}

/** The proxy of a server, which closes with it. */
export function createProxy(site: Site, settings: ProxySettings): ModelProxy {
  const { project, store } = site.runtime;
  const models = modelsOf(project.config, settings.models);
  const optionsFor = optionsFrom(site, settings);
  const report = (error: unknown) => site.log({ level: 'warn', message: 'Recording failed.', error: messageOf(error) });
  const monitor = createMonitor({ store, onError: report });
  const recorder: Recorder = {
    add: (scope, entry) => monitor.record(entry, scope.id),
    report,
    guardModel: project.models.for('guard'),
    guardTimeoutMs: undefined,
  };
  const hearing = new Hearing();
  const upstream = new Upstream();
  const unnamedRun = unnamedRuns(project.settings.now);
  site.onClose(() => {
    upstream.close();
    return monitor.close().catch(report);
  });

  function modelNamed(name: string) {
    const model = models.get(name);
    if (model) return model;
    const remedy = models.size > 0 ? suggest(name, [...models.keys()]) : 'Set `model` in the config.';
    const message = `The model \`${name.slice(0, 100)}\` is not configured. ${remedy} \`monitor.proxy.models\` adds more.`;
    throw new ProxyError(404, message, { code: 'model_not_found', param: 'model' });
  }

  /** Gives every failure that a client can cause or must know of as a response. */
  async function answering(left: AbortSignal, work: (exchange: Exchange) => Promise<Response>): Promise<Response> {
    const dropping = new AbortController();
    const drop = () => dropping.abort();
    if (left.aborted) drop();
    left.addEventListener('abort', drop);
    const exchange: Exchange = { headers: { 'content-type': 'application/json' }, signal: dropping.signal, drop };
    try {
      return await work(exchange);
    } catch (error) {
      exchange.turn?.failed(left.aborted ? 'The client left before the reply came.' : error);
      if (!(error instanceof ProxyError)) throw error;
      // Nobody gets this status, but the log must not blame the model.
      const status = left.aborted ? 499 : error.status;
      return new Response(error.body, { status, headers: { ...error.headers, ...exchange.headers } });
    }
  }

  function converse<Request extends { readonly model: string }, Reply>(api: Api<Request, Reply>): Forward<Request> {
    return (request, named, left) =>
      answering(left, async (exchange) => {
        const { headers } = exchange;
        const model = modelNamed(request.model);
        const run = checkedName(named.run ?? unnamedRun(), 'run');
        const chatOf = (each: Request) => api.messagesOf(each, (id) => hearing.recall(run, id));
        const sent = chatOf(request);
        const agent = checkedName(named.agent ?? hearing.nameFor(run, sent), 'agent');
        headers['x-heddle-run'] = encodeURIComponent(run);
        headers['x-heddle-agent'] = encodeURIComponent(agent);
        const options = optionsFor(agent);
        const noise = options.turbulence?.input;
        const heard = noise ? api.disturbed(request, noise) : request;
        const setting = { recorder, hearing, party: { run, agent }, options, model };
        exchange.turn = new Turn(setting, sent, noise ? chatOf(heard) : sent);
        const answer = await api.send(model, heard, exchange.signal);
        const body = await relay(api.format, answer, exchange.turn, exchange.drop);
        const streaming = answer.streams && { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
        return new Response(body, { headers: { ...answer.headers, ...headers, ...streaming } });
      });
  }

  const described = (id: string) => ({ id, object: 'model' as const, created: 0, owned_by: 'heddle' });

  return {
    models: [...models.keys()].map(described),
    describe: (name, left) =>
      answering(left, async () => {
        modelNamed(name);
        return Response.json(described(name));
      }),
    complete: converse({
      format: CHAT,
      messagesOf: ({ messages }: ChatRequest) => messages,
      disturbed: (request, noise) => ({ ...request, messages: disturbed(request.messages, noise) }),
      send: (model, request, signal) => upstream.send(model, 'chat/completions', request, signal),
    }),
    respond: converse({
      format: RESPONSES,
      messagesOf,
      disturbed: (request, noise) => ({ ...request, input: disturbed(itemsOf(request), noise) }),
      send: responder(upstream),
    }),
    embed: (request, _, left) =>
      answering(left, async ({ headers, signal }) => {
        const answer = await upstream.send(modelNamed(request.model), 'embeddings', request, signal);
        return new Response(await bodyOf(answer), { headers: { ...answer.headers, ...headers } });
      }),
    flush: () => monitor.flush(),
  };
}
