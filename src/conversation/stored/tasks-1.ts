import { own } from '../../json.ts';
import type { Setting } from '../../values/field.ts';
import { END, flowOf } from '../../workflow/flow.ts';
import type { Context } from '../context.ts';
import { keptForLater } from '../engine/checkpoints.ts';
import type { ConversationEvent } from '../events.ts';
import type { Agreement, Answer, Fact, Frame, Rebinding, Task, Wait } from '../task.ts';
import { askedAt, basisOf, sourcesAt } from '../tasks/agreements.ts';
import { wordsNow } from '../writes/changes.ts';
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
  const bound = Object.keys(frame.variables).flatMap((name, index) => {
    const answer = answers.find((each) => each.frame === frame.id && each.field.name === name);
    const fact = facts.find((each) => each.hash === frame.hash && each.variable === name);
    // Format 1 used up no serial numbers for other bindings, so theirs lie between its own.
    const serial = answer?.serial ?? frame.id + (index + 1) / 1e4;
    return name === 'customer_id'
      ? []
      : [{ name, serial, sources: answer ? [serial] : [serial, ...(fact ? [fact.serial] : all)] }];
  });
  const running = Object.entries(loops).map(([line, { round, items = [] }]) => [
    line,
    { round, items, sources: all, since: frame.id },
  ]);
  return {
    ...frame,
    bindings: Object.fromEntries(bound.map(({ name, serial }) => [name, serial])),
    sources: Object.fromEntries(bound.map(({ name, sources }) => [name, sources])),
    tested: [],
    loops: Object.fromEntries(running),
    ...(value !== undefined && { result: { value, sources: all } }),
    ...(failure && { failure: { ...failure, handled: handled === true } }),
  };
}

/** The words that a team was last asked at a step, which only the log has kept. */
function questionAt(
  events: readonly ConversationEvent[],
  task: string,
  hash: string,
  line: number,
): string | undefined {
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
    const step = askedAt(context, frame, line);
    return { basis: basisOf(task, sourcesAt(step)), step, covered: [] };
  };
  const consents = old.consents.map(({ serial, text, used, line, frame: id }): Agreement => {
    const frame = task.frames.find((each) => each.id === id);
    const stoodOn = frame ? at(frame, line) : { basis: basisOf(task, []), covered: [] };
    return { kind: 'consent', serial, at: serial, text, standing: used ? 'used' : 'open', ...stoodOn };
  });
  // Format 1 kept no approvals. They are found again from the steps that have run, and the answers that those bound.
  const approvals = task.frames.flatMap((frame) =>
    frame.path.flatMap((line): Agreement[] => {
      const step = flowOf(context.workflows.pinned(frame.hash)).nodes.get(line)?.step;
      if (step?.kind !== 'ask-team' || (frame === task.frames.at(-1) && line === frame.line)) return [];
      const answer = own(frame.variables, step.field.name) ?? null;
      const text = questionAt(events, task.id, frame.hash, line);
      if (answer === null || answer === false || text === undefined) return [];
      const before = Object.entries(task.checkpoints).filter(
        ([, frames]) => !frames.some((each) => each.id === frame.id && each.path.includes(line)),
      );
      // Between the checkpoints on either side of its step, so that only a rewind past that step undoes it.
      const serial = Math.max(frame.id, ...before.map(([each]) => Number(each))) + line / 1e6;
      const standing =
        task.lastWrite !== undefined && before.length === 0 && old.consents.every(({ used }) => used) ? 'used' : 'open';
      return [{ kind: 'approval', team: step.team, answer, serial, at: serial, text, standing, ...at(frame, line) }];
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
    bindings: {},
    sources: {},
    tested: [],
    loops: {},
    path: [],
  };
  return { checkpoints: { [id]: [start] }, answers: answers.map((answer) => ({ ...answer, rewindTo: id })) };
}

/** Format 1 kept the words that were agreed to, and not their values. Where they read otherwise now, all of those count as changed. */
function withChanges(context: Context, setting: Setting, task: Task, agreements: readonly Agreement[]): Partial<Task> {
  const outdated = agreements.filter(
    (each) =>
      each.standing === 'open' && wordsNow({ context, setting, now: setting.now }, task, each, []) !== each.text,
  );
  const rebindings = outdated.flatMap(({ basis, step }) =>
    basis.flatMap(({ serial, frame, name, value = null, shown }): Rebinding[] =>
      shown && step?.frame === frame ? [{ serial, frame, line: step.line, name, value, sources: [] }] : [],
    ),
  );
  const forgotten = (each: Agreement) => ({
    ...each,
    basis: each.basis.map(({ value: _, ...old }) => ({ ...old, serial: old.serial - 1e-6 })),
  });
  return { rebindings, agreements: agreements.map((each) => (outdated.includes(each) ? forgotten(each) : each)) };
}

/** A task of format 1 as it is kept today, without its questions. */
export function taskFrom(
  context: Context,
  setting: Setting,
  old: Task1,
  serial: number,
  events: readonly ConversationEvent[],
): Task {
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
    rebindings: [],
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
    ...withChanges(context, setting, task, agreementsFrom(context, old, task, events)),
  };
}
