import { z } from 'zod';
import { describeRun } from '../../monitor/runs.ts';
import { monitorSettingsOf, startWatchers } from '../monitoring.ts';
import { decodedName } from '../proxy/names.ts';
import { createProxy } from '../proxy/proxy.ts';
import { ChatRequest } from '../proxy/wire.ts';
import { type Route, route, type Site } from '../route.ts';

/** A request holds a whole chat, and may hold images. */
const MAX_REQUEST_BYTES = 20 * 1024 * 1024;

/** The base URLs that a client may be given, each with the ending of its operations' ids. */
const BASES = [
  ['/v1', ''],
  ['/v1/runs/{run}', 'InRun'],
  ['/v1/runs/{run}/agents/{agent}', 'AsAgent'],
] as const;

const ModelList = z.object({
  object: z.literal('list'),
  data: z.array(z.object({ id: z.string(), object: z.literal('model'), created: z.number(), owned_by: z.string() })),
});

const RunEnd = z.strictObject({
  outcome: z.union([z.number(), z.boolean().transform(Number)]).optional(),
  task: z.string().optional(),
  configuration: z.string().max(200).optional(),
});

/** The monitoring proxy. It also starts the watchers that the config's `monitor` asks for. */
export function proxyRoutes(site: Site): Route[] {
  const { store } = site.runtime;
  const settings = monitorSettingsOf(site);
  const proxy = createProxy(site, settings.proxy);
  startWatchers(site, settings, proxy.flush);
  const data = proxy.models.map((id) => ({ id, object: 'model' as const, created: 0, owned_by: 'heddle' }));

  const forwarding = BASES.flatMap(([base, ending]) => [
    route({
      method: 'post',
      path: `${base}/chat/completions`,
      name: `completeChat${ending}`,
      summary: "Forward a chat completion in OpenAI's format to a configured model, and record it",
      access: ['operator', 'agent'],
      body: ChatRequest,
      maxBodyBytes: MAX_REQUEST_BYTES,
      response: z.looseObject({ choices: z.array(z.looseObject({})) }),
      handle({ body, context: { req } }) {
        const nameOf = (what: string) => {
          const header = req.header(`x-heddle-${what}`);
          return req.param(what) ?? (header ? decodedName(header) : undefined);
        };
        return proxy.complete(body, { run: nameOf('run'), agent: nameOf('agent') }, req.raw.signal);
      },
    }),
    route({
      method: 'get',
      path: `${base}/models`,
      name: `listModels${ending}`,
      summary: 'List the models that the proxy forwards to',
      access: ['operator', 'agent'],
      response: ModelList,
      handle: () => ({ object: 'list' as const, data }),
    }),
  ]);

  return [
    ...forwarding,
    route({
      method: 'post',
      path: '/v1/runs/{run}/end',
      name: 'endRun',
      summary: 'End a recorded run, and give the outcome that the predictor learns',
      access: ['operator'],
      body: RunEnd,
      async handle({ params: { run }, body }) {
        await proxy.flush();
        await describeRun(store, run, { status: 'done', ...body });
      },
    }),
  ];
}
