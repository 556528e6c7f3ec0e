import type { Json, JsonObject } from '../json.ts';
import type { Field } from '../values/field.ts';
import type { Call } from './calls.ts';
import type { LocalReading } from './commands.ts';

/** What a model decides to do next, in an open step or in guided mode. */
export type Action =
  | { readonly type: 'say'; readonly text: string }
  /** In an open step, `tool` may also be a workflow that the step names. */
  | { readonly type: 'call'; readonly tool: string; readonly args: Json }
  /** Ends an open step, with its typed result and last words if it has any. For an open condition, `value` is true or false. */
  | { readonly type: 'finish'; readonly value?: Json; readonly text?: string }
  | { readonly type: 'give-up'; readonly reason: string }
  /** No usable reply came from any model. */
  | { readonly type: 'unavailable'; readonly reason: string };

/** One thing that has happened while a model was at work. */
export type Exchange =
  | { readonly type: 'said' | 'heard'; readonly text: string }
  | { readonly type: 'called'; readonly tool: string; readonly args: JsonObject; readonly result: Json }
  | { readonly type: 'refused'; readonly action: Action; readonly reason: string };

/** What a model is to do. `text` is the personalized workflow, or the words of the step or condition. */
export type Goal = { readonly text: string; readonly tools: readonly string[] } & (
  | { readonly kind: 'open-step'; readonly workflows: readonly string[]; readonly result?: Field }
  | { readonly kind: 'open-condition' }
  /** Guided mode: the workflow has come to this step, a call. */
  | { readonly kind: 'call'; readonly step: string }
  /** Guided mode: the workflow has this to tell the customer. */
  | { readonly kind: 'word'; readonly script: string }
);

/** A request for a model's next action. */
export interface Assignment {
  readonly goal: Goal;
  readonly workflow: string;
  /** The workflow's variables, and the facts fetched for it. */
  readonly values: JsonObject;
  readonly trail: readonly Exchange[];
}

/** Something that the runtime does for a conversation. Its result comes back as an input. */
export type Effect =
  /** `again` marks a write that may already have been attempted; `recheck`, the second reading of a used fact. */
  | { readonly type: 'call'; readonly call: Call; readonly again?: boolean; readonly recheck?: boolean }
  /** A write is next. The answer is an unread message if there is one, and else `proceed`. */
  | { readonly type: 'write-next' }
  /** Asks for whatever early look-ups have come in, without waiting for the rest. */
  | { readonly type: 'personalize' }
  | { readonly type: 'understand'; readonly text: string; readonly local: LocalReading }
  | { readonly type: 'act'; readonly assignment: Assignment }
  | { readonly type: 'guard'; readonly texts: readonly string[] };
