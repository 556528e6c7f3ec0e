import type { Json } from '../json.ts';
import type { Context } from './context.ts';
import { type Draft, log, workflowOf } from './draft.ts';
import { StepFailure } from './frames.ts';
import type { CustomerId, State, Task } from './state.ts';

/** Whether the claim may be acted on: it is proved, or the project verifies nobody. */
export function isTrusted(state: State, context: Context): boolean {
  return state.verified || context.workflows.verifier === undefined;
}

/** Whether verification has to come before the task can go on. */
export function needsVerification(state: State, context: Context, task: Task): boolean {
  return task.role === 'request' && !task.unwinding && !isTrusted(state, context) && workflowOf(context, task).verify;
}

/** The `customer_id` that a task starts with. A workflow that needs no verification never gets an unproved one. */
export function customerFor({ state, context }: Draft, task: Task): CustomerId | null {
  return task.role === 'verify' || isTrusted(state, context) ? state.claim : null;
}

/** Takes a value bound to `customer_id` as the claim. */
export function claim(draft: Draft, task: Task, value: Json): void {
  const { state } = draft;
  if (value !== null && typeof value !== 'string' && typeof value !== 'number') {
    throw new StepFailure('claim', '`customer_id` must be a text or a number.');
  }
  if (value === state.claim || (value !== null && String(value) === String(state.claim))) return;
  if (task.role !== 'verify' || (state.frozen && value !== null)) {
    throw new StepFailure('claim', 'The identity is already proved, and cannot change in this conversation.');
  }
  if (state.frozen) return;
  state.claim = value;
  if (value !== null) log(draft, 'identity.claimed', { customerId: value });
}

/** Proves the claim that the verifying workflow holds, and freezes it. */
export function markVerified(draft: Draft, task: Task, held: Json): void {
  const { state } = draft;
  if (task.role !== 'verify' || state.claim === null || held === null || String(held) !== String(state.claim)) {
    throw new StepFailure('claim', 'Nobody has been claimed. Bind `customer_id` before `Mark as verified`.');
  }
  state.verified = true;
  state.frozen = true;
  log(draft, 'identity.verified', { customerId: state.claim });
}
