import { type Json, type JsonObject, own, sameJson } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { render } from '../../workflow/evaluate.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { type Draft, nextSerial, nodeAt, scopeOf } from '../draft.ts';
import { moveOn } from '../engine/frames.ts';
import type { Purpose } from '../question.ts';
import { lines } from '../speech/outbox.ts';
import { readBack, shows } from '../speech/showing.ts';
import { type Agreement, type Answer, type Basis, frameOf, type Sources, type Task } from '../task.ts';
import { unconfirmedAmong } from '../writes/guesses.ts';
import { sourcesOf, testedBy, union, variablesRead } from '../writes/sources.ts';
import { stepsFrom } from './ending.ts';

/** The answers as they stand now, for an agreement whose words show those in `shown`. */
export function basisOf(task: Task, shown: Sources): Basis[] {
  const latest = new Map(task.answers.map((answer) => [`${answer.frame} ${answer.field.name}`, answer.serial]));
  const current = new Set(latest.values());
  return task.answers.flatMap(({ serial, frame, hash, line, field, value }) => {
    // A one-time code is nothing that anybody agrees to.
    if ((!current.has(serial) && !shown.includes(serial)) || secretKindOf(field) === 'code') return [];
    return [{ serial, frame, hash, line, name: field.name, type: field.type, value, shown: shown.includes(serial) }];
  });
}

type Party = { readonly kind: 'consent' } | { readonly kind: 'approval'; readonly team: string; readonly answer: Json };

/** Records the yes that the step in front has been given. `listed` are answers that were shown beside its words. */
export function agreeAtStep(draft: Draft, task: Task, party: Party, text: string, listed: Sources = []): number {
  const frame = frameOf(task);
  const { id, hash, line, variables } = frame;
  const names = variablesRead(nodeAt(draft.context, frame).step);
  const values: JsonObject = Object.fromEntries(names.map((name) => [name, own(variables, name) ?? null]));
  const basis = basisOf(task, union(sourcesOf(frame, names), listed));
  const serial = nextSerial(draft);
  task.agreements = [
    ...task.agreements,
    { ...party, serial, text, basis, step: { frame: id, hash, line, values }, standing: 'open' },
  ];
  return serial;
}

/** The step in front is about to ask, so whatever it was told before no longer counts. */
export function forgetAgreementAt(task: Task): void {
  const { id, hash, line } = frameOf(task);
  task.agreements = task.agreements.filter(
    ({ step, standing }) => step?.hash !== hash || step.line !== line || (step.frame !== id && standing !== 'spent'),
  );
}

/** Puts a new yes in the place of one that had to be asked for again. */
export function renew(task: Task, serial: number, changes: Pick<Agreement, 'text' | 'call'>, listed: Sources): void {
  task.agreements = task.agreements.map((old) => {
    if (old.serial !== serial) return old;
    const shown = union(
      listed,
      old.basis.flatMap((each) => (each.shown && !listed.includes(each.serial) ? each.serial : [])),
    );
    const basis = basisOf(task, shown);
    // An answer that has been asked anew is no longer what the words show.
    const kept = basis.filter(
      (each) =>
        !basis.some((next) => next.serial > each.serial && next.name === each.name && listed.includes(next.serial)),
    );
    return { ...old, ...changes, basis: kept, standing: 'open' };
  });
}

/** What the step in front was told before another task's write sent this one back, if it asks the very same. */
export function undoneAgreement(task: Task, text: string): Agreement | undefined {
  const { hash, line } = frameOf(task);
  const old = task.undone?.find(({ step }) => step?.hash === hash && step.line === line);
  task.undone = task.undone?.filter((each) => each !== old);
  const values = (basis: readonly Basis[]) => basis.map(({ value }) => value);
  return old?.text === text && sameJson(values(old.basis), values(basisOf(task, []))) ? old : undefined;
}

/** What a yes is asked with. `above` goes before the words, and `lead` before that, the first time only. */
export interface Confirmation {
  readonly purpose: Purpose;
  readonly text: string;
  readonly lead?: string;
  readonly above?: string;
  /** The answers that the words are made from. */
  readonly sources: Sources;
  /** The guesses that the customer has to see. Those that the words do not show are listed above them. */
  readonly guesses: readonly Answer[];
}

/** Asks the customer for a yes. */
export function askConsent(
  draft: Draft,
  task: Task,
  { purpose, text, lead, above, sources, guesses }: Confirmation,
): void {
  const words = lines(above, text);
  const unseen = guesses.filter((guess) => !sources.includes(guess.serial) || !shows(words, guess, draft.setting));
  draft.state.questions.push({
    kind: 'confirm',
    task: task.id,
    purpose,
    text,
    above: lines(above, readBack(draft, unseen)) || undefined,
    shows: union(
      sources,
      guesses.map(({ serial }) => serial),
    ),
    confirms: guesses.map(({ serial }) => serial),
    lead,
    due: true,
  });
  const { turn } = draft.state;
  if (turn?.guesses)
    turn.guesses = turn.guesses.filter(({ serial }) => !guesses.some((guess) => guess.serial === serial));
}

/** The guesses that a write after this step could rest on: those that chose the way here, or that a later step acts on. */
function guessesAhead(draft: Draft, task: Task): Answer[] {
  if (task.role === 'verify' || !task.answers.some(({ certainty }) => certainty === 'guessed')) return [];
  const feeds = task.frames.map((frame) => {
    const workflow = draft.context.workflows.pinned(frame.hash);
    const special = workflow.sections.flatMap(({ role, steps }) => (role === 'main' ? [] : steps));
    const later = [...stepsFrom(workflow, frame.line), ...stepsOf(special)].filter(
      ({ kind }) => kind !== 'say' && kind !== 'hand-off',
    );
    const open = later.some(({ kind }) => kind === 'open');
    return sourcesOf(frame, open ? Object.keys(frame.sources) : later.flatMap(variablesRead));
  });
  return unconfirmedAmong(task, union(...feeds), testedBy(task));
}

/** Runs a `Confirm`, in the workflow's exact words. */
export function confirm(draft: Draft, task: Task, step: StepOf<'confirm'>): void {
  const frame = frameOf(task);
  const text = render(step.text, scopeOf(draft, frame));
  forgetAgreementAt(task);
  if (undoneAgreement(task, text)) {
    agreeAtStep(draft, task, { kind: 'consent' }, text);
    moveOn(draft, task);
    return;
  }
  const sources = sourcesOf(frame, variablesRead(step));
  askConsent(draft, task, { purpose: { type: 'step' }, text, sources, guesses: guessesAhead(draft, task) });
}
