import { type JsonObject, own } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import type { Field } from '../../values/field.ts';
import { optionsPicked } from '../../values/options.ts';
import { holds, render } from '../../workflow/evaluate.ts';
import type { Expression } from '../../workflow/expression.ts';
import type { Asked, StepOf } from '../../workflow/tree.ts';
import { expressionsOf } from '../../workflow/walk.ts';
import { type Draft, log, nextSerial, nodeAt, placeOf, scopeOf } from '../draft.ts';
import { markRead } from '../engine/checkpoints.ts';
import { fieldOf, inWorkflow, isOffered, refusalOf } from '../engine/fields.ts';
import { bind, moveOn } from '../engine/frames.ts';
import { countRound, currentRound } from '../engine/rounds.ts';
import type { QuestionOf } from '../question.ts';
import { lines } from '../speech/outbox.ts';
import { questionFor } from '../speech/showing.ts';
import { openTurn } from '../speech/turns.ts';
import { type Answer, type EarlyValue, type Frame, frameOf, nameInRound, type Task } from '../task.ts';
import { sourcesOf, variablesRead } from '../writes/sources.ts';
import { takeEarly } from './early-values.ts';
import { closeQuestion } from './stack.ts';

type Ask = StepOf<'ask'>;
type Question = QuestionOf<'ask'>;

/** How many rounds of a `For each` keep the options that were not chosen, for a correction. */
const ROUNDS_KEPT = 20;

function mentions(expression: Expression, names: readonly string[]): boolean {
  return variablesRead(expression).some((name) => names.includes(name));
}

/** The `Ask` at a line. */
export function askAt(draft: Draft, place: { readonly hash: string; readonly line: number }): Ask {
  const { step } = nodeAt(draft.context, place);
  if (step.kind !== 'ask') throw new Error(`Line ${place.line} asks nothing.`);
  return step;
}

/**
 * Why a step's rules refuse these new values, if they do. A rule that compares two fields is applied once both are given,
 * whichever comes last.
 */
