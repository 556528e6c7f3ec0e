import { render } from '../workflow/evaluate.ts';
import { variablesOf } from '../workflow/expression.ts';
import { firstOf } from '../workflow/flow.ts';
import type { Step, StepOf } from '../workflow/tree.ts';
import { expressionsOf } from '../workflow/walk.ts';
import { type Draft, frameOf, log, nextSerial, nodeAt, phrase, placeOf, scopeOf, tell } from './draft.ts';
import { endWorkflow, moveOn } from './frames.ts';
import type { Consent, Frame, Task, WaitOf } from './state.ts';
import { tellDeeds } from './tasks.ts';

function variablesIn(step: Step): string[] {
  return expressionsOf(step)
    .flatMap(variablesOf)
    .filter((name) => name !== 'customer_id');
}

/** Asks for consent. Nothing is taken from the opening request after this, since it would not have been shown. */
export function confirm(draft: Draft, task: Task, step: StepOf<'confirm'>): void {
  const text = render(step.text, scopeOf(draft, frameOf(task)));
  task.wait = { kind: 'confirm', text, line: step.at.line, due: true };
  task.request = '';
}

/** Acts on the customer's yes or no. */
export function takeConsent(draft: Draft, task: Task, wait: WaitOf<'confirm'>, granted: boolean): void {
  const frame = frameOf(task);
  const { text, line = frame.line, frame: id = frame.id } = wait;
  log(draft, 'consent', { ...placeOf(draft, task), line, granted, text }, 'customer');
  const standing = task.consents.filter((consent) => !(consent.frame === id && consent.line === line));
  // A yes to going on renews what silence let lapse; it does not stand in for a `Confirm` whose values have changed.
  task.consents = wait.again && granted ? standing.map((consent) => ({ ...consent, lapsed: false })) : standing;
  task.wait = undefined;
  const { step, next } = nodeAt(draft.context, frame);
  if (granted) {
    if (wait.line !== undefined)
      task.consents = [...task.consents, { serial: nextSerial(draft), frame: id, line, text }];
    if (!wait.again) moveOn(draft, task);
  } else if (!wait.again && step.kind === 'confirm' && step.onDeclined)
    moveOn(draft, task, firstOf(step.onDeclined, next));
  else {
    tell(draft, 'declined');
    if (wait.again) tellDeeds(draft, task.deeds);
    endWorkflow(draft, task, 'cancelled');
  }
}

/** A later `Ask` replaces an answer: a yes that was given in between, and not yet acted on, was a yes to the old value. */
export function voidConsent(task: Task, name: string): void {
  const old = task.answers.find((answer) => answer.field.name === name && answer.frame === frameOf(task).id);
  if (!old) return;
  task.consents = task.consents.map((consent) =>
    consent.serial > old.serial && !consent.used ? { ...consent, lapsed: true } : consent,
  );
}

/** What a consent means for the write that is next. */
interface Review {
  readonly step: StepOf<'confirm'>;
  readonly frame: Frame;
  /** The write's own arguments hold a variable that the `Confirm` showed. */
  readonly covers: boolean;
  /** It is the first write since the yes, so what was shown may reach it through a `Set` or a `Run`. */
  readonly leads: boolean;
}

/** The `Confirm` behind a consent, while the workflow that asked for it is running. */
function review(draft: Draft, task: Task, consent: Consent): Review | undefined {
  const frame = task.frames.find(({ id }) => id === consent.frame);
  if (!frame) return undefined;
  const { step, loop } = nodeAt(draft.context, { hash: frame.hash, line: consent.line });
  if (step.kind !== 'confirm') return undefined;
  const used = frame === frameOf(task) ? variablesIn(nodeAt(draft.context, frame).step) : [];
  const covers = variablesIn(step).some((name) => used.includes(name));
  // In a loop, the variables that it showed may belong to a later round by now.
  return { step, frame, covers, leads: !consent.used && loop === undefined };
}

/** Before a write: asks again, and returns true, if a consent has lapsed or showed values that have changed since. */
export function renewConsent(draft: Draft, task: Task): boolean {
  for (const consent of task.consents) {
    const reviewed = review(draft, task, consent);
    const lapsed = consent.lapsed && (!consent.used || reviewed?.covers);
    if (!lapsed && !reviewed?.covers && !reviewed?.leads) continue;
    const text = reviewed && render(reviewed.step.text, scopeOf(draft, reviewed.frame));
    if (!lapsed && text === consent.text) continue;
    task.wait = {
      kind: 'confirm',
      text: text ?? consent.text,
      ...(reviewed && { line: consent.line, frame: consent.frame }),
      again: true,
      due: true,
    };
    return true;
  }
  return false;
}

/** A write starts: consent that showed its values is used up, and the rest has been acted on. */
export function spendConsent(draft: Draft, task: Task): void {
  task.consents = task.consents
    .filter((consent) => !review(draft, task, consent)?.covers)
    .map((consent) => ({ ...consent, used: true }));
}

/** Holds back the write that is next until the customer says to go on. */
export function pauseWrite(draft: Draft, task: Task): void {
  const agreed = task.consents.findLast((consent) => !consent.used);
  task.wait = { kind: 'confirm', text: agreed?.text ?? phrase(draft, 'goAhead'), again: true, due: true };
}
