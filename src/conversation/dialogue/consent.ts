import { firstOf, type Target } from '../../workflow/flow.ts';
import { type Draft, log, nodeAt, placeOf } from '../draft.ts';
import { addToTrail, endWorkflow, moveOn } from '../engine/frames.ts';
import { DECLINED } from '../model-steps/open-steps.ts';
import type { QuestionOf } from '../question.ts';
import { phrase, tell, tellWritten } from '../speech/outbox.ts';
import { frameOf, type Task } from '../task.ts';
import { agree, agreeAtStep, renew } from '../tasks/agreements.ts';
import { isHalfDone, leaveHalfDone } from '../tasks/hand-off.ts';
import { closeQuestion } from '../tasks/stack.ts';
import { canChange, reopen } from './corrections.ts';

type Confirm = QuestionOf<'confirm'>;

function grant(draft: Draft, task: Task, { purpose, text, shows, confirms }: Confirm): void {
  const old = task.agreements.find(({ serial }) => purpose.type === 'renewal' && serial === purpose.agreement);
  // A yes to a later `Confirm` says nothing of second thoughts about an earlier one.
  if (
    purpose.type !== 'step' ||
    !task.agreements.some(({ kind, standing }) => kind === 'consent' && standing === 'open')
  )
    task.inDoubt = undefined;
  task.guessed = undefined;
  if (confirms.length > 0)
    task.answers = task.answers.map((answer) =>
      confirms.includes(answer.serial) ? { ...answer, certainty: 'confirmed' } : answer,
    );
  if (old) renew(draft, task, old, task.wait?.kind === 'write' ? task.wait : undefined, shows);
  else if (purpose.type === 'call')
    agree(draft, task, { kind: 'consent', text, call: { tool: purpose.tool, args: purpose.args } }, shows);
  else if (purpose.type === 'step') {
    agreeAtStep(draft, task, { kind: 'consent' }, text, shows);
    moveOn(draft, task);
  }
}

/** Where a no leads: to the `If declined:` of the `Confirm`, also when that is being asked again from further on. */
function handlerOf(draft: Draft, task: Task, { purpose }: Confirm): Target | undefined {
  const frame = frameOf(task);
  const old = task.agreements.find(({ serial }) => purpose.type === 'renewal' && serial === purpose.agreement);
  const at = purpose.type === 'step' ? frame : old?.standing === 'open' && old.step?.frame === frame.id && old.step;
  if (!at || frame.section === 'finally') return undefined;
  const { step, next, loop } = nodeAt(draft.context, at);
  if (step.kind !== 'confirm' || !step.onDeclined || (loop !== undefined && !frame.loops[loop])) return undefined;
  task.agreements = task.agreements.filter((each) => each !== old);
  if (old) task.inDoubt = undefined;
  return firstOf(step.onDeclined, next);
}

/** Tells the model at work that the customer did not agree to its call, and what they said instead. */
export function returnToModel(draft: Draft, task: Task, question: Confirm): void {
  const { purpose } = question;
  if (purpose.type !== 'call') return;
  closeQuestion(draft, question);
  task.wait = undefined;
  addToTrail(frameOf(task), { type: 'called', tool: purpose.tool, args: purpose.args, result: DECLINED });
  addToTrail(frameOf(task), { type: 'heard', text: draft.state.turn?.heard?.text ?? '' });
}

/** Whether a confirmation is of a call that a model is waiting on. */
export function isModels(task: Task, { purpose }: Confirm): boolean {
  return purpose.type === 'call' && frameOf(task).open !== undefined;
}

function decline(draft: Draft, task: Task, question: Confirm): void {
  const { purpose, confirms } = question;
  const frame = frameOf(task);
  const handler = handlerOf(draft, task, question);
  const doubted = task.answers.filter(
    (answer) => confirms.includes(answer.serial) && answer.by === 'customer' && canChange(draft, task, answer),
  );
  if (isModels(task, question)) returnToModel(draft, task, question);
  else if (purpose.type === 'guesses' && doubted.length > 0) {
    for (const answer of doubted.toReversed()) reopen(draft, task, answer);
    // The questions settle the guesses. A yes that was given before them has to be given again.
    task.inDoubt = task.agreements.some(({ standing }) => standing !== 'spent') || undefined;
  } else if (handler !== undefined) moveOn(draft, task, handler);
  else if (frame.section === 'finally') moveOn(draft, task);
  else {
    tell(draft, 'declined');
    if (purpose.type !== 'step') tellWritten(draft, task.id);
    if (isHalfDone(task)) leaveHalfDone(draft, task);
    else endWorkflow(draft, task, 'cancelled');
  }
}

/** Acts on the customer's yes or no. One that was written before the question could be seen answers something else. */
export function takeConsent(draft: Draft, task: Task, question: Confirm, granted: boolean): void {
  const seen = draft.state.turn?.heard?.seen ?? 0;
  if (question.shownAt === undefined || seen < question.shownAt) {
    question.due = true;
    if (question.shownAt !== undefined) question.narrower = phrase(draft, 'readFirst');
    return;
  }
  const renewed = task.agreements.find(
    ({ serial }) => question.purpose.type === 'renewal' && serial === question.purpose.agreement,
  );
  const place = placeOf(draft, task);
  const { text, above } = question;
  log(
    draft,
    'consent',
    { ...place, line: renewed?.step?.line ?? place.line, granted, text, ...(above && { above }) },
    'customer',
  );
  closeQuestion(draft, question);
  if (granted) grant(draft, task, question);
  else decline(draft, task, question);
}
