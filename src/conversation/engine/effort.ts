import type { Draft } from '../draft.ts';

/** The most steps that run before the conversation has to wait for somebody. */
export const MAX_STEPS = 100_000;

/** What counts as a step. Calls and words are kept in the log, so fewer of them are allowed. */
export const EFFORT = { step: 1, call: 10, message: 10, character: 0.1 } as const;

/** Counts work against the limit. */
export function countEffort({ state }: Draft, steps: number): void {
  state.effort = (state.effort ?? 0) + steps;
}
