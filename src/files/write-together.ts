import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { HeddleError } from '../errors.ts';
import { fileError, shownPath } from './text.ts';
import { alreadyExists, writeText } from './write.ts';

/** Throws unless files can be put at all these paths. One that exists is only replaced with `overwrite`. */
export function checkFree(paths: readonly string[], overwrite: boolean): void {
  for (const path of paths.filter((each) => existsSync(each))) {
    if (statSync(path).isDirectory())
      throw new HeddleError(`${shownPath(path)} is a folder. Move it away, or name another file.`, 'conflict');
    if (!overwrite) throw alreadyExists(path);
  }
}

/** Writes several files, by path. Each is first written beside its place, so a full disk or a refusal changes none. */
export function writeTogether(files: ReadonlyMap<string, string>, overwrite: boolean): void {
  checkFree([...files.keys()], overwrite);
  const staged = [...files].map(([path, text]) => ({ path, text, beside: `${path}.${randomUUID().slice(0, 8)}.tmp` }));
  try {
    for (const { beside, text } of staged) writeText(beside, text, false);
    for (const { beside, path } of staged) {
      try {
        renameSync(beside, path);
      } catch (error) {
        throw fileError(path, error);
      }
    }
  } finally {
    for (const { beside } of staged) if (existsSync(beside)) rmSync(beside);
  }
}
