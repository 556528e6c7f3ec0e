import type { Context } from '../context.ts';
import type { Draft } from '../draft.ts';
import { tell } from '../speech/outbox.ts';
import { openTurn } from '../speech/turns.ts';
import { frontTask, openQuestion, type State } from '../state.ts';
import { endingOf, type Task } from '../task.ts';

/** A fallback may be refused in its turn, and lead to another. Past this many, the customer has the next word. */
const MAX_REREADINGS = 4;
const MAX_POSTPONED = 40;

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

/** Gives up on the postponed words, and tells the customer so. */
export function sayBack(draft: Draft): void {
  const { words = [] } = draft.state.postponed ?? {};
  draft.state.postponed = undefined;
  if (words.length > 0) tell(draft, 'sayAgain', { words: words.join(' ') });
}

/** A task has ended. A fallback is due once a wish has come to nothing, and all else when there is no more to do. */
export function notePostponed({ state }: Draft, ended: Task): void {
  const { words = [] } = state.postponed ?? {};
  if (ended.role === 'request') {
    const due = ended.lastWrite === undefined ? 'refused' : state.tasks.length === 0 && 'done';
    if (due && words.length > 0) state.postponed = { words, due };
  } else if (state.identity.status !== 'verified') state.postponed = undefined;
  // A verification in mid-task has changed nothing for the words that wait on that task.
  else if (readBlind(state).length > 0 || (words.length > 0 && state.tasks.every(({ frames }) => frames.length === 0)))
    state.postponed = { words, due: 'verified' };
}

/** Has the postponed words read, if they are due and nothing more pressing is under way. Returns whether it did. */
export function readPostponed(draft: Draft): boolean {
  const { state } = draft;
  const front = frontTask(state);
  if (!state.postponed?.due || state.life.status !== 'open' || openQuestion(state)?.kind === 'offer') return false;
  if (front && (front.role === 'verify' || front.wait?.kind === 'write' || endingOf(front))) return false;
  const { words } = state.postponed;
  const turn = openTurn(draft);
  const { rereadings = 0 } = turn;
  // The last readings of a turn are kept for when its tasks have run out.
  if (rereadings >= (front ? MAX_REREADINGS / 2 : MAX_REREADINGS)) {
    if (front) state.postponed = { words };
    else sayBack(draft);
    return false;
  }
  turn.rereadings = rereadings + 1;
  const requests = readBlind(state).map(({ request }) => request);
  const text = [...new Set([...requests.toReversed(), ...words])].join('\n');
  state.pending = { type: 'understand', text, purpose: 'postponed' };
  return true;
}
