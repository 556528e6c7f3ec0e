import type { Context } from './context.ts';
import { putInDoubt } from './dialogue/doubts.ts';
import { aboutToWrite, hear, isInterrupted, understood } from './dialogue/hearing.ts';
import { type Draft, draftOf, log } from './draft.ts';
import type { Effect } from './effects.ts';
import { takePersonalization } from './engine/personalizing.ts';
import type { Input, InputOf } from './inputs.ts';
import { mayReword, wordingWanted } from './model-steps/guided.ts';
import { applyVerdicts, unguarded } from './speech/guards.ts';
import { tell } from './speech/outbox.ts';
import { prompt } from './speech/prompt.ts';
import { deliver, endTurn, fillSilence, isSilent, nameGuesses, openTurn } from './speech/turns.ts';
import { frontTask, type State } from './state.ts';
import { advance, modelActed } from './tasks/advance.ts';
import { callEnded, logCall } from './tasks/calling.ts';
import { passDeadlines } from './tasks/deadlines.ts';
import { expertReplied } from './tasks/experts.ts';
import { rereadEnded } from './tasks/facts.ts';
import { breakOff } from './tasks/fault.ts';
import { personWrites } from './tasks/hand-off.ts';
import { attempt, createTask } from './tasks/stack.ts';
import { startWrite } from './tasks/writing.ts';

/** The next state, and all that is stored with it. The effect to perform next is `state.pending`. */
export type Transition = Pick<Draft, 'state' | 'events' | 'replies' | 'opened' | 'revised' | 'ended' | 'counts'>;

function start(draft: Draft, { workflow, inputs }: InputOf<'start'>): void {
  const { state, context } = draft;
  const { identity, locale, timeZone, currency } = state;
  const verified = identity.status === 'verified';
  log(draft, 'conversation.started', {
    customerId: identity.claim,
    verified,
    locale,
    timeZone,
    currency,
    mode: context.mode,
  });
  openTurn(draft);
  if (workflow === undefined) tell(draft, 'greeting');
  else state.tasks.push(createTask(draft, workflow, '', inputs));
}

/** The worker is gone, and with it the result of the pending effect. Only a write cannot simply be done again. */
function recover(draft: Draft, effect: Effect): void {
  const task = frontTask(draft.state);
  if (effect.type !== 'call' || effect.call.effect !== 'write' || !task) draft.state.pending = effect;
  else if (draft.context.tools[effect.call.tool]?.idempotent) draft.state.pending = { ...effect, again: true };
  else callEnded(draft, task, effect, { status: 'unknown', message: 'the process stopped while it was running' }, 0);
}

function finished(draft: Draft, { key, outcome }: InputOf<'finished'>): void {
  const task = draft.state.tasks.find(({ wait }) => wait?.kind === 'suspended' && wait.call.key === key);
  if (task?.wait?.kind === 'suspended' && !task.wait.outcome) task.wait = { ...task.wait, outcome };
  else log(draft, 'tool.late', { key, outcome });
}

/** Takes in the result of the pending effect. */
function resolve(
  draft: Draft,
  effect: Effect | undefined,
  input: InputOf<'proceed' | 'called' | 'understood' | 'acted' | 'guarded'>,
): void {
  const task = frontTask(draft.state);
  const wait = task?.wait;
  if (input.type === 'understood' && effect?.type === 'understand') understood(draft, effect, input.understanding);
  else if (input.type === 'acted' && effect?.type === 'act') modelActed(draft, effect.assignment.goal, input);
  else if (input.type === 'guarded' && effect?.type === 'guard') {
    // A write that was to follow words that were held back waits for the customer.
    if (applyVerdicts(draft, effect.texts, input.verdicts) && task && wait?.kind === 'write') putInDoubt(task);
  } else if (input.type === 'proceed' && effect?.type === 'write-next' && task && wait?.kind === 'write')
    attempt(draft, task, () => startWrite(draft, task, wait));
  else if (input.type === 'called' && effect?.type === 'call' && task)
    callEnded(draft, task, effect, input.outcome, input.ms, input.early);
  else if (input.type === 'called' && effect?.type === 'reread' && task) {
    if (effect.purpose === 'compare') logCall(draft, task, effect.call, input.outcome, input.ms, true);
    rereadEnded(draft, task, effect, input.outcome, input.ms);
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
    case 'rated': {
      const { task, score, comment } = input;
      log(draft, 'rating', { task, score, ...(comment && { comment }) }, 'customer');
      break;
    }
    case 'present':
      passDeadlines(draft, input.at, false);
      state.quietSince = Math.max(state.quietSince, input.at);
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

/** Sends the queued words, unless a model or the guards have to see them first. */
function speak(draft: Draft): void {
  const assignment = wordingWanted(draft);
  const texts = assignment ? [] : unguarded(draft);
  if (assignment) draft.state.pending = { type: 'act', assignment };
  else if (texts.length > 0) draft.state.pending = { type: 'guard', texts };
  else deliver(draft);
}

/** Runs on until an effect is needed, or until there is nothing to do but wait. */
function settle(draft: Draft): void {
  const { state, context } = draft;
  while (!state.pending) {
    advance(draft);
    if (state.pending) break;
    const writer = aboutToWrite(state);
    const interrupted = writer !== undefined && isInterrupted(draft, writer);
    if (state.pending) break;
    const writeNext = writer !== undefined && !interrupted;
    prompt(draft, () => mayReword(draft, frontTask(state)));
    fillSilence(draft);
    if (interrupted && state.turn?.heard && isSilent(state)) tell(draft, 'readingOn');
    if (!writeNext) nameGuesses(draft);
    // In guided mode the words of a whole turn are put together at its end.
    if (!writeNext || !state.outbox.some((utterance) => utterance.loose)) speak(draft);
    if (writeNext) state.pending ??= { type: 'write-next' };
    if (state.pending) return;
    const [next, ...later] = state.deferred;
    // Words that no message prompted become part of the reply to the one that is waiting.
    if (!next || state.turn?.heard) endTurn(draft);
    if (!next) return;
    state.deferred = later;
    hear(draft, next);
  }
  // What is already said does not wait for a slow call.
  if (!context.guarded && !state.outbox.some((utterance) => utterance.loose)) deliver(draft);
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
