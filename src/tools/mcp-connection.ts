import { resolve } from 'node:path';
import type { JSONRPCMessage, MCPClient, MCPClientConfig, MCPTransport } from '@ai-sdk/mcp';
import { fetchWithinOrigin, type HeaderSource, headersFrom, withoutCredentials } from './http.ts';
import { waitAskedBy } from './retry-after.ts';

/** The time that a server has to start, and then to list its tools. */
export const START_TIMEOUT_MS = 60_000;
const NOTICE_TIMEOUT_MS = 5000;

/** An MCP server: a `command` to start and talk to over stdio, or the `url` of one that speaks Streamable HTTP. */
export interface McpServer {
  readonly command?: string;
  readonly args?: readonly string[];
  /** The process gets these, and of Heddle's own environment only the likes of `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The project's folder unless given. */
  readonly cwd?: string;
  readonly url?: string;
  readonly headers?: HeaderSource;
}

/** What tells a server to stop work on a call. The SDK's client only stops listening. */
function cancellationOf(message: JSONRPCMessage | undefined): JSONRPCMessage | undefined {
  if (!message || !('id' in message && 'method' in message) || message.method !== 'tools/call') return undefined;
  const params = { requestId: message.id, reason: 'The call is no longer waited for.' };
  return { jsonrpc: '2.0', method: 'notifications/cancelled', params };
}

/** One request of Streamable HTTP. A call that is given up before its response has ended is cancelled. */
async function request(address: URL, init: RequestInit & { readonly method: string }): Promise<Response> {
  const notice = cancellationOf(typeof init.body === 'string' ? JSON.parse(init.body) : undefined);
  const cancel = () => {
    // This is the transport closing, which ends the whole session.
    if (init.signal?.reason?.name === 'AbortError') return;
    const signal = AbortSignal.timeout(NOTICE_TIMEOUT_MS);
    request(address, { ...init, body: JSON.stringify(notice), signal }).then(
      ({ body }) => body?.cancel(),
      () => {},
    );
  };
  const ended = () => init.signal?.removeEventListener('abort', cancel);
  if (notice) init.signal?.addEventListener('abort', cancel);
  const { response } = await fetchWithinOrigin(address, init).catch((error) => {
    ended();
    throw error;
  });
  if (notice) response.clone().arrayBuffer().then(ended, ended);
  const { status, headers } = response;
  const location = status >= 300 && status < 400 && headers.get('location');
  if (!location && status !== 429 && status !== 503) return response;
  // The SDK's own error would leave out the response's headers.
  const detail = location
    ? `a redirect to ${location.replace(/\?.*/, '')} that is not followed`
    : await response.text();
  throw Object.assign(
    new Error(`The server answered ${status}: ${detail}`),
    { statusCode: status },
    waitAskedBy(response),
  );
}

/** The connection to one server, made again by the first call after it is lost. */
export class Connection {
  readonly #options: McpServer;
  readonly #folder: string;
  #client: Promise<MCPClient> | undefined;
  #credentials: readonly string[];
  #closed = false;

  constructor(options: McpServer, folder: string) {
    this.#options = options;
    this.#folder = folder;
    this.#credentials = Object.entries(options.env ?? {}).flatMap(([name, value = '']) => {
      return /KEY|TOKEN|SECRET|PASSWORD/i.test(name) ? [value] : [];
    });
  }

  client(): Promise<MCPClient> {
    if (this.#closed) return Promise.reject(new Error('its connection has been closed'));
    if (this.#client) return this.#client;
    const client: Promise<MCPClient> = this.#connect(() => this.forget(client));
    client.catch(() => this.forget(client));
    this.#client = client;
    return client;
  }

  forget(client: Promise<MCPClient>): void {
    if (this.#client === client) this.#client = undefined;
  }

  /** Text from the server, less its credentials. */
  safe(text: string): string {
    return withoutCredentials(text, this.#credentials);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.then((client) => client.close()).catch(() => {});
  }

  async #connect(onLost: () => void): Promise<MCPClient> {
    const { createMCPClient } = await import('@ai-sdk/mcp');
    const { url } = this.#options;
    const transport = url === undefined ? await this.#stdio() : this.#http(url);
    const initializationOptions = { timeout: START_TIMEOUT_MS };
    const client = await createMCPClient({ transport, clientName: 'heddle', initializationOptions });
    if ('start' in transport) {
      const { onclose } = transport;
      transport.onclose = () => {
        onLost();
        onclose?.();
      };
    }
    return client;
  }

  async #stdio(): Promise<MCPTransport> {
    const { Experimental_StdioMCPTransport: Transport } = await import('@ai-sdk/mcp/mcp-stdio');
    const { command = '', args = [], env = {}, cwd = '.' } = this.#options;
    const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
    const transport: MCPTransport = new Transport({
      command,
      args: [...args],
      env: Object.fromEntries(set),
      cwd: resolve(this.#folder, cwd),
    });
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      const notice = cancellationOf(message);
      if (notice) options?.signal?.addEventListener('abort', () => send(notice).catch(() => {}));
      return send(message, options);
    };
    return transport;
  }

  #http(url: string): MCPClientConfig['transport'] {
    const send: typeof fetch = async (address, init = {}) => {
      const given = await headersFrom(this.#options.headers);
      this.#credentials = [...given.values(), ...new URL(url).searchParams.values()];
      const headers = new Headers(init.headers);
      for (const [name, value] of given) headers.set(name, value);
      return request(new URL(String(address)), { method: 'GET', ...init, headers });
    };
    return { type: 'http', url, fetch: send };
  }
}
