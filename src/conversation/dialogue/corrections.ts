import { isList, isObject, type Json, sameJson } from '../../json.ts';
import type { Doubt } from '../../values/field.ts';
import { optionsPicked } from '../../values/options.ts';
import { showAnswer } from '../../values/show.ts';
import { capitalised, inWords } from '../../words.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import { type Draft, log } from '../draft.ts';
import { applyAnswer, keptForLater } from '../engine/checkpoints.ts';
import { isOffered } from '../engine/fields.ts';
import { claim } from '../engine/identity.ts';
import { fieldsAsked, type QuestionOf } from '../question.ts';
import { lines, phrase, tell, tellWritten, utter } from '../speech/outbox.ts';
import { askAfresh, narrow } from '../speech/prompt.ts';
import { inFewWords } from '../speech/showing.ts';
import { questionOf } from '../state.ts';
import { type Answer, type Certainty, currentAnswers, frameOf, type Task } from '../task.ts';
import { askAt, askTheRest, refusalAt } from '../tasks/asking.ts';
import { canComeEarly } from '../tasks/early-words.ts';
import { offer, offerPerson } from '../tasks/offers.ts';
import { retype } from '../tasks/secrets.ts';
import { closeQuestion, rewind } from '../tasks/stack.ts';
import { putInDoubt } from './doubts.ts';
import { canStartOver, startOver } from './start-over.ts';

/** A new value for an earlier answer. */
export type Correction = { readonly answer: Answer; readonly value: Json };

/** A correction has come after the write that used the value: says what was done, and offers a person. */
export function tooLate(draft: Draft, task: string): void {
  tell(draft, 'tooLate');
  tellWritten(draft, task);
  offerPerson(draft);
}

/** Whether an answer can still be changed. */
export function canChange(draft: Draft, task: Task, { rewindTo }: Answer): boolean {
  return rewindTo !== 'final' || canStartOver(draft, task);
}

function closeCorrectionOf(draft: Draft, { serial }: Answer): void {
  for (const question of draft.state.questions)
    if (question.kind === 'correction' && question.answer === serial) closeQuestion(draft, question);
}

/** Asks for an earlier answer again. Its value stands until a valid one replaces it. */
export function reopen(
  draft: Draft,
  task: Task,
  answer: Answer,
  { doubt, lead }: { doubt?: Doubt; lead?: string } = {},
): void {
  putInDoubt(task);
  const open = questionOf(draft.state, task);
  const lost = open?.kind === 'correction' && open.answer === answer.serial && open.lost;
  if (!lost && !canChange(draft, task, answer)) {
    tooLate(draft, task.id);
    return;
  }
  closeCorrectionOf(draft, answer);
  const question: QuestionOf<'correction'> = {
    kind: 'correction',
    task: task.id,
    answer: answer.serial,
    lost,
    fields: [answer.field],
    lead,
    due: true,
  };
  draft.state.questions.push(question);
  if (doubt) narrow(draft, question, answer.field, doubt);
}

/** Drops the correction in progress, and goes back to the question behind it. */
export function keepAnswer(draft: Draft, task: Task, question: QuestionOf<'correction'>): void {
  closeQuestion(draft, question);
  tell(draft, 'keeping');
  askAfresh(questionOf(draft.state, task));
}

/** Asks which of several answers a new value is for. */
export function askWhichField(draft: Draft, task: Task, options: readonly Correction[]): void {
  putInDoubt(task);
  const choices = options.map(({ answer: { field, value } }) => ({
    label: `${capitalised(inWords(field.name))} (${showAnswer(field, value, draft.setting)})`,
    value: field.name,
  }));
  const values = Object.fromEntries(options.map(({ answer, value }) => [answer.field.name, value]));
  offer(
    draft,
    { type: 'field', values },
    { name: 'field', type: 'one of', choices, question: phrase(draft, 'whichField') },
  );
}

/** Why a correction is refused, given the others of its message: two values that must differ can be swapped. */
function refusalOf(
  draft: Draft,
  task: Task,
  { answer, value }: Correction,
  all: readonly Correction[],
): string | undefined {
  const frames = task.checkpoints[Number(answer.rewindTo)] ?? task.frames;
  const frame = frames.find((each) => each.id === answer.frame);
  if (!isOffered(answer.field, value)) return phrase(draft, 'refused');
  // Its workflow has ended, so its rules are applied when it is asked again.
  if (!frame) return undefined;
  const beside = all.filter((other) => other.answer.frame === answer.frame);
  const values = Object.fromEntries(beside.map((other) => [other.answer.field.name, other.value]));
  const asking = draft.state.questions.find((question) => question.task === task.id && question.kind === 'ask');
  try {
    return refusalAt(
      draft,
      askAt(draft, answer),
      frame,
      values,
      fieldsAsked(asking).map(({ name }) => name),
    );
  } catch (error) {
    // The step that has the rule is over, so it cannot fail now. The value cannot be shown to be valid either.
    if (error instanceof ExpressionError) return phrase(draft, 'refused');
    throw error;
  }
}

