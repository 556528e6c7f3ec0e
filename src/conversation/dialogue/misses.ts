import type { Draft } from '../draft.ts';
import { fieldsAsked, type Question } from '../question.ts';
import { lines, phrase } from '../speech/outbox.ts';
import { listOptions } from '../speech/prompt.ts';
import { hintFor, questionFor } from '../speech/showing.ts';
import { offerPerson } from '../tasks/offers.ts';

/** Unusable messages in a row after which a person is offered. */
export const MAX_MISSES = 3;

const LONG_CONFIRMATION = 200;

/** Counts an unusable message. Returns true when that was one too many, and a person is offered. */
export function countMiss(draft: Draft, lead?: string): boolean {
  const { state } = draft;
  if (++state.misses < MAX_MISSES) return false;
  state.misses = 0;
  offerPerson(draft, lead);
  return true;
}

/** Answers a message that was not understood with one message, narrower than the last. */
export function askMoreNarrowly(draft: Draft, question: Question): void {
  const sorry = phrase(draft, 'notUnderstood');
  const [field, another] = fieldsAsked(question);
  question.due = true;
  if (countMiss(draft, sorry)) return;
  if (!field || !('fields' in question)) {
    // A long confirmation that has just been shown is not worth reading twice.
    const isFresh = question.kind === 'confirm' && question.shownAt !== undefined && draft.state.misses === 1;
    if (isFresh && question.text.length > LONG_CONFIRMATION)
      question.narrower = `${phrase(draft, 'plainYesOrNo')} ${phrase(draft, 'asAbove')}`;
    else question.lead = phrase(draft, 'plainYesOrNo');
    return;
  }
  const hint = hintFor(draft, field);
  const asked = questionFor(draft, field);
  if (question.kind === 'ask') question.text = asked;
  // A hint is enough under the question that it is about. After a question for several things, it needs its own.
  const words = [sorry, (another || !hint || question.saidAt === undefined) && asked, hint].filter(Boolean).join(' ');
  const listed =
    field.listed && field.choices && field.listed[0]?.label !== field.choices[0]?.label ? field.listed : field.choices;
  question.narrower = lines(words, listed && listOptions(draft, question, field, listed));
}
