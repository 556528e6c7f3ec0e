import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { fileError, shownPath } from '../../files/text.ts';
import { TEMPLATE } from './template.ts';

const OTHER_CONFIGS = ['heddle.config.js', 'heddle.config.mjs', 'heddle.config.mts'];

/** The paths that were written, and those that were already there. */
export interface Scaffolded {
  readonly created: readonly string[];
  readonly kept: readonly string[];
}

/** Whether a file is in the way. The template's files need each other, but anyone's `.gitignore` will do. */
function clashes(folder: string, name: string): boolean {
  const path = join(folder, name);
  if (name === '.gitignore' || !existsSync(path)) return false;
  return !statSync(path).isFile() || readFileSync(path, 'utf8') !== TEMPLATE[name];
}

/** Writes a new project into a folder. It changes no file, and writes nothing if a different one is in the way. */
export function scaffold(folder: string): Scaffolded {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new HeddleError(`${shownPath(folder)} is a file. Name a new or empty folder.`, 'conflict');
  }
  const names = Object.keys(TEMPLATE);
  const clash = [...names, ...OTHER_CONFIGS].find((name) => clashes(folder, name));
  if (clash) {
    const place = shownPath(join(folder, clash));
    throw new HeddleError(`${place} already exists, so nothing was written. Name a new or empty folder.`, 'conflict');
  }
  const kept = names.filter((name) => existsSync(join(folder, name)));
  const missing = Object.entries(TEMPLATE).filter(([name]) => !kept.includes(name));
  for (const [name, text] of missing) {
    const path = join(folder, name);
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
    } catch (error) {
      throw fileError(path, error);
    }
  }
  return { created: missing.map(([name]) => name), kept };
}
