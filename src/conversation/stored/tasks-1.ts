import { own } from '../../json.ts';
import { END, flowOf } from '../../workflow/flow.ts';
import type { Context } from '../context.ts';
import { nodeAt } from '../draft.ts';
import { keptForLater } from '../engine/checkpoints.ts';
import type { ConversationEvent } from '../events.ts';
import type { Agreement, Answer, Fact, Frame, Task, Wait } from '../task.ts';
import { basisOf } from '../tasks/agreements.ts';
import { sourcesOf, variablesRead } from '../writes/sources.ts';
import type { Answer1, Frame1, Task1 } from './format-1.ts';

/** Format 1 took every answer as sure. */
export function answerFrom({ checkpoint, spent, ...answer }: Answer1): Answer {
  return { ...answer, by: 'customer', certainty: 'sure', rewindTo: spent ? 'final' : (checkpoint ?? 'unread') };
}

/** Format 1 kept no sources, so a value that is no answer itself counts as fed by all of them. */
function frameFrom(
  { value, failure, handled, loops, ...frame }: Frame1,
  answers: readonly Answer[],
  facts: readonly Fact[],
): Frame {
  const all = answers.map(({ serial }) => serial);
  const sourcesFor = (name: string) => {
    const answer = answers.find((each) => each.frame === frame.id && each.field.name === name);
    const fact = facts.find((each) => each.hash === frame.hash && each.variable === name);
    return answer ? [answer.serial] : fact ? [fact.serial] : name === 'customer_id' ? [] : all;
  };
  const running = Object.entries(loops).map(([line, { round, items = [] }]) => [
    line,
    { round, items, sources: all, since: frame.id },
  ]);
  return {
    ...frame,
    sources: Object.fromEntries(Object.keys(frame.variables).map((name) => [name, sourcesFor(name)])),
    tested: [],
    loops: Object.fromEntries(running),
    ...(value !== undefined && { result: { value, sources: all } }),
    ...(failure && { failure: { ...failure, handled: handled === true } }),
  };
}

/** The words that a team was last asked at a step, which only the log has kept. */
function askedAt(events: readonly ConversationEvent[], task: string, hash: string, line: number): string | undefined {
  let here = false;
  let asked: string | undefined;
  for (const { type, data } of events) {
    if (type === 'steps') here = data.task === task && data.hash === hash && data.lines.at(-1) === line;
    else if (type === 'request.opened' && here) asked = data.question;
  }
  return asked;
}

function agreementsFrom(context: Context, old: Task1, task: Task, events: readonly ConversationEvent[]): Agreement[] {
  const at = (frame: Frame, line: number) => {
    const names = variablesRead(nodeAt(context, { hash: frame.hash, line }).step);
    const values = Object.fromEntries(names.map((name) => [name, own(frame.variables, name) ?? null]));
    return { basis: basisOf(task, sourcesOf(frame, names)), step: { frame: frame.id, hash: frame.hash, line, values } };
  };
  const consents = old.consents.map(({ serial, text, used, line, frame: id }): Agreement => {
    const frame = task.frames.find((each) => each.id === id);
    const stoodOn = frame ? at(frame, line) : { basis: basisOf(task, []) };
    return { kind: 'consent', serial, text, standing: used ? 'used' : 'open', ...stoodOn };
  });
  // Format 1 kept no approvals. They are found again from the steps that have run, and the answers that those bound.
  const approvals = task.frames.flatMap((frame) =>
    frame.path.flatMap((line): Agreement[] => {
      const step = flowOf(context.workflows.pinned(frame.hash)).nodes.get(line)?.step;
      if (step?.kind !== 'ask-team' || (frame === task.frames.at(-1) && line === frame.line)) return [];
      const answer = own(frame.variables, step.field.name) ?? null;
      const text = askedAt(events, task.id, frame.hash, line);
      if (answer === null || answer === false || text === undefined) return [];
      const before = Object.entries(task.checkpoints).filter(
        ([, frames]) => !frames.some((each) => each.id === frame.id && each.path.includes(line)),
      );
      // Between the checkpoints on either side of its step, so that only a rewind past that step undoes it.
      const serial = Math.max(frame.id, ...before.map(([each]) => Number(each))) + line / 1e6;
      const standing =
        task.lastWrite !== undefined && before.length === 0 && old.consents.every(({ used }) => used) ? 'used' : 'open';
      return [{ kind: 'approval', team: step.team, answer, serial, text, standing, ...at(frame, line) }];
    }),
  );
  return [...approvals, ...consents].sort((a, b) => a.serial - b.serial);
}

