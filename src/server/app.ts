import { randomUUID } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { getPath } from 'hono/utils/url';
import { messageOf } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { createAdmission } from './access.ts';
import { readBody } from './body.ts';
import type { Caller } from './credentials.ts';
import { checkHost, PREFLIGHT_HEADERS, siteOf } from './origins.ts';
import { consoleFile } from './package-files.ts';
import { problemResponse, Refusal, refusalOf } from './problems.ts';
import type { Route, Site } from './route.ts';

/** Anybody can name a site, so only the first few that are refused are warned of. */
const MAX_SITE_WARNINGS = 10;

/** What every response has, unless it sets its own. */
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  vary: 'Origin',
};

/** In a request's `env`: no framework is waiting for the response, so it may be written straight to Node's. */
export const OWN_RESPONSE = 'heddleOwnsResponse';

/** A successful response, before it is given the form that its server takes. */
interface JsonAnswer {
  readonly status: number;
  readonly json: string;
}

/** What is learnt about a request while it is answered. */
interface Exchange {
  /** The other site whose page sent it. */
  site?: string;
  caller?: Caller;
}

type Answer = (context: Context, exchange: Exchange) => Promise<Response | JsonAnswer>;

type Bindings = Partial<HttpBindings> & { readonly [OWN_RESPONSE]?: true };

/** Adds the headers that an answer does not set itself. Making and reading a `Response` would be a tenth of a turn's work. */
function respond(
  { req, env }: Context<{ Bindings: Bindings }>,
  answer: Response | JsonAnswer,
  headers: Record<string, string>,
): Response {
  if (answer instanceof Response) {
    for (const [name, value] of Object.entries(headers))
      if (!(name in HEADERS && answer.headers.has(name))) answer.headers.set(name, value);
    return answer;
  }
  const { status, json } = answer;
  headers['content-type'] = 'application/json';
  if (!env?.[OWN_RESPONSE] || !env.outgoing || req.method === 'HEAD') return new Response(json, { status, headers });
  headers['content-length'] = String(Buffer.byteLength(json));
  env.outgoing.writeHead(status, headers).end(json);
  return RESPONSE_ALREADY_SENT;
}

function servesBrowsers({ access }: Route): boolean {
  return access === 'public' || access.includes('customer') || access.includes('anonymous');
}

function checkCrossSite(routes: readonly Route[], { site }: Exchange): void {
  if (site !== undefined && !routes.some(servesBrowsers))
    throw new Refusal('forbidden', 'Other sites may only hold conversations. Call this from your own server.');
}

function queryOf({ req }: Context): Record<string, string> {
  // A form leaves an unused filter empty.
  return Object.fromEntries(Object.entries(req.query()).filter(([, value]) => value !== ''));
}

/** Answers a path's other methods: a browser's preflight, or a mistake. */
function otherMethods(routes: readonly Route[]): Answer {
  const allow = routes.map(({ method }) => method.toUpperCase()).join(', ');
  return async ({ req }, exchange) => {
    if (req.method !== 'OPTIONS') throw new Refusal('wrong-method', `This path takes ${allow}.`, { allow });
    checkCrossSite(routes, exchange);
    return new Response(null, { status: 204, headers: { allow, ...(exchange.site && PREFLIGHT_HEADERS) } });
  };
}

function files(basePath: string): Answer {
  return async ({ req }) => {
    // The console's addresses are relative, so they need the slash.
    if (new URL(req.url).pathname === basePath)
      return new Response(null, { status: 308, headers: { location: `${basePath}/` } });
    const file = req.method === 'GET' || req.method === 'HEAD' ? await consoleFile(req.path) : undefined;
    if (file) return file;
    throw new Refusal('not-found', `There is no such path. ${basePath}/openapi.json lists those there are.`);
  };
}

