import { isPhrase } from '../../language/phrases.ts';
import type { Choice, Doubt, Field } from '../../values/field.ts';
import { inWords } from '../../words.ts';
import type { Draft } from '../draft.ts';
import { fieldsAsked, focusOn, type Question, type QuestionOf } from '../question.ts';
import { frontTask, openQuestion, type State } from '../state.ts';
import { lines, phrase, tell, utter } from './outbox.ts';
import { questionFor } from './showing.ts';

/** A list of up to `whole` options is shown at once, and a longer one a `page` at a time. */
const OPTIONS = { whole: 12, page: 10 };

type Fielded = QuestionOf<'ask' | 'correction' | 'offer'>;

/** The options that are shown first. */
export function firstPage(choices: readonly Choice[]): readonly Choice[] {
  return choices.length > OPTIONS.whole ? choices.slice(0, OPTIONS.page) : choices;
}

function numbered(choices: readonly Choice[], from = 0): string {
  return choices.map(({ label }, index) => `${from + index + 1}. ${label.replace(/\s+/g, ' ')}`).join('\n');
}

function withRest(draft: Draft, shown: string, left: number): string {
  return lines(shown, left > 0 && phrase(draft, 'moreOptions', { count: String(left) }));
}

/** Lists some of a field's options, and remembers them: a number then means one of these lines. */
export function listOptions(draft: Draft, question: Fielded, field: Field, options: readonly Choice[]): string {
  const listed = firstPage(options);
  focusOn(question, { ...field, listed });
  return withRest(draft, numbered(listed), options.length - listed.length);
}

/** Has the next page of a long list shown. The numbers run on, so that the earlier lines keep theirs. */
export function showMore(draft: Draft, question: Fielded, field: Field): void {
  const { choices = [], listed = [] } = field;
  const seen = new Set(listed.map(({ label }) => label));
  const rest = choices.filter(({ label }) => !seen.has(label));
  const page = firstPage(rest);
  focusOn(question, { ...field, listed: [...listed, ...page] });
  question.due = true;
  question.narrower =
    page.length > 0
      ? withRest(draft, numbered(page, listed.length), rest.length - page.length)
      : phrase(draft, 'allOptions');
}

/** Has a question put more narrowly, to settle a doubt about one of its fields. */
export function narrow(draft: Draft, question: Fielded, field: Field, doubt: Doubt): void {
  const doubted = { ...field, partial: doubt.partial };
  focusOn(question, doubted);
  question.due = true;
  if (doubt.reason === 'ambiguous')
    question.narrower = lines(phrase(draft, 'whichOne'), listOptions(draft, question, doubted, doubt.options));
  else if (doubt.reason === 'other-currency')
    question.narrower = phrase(draft, 'otherCurrency', { currency: draft.state.currency });
  else {
    const parts = doubt.missing.map((part) => {
      const name = `part.${part}`;
      return isPhrase(name) ? phrase(draft, name) : inWords(part);
    });
    question.narrower = phrase(draft, 'incomplete', { parts: new Intl.ListFormat(draft.state.locale).format(parts) });
  }
}

/** Has a question said again in full. A confirmation that was set aside needs a new yes. */
export function askAfresh(question: Question | undefined): void {
  if (question) question.due = true;
  if (question?.kind === 'confirm') question.shownAt = undefined;
}

/** The open question, if this turn's message was written before it could be seen. */
export function crossedQuestion(state: State): Question | undefined {
  const question = openQuestion(state);
  // A confirmation that needs a new yes has to be shown again in full.
  if (question?.kind === 'confirm' && question.shownAt === undefined) return undefined;
  return (state.turn?.heard?.seen ?? Infinity) < (question?.saidAt ?? 0) ? question : undefined;
}

/** A question's own words, without its options. */
export function wordsOf(draft: Draft, question: Question): string {
  if (question.kind === 'confirm') return lines(question.above, question.text);
  return 'text' in question ? question.text : questionFor(draft, question.fields[0]);
}

/** The options under a question, unless its words name them all. Lines that were numbered before may mean others now. */
function optionsUnder(draft: Draft, question: Question, text: string): string | undefined {
  const [field, another] = fieldsAsked(question);
  if (!field || !('fields' in question)) return undefined;
  if (!field.choices || (another && text !== field.question)) {
    if (field.listed) focusOn(question, { ...field, listed: undefined });
    return undefined;
  }
  const words = text.toLowerCase();
  const named =
    field.choices.length <= OPTIONS.whole && field.choices.every(({ label }) => words.includes(label.toLowerCase()));
  const options = listOptions(draft, question, { ...field, partial: undefined }, field.choices);
  return named ? undefined : options;
}

/** Says the open question, if it is due. `mayReword` tells whether a model may put a workflow's `Ask` in its own words. */
export function prompt(draft: Draft, mayReword: () => boolean): void {
  const { state } = draft;
  const question = openQuestion(state);
  if (!question?.due) return;
  // Once another question has been put, a yes no longer answers a confirmation behind it.
  for (const other of state.questions) if (other !== question && other.kind === 'confirm') other.shownAt = undefined;
  const { lead, narrower } = question;
  question.due = false;
  question.lead = undefined;
  question.narrower = undefined;
  if (narrower !== undefined) utter(draft, { text: lines(lead, narrower), asks: true });
  else if (lead === undefined && crossedQuestion(state)) tell(draft, 'crossed');
  else {
    const text = wordsOf(draft, question);
    const loose = question.kind === 'ask' && lead === undefined && frontTask(state) !== undefined && mayReword();
    utter(draft, { text: lines(lead, text), options: optionsUnder(draft, question, text), loose, asks: true });
  }
}
