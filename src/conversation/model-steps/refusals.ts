import type { Json } from '../../json.ts';
import { type Draft, log } from '../draft.ts';
import type { Action, Exchange } from '../effects.ts';
import type { Need } from '../engine/run.ts';

/** Refused actions in a row after which a person takes over. */
export const MAX_REFUSALS = 3;

/** Logs a refusal, and returns it as the model is shown it. */
export function refusal(draft: Draft, action: Action, reason: string, reasoning?: Json): Exchange {
  log(draft, 'gate.refused', { action, reason });
  return { type: 'refused', action, reason, ...(reasoning !== undefined && { reasoning }) };
}

/** The hand-off for a model that keeps being refused. */
export function refusedTooOften(reason: string): Need {
  return {
    kind: 'hand-off',
    reason: `The model was refused ${MAX_REFUSALS} times in a row. The last time: ${reason}`,
    apologise: true,
  };
}
