import { type CallOutcome, endingKey } from '../conversation/calls.ts';
import { stopAsking } from './asking.ts';
import { type Draft, log, post } from './draft.ts';
import { TASK } from './members.ts';
import type { Reason, State } from './state.ts';

/** How the call that waits for a chat ends. */
export function outcomeOf({ reason, summary, error }: NonNullable<State['end']>): CallOutcome {
  if (error === undefined && summary) return { status: 'ok', result: summary };
  return { status: 'failed', code: reason, message: error ?? 'The chat ended with no summary.' };
}

/** Ends a chat at once, and tells whoever waits for it. */
export function finish(draft: Draft, end: NonNullable<State['end']>): void {
  const { state } = draft;
  stopAsking(draft, 'withdrawn');
  state.wait = undefined;
  state.end = end;
  state.seats = state.seats.map((seat) => ({ ...seat, autoReplies: 0 }));
  log(draft, 'team.ended', end);
  if (state.parent === undefined || state.callKey === undefined || end.reason === 'cancelled') return;
  const body = { type: 'finished', key: state.callKey, outcome: outcomeOf(end) };
  draft.sends.push({ stream: state.parent, key: endingKey(state.callKey), body });
}

/** Ends a chat that ran its course, after one request for a summary if the team wants that. */
export function close(draft: Draft, reason: Reason): void {
  const { summary, members, rounds } = draft.plan;
  if (!summary || draft.state.briefing !== undefined) {
    finish(draft, { reason });
    return;
  }
  stopAsking(draft, 'withdrawn');
  const partner = rounds === undefined ? members.find(({ name }) => name !== summary.by) : undefined;
  post(draft, { from: partner?.name ?? TASK, to: [summary.by], text: summary.prompt });
  draft.state.wait = { kind: 'summary', member: summary.by, reason };
}
