import { type Draft, log } from '../draft.ts';
import { frontTask } from '../state.ts';
import type { Task } from '../task.ts';
import { callPerson } from '../tasks/hand-off.ts';
import { offerWorkflows } from '../tasks/offers.ts';
import { hasRecords, postpone, readBlind, sayBack } from '../tasks/postponed.ts';
import { createTask } from '../tasks/stack.ts';
import { type Command, has, type Understanding } from '../understanding.ts';
import { answerQuestions } from './questions.ts';
import { restate, type Start, startRequests } from './requests.ts';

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

/** Puts the requests that were read with the records in view in the place of those that were read blind. */
function replaceBlind(draft: Draft, blind: readonly Task[], starts: readonly Start[]): void {
  const { state } = draft;
  const [first, ...others] = starts;
  // The request in front keeps its task, with the look-ups that were made for it during verification.
  const same = blind.find((task) => task === frontTask(state) && task.workflow === first?.workflow);
  for (const task of blind.filter((each) => each !== same)) {
    log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome: 'cancelled' });
    state.tasks = state.tasks.filter((other) => other !== task);
  }
  if (same && first) restate(same, first);
  startRequests(draft, same ? others : starts, same !== undefined, 'silently');
}

/** Acts on words that were postponed, now that they have been read again. */
export function actOnPostponed(draft: Draft, understanding: Understanding): void {
  const { state } = draft;
  const { reader, commands } = understanding;
  const { words = [], due } = state.postponed ?? {};
  const blind = readBlind(state);
  for (const task of blind) task.guessed = true;
  state.postponed = words.length > 0 ? { words } : undefined;
  if (reader !== 'model') {
    sayBack(draft);
    return;
  }
  log(draft, 'understood', understanding);
  answerQuestions(draft, commands);
  const starts = commands.flatMap((command) =>
    command.type === 'start' ? { ...command, byModel: true, guessed: true } : [],
  );
  const choose = commands.find((command) => command.type === 'choose');
  const isReplaced = starts.length > 0 || choose !== undefined || has(commands, 'cancel');
  if (has(commands, 'person')) {
    callPerson(draft);
    return;
  }
  // Words that came to nothing wait for the tasks that are left. After a write, they were a fallback that was not needed.
  if (starts.length > 0 || choose || has(commands, 'question') || (due === 'done' && !has(commands, 'postpone'))) {
    state.postponed = undefined;
    keepPostponed(draft, commands);
  }
  if (isReplaced) replaceBlind(draft, blind, starts);
  if (choose && starts.length === 0) offerWorkflows(draft, choose.workflows, choose.text);
  else if (state.tasks.length === 0 && due !== 'done' && !has(commands, 'question')) sayBack(draft);
}
