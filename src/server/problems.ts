import { STATUS_CODES } from 'node:http';
import { type ErrorCode, isHeddleError } from '../errors.ts';
import type { Problem } from './schemas.ts';

const STATUSES = {
  invalid: 400,
  usage: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  'wrong-method': 405,
  conflict: 409,
  'too-large': 413,
  'too-many': 429,
  internal: 500,
  unavailable: 503,
} as const satisfies Record<ErrorCode, number> & Record<string, number>;

/** A request that is turned down for a reason that only HTTP has. */
export class Refusal extends Error {
  readonly code: keyof typeof STATUSES;
  readonly headers: Readonly<Record<string, string>>;

  constructor(code: Refusal['code'], detail: string, headers: Refusal['headers'] = {}) {
    super(detail);
    this.code = code;
    this.headers = headers;
  }
}

/** What a caller may be told of an error. Faults and the store's address are for the log alone. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (!isHeddleError(error))
    return new Refusal('internal', "The server failed. Its log has the cause, under this response's X-Request-Id.");
  if (error.code !== 'unavailable') return new Refusal(error.code, error.message);
  const detail = 'The server cannot do this right now. Try again shortly, and give a message the same `id`.';
  return new Refusal('unavailable', detail, { 'retry-after': '1' });
}

/** Clients of OpenAI's API, which the proxy's routes imitate, look for `error.message`. */
const OPENAI_ROUTE = /\/(chat\/completions|responses|embeddings|models(\/\{model\})?)$/;

/** A refusal on a route as `application/problem+json`. */
export function problemResponse({ code, message: detail, headers }: Refusal, route = ''): Response {
  const status = STATUSES[code];
  const problem: Problem = { type: 'about:blank', title: STATUS_CODES[status] ?? code, status, detail, code };
  const error = OPENAI_ROUTE.test(route) ? { message: detail, type: code, code } : undefined;
  return new Response(JSON.stringify({ ...problem, error }), {
    status,
    headers: { ...headers, 'content-type': 'application/problem+json' },
  });
}
