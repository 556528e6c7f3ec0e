import { isObject, type Json, type JsonObject } from '../../json.ts';
import type { Call } from '../calls.ts';
import { type Draft, log } from '../draft.ts';
import { countPath } from '../engine/frames.ts';
import { lines, tell, utter } from '../speech/outbox.ts';
import type { Interrupted } from '../state.ts';
import { endingOf, isUnderWay, runningWrite, type Task } from '../task.ts';
import { briefing, endRequest, openRequest, quoted } from './inbox.ts';
import { dropQuestions, unwind } from './stack.ts';

/** Why a person takes over. `ended` is a task that has already run its `Finally`. */
export interface HandOffCause {
  readonly reason: string;
  readonly team?: string;
  readonly facts?: JsonObject;
  readonly ended?: Task;
  readonly wished?: boolean;
}

/** What the hand-off cuts short, beside the task that the summary is about. */
function leftUndone(tasks: readonly Task[], focus: Task | undefined): string[] {
  return tasks.flatMap((task) => {
    if (task.role !== 'request' || endingOf(task)) return [];
    const { wait, request } = task;
    const other =
      task === focus ? [] : [`Also asked for, and not done: ${task.workflow}${request && ` (${quoted(request)})`}.`];
    return wait?.kind === 'expert'
      ? [...other, `Withdrawn, and not acted on: the question ${quoted(wait.text)}.`]
      : other;
  });
}

/** Decides to hand off. The request opens once every task has unwound. */
export function handOff(draft: Draft, { reason, team, facts, ended, wished }: HandOffCause): void {
  const { state, context } = draft;
  const earlier = state.life.status === 'handing-off' ? state.life.handOff : undefined;
  const brief = earlier ?? briefing(draft, ended);
  const focus = ended?.role === 'request' ? ended : state.tasks.findLast(({ role }) => role === 'request');
  const postponed = state.postponed?.words.map((words) => `Also said, and not acted on: ${quoted(words)}.`) ?? [];
  state.postponed = undefined;
  state.life = {
    status: 'handing-off',
    handOff: {
      team: earlier?.team ?? team ?? context.defaultTeam,
      reason: earlier ? `${earlier.reason} ${reason}` : reason,
      summary: lines(brief.summary, ...leftUndone(state.tasks, focus), ...postponed),
      context: { ...brief.context, ...facts },
      wished: wished && !earlier,
    },
  };
  dropQuestions(draft, undefined);
  state.outbox = state.outbox.filter((utterance) => !utterance.asks);
  if (state.tasks.some(({ wait }) => wait?.kind === 'expert')) tell(draft, 'approvalWithdrawn');
  for (const task of state.tasks) if (task !== ended) unwind(draft, task, 'handed-off');
}

/** Whether a task has made one write and is about to make another under the same consent, such as a debit and its credit. */
export function isHalfDone(task: Task): boolean {
  const consents = task.agreements.filter(({ kind, step }) => kind === 'consent' && step);
  const underOneYes =
    consents.some(({ standing }) => standing === 'used') && !consents.some(({ standing }) => standing === 'open');
  return task.wait?.kind === 'write' && task.lastWrite !== undefined && isUnderWay(task) && underOneYes;
}

/** Stops a task between two writes that belong together, and has a person see to the rest. */
export function leaveHalfDone(draft: Draft, { workflow, wait }: Task): void {
  const next = wait?.kind === 'write' ? wait.call.tool : 'the next write';
  handOff(draft, {
    reason: `${workflow} was stopped between two writes, before ${next}. Check whether what was done has to be undone or finished.`,
  });
}

/** The write may or may not have happened. It is not repeated, no `Finally` runs, and a person is told. */
export function abandonAsUnknown(draft: Draft, task: Task, { tool, args, key }: Call, cause: string): void {
  for (const frame of task.frames) countPath(draft, frame, 'handed-off');
  dropQuestions(draft, task);
  task.frames = [];
  task.wait = undefined;
  task.status = 'handed-off';
  tell(draft, 'unknownOutcome');
  const reason = `The outcome of ${tool} is unknown: ${cause.replace(/\.$/, '')}. Check whether it happened before you repeat it (key ${key}).`;
  handOff(draft, { reason, facts: { unknownOutcome: { tool, args, key } } });
}

/** Hands off at the customer's wish. A write that is still running is passed on as one of unknown outcome. */
export function callPerson(draft: Draft): void {
  for (const task of draft.state.tasks) {
    const call = runningWrite(task);
    if (call && task.wait?.kind === 'suspended' && !task.wait.outcome)
      abandonAsUnknown(draft, task, call, 'it is still running');
  }
  handOff(draft, { reason: 'The customer asked for a person.', wished: true });
}

function close(draft: Draft, reason: 'silence' | 'expert', interrupted?: Interrupted): void {
  const { state } = draft;
  state.life = { status: 'closed', interrupted };
  if (state.identity.status === 'verified') state.identity = { status: 'lapsed', claim: state.identity.claim };
  state.questions = [];
  state.finished = undefined;
  log(draft, 'conversation.closed', { reason });
}

/** Opens the hand-off, or closes the conversation, now that no task is left. */
export function conclude(draft: Draft): void {
  const { state } = draft;
  const { life } = state;
  if (life.status === 'closing') close(draft, 'silence', life.interrupted);
  if (life.status !== 'handing-off') return;
  const { team, reason, summary, context, wished } = life.handOff;
  const request = openRequest(draft, { kind: 'hand-off', team, question: reason, type: 'text', summary, context });
  state.life = { status: 'handed-off', request, wished };
  tell(draft, 'handedOff');
}

/** Passes a person's own words to the customer. From then on Heddle stays silent. */
export function personWrites(draft: Draft, request: string, text: string, by: string): void {
  const { life } = draft.state;
  if (life.status !== 'handed-off' || life.request !== request) return;
  draft.state.life = { status: 'handed-off', request, to: by };
  utter(draft, { text, from: `expert:${by}`, cleared: true });
}

/** Ends a hand-off. The answer is a last message, or `{ message?, close? }`; without `close` Heddle takes over again. */
export function handBack(draft: Draft, answer: Json, by: string): void {
  const message = isObject(answer) ? answer.message : answer;
  if (typeof message === 'string') utter(draft, { text: message, from: `expert:${by}`, cleared: true });
  draft.state.life = { status: 'open' };
  if (isObject(answer) && answer.close === true) {
    tell(draft, 'closedByPerson');
    close(draft, 'expert');
  } else tell(draft, 'anythingElse');
}

/** Takes a hand-off back at the customer's wish. */
export function withdrawHandOff(draft: Draft, request: string): void {
  endRequest(draft, request, 'withdrawn');
  draft.state.life = { status: 'open' };
  tell(draft, 'handOffWithdrawn');
}
