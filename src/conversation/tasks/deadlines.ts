import type { CallOutcome } from '../calls.ts';
import type { Context } from '../context.ts';
import { type Draft, log } from '../draft.ts';
import { keptForLater } from '../engine/checkpoints.ts';
import { needsProof, withoutClaim } from '../engine/identity.ts';
import { tell } from '../speech/outbox.ts';
import { openTurn } from '../speech/turns.ts';
import { frontTask, type State } from '../state.ts';
import { currentAnswers, type Task, waitsElsewhere } from '../task.ts';
import { canComeEarly } from './early-words.ts';
import { isHalfDone, leaveHalfDone } from './hand-off.ts';
import { endRequest } from './inbox.ts';
import { createTask, dropQuestions, unwind } from './stack.ts';

/** Waiting for a person, an expert or a tool is not the customer's silence. */
function isQuiet({ turn, pending, life, latest }: State): boolean {
  return !turn && !pending && life.status === 'open' && (latest.status === 'waiting' || latest.status === 'done');
}

function nudgeAt(state: State, { silence }: Context): number {
  return isQuiet(state) && state.latest.status === 'waiting' && !state.nudged
    ? state.quietSince + silence.nudge
    : Infinity;
}

function closeAt(state: State, { silence }: Context): number {
  // Closing would withdraw what a team is still deciding for another of the customer's requests.
  return isQuiet(state) && !state.tasks.some(waitsElsewhere) ? state.quietSince + silence.close : Infinity;
}

function deadlineOf(task: Task): number {
  return (waitsElsewhere(task) && task.wait?.kind !== 'write' ? task.wait?.deadline : undefined) ?? Infinity;
}

/** When something next happens though no input comes. */
export function wakeAt(state: State, context: Context): number | undefined {
  const first = Math.min(nudgeAt(state, context), closeAt(state, context), ...state.tasks.map(deadlineOf));
  return first === Infinity ? undefined : first;
}

/** Whether silence has closed the conversation at a time that has not come yet. Only a clock that was ahead does that. */
export function closedTooSoon({ life }: State, now: number): boolean {
  return life.status === 'closed' && life.interrupted !== undefined && now < life.interrupted.at;
}

function beginClosing(draft: Draft, at: number): void {
  const { state } = draft;
  openTurn(draft);
  const halfDone = state.tasks.find(isHalfDone);
  if (halfDone) {
    leaveHalfDone(draft, halfDone);
    return;
  }
  if (state.latest.status === 'waiting') tell(draft, 'closing');
  const requests = state.tasks.flatMap((task) => {
    if (task.role !== 'request' || task.lastWrite !== undefined) return [];
    const kept = currentAnswers(task).flatMap((answer) => (canComeEarly(answer.field) ? keptForLater(answer) : []));
    return [{ workflow: task.workflow, inputs: task.inputs, early: [...task.early, ...kept] }];
  });
  const interrupted = { at, quietSince: state.quietSince, identity: withoutClaim(state.identity), requests };
  state.life = { status: 'closing', interrupted };
  dropQuestions(draft, undefined);
  for (const task of state.tasks) unwind(draft, task, 'cancelled');
}

/** The requests that the closing ended begin again, with the answers that they had. */
function reopen(draft: Draft, at: number): void {
  const { state, context } = draft;
  if (state.life.status !== 'closed' || !state.life.interrupted) return;
  const { identity, quietSince, requests } = state.life.interrupted;
  log(draft, 'conversation.reopened', {});
  Object.assign(state, {
    life: { status: 'open' },
    identity,
    quietSince,
    latest: { messages: [], status: 'done' },
  } satisfies Partial<State>);
  for (const { workflow, inputs, early } of requests)
    if (context.workflows.named(workflow)) state.tasks.push({ ...createTask(draft, workflow, '', inputs), early });
  lapse(draft, at);
}

function timeOut(draft: Draft, task: Task): void {
  const { wait } = task;
  if (wait?.kind === 'expert') {
    endRequest(draft, wait.request, 'expired');
    task.wait = { ...wait, outcome: { status: 'expired' } };
  } else if (wait?.kind === 'suspended') {
    const message = 'it did not finish in time';
    const outcome: CallOutcome =
      wait.call.effect === 'write' ? { status: 'unknown', message } : { status: 'failed', message, code: 'timeout' };
    task.wait = { ...wait, outcome };
  }
}

/** Acts on every deadline up to `at`. Nobody is nudged who has just written. */
export function passDeadlines(draft: Draft, at: number, mayNudge: boolean): void {
  const { state, context } = draft;
  if (closedTooSoon(state, at)) reopen(draft, at);
  else if (closeAt(state, context) <= at) beginClosing(draft, closeAt(state, context));
  else if (mayNudge && nudgeAt(state, context) <= at) {
    state.turn = { startedAt: draft.now, messages: [], nudge: true };
    tell(draft, 'nudge');
  }
  for (const task of state.tasks) if (deadlineOf(task) <= at) timeOut(draft, task);
}

/** After a long silence, whoever writes may be somebody else: verification and consent have to be given again. */
export function lapse(draft: Draft, at: number): void {
  const { state, context } = draft;
  if (!isQuiet(state) || state.tasks.some(waitsElsewhere) || at - state.quietSince <= context.silence.expire) return;
  for (const question of state.questions) if (question.kind === 'confirm') question.shownAt = undefined;
  for (const task of state.tasks) {
    if (task.agreements.some(({ kind, standing }) => kind === 'consent' && standing === 'open')) task.inDoubt = true;
    if (task.role !== 'verify') continue;
    dropQuestions(draft, task);
    log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome: 'cancelled' });
  }
  state.tasks = state.tasks.filter((task) => task.role === 'request');
  state.identity = withoutClaim(state.identity);
  if (state.identity.status === 'verified') {
    state.identity = { status: 'lapsed', claim: state.identity.claim };
    state.finished = undefined;
    log(draft, 'identity.expired', {});
  }
  const task = frontTask(state);
  if (!task || !needsProof(state, context, task)) return;
  dropQuestions(draft, undefined);
  if (context.workflows.verifier !== undefined) tell(draft, 'expired');
}
