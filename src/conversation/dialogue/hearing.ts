import { type Draft, log } from '../draft.ts';
import type { EffectOf } from '../effects.ts';
import { tell } from '../speech/outbox.ts';
import { crossedQuestion } from '../speech/prompt.ts';
import { remember } from '../speech/turns.ts';
import { type Deferred, frontTask, openQuestion, type State } from '../state.ts';
import type { Task } from '../task.ts';
import { lapse } from '../tasks/deadlines.ts';
import { passOnToTeams } from '../tasks/experts.ts';
import { attempt } from '../tasks/stack.ts';
import type { Understanding } from '../understanding.ts';
import { restsOnCustomer } from '../writes/check.ts';
import { actOn } from './acting.ts';
import { answerFromEarlier } from './answering.ts';
import { areHarmless } from './doubts.ts';
import { actOnPostponed } from './postponed.ts';
import { fieldsAhead, situationOf } from './situation.ts';

/** The task whose write is next, with nothing left to ask first. */
export function aboutToWrite(state: State): Task | undefined {
  const task = frontTask(state);
  return task?.wait?.kind === 'write' && !openQuestion(state) ? task : undefined;
}

/** Opens the turn for a customer's message. An exact one is acted on at once, and any other is read by an effect. */
export function hear(draft: Draft, { screened, ...heard }: Deferred): void {
  const { state, context } = draft;
  const { key, text } = heard;
  log(draft, 'message', { id: key, text }, 'customer', 'heddle');
  const doubled = state.history.findLast(({ from }) => from === 'customer')?.text === text;
  remember(draft, 'customer', text);
  if (!state.turn) lapse(draft, heard.at);
  state.turn = { heard, startedAt: heard.at, messages: state.turn?.messages ?? [] };
  const { life } = state;
  if (life.status === 'closed') tell(draft, 'closed');
  if (life.status === 'closed' || (life.status === 'handed-off' && life.to !== undefined)) return;
  passOnToTeams(draft, text);
  // The same words sent twice answer one question, not the next one too.
  const unseen = doubled ? crossedQuestion(state) : undefined;
  if (unseen) {
    tell(draft, unseen.kind === 'confirm' ? 'readFirst' : 'crossed');
    return;
  }
  const read = typeof screened === 'object' && aboutToWrite(state) ? screened : undefined;
  const understanding = read ?? context.readExact(text, situationOf(state, context, draft.now));
  if (understanding) actOn(draft, understanding);
  else state.pending = { type: 'understand', text, purpose: 'message' };
}

/** Notes what the first unread message means for the write that is next. */
function noteScreened({ state }: Draft, task: Task, understanding: Understanding): void {
  const { commands } = understanding;
  // A verification changes nothing, so only a message that is plainly against it holds it up.
  const harmless =
    areHarmless(state, understanding) ||
    (task.role === 'verify' && commands.every(({ type }) => type === 'unclear' || type === 'choose'));
  const first = state.deferred.find(({ screened }) => !screened);
  state.deferred = state.deferred.map((each) =>
    each === first ? { ...each, screened: harmless ? 'harmless' : understanding } : each,
  );
}

/** A message that is exactly the answer to the question after the write. Any words are a text, and "no" is a yes/no. */
function answersNext({ state, context, now }: Draft, task: Task, text: string): Understanding | undefined {
  const [next] = fieldsAhead(state, context, task);
  const agreed = task.agreements.some(({ standing }) => standing !== 'spent');
  if (!next || (agreed && (next.type === 'text' || next.type === 'yes/no'))) return undefined;
  const situation = { ...situationOf(state, context, now), question: next.question, asking: [next], agreed: undefined };
  const understanding = context.readExact(text, situation);
  return understanding?.commands.every(({ type }) => type === 'answer') ? understanding : undefined;
}

/**
 * With a write next, reads the messages that have come since. Returns whether one has to be handled first; harmless ones
 * wait until after the write. It may leave an effect pending.
 */
export function isInterrupted(draft: Draft, task: Task): boolean {
  const { state, context, now } = draft;
  if (state.deferred.length === 0 || !restsOnCustomer(task)) return false;
  for (const { text, screened } of state.deferred) {
    if (screened) continue;
    const exact = answersNext(draft, task, text) ?? context.readExact(text, situationOf(state, context, now));
    if (!exact) {
      state.pending = { type: 'understand', text, purpose: 'crossed' };
      return true;
    }
    noteScreened(draft, task, exact);
  }
  return state.deferred.some(({ screened }) => screened !== 'harmless');
}

/** Takes in what a reader made of some words. */
export function understood(draft: Draft, { purpose }: EffectOf<'understand'>, understanding: Understanding): void {
  const task = frontTask(draft.state);
  if (purpose === 'message') actOn(draft, understanding);
  else if (purpose === 'postponed') actOnPostponed(draft, understanding);
  else if (task && purpose === 'crossed') noteScreened(draft, task, understanding);
  else if (task) attempt(draft, task, () => answerFromEarlier(draft, task, understanding));
}
