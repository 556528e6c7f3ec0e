import type { Context } from '../context.ts';
import type { Draft } from '../draft.ts';
import { openTurn } from '../speech/turns.ts';
import { frontTask, openQuestion, type State } from '../state.ts';
import { endingOf, type Task } from '../task.ts';

/** A fallback may be refused in its turn, and lead to another. Past this many, the customer has the next word. */
const MAX_REREADINGS = 4;
const MAX_POSTPONED = 12;

/** Whether the project has anything that a verified customer may be told of. */
export function hasRecords({ tools }: Pick<Context, 'tools'>): boolean {
  return Object.values(tools).some(({ tell }) => tell);
}

/** Keeps words to be read again when a verification or a task has ended. */
export function postpone(state: State, texts: readonly string[]): void {
  if (texts.length === 0) return;
  const words = [...new Set([...(state.postponed?.words ?? []), ...texts])].slice(-MAX_POSTPONED);
  state.postponed = { ...state.postponed, words };
}

/** The requests that were read before the customer's records could be seen, and have not begun. */
export function readBlind({ tasks }: State): Task[] {
  return tasks.filter((task) => task.guessed === 'blind' && task.frames.length === 0 && !endingOf(task));
}

/** A task has ended. A fallback is due once a wish has come to nothing, and all else when there is no more to do. */
export function notePostponed({ state }: Draft, ended: Task): void {
  const verifying = ended.role === 'verify';
  if (verifying && state.identity.status !== 'verified') state.postponed = undefined;
  else if (verifying ? state.postponed || readBlind(state).length > 0 : state.postponed) {
    const isDue = verifying || ended.lastWrite === undefined || state.tasks.length === 0;
    if (isDue) state.postponed = { words: state.postponed?.words ?? [], due: true };
  }
}

/** Has the postponed words read, if they are due and nothing more pressing is under way. Returns whether it did. */
export function readPostponed(draft: Draft): boolean {
  const { state } = draft;
  const front = frontTask(state);
  if (!state.postponed?.due || state.life.status !== 'open' || openQuestion(state)?.kind === 'offer') return false;
  if (front && (front.role === 'verify' || front.wait?.kind === 'write' || endingOf(front))) return false;
  const { words } = state.postponed;
  const turn = openTurn(draft);
  turn.rereadings = (turn.rereadings ?? 0) + 1;
  if (turn.rereadings > MAX_REREADINGS) {
    state.postponed = { words };
    return false;
  }
  const requests = readBlind(state).map(({ request }) => request);
  const text = [...new Set([...requests.toReversed(), ...words])].join('\n');
  state.pending = { type: 'understand', text, purpose: 'postponed' };
  return true;
}
