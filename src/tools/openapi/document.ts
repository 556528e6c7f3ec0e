import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HeddleError } from '../../errors.ts';
import { parseJson } from '../../files/json.ts';
import { decode, readText, shownPath } from '../../files/text.ts';
import { parseYaml } from '../../files/yaml.ts';
import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { addressOf, bytesOf, causeOf, fetchWithinOrigin } from '../http.ts';

/** The largest OpenAPI document. */
const MAX_DOCUMENT_BYTES = 64 * 1024 * 1024;
const FETCH_TIMEOUT_MS = 30_000;
const MAX_REFERENCE_CHAIN = 50;

/** An OpenAPI document, what errors call it, and where it was fetched from. */
export interface ApiDocument {
  readonly root: JsonObject;
  readonly place: string;
  readonly url?: URL;
  /** What its references point to, as far as they have been followed. */
  readonly targets: Map<string, Json>;
  /** The schemas of its responses, by their text. Most operations of a large API return one of a few. */
  readonly outputs: Map<string, JsonObject>;
}

async function download(url: URL, place: string, headers: Headers | undefined): Promise<string> {
  const fault = (cause: string) =>
    new HeddleError(`${place} cannot be fetched: ${cause}. Check the address, or save it as a file.`, 'unavailable');
  const fail = (error: unknown) => Promise.reject(fault(causeOf(error).message));
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const { response } = await fetchWithinOrigin(url, { method: 'GET', headers, signal }).catch(fail);
  const bytes = await bytesOf(response, MAX_DOCUMENT_BYTES).catch(fail);
  if (!response.ok) throw fault(`the server answered ${response.status}`);
  if (!bytes) throw fault(`it is larger than the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`);
  return decode(bytes);
}

function documentOf(root: unknown, place: string, url?: URL): ApiDocument {
  if (isObject(root) && /^3(\.|$)/.test(String(root.openapi)) && isObject(root.paths)) {
    return { root, place, url, targets: new Map(), outputs: new Map() };
  }
  const isOld = isObject(root) && 'swagger' in root;
  const fault = isOld
    ? 'is Swagger 2. Convert it to OpenAPI 3.'
    : 'is not an OpenAPI 3 document. It needs `openapi` and `paths`.';
  throw new HeddleError(`${place} ${fault}`);
}

function parse(text: string, place: string): unknown {
  return /^\s*\{\s*"/.test(text) ? parseJson(text, place) : parseYaml(text, place);
}

/** Reads a document from a path, an address or an object. `headersFor` says what to send to an address. */
export async function loadDocument(
  source: string | URL | object,
  folder: string,
  headersFor: (url: URL) => Promise<Headers | undefined>,
): Promise<ApiDocument> {
  if (typeof source !== 'string' && !(source instanceof URL)) return documentOf(source, 'The OpenAPI document');
  const location = String(source);
  if (/^https?:/i.test(location)) {
    const url = addressOf(location, 'openApiTools: `document`');
    const place = url.origin + url.pathname;
    return documentOf(parse(await download(url, place, await headersFor(url)), place), place, url);
  }
  const path = location.startsWith('file:') ? fileURLToPath(location) : resolve(folder, location);
  return documentOf(parse(readText(path, MAX_DOCUMENT_BYTES), shownPath(path)), shownPath(path));
}

/** What a `$ref` points to. */
export function targetOf(reference: string, { root, place, targets }: ApiDocument): Json {
  const known = targets.get(reference);
  if (known !== undefined) return known;
  if (!reference.startsWith('#')) {
    throw new HeddleError(`${place}: \`${reference}\` is in another file. Bundle the document into one file.`);
  }
  const keys = reference
    .replace(/(%[0-7][\da-f])+/gi, decodeURIComponent)
    .split('/')
    .slice(1);
  const target = keys.reduce<Json | undefined>((at, escaped) => {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    return isList(at) ? at[Number(key)] : isObject(at) ? own(at, key) : undefined;
  }, root);
  if (target === undefined || keys.length === 0) {
    throw new HeddleError(`${place}: \`${reference}\` points to nothing. Correct the reference.`);
  }
  targets.set(reference, target);
  return target;
}

/** A path item, parameter, body or response, through any references. Anything but an object is an empty one. */
export function resolved(value: Json | undefined, document: ApiDocument): JsonObject {
  let at = value;
  for (let hops = 0; isObject(at) && typeof at.$ref === 'string'; hops++) {
    if (hops === MAX_REFERENCE_CHAIN) {
      throw new HeddleError(`${document.place}: \`${at.$ref}\` leads only to itself. Correct the reference.`);
    }
    at = targetOf(at.$ref, document);
  }
  return isObject(at) ? at : {};
}
