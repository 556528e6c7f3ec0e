import { endingOf, type Task, type Write } from '../task.ts';
import type { Surroundings } from './changes.ts';
import {
  guessesShown,
  modelsChoiceAgreed,
  noSecondThoughts,
  nothingChanged,
  type Objection,
  sameSecrets,
} from './rules.ts';

/** Whether the customer can still be asked about a write: not while the task clears up after ending badly. */
export function canAsk(task: Task): boolean {
  return !endingOf(task) && task.frames.every(({ outcome = 'completed' }) => outcome === 'completed');
}

/**
 * Whether a write carries out what the customer asked for, so that they can still stop it. What `On failure` and
 * `Finally` do to clear up does not, unless it has a yes of its own.
 */
export function restsOnCustomer(task: Task): boolean {
  if (endingOf(task) || task.frames.some(({ section }) => section === 'finally')) return false;
  return task.frames.every(
    ({ id, section, leftAt = 0 }) =>
      section === 'main' ||
      task.agreements.some(
        ({ kind, standing, step }) =>
          kind === 'consent' &&
          standing === 'open' &&
          step !== undefined &&
          step.frame >= id &&
          (step.frame > id || step.line > leftAt),
      ),
  );
}

/**
 * The check that every write passes just before its intent is committed. It gives the first objection, and is run again
 * once that has been dealt with. The rules come in the order that asks the customer least: one confirmation of a model's
 * choice also shows the guesses, and any yes ends a doubt.
 */
export function checkWrite(around: Surroundings, task: Task, write: Write): Objection | undefined {
  const requested = restsOnCustomer(task);
  const asks = canAsk(task);
  return (
    sameSecrets(around, task) ??
    (asks || write.by === 'model' ? modelsChoiceAgreed(around, task, write) : undefined) ??
    (asks ? nothingChanged(around, task, write, !requested) : undefined) ??
    (requested ? noSecondThoughts(around, task, write) : undefined) ??
    (asks ? guessesShown(around, task, write) : undefined)
  );
}
