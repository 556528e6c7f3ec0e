import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { HeddleError } from '../errors.ts';
import { fileError, firstBytes, shownPath } from './text.ts';

/** The refusal to overwrite a file unasked. */
export function alreadyExists(path: string): HeddleError {
  return new HeddleError(
    `${shownPath(path)} already exists. Replace it with --force, or move it away first.`,
    'conflict',
  );
}

/** Writes a file, and the folders above it. One that exists is only replaced with `overwrite`. */
export function writeText(path: string, text: string, overwrite: boolean): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: overwrite ? 'w' : 'wx' });
  } catch (error) {
    const taken =
      error instanceof Error &&
      'syscall' in error &&
      error.syscall === 'open' &&
      'code' in error &&
      error.code === 'EEXIST';
    throw taken ? alreadyExists(path) : fileError(path, error);
  }
}

/**
 * Throws unless a command may write its result here: nothing is in the way, or only an earlier result of the same kind,
 * whose opening holds `mark`. Call it before the work that the result takes.
 */
export function checkReplaceable(path: string | undefined, mark: string | undefined, force = false): void {
  if (path === undefined || force) return;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return;
  if (mark === undefined || !firstBytes(path).includes(mark)) throw alreadyExists(path);
}
