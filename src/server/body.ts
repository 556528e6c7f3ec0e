import type { HonoRequest } from 'hono';
import { isTooDeep } from '../json.ts';
import { Refusal } from './problems.ts';

/** How deeply the lists and objects of a body may nest. */
const MAX_DEPTH = 64;

function tooLarge(maxBytes: number): Refusal {
  return new Refusal('too-large', `The body is larger than the limit of ${maxBytes} bytes. Send less.`);
}

async function readText(request: HonoRequest, maxBytes: number): Promise<string> {
  const declared = request.header('content-length');
  if (Number(declared) > maxBytes) throw tooLarge(maxBytes);
  if (declared !== undefined && request.header('transfer-encoding') === undefined) return request.text();
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of request.raw.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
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
    throw error instanceof Refusal ? error : new Refusal('invalid', 'The body was cut off. Send it again.');
  });
  const value = parse(text.trim() || '{}');
  if (isTooDeep(value, MAX_DEPTH))
    throw new Refusal('invalid', `The body is nested more than ${MAX_DEPTH} deep. Send flatter data.`);
  return value;
}
