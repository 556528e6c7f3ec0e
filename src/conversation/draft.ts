import type { JsonObject } from '../json.ts';
import type { Setting } from '../values/field.ts';
import type { Scope } from '../workflow/evaluate.ts';
import { type FlowNode, flowOf } from '../workflow/flow.ts';
import type { Workflow } from '../workflow/tree.ts';
import type { Context } from './context.ts';
import type { At, ConversationEvent, EventData } from './events.ts';
import type { Reply } from './reply.ts';
import type { ExpertRequest, RequestStatus } from './request.ts';
import type { State } from './state.ts';
import { type Frame, frameOf, type Task } from './task.ts';

/** One call of `step` in progress: its own copy of the state, and what it has produced so far. */
export interface Draft {
  readonly state: State;
  readonly context: Context;
  readonly setting: Setting;
  readonly now: number;
  readonly time: string;
  readonly events: ConversationEvent[];
  readonly replies: { readonly key: string; readonly reply: Reply }[];
  /** New requests for the inbox, and open ones that have more to tell. */
  readonly opened: ExpertRequest[];
  readonly revised: Pick<ExpertRequest, 'id' | 'summary' | 'context'>[];
  readonly ended: { readonly id: string; readonly status: RequestStatus }[];
  readonly counts: { readonly group: string; readonly key: string }[];
  /** The `steps` event that is still being added to. */
  trace?: { readonly frame: number; readonly lines: number[]; readonly arms: [number, number][] };
}

// Copies name every property, in one order. Spreading objects whose shapes vary is several times slower.
type Whole<T> = { [Key in keyof Required<T>]: T[Key] };

/** A frame that can be changed without changing this one. */
export function copyFrame(frame: Frame): Whole<Frame> {
  return {
    id: frame.id,
    hash: frame.hash,
    line: frame.line,
    section: frame.section,
    variables: frame.variables,
    bindings: frame.bindings,
    sources: frame.sources,
    tested: frame.tested,
    modelChoseAt: frame.modelChoseAt,
    loops: frame.loops,
    path: frame.path,
    open: frame.open,
    outcome: frame.outcome,
    leftAt: frame.leftAt,
    result: frame.result,
    failure: frame.failure,
  };
}

function copyTask(task: Task): Whole<Task> {
  return {
    id: task.id,
    workflow: task.workflow,
    role: task.role,
    pins: task.pins,
    inputs: task.inputs,
    request: task.request,
    guessed: task.guessed,
    status: task.status,
    frames: task.frames.map(copyFrame),
    wait: task.wait,
    words: task.words,
    early: task.early,
    answers: task.answers,
    agreements: task.agreements,
    rebindings: task.rebindings,
    undone: task.undone,
    inDoubt: task.inDoubt,
    checkpoints: task.checkpoints,
    fetched: task.fetched,
    awaitsFacts: task.awaitsFacts,
    facts: task.facts,
    view: task.view,
    lastWrite: task.lastWrite,
    restarts: task.restarts,
  };
}

function copyState(state: State): Whole<State> {
  return {
    id: state.id,
    parent: state.parent,
    locale: state.locale,
    timeZone: state.timeZone,
    currency: state.currency,
    sequence: state.sequence,
    serial: state.serial,
    identity: state.identity,
    life: state.life,
    tasks: state.tasks.map(copyTask),
    questions: state.questions.map((question) => ({ ...question })),
    written: state.written,
    writesStarted: state.writesStarted,
    finished: state.finished,
    postponed: state.postponed,
    misses: state.misses,
    effort: state.effort,
    pending: state.pending,
    deferred: state.deferred,
    turn: state.turn && { ...state.turn },
    outbox: state.outbox,
    latest: state.latest,
    history: state.history,
    quietSince: state.quietSince,
    nudged: state.nudged,
  };
}

let second = { at: 0, prefix: new Date(0).toISOString().slice(0, -4) };

/** Formatting a date is slow, and most steps fall in the same second as the one before. */
function timeOf(now: number): string {
  const ms = Math.floor(now - Math.floor(now / 1000) * 1000);
  const at = Math.floor(now) - ms;
  if (second.at !== at) second = { at, prefix: new Date(at).toISOString().slice(0, -4) };
  return `${second.prefix}${String(ms).padStart(3, '0')}Z`;
}

/** The setting that a conversation's values are read and shown by. */
export function settingOf({ locale, timeZone, currency }: State, now: number): Setting {
  return { locale, timeZone, currency, now };
}

/** Copies the parts of the state that a step may change in place. All other parts are replaced whole. */
export function draftOf(state: State, context: Context, now: number): Draft {
  return {
    state: copyState(state),
    context,
    setting: settingOf(state, now),
    now,
    time: timeOf(now),
    events: [],
    replies: [],
    opened: [],
    revised: [],
    ended: [],
    counts: [],
  };
}

/** Adds an event to the log. */
export function log<Type extends keyof EventData>(
  draft: Draft,
  type: Type,
  data: EventData[Type],
  from = 'heddle',
  to?: string,
): void {
  const { state } = draft;
  const { id: stream, parent } = state;
  const event = { stream, parent, sequence: ++state.sequence, time: draft.time, from, to, type, version: 1, data };
  // TypeScript cannot see that `type` and `data` belong to the same member of the union.
  draft.events.push(event as ConversationEvent);
  draft.trace = undefined;
}

/** A number that is new in this conversation, and higher than all before it. */
export function nextSerial(draft: Draft): number {
  return ++draft.state.serial;
}

/** The pinned version of a task's own workflow, or of one that it can run. */
export function workflowOf(context: Context, task: Task, name = task.workflow): Workflow {
  return context.workflows.pinned(task.pins[name] ?? name);
}

/** The step at a line of a pinned workflow. */
export function nodeAt(context: Context, { hash, line }: { readonly hash: string; readonly line: number }): FlowNode {
  const workflow = context.workflows.pinned(hash);
  const node = flowOf(workflow).nodes.get(Math.abs(line));
  if (!node) throw new Error(`Workflow ${workflow.name} has no step at line ${line}.`);
  return node;
}

/** Where a task stands, for the log. */
export function placeOf(draft: Draft, task: Task): At {
  const { hash, line } = frameOf(task);
  return { task: task.id, workflow: draft.context.workflows.pinned(hash).name, line: Math.abs(line) };
}

/** What a frame's expressions are evaluated in, with `extra` variables on top. */
export function scopeOf(draft: Draft, frame: Frame, extra?: JsonObject): Scope {
  return { variables: extra ? { ...frame.variables, ...extra } : frame.variables, setting: draft.setting };
}
