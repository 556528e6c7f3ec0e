import type { Section, Step, StepOf, Steps } from '../tree.ts';
import { childrenOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';

/** How a place is reached, ordered so that the greater holds where paths meet. */
const [NEVER, CONFIRMED, UNCONFIRMED] = [0, 1, 2];

/** Checks jumps and loops, warns of unreachable steps, and returns the calls and runs that no `Confirm` need precede. */
export function checkFlow(
  { workflow, report }: Subject,
  confirming: ReadonlySet<string>,
  context: Context,
): StepOf<'call' | 'run'>[] {
  const unconfirmed: StepOf<'call' | 'run'>[] = [];
  const targets = new Map(
    workflow.sections.flatMap(({ heading }, index) => (heading ? [[heading.anchor, index]] : [])),
  );
  const jumps = new Map<number, number>();
  let current = 0;
  let role: Section['role'] = 'main';
  /** Whether this stretch of unreachable steps has had its warning. */
  let warned = false;

  /** Whether the jump is sound. */
  function jump(step: StepOf<'go-to'>, reach: number): boolean {
    const at = step.at.target ?? step.at;
    const index = targets.get(step.anchor);
    if (index === undefined) {
      const remedy = context.remedy(`#${step.anchor}`, () => [...targets.keys()].map((anchor) => `#${anchor}`));
      report.error(at, 'unknown-heading', `No heading has the anchor \`#${step.anchor}\`. ${remedy}`);
    } else if (role !== 'main')
      report.error(
        at,
        'invalid-jump',
        '`On failure` and `Finally` end the workflow, so they cannot jump. Use `If` or `Stop.`',
      );
    else if (workflow.sections[index]?.role !== 'main')
      report.error(
        at,
        'invalid-jump',
        '`On failure` and `Finally` run by themselves. To end the workflow, write `Stop.`',
      );
    else if (index <= current)
      report.error(at, 'backward-jump', '`Go to` only leads forward. To try again, use `Repeat up to 3 times:`.');
    else {
      jumps.set(index, Math.max(jumps.get(index) ?? NEVER, reach));
      return true;
    }
    return false;
  }

  /** How the place after a step is reached. `loop` gathers the same for the place after the innermost loop. */
  function after(step: Step, reach: number, loop: { exit: number } | undefined): number {
    const through = (steps: Steps) => walk(steps, reach, loop);
    switch (step.kind) {
      case 'stop':
      case 'hand-off':
        return NEVER;
      case 'go-to':
        return jump(step, reach) ? NEVER : reach;
      case 'stop-repeating':
        if (loop) loop.exit = Math.max(loop.exit, reach);
        else report.error(step.at, 'not-in-loop', 'There is no loop to leave. Nest this under one, or write `Stop.`');
        return loop ? NEVER : reach;
      case 'repeat':
      case 'for-each': {
        const inner = { exit: step.kind === 'for-each' ? reach : NEVER };
        const end = walk(step.steps, reach, inner);
        return Math.max(end, inner.exit);
      }
      case 'if': {
        const complete = step.branches.some(({ condition, prose }) => !condition && !prose);
        return childrenOf(step).reduce((most, steps) => Math.max(most, through(steps)), complete ? NEVER : reach);
      }
      case 'confirm':
        return Math.max(Math.min(reach, CONFIRMED), step.onDeclined ? through(step.onDeclined) : NEVER);
      default: {
        if (reach === UNCONFIRMED && role === 'main' && (step.kind === 'call' || step.kind === 'run'))
          unconfirmed.push(step);
        const done = step.kind === 'run' && confirming.has(step.workflow) ? Math.min(reach, CONFIRMED) : reach;
        return Math.max(done, ...childrenOf(step).map(through));
      }
    }
  }

  function walk(steps: Steps, start: number, loop: { exit: number } | undefined): number {
    let reach = start;
    for (const step of steps) {
      if (reach === NEVER && !warned)
        report.warning(
          step.at,
          'unreachable',
          'This step never runs: every path before it stops or jumps. Move or remove it.',
        );
      warned = reach === NEVER;
      reach = after(step, reach, loop);
      if (reach !== NEVER) warned = false;
    }
    return reach;
  }

  let reach = UNCONFIRMED;
  for (const [index, section] of workflow.sections.entries()) {
    [current, role] = [index, section.role];
    if (role === 'main') reach = walk(section.steps, Math.max(reach, jumps.get(index) ?? NEVER), undefined);
    else walk(section.steps, UNCONFIRMED, undefined);
  }
  return unconfirmed;
}
