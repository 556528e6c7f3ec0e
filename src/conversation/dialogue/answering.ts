import { type Json, sameJson } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import type { Draft } from '../draft.ts';
import { StepFailure } from '../engine/failure.ts';
import { isOffered } from '../engine/fields.ts';
import { fieldsAsked, type QuestionOf } from '../question.ts';
import { phrase, tell } from '../speech/outbox.ts';
import { askAfresh, crossedQuestion, narrow, showMore } from '../speech/prompt.ts';
import { questionFor } from '../speech/showing.ts';
import { questionOf } from '../state.ts';
import { type Certainty, currentAnswers, earlierRounds, frameOf, nameInRound, type Task } from '../task.ts';
import { accept, askAt, askTheRest } from '../tasks/asking.ts';
import { keepEarly } from '../tasks/early-values.ts';
import { canComeEarly, isInLoop, keepRemark } from '../tasks/early-words.ts';
import { offerStartOver } from '../tasks/offers.ts';
import { closeQuestion } from '../tasks/stack.ts';
import type { Command, Understanding } from '../understanding.ts';
import { takeConsent } from './consent.ts';
import { askWhichField, type Correction, correct, keepAnswer, reopen, takeRetyped } from './corrections.ts';
import { addFollowUp } from './requests.ts';
import { fieldsAhead } from './situation.ts';
import { canStartOver } from './start-over.ts';

/** What a message did for the task: moved it on, was an attempt that came to nothing, or had nothing for it. */
export type Use = 'used' | 'refused' | 'nothing';

type Ask = QuestionOf<'ask'>;

/** Consent counts only beside these. Anything else may be a condition or a second thought. */
const BESIDE_CONSENT = new Set<Command['type']>([
  'consent',
  'small-talk',
  'start',
  'choose',
  'question',
  'answer',
  'remark',
  'pick',
  'postpone',
]);

function valuesFor(commands: readonly Command[], name: string): Json[] {
  return commands.flatMap((command) => (command.type === 'answer' && command.name === name ? [command.value] : []));
}

/** The customer cannot give a value. Another field may do instead, or the workflow may have a way to go on without it. */
function withoutValue(draft: Draft, task: Task, question: Ask, field: Field): Use {
  const { until, onFailure } = askAt(draft, frameOf(task));
  const [next, ...others] = question.fields.filter((each) => each !== field);
  if (until && next && draft.state.misses < question.fields.length - 1) {
    question.fields = [next, ...others, field];
    question.text = questionFor(draft, next);
    question.saidAt = undefined;
  } else if (onFailure) throw new StepFailure('not-given', `The customer could not give \`${field.name}\`.`);
  else if (field.type === 'code' && canStartOver(draft, task)) offerStartOver(draft);
  else question.lead = phrase(draft, 'needed');
  return 'refused';
}

/** Takes the values for one field. Where it wants one option and gets several, each of the others gets a turn of its own. */
function answerField(
  draft: Draft,
  task: Task,
  question: Ask,
  field: Field,
  [value = null, ...others]: readonly Json[],
  certainty: Certainty,
  source: 'asked' | 'early',
): Use {
  const { name, choices = [] } = field;
  const more = field.type === 'one of' ? others.filter((other) => isOffered(field, other)) : [];
  const looping = more.length > 0 && isInLoop(draft, task);
  // Only the first choice of a task says what the task is about. Later, several options are a doubt.
  if (
    more.length > 0 &&
    !looping &&
    (task.role === 'verify' || task.answers.some((answer) => answer.field.choices) || task.lastWrite !== undefined)
  ) {
    const options = choices.filter((choice) =>
      [value, ...more].some((each) => isOffered({ ...field, choices: [choice] }, each)),
    );
    narrow(draft, question, field, { reason: 'ambiguous', options });
    return 'refused';
  }
  if (!accept(draft, task, question, { name, value, certainty }, source)) return 'refused';
  if (looping)
    keepEarly(
      task,
      more.map((other) => [name, other]),
    );
  else for (const other of more.toReversed()) addFollowUp(draft, task, name, other);
  return 'used';
}

