import { randomBytes, randomInt } from 'node:crypto';
import { checkGuards } from '../../agents/guards.ts';
import { messageOf } from '../../errors.ts';
import { createMonitor } from '../../monitor/monitor.ts';
import type { AgentOptions, Recorder } from '../../monitor/speaker.ts';
import { suggest } from '../../suggest.ts';
import type { ProxySettings } from '../monitoring.ts';
import type { Site } from '../route.ts';
import { Hearing } from './hearing.ts';
import { agentNamedBy, checkedName } from './names.ts';
import { relay } from './relay.ts';
import { Turn } from './turn.ts';
import { modelsOf, Upstream } from './upstream.ts';
import { type ChatRequest, ProxyError } from './wire.ts';

/** Requests that name no run share one, until there has been none for this long. */
const RUN_GAP_MS = 300_000;

/** The run and the agent that a request names, if it does. */
export interface Named {
  readonly run?: string | undefined;
  readonly agent?: string | undefined;
}

/** Forwards chat completions to the project's models, and records them. */
export interface ModelProxy {
  /** The names that a request may give as its `model`. */
  readonly models: readonly string[];
  /** Every failure that a client can cause or must know of is a response in OpenAI's shape. */
  complete(request: ChatRequest, named: Named, left: AbortSignal): Promise<Response>;
  /** Writes what has been recorded. */
  flush(): Promise<void>;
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
    if (now() - last > RUN_GAP_MS) run = `proxy-${randomBytes(6).toString('hex')}`;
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
    const message = `The model \`${name.slice(0, 100)}\` is not configured. ${remedy}`;
    throw new ProxyError(404, message, { code: 'model_not_found', param: 'model' });
  }

  async function complete(request: ChatRequest, named: Named, left: AbortSignal): Promise<Response> {
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    let turn: Turn | undefined;
    try {
      const model = modelNamed(request.model);
      const run = checkedName(named.run ?? unnamedRun(), 'run');
      const agent = checkedName(named.agent ?? agentNamedBy(request.messages), 'agent');
      headers['x-heddle-run'] = encodeURIComponent(run);
      headers['x-heddle-agent'] = encodeURIComponent(agent);
      turn = new Turn(
        { recorder, hearing, party: { run, agent }, options: optionsFor(agent), model },
        request.messages,
      );
      const dropping = new AbortController();
      const drop = () => dropping.abort();
      if (left.aborted) drop();
      left.addEventListener('abort', drop);
      const answer = await upstream.send(model, { ...request, messages: turn.heard }, dropping.signal);
      const body = await relay(answer, turn, model.name, drop);
      const streaming = answer.streams && { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
      return new Response(body, { headers: { ...answer.headers, ...headers, ...streaming } });
    } catch (error) {
      turn?.failed(left.aborted ? 'The client left before the reply came.' : error);
      if (!(error instanceof ProxyError)) throw error;
      // Nobody gets this status, but the log must not blame the model.
      return new Response(error.body, {
        status: left.aborted ? 499 : error.status,
        headers: { ...error.headers, ...headers },
      });
    }
  }

  return { models: [...models.keys()], complete, flush: () => monitor.flush() };
}
