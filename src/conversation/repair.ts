import { answerTask, type Use } from './answering.ts';
import type { Command } from './commands.ts';
import { tooLate } from './corrections.ts';
import { activeTask, type Draft, log, tell, utter } from './draft.ts';
import { hintFor, questionFor } from './fields.ts';
import { attempt } from './frames.ts';
import { withdrawHandOff } from './hand-off.ts';
import { callPerson } from './offers.ts';
import { offerWorkflows, startRequests } from './requests.ts';
import { listeningTask } from './situation.ts';
import { crossedQuestion } from './speech.ts';
import type { Asking, Task } from './state.ts';
import { cancel, tellDeeds } from './tasks.ts';

/** Unusable messages in a row after which a person is offered. */
export const MAX_MISSES = 3;

type Has = (...types: Command['type'][]) => boolean;

function openQuestion(task: Task | undefined): Asking | undefined {
  const question = task?.fixing ?? task?.wait;
  return question && 'due' in question ? question : undefined;
}

function isWriting(task: Task | undefined): boolean {
  return task?.wait?.kind === 'suspended' && task.wait.call.effect === 'write';
}

/** Counts an unusable message. Returns true when that was one too many, and a person is offered. */
function miss(draft: Draft): boolean {
  const { state } = draft;
  if (++state.misses < MAX_MISSES) return false;
  state.misses = 0;
  state.offer = { kind: 'person', due: true };
  return true;
}

/** Asks the open question again, more narrowly. */
function askAgain(draft: Draft, task: Task, question: Asking): void {
  const { wait, fixing } = task;
  const field = fixing?.field ?? (wait?.kind === 'question' ? wait.fields[0] : undefined);
  question.due = true;
  const givenUp = miss(draft);
  tell(draft, field || givenUp ? 'notUnderstood' : 'plainYesOrNo');
  if (givenUp || !field) return;
  const hint = hintFor(draft, field);
  if (hint) utter(draft, { text: hint, cleared: true });
  if (!fixing && wait?.kind === 'question') wait.text = questionFor(draft, field);
}

function repeat(draft: Draft, question: Asking | undefined): void {
  const { messages } = draft.state.latest;
  // The question is put again in its own right, so its last telling is left out.
  for (const { text } of question ? messages.slice(0, -1) : messages) utter(draft, { text, cleared: true });
  if (question) question.due = true;
}

function smallTalk(draft: Draft, commands: readonly Command[]): void {
  const kinds = commands.flatMap((command) => (command.type === 'small-talk' ? [command.kind] : []));
  if (kinds.includes('goodbye')) tell(draft, 'goodbye');
  else if (kinds.includes('greeting')) tell(draft, 'greeting');
  else {
    if (kinds.includes('thanks')) tell(draft, 'welcome');
    tell(draft, 'anythingElse');
  }
}

/** Replies to a message that started nothing, when no task is open. */
function whileIdle(draft: Draft, commands: readonly Command[], has: Has): void {
  const { state } = draft;
  const choose = commands.find((command) => command.type === 'choose');
  if (state.finished && has('correct', 'reopen', 'doubt')) tooLate(draft, state.finished.deeds);
  else if (has('cancel')) {
    tell(draft, 'nothingToCancel');
    tellDeeds(draft, state.finished?.deeds ?? []);
  } else if (has('wait')) tell(draft, 'holding');
  else if (has('repeat')) repeat(draft, undefined);
  else if (choose || !has('question', 'small-talk', 'keep')) {
    offerWorkflows(draft, choose?.workflows ?? [], choose?.text ?? state.turn?.heard?.text ?? '');
    miss(draft);
  } else if (!has('question')) smallTalk(draft, commands);
}

/** Replies to a message that held nothing for the open task. */
function whileBusy(draft: Draft, task: Task, commands: readonly Command[], has: Has): void {
  const question = openQuestion(task);
  const leaves = commands.some((command) => command.type === 'small-talk' && command.kind === 'goodbye');
  // With no question open, "wait" is about what was agreed to, and an expert's answer must not set that off.
  if (has('wait') && !question) task.consents = task.consents.map((consent) => ({ ...consent, lapsed: true }));
  if (has('wait')) tell(draft, 'holding');
  else if (leaves && question) tell(draft, 'leftOpen');
  else if (has('repeat')) repeat(draft, question);
  else if (!question) tell(draft, 'stillWaiting');
  else if (!has('question', 'small-talk', 'keep') && !crossedQuestion(draft)) askAgain(draft, task, question);
  else {
    if (has('keep')) tell(draft, 'keeping');
    question.due = true;
  }
}

/** Acts on all that a message means. */
export function actOn(draft: Draft, commands: readonly Command[]): void {
  const { state, context } = draft;
  const has: Has = (...types) => commands.some((command) => types.includes(command.type));
  const front = activeTask(state);
  log(draft, 'understood', { commands });
  for (const command of commands) {
    if (command.type !== 'question') continue;
    if (command.answer === null) tell(draft, 'unknownAnswer');
    else utter(draft, { text: command.answer });
  }

  if (state.handedOff) {
    if (has('cancel') && state.handedOff.wished) withdrawHandOff(draft, state.handedOff.request);
    else if (!commands.some((command) => command.type === 'question' && command.answer !== null))
      tell(draft, 'waitingForPerson');
  } else if (has('person')) callPerson(draft);
  else if (state.ending) tell(draft, 'stillWaiting');
  else if (isWriting(front) && has('cancel', 'correct', 'reopen')) tell(draft, 'inFlight');
  else if (front && has('cancel')) {
    cancel(draft, front);
    if (has('start')) startRequests(draft, commands, true);
  } else {
    const task = listeningTask(state, context);
    // A step that fails on an answer has used it.
    let use: Use = task ? 'used' : 'nothing';
    if (task) {
      attempt(draft, task, () => {
        use = answerTask(draft, task, commands);
      });
    }
    afterAnswering(draft, task, use, commands, has);
  }
}

function afterAnswering(draft: Draft, task: Task | undefined, use: Use, commands: readonly Command[], has: Has): void {
  if (use === 'refused') miss(draft);
  else if (use === 'used' || has('start')) draft.state.misses = 0;
  if (has('start')) startRequests(draft, commands, use !== 'nothing');
  else if (use !== 'nothing') return;
  else if (task) whileBusy(draft, task, commands, has);
  else if (draft.state.tasks.length === 0) whileIdle(draft, commands, has);
  else if (activeTask(draft.state)?.paused && !has('question', 'small-talk')) {
    tell(draft, 'notUnderstood');
    miss(draft);
  }
}
