import { type Draft, log } from '../draft.ts';
import type { InputOf } from '../inputs.ts';
import { tell } from '../speech/outbox.ts';
import { deliver, endTurn } from '../speech/turns.ts';
import type { State } from '../state.ts';
import { conclude, handOff } from './hand-off.ts';
import { withdrawRequest } from './inbox.ts';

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
  Object.assign(state, {
    pending: undefined,
    deferred: [],
    questions: [],
    outbox: [],
  } satisfies Partial<State>);
  tell(draft, 'failed');
  if (state.life.status !== 'handed-off' && state.life.status !== 'closed')
    handOff(draft, {
      reason: writing ? `${reason} The outcome of ${writing.tool} is unknown (key ${writing.key}).` : reason,
    });
  state.tasks = [];
  conclude(draft);
  deliver(draft);
  endTurn(draft);
  for (const { key } of unanswered) draft.replies.push({ key, reply: state.latest });
}