/** Applies what a message has for the fields of a workflow's `Ask`. */
export function answerAsk(
  draft: Draft,
  task: Task,
  question: Ask,
  commands: readonly Command[],
  certainty: Certainty,
  source: 'asked' | 'early',
): Use[] {
  const answered = question.fields.flatMap((field) => {
    const values = valuesFor(commands, field.name);
    return values.length > 0 ? answerField(draft, task, question, field, values, certainty, source) : [];
  });
  const others = commands.flatMap((command): Use[] => {
    const field = 'name' in command ? question.fields.find(({ name }) => name === command.name) : undefined;
    if (!field) return [];
    if (command.type === 'none')
      throw new StepFailure('none-chosen', `The customer chose none of the options for \`${field.name}\`.`);
    // Beside another value, "I don't have that" only explains why it is given.
    if (command.type === 'lacks') return answered.includes('used') ? [] : [withoutValue(draft, task, question, field)];
    if (command.type === 'doubt') narrow(draft, question, field, command.doubt);
    else if (command.type === 'not-offered') question.lead = phrase(draft, 'notOffered');
    else return [];
    return [command.type === 'doubt' && command.doubt.reason === 'incomplete' ? 'used' : 'refused'];
  });
  return [...answered, ...others];
}

/** Applies what a message has for the task's earlier answers. */
function changeAnswers(
  draft: Draft,
  task: Task,
  commands: readonly Command[],
  certainty: Certainty,
  before: Task['answers'],
): Use[] {
  const open = questionOf(draft.state, task);
  const fixing = open?.kind === 'correction' ? open : undefined;
  const fixed = fixing && task.answers.find(({ serial }) => serial === fixing.answer);
  const rounds = earlierRounds(task);
  const named = (name: string) =>
    fixed?.field.name === name
      ? fixed
      : (before.find(({ field }) => field.name === name) ?? rounds.find(({ field }) => nameInRound(field) === name));
  const corrections = commands.flatMap((command): Correction[] => {
    if (command.type !== 'correct' && (command.type !== 'answer' || command.name !== fixed?.field.name)) return [];
    const answer = named(command.name);
    return answer ? [{ answer, value: command.value }] : [];
  });
  const retyped = corrections.find(({ answer }) => fixing?.lost && answer === fixed);
  if (fixing && retyped) return [takeRetyped(draft, task, fixing, retyped) ? 'used' : 'refused'];
  const uses: Use[] = corrections.length > 0 ? [correct(draft, task, corrections, certainty) ? 'used' : 'refused'] : [];
  const standing = (name: string) => task.answers.find(({ serial }) => serial === named(name)?.serial);

  for (const command of commands) {
    const answer = 'name' in command ? standing(command.name) : undefined;
    const previous = before
      .filter(({ serial, field }) => serial < (fixed?.serial ?? Infinity) && canComeEarly(field))
      .at(-1);
    if (command.type === 'keep' && fixing && !fixing.lost) keepAnswer(draft, task, fixing);
    else if (command.type === 'back' && previous && uses.length === 0) {
      if (fixing && !fixing.lost) closeQuestion(draft, fixing);
      reopen(draft, task, previous);
    } else if (command.type === 'which-field') {
      const options = command.options.flatMap(({ name, value }) => {
        const option = standing(name);
        return option ? [{ answer: option, value }] : [];
      });
      if (options.length === 0) continue;
      askWhichField(draft, task, options);
    } else if (answer && command.type === 'reopen') reopen(draft, task, answer);
    else if (answer && command.type === 'doubt') reopen(draft, task, answer, { doubt: command.doubt });
    else if (answer && (command.type === 'not-offered' || command.type === 'none'))
      reopen(draft, task, answer, { lead: phrase(draft, 'notOffered') });
    else continue;
    uses.push('used');
  }
  return uses;
}

