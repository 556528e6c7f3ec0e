import type { Section, Step, Steps, Workflow } from './tree.ts';
import { childrenOf, stepsOf } from './walk.ts';

/** Where control goes: a step's line, the negated line of a loop for its next round, or `END`. */
export type Target = number;

/** The end of the main steps, of `On failure` or of `Finally`. */
export const END: Target = 0;

/** A step, with what follows it and the line of the loop that it is in. */
export interface FlowNode {
  readonly step: Step;
  readonly next: Target;
  readonly loop?: number;
}

/** A workflow as something to walk through. */
export interface Flow {
  readonly nodes: ReadonlyMap<number, FlowNode>;
  readonly anchors: ReadonlyMap<string, Target>;
  /** Where each part starts; `undefined` for one that the workflow lacks. */
  readonly entries: Readonly<Partial<Record<Section['role'], Target>>>;
}

/** The first of these steps, or `otherwise` when there is none. */
export function firstOf(steps: Steps, otherwise: Target): Target {
  return steps[0]?.at.line ?? otherwise;
}

function build(workflow: Workflow): Flow {
  const nodes = new Map<number, FlowNode>();
  const anchors = new Map<string, Target>();
  const entries: Partial<Record<Section['role'], Target>> = {};
  const link = (steps: Steps, after: Target, loop?: number) => {
    for (const [index, step] of steps.entries()) {
      const { line } = step.at;
      const next = steps[index + 1]?.at.line ?? after;
      nodes.set(line, { step, next, loop });
      const repeats = step.kind === 'repeat' || step.kind === 'for-each';
      for (const children of childrenOf(step)) link(children, repeats ? -line : next, repeats ? line : loop);
    }
  };
  for (const { role, steps, heading } of workflow.sections.toReversed()) {
    const after = entries[role] ?? END;
    link(steps, after);
    entries[role] = firstOf(steps, after);
    if (heading) anchors.set(heading.anchor, role === 'main' ? firstOf(steps, after) : END);
  }
  return { nodes, anchors, entries };
}

const flows = new WeakMap<Workflow, Flow>();

/** The workflow's flow, built once. */
export function flowOf(workflow: Workflow): Flow {
  const flow = flows.get(workflow) ?? build(workflow);
  flows.set(workflow, flow);
  return flow;
}

/** A workflow's main steps that can still run from a line on: the later ones, and all in the loops around it. */
export function stepsFrom(workflow: Workflow, line: number): Step[] {
  const { nodes } = flowOf(workflow);
  let from = Math.abs(line);
  for (let loop = nodes.get(from)?.loop; loop !== undefined; loop = nodes.get(loop)?.loop) from = loop;
  const main = workflow.sections.flatMap(({ role, steps }) => (role === 'main' ? stepsOf(steps) : []));
  return main.filter(({ at }) => at.line >= from);
}
