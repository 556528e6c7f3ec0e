import { canonical } from '../../json.ts';
import { flowOf } from '../../workflow/flow.ts';
import type { Workflow } from '../../workflow/tree.ts';
import type { Context } from '../context.ts';
import type { Task } from '../task.ts';

/** The lines of the `For each` steps around a line, the innermost first. */
export function forEachAround(workflow: Workflow, line: number): number[] {
  const { nodes } = flowOf(workflow);
  const lines: number[] = [];
  for (let loop = nodes.get(line)?.loop; loop !== undefined; loop = nodes.get(loop)?.loop)
    if (nodes.get(loop)?.step.kind === 'for-each') lines.push(loop);
  return lines;
}

/** Where a task's step is in a `For each`, its own or a caller's: the round of the innermost, and the items of all. */
export function currentRound({ workflows }: Context, task: Task): { round: number; about: string } | undefined {
  const loops = task.frames
    .toReversed()
    .flatMap(({ hash, line, loops }) => forEachAround(workflows.pinned(hash), line).flatMap((at) => loops[at] ?? []));
  const [innermost] = loops;
  return (
    innermost && { round: innermost.round, about: canonical(loops.map(({ items, round }) => items[round - 1] ?? null)) }
  );
}
