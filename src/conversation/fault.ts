import { type Draft, log, tell } from './draft.ts';
import { withdrawRequest } from './experts.ts';
import { conclude, handOff } from './hand-off.ts';
import type { InputOf } from './inputs.ts';
import { deliver, endTurn } from './speech.ts';

/**
 * Gives a conversation to a person after a fault in Heddle or in a project's own reader. No step runs and no message is
 * read, since either might fail again, but every message gets its reply.
 */
export function breakOff(draft: Draft, { reason, heard }: InputOf<'fault'>): void {
  const { state } = draft;
  const unanswered = [...state.deferred, ...(heard ? [heard] : [])];
  const writing =
    state.pending?.type === 'call' && state.pending.call.effect === 'write' ? state.pending.call : undefined;
  for (const { key, text } of unanswered) log(draft, 'message', { id: key, text }, 'customer', 'heddle');
  for (const task of state.tasks) {
    withdrawRequest(draft, task);
    task.frames = [];
    log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome: 'failed' });
  }
  Object.assign(state, { pending: undefined, deferred: [], outbox: [], guide: undefined });
  tell(draft, 'failed');
  if (!state.handedOff && !state.closed) {
    handOff(draft, {
      reason: writing ? `${reason} The outcome of ${writing.tool} is unknown (key ${writing.key}).` : reason,
    });
  }
  state.tasks = [];
  conclude(draft);
  deliver(draft);
  endTurn(draft);
  for (const { key } of unanswered) draft.replies.push({ key, reply: state.latest });
}
