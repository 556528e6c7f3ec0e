import { HeddleError, messageOf } from '../../errors.ts';
import { isList, type JsonObject, own } from '../../json.ts';
import { namedFields } from '../fields.ts';
import { addressOf, causeOf, fetchWithinOrigin, type HeaderSource, headersFrom, withoutCredentials } from '../http.ts';
import { checkOptions, notPerformed, type Offer, type SourceOptions, type ToolSource, toolsFrom } from '../source.ts';
import type { ToolContext } from '../tool.ts';
import { type ApiDocument, loadDocument, resolved } from './document.ts';
import { type Operation, operationsOf, outputOf, planOf } from './operation.ts';
import { type RequestParts, requestFor } from './request.ts';
import { resultOf } from './response.ts';

/** An HTTP API and its OpenAPI 3.0 or 3.1 document. */
export interface OpenApiOptions extends SourceOptions {
  /** A path, an address or the document itself, in JSON or YAML. */
  readonly document: string | URL | object;
  /** The document's first server unless given. */
  readonly baseURL?: string;
  readonly headers?: HeaderSource;
  /** Added to the query of every request. */
  readonly query?: Readonly<Record<string, string>>;
  /** The header that carries a write's idempotency key: `Idempotency-Key` unless given, and none if `false`. */
  readonly idempotencyHeader?: string | false;
}

function serverOf({ definition, item }: Operation, document: ApiDocument): string {
  const [first] = [definition.servers, item.servers, document.root.servers].flatMap((list) =>
    isList(list) ? list : [],
  );
  const { url = '/', variables } = resolved(first, document);
  const filled = String(url).replace(/\{([^{}]+)\}/g, (_, name) => {
    return String(resolved(own(resolved(variables, document), name), document).default ?? '');
  });
  if (URL.canParse(filled, document.url?.href)) return new URL(filled, document.url).href;
  throw new HeddleError(`${document.place} does not say where its API is served. Give \`baseURL\`.`);
}

async function send(
  base: URL,
  method: string,
  parts: RequestParts,
  options: OpenApiOptions,
  isWrite: boolean,
  signal: AbortSignal,
) {
  const given = await headersFrom(options.headers).catch((error) => {
    throw notPerformed(`The headers could not be made: ${messageOf(error)}`, 'unreachable', isWrite);
  });
  const headers = new Headers([['accept', 'application/json, */*;q=0.5'], ...parts.headers]);
  for (const [name, value] of given) headers[name === 'cookie' ? 'append' : 'set'](name, value);
  const fixed = new URLSearchParams([...base.searchParams, ...Object.entries(options.query ?? {})]);
  const url = new URL(base.origin + base.pathname.replace(/\/+$/, '') + parts.path);
  url.search = [url.search.slice(1), fixed.toString(), ...parts.query].filter(Boolean).join('&');
  const answer = await fetchWithinOrigin(url, { method, headers, body: parts.body, signal }).catch((error) => {
    const { message, unsent } = causeOf(error);
    const text = `${base.origin} did not answer: ${message}`;
    throw unsent ? notPerformed(text, 'unreachable', isWrite) : new Error(text);
  });
  return resultOf(answer, isWrite, (text) => withoutCredentials(text, [...given.values(), ...fixed.values()]));
}

function offerOf(operation: Operation, document: ApiDocument, options: OpenApiOptions): Offer {
  const { name, method, path, definition } = operation;
  const { headers = {}, query = {}, idempotencyHeader: keyHeader = 'Idempotency-Key' } = options;
  const supplied = [...Object.keys(headers), keyHeader || ''].map((each) => each.toLowerCase());
  const isSupplied = (place: string, parameter: string) =>
    place === 'header'
      ? supplied.includes(parameter.toLowerCase())
      : place === 'query' && Object.hasOwn(query, parameter);
  return {
    name,
    readOnly: method === 'GET' || method === 'HEAD',
    define(isWrite) {
      const base = addressOf(options.baseURL ?? serverOf(operation, document), `${document.place}: the API's address`);
      const plan = planOf(operation, document, isSupplied);
      const fields = namedFields(plan.input, `${document.place}: \`${name}\``);
      const execute = async (args: JsonObject, { idempotencyKey, signal }: ToolContext) => {
        const parts = requestFor(path, plan, fields.restore(args));
        const key: [string, string][] = keyHeader && (isWrite || method !== 'GET') ? [[keyHeader, idempotencyKey]] : [];
        return send(base, method, { ...parts, headers: [...parts.headers, ...key] }, options, isWrite, signal);
      };
      const description = String(definition.summary || definition.description || `${method} ${path}`);
      return { description, inputSchema: fields.schema, outputSchema: outputOf(operation, document), execute };
    },
  };
}

/** The operations of an OpenAPI document as tools. GET and HEAD are reads and the rest writes, unless `tools` says otherwise. */
export function openApiTools(options: OpenApiOptions): ToolSource {
  const kinds = { document: 'string|object', baseURL: 'string', headers: 'object|function', query: 'object' };
  checkOptions(options, { ...kinds, idempotencyHeader: 'string|boolean' }, 'openApiTools');
  const { document: source, baseURL, headers, idempotencyHeader } = options;
  if (!source) throw new HeddleError('openApiTools has no `document`. Give its path or address, or the object.');
  if (idempotencyHeader && (typeof idempotencyHeader !== 'string' || !/^[\w-]+$/.test(idempotencyHeader))) {
    throw new HeddleError("openApiTools: `idempotencyHeader` is not a header's name. Give one, or `false`.");
  }
  const origin = baseURL === undefined ? undefined : addressOf(baseURL, 'openApiTools: `baseURL`').origin;
  const isLocation = typeof source === 'string' || source instanceof URL;
  const label = `The OpenAPI document${isLocation ? ` ${String(source).replace(/\?.*/, '')}` : ''}`;
  return {
    label,
    async open(folder) {
      // The API's credentials go with the request for its document only when that is known to be the same server.
      const document = await loadDocument(source, folder, async (url) =>
        url.origin === origin ? headersFrom(headers) : undefined,
      );
      const offers = operationsOf(document).map((operation) => offerOf(operation, document, options));
      return { tools: toolsFrom(offers, options, label), close: async () => {} };
    },
  };
}
