import { firstOf } from '../../workflow/flow.ts';
import { type Draft, log, nextSerial, nodeAt, placeOf } from '../draft.ts';
import { addToTrail, endWorkflow, moveOn } from '../engine/frames.ts';
import { DECLINED } from '../model-steps/open-steps.ts';
import type { QuestionOf } from '../question.ts';
import { phrase, tell, tellWritten } from '../speech/outbox.ts';
import { frameOf, type Task } from '../task.ts';
import { agreeAtStep, basisOf, renew } from '../tasks/agreements.ts';
import { closeQuestion } from '../tasks/stack.ts';
import { canChange, reopen } from './corrections.ts';

type Confirm = QuestionOf<'confirm'>;

function grant(draft: Draft, task: Task, { purpose, text, shows, confirms }: Confirm): void {
  task.inDoubt = undefined;
  if (confirms.length > 0)
    task.answers = task.answers.map((answer) =>
      confirms.includes(answer.serial) ? { ...answer, certainty: 'confirmed' } : answer,
    );
  if (purpose.type === 'step') {
    agreeAtStep(draft, task, { kind: 'consent' }, text, shows);
    moveOn(draft, task);
    return;
  }
  const next = task.wait?.kind === 'write' ? task.wait.call : undefined;
  if (purpose.type === 'renewal' && purpose.agreement !== undefined) {
    const old = task.agreements.find(({ serial }) => serial === purpose.agreement);
    // A yes to a workflow's words is no yes to arguments that a model chose.
    const whole = task.wait?.kind === 'write' && task.wait.by === 'workflow' && next;
    renew(task, purpose.agreement, { text, call: whole ? { tool: next.tool, args: next.args } : old?.call }, shows);
  } else if (purpose.type === 'call') {
    const { tool, args } = purpose;
    const basis = basisOf(task, shows);
    task.agreements = [
      ...task.agreements,
      { kind: 'consent', serial: nextSerial(draft), text, basis, call: { tool, args }, standing: 'open' },
    ];
  }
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
  const { step, next } = nodeAt(draft.context, frame);
  const doubted = task.answers.filter(
    (answer) => confirms.includes(answer.serial) && answer.by === 'customer' && canChange(draft, task, answer),
  );
  if (isModels(task, question)) returnToModel(draft, task, question);
  else if (purpose.type === 'guesses' && doubted.length > 0) {
    for (const answer of doubted.toReversed()) reopen(draft, task, answer);
    // The questions settle the guesses. A yes that was given before them has to be given again.
    task.inDoubt = task.agreements.some(({ standing }) => standing !== 'spent') || undefined;
  } else if (purpose.type === 'step' && step.kind === 'confirm' && step.onDeclined)
    moveOn(draft, task, firstOf(step.onDeclined, next));
  else if (frame.section === 'finally') moveOn(draft, task);
  else {
    tell(draft, 'declined');
    if (purpose.type !== 'step') tellWritten(draft, task.id);
    endWorkflow(draft, task, 'cancelled');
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
