import { type Json, own, sameJson } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { render } from '../../workflow/evaluate.ts';
import { stepsFrom } from '../../workflow/flow.ts';
import type { StepOf } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Context } from '../context.ts';
import { type Draft, nextSerial, nodeAt, scopeOf } from '../draft.ts';
import { moveOn } from '../engine/frames.ts';
import type { Purpose } from '../question.ts';
import { lines } from '../speech/outbox.ts';
import { readBack, shows } from '../speech/showing.ts';
import {
  type Agreement,
  type Answer,
  type AskedAt,
  type Basis,
  type Frame,
  frameOf,
  type Sources,
  type Task,
  type Write,
} from '../task.ts';
import { changesSince, restated, wordsNow } from '../writes/changes.ts';
import { unconfirmedAmong } from '../writes/guesses.ts';
import { sourcesOf, testedBy, union, variablesRead } from '../writes/sources.ts';

/** The variables that an agreement stands on: those that its words are made from, and those that an answer feeds. */
export function basisOf(task: Task, shown: Sources): Basis[] {
  return task.frames.flatMap(({ id, bindings, variables, sources }) =>
    Object.entries(bindings).flatMap(([name, serial]): Basis[] => {
      const value = own(variables, name) ?? null;
      const feeding = task.answers.filter((answer) => own(sources, name)?.includes(answer.serial));
      const answer = feeding.findLast((each) => each.serial === serial || sameJson(each.value, value));
      // A one-time code is nothing that anybody agrees to.
      if ((!answer && !shown.includes(serial)) || (answer && secretKindOf(answer.field) === 'code')) return [];
      const kept = answer !== undefined || typeof value !== 'object' || value === null;
      return [
        {
          serial,
          frame: id,
          name,
          type: answer?.field.type ?? 'text',
          ...(kept && { value }),
          shown: shown.includes(serial),
        },
      ];
    }),
  );
}

/** A frame's step at a line, with the variables that it reads. */
export function askedAt(context: Context, frame: Frame, line: number): AskedAt {
  const { id, hash, variables } = frame;
  const names = variablesRead(nodeAt(context, { hash, line }).step);
  const read = names.map((name) => [name, { value: own(variables, name) ?? null, sources: sourcesOf(frame, [name]) }]);
  return { frame: id, hash, line, read: Object.fromEntries(read) };
}

/** What a step's words are made from. */
export function sourcesAt(step: AskedAt | undefined): Sources {
  return union(...Object.values(step?.read ?? {}).map(({ sources }) => sources));
}

type Party = { readonly kind: 'consent' } | { readonly kind: 'approval'; readonly team: string; readonly answer: Json };

/** Records a yes. `listed` are answers that were shown beside its words. */
export function agree(
  draft: Draft,
  task: Task,
  given: Party & Pick<Agreement, 'text' | 'step' | 'call'>,
  listed: Sources = [],
): number {
  const serial = nextSerial(draft);
  const basis = basisOf(task, union(sourcesAt(given.step), listed));
  task.agreements = [...task.agreements, { ...given, serial, at: serial, basis, standing: 'open', covered: [] }];
  return serial;
}

/** Records the yes that the step in front has been given. */
export function agreeAtStep(draft: Draft, task: Task, party: Party, text: string, listed?: Sources): number {
  const frame = frameOf(task);
  return agree(draft, task, { ...party, text, step: askedAt(draft.context, frame, frame.line) }, listed);
}

/** The step in front is about to ask, so whatever it was told before no longer counts. */
export function forgetAgreementAt(task: Task): void {
  const { id, hash, line } = frameOf(task);
  task.agreements = task.agreements.filter(
    ({ step, standing }) => step?.hash !== hash || step.line !== line || (step.frame !== id && standing !== 'spent'),
  );
}

/** Puts a new yes in the place of one that had to be asked for again, for a write. */
export function renew(draft: Draft, task: Task, old: Agreement, write: Write | undefined, listed: Sources = []): void {
  const changes = write ? changesSince(draft, task, write, old) : [];
  const step = restated(task, old, changes);
  const shown = union(
    sourcesAt(step),
    listed,
    changes.map(({ serial }) => serial),
  );
  // An approver is shown a model's call. A customer agrees to that apart, since the workflow's words do not have it.
  const call = old.kind === 'approval' && write ? { tool: write.call.tool, args: write.call.args } : old.call;
  const text = wordsNow(draft, task, old, changes);
  const renewed = {
    ...old,
    at: nextSerial(draft),
    text,
    step,
    call,
    basis: basisOf(task, shown),
    standing: 'open',
    covered: [],
    before: old,
  } as const;
  task.agreements = task.agreements.map((each) => (each === old ? renewed : each));
}

/** A write has succeeded, and has used what was agreed for it. Housekeeping uses nothing. */
export function useAgreements({ context }: Draft, task: Task, tool: string, sources: Sources): void {
  if (own(context.tools, tool)?.confirm === false) return;
  task.agreements = task.agreements.map((each) => {
    if (each.standing === 'spent') return each;
    const covers =
      !each.covered.includes(tool) && each.basis.some(({ shown, serial }) => shown && sources.includes(serial));
    return { ...each, standing: 'used', covered: covers ? [...each.covered, tool] : each.covered, before: undefined };
  });
}

/** What the step in front was told before another task's write sent this one back, if it asks the very same. */
export function undoneAgreement(task: Task, text: string): Agreement | undefined {
  const { hash, line } = frameOf(task);
  const old = task.undone?.find(({ step }) => step?.hash === hash && step.line === line);
  task.undone = task.undone?.filter((each) => each !== old);
  const values = (basis: readonly Basis[]) => basis.flatMap(({ value }) => (value === undefined ? [] : [value]));
  const frame = frameOf(task);
  const now = old ? basisOf(task, sourcesOf(frame, Object.keys(old.step?.read ?? {}))) : [];
  return old?.text === text && sameJson(values(old.basis), values(now)) ? old : undefined;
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
