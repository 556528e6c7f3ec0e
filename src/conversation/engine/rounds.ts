import { canonical } from '../../json.ts';
import { flowOf } from '../../workflow/flow.ts';
import type { Workflow } from '../../workflow/tree.ts';
import type { Context } from '../context.ts';
import { type Frame, frameOf, type Loop, type Task } from '../task.ts';

/** The lines of the `For each` steps around a line, the innermost first. */
export function forEachAround(workflow: Workflow, line: number): number[] {
  const { nodes } = flowOf(workflow);
  const lines: number[] = [];
  for (let loop = nodes.get(line)?.loop; loop !== undefined; loop = nodes.get(loop)?.loop)
    if (nodes.get(loop)?.step.kind === 'for-each') lines.push(loop);
  return lines;
}

/** The `For each` loops that a task's step is in, its own and its callers', the innermost first. */
function loopsAround({ workflows }: Context, task: Task): { frame: Frame; line: number; loop: Loop }[] {
  return task.frames.toReversed().flatMap((frame) =>
    forEachAround(workflows.pinned(frame.hash), frame.line).flatMap((line) => {
      const loop = frame.loops[line];
      return loop ? { frame, line, loop } : [];
    }),
  );
}

function stepKey(task: Task): string {
  const { hash, line } = frameOf(task);
  return `${hash} ${line}`;
}

/** Counts that the step in front asks in this round. One under an `If` may have been passed over in others. */
export function countRound(context: Context, task: Task): void {
  const [innermost] = loopsAround(context, task);
  if (!innermost) return;
  const { frame, line, loop } = innermost;
  const { times = 0, last = 0 } = loop.asked?.[stepKey(task)] ?? {};
  if (last === loop.round) return;
  const asked = { ...loop.asked, [stepKey(task)]: { times: times + 1, last: loop.round } };
  frame.loops = { ...frame.loops, [line]: { ...loop, asked } };
}

/** In a `For each`: for how many of its items the step in front has asked, and the items that it is now about. */
export function currentRound(context: Context, task: Task): { round: number; about: string } | undefined {
  const loops = loopsAround(context, task).map(({ loop }) => loop);
  const [innermost] = loops;
  if (!innermost) return undefined;
  const round = innermost.asked?.[stepKey(task)]?.times ?? innermost.round;
  return { round, about: canonical(loops.map((loop) => loop.items[loop.round - 1] ?? null)) };
}