function waitFrom({ wait }: Task1, task: Task, events: readonly ConversationEvent[]): Wait | undefined {
  if (wait?.kind === 'suspended') return wait;
  if (wait?.kind === 'write')
    return {
      ...wait,
      sources: task.answers.map(({ serial }) => serial),
      by: task.frames.at(-1)?.open ? 'model' : 'workflow',
    };
  if (wait?.kind !== 'expert') return undefined;
  const opened = events.findLast(({ type, data }) => type === 'request.opened' && data.id === wait.request);
  return { ...wait, text: opened?.type === 'request.opened' ? opened.data.question : '', since: [] };
}

/** Format 1 dropped its checkpoints for a write that it then could not make, so another secret starts the task again. */
function rewindableToStart(context: Context, { frames: [root], inputs, answers }: Task): Partial<Task> {
  if (!root) return {};
  const { id, hash, variables } = root;
  const line = flowOf(context.workflows.pinned(hash)).entries.main ?? END;
  const given = { ...inputs, customer_id: variables.customer_id ?? null };
  const start: Frame = {
    id,
    hash,
    line,
    section: 'main',
    variables: given,
    sources: {},
    tested: [],
    loops: {},
    path: [],
  };
  return { checkpoints: { [id]: [start] }, answers: answers.map((answer) => ({ ...answer, rewindTo: id })) };
}

/** A task of format 1 as it is kept today, without its questions. */
export function taskFrom(context: Context, old: Task1, serial: number, events: readonly ConversationEvent[]): Task {
  const { id, workflow, role, pins, inputs, request, awaitsFacts, view, restarts } = old;
  const answers = old.answers.map(answerFrom);
  const facts = old.used.map(
    ({ stale, ...fact }, index): Fact => ({
      ...fact,
      serial: fact.checkpoint ?? -1 - index,
      ...(stale && { stale: 'doubt' }),
    }),
  );
  const framesFrom = (frames: readonly Frame1[]) => frames.map((frame) => frameFrom(frame, answers, facts));
  const introduced = (name: string) => role === 'verify' && name === 'customer_id';
  const task: Task = {
    id,
    workflow,
    role,
    pins,
    inputs,
    request,
    status: old.unwinding ?? (old.paused ? 'paused' : 'active'),
    frames: framesFrom(old.frames),
    words: request === '' ? undefined : { text: request, readFor: [], read: false },
    early: [
      ...Object.entries(old.early).map(
        ([name, value]) => ({ name, value, certainty: introduced(name) ? 'sure' : 'guessed' }) as const,
      ),
      ...old.kept.map((answer) => keptForLater(answerFrom(answer))),
    ],
    answers,
    agreements: [],
    inDoubt: old.consents.some(({ lapsed, used }) => lapsed && !used) || undefined,
    checkpoints: Object.fromEntries(
      Object.entries(old.checkpoints).map(([each, frames]) => [each, framesFrom(frames)]),
    ),
    fetched: old.facts,
    awaitsFacts,
    facts,
    view,
    // Every checkpoint was taken after the last write.
    lastWrite: old.deeds.length > 0 ? Math.min(serial + 1, ...Object.keys(old.checkpoints).map(Number)) - 1 : undefined,
    restarts,
  };
  const restartable = old.fixing?.lostSecret && old.deeds.length === 0;
  return {
    ...task,
    ...(restartable && rewindableToStart(context, task)),
    wait: waitFrom(old, task, events),
    agreements: agreementsFrom(context, old, task, events),
  };
}
