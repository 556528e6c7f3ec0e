import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { fileError, shownPath } from '../../files/text.ts';

/** Whether a path is a folder or lies inside it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A path with its links followed, or as it is when it does not exist. */
export function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

/** Creates a work folder. It refuses one that holds the project, the home folder or programs, which code could rewrite. */
export function openWorkFolder(folder: string, project: string): string {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError(folder, error);
  }
  const real = realPathOf(folder);
  const programs = (process.env.PATH ?? '')
    .split(delimiter)
    .find((each) => isAbsolute(each) && isWithin(realPathOf(each), real));
  const holds = [project, homedir()].some((kept) => isWithin(realPathOf(kept), real))
    ? 'the project or the home folder'
    : programs && `${programs}, which is on the PATH`;
  if (!holds) return real;
  throw new HeddleError(
    `The work folder ${shownPath(real)} holds ${holds}. Give code a folder of its own, as in \`code: { folder: 'work' }\`.`,
  );
}

/** Why a block may not be saved under this name, if it may not. */
export function filenameFault(name: string, folder: string): string | undefined {
  const parts = name.split(/[\\/]/);
  if (isAbsolute(name) || parts.includes('..') || /\p{Cc}|^~|^[a-z]:/iu.test(name))
    return `The filename ${name} leaves the work folder. Use a plain relative name.`;
  let path = folder;
  for (const part of parts) {
    path = join(path, part);
    try {
      if (lstatSync(path).isSymbolicLink()) return `The filename ${name} goes through a link. Use another name.`;
    } catch {
      return undefined;
    }
  }
  return undefined;
}
