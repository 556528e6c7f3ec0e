import type { Context } from 'hono';
import type { z } from 'zod';
import type { Heddle } from '../runtime/heddle.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Caller } from './credentials.ts';
import type { Edits } from './edits.ts';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import type { Digester } from './overview/digester.ts';
import type { Allowance } from './rate.ts';
import type { ServerSettings } from './settings.ts';

/** What routes work with. Read `runtime.project` for each request, since a reload replaces it. */
export interface Site {
  readonly heddle: Heddle;
  readonly runtime: Runtime;
  readonly settings: ServerSettings;
  readonly edits: Edits;
  readonly digester: Digester;
  readonly log: Log;
  readonly metrics: Metrics;
  readonly allowance: Allowance;
  /** The prefix of every path, such as `/support`, or an empty text. */
  readonly basePath: string;
  /** Whose key or token this is. */
  identify(bearer: string): Promise<Caller | undefined>;
  /** Aborted when the server begins to close. */
  readonly closing: AbortSignal;
  /** Has the server wait for this when it closes, after the last request has ended. */
  onClose(stop: () => Promise<unknown>): void;
}

/**
 * Who may call a route. A `customer` holds the token of the conversation that is the path's `{id}`. An `expert` is
 * anyone with a person's key, so the route must check their teams. `anonymous` counts only where the config allows it.
 */
export type Access = 'public' | readonly Caller['role'][];

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** A request that has passed its route's access rule and schemas. */
export interface Call<Path = string, Query = unknown, Body = unknown> {
  readonly params: Readonly<Record<ParamsOf<Path>, string>>;
  readonly query: Query;
  readonly body: Body;
  readonly caller: Caller;
  readonly context: Context;
}

/** One operation of the API. The server enforces, and the OpenAPI document shows, what it declares. */
export interface Route<Path extends string = string, Query = unknown, Body = unknown, Result = unknown> {
  readonly method: 'get' | 'post' | 'put' | 'delete';
  /** As in OpenAPI: `/v1/conversations/{id}`. */
  readonly path: Path;
  /** The operation's id, for generated clients. */
  readonly name: string;
  readonly summary: string;
  readonly access: Access;
  readonly query?: z.ZodType<Query>;
  /** The optional headers that it reads, with what each is for. */
  readonly headers?: Readonly<Record<string, string>>;
  /** An empty body is read as `{}`. */
  readonly body?: z.ZodType<Body>;
  /** In place of the server's limit. */
  readonly maxBodyBytes?: number;
  /** The schema of a JSON response, or the media type of another. With neither, the status is 204. */
  readonly response?: z.ZodType<Result> | string;
  readonly status?: 200 | 201 | 202;
  /** A `HeddleError` or a `Refusal` that it throws becomes a problem response. */
  handle(call: Call<Path, Query, Body>): NoInfer<Result> | Response | Promise<NoInfer<Result> | Response>;
}

/** Types a route's handler from its path and schemas. */
export function route<const Path extends string, Query, Body, Result>(
  definition: Route<Path, Query, Body, Result>,
): Route {
  return definition;
}
