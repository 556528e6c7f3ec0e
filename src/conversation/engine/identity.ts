import type { Json } from '../../json.ts';
import { usesCustomer } from '../../workflow/customer.ts';
import type { Context } from '../context.ts';
import { type Draft, log, workflowOf } from '../draft.ts';
import type { CustomerId, Identity, State } from '../state.ts';
import { endingOf, type Task } from '../task.ts';
import { StepFailure } from './failure.ts';

/** The customer's id, if it is proved. A claim alone is never acted on. */
export function provedCustomer({ identity }: State): CustomerId | null {
  return identity.status === 'verified' ? identity.claim : null;
}

/** Whether the identity has to be proved before a task can go on. */
export function needsProof({ identity }: State, context: Context, task: Task): boolean {
  if (identity.status === 'verified' || task.role !== 'request' || endingOf(task)) return false;
  if (!workflowOf(context, task).verify) return false;
  if (context.workflows.verifier !== undefined || identity.status === 'lapsed') return true;
  // A project that verifies nobody still serves whoever claims to be nobody in particular.
  return (
    identity.claim !== null && Object.values(task.pins).some((hash) => usesCustomer(context.workflows.pinned(hash)))
  );
}

/** An identity without whatever a verification has claimed since the conversation began. */
export function withoutClaim(identity: Identity): Identity {
  return identity.status === 'unproved' ? { ...identity, claim: identity.introduced } : identity;
}

/** Takes a value bound to `customer_id` as the claim. */
export function claim(draft: Draft, task: Task, value: Json): void {
  const { identity } = draft.state;
  if (value !== null && typeof value !== 'string' && typeof value !== 'number')
    throw new StepFailure('claim', '`customer_id` must be a text or a number.');
  if (value === identity.claim || (value !== null && String(value) === String(identity.claim))) return;
  if (task.role !== 'verify' || (identity.status !== 'unproved' && value !== null))
    throw new StepFailure('claim', 'The identity is already proved, and cannot change in this conversation.');
  if (identity.status !== 'unproved') return;
  draft.state.identity = { ...identity, claim: value };
  if (value !== null) log(draft, 'identity.claimed', { customerId: value });
}

/** Proves the claim that the verifying workflow holds. */
export function markVerified(draft: Draft, task: Task, held: Json): void {
  const { claim: customerId } = draft.state.identity;
  if (task.role !== 'verify' || customerId === null || held === null || String(held) !== String(customerId))
    throw new StepFailure('claim', 'Nobody has been claimed. Bind `customer_id` before `Mark as verified`.');
  draft.state.identity = { status: 'verified', claim: customerId };
  // What has proved right needs no naming.
  if (draft.state.turn) draft.state.turn.guesses = undefined;
  log(draft, 'identity.verified', { customerId });
}
