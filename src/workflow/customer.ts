import { variablesOf } from './expression.ts';
import type { Step, Workflow } from './tree.ts';
import { expressionsOf, stepsOf } from './walk.ts';

/** Whether a step itself reads `customer_id`, or leaves its work to a model, which is given it. */
export function stepUsesCustomer(step: Step): boolean {
  if (step.kind === 'open' || (step.kind === 'if' && step.branches.some(({ prose }) => prose))) return true;
  return expressionsOf(step).some((expression) => variablesOf(expression).includes('customer_id'));
}

/** Whether a workflow's own steps act for a particular customer. Those of the workflows that it runs are not counted. */
export function usesCustomer(workflow: Workflow): boolean {
  return stepsOf(workflow).some(stepUsesCustomer);
}

/** The two ways to run a workflow that acts for a customer, in a project that cannot verify one. */
export const WAYS_TO_PROVE =
  'Add a workflow with `role: verify`, or have your application prove who the customer is and start with `verified: true`.';

/**
 * The first workflow that needs a proved customer, among these and all that they can run. One with `verify: false` has
 * said that it can do without.
 */
export function firstNeedingProof(entries: readonly Workflow[], all: readonly Workflow[]): Workflow | undefined {
  const byName = new Map(all.map((workflow) => [workflow.name, workflow]));
  const reached = new Set(entries.filter(({ verify }) => verify));
  for (const workflow of reached) {
    if (usesCustomer(workflow)) return workflow;
    for (const step of stepsOf(workflow)) {
      const child = step.kind === 'run' && byName.get(step.workflow);
      if (child) reached.add(child);
    }
  }
  return undefined;
}
