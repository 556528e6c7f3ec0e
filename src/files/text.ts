import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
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

/** The encoding that a file's first bytes announce. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

// Some Node releases decode windows-1252 as Latin-1, which loses curly quotes and the euro sign.
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

/** Decodes UTF-8, UTF-16 with a byte order mark, or else Windows-1252. The mark is dropped. */
export function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    const latin = Buffer.from(bytes).toString('latin1');
    return latin.replace(/[\u0080-\u009f]/g, (char) => WINDOWS_1252[char.charCodeAt(0) - 0x80] ?? char);
  }
}

/** A text file, however it was saved, with `\n` for every line ending. */
export function readText(path: string, maxBytes = MAX_FILE_BYTES): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= maxBytes) bytes = readFileSync(path);
  } catch (error) {
    throw fileError(path, error);
  }
  if (!bytes) {
    const limit = maxBytes.toLocaleString('en-US');
    throw new HeddleError(`${shownPath(path)} is larger than the limit of ${limit} bytes. Split it.`, 'too-large');
  }
  return decode(bytes).replace(/\r\n?/g, '\n');
}
