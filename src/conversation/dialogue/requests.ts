import { type Json, sameJson } from '../../json.ts';
import { hasId } from '../../values/options.ts';
import { inSentence } from '../../words.ts';
import { type Draft, workflowOf } from '../draft.ts';
import { needsProof } from '../engine/identity.ts';
import { phrase, tell, tellWritten } from '../speech/outbox.ts';
import { askAfresh } from '../speech/prompt.ts';
import { titleOf } from '../speech/showing.ts';
import { frontTask, questionOf, type State } from '../state.ts';
import { endingOf, isUnderWay, nameInRound, runningWrite, type Task } from '../task.ts';
import { keepEarly } from '../tasks/early-values.ts';
import { keepRemark } from '../tasks/early-words.ts';
import { offerWorkflows } from '../tasks/offers.ts';
import { postpone } from '../tasks/postponed.ts';
import { createTask, MAX_TASKS, pause, resume, unwind } from '../tasks/stack.ts';
import type { Command } from '../understanding.ts';

/** A request for a workflow. */
export type Start = Extract<Command, { type: 'start' }> & {
  readonly guessed?: Task['guessed'];
  /** A model has read it, and has put it in its place among the others. */
  readonly byModel?: boolean;
};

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

function withValues(task: Task, { values, picks, remark, remarkFields, guessed }: Start, isNew: boolean): Task {
  if (isNew) task.guessed = guessed;
  if (values && isNew) task.words = undefined;
  keepEarly(task, Object.entries(values ?? {}));
  keepEarly(task, Object.entries(picks ?? {}), true);
  if (remark) keepRemark(task, { text: remark, fields: remarkFields });
  return task;
}

/** Gives a task that has not begun a better reading of its request. */
export function restate(task: Task, start: Start): void {
  task.request = start.text;
  task.early = [];
  task.words = { text: start.text, readFor: [], read: false };
  withValues(task, start, true);
}

/**
 * Whether a request says of the same record what a task already has, or more. One that has another value for anything is
 * another request: two trips may start at one airport. `undefined` if either names no record.
 */
function isAboutSame({ early, answers }: Task, { picks = {}, values = {} }: Start): boolean | undefined {
  const inFirstRound = (name: string) => name.replace(/#1$/, '');
  const answered = answers.map(({ field, value }) => ({ name: field.round ? nameInRound(field) : field.name, value }));
  const find = (name: string) => [...answered, ...early].find((each) => inFirstRound(each.name) === inFirstRound(name));
  if (!find(Object.keys(picks)[0] ?? '')) return undefined;
  const hasSame = ([name, ids]: [string, readonly string[]]) => {
    const known = find(name);
    const held = known ? [known.value].flat() : [];
    // A list that has not been asked for yet can still grow.
    const isWhole = !known || !answered.includes(known) || held.length === ids.length;
    return isWhole && held.every((each) => ids.some((id) => hasId(each, id)));
  };
  return (
    Object.entries(picks).every(hasSame) &&
    Object.entries(values).every(([name, value]) => sameJson(find(name)?.value ?? value, value))
  );
}

/** The open task that a request asks for again, if there is one. */
function sameTask({ tasks }: State, start: Start, afterwards: boolean): Task | undefined {
  const open = tasks.filter((task) => task.workflow === start.workflow && !endingOf(task) && isUnderWay(task));
  // The same request twice in one breath is two tasks.
  const isSame = (task: Task) =>
    isAboutSame(task, start) ?? (task === open.at(-1) && !start.another && !(afterwards && task.frames.length === 0));
  return open.find(({ id }) => id === start.restates) ?? open.findLast(isSame);
}

/** Takes a request that was waiting off the list. */
export function dropRequest(draft: Draft, id: string): void {
  const task = draft.state.tasks.find((each) => each.id === id && each.role === 'request');
  if (!task || endingOf(task)) return;
  if (runningWrite(task)) tell(draft, 'inFlight');
  else {
    tell(draft, 'dropped', { task: inSentence(titleOf(workflowOf(draft.context, task))) });
    tellWritten(draft, task.id);
    unwind(draft, task, 'cancelled');
  }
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
function stack(draft: Draft, start: Start, afterwards: boolean, say: (phrase: 'queued' | 'switching') => void): void {
  const { state, context } = draft;
  const definition = context.workflows.named(start.workflow);
  if (!definition || definition.internal || definition.role === 'verify') return;
  const front = frontTask(state);
  const current = state.tasks.findLast((task) => task.role === 'request');
  const same = sameTask(state, start, afterwards);
  if (same && same === current) {
    askedAgain(draft, same, start, afterwards);
    return;
  }
  // More about a request that is waiting leaves it its place.
  if (same?.frames.length === 0 && afterwards && start.byModel) {
    withValues(same, start, false);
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
    // The local reader may take a remark for a request, so the customer is asked before such a one begins.
    if (!start.byModel || task.frames.length > 0) pause(draft, task);
    if (start.guessed !== 'blind') say('queued');
    if (!afterwards) askAfresh(questionOf(state, current));
    return;
  }
  if (task.status === 'paused') resume(draft, task);
  if (current?.status === 'active') say('switching');
  if (front?.role === 'verify' && needsProof(state, context, task)) {
    // Verification goes on, and the new request is the first to follow it.
    if (current && !start.byModel) pause(draft, current);
    state.tasks.splice(-1, 0, task);
    askAfresh(questionOf(state, front));
  } else {
    if (front && (!start.byModel || front.frames.length > 0 || front.role === 'verify')) pause(draft, front);
    state.tasks.push(task);
  }
}

/** Starts what a message asks for. With `busy`, the message also moved the open task on, and that goes first. */
export function startRequests(draft: Draft, all: readonly Start[], busy: boolean, silently?: 'silently'): void {
  const room = Math.max(1, MAX_TASKS - draft.state.tasks.length);
  const [starts, beyond] = [all.slice(0, room), all.slice(room)];
  // What there is no room for is read again when the rest is done.
  postpone(
    draft.state,
    beyond.map(({ text, picks = {} }) => [text, ...Object.values(picks).flat()].join(' ')),
  );
  const said = new Set<string>();
  const say = (phrase: 'queued' | 'switching') => {
    if (!silently && !said.has(phrase)) tell(draft, phrase);
    said.add(phrase);
  };
  const [first, ...others] = starts;
  if (first && !busy) stack(draft, first, false, say);
  // Each goes just behind the one in front, so the last is stacked first.
  for (const start of (busy ? starts : others).toReversed()) stack(draft, start, true, say);
}
