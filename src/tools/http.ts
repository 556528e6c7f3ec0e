import { HeddleError, messageOf } from '../errors.ts';
import { isObject } from '../json.ts';

/** Headers for every request, or a function that gives them each time, for a token that expires. */
export type HeaderSource =
  | Readonly<Record<string, string | undefined>>
  | (() => Readonly<Record<string, string>> | Promise<Readonly<Record<string, string>>>);

const MAX_REDIRECTS = 5;

/** Failures to connect, after which nothing can have reached the server. */
const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_TLS_CERT_.*|.*_SIGNED_CERT.*|CERT_.*)$/;

/** The headers as they are now. A value is never quoted in an error, since it may be a key. */
export async function headersFrom(source: HeaderSource = {}): Promise<Headers> {
  const headers = new Headers();
  for (const [name, value] of Object.entries(typeof source === 'function' ? await source() : source)) {
    try {
      if (value !== undefined) headers.set(name, value);
    } catch {
      throw new HeddleError(`The header \`${name}\` is not valid. Remove line breaks and letters outside ASCII.`);
    }
  }
  return headers;
}

/** An HTTP address, or an error that does not quote it. */
export function addressOf(text: string | URL, place: string): URL {
  const url = URL.canParse(String(text)) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.username === '' && url.password === '') return url;
  throw new HeddleError(
    `${place} is not a usable address. Start it with https://, and put credentials in \`headers\`.`,
  );
}

/** Why a request got no response, and whether it is sure never to have been sent. */
export function causeOf(error: unknown): { readonly message: string; readonly unsent: boolean } {
  const cause = error instanceof Error && isObject(error.cause) ? error.cause : {};
  const code = String(cause.code ?? '');
  return { message: String(cause.message || code || messageOf(error)), unsent: NOT_CONNECTED.test(code) };
}

/** Text from a server, less any credential that it repeats. */
export function withoutCredentials(text: string, credentials: Iterable<string>): string {
  const parts = [...credentials].flatMap((value) => value.split(' ')).filter((part) => part.length >= 8);
  return parts.reduce((rest, part) => rest.replaceAll(part, '[hidden]'), text);
}

/** The response's bytes, or nothing if there are more than `limit`. */
export async function bytesOf(response: Response, limit: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Like `fetch`, but follows redirects only within one origin, so that credentials go nowhere else. `acted` says that a
 * write was answered by "see other": whatever follows, it has happened.
 */
export async function fetchWithinOrigin(
  address: URL,
  init: RequestInit & { readonly method: string },
): Promise<{ readonly response: Response; readonly acted: boolean }> {
  let url = address;
  let acted = false;
  for (let hops = 0; ; hops++) {
    const request: typeof init = acted ? { ...init, method: 'GET', body: undefined } : init;
    const response = await fetch(url, { ...request, redirect: 'manual' }).catch((error) => {
      throw hops === 0 ? error : new Error(causeOf(error).message);
    });
    const { status, headers } = response;
    const location = headers.get('location');
    const next = location !== null && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    const isSafe = request.method === 'GET' || request.method === 'HEAD';
    const follows = [303, 307, 308].includes(status) || (isSafe && [301, 302].includes(status));
    if (!follows || next?.origin !== address.origin || hops === MAX_REDIRECTS) return { response, acted };
    await response.body?.cancel();
    acted ||= status === 303 && !isSafe;
    url = next;
  }
}

/** Parses JSON, keeping as text any whole number too long to be exact, such as a 64-bit id. */
export function parseExactly(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|[-\d][\d.eE+-]*/g, (token) => {
    return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
  return JSON.parse(quoted);
}
