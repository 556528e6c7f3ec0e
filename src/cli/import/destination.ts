import { statSync } from 'node:fs';
import { join } from 'node:path';
import { shownPath } from '../../files/text.ts';
import type { ProseOptions } from '../../learn/prose/options.ts';
import { type Project, pathsOf } from '../../runtime/project.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import type { Diagnostic } from '../../workflow/tree.ts';
import { inert } from '../output.ts';

/** Where a project keeps a file of this name and kind. A workflow that it has already keeps its file. */
export function pathFor(project: Project, kind: 'workflows' | 'knowledge', name: string): string {
  const folder = pathsOf(project, kind).find((path) => statSync(path).isDirectory());
  const existing = kind === 'workflows' ? project.sources.get(name)?.path : undefined;
  return existing ?? join(folder ?? join(project.settings.folder, kind), `${name}.md`);
}

/** What the importer needs to know of a project. Progress is a line for each event, since they are minutes apart. */
export function describeProject(project: Project): Omit<ProseOptions, 'name' | 'file'> {
  return {
    tools: project.signatures,
    types: Object.keys(project.settings.types),
    workflows: project.workflows,
    progress: (done, total, note) => console.error(inert(done > 0 ? `[${done}/${total}] ${note}` : `${note}`)),
  };
}

/** What `check` finds in these workflows, by path, once they are in the project. Throws if one does not parse. */
export function checkAdded(project: Project, files: ReadonlyMap<string, string>): Diagnostic[] {
  const added = [...files].map(([path, text]) => parseWorkflow(text, { file: shownPath(path) }));
  const others = [...project.sources.values()].flatMap(({ path, workflow }) => (files.has(path) ? [] : workflow));
  const found = checkWorkflows([...others, ...added], {
    tools: project.signatures,
    types: Object.keys(project.settings.types),
    hasModel: project.models.for('fulfil') !== undefined,
  });
  return found.filter(({ file }) => added.some((workflow) => workflow.file === file));
}
