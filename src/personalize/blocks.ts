import type { Place } from '../workflow/place.ts';
import type { Step, Steps } from '../workflow/tree.ts';

/** A step with each list of steps nested directly under it replaced. */
export function mapBlocks(step: Step, change: (steps: Steps) => Steps): Step {
  switch (step.kind) {
    case 'if':
      return { ...step, branches: step.branches.map((branch) => ({ ...branch, steps: change(branch.steps) })) };
    case 'repeat':
    case 'for-each':
      return { ...step, steps: change(step.steps) };
    case 'confirm':
      return step.onDeclined ? { ...step, onDeclined: change(step.onDeclined) } : step;
    case 'ask':
    case 'call':
    case 'run':
      return step.onFailure ? { ...step, onFailure: change(step.onFailure) } : step;
    case 'ask-team':
      return {
        ...step,
        ...(step.timeout && { timeout: { ...step.timeout, steps: change(step.timeout.steps) } }),
        ...(step.onFailure && { onFailure: change(step.onFailure) }),
      };
    default:
      return step;
  }
}

/** A `Do nothing` that keeps the place, and the guidance, of a step that went. */
export function gap({ at, guidance }: { readonly at: Place; readonly guidance?: readonly string[] }): Step {
  return { kind: 'nothing', at, ...(guidance && { guidance }) };
}