export function refusalAt(
  draft: Draft,
  step: Ask,
  frame: Frame,
  values: JsonObject,
  missing: readonly string[],
): string | undefined {
  const scope = scopeOf(draft, frame, values);
  const others = missing.filter((name) => !Object.hasOwn(values, name));
  for (const asked of step.fields) {
    if (!asked.where || others.includes(asked.name) || mentions(asked.where.condition, others)) continue;
    if ((own(scope.variables, asked.name) ?? null) === null) continue;
    const refusal = refusalOf(draft, asked, scope);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

function describe(draft: Draft, task: Task, step: Ask, asked: Asked, missing: readonly string[], text: string): Field {
  const others = missing.filter((name) => name !== asked.name);
  const premature =
    others.length > 0 &&
    expressionsOf({ ...step, text: [], until: undefined, fields: [{ ...asked, where: undefined }] }).some((each) =>
      mentions(each, others),
    );
  const plain = fieldOf(asked, premature ? undefined : scopeOf(draft, frameOf(task)), step.grouped ? undefined : text);
  const { round } = currentRound(draft.context, task) ?? {};
  const field: Field = round === undefined ? plain : { ...plain, round };
  // A caller may use the address that its child asks for.
  return task.frames.reduce((marked, { hash }) => inWorkflow(marked, draft.context.workflows.pinned(hash)), field);
}

/** A field without what one telling of its question has added. */
export function plainField({ partial: _, listed: __, ...field }: Field): Field {
  return field;
}

/** Has a guess named in the reply to this turn. A yes or a no shows in what comes next, and a secret is never shown. */
export function noteGuess(draft: Draft, { serial, field, value, certainty }: Answer): void {
  if (certainty !== 'guessed' || typeof value === 'boolean' || secretKindOf(field)) return;
  const turn = openTurn(draft);
  turn.guesses = [
    ...(turn.guesses ?? []).filter((guess) => nameInRound(guess.field) !== nameInRound(field)),
    { serial, field, value },
  ];
}

/** Takes a value for a field of a question. Returns false when a rule refuses it, and has the reason said. */
export function accept(
  draft: Draft,
  task: Task,
  question: Question,
  given: EarlyValue,
  source: 'asked' | 'early',
): boolean {
  const { name, value, certainty } = given;
  const frame = frameOf(task);
  const step = askAt(draft, frame);
  const asked = question.fields.find((each) => each.name === name);
  if (!asked || !isOffered(asked, value)) return false;
  const field = plainField(asked);
  const refusal = refusalAt(
    draft,
    step,
    frame,
    { [name]: value },
    question.fields.map((each) => each.name),
  );
  if (refusal !== undefined) {
    question.lead = lines(question.lead, refusal);
    question.fields = question.fields.map((each) => (each === asked ? field : each));
    return false;
  }
  log(draft, 'answer', {
    ...placeOf(draft, task),
    name,
    value,
    source,
    ...(certainty === 'guessed' && { guessed: true }),
  });
  if (source === 'asked') task.guessed = undefined;
  const serial = nextSerial(draft);
  const { type } = step.fields.find((each) => each.name === name) ?? {};
  bind(draft, task, name, value, type?.kind === 'list' ? sourcesOf(frame, variablesRead(type.list)) : [], serial);
  const { id, hash, line } = frame;
  const place = { frame: id, hash, line, ...(field.round && { about: currentRound(draft.context, task)?.about }) };
  const answer: Answer = { serial, ...place, field, value, by: 'customer', certainty, rewindTo: 'unread' };
  const isPast = (old: Field) =>
    old.name === name &&
    !(old.round && field.round && old.round < field.round && field.round - old.round < ROUNDS_KEPT);
  task.answers = [...task.answers.map((old) => (isPast(old.field) ? withChosenOnly(old) : old)), answer];
  question.fields = question.fields.filter((each) => each !== asked);
  if (!given.question) noteGuess(draft, answer);
  return true;
}

/** An answer that can no longer be corrected needs none of the other options. */
function withChosenOnly(answer: Answer): Answer {
  const { field, value } = answer;
  return field.choices ? { ...answer, field: { ...field, choices: optionsPicked(field, value) } } : answer;
}

function isEnough(draft: Draft, frame: Frame, until: Expression, missing: readonly string[]): boolean {
  try {
    return holds(until, scopeOf(draft, frame));
  } catch (error) {
    // It cannot be decided before the fields that it reads are given.
    if (mentions(until, missing)) return false;
    throw error;
  }
}

/** After some fields were given: goes on if that is enough, and else asks for the next one. */
export function askTheRest(draft: Draft, task: Task, question: Question): void {
  const frame = frameOf(task);
  const step = askAt(draft, frame);
  const { until } = step;
  const missing = question.fields.map((field) => field.name);
  if (missing.length === 0 || (until && isEnough(draft, frame, until, missing))) {
    // An `until` that ends a question makes the question itself the first reader of the answers that decided that.
    if (until && missing.length > 0)
      markRead(
        draft,
        task,
        (answer) => answer.frame === frame.id && answer.line === frame.line && mentions(until, [answer.field.name]),
      );
    closeQuestion(draft, question);
    moveOn(draft, task);
    return;
  }
  // A field in doubt stays first, since the narrower question is about it.
  const order = question.narrower === undefined ? step.fields.map(({ name }) => name) : missing;
  question.fields = order.flatMap((name) => {
    const before = question.fields.find((field) => field.name === name);
    const asked = step.fields.find((field) => field.name === name);
    return before && asked ? [{ ...before, ...describe(draft, task, step, asked, missing, question.text) }] : [];
  });
  const [first] = question.fields;
  if (first) question.text = questionFor(draft, first);
  question.due = true;
  question.saidAt = undefined;
}

/** Starts an `Ask`, which needs no words when all its values were given early. */
export function ask(draft: Draft, task: Task, step: Ask): void {
  const text = render(step.text, scopeOf(draft, frameOf(task)));
  const names = step.fields.map((asked) => asked.name);
  countRound(draft.context, task);
  const fields = step.fields.map((asked) => describe(draft, task, step, asked, names, text));
  if (step.grouped) for (const name of names) bind(draft, task, name, null);
  const question: Question = { kind: 'ask', task: task.id, text, fields, due: true };
  draft.state.questions.push(question);
  const taken = fields.filter((field) => {
    const early = takeEarly(draft, task, field);
    return early && accept(draft, task, question, early, 'early');
  });
  if (taken.length > 0) askTheRest(draft, task, question);
}
