import type { Json } from '../../json.ts';
import type { Draft } from '../draft.ts';
import { needsProof } from '../engine/identity.ts';
import { phrase, tell } from '../speech/outbox.ts';
import { askAfresh } from '../speech/prompt.ts';
import { frontTask, questionOf } from '../state.ts';
import { type EarlyValue, endingOf, isUnderWay, type Task } from '../task.ts';
import { offerWorkflows } from '../tasks/offers.ts';
import { createTask, MAX_TASKS, pause, resume } from '../tasks/stack.ts';
import type { Command } from '../understanding.ts';

/** A request for a workflow. */
export type Start = Extract<Command, { type: 'start' }> & { readonly guessed?: boolean };

/** Values that came before their questions are always guesses. They replace any from earlier messages. */
export function keepEarly(task: Task, values: readonly (readonly [string, Json])[]): void {
  const fresh = values.map(([name, value]): EarlyValue => ({ name, value, certainty: 'guessed' }));
  task.early = [...task.early.filter((old) => !fresh.some(({ name }) => name === old.name)), ...fresh];
}

/** Keeps words for the questions whose options are not known yet. */
export function keepRemark(task: Task, text: string): void {
  task.words = { text: task.words ? `${task.words.text}\n${text}` : text, readFor: [], read: task.words?.read ?? true };
}

function hasRoom(draft: Draft): boolean {
  const { state } = draft;
  if (state.tasks.length < MAX_TASKS) return true;
  tell(draft, 'tooMany');
  const front = frontTask(state);
  askAfresh(front && questionOf(state, front));
  return false;
}

/** A second task of a workflow, for another of the options that the customer chose where it takes one. */
export function addFollowUp(draft: Draft, task: Task, name: string, value: Json): void {
  if (!hasRoom(draft)) return;
  const followUp = createTask(draft, task.workflow, task.request, task.inputs);
  followUp.words = task.words && { ...task.words };
  keepEarly(followUp, [[name, value]]);
  draft.state.tasks.splice(draft.state.tasks.indexOf(task), 0, followUp);
}

function withValues(task: Task, { values, remark, guessed }: Start, isNew: boolean): Task {
  if (isNew) task.guessed = guessed;
  if (values && isNew) task.words = undefined;
  keepEarly(task, Object.entries(values ?? {}));
  if (remark) keepRemark(task, remark);
  return task;
}

/** The customer has asked for what they are already doing. */
function askedAgain(draft: Draft, task: Task, start: Start, afterwards: boolean): void {
  const { state } = draft;
  const front = frontTask(state);
  if (task.status === 'paused') resume(draft, task);
  if (afterwards || !front) return;
  const question = questionOf(state, front);
  if (question) askAfresh(question);
  else if (front.wait?.kind !== 'write')
    offerWorkflows(draft, [start.workflow], start.text, phrase(draft, 'stillWaiting'));
}

/** Puts a request on the stack: in front, or with `afterwards`, behind the task that the customer is busy with. */
function stack(draft: Draft, start: Start, afterwards: boolean): void {
  const { state, context } = draft;
  const definition = context.workflows.named(start.workflow);
  if (!definition || definition.internal || definition.role === 'verify') return;
  const front = frontTask(state);
  const current = state.tasks.findLast((task) => task.role === 'request');
  const open = state.tasks.findLast((task) => task.workflow === start.workflow && !endingOf(task) && isUnderWay(task));
  // The same request twice in one breath is two tasks.
  const same = start.another || (afterwards && open?.frames.length === 0) ? undefined : open;
  if (same && same === current) {
    askedAgain(draft, same, start, afterwards);
    return;
  }
  if (!same && !hasRoom(draft)) return;
  const task = withValues(same ?? createTask(draft, start.workflow, start.text), start, !same);
  state.tasks = state.tasks.filter((other) => other !== task);
  const busy =
    current && (afterwards || (start.another && questionOf(state, current)) || current.wait?.kind === 'write');
  if (current && busy) {
    state.tasks.splice(state.tasks.indexOf(current), 0, task);
    // Behind a task that is ending, it is what the customer wants instead.
    if (!isUnderWay(current)) return;
    pause(draft, task);
    tell(draft, 'queued');
    if (!afterwards) askAfresh(questionOf(state, current));
    return;
  }
  if (task.status === 'paused') resume(draft, task);
  if (current?.status === 'active') tell(draft, 'switching');
  if (front?.role === 'verify' && needsProof(state, context, task)) {
    // Verification goes on, and the new request is the first to follow it.
    if (current) pause(draft, current);
    state.tasks.splice(-1, 0, task);
    askAfresh(questionOf(state, front));
  } else {
    if (front) pause(draft, front);
    state.tasks.push(task);
  }
}

/** Starts what a message asks for. With `busy`, the message also moved the open task on, and that goes first. */
export function startRequests(draft: Draft, starts: readonly Start[], busy: boolean): void {
  const [first, ...others] = starts;
  if (first) stack(draft, first, busy);
  // Each goes just behind the one in front, so the last is stacked first.
  for (const start of others.toReversed()) stack(draft, start, true);
}
