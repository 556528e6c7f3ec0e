import { type ConversationEvent, fromLog } from '../conversation/events.ts';
import type { Input } from '../conversation/inputs.ts';
import { HeddleError } from '../errors.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { hideHandles } from '../secrets/handles.ts';
import type { RatingRequest } from './schemas.ts';

/** The customer's own tasks that have ended, in that order. Verification is not one. */
function endedTasks(events: readonly ConversationEvent[]): string[] {
  const asked = new Set(
    events.flatMap(({ type, data }) => (type === 'task.started' && data.role === 'request' ? data.task : [])),
  );
  return events.flatMap(({ type, data }) => (type === 'task.ended' && asked.has(data.task) ? data.task : []));
}

/** The task that ended last, unless it has been rated. */
export function unratedTask(events: readonly ConversationEvent[]): string | undefined {
  const task = endedTasks(events).at(-1);
  return events.some(({ type, data }) => type === 'rating' && data.task === task) ? undefined : task;
}

/** Logs a rating of a task that has ended. No tool gets a comment, so its secrets become dots. */
export async function rate(runtime: Runtime, id: string, { task, score, comment }: RatingRequest): Promise<void> {
  const { store, intake, driver } = runtime;
  if (!endedTasks(fromLog(await store.events(id))).includes(task))
    throw new HeddleError('No such task has ended in this conversation. Send the `unrated` of its messages as `task`.');
  const masked = comment && hideHandles(await intake.mask(id, comment));
  const body: Input = { type: 'rated', task, score, ...(masked && { comment: masked }) };
  await (await driver.submit(id, { body })).worked;
}
