import { type ClientRequest, Agent as HttpAgent, request as httpRequest, type IncomingMessage } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest } from 'node:https';
import { HeddleError, messageOf } from '../../errors.ts';
import { isObject, type JsonObject } from '../../json.ts';
import { type Endpoint, endpointFor } from '../../models/endpoint.ts';
import { forResponses } from '../../models/providers/connect.ts';
import { type HostedEntry, type ModelSpec, readSpec } from '../../models/spec.ts';
import type { Config } from '../../runtime/config.ts';
import { REDACTED } from '../../secrets/redact.ts';
import { readDuration } from '../../values/duration.ts';
import { jsonIn, ProxyError } from './wire.ts';

/** How long a model's server may stay silent, unless the model has a `timeout`. OpenAI's clients wait as long. */
const SILENCE_MS = 600_000;
/** The longest reply, in characters. A stream takes about 250 for each token. */
const MAX_REPLY = 64 * 1024 * 1024;
const MAX_ERROR_MESSAGE = 2000;
/** A shorter key is a placeholder such as `not-needed`, which a reply may hold by chance. */
const MIN_SECRET = 12;
/** The server's other headers can name the account. */
const PASSED_BACK = /^(retry-after(-ms)?|x-should-retry|x-ratelimit-[\w-]+)$/;

/** What can be asked of a model's server. */
export type Operation = 'chat/completions' | 'responses' | 'embeddings';

/** What a model's server has begun to answer. */
export interface Answer {
  readonly streams: boolean;
  readonly headers: Readonly<Record<string, string>>;
  /** The body, in pieces that end with a line and hold no key. Throws `ProxyError` if it breaks off. */
  readonly pieces: AsyncGenerator<string, void>;
}

const isForwardable = (entry: ReturnType<typeof readSpec>[number]): entry is HostedEntry =>
  entry.provider !== undefined && entry.provider !== 'anthropic';

/** The models that requests may name: `named`, and those of the config that are served in OpenAI's format. */
export function modelsOf(config: Config, named: Readonly<Record<string, ModelSpec>>): Map<string, HostedEntry> {
  const models = new Map<string, HostedEntry>();
  for (const [name, spec] of Object.entries(named)) {
    const place = `The config: \`monitor.proxy.models.${name}\``;
    const [entry, ...others] = readSpec(spec, place);
    if (!entry || others.length > 0 || !isForwardable(entry)) {
      throw new HeddleError(`${place} must be one openai/, azure/ or openrouter/ model, or http://HOST/v1#NAME.`);
    }
    models.set(name, entry);
  }
  const specs = [config.model, ...Object.values(config.models ?? {})];
  for (const entry of specs.flatMap((spec) => (spec ? readSpec(spec, 'model').filter(isForwardable) : []))) {
    for (const name of [entry.model, entry.name]) if (!models.has(name)) models.set(name, entry);
  }
  return models;
}

function hiderOf({ headers, url }: Endpoint): (text: string) => string {
  const secrets = [...Object.entries(headers), ...new URL(url).searchParams]
    .filter(([name]) => /auth|key|token|secret|sig|code/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''))
    .filter((value) => value.length >= MIN_SECRET);
  return (text) => secrets.reduce((left, secret) => left.replaceAll(secret, REDACTED), text);
}

function brokenOff(error: unknown, model: string): ProxyError {
  if (error instanceof ProxyError) return error;
  // The message would show the server's address.
  const cause = error instanceof Error && 'code' in error ? ` (${error.code})` : '';
  return new ProxyError(502, `The connection to ${model} failed${cause}. Try again.`, { code: 'upstream_unreachable' });
}

async function* piecesOf(response: IncomingMessage, hide: (text: string) => string, model: string) {
  let unfinished = '';
  let length = 0;
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      length += chunk.length;
      if (length > MAX_REPLY) {
        const message = `The reply of ${model} is longer than ${MAX_REPLY} characters. Set \`max_tokens\`.`;
        throw new ProxyError(502, message, { code: 'upstream_too_large' });
      }
      const end = chunk.lastIndexOf('\n') + 1;
      if (end > 0) yield hide(unfinished + chunk.slice(0, end));
      unfinished = end > 0 ? chunk.slice(end) : unfinished + chunk;
    }
  } catch (error) {
    throw brokenOff(error, model);
  }
  if (unfinished !== '') yield hide(unfinished);
}

