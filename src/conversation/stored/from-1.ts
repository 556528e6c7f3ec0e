import type { Field } from '../../values/field.ts';
import type { Context } from '../context.ts';
import { type Draft, draftOf } from '../draft.ts';
import type { Effect } from '../effects.ts';
import type { ConversationEvent } from '../events.ts';
import type { Question, Telling } from '../question.ts';
import { frontTask, type Identity, type Life, type State, type Written } from '../state.ts';
import { offerPerson, offerStartOver, offerToResume, offerWorkflows } from '../tasks/offers.ts';
import type { State1, Task1 } from './format-1.ts';
import { answerFrom, taskFrom } from './tasks-1.ts';

function identityFrom({ claim, introduced, verified, frozen, codeAbroad: codeSent }: State1): Identity {
  if (verified) return { status: 'verified', claim };
  return frozen ? { status: 'lapsed', claim, codeSent } : { status: 'unproved', claim, introduced, codeSent };
}

function lifeFrom({ closed, handedOff, ending }: State1): Life {
  if (closed) return { status: 'closed' };
  if (handedOff) return { status: 'handed-off', ...handedOff };
  if (ending === 'close') return { status: 'closing' };
  return ending ? { status: 'handing-off', handOff: ending } : { status: 'open' };
}

function effectFrom({ pending }: State1): Effect | undefined {
  if (pending?.type === 'understand') return { type: 'understand', text: pending.text, purpose: 'message' };
  if (pending?.type !== 'call') return pending;
  const { call, again, recheck } = pending;
  return recheck ? { type: 'reread', call, purpose: 'compare' } : { type: 'call', call, again };
}

function writtenFrom({ tasks, finished }: State1, events: readonly ConversationEvent[]): Written[] {
  const deeds = [...tasks.flatMap((task) => task.deeds), ...(finished?.deeds ?? [])];
  return events.flatMap(({ type, data }) => {
    if (type !== 'tool.called' || data.role !== 'request' || data.effect !== 'write' || data.status !== 'ok') return [];
    const { task, tool, args, result = null } = data;
    return [{ task, tool, args, result, words: deeds.findLast((deed) => deed.tool === tool)?.words }];
  });
}

const tellingOf = ({ due, narrower, saidAt }: Telling): Telling => ({ due, narrower, saidAt });

/** Format 1 did not keep the lines that it had numbered, but the messages have them. */
function withListed(field: Field, { history }: State1): Field {
  const { choices } = field;
  if (!choices) return field;
  const lists = history.flatMap(({ from, text }) => {
    const labels = from === 'heddle' ? [...text.matchAll(/^\d+\. (.*)$/gm)].map(([, label]) => label) : [];
    const listed = labels.flatMap((label) => choices.find((choice) => choice.label === label) ?? []);
    return listed.length > 0 ? [listed] : [];
  });
  // A long list was cut short in the history, and was shown whole.
  const last = lists.at(-1) ?? choices;
  return { ...field, listed: last.every((choice, index) => choice.label === choices[index]?.label) ? choices : last };
}

function questionsFrom(state: State1, { id: task, wait, fixing, answers, consents, frames }: Task1): Question[] {
  const questions: Question[] = [];
  if (wait?.kind === 'question')
    questions.push({
      ...tellingOf(wait),
      kind: 'ask',
      task,
      text: wait.text,
      fields: wait.fields.map((field) => withListed(field, state)),
    });
  if (wait?.kind === 'reply') questions.push({ ...tellingOf(wait), kind: 'reply', task, text: wait.text });
  if (wait?.kind === 'confirm') {
    const { text, shownAt, again, line, frame = frames.at(-1)?.id } = wait;
    const agreement = consents.find((consent) => consent.frame === frame && consent.line === line)?.serial;
    const purpose = again ? ({ type: 'renewal', agreement } as const) : ({ type: 'step' } as const);
    questions.push({ ...tellingOf(wait), kind: 'confirm', task, purpose, text, shownAt, shows: [], confirms: [] });
  }
  const answer = answers.find(({ field }) => field.name === fixing?.field.name)?.serial;
  if (fixing && answer !== undefined)
    questions.push({
      ...tellingOf(fixing),
      kind: 'correction',
      task,
      answer,
      lost: fixing.lostSecret,
      fields: [withListed(fixing.field, state)],
    });
  return questions;
}

function addOffer(draft: Draft, old: State1): void {
  const { offer } = old;
  const task = frontTask(draft.state);
  if (!offer) return;
  if (offer.kind === 'choose') offerWorkflows(draft, offer.workflows, offer.request);
  else if (offer.kind === 'person') offerPerson(draft);
  else if (offer.kind === 'start-over') offerStartOver(draft);
  else if (task) offerToResume(draft, task);
  const question = draft.state.questions.at(-1);
  if (question?.kind !== 'offer') return;
  const [field] = question.fields;
  Object.assign(question, tellingOf(offer), { fields: [{ ...field, listed: field.choices }] });
}

/** A conversation that was stored in format 1, as it is kept today. Its log has what that format left out. */
export function fromFormat1(old: State1, context: Context, events: readonly ConversationEvent[]): State {
  const {
    id,
    parent,
    locale,
    timeZone,
    currency,
    sequence,
    serial,
    misses,
    effort,
    turn,
    outbox,
    latest,
    history,
    quietSince,
    nudged,
  } = old;
  const written = writtenFrom(old, events);
  const finishedTask = written.findLast((write) => !old.tasks.some((task) => task.id === write.task))?.task;
  const state: State = {
    ...{
      id,
      parent,
      locale,
      timeZone,
      currency,
      sequence,
      serial,
      misses,
      effort,
      turn,
      outbox,
      latest,
      history,
      quietSince,
      nudged,
    },
    identity: identityFrom(old),
    life: lifeFrom(old),
    tasks: old.tasks.map((task) =>
      taskFrom(context, { locale, timeZone, currency, now: quietSince }, task, serial, events),
    ),
    questions: old.tasks.flatMap((task) => questionsFrom(old, task)),
    written,
    writesStarted: old.writes,
    finished:
      old.finished && finishedTask !== undefined
        ? { task: finishedTask, answers: old.finished.answers.map(answerFrom) }
        : undefined,
    pending: effectFrom(old),
    deferred: old.deferred.map(({ key, text, at, seen }) => ({ key, text, at, seen })),
  };
  const draft = draftOf(state, context, quietSince);
  addOffer(draft, old);
  return { ...state, questions: draft.state.questions };
}
