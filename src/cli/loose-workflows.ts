// For commands that only read workflows, and so can do without a project.
import { readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isHeddleError } from '../errors.ts';
import { readText, shownPath } from '../files/text.ts';
import { type Config, type Settings, settingsOf } from '../runtime/config.ts';
import { bareConfig, loadConfig } from '../runtime/config-file.ts';
import { inspectProject, sourceNamed } from '../runtime/project.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import type { Workflow } from '../workflow/tree.ts';

const MARKDOWN = /\.(?:md|markdown)$/i;

const isMissing = (error: unknown) => isHeddleError(error) && error.code === 'not-found';

/** A project's config. A folder named with `--project` may also hold nothing but the workflows themselves. */
export function loadConfigOrFolder(folder: string): Promise<Config> {
  return loadConfig(folder).catch((error) => {
    const isFolder = folder !== '.' && statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    if (!isMissing(error) || !isFolder || !readdirSync(folder).some((name) => MARKDOWN.test(name))) throw error;
    return { ...bareConfig(resolve(folder)), workflows: '.' };
  });
}

/** The workflow in a file, wherever that is, or else the project's one of this name. */
export async function findWorkflow(
  folder: string,
  wanted: string,
): Promise<{ workflow: Workflow; settings: Settings }> {
  if (statSync(wanted, { throwIfNoEntry: false })?.isFile() && MARKDOWN.test(wanted)) {
    const config = await loadConfig(folder).catch((error) => {
      if (folder !== '.' || !isMissing(error)) throw error;
      return bareConfig(folder);
    });
    return {
      workflow: parseWorkflow(readText(wanted), { file: shownPath(resolve(wanted)) }),
      settings: settingsOf(config),
    };
  }
  const project = await inspectProject(await loadConfigOrFolder(folder));
  await project.close();
  const { text, workflow } = sourceNamed(project, wanted);
  return { workflow: parseWorkflow(text, { file: workflow.file }), settings: project.settings };
}
