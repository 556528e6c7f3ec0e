import type { Reply } from '../../src/server/schemas.ts';

/** A server, and the key or token that it is called with. `base` ends in a slash. */
export interface Access {
  readonly base: string;
  readonly bearer?: string;
  /** How long `request` waits for an answer. */
  readonly timeoutMs?: number;
}

/** A request that failed. The status is 0 when no answer came. */
export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The pauses before each further attempt to send a message. */
const RETRY_MS = [500, 2000];

/** Whether the same request may succeed later. */
export function isPassing(error: unknown): boolean {
  return error instanceof RequestError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

/** A path of the API, with each value escaped. */
export function apiPath(parts: TemplateStringsArray, ...values: readonly string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Calls the server. Rejects with a `RequestError` unless the status is a success. */
export async function fetchFrom({ base, bearer }: Access, path: string, init: RequestInit = {}): Promise<Response> {
  const headers = {
    ...(bearer && { authorization: `Bearer ${bearer}` }),
    ...(init.body && { 'content-type': 'application/json' }),
  };
  const response = await fetch(base + path, { ...init, headers }).catch(() => {
    throw new RequestError(0, 'The server cannot be reached. Check that it is running, and your connection.');
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => undefined);
  throw new RequestError(response.status, problem?.detail ?? `The server answered with status ${response.status}.`);
}

/** Calls a JSON route. */
export async function request<Result>(access: Access, method: string, path: string, body?: object): Promise<Result> {
  const signal = access.timeoutMs ? AbortSignal.timeout(access.timeoutMs) : undefined;
  const response = await fetchFrom(access, path, { method, signal, body: body && JSON.stringify(body) });
  const text = await response.text().catch(() => {
    throw new RequestError(0, 'The connection was lost before the answer was complete.');
  });
  return JSON.parse(text || 'null');
}

/** A message on its way. Its id makes sending it twice harmless. */
export interface Outgoing {
  readonly id: string;
  readonly text: string;
}

/** Gives a text its id. `randomUUID` is missing on pages served without TLS. */
export function outgoing(text: string): Outgoing {
  return { id: `m${[...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join('')}`, text };
}

/** Resolves after so many milliseconds. */
export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Sends a customer's message, and again with the same id while the fault may pass. */
export async function sendMessage(access: Access, conversation: string, message: Outgoing): Promise<Reply> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await request<Reply>(access, 'POST', apiPath`v1/conversations/${conversation}/messages`, message);
    } catch (error) {
      const wait = RETRY_MS[attempt];
      if (wait === undefined || !isPassing(error)) throw error;
      await pause(wait);
    }
  }
}
