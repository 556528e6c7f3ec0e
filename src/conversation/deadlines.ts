import type { CallOutcome } from './calls.ts';
import type { Context } from './context.ts';
import { activeTask, type Draft, log, tell } from './draft.ts';
import { endRequest } from './experts.ts';
import { needsVerification } from './identity.ts';
import { openTurn, openTurnFor } from './speech.ts';
import type { State } from './state.ts';
import { unwind } from './tasks.ts';

/** Waiting for a person, an expert or a tool is not the customer's silence. */
function isQuiet({ turn, pending, ending, latest }: State): boolean {
  return !turn && !pending && !ending && (latest.status === 'waiting' || latest.status === 'done');
}

function nudgeAt(state: State, { silence }: Context): number {
  return isQuiet(state) && state.latest.status === 'waiting' && !state.nudged
    ? state.quietSince + silence.nudge
    : Infinity;
}

function closeAt(state: State, { silence }: Context): number {
  return isQuiet(state) ? state.quietSince + silence.close : Infinity;
}

/** When something next happens though no input comes. */
export function wakeAt(state: State, context: Context): number | undefined {
  const waits = state.tasks.map(({ wait }) =>
    (wait?.kind === 'expert' || wait?.kind === 'suspended') && !wait.outcome ? wait.deadline : undefined,
  );
  const first = Math.min(
    nudgeAt(state, context),
    closeAt(state, context),
    ...waits.map((deadline) => deadline ?? Infinity),
  );
  return first === Infinity ? undefined : first;
}

/** Acts on every deadline up to `at`. Nobody is nudged who has just written. */
export function passDeadlines(draft: Draft, at: number, mayNudge: boolean): void {
  const { state, context } = draft;
  if (closeAt(state, context) <= at) {
    if (state.latest.status === 'waiting') tell(draft, 'closing');
    openTurn(draft);
    state.ending = 'close';
    state.offer = undefined;
    for (const task of state.tasks) unwind(draft, task, 'cancelled');
  } else if (mayNudge && nudgeAt(state, context) <= at) {
    state.turn = { startedAt: draft.now, messages: [], nudge: true };
    tell(draft, 'nudge');
  }
  for (const task of state.tasks) {
    const { wait } = task;
    if ((wait?.kind !== 'expert' && wait?.kind !== 'suspended') || wait.outcome || (wait.deadline ?? Infinity) > at)
      continue;
    if (wait.kind === 'expert') {
      endRequest(draft, wait.request, 'expired');
      wait.outcome = { status: 'expired' };
    } else {
      const message = 'it did not finish in time';
      const outcome: CallOutcome =
        wait.call.effect === 'write' ? { status: 'unknown', message } : { status: 'failed', message, code: 'timeout' };
      wait.outcome = outcome;
    }
    openTurnFor(draft, wait);
  }
}

/** After a long silence, whoever writes may be somebody else: verification and consent have to be given again. */
export function lapse(draft: Draft, at: number): void {
  const { state, context } = draft;
  if (!isQuiet(state) || at - state.quietSince <= context.silence.expire) return;
  for (const task of state.tasks) {
    task.consents = task.consents.map((consent) => ({ ...consent, lapsed: true }));
    if (task.wait?.kind === 'confirm') task.wait.shownAt = undefined;
    if (task.role === 'verify')
      log(draft, 'task.ended', { task: task.id, workflow: task.workflow, outcome: 'cancelled' });
  }
  state.tasks = state.tasks.filter((task) => task.role === 'request');
  if (!state.frozen) state.claim = state.introduced;
  if (state.verified && context.workflows.verifier !== undefined) {
    state.verified = false;
    state.finished = undefined;
    log(draft, 'identity.expired', {});
  }
  const task = activeTask(state);
  if (!task || !needsVerification(state, context, task)) return;
  state.offer = undefined;
  tell(draft, 'expired');
}