/** Takes the task back to the first step that read any of the changed answers. */
function goBack(draft: Draft, task: Task, changed: readonly Answer[]): void {
  const reason = `${changed.map(({ field }) => `\`${field.name}\``).join(' and ')} was corrected`;
  if (changed.some(({ rewindTo }) => rewindTo === 'final')) {
    const stands = currentAnswers(task).filter(({ field }) => canComeEarly(field) && field.type !== 'yes/no');
    startOver(draft, task, stands.map(keptForLater), reason);
    return;
  }
  const first = Math.min(...changed.map(({ rewindTo }) => (typeof rewindTo === 'number' ? rewindTo : Infinity)));
  if (first === Infinity) {
    for (const answer of changed) applyAnswer(task, answer);
    const question = questionOf(draft.state, task);
    const { id, line } = frameOf(task);
    if (question?.kind === 'ask' && changed.some((answer) => answer.frame === id && answer.line === line))
      askTheRest(draft, task, question);
    else askAfresh(question);
    return;
  }
  rewind(draft, task, first, reason);
  const { id, line } = frameOf(task);
  // Back at a question itself, whose `until` may now want more, what was given for it stands. So does a value that was
  // corrected in the same breath, however its question is worded next time.
  const again = task.answers.filter(
    (answer) => answer.frame === id && answer.line === line && changed.some((each) => each.line === line),
  );
  const undone = changed.filter(({ serial, about }) => serial > first && !about);
  task.answers = task.answers.filter((answer) => !again.includes(answer));
  task.early = [
    ...undone.map(({ field, value, certainty }) => ({ name: field.name, value, certainty })),
    ...task.early,
    ...again.map(keptForLater),
  ];
}

/** Names the new values. A list of records gets a line for each, since their labels have commas of their own. */
function tellCorrected(draft: Draft, changes: readonly Correction[]): void {
  const isRecords = ({ answer, value }: Correction) =>
    answer.field.type === 'some of' && isList(value) && value.some(isObject);
  const shown = changes.flatMap((each) =>
    isRecords(each) ? [] : inFewWords(draft, { ...each.answer, value: each.value }),
  );
  if (shown.length > 0) tell(draft, 'corrected', { value: new Intl.ListFormat(draft.state.locale).format(shown) });
  for (const { answer, value } of changes.filter(isRecords)) {
    const items = optionsPicked(answer.field, value).map(({ label }) => `- ${label.replace(/\s+/g, ' ')}`);
    utter(draft, { text: lines(phrase(draft, 'correctedList'), ...items) });
  }
}

/** Changes earlier answers, all or none. Returns whether they were taken. */
export function correct(draft: Draft, task: Task, corrections: readonly Correction[], certainty: Certainty): boolean {
  const { state, context } = draft;
  const changes = corrections.filter(({ answer, value }) => !sameJson(answer.value, value));
  if (changes.some(({ answer }) => !canChange(draft, task, answer))) {
    putInDoubt(task);
    for (const { answer } of corrections) closeCorrectionOf(draft, answer);
    tooLate(draft, task.id);
    return true;
  }
  for (const change of changes) {
    const lead = refusalOf(draft, task, change, changes);
    if (lead === undefined) continue;
    const others = changes.filter((other) => other !== change && refusalOf(draft, task, other, [other]) === undefined);
    if (others.length > 0) correct(draft, task, others, certainty);
    if (task.answers.some(({ serial }) => serial === change.answer.serial))
      reopen(draft, task, change.answer, { lead });
    else utter(draft, { text: lead });
    return false;
  }
  for (const { answer } of corrections) closeCorrectionOf(draft, answer);
  task.answers = task.answers.map((answer) => {
    const correction = corrections.find((each) => each.answer.serial === answer.serial);
    const isNews = correction && (changes.includes(correction) || certainty === 'sure');
    return isNews ? { ...answer, value: correction.value, certainty } : answer;
  });
  if (changes.length === 0) {
    askAfresh(questionOf(state, task));
    return true;
  }
  for (const {
    answer: { field, hash, line },
    value,
  } of changes) {
    if (field.name === 'customer_id') claim(draft, task, value);
    const at = { task: task.id, workflow: context.workflows.pinned(hash).name, line };
    log(draft, 'answer', {
      ...at,
      name: field.name,
      value,
      source: 'corrected',
      ...(certainty === 'guessed' && { guessed: true }),
    });
  }
  tellCorrected(draft, changes);
  goBack(
    draft,
    task,
    task.answers.filter(({ serial }) => changes.some(({ answer }) => answer.serial === serial)),
  );
  // What the rewind has not undone was agreed to before the customer thought again.
  task.inDoubt = task.agreements.some(({ standing }) => standing !== 'spent') || undefined;
  if (task.wait?.kind === 'write') task.inDoubt = true;
  return true;
}

/** Takes a secret that was lost and has been typed again. Returns whether its rules allow it. */
export function takeRetyped(
  draft: Draft,
  task: Task,
  question: QuestionOf<'correction'>,
  correction: Correction,
): boolean {
  const lead = refusalOf(draft, task, correction, [correction]);
  if (lead !== undefined) {
    question.lead = lead;
    question.due = true;
    return false;
  }
  closeQuestion(draft, question);
  retype(task, correction.answer, String(correction.value));
  askAfresh(questionOf(draft.state, task));
  return true;
}
