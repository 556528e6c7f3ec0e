import { variablesOf } from '../workflow/expression.ts';
import type { Step, StepOf } from '../workflow/tree.ts';
import { bindingsOf, expressionsOf } from '../workflow/walk.ts';
import { type Draft, frameOf, log, nextSerial, nodeAt, placeOf } from './draft.ts';
import { withdrawRequest } from './experts.ts';
import type { Answer, Task } from './state.ts';

const touched = new WeakMap<Step, ReadonlySet<string>>();

/** Whether a step depends on a variable. Consent, approvals and models depend on everything given so far. */
function touches(step: Step, name: string): boolean {
  if (step.kind === 'confirm' || step.kind === 'ask-team' || step.kind === 'open') return true;
  if (step.kind === 'if' && step.branches.some((branch) => branch.prose)) return true;
  const names = touched.get(step) ?? new Set([...expressionsOf(step).flatMap(variablesOf), ...bindingsOf(step)]);
  touched.set(step, names);
  return names.has(name);
}

/** Remembers where the task stands, and returns the checkpoint's number. Ones that nothing refers to are dropped. */
export function checkpoint(draft: Draft, task: Task): number {
  const wanted = new Set([...task.answers, ...task.used].map((each) => each.checkpoint));
  const kept = Object.entries(task.checkpoints).filter(([serial]) => wanted.has(Number(serial)));
  const serial = nextSerial(draft);
  task.checkpoints = { ...Object.fromEntries(kept), [serial]: task.frames.map((frame) => ({ ...frame })) };
  return serial;
}

/** Before a step runs: takes a checkpoint for each answer that it is the first to depend on. */
export function noteReads(draft: Draft, task: Task, step: Step): void {
  const { id } = frameOf(task);
  const guards = step.kind === 'confirm' || step.kind === 'ask-team';
  const first = (answer: Answer) =>
    !answer.checkpoint && !answer.spent && (guards || answer.frame === id) && touches(step, answer.field.name);
  if (!task.answers.some(first)) return;
  const serial = checkpoint(draft, task);
  task.answers = task.answers.map((answer) => (first(answer) ? { ...answer, checkpoint: serial } : answer));
}

/** An `until` has ended a question: the question itself is the first reader of the answers that decided that. */
export function noteEarlyEnd(draft: Draft, task: Task, { until }: StepOf<'ask'>): void {
  const { id, line } = frameOf(task);
  const read = until ? variablesOf(until) : [];
  const serial = checkpoint(draft, task);
  task.answers = task.answers.map((answer) =>
    answer.frame === id && answer.line === line && read.includes(answer.field.name)
      ? { ...answer, checkpoint: serial }
      : answer,
  );
}

/** A write starts, and nothing can be rewound across it. */
export function forgetCheckpoints(task: Task): void {
  task.checkpoints = {};
  task.kept = [];
  task.answers = task.answers.map((answer) =>
    answer.checkpoint ? { ...answer, checkpoint: undefined, spent: true } : answer,
  );
  task.used = task.used.map((fact) => ({ ...fact, checkpoint: undefined }));
}

/** Puts an answer's value in its workflow's variables. */
export function applyAnswer(task: Task, { frame: id, field, value }: Answer): void {
  const frame = task.frames.find((each) => each.id === id);
  if (frame) frame.variables = { ...frame.variables, [field.name]: value };
}

/** Takes the task back to a checkpoint. Later answers are kept for the same questions; consent and approvals are not. */
export function rewind(draft: Draft, task: Task, serial: number, reason: string): void {
  withdrawRequest(draft, task);
  task.frames = (task.checkpoints[serial] ?? task.frames).map((frame) => ({ ...frame }));
  task.wait = undefined;
  task.fixing = undefined;
  task.refreshed = undefined;
  // Within a loop, the last answer belongs to the last round, not to the first.
  const later = task.answers.filter(
    (answer) => answer.serial > serial && nodeAt(draft.context, answer).loop === undefined,
  );
  task.kept = [...task.kept, ...later];
  task.answers = task.answers
    .filter((answer) => answer.serial < serial)
    .map((answer) => ((answer.checkpoint ?? 0) >= serial ? { ...answer, checkpoint: undefined } : answer));
  // An answer that was unread at the checkpoint may have been corrected since.
  for (const answer of task.answers) if (!answer.checkpoint && !answer.spent) applyAnswer(task, answer);
  task.consents = task.consents.filter((consent) => consent.serial < serial);
  task.used = task.used.filter((fact) => (fact.checkpoint ?? 0) < serial);
  log(draft, 'task.rewound', { ...placeOf(draft, task), reason });
}
