import { type Draft, log } from '../draft.ts';
import { addToTrail } from '../engine/frames.ts';
import type { Question } from '../question.ts';
import { phrase, tell, tellWritten, utter } from '../speech/outbox.ts';
import { crossedQuestion } from '../speech/prompt.ts';
import { frontTask, openQuestion, questionOf } from '../state.ts';
import { frameOf, runningWrite, type Task } from '../task.ts';
import { callPerson, isHalfDone, leaveHalfDone, withdrawHandOff } from '../tasks/hand-off.ts';
import { offerWorkflows } from '../tasks/offers.ts';
import { hasRecords } from '../tasks/postponed.ts';
import { attempt, cancel, closeQuestion } from '../tasks/stack.ts';
import { type Command, has, isYes, type Understanding } from '../understanding.ts';
import { answerTask, type Use } from './answering.ts';
import { isModels, returnToModel } from './consent.ts';
import { tooLate } from './corrections.ts';
import { noteDoubts } from './doubts.ts';
import { askMoreNarrowly, countMiss } from './misses.ts';
import { answerOffer } from './offers.ts';
import { keepPostponed, verifyForPostponed } from './postponed.ts';
import { answerQuestions } from './questions.ts';
import { dropRequest, type Start, startRequests } from './requests.ts';
import { listeningTask } from './situation.ts';

type Commands = readonly Command[];

const CHANGES: readonly Command['type'][] = ['correct', 'reopen', 'doubt', 'which-field', 'back'];

/** Commands that leave the open question unanswered, and are no miss. */
const BESIDE_THE_QUESTION = ['question', 'small-talk', 'keep', 'back', 'more', 'postpone', 'drop'] as const;

function says(commands: Commands, kind: Extract<Command, { type: 'small-talk' }>['kind']): boolean {
  return commands.some((command) => command.type === 'small-talk' && command.kind === kind);
}

function repeat(draft: Draft, question: Question | undefined): void {
  const { messages } = draft.state.latest;
  // The question is put again in its own right, so its last telling is left out.
  for (const { text } of question ? messages.slice(0, -1) : messages) utter(draft, { text, cleared: true });
  if (question) question.due = true;
}

/** Replies to a message that started nothing, when no task is open. */
function whileIdle(draft: Draft, commands: Commands): void {
  const { finished, turn } = draft.state;
  const choose = commands.find((command) => command.type === 'choose');
  if (finished && has(commands, ...CHANGES)) tooLate(draft, finished.task);
  else if (has(commands, 'cancel')) {
    tell(draft, 'nothingToCancel');
    if (finished) tellWritten(draft, finished.task);
  } else if (has(commands, 'wait')) tell(draft, 'holding');
  else if (has(commands, 'repeat')) repeat(draft, undefined);
  else if (has(commands, 'postpone') && !has(commands, 'question')) {
    tell(draft, 'noted');
    tell(draft, 'anythingElse');
  } else if (choose || !has(commands, 'question', 'small-talk', 'keep')) {
    offerWorkflows(draft, choose?.workflows ?? [], choose?.text ?? turn?.heard?.text ?? '');
    countMiss(draft);
  } else if (has(commands, 'question')) return;
  else if (says(commands, 'goodbye')) tell(draft, 'goodbye');
  else if (says(commands, 'greeting')) tell(draft, 'greeting');
  else {
    if (says(commands, 'thanks')) tell(draft, 'welcome');
    tell(draft, 'anythingElse');
  }
}

/** Replies to a message that held nothing for a task that has no question open. */
function whileWaiting(draft: Draft, task: Task, commands: Commands): void {
  // With a write next, the check has the next word.
  if (task.wait?.kind === 'write') return;
  if (has(commands, 'repeat')) repeat(draft, undefined);
  else
    tell(
      draft,
      task.wait?.kind === 'expert' && task.inDoubt && !has(commands, 'small-talk', 'consent')
        ? 'passedOn'
        : 'stillWaiting',
    );
}

/** Replies to a message that held nothing for the open question. */
function whileAsking(draft: Draft, task: Task, question: Question, { commands, yesRefused }: Understanding): void {
  const choose = commands.find((command) => command.type === 'choose');
  if (has(commands, 'wait')) tell(draft, 'holding');
  else if (says(commands, 'goodbye')) tell(draft, 'leftOpen');
  else if (has(commands, 'repeat')) repeat(draft, question);
  else if (question.kind === 'confirm' && isModels(task, question) && !yesRefused && !crossedQuestion(draft.state))
    returnToModel(draft, task, question);
  else if (choose?.workflows.length) offerWorkflows(draft, choose.workflows, choose.text);
  else if (has(commands, ...BESIDE_THE_QUESTION) || crossedQuestion(draft.state)) {
    if (has(commands, 'postpone') && !has(commands, 'question') && task.role === 'request') tell(draft, 'noted');
    if (has(commands, 'keep')) tell(draft, 'keeping');
    question.due = true;
  } else askMoreNarrowly(draft, question);
}

