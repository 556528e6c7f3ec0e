import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { HeddleError, messageOf } from '../errors.ts';
import { decode, fileError, lossIn, NOT_UNICODE, readText, shownPath } from './text.ts';

/** The longest line of a JSON Lines file. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** The deepest nesting in a long line. */
const MAX_LINE_DEPTH = 100;
const DEPTH_CHECKED_FROM = 100_000;

/** What people leave in JSON, and the parser's words do not name. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^\s*$/, 'It is empty.'],
  [/^\s*```/, 'Remove the Markdown fence around it.'],
  [/^[ \t]*(?:\/\/|\/\*|#)/m, 'Remove its comments.'],
  [/,\s*[\]}][\s,\]}]*$/m, 'Remove the comma before a closing bracket.'],
];

/** The remedy for a text that is not valid JSON. It quotes nothing of the text. */
export function remedyForJson(text: string, otherwise = 'Check its quotes, commas and brackets.'): string {
  const ends = text.length > 2000 ? `${text.slice(0, 1000)}…${text.slice(-1000)}` : text;
  return SLIPS.find(([pattern]) => pattern.test(ends))?.[1] ?? otherwise;
}

/** Parses JSON text, naming the line and column of a fault. */
export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, ' ');
    const offset = /position (\d+)/.exec(cause)?.[1];
    const lines = text.slice(0, Number(offset)).split('\n');
    const at = offset === undefined ? '' : `:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new HeddleError(`${place}${at} is not valid JSON: ${cause}. ${remedyForJson(text)}`);
  }
}

/** A JSON file, however it was saved. */
export function readJson(path: string): unknown {
  return parseJson(readText(path), shownPath(path));
}

/** One line of a JSON Lines file: its value, or why it has none. `place` is `file:line`. */
export type JsonLine = { readonly place: string; readonly line: number } & (
  | { readonly value: unknown; readonly problem?: undefined }
  | { readonly problem: string }
);

/** The file's bytes as they come, with UTF-16 turned into UTF-8. */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  let wide: InstanceType<typeof TextDecoder> | null | undefined;
  try {
    for await (const chunk of createReadStream(path)) {
      if (wide === undefined) {
        const encoding = getBOMEncoding(chunk) ?? 'utf-8';
        wide = encoding === 'utf-8' ? null : new TextDecoder(encoding);
      }
      yield wide ? Buffer.from(wide.decode(chunk, { stream: true })) : chunk;
    }
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Lines ended by LF, CRLF or CR. One that is too long comes as null, without having been held in memory. */
async function* linesOf(path: string): AsyncGenerator<Buffer | null> {
  let parts: Buffer[] = [];
  let size = 0;
  let afterReturn = false;
  const add = (part: Buffer) => {
    size += part.length;
    if (size <= MAX_LINE_BYTES) parts.push(part);
  };
  const take = () => {
    const line = size > MAX_LINE_BYTES ? null : Buffer.concat(parts);
    [parts, size] = [[], 0];
    return line;
  };
  for await (const chunk of chunksOf(path)) {
    let start = 0;
    for (const { 0: ending, index } of chunk.toString('latin1').matchAll(/\r\n?|\n/g)) {
      add(chunk.subarray(start, index));
      start = index + ending.length;
      if (!(afterReturn && index === 0 && ending === '\n')) yield take();
    }
    add(chunk.subarray(start));
    if (chunk.length > 0) afterReturn = chunk.at(-1) === 13;
  }
  if (size > 0) yield take();
}

/** Whether a line opens too many brackets. Parsing it to find out could take fifty times its size in memory. */
function opensTooMany(text: string): boolean {
  if (text.length < DEPTH_CHECKED_FROM) return false;
  let [depth, quoted] = [0, false];
  for (let at = 0; at < text.length && depth <= MAX_LINE_DEPTH; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && (char === '[' || char === '{')) depth++;
    else if (!quoted && (char === ']' || char === '}')) depth--;
  }
  return depth > MAX_LINE_DEPTH;
}

/** Streams a JSON Lines file. Blank lines are passed over, and a bad line does not end the stream. */
export async function* streamJsonLines(path: string): AsyncGenerator<JsonLine> {
  const file = shownPath(path);
  let line = 0;
  for await (const bytes of linesOf(path)) {
    const at = { place: `${file}:${++line}`, line };
    const text = bytes ? decode(bytes).normalize() : '';
    if (bytes === null) {
      yield { ...at, problem: `is longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB. Split the record.` };
    } else if (lossIn(text, bytes) >= 0) {
      yield { ...at, problem: NOT_UNICODE };
    } else if (opensTooMany(text)) {
      yield { ...at, problem: `nests deeper than ${MAX_LINE_DEPTH} levels. Flatten it.` };
    } else if (text.trim() !== '') {
      let read: JsonLine;
      try {
        read = { ...at, value: JSON.parse(text.trim()) };
      } catch (error) {
        const remedy = remedyForJson(text, 'Put one whole record on each line.');
        read = { ...at, problem: `is not valid JSON: ${messageOf(error)}. ${remedy}` };
      }
      yield read;
    }
  }
}

/** Every record of a JSON Lines file, each through `read`. The first bad line is an error. */
export async function readJsonLines<T>(path: string, read: (value: unknown, place: string) => T): Promise<T[]> {
  const records: T[] = [];
  for await (const line of streamJsonLines(path)) {
    if (line.problem !== undefined) throw new HeddleError(`${line.place} ${line.problem}`);
    records.push(read(line.value, line.place));
  }
  return records;
}
