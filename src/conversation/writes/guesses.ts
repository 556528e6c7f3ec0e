import { secretKindOf } from '../../secrets/fields.ts';
import type { Answer, Sources, Task } from '../task.ts';

/** Whether the same thing has been asked again since. In a loop, a question in other words is about something else. */
function isAskedAnew(task: Task, { serial, frame, line, field }: Answer): boolean {
  return task.answers.some(
    (later) =>
      later.serial > serial &&
      later.frame === frame &&
      later.field.name === field.name &&
      (later.line !== line || later.field.question === field.question),
  );
}

/** The guesses that the customer has not confirmed, among the answers that `feed` a value or were `tested` on the way. */
export function unconfirmedAmong(task: Task, feed: Sources, tested: Sources): Answer[] {
  return task.answers.filter((answer) => {
    if (answer.certainty !== 'guessed') return false;
    // Of a code or a password there is nothing to show.
    if ((secretKindOf(answer.field) ?? 'card') !== 'card') return false;
    return feed.includes(answer.serial) || (tested.includes(answer.serial) && !isAskedAnew(task, answer));
  });
}