/** The requests of a message. Beside an answer there is no room for a menu, so the nearest workflow is offered later. */
function requestsIn(commands: Commands, use: Use): Start[] {
  return commands.flatMap((command): Start[] => {
    if (command.type === 'start') return [command];
    const [workflow] = command.type === 'choose' && command.text !== '' && use === 'used' ? command.workflows : [];
    return command.type === 'choose' && workflow ? [{ type: 'start', workflow, text: command.text }] : [];
  });
}

function actForTask(draft: Draft, understanding: Understanding): void {
  const { state, context } = draft;
  const task = listeningTask(state, context);
  // A step that fails on an answer has used it.
  let use: Use = task ? 'used' : 'nothing';
  if (task) {
    attempt(draft, task, () => {
      use = answerTask(draft, task, understanding);
    });
  }
  reply(draft, task, understanding, use);
}

function reply(draft: Draft, task: Task | undefined, understanding: Understanding, use: Use): void {
  const { state } = draft;
  const { commands, yesRefused } = understanding;
  const starts = requestsIn(commands, use);
  const question = task && questionOf(state, task);
  if (use === 'refused' && countMiss(draft, question?.lead) && question) question.lead = undefined;
  else if (use === 'used' || starts.length > 0) state.misses = 0;
  if (starts.length > 0) {
    const isQueued = question !== undefined && starts.every(({ afterwards }) => afterwards);
    startRequests(draft, starts, use !== 'nothing' || isQueued);
    if (use === 'nothing' && isQueued && yesRefused) askMoreNarrowly(draft, question);
    else if (use === 'nothing' && isQueued) question.due = true;
  } else if (use !== 'nothing') return;
  else if (has(commands, 'postpone') && state.tasks.length === 0 && verifyForPostponed(draft)) return;
  else if (task && question) whileAsking(draft, task, question, understanding);
  else if (task) whileWaiting(draft, task, commands);
  else if (state.tasks.length === 0) whileIdle(draft, commands);
  else if (
    frontTask(state)?.status === 'paused' &&
    !has(commands, 'question', 'small-talk') &&
    !countMiss(draft, phrase(draft, 'notUnderstood'))
  )
    tell(draft, 'notUnderstood');
}

/** Whether a message takes back what the task in front is waiting to do. */
function withdraws({ state }: Draft, front: Task, commands: Commands): boolean {
  const no = commands.some((command) => command.type === 'consent' && !command.granted) && !has(commands, ...CHANGES);
  // Once the talk has moved on, a bare no may be about anything. It then only brings the question again.
  const fresh = front.wait?.kind === 'write' || (front.wait?.kind === 'expert' && front.wait.since.length <= 1);
  return has(commands, 'cancel') || (no && fresh && !questionOf(state, front));
}

/** A request, with how far its reading can be trusted. */
function asRead({ state, context }: Draft, start: Start, reader: Understanding['reader']): Start {
  if (reader === 'exact') return start;
  const isBlind = state.identity.status !== 'verified' && hasRecords(context);
  return { ...start, byModel: reader === 'model', guessed: isBlind ? 'blind' : true };
}

/** At the confirmation of a model's call, that model gets whatever is no yes: a question, or more about its own task. */
function leftToHeddle({ state }: Draft, commands: Commands): Commands {
  const [task, question] = [frontTask(state), openQuestion(state)];
  if (!task || question?.kind !== 'confirm' || !isModels(task, question) || commands.some(isYes)) return commands;
  return commands.filter((command) =>
    command.type === 'start'
      ? command.workflow !== task.workflow
      : !has([command], 'question', 'remark', 'pick', 'postpone'),
  );
}

/** Acts on all that this turn's message means. */
export function actOn(draft: Draft, understanding: Understanding): void {
  const { state } = draft;
  const commands = leftToHeddle(draft, understanding.commands).map((command) =>
    command.type === 'start' ? asRead(draft, command, understanding.reader) : command,
  );
  const { life } = state;
  const front = frontTask(state);
  const question = openQuestion(state);
  log(draft, 'understood', understanding);
  answerQuestions(draft, commands);
  noteDoubts(draft, understanding);
  keepPostponed(draft, commands);
  for (const command of commands) if (command.type === 'drop') dropRequest(draft, command.task);

  if (life.status === 'handed-off') {
    if (has(commands, 'cancel') && life.wished) withdrawHandOff(draft, life.request);
    else if (!commands.some((command) => command.type === 'question' && command.answer !== null))
      tell(draft, 'waitingForPerson');
  } else if (has(commands, 'person')) callPerson(draft);
  else if (life.status !== 'open') tell(draft, 'stillWaiting');
  else if (question?.kind === 'offer' && answerOffer(draft, question, commands)) return;
  else if (front && runningWrite(front) && has(commands, 'cancel', ...CHANGES)) tell(draft, 'inFlight');
  else if (front && withdraws(draft, front, commands)) {
    if (isHalfDone(front)) {
      tell(draft, 'cancelled');
      tellWritten(draft, front.id);
      leaveHalfDone(draft, front);
      return;
    }
    cancel(draft, front);
    startRequests(draft, requestsIn(commands, 'nothing'), true);
  } else if (front && question?.kind === 'reply' && listeningTask(state, draft.context)) {
    closeQuestion(draft, question);
    addToTrail(frameOf(front), { type: 'heard', text: state.turn?.heard?.text ?? '' });
  } else actForTask(draft, { ...understanding, commands });
}
