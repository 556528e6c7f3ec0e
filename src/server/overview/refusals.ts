import type { Project } from '../../runtime/project.ts';
import type { Step, Workflow } from '../../workflow/tree.ts';
import { childrenOf, stepsOf } from '../../workflow/walk.ts';

/**
 * The lines of the `Stop` steps that end a workflow short of its purpose: a later numbered step would have changed
 * something, or the workflow's first change is still to come. A `Stop` after a change in its own block is a finish.
 */
export function refusalsIn({ sections }: Workflow, tools: Project['signatures']): Set<number> {
  const isWrite = (step: Step) => step.kind === 'call' && tools[step.tool]?.effect === 'write';
  const main = sections.filter(({ role }) => role === 'main').flatMap(({ steps }) => steps);
  const firstWrite = stepsOf(main).find(isWrite)?.at.line ?? 0;
  const lastWriting = main.findLastIndex((step) => stepsOf([step]).some(isWrite));
  const lines = main.flatMap((outer, index) =>
    stepsOf([outer])
      .flatMap(childrenOf)
      .flatMap((block) => {
        const stop = block.find(({ kind }) => kind === 'stop');
        const isShort = stop && !block.some(isWrite) && (index < lastWriting || stop.at.line < firstWrite);
        return isShort ? [stop.at.line] : [];
      }),
  );
  return new Set(lines);
}
