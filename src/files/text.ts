import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, relative } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import type * as Jschardet from 'jschardet';
import { HeddleError, messageOf } from '../errors.ts';

/** The largest file that is read whole. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** A path as messages show it: relative, when it lies under the current folder. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near === '' ? '.' : near.startsWith('..') || isAbsolute(near) ? path : near;
}

/** Turns a failure of the file system into a message with its cause and remedy. */
export function fileError(path: string, error: unknown): HeddleError {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  const place = shownPath(path);
  if (code === 'ENOENT') return new HeddleError(`${place} does not exist. Check the path.`, 'not-found');
  if (code === 'EISDIR') return new HeddleError(`${place} is a folder. Name a file in it.`);
  if (code === 'EACCES' || code === 'EPERM')
    return new HeddleError(`${place}: permission denied. Check its owner and mode.`);
  return new HeddleError(`${place} cannot be used: ${messageOf(error)}. Check the path and the disk.`, 'invalid', {
    cause: error,
  });
}

/** What to say of a line whose bytes are not text. */
export const NOT_UNICODE =
  'is not UTF-8, so its accents and quotation marks cannot be read for certain. Save the file as UTF-8.';

/** Bytes as text: in the encoding that a byte order mark announces, or else in this one. What it rules out becomes `\uFFFD`. */
export function decode(bytes: Uint8Array, encoding = 'utf-8'): string {
  return legacyHookDecode(bytes, encoding);
}

function readBytes(path: string, maxBytes: number): Buffer {
  try {
    if (statSync(path).size <= maxBytes) return readFileSync(path);
  } catch (error) {
    throw fileError(path, error);
  }
  const limit = maxBytes.toLocaleString('en-US');
  throw new HeddleError(`${shownPath(path)} is larger than the limit of ${limit} bytes. Split it.`, 'too-large');
}

/** Where decoding lost something, or -1. A file may also hold the replacement character in its own right. */
export function lossIn(text: string, bytes: Uint8Array): number {
  const at = text.indexOf('\uFFFD');
  return at >= 0 && isUtf8(bytes) ? -1 : at;
}

function textOf(path: string, bytes: Buffer, encoding?: string): string {
  const text = decode(bytes, encoding).replace(/\r\n?/g, '\n');
  const at = lossIn(text, bytes);
  if (at < 0) return text;
  if (/^%PDF|\0/.test(text))
    throw new HeddleError(`${shownPath(path)} is not plain text. Save it as UTF-8 text, or a spreadsheet as CSV.`);
  const lines = text.slice(0, at).split('\n');
  throw new HeddleError(`${shownPath(path)}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1} ${NOT_UNICODE}`);
}

/** A Unicode file with `\n` for every line ending, and otherwise as it is, as keys have to be. */
export function readExactText(path: string, maxBytes = MAX_FILE_BYTES): string {
  return textOf(path, readBytes(path, maxBytes));
}

/** A Unicode file with `\n` for every line ending, and its accents composed. */
export function readText(path: string, maxBytes = MAX_FILE_BYTES): string {
  return readExactText(path, maxBytes).normalize();
}

/** Like `readText`, for a table. A spreadsheet on Windows saves it in Windows-1252 unless told otherwise. */
export function readTableText(path: string): string {
  const bytes = readBytes(path, MAX_FILE_BYTES);
  // Its models take 60 MB, so it is loaded only for tables.
  const { chardet }: typeof Jschardet = createRequire(import.meta.url)('jschardet');
  const { encoding } = chardet.detect(bytes, { includeEncodings: ['utf-8', 'windows-1252'], maxBytes: MAX_FILE_BYTES });
  return textOf(path, bytes, encoding ?? undefined).normalize();
}

/** How much of a file is looked at to tell what it is. */
const OPENING_BYTES = 16 * 1024;

/** The first bytes of a file, one to a character. */
export function firstBytes(path: string): string {
  try {
    const file = openSync(path, 'r');
    try {
      const bytes = Buffer.alloc(OPENING_BYTES);
      return bytes.toString('latin1', 0, readSync(file, bytes));
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw fileError(path, error);
  }
}
