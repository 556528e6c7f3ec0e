import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HeddleError } from '../errors.ts';
import { fileError, readText, shownPath } from '../files/text.ts';

/** Writes a file whole or not at all, through any link and with the mode that it had. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, content, { mode: statSync(target, { throwIfNoEntry: false })?.mode });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw fileError(path, error);
  }
}

/** Writes workflows into a folder, and returns their paths. Without `force`, none is written if one would replace another text. */
export function writeWorkflows(
  workflows: readonly { readonly name: string; readonly text: string }[],
  folder: string,
  { force = false } = {},
): string[] {
  const files = workflows.map(({ name, text }) => ({ path: join(folder, `${name.replace(/[/\\:]/g, '_')}.md`), text }));
  const taken = files.filter(({ path, text }) => !force && existsSync(path) && readText(path) !== text);
  if (taken.length > 0) {
    const paths = taken.map(({ path }) => shownPath(path)).join(', ');
    throw new HeddleError(
      `Nothing was written, because it would replace ${paths}. Name another folder, or add --force.`,
      'conflict',
    );
  }
  for (const { path, text } of files) replaceFile(path, text);
  return files.map(({ path }) => path);
}
