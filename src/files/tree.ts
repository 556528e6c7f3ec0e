import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from './text.ts';

const MAX_DEPTH = 16;

/** Editors leave hidden and lock files, and a README describes its folder. */
const PASSED_OVER = /^([.~#]|node_modules$|readme\.)/i;

/** The files under a folder whose paths match, in order of name. A path that is itself a file is taken as it is. */
export function filesUnder(path: string, wanted: RegExp, depth = 0): string[] {
  try {
    if (!statSync(path).isDirectory()) return depth === 0 || wanted.test(path) ? [path] : [];
    const names = readdirSync(path).filter((name) => !PASSED_OVER.test(name));
    return depth > MAX_DEPTH ? [] : names.sort().flatMap((name) => filesUnder(join(path, name), wanted, depth + 1));
  } catch (error) {
    throw fileError(path, error);
  }
}
