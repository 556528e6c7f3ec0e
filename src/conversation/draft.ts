import type { Json } from '../json.ts';
import type { Setting } from '../values/field.ts';
import type { Scope } from '../workflow/evaluate.ts';
import { type FlowNode, flowOf } from '../workflow/flow.ts';
import type { Workflow } from '../workflow/tree.ts';
import type { Context } from './context.ts';
import type { At, ConversationEvent, EventData } from './events.ts';
import { type Phrase, phraseFor } from './phrases.ts';
import type { Reply } from './reply.ts';
import type { ExpertRequest, RequestStatus } from './request.ts';
import type { Frame, State, Task, Utterance } from './state.ts';

/** One call of `step` in progress: its own copy of the state, and what it has produced so far. */
export interface Draft {
  readonly state: State;
  readonly context: Context;
  readonly setting: Setting;
  readonly now: number;
  readonly time: string;
  readonly events: ConversationEvent[];
  readonly replies: { readonly key: string; readonly reply: Reply }[];
  readonly opened: ExpertRequest[];
  readonly ended: { readonly id: string; readonly status: RequestStatus }[];
  readonly counts: { readonly group: string; readonly key: string }[];
  /** The `steps` event that is still being added to. */
  trace?: { readonly frame: number; readonly lines: number[]; readonly arms: [number, number][] };
}

// Copies name every property, in one order. Spreading objects whose shapes vary is several times slower.
type Whole<T> = { [Key in keyof Required<T>]: T[Key] };

function copyFrame(frame: Frame): Whole<Frame> {
  const { id, hash, line, section, variables, loops, path, open, outcome, leftAt, value, failure, handled } = frame;
  return { id, hash, line, section, variables, loops, path, open, outcome, leftAt, value, failure, handled };
}

function copyTask(task: Task): Whole<Task> {
  return {
    id: task.id,
    workflow: task.workflow,
    role: task.role,
    pins: task.pins,
    inputs: task.inputs,
    request: task.request,
    frames: task.frames.map(copyFrame),
    wait: task.wait && { ...task.wait },
    fixing: task.fixing && { ...task.fixing },
    paused: task.paused,
    unwinding: task.unwinding,
    early: task.early,
    kept: task.kept,
    answers: task.answers,
    consents: task.consents,
    checkpoints: task.checkpoints,
    facts: task.facts,
    used: task.used,
    refreshed: task.refreshed,
    awaitsFacts: task.awaitsFacts,
    view: task.view,
    deeds: task.deeds,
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
    introduced: state.introduced,
    claim: state.claim,
    verified: state.verified,
    frozen: state.frozen,
    codeAbroad: state.codeAbroad,
    tasks: state.tasks.map(copyTask),
    offer: state.offer && { ...state.offer },
    turn: state.turn && { ...state.turn },
    ending: state.ending,
    handedOff: state.handedOff,
    closed: state.closed,
    finished: state.finished,
    writes: state.writes,
    misses: state.misses,
    effort: state.effort,
    pending: state.pending,
    deferred: state.deferred,
    outbox: state.outbox,
    guide: state.guide,
    latest: state.latest,
    history: state.history,
    quietSince: state.quietSince,
    nudged: state.nudged,
    title: state.title,
    workflow: state.workflow,
  };
}

let formatted = { now: 0, time: new Date(0).toISOString() };

/** The steps of one turn mostly fall in the same millisecond. */
function timeOf(now: number): string {
  if (formatted.now !== now) formatted = { now, time: new Date(now).toISOString() };
  return formatted.time;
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

/** One of Heddle's own phrases, in the conversation's language. */
export function phrase(draft: Draft, name: Phrase, values?: Readonly<Record<string, string>>): string {
  return phraseFor(name, draft.state.locale, draft.context.phrases, values);
}

/** Queues words for the customer. Empty ones are dropped. */
export function utter(draft: Draft, utterance: Utterance): void {
  if (utterance.text.trim() !== '' || utterance.options) draft.state.outbox = [...draft.state.outbox, utterance];
}

/** Queues one of Heddle's own phrases. One that holds no value is approved text, and needs no guard. */
export function tell(draft: Draft, name: Phrase, values?: Readonly<Record<string, string>>): void {
  utter(draft, { text: phrase(draft, name, values), cleared: values === undefined });
}

/** The task in front. */
export function activeTask(state: State): Task | undefined {
  return state.tasks.at(-1);
}

/** The innermost running workflow of a task that has begun. */
export function frameOf(task: Task): Frame {
  const frame = task.frames.at(-1);
  if (!frame) throw new Error(`Task ${task.id} has not begun.`);
  return frame;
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
export function scopeOf(draft: Draft, frame: Frame, extra?: Readonly<Record<string, Json>>): Scope {
  return { variables: extra ? { ...frame.variables, ...extra } : frame.variables, setting: draft.setting };
}

/** Records that the step at the frame's line runs, or with `arm`, which arm of it was taken. */
export function trace(draft: Draft, task: Task, arm?: number): void {
  const frame = frameOf(task);
  let current = draft.trace;
  if (current?.frame !== frame.id) {
    current = { frame: frame.id, lines: [], arms: [] };
    const { workflow } = placeOf(draft, task);
    log(draft, 'steps', { task: task.id, workflow, hash: frame.hash, lines: current.lines, arms: current.arms });
    draft.trace = current;
  }
  if (arm !== undefined) current.arms.push([frame.line, arm]);
  else {
    current.lines.push(frame.line);
    if (!frame.path.includes(frame.line)) frame.path = [...frame.path, frame.line];
  }
}

/** A name such as `refund_order` as words. */
export function inWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .trim()
    .toLowerCase();
}