/** All of an answer's body. */
export async function bodyOf({ pieces }: Answer): Promise<string> {
  let body = '';
  for await (const piece of pieces) body += piece;
  return body;
}

/** A server's error, whatever its shape, as one in OpenAI's. */
export function failureOf(status: number, body: unknown, model: string, headers?: Answer['headers']): ProxyError {
  // Such a message often quotes a part of the key.
  if (status === 401) {
    const message = `The server of ${model} refused the key that Heddle has for it. Correct that key; yours is right.`;
    return new ProxyError(status, message, { code: 'upstream_unauthorized' });
  }
  const given = Array.isArray(body) ? body[0] : body;
  const error = isObject(given) ? (given.error ?? given) : undefined;
  const { message, detail, type, code, param }: JsonObject = isObject(error) ? error : { message: error ?? null };
  const said = [message, detail].find((each) => typeof each === 'string')?.slice(0, MAX_ERROR_MESSAGE);
  const fields = { ...(type && { type }), code: code ?? null, param: param ?? null };
  const shown = said || `The server of ${model} answered ${status}, and gave no reason.`;
  return new ProxyError(status >= 400 && status < 600 ? status : 502, shown, fields, headers);
}

/** Sends requests on to models over connections that it keeps open. It follows no redirect. */
export class Upstream {
  readonly #http = new HttpAgent({ keepAlive: true });
  readonly #https = new HttpsAgent({ keepAlive: true });

  /** Rejects with `ProxyError`, unless the server accepts the request. */
  async send(entry: HostedEntry, operation: Operation, request: object, signal: AbortSignal): Promise<Answer> {
    let endpoint: Endpoint;
    try {
      endpoint = endpointFor(entry);
    } catch (error) {
      throw new ProxyError(500, messageOf(error), { code: 'model_not_configured' }, { 'x-should-retry': 'false' });
    }
    endpoint = { ...endpoint, url: endpoint.url.replace(/chat\/completions(?=\?|$)/, operation) };
    const given = operation === 'responses' ? forResponses(entry.body ?? {}) : (entry.body ?? {});
    const own = Object.entries(given).map(([key, value]) => [key, value ?? undefined]);
    const body = JSON.stringify({ ...request, ...Object.fromEntries(own), model: endpoint.model });
    const response = await this.#post(entry, endpoint, body, signal).catch((error) => {
      throw brokenOff(error, entry.name);
    });
    const passed = Object.entries(response.headers).filter(([name]) => PASSED_BACK.test(name));
    const answer = {
      streams: /^text\/event-stream/i.test(response.headers['content-type'] ?? ''),
      headers: Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
      pieces: piecesOf(response, hiderOf(endpoint), entry.name),
    };
    const { statusCode = 0 } = response;
    if (statusCode >= 200 && statusCode < 300) return answer;
    throw failureOf(statusCode, jsonIn(await bodyOf(answer)), entry.name, answer.headers);
  }

  close(): void {
    this.#http.destroy();
    this.#https.destroy();
  }

  #post(entry: HostedEntry, endpoint: Endpoint, body: string, signal: AbortSignal): Promise<IncomingMessage> {
    const timeout = readDuration(entry.timeout ?? SILENCE_MS);
    const headers = { 'content-type': 'application/json', 'accept-encoding': 'identity', ...endpoint.headers };
    const options = { method: 'POST', headers, signal, timeout };
    return new Promise((resolve, reject) => {
      const sent: ClientRequest = endpoint.url.startsWith('https:')
        ? httpsRequest(endpoint.url, { ...options, agent: this.#https })
        : httpRequest(endpoint.url, { ...options, agent: this.#http });
      let response: IncomingMessage | undefined;
      sent.on('response', (begun) => {
        response = begun;
        resolve(begun);
      });
      sent.on('timeout', () => {
        const message = `${entry.name} was silent for ${timeout} ms. Try again, or give the model a longer \`timeout\`.`;
        (response ?? sent).destroy(new ProxyError(504, message, { code: 'upstream_timeout' }));
      });
      sent.on('error', (error) => {
        // A server may close an idle connection just as it is used again.
        const stale = !response && sent.reusedSocket && 'code' in error && error.code === 'ECONNRESET';
        if (stale && !signal.aborted) resolve(this.#post(entry, endpoint, body, signal));
        else reject(error);
      });
      sent.end(body);
    });
  }
}
