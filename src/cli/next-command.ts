import { resolve } from 'node:path';
import { shownPath } from '../files/text.ts';

/** A command to suggest, ready to paste into a shell: it names the project unless that is the current folder. */
export function commandLine(words: string, folder: string): string {
  const place = shownPath(resolve(folder));
  const quoted = /^[\w./:\\-]+$/.test(place) ? place : `'${place.replaceAll("'", "'\\''")}'`;
  // Under `npm start` in a clone, `heddle` is not on the PATH.
  const program = process.env.npm_package_name === 'heddle' ? 'npm run heddle --' : 'heddle';
  return `${program} ${words}${place === '.' ? '' : ` --project ${quoted}`}`;
}
