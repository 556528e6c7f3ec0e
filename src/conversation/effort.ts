import { type Draft, tell } from './draft.ts';
import { handOff } from './hand-off.ts';
import type { Task } from './state.ts';

/** The most steps that run before the conversation has to wait for somebody. */
const MAX_STEPS = 100_000;

/** What counts as a step. Calls and words are kept in the log, so fewer of them are allowed. */
export const EFFORT = { step: 1, call: 10, message: 10, character: 0.1 } as const;

/** Counts work against the limit. */
export function exert({ state }: Draft, steps: number): void {
  state.effort = (state.effort ?? 0) + steps;
}

/** Whether a task has used up the limit. One that waits is left alone, since a write may be under way. */
export function isRunaway({ state }: Draft, task: Task): boolean {
  return !task.wait && (state.effort ?? 0) > MAX_STEPS;
}

/** Breaks off a task that will not stop by itself. What it has not yet sent is dropped. */
export function stopRunaway(draft: Draft, task: Task): void {
  draft.state.effort = 0;
  draft.state.outbox = [];
  task.frames = [];
  tell(draft, 'failed');
  const reason = `${task.workflow} ran more than ${MAX_STEPS} steps without a pause, where a call or a message counts as ${EFFORT.call} and so do 100 characters. Shorten its loops, or move the work into a tool.`;
  handOff(draft, { reason });
}
