import type { Step } from '../../workflow/tree.ts';
import { bindingsOf } from '../../workflow/walk.ts';
import { copyFrame, type Draft, nextSerial, nodeAt } from '../draft.ts';
import { type Agreement, type Answer, type EarlyValue, frameOf, type Task } from '../task.ts';
import { variablesRead } from '../writes/sources.ts';

/** Remembers where the task stands, and returns the checkpoint's number. Ones that nothing refers to are dropped. */
export function checkpoint(draft: Draft, task: Task): number {
  const wanted = new Set([
    ...task.answers.map(({ rewindTo }) => rewindTo),
    ...task.facts.map((fact) => fact.checkpoint),
  ]);
  const kept = Object.entries(task.checkpoints).filter(([serial]) => wanted.has(Number(serial)));
  const serial = nextSerial(draft);
  task.checkpoints = { ...Object.fromEntries(kept), [serial]: task.frames.map(copyFrame) };
  return serial;
}

/** Takes a checkpoint for the unread answers that are about to be read. */
export function markRead(draft: Draft, task: Task, reads: (answer: Answer) => boolean): void {
  const first = (answer: Answer) => answer.rewindTo === 'unread' && reads(answer);
  if (!task.answers.some(first)) return;
  const rewindTo = checkpoint(draft, task);
  task.answers = task.answers.map((answer) => (first(answer) ? { ...answer, rewindTo } : answer));
}

/** Before a step runs: takes a checkpoint for each answer that it is the first to depend on. */
export function noteReads(draft: Draft, task: Task, step: Step): void {
  const { id } = frameOf(task);
  // A consent or an approval depends on all that was given so far, and a model sees all of its workflow's variables.
  const agrees = step.kind === 'confirm' || step.kind === 'ask-team';
  const open = step.kind === 'open' || (step.kind === 'if' && step.branches.some(({ prose }) => prose));
  markRead(draft, task, ({ frame, field: { name } }) => {
    if (agrees) return true;
    return frame === id && (open || variablesRead(step).includes(name) || bindingsOf(step).includes(name));
  });
}

/** A write has been made, and nothing can be rewound across it. */
export function forgetCheckpoints(task: Task): void {
  task.checkpoints = {};
  task.answers = task.answers.map((answer) =>
    typeof answer.rewindTo === 'number' ? { ...answer, rewindTo: 'final' } : answer,
  );
  task.facts = task.facts.map((fact) => ({ ...fact, checkpoint: undefined }));
}

/** Puts an answer's value in its workflow's variables. */
export function applyAnswer(task: Task, { frame: id, field, value }: Answer): void {
  const frame = task.frames.find((each) => each.id === id);
  if (frame) frame.variables = { ...frame.variables, [field.name]: value };
}

/** An answer as something to use again, should its question come again in the same words. */
export function keptForLater({ hash, line, about, field, value, certainty }: Answer): EarlyValue {
  return { name: field.name, value, certainty, question: { hash, line, about, text: field.question } };
}

function asItWas(agreement: Agreement | undefined, serial: number): Agreement | undefined {
  return agreement && agreement.at > serial ? asItWas(agreement.before, serial) : agreement;
}

/** Takes the task back to a checkpoint. Later answers are kept for the same questions; consent and approvals are not. */
export function restore(draft: Draft, task: Task, serial: number): void {
  task.frames = (task.checkpoints[serial] ?? task.frames).map(copyFrame);
  task.wait = undefined;
  // An answer in a `For each` is kept for its item. One in a `Repeat` was one try of several, and is asked for again.
  const isTry = (answer: Answer) => {
    const { loop } = nodeAt(draft.context, answer);
    return (
      loop !== undefined && (!answer.about || nodeAt(draft.context, { ...answer, line: loop }).step.kind === 'repeat')
    );
  };
  const later = task.answers.filter((answer) => answer.serial > serial && answer.by === 'customer' && !isTry(answer));
  task.early = [...task.early, ...later.map(keptForLater)];
  task.answers = task.answers
    .filter((answer) => answer.serial < serial)
    .map((answer) =>
      typeof answer.rewindTo === 'number' && answer.rewindTo >= serial ? { ...answer, rewindTo: 'unread' } : answer,
    );
  // An answer that was unread at the checkpoint may have been corrected since.
  for (const answer of task.answers) if (answer.rewindTo === 'unread') applyAnswer(task, answer);
  task.agreements = task.agreements.flatMap((agreement) => asItWas(agreement, serial) ?? []);
  task.rebindings = task.rebindings.filter((rebinding) => rebinding.serial < serial);
  task.facts = task.facts.filter((fact) => fact.serial < serial);
}
