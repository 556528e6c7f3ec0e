import { z } from 'zod';
import { describeRun } from '../../monitor/runs.ts';
import { withdrawAlert } from '../../monitor/watching/alerts.ts';
import { monitorSettingsOf, startWatchers } from '../monitoring.ts';
import { decodedName } from '../proxy/names.ts';
import { createProxy, type Named } from '../proxy/proxy.ts';
import { ResponseRequest } from '../proxy/responses.ts';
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

const Model = z.object({ id: z.string(), object: z.literal('model'), created: z.number(), owned_by: z.string() });
const ModelList = z.object({ object: z.literal('list'), data: z.array(Model).readonly() });
const objects = z.array(z.looseObject({}));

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

  const forwarding = BASES.flatMap(([base, ending]) => {
    const forward = <Body>(
      [path, name, summary]: readonly [string, string, string],
      body: z.ZodType<Body>,
      response: z.ZodType,
      send: (body: Body, named: Named, left: AbortSignal) => Promise<Response>,
    ) =>
      route({
        method: 'post',
        path: `${base}/${path}`,
        name: name + ending,
        summary,
        access: ['operator', 'agent'],
        body,
        maxBodyBytes: MAX_REQUEST_BYTES,
        response,
        handle({ body: given, context: { req } }) {
          const nameOf = (what: string) => {
            const header = req.header(`x-heddle-${what}`);
            return req.param(what) ?? (header ? decodedName(header) : undefined);
          };
          return send(given, { run: nameOf('run'), agent: nameOf('agent') }, req.raw.signal);
        },
      });
    return [
      forward(
        [
          'chat/completions',
          'completeChat',
          "Forward a chat completion in OpenAI's format to a configured model, and record it",
        ],
        ChatRequest,
        z.looseObject({ choices: objects }),
        proxy.complete,
      ),
      forward(
        [
          'responses',
          'createResponse',
          "Forward a request of OpenAI's Responses API to a configured model, and record it",
        ],
        ResponseRequest,
        z.looseObject({ output: objects }),
        proxy.respond,
      ),
      forward(
        ['embeddings', 'createEmbeddings', 'Forward a request for embeddings to a configured model'],
        z.looseObject({ model: z.string().min(1) }),
        z.looseObject({ data: objects }),
        proxy.embed,
      ),
      route({
        method: 'get',
        path: `${base}/models`,
        name: `listModels${ending}`,
        summary: 'List the models that the proxy forwards to',
        access: ['operator', 'agent'],
        response: ModelList,
        handle: () => ({ object: 'list' as const, data: proxy.models }),
      }),
      route({
        method: 'get',
        path: `${base}/models/{model}`,
        name: `getModel${ending}`,
        summary: 'One model that the proxy forwards to',
        access: ['operator', 'agent'],
        response: Model,
        handle: ({ context: { req } }) => proxy.describe(req.param('model') ?? '', req.raw.signal),
      }),
    ];
  });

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
        await withdrawAlert(store, run);
      },
    }),
  ];
}
