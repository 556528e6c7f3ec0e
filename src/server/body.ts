import type { HonoRequest } from 'hono';
import { isTooDeep } from '../json.ts';
import { Refusal } from './problems.ts';

/** How deeply the lists and objects of a body may nest. */
const MAX_DEPTH = 64;

/** Past this much of a refused body, its connection is not worth keeping. */
const MAX_DISCARDED_BYTES = 64 * 1024 * 1024;

function tooLarge(maxBytes: number): Refusal {
  return new Refusal('too-large', `The body is larger than the limit of ${maxBytes} bytes. Send less.`);
}

/** A body that is left half read stalls its connection, and the client's next request on it would be lost. */
async function discard(body: ReadableStream<Uint8Array>): Promise<void> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_DISCARDED_BYTES) return;
  }
}

async function readText(request: HonoRequest, maxBytes: number): Promise<string> {
  const declared = request.header('content-length');
  if (Number(declared) > maxBytes) throw tooLarge(maxBytes);
  if (declared !== undefined && request.header('transfer-encoding') === undefined) return request.text();
  const { body } = request.raw;
  if (!body) return '';
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > maxBytes) break;
    chunks.push(chunk);
  }
  if (size <= maxBytes) return Buffer.concat(chunks).toString();
  // The refusal does not wait for the rest, and a client that hangs up instead of sending it is no fault.
  discard(body).catch(() => {});
  throw tooLarge(maxBytes);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal('invalid', 'The body is not valid JSON. Send a JSON object, encoded as UTF-8.');
  }
}

/** A request's body as JSON, whatever its content type says. An empty one is `{}`. */
export async function readBody(request: HonoRequest, maxBytes: number): Promise<unknown> {
  const text = await readText(request, maxBytes).catch((error) => {
    throw error instanceof Refusal
      ? error
      : new Refusal(
          'invalid',
          'The body was cut off, or already read. Send it again, and mount Heddle before any body parser.',
        );
  });
  const value = parse(text.trim() || '{}');
  if (isTooDeep(value, MAX_DEPTH))
    throw new Refusal('invalid', `The body is nested more than ${MAX_DEPTH} deep. Send flatter data.`);
  return value;
}
