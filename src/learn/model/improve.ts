import { messageOf } from '../../errors.ts';
import { ModelError } from '../../models/model.ts';
import type { Workflow } from '../../workflow/tree.ts';
import type { Run } from '../run.ts';
import type { Author } from '../sources.ts';
import { planWorkflow } from './plan.ts';
import { wordWorkflow } from './word.ts';

/** A learned workflow as a model words it, or for a single run, as it plans it. An unusable reply leaves it as it was. */
export async function improve(workflow: Workflow, runs: readonly Run[], author: Author): Promise<Workflow> {
  const [only, ...others] = runs;
  try {
    return only && others.length === 0
      ? await planWorkflow(workflow, only, author)
      : await wordWorkflow(workflow, author.model);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    author.warn?.(`${workflow.name} is written without the model. ${messageOf(error)}`);
    return workflow;
  }
}
