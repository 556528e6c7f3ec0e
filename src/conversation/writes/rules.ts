import { own, sameJson } from '../../json.ts';
import { lastDigits, sameSecret } from '../../secrets/handles.ts';
import { type Agreement, type Answer, isUnderWay, type Task, type Write } from '../task.ts';
import { departsFrom } from './arguments.ts';
import { type Change, changesSince, type Surroundings } from './changes.ts';
import { unconfirmedAmong } from './guesses.ts';
import { testedBy, union } from './sources.ts';

/** Why a write may not start yet. */
export type Objection =
  | { readonly rule: 'changed'; readonly agreement: Agreement; readonly changes: readonly Change[] }
  | { readonly rule: 'retyped'; readonly answer: Answer; readonly same: boolean }
  | { readonly rule: 'guessed'; readonly guesses: readonly Answer[] }
  | { readonly rule: 'in-doubt' }
  | { readonly rule: 'model-chose' };

/** One of the five rules that docs/conversations.md states. */
export type Rule = (around: Surroundings, task: Task, write: Write) => Objection | undefined;

/** The serial number at which a model last chose the way to the task's next step, or 0. */
function modelChoseAt({ frames }: Task): number {
  const clearingUp = frames.findLastIndex(({ section }) => section === 'finally');
  return Math.max(0, ...frames.slice(Math.max(0, clearingUp)).map((frame) => frame.modelChoseAt ?? 0));
}

/** Whether a model chose a write that is more than housekeeping, or the way to it. */
export function isModelChosen({ context }: Surroundings, task: Task, { by, call }: Write): boolean {
  return own(context.tools, call.tool)?.confirm !== false && (by === 'model' || modelChoseAt(task) > 0);
}

/** Whether an agreement was given to this very call. */
function isFor({ call }: Agreement, write: Write): boolean {
  return call?.tool === write.call.tool && sameJson(call.args, write.call.args);
}

/** Whether a later yes of the same party has already been given to these changes. */
function isSuperseded(task: Task, agreement: Agreement, changes: readonly Change[]): boolean {
  const partyOf = (each: Agreement) => (each.kind === 'approval' ? each.team : undefined);
  const covers = ({ basis }: Agreement, change: Change) =>
    basis.some(({ serial, shown }) => serial === change.serial && (shown || agreement.standing !== 'open'));
  return task.agreements.some(
    (later) =>
      later.at > agreement.at &&
      later.step !== undefined &&
      partyOf(later) === partyOf(agreement) &&
      changes.every((change) => covers(later, change)),
  );
}

/** Rule 1. Nothing that a consent or an approval stood on has changed since. The customer is asked before any approver is. */
export function nothingChanged(
  around: Surroundings,
  task: Task,
  write: Write,
  feedsOnly: boolean,
): Objection | undefined {
  const feeds = union(write.sources, testedBy(task));
  const standing = task.agreements.filter(({ standing, serial }) => standing !== 'spent' || feeds.includes(serial));
  const consents = standing.filter(({ kind }) => kind === 'consent');
  // A yes to the call itself has shown the customer all of it.
  const seenWhole = consents.some((each) => isFor(each, write));
  for (const agreement of [...(seenWhole ? [] : consents), ...standing.filter(({ kind }) => kind === 'approval')]) {
    if (isFor(agreement, write) && agreement.standing === 'open') continue;
    const changes = changesSince(around, task, write, agreement, feedsOnly);
    const departs =
      agreement.kind === 'approval' && isModelChosen(around, task, write) && departsFrom(around, write, agreement);
    if (departs || (changes.length > 0 && !isSuperseded(task, agreement, changes)))
      return { rule: 'changed', agreement, changes };
  }
  return undefined;
}

/** Rule 2. A secret that had to be typed again has been shown to be the same one. */
export function sameSecrets(_: Surroundings, task: Task): Objection | undefined {
  const answer = task.answers.find(({ retypedFor }) => retypedFor !== undefined);
  if (answer?.retypedFor === undefined) return undefined;
  const [old, fresh] = [answer.retypedFor, String(answer.value)];
  // After a restart only a card's last digits can be compared. The reads that it fed then have to agree too.
  const same = sameSecret(old, fresh) ?? (lastDigits(old) !== undefined && lastDigits(old) === lastDigits(fresh));
  return { rule: 'retyped', answer, same };
}

/** Rule 3. Each guess that feeds the write, or chose its branch, was in a confirmation that the customer accepted. */
export const guessesShown: Rule = ({ context }, task, write) => {
  // A verification changes nothing of the customer's, and it starts over if a code went astray.
  if (task.role === 'verify' || (write.by === 'model' && own(context.tools, write.call.tool)?.confirm === false))
    return undefined;
  const guesses = unconfirmedAmong(task, write.sources, testedBy(task));
  const unasked = task.guessed && isUnderWay(task) && own(context.tools, write.call.tool)?.confirm !== false;
  return guesses.length > 0 || unasked ? { rule: 'guessed', guesses } : undefined;
};

/** Rule 4. Every message since the last yes was understood, and harmless. */
export const noSecondThoughts: Rule = (_, task) => (task.inDoubt ? { rule: 'in-doubt' } : undefined);

/** Rule 5. If a model chose the write, the customer has agreed to it since. */
export const modelsChoiceAgreed: Rule = (around, task, write) => {
  if (!isModelChosen(around, task, write)) return undefined;
  const chosenAt = modelChoseAt(task);
  const agreed = task.agreements.some((each) => {
    if (each.kind !== 'consent' || each.standing === 'spent') return false;
    // Where a model only led the way to exact steps, the `Confirm` among them is enough.
    return isFor(each, write) || (write.by === 'workflow' && each.step !== undefined && each.serial > chosenAt);
  });
  return agreed ? undefined : { rule: 'model-chose' };
};
