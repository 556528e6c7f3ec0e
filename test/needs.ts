import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';

function skipped(title, reason) {
  console.warn(`Skipped "${title}": ${reason}`);
  it.skip(`${title} (${reason})`, () => {});
}

/** A suite that needs more than Node. Without it the suite is skipped with the reason, and in CI it fails. */
export function describeIf(present, reason, title, suite) {
  if (present) describe(title, suite);
  else if (process.env.CI) {
    it(title, () => {
      throw new Error(`CI must provide what this suite needs: ${reason}`);
    });
  } else skipped(title, reason);
}

/** The folder of public data sets, which is not part of the project. */
const dataFolder = process.env.HEDDLE_DATA ?? fileURLToPath(new URL('../../shared/data', import.meta.url));

/** A suite that reads a public data set, skipped where that is absent. */
export function describeWithData(set, title, suite) {
  const folder = join(dataFolder, set);
  if (existsSync(folder)) describe(title, () => suite(folder));
  else skipped(title, `the ${set} data set is absent; set HEDDLE_DATA to the folder that holds it`);
}

/** The path of the first of these programs that is on the PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}