/** The routes behind all the checks that a request has to pass, with the console for every other path. */
export function createApp(site: Site, routes: readonly Route[]): Hono {
  const { settings, metrics, log, closing, basePath } = site;
  const admit = createAdmission(site);

  function answerWith(route: Route): Answer {
    return async (context, exchange) => {
      checkCrossSite([route], exchange);
      const caller = await admit(route, context);
      exchange.caller = caller;
      const query = route.query && conform(route.query, queryOf(context), 'The query');
      const maxBytes = route.maxBodyBytes ?? settings.maxBodyBytes;
      const body = route.body && conform(route.body, await readBody(context.req, maxBytes), 'The body');
      const result = await route.handle({ params: context.req.param(), query, body, caller, context });
      if (result instanceof Response) return result;
      if (route.response === undefined) return new Response(null, { status: 204 });
      return { status: route.status ?? 200, json: JSON.stringify(result) };
    };
  }

  /** Nearly every request names the same host, which need not be parsed again. */
  let lastHost: string | undefined;
  const siteWarnings = new Set<string>();

  /** A browser hides a refusal from a page on another site, so whoever is adding the widget learns of it here. */
  function warnOfSite(message: string): void {
    if (siteWarnings.size >= MAX_SITE_WARNINGS || siteWarnings.has(message)) return;
    siteWarnings.add(message);
    log({ level: 'warn', message });
  }

  /** `route` is the path as declared, since a real one may name a customer. */
  function guarded(route: string, answer: Answer, quiet = false) {
    return async (context: Context): Promise<Response> => {
      const { req } = context;
      const { method } = req;
      const began = performance.now();
      const id = randomUUID();
      const exchange: Exchange = {};
      let answered: Response | JsonAnswer;
      let error: string | undefined;
      try {
        const host = req.header('host') ?? new URL(req.url).host;
        if (host !== lastHost) checkHost(host, settings);
        lastHost = host;
        exchange.site = siteOf(req.header('origin'), host, settings);
        if (closing.aborted && route !== '/healthz')
          throw new Refusal('unavailable', 'The server is shutting down. Try again.', { 'retry-after': '1' });
        answered = await answer(context, exchange);
      } catch (thrown) {
        const refusal = refusalOf(thrown);
        if (refusal.code === 'internal') error = thrown instanceof Error ? thrown.stack : String(thrown);
        else if (refusal.code === 'unavailable') error = messageOf(thrown);
        else if (refusal.code === 'forbidden' && exchange.site === undefined && req.header('origin') !== undefined)
          warnOfSite(refusal.message);
        answered = problemResponse(refusal, route);
      }

      const { status } = answered;
      const headers: Record<string, string> = { 'x-request-id': id, ...HEADERS };
      if (closing.aborted) headers.connection = 'close';
      if (exchange.site !== undefined) {
        headers['access-control-allow-origin'] = exchange.site;
        headers['access-control-expose-headers'] = 'Retry-After, X-Request-Id';
      }
      const response = respond(context, answered, headers);

      const ms = performance.now() - began;
      metrics.requests.inc({ method, route, status });
      metrics.durations.observe({ method, route }, ms / 1000);
      if (quiet && status < 400) return response;
      const { caller } = exchange;
      log({
        level: status >= 500 ? 'error' : 'info',
        message: 'request',
        id,
        method,
        route,
        status,
        ms: Math.round(ms * 10) / 10,
        caller: caller?.role === 'expert' ? `expert ${caller.id}` : caller?.role,
        conversation: caller && status !== 404 && route.includes('/conversations/') ? req.param('id') : undefined,
        error,
      });
      return response;
    };
  }

  const app = new Hono({
    getPath(request) {
      const path = getPath(request);
      return path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : path;
    },
  });
  const patternOf = (path: string) => path.replace(/\{(\w+)\}/g, ':$1');
  for (const route of routes)
    app.on(route.method, patternOf(route.path), guarded(route.path, answerWith(route), route.access === 'public'));
  for (const path of new Set(routes.map((route) => route.path)))
    app.all(patternOf(path), guarded(path, otherMethods(routes.filter((route) => route.path === path)), true));
  return app.notFound(guarded('/*', files(basePath), true));
}
