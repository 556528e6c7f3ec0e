import { callEnded, recheckEnded, startWrite } from './calling.ts';
import type { Context } from './context.ts';
import { passDeadlines } from './deadlines.ts';
import { activeTask, type Draft, draftOf, log, tell } from './draft.ts';
import type { Effect } from './effects.ts';
import { advance } from './execute.ts';
import { expertReplied } from './experts.ts';
import { takePersonalization } from './facts.ts';
import { breakOff } from './fault.ts';
import { attempt } from './frames.ts';
import { awaitWording, judgeProposal, judgeWording } from './gate.ts';
import { personWrites } from './hand-off.ts';
import { hear, isInterrupted } from './hearing.ts';
import type { Input, InputOf } from './inputs.ts';
import { actInOpenStep } from './open-steps.ts';
import { actOn } from './repair.ts';
import {
  applyVerdicts,
  awaitGuards,
  deliver,
  endTurn,
  fillPause,
  fillSilence,
  openTurn,
  openTurnFor,
  prompt,
} from './speech.ts';
import type { State } from './state.ts';
import { createTask } from './tasks.ts';

/** The next state, and all that is stored with it. The effect to perform next is `state.pending`. */
export type Transition = Pick<Draft, 'state' | 'events' | 'replies' | 'opened' | 'ended' | 'counts'>;

function start(draft: Draft, { workflow, inputs }: InputOf<'start'>): void {
  const { state, context } = draft;
  const { claim: customerId, verified, locale, timeZone, currency } = state;
  log(draft, 'conversation.started', { customerId, verified, locale, timeZone, currency, mode: context.mode });
  openTurn(draft);
  if (workflow === undefined) tell(draft, 'greeting');
  else state.tasks.push(createTask(draft, workflow, '', inputs));
}

/** The worker is gone, and with it the result of the pending effect. Only a write cannot simply be done again. */
function recover(draft: Draft, effect: Effect): void {
  const task = activeTask(draft.state);
  if (effect.type !== 'call' || effect.call.effect !== 'write' || !task) draft.state.pending = effect;
  else if (draft.context.tools[effect.call.tool]?.idempotent) draft.state.pending = { ...effect, again: true };
  else callEnded(draft, task, effect, { status: 'unknown', message: 'the process stopped while it was running' }, 0);
}

function finished(draft: Draft, { key, outcome }: InputOf<'finished'>): void {
  const wait = draft.state.tasks
    .map((task) => task.wait)
    .find((each) => each?.kind === 'suspended' && each.call.key === key);
  if (wait?.kind !== 'suspended' || wait.outcome) log(draft, 'tool.late', { key, outcome });
  else {
    wait.outcome = outcome;
    openTurnFor(draft, wait);
  }
}

/** Takes in the result of the pending effect. */
function resolve(
  draft: Draft,
  effect: Effect | undefined,
  input: InputOf<'proceed' | 'called' | 'understood' | 'acted' | 'guarded'>,
): void {
  const task = activeTask(draft.state);
  if (input.type === 'understood' && effect?.type === 'understand') actOn(draft, input.commands);
  else if (input.type === 'guarded' && effect?.type === 'guard') applyVerdicts(draft, effect.texts, input.verdicts);
  else if (input.type === 'proceed' && effect?.type === 'write-next' && task?.wait?.kind === 'write')
    startWrite(draft, task, task.wait.call);
  else if (input.type === 'called' && effect?.type === 'call' && task) {
    if (effect.recheck) recheckEnded(draft, task, effect, input.outcome, input.ms);
    else callEnded(draft, task, effect, input.outcome, input.ms, input.early);
  } else if (input.type === 'acted' && effect?.type === 'act') {
    const { goal } = effect.assignment;
    if (goal.kind === 'word') judgeWording(draft, goal.script, input.action);
    else if (task)
      attempt(draft, task, () =>
        goal.kind === 'call'
          ? judgeProposal(draft, task, input.action)
          : actInOpenStep(draft, task, goal, input.action),
      );
  } else throw new Error(`A "${input.type}" input does not answer the pending effect (${effect?.type ?? 'none'}).`);
}

function take(draft: Draft, input: Input): void {
  const { state } = draft;
  const effect = state.pending;
  // Input from outside is taken only between effects. It leaves a pending one as it is, and `write-next` is derived again.
  if (effect?.type === 'write-next') state.pending = undefined;
  switch (input.type) {
    case 'start':
      start(draft, input);
      break;
    case 'message': {
      const { key, text, at, seen } = input;
      passDeadlines(draft, at, false);
      state.deferred = [...state.deferred, { key, text, at, seen }];
      break;
    }
    case 'tick':
      passDeadlines(draft, draft.now, true);
      break;
    case 'answered':
    case 'declined':
      expertReplied(draft, input);
      break;
    case 'written':
      personWrites(draft, input.request, input.text, input.by);
      break;
    case 'finished':
      finished(draft, input);
      break;
    case 'personalized':
      if (effect?.type === 'personalize') state.pending = undefined;
      if (input.personalization) takePersonalization(draft, input.personalization);
      break;
    case 'fault':
      breakOff(draft, input);
      break;
    case 'recover':
      state.pending = undefined;
      if (effect && effect.type !== 'write-next') recover(draft, effect);
      break;
    default:
      state.pending = undefined;
      resolve(draft, effect, input);
  }
}

/** Runs on until an effect is needed, or until there is nothing to do but wait. */
function settle(draft: Draft): void {
  const { state, context } = draft;
  while (!state.pending) {
    advance(draft);
    if (state.pending) break;
    prompt(draft);
    fillSilence(draft);
    const task = activeTask(state);
    const writeNext = task?.wait?.kind === 'write' && !task.fixing && !state.offer;
    const interrupted = writeNext && isInterrupted(draft, task);
    if (interrupted) fillPause(draft);
    // In guided mode the words of a whole turn are put together at its end.
    const holdWords = writeNext && !interrupted && state.outbox.some((utterance) => utterance.loose);
    if (!holdWords) {
      if (awaitWording(draft) || awaitGuards(draft)) return;
      deliver(draft);
    }
    if (writeNext && !interrupted) {
      state.pending = { type: 'write-next' };
      return;
    }
    const [next, ...later] = state.deferred;
    // Words that no message prompted become part of the reply to the one that is waiting.
    if (!next || state.turn?.heard) endTurn(draft);
    if (!next) return;
    state.deferred = later;
    hear(draft, next);
  }
  // What is already said does not wait for a slow call.
  if (!context.guarded && !state.guide) deliver(draft);
}

/** The whole of a conversation's logic: what follows from one input. It changes none of its arguments. */
export function step(state: State, input: Input, context: Context, now: number): Transition {
  const draft = draftOf(state, context, now);
  for (const usage of input.usage ?? []) log(draft, 'model.called', usage, `model:${usage.model}`);
  take(draft, input);
  settle(draft);
  if (!draft.state.pending) draft.state.effort = undefined;
  return draft;
}
