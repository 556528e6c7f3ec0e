import { type Draft, log } from '../draft.ts';
import { tell } from '../speech/outbox.ts';
import { frontTask } from '../state.ts';
import { hasRecords, postpone, readBlind } from '../tasks/postponed.ts';
import { createTask } from '../tasks/stack.ts';
import type { Command, Understanding } from '../understanding.ts';
import { answerQuestions } from './questions.ts';
import { restate, startRequests } from './requests.ts';

/** Keeps what a message has for later. */
export function keepPostponed({ state }: Draft, commands: readonly Command[]): void {
  postpone(
    state,
    commands.flatMap((command) => (command.type === 'postpone' ? command.text : [])),
  );
}

/** With no task open, has the customer verified if that is what postponed words wait for. Returns whether it did. */
export function verifyForPostponed(draft: Draft): boolean {
  const { state, context } = draft;
  const { verifier } = context.workflows;
  if (state.identity.status === 'verified' || verifier === undefined || !hasRecords(context)) return false;
  state.tasks.push(createTask(draft, verifier, state.turn?.heard?.text ?? ''));
  return true;
}

/** Acts on words that were postponed, now that they have been read again. */
export function actOnPostponed(draft: Draft, understanding: Understanding): void {
  const { state } = draft;
  const { reader, commands } = understanding;
  const words = state.postponed?.words ?? [];
  const blind = readBlind(state);
  state.postponed = undefined;
  for (const task of blind) task.guessed = true;
  if (reader !== 'model') {
    if (words.length > 0) tell(draft, 'sayAgain', { words: words.join(' ') });
    return;
  }
  log(draft, 'understood', understanding);
  answerQuestions(draft, commands);
  keepPostponed(draft, commands);
  const starts = commands.flatMap((command) =>
    command.type === 'start' ? { ...command, byModel: true, guessed: true } : [],
  );
  const [first, ...others] = starts;
  // The request in front keeps its task, with the look-ups that were made for it during verification.
  const same = blind.find((task) => task === frontTask(state) && task.workflow === first?.workflow);
  // With the records in view, the reading takes the place of the blind one, unless it has come to nothing.
  for (const task of commands.length > 0 ? blind : []) {
    if (task === same) continue;
    log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome: 'cancelled' });
    state.tasks = state.tasks.filter((other) => other !== task);
  }
  if (same && first) restate(same, first);
  startRequests(draft, same ? others : starts, same !== undefined, 'silently');
}
