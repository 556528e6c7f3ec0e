import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decode } from '../../files/text.ts';
import { isList, isObject, type Json } from '../../json.ts';
import { bytesOf, parseExactly } from '../http.ts';
import { MAX_RESULT_BYTES } from '../result.ts';
import { waitAskedBy } from '../retry-after.ts';
import { notPerformed } from '../source.ts';
import { ToolFailure } from '../tool.ts';
import { isJsonType } from './operation.ts';

const MAX_MESSAGE_LENGTH = 500;

/** A refusal shows that nothing was done. A time-out (408, 499) or a server's error can come after the work. */
function isRefusal(status: number): boolean {
  return status === 501 || (status >= 400 && status < 499 && status !== 408);
}

function contentOf(bytes: Buffer, type: string): unknown {
  const text = decode(bytes, normalizeEncoding(/charset="?([\w-]+)/i.exec(type)?.[1] ?? '') ?? undefined);
  if (text.trim() === '') return null;
  try {
    return isJsonType(type) || /^\s*[{[]/.test(text) ? parseExactly(text) : text;
  } catch {
    return isJsonType(type) ? undefined : text;
  }
}

/** The message and code in an error's body, in the shapes that APIs commonly give them. */
function complaintIn(content: unknown): { readonly message?: string; readonly code?: string } {
  if (typeof content === 'string') return /^\s*</.test(content) ? {} : { message: content.trim() };
  if (!isObject(content)) return {};
  const inner = isList(content.errors) ? content.errors[0] : content.error;
  const { message, detail, error_description, title, code } = { ...content, ...(isObject(inner) && inner) };
  const isText = (value: Json | undefined) => typeof value === 'string';
  const said = [message, detail, error_description, title, inner].find(isText) ?? JSON.stringify(content);
  return { message: said, code: typeof code === 'string' || typeof code === 'number' ? String(code) : undefined };
}

/** A call's result. Throws `ToolFailure` only where the response shows that nothing changed. */
export async function resultOf(
  { response, acted }: { readonly response: Response; readonly acted: boolean },
  isWrite: boolean,
  safe: (text: string) => string,
): Promise<unknown> {
  const { ok, status, statusText, headers } = response;
  const bytes = await bytesOf(response, MAX_RESULT_BYTES);
  const content = bytes && contentOf(bytes, headers.get('content-type') ?? '');
  if (ok) {
    if (content !== undefined) return content;
    const fault = bytes ? 'is not valid JSON' : `is larger than the limit of ${MAX_RESULT_BYTES / 2 ** 20} MiB`;
    throw new Error(`The API answered ${status}, but its response ${fault}.`);
  }
  const complaint = complaintIn(content);
  const code = complaint.code ?? String(status);
  const usual =
    `The API answered ${status} ${statusText}`.trim() + (status < 400 ? ', a redirect that is not followed.' : '.');
  const message = safe((status >= 400 && complaint.message) || usual).slice(0, MAX_MESSAGE_LENGTH);
  if (acted) throw new Error(`The API accepted the call, but its result could not be fetched: ${message}`);
  if (status === 429) throw Object.assign(notPerformed(message, code, isWrite), waitAskedBy(response));
  if (isRefusal(status)) throw new ToolFailure(message, { code });
  throw Object.assign(new Error(message), { code }, waitAskedBy(response));
}
