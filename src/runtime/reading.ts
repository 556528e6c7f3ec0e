import { fieldsThrough } from '../conversation/dialogue/situation.ts';
import { canComeEarly } from '../conversation/tasks/early-words.ts';
import type { Startable } from '../understanding/reader.ts';
import type { Workflow } from '../workflow/tree.ts';
import type { Project } from './project.ts';

/** A workflow as readers see it: what it is for, and what a request for it may already say. */
export function startable({ sources }: Pick<Project, 'sources'>, workflow: Workflow): Startable {
  const { name, title, description, verify } = workflow;
  const all = fieldsThrough(workflow, (child) => sources.get(child)?.workflow).map(({ field }) => field);
  const fields = all.filter(
    (field, index) => canComeEarly(field) && all.findIndex((each) => each.name === field.name) === index,
  );
  return { name, title, description, verify, fields };
}
