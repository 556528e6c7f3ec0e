import type { Json } from '../json.ts';

/** The largest result of a call, as JSON. Results are saved with the conversation at every turn. */
export const MAX_RESULT_BYTES = 4 * 1024 * 1024;

/** The deepest nesting of a result. */
const MAX_RESULT_DEPTH = 100;

/** A copy of a tool's result as JSON. Throws, with the cause and the remedy, when there can be none. */
export function resultAsJson(result: unknown): Json {
  let size = 0;
  const count = (bytes: number) => {
    size += bytes;
    if (size <= MAX_RESULT_BYTES) return;
    throw new Error(`it is larger than the limit of ${MAX_RESULT_BYTES / 2 ** 20} MiB. Return only what is needed`);
  };
  const copy = (given: unknown, depth: number): Json => {
    const value = hasToJson(given) ? given.toJSON() : given;
    count(typeof value === 'string' ? Buffer.byteLength(value) + 3 : 4);
    if (typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (typeof value !== 'object' || value === null) return null;
    if (depth >= MAX_RESULT_DEPTH) {
      throw new Error(`it contains itself, or is more than ${MAX_RESULT_DEPTH} levels deep. Return plain data`);
    }
    if (Array.isArray(value) || value instanceof Set) return Array.from(value, (item) => copy(item, depth + 1));
    if (value instanceof Error) throw new Error(`it holds an error (${value.message}). Throw errors instead`);
    if (value instanceof Promise || Symbol.asyncIterator in value || ('bodyUsed' in value && 'json' in value)) {
      throw new Error('it holds a promise, a stream or a response that was not read. Await the data');
    }
    const fields: [string, Json][] = [];
    for (const [key, item] of value instanceof Map ? value : Object.entries(value)) {
      if (typeof item === 'function' || typeof item === 'symbol') continue;
      count(String(key).length + 3);
      fields.push([String(key), copy(item, depth + 1)]);
    }
    return Object.fromEntries(fields);
  };
  return copy(result, 0);
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && value !== null && 'toJSON' in value && typeof value.toJSON === 'function';
}