/** Keeps what a message says of questions that are still to come. Returns whether it says anything. */
export function keepForLater(draft: Draft, task: Task, commands: readonly Command[]): boolean {
  const remarks = commands.filter((command) => command.type === 'remark');
  for (const remark of remarks) keepRemark(task, remark);
  const picks = commands.flatMap((command) => (command.type === 'pick' ? [[command.name, command.ids] as const] : []));
  keepEarly(task, picks, true);
  const asked = fieldsAsked(questionOf(draft.state, task));
  const values = commands.flatMap((command) =>
    command.type === 'answer' && !asked.some(({ name }) => name === command.name)
      ? [[command.name, command.value] as const]
      : [],
  );
  const ahead = values.length > 0 ? fieldsAhead(draft.state, draft.context, task).filter(canComeEarly) : [];
  // A later round of a loop has the fields of this one.
  const early = values.filter(([name]) => name.includes('#') || ahead.some((field) => field.name === name));
  keepEarly(task, early);
  return early.length + remarks.length + picks.length > 0;
}

/** Goes on from an `Ask` that has been given something: to its next field, or to the next step. */
export function afterAnswers(draft: Draft, task: Task, question: Ask, fieldsBefore: number): void {
  if (questionOf(draft.state, task) !== question) return;
  if (question.fields.length === fieldsBefore) question.due = true;
  else askTheRest(draft, task, question);
}

/** Applies the answers, corrections and consent in a message to the task in front. */
export function answerTask(draft: Draft, task: Task, { reader, commands }: Understanding): Use {
  const { state } = draft;
  const question = questionOf(state, task);
  // A message that was written before its question could be seen may have meant another.
  const certainty = reader === 'exact' && !crossedQuestion(state) ? 'sure' : 'guessed';
  const before = currentAnswers(task).filter(
    ({ field }) => question?.kind !== 'ask' || !question.fields.some(({ name }) => name === field.name),
  );
  const noted = keepForLater(draft, task, commands);
  const fieldsBefore = fieldsAsked(question).length;
  const answers = question?.kind === 'ask' ? answerAsk(draft, task, question, commands, certainty, 'asked') : [];
  const uses = [...answers, ...changeAnswers(draft, task, commands, certainty, before)];
  if (question?.kind === 'ask' && answers.length > 0) afterAnswers(draft, task, question, fieldsBefore);
  if (uses.length > 0) return uses.includes('used') ? 'used' : 'refused';

  const consent = commands.find((command) => command.type === 'consent');
  const listed = fieldsAsked(question).find((field) => field.listed);
  if (
    question?.kind === 'confirm' &&
    consent &&
    (!consent.granted || commands.every(({ type }) => BESIDE_CONSENT.has(type)))
  )
    takeConsent(draft, task, question, consent.granted);
  else if (question && 'fields' in question && listed && commands.some(({ type }) => type === 'more'))
    showMore(draft, question, listed);
  else if (noted && !consent) {
    tell(draft, 'noted');
    askAfresh(question);
  } else return 'nothing';
  return 'used';
}

/** Applies what the customer had said earlier to the question that has now been reached. */
export function answerFromEarlier(draft: Draft, task: Task, { reader, commands }: Understanding): void {
  const question = questionOf(draft.state, task);
  if (question?.kind !== 'ask') return;
  // "None of these" ends a step, so a guess at it counts only where the workflow has a way to go on.
  const { onFailure } = askAt(draft, frameOf(task));
  const usable = commands.map(
    (command): Command => (command.type === 'none' && !onFailure ? { ...command, type: 'not-offered' } : command),
  );
  // The local reader no longer sees the field that a value went to, and would give it to the next one of its type.
  const isUsed = (command: Command) =>
    reader === 'local' && command.type === 'answer' && task.answers.some(({ value }) => sameJson(value, command.value));
  if (task.role === 'request')
    keepForLater(
      draft,
      task,
      usable.filter((command) => !isUsed(command)),
    );
  const fieldsBefore = question.fields.length;
  answerAsk(draft, task, question, usable, 'guessed', 'early');
  afterAnswers(draft, task, question, fieldsBefore);
  if (question.narrower === undefined) return;
  // Nobody has been asked yet, so the workflow's own words ask for what is left in doubt.
  const [field] = question.fields;
  if (field?.listed)
    question.narrower = question.narrower.replace(phrase(draft, 'whichOne'), () => questionFor(draft, field));
  else question.lead ??= question.text;
}
