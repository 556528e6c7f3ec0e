import { isObject, type Json, type JsonObject } from '../json.ts';
import { showValue } from '../values/show.ts';
import { type Draft, inWords, log, tell, utter } from './draft.ts';
import { endRequest, openRequest } from './experts.ts';
import { shownAnswer } from './fields.ts';
import type { HandOff, Task } from './state.ts';
import { unwind } from './tasks.ts';

/** What a person needs to know of the conversation so far, in words and as data. */
export function briefing(draft: Draft, focus?: Task): Pick<HandOff, 'summary' | 'context'> {
  const { state } = draft;
  const task = focus?.role === 'request' ? focus : state.tasks.findLast((each) => each.role === 'request');
  const answered = task?.answers ?? [];
  const deeds = (task ?? state.finished)?.deeds ?? [];
  const identity =
    state.claim === null
      ? 'The customer is not identified, and not verified.'
      : `Customer ${state.claim} is ${state.verified ? 'verified' : 'claimed, but not verified'}.`;
  const given = answered.map(({ field, value }) => `${inWords(field.name)}: ${shownAnswer(draft, field, value)}`);
  const last = state.history.findLast((message) => message.from === 'customer')?.text;
  const lines = [
    identity,
    task && `Workflow: ${task.workflow}.`,
    given.length > 0 && `Answers: ${given.join('; ')}.`,
    deeds.length > 0 && `Done: ${deeds.map((deed) => deed.words).join('; ')}.`,
    last !== undefined && `Last message: ${showValue(last, draft.setting)}`,
  ];
  const context: JsonObject = {
    customerId: state.claim,
    verified: state.verified,
    workflow: task?.workflow ?? null,
    answers: Object.fromEntries(answered.map(({ field, value }) => [field.name, value])),
    writes: deeds.map((deed) => deed.tool),
    messages: state.history,
  };
  return { summary: lines.filter(Boolean).join('\n'), context };
}

/** Why a person takes over. `ended` is a task that has already run its `Finally`. */
export interface HandOffCause {
  readonly reason: string;
  readonly team?: string;
  readonly facts?: JsonObject;
  readonly ended?: Task;
  readonly wished?: boolean;
}

/** Decides to hand off. The request opens once every task has unwound. */
export function handOff(draft: Draft, { reason, team, facts, ended, wished }: HandOffCause): void {
  const { state, context } = draft;
  const earlier = typeof state.ending === 'object' ? state.ending : undefined;
  const brief = earlier ?? briefing(draft, ended);
  state.ending = {
    team: earlier?.team ?? team ?? context.defaultTeam,
    reason: earlier ? `${earlier.reason} ${reason}` : reason,
    summary: brief.summary,
    context: { ...brief.context, ...facts },
    wished: wished && !earlier,
  };
  state.offer = undefined;
  state.outbox = state.outbox.filter((utterance) => !utterance.asks);
  for (const task of state.tasks) if (task !== ended) unwind(draft, task, 'handed-off');
}

/** Opens the hand-off, or closes the conversation, now that no task is left. */
export function conclude(draft: Draft): void {
  const { state } = draft;
  const { ending } = state;
  state.ending = undefined;
  if (ending === 'close') close(draft, 'silence');
  else if (ending) {
    const { team, reason, summary, context, wished } = ending;
    state.handedOff = {
      request: openRequest(draft, { kind: 'hand-off', team, question: reason, type: 'text', summary, context }),
      wished,
    };
    tell(draft, 'handedOff');
  }
}

function close(draft: Draft, reason: 'silence' | 'expert'): void {
  Object.assign(draft.state, { closed: true, verified: false, offer: undefined, finished: undefined });
  log(draft, 'conversation.closed', { reason });
}

/** Passes a person's own words to the customer. From then on Heddle stays silent. */
export function personWrites(draft: Draft, request: string, text: string, by: string): void {
  if (draft.state.handedOff?.request !== request) return;
  draft.state.handedOff = { request, to: by };
  utter(draft, { text, from: `expert:${by}`, cleared: true });
}

/** Ends a hand-off. The answer is a last message, or `{ message?, close? }`; without `close` Heddle takes over again. */
export function handBack(draft: Draft, answer: Json, by: string): void {
  const message = isObject(answer) ? answer.message : answer;
  if (typeof message === 'string') utter(draft, { text: message, from: `expert:${by}`, cleared: true });
  draft.state.handedOff = undefined;
  if (isObject(answer) && answer.close === true) {
    tell(draft, 'closedByPerson');
    close(draft, 'expert');
  } else tell(draft, 'anythingElse');
}

/** Takes a hand-off back at the customer's wish. */
export function withdrawHandOff(draft: Draft, request: string): void {
  endRequest(draft, request, 'withdrawn');
  draft.state.handedOff = undefined;
  tell(draft, 'handOffWithdrawn');
}
