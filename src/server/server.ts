import { once, setMaxListeners } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { HeddleError, messageOf } from '../errors.ts';
import { checkKeys } from '../runtime/config.ts';
import { type Heddle, runtimeOf } from '../runtime/heddle.ts';
import { createApp, OWN_RESPONSE } from './app.ts';
import { createIdentifier, issueToken } from './credentials.ts';
import { followEdits } from './edits.ts';
import { jsonLog, type Log, maskedLog } from './log.ts';
import { createMetrics } from './metrics.ts';
import { startDigester } from './overview/digester.ts';
import { problemResponse, Refusal } from './problems.ts';
import { createAllowance } from './rate.ts';
import type { Site } from './route.ts';
import { allRoutes } from './routes/all.ts';
import { storedConversation } from './routes/chat.ts';
import { checkExposure, serverSettingsOf, warningsAbout } from './settings.ts';
import { announceItems } from './webhook.ts';

/** How long closing waits for the requests that are under way. */
const GRACE_MS = 20_000;

/** Idle connections outlast a load balancer's usual 60 seconds, so that it never reuses one that is being closed. */
const TIMEOUTS = { keepAliveTimeout: 65_000, headersTimeout: 20_000, requestTimeout: 60_000 };

/** What is not in the project's config. */
export interface ServerOptions {
  /** The operator's key. `HEDDLE_API_KEY` unless given; with neither, one is generated. */
  readonly apiKey?: string;
  /** The path under which it is mounted, such as `/support`. */
  readonly basePath?: string;
  /** Reloads the workflows and the knowledge when their files change. */
  readonly watch?: boolean;
  /** Takes the log. It goes to standard error as JSON lines unless this is given. */
  readonly log?: Log;
}

/** The HTTP API, the console and the widget of one Heddle. */
export interface HeddleServer {
  /** The operator's key. */
  readonly apiKey: string;
  /** Answers a request, for Hono and other frameworks on web standards. Pass Hono's `c.env` too, for the client's address. */
  fetch(request: Request, env?: object): Promise<Response>;
  /** Answers a request, for `node:http` and Express. */
  listener(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Listens by itself, where the config's `server` says unless told otherwise, and gives its URL. */
  listen(address?: { readonly host?: string; readonly port?: number }): Promise<string>;
  /** A token for a conversation that your own code started, in place of any that it had. */
  issueToken(conversationId: string): Promise<string>;
  /** Ends event streams, waits for the requests under way and stops listening. The Heddle stays open. */
  close(): Promise<void>;
}

function basePathOf(given: string): string {
  const path = `/${given}`.replace(/^\/+/, '/').replace(/\/+$/, '');
  if (/^(\/[\w.~-]+)*$/.test(path)) return path;
  throw new HeddleError("createServer: `basePath` must be a plain path, such as '/support'.");
}

async function listenOn(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  } catch (error) {
    const inUse = error instanceof Error && 'code' in error && error.code === 'EADDRINUSE';
    const cause = inUse ? 'the port is in use' : messageOf(error);
    throw new HeddleError(
      `Cannot listen on ${host}, port ${port}: ${cause}. Choose another with ${inUse ? '' : '--host or '}--port.`,
      'unavailable',
    );
  }
  const address = server.address();
  const shown = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return `http://${shown}:${typeof address === 'object' ? address?.port : port}`;
}

/** Serves a Heddle over HTTP. Mount `fetch` or `listener` in your own server, or call `listen`. */
export function createServer(heddle: Heddle, options: ServerOptions = {}): HeddleServer {
  checkKeys(options, ['apiKey', 'basePath', 'watch', 'log'], 'createServer');
  const runtime = runtimeOf(heddle);
  const { store } = runtime;
  const { watch = false } = options;
  const log = maskedLog(options.log ?? jsonLog());
  const settings = serverSettingsOf(runtime.project.config, options.apiKey);
  const basePath = basePathOf(options.basePath ?? '');
  const closer = new AbortController();
  const stops: (() => Promise<unknown>)[] = [];
  const listening: Server[] = [];
  const underWay = new Set<Promise<unknown>>();
  let closed: Promise<void> | undefined;
  // Any number of requests may listen to it.
  setMaxListeners(0, closer.signal);

  const site: Site = {
    heddle,
    runtime,
    settings,
    log,
    basePath,
    edits: followEdits(runtime, log, watch),
    digester: startDigester(runtime, log, closer.signal),
    metrics: createMetrics(runtime.driver),
    allowance: createAllowance(settings.anonymousBytesPerHour),
    identify: createIdentifier(store, settings),
    closing: closer.signal,
    onClose: (stop) => stops.push(stop),
  };
  const app = createApp(site, allRoutes(site));
  for (const message of warningsAbout(settings, store.dialect === 'postgres')) log({ level: 'warn', message });
  const stopAnnouncing = settings.webhook && announceItems(site, settings.webhook);

  function awaitedAtClose<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => underWay.delete(tracked));
    underWay.add(tracked);
    return tracked;
  }

  const answer = (request: Request, env?: object) => awaitedAtClose(Promise.resolve(app.fetch(request, env)));
  const adapted = getRequestListener((request, env) => answer(request, { ...env, [OWN_RESPONSE]: true }), {
    // Tools and the host application keep the real Request and Response.
    overrideGlobalObjects: false,
    errorHandler: () => problemResponse(new Refusal('invalid', 'The request has no valid URL or Host header.')),
  });

  function listener(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Express gives both `/support` and `/support/` as `/`, and only the first must be redirected.
    if ('originalUrl' in request && request.originalUrl === basePath) request.url = basePath;
    if (!response.closed) awaitedAtClose(new Promise((sent) => response.once('close', sent)));
    return adapted(request, response);
  }

  async function close(): Promise<void> {
    closer.abort();
    site.edits.stop();
    const announcing = stopAnnouncing?.();
    // Waiting for connections would also wait for those that a browser has opened and not used.
    for (const server of listening) server.close();
    await Promise.race([Promise.allSettled(underWay), sleep(GRACE_MS, undefined, { ref: false })]);
    for (const server of listening) server.closeAllConnections();
    await Promise.all([announcing, site.digester.settled(), ...stops.map((stop) => stop())]);
    site.metrics.stop();
  }

  const server: HeddleServer = {
    apiKey: settings.apiKey,
    fetch: answer,
    listener,
    async listen({ host = settings.host, port = settings.port } = {}) {
      checkExposure(settings, host);
      const http = createHttpServer(TIMEOUTS, listener);
      const url = await listenOn(http, host, port);
      listening.push(http);
      return url + basePath;
    },
    issueToken: async (id) => issueToken(store, (await storedConversation(site, String(id))).id),
    close() {
      closed ??= close();
      return closed;
    },
  };
  runtime.closing.addEventListener('abort', () => {
    server.close().catch((error) => log({ level: 'error', message: 'Closing failed.', error: messageOf(error) }));
  });
  return server;
}
