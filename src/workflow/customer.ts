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
