import { own } from '../json.ts';
import type { Prose, Step } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import type { Known } from './known.ts';

/** The words of an open step, or of the open conditions of an `If`. */
export function proseOf(step: Step): Prose[] {
  if (step.kind === 'open') return [step.prose];
  return step.kind === 'if' ? step.branches.flatMap((branch) => branch.prose ?? []) : [];
}

/** Tells what may write. */
export interface Writes {
  /** The step itself, without its nested steps. */
  readonly step: (step: Step) => boolean;
  readonly prose: (prose: Prose) => boolean;
}

/** Judges steps by the tools and workflows that are known. `isVariable` tells a variable's name from a workflow's. */
export function writesOf({ tools, workflows }: Known, isVariable: (name: string) => boolean): Writes {
  const children = new Map<string, boolean>();

  const tool = (name: string) => (own(tools, name)?.effect ?? 'write') === 'write';

  const prose = ({ names }: Prose) =>
    names.some((name) => {
      if (own(tools, name) && tool(name)) return true;
      return workflows ? Object.hasOwn(workflows, name) : !own(tools, name) && !isVariable(name);
    });

  function child(name: string): boolean {
    const workflow = workflows && own(workflows, name);
    if (!workflow) return true;
    if (!children.has(name)) {
      // Marked first, so that a workflow that runs itself ends the search.
      children.set(name, true);
      children.set(name, stepsOf(workflow).some(step));
    }
    return children.get(name) === true;
  }

  function step(each: Step): boolean {
    if (each.kind === 'call') return tool(each.tool);
    return each.kind === 'run' ? child(each.workflow) : proseOf(each).some(prose);
  }

  return { step, prose };
}
