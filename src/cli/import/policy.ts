import { shownPath } from '../../files/text.ts';
import { checkFree, writeTogether } from '../../files/write-together.ts';
import { importPolicy } from '../../learn/prose/policy.ts';
import type { ChatModel } from '../../models/model.ts';
import type { Project } from '../../runtime/project.ts';
import { printLosses } from '../losses.ts';
import { printJson } from '../output.ts';
import { checkAdded, describeProject, pathFor } from './destination.ts';
import { locateRules, printFindings, printRules, unenforced } from './report.ts';

interface Request {
  readonly file: string;
  readonly name: string;
  readonly model: ChatModel;
  readonly force: boolean;
  readonly json: boolean;
}

/** Imports a whole policy into a project's folders, and reports on it. */
export async function importWholePolicy(project: Project, policy: string, request: Request): Promise<void> {
  const { file, name, model, force } = request;
  const workflowPath = (workflow: string) => pathFor(project, 'workflows', workflow);
  // No project loads a file with this ending.
  const draftPath = (workflow: string) => `${workflowPath(workflow)}.draft`;
  const knowledgePath = pathFor(project, 'knowledge', name);
  const imported = await importPolicy(policy, {
    ...describeProject(project),
    file,
    name,
    model,
    onPlan: ({ workflows, knowledge }) =>
      checkFree(
        [...workflows.map(workflowPath), ...workflows.map(draftPath), ...(knowledge ? [knowledgePath] : [])],
        force,
      ),
  });

  const workflows = new Map(imported.workflows.map((each) => [workflowPath(each.name), each.text]));
  const diagnostics = checkAdded(project, workflows);
  const files = new Map(workflows);
  if (imported.knowledge !== undefined) files.set(knowledgePath, imported.knowledge);
  const written = [...files.keys()].map((path) => shownPath(path));
  for (const each of imported.failed) if (each.text !== undefined) files.set(draftPath(each.name), each.text);
  writeTogether(files, force);

  const failed = imported.failed.map((each) => ({
    place: each.text === undefined ? each.name : shownPath(draftPath(each.name)),
    message: each.reason,
  }));
  if (failed.length > 0) process.exitCode = 1;
  const rules = locateRules(imported.rules, (workflow) => shownPath(workflowPath(workflow)));
  if (request.json) {
    const losses = [...failed, ...unenforced(rules, file)];
    return printJson({ file: written[0], name, format: 'prose', files: written, failed, rules, losses, diagnostics });
  }
  for (const path of written) console.log(`Wrote ${path}.`);
  printRules(rules, file);
  printLosses('These workflows are left out. To use a draft, mend it and take `.draft` off its name:', failed);
  printFindings(diagnostics);
}
