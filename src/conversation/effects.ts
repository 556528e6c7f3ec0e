import type { Json, JsonObject } from '../json.ts';
import type { Field } from '../values/field.ts';
import type { Call } from './calls.ts';

/** What a model decides to do next, in an open step or in guided mode. `text` is always for the customer. */
export type Action =
  | { readonly type: 'say'; readonly text: string }
  | {
      readonly type: 'call';
      /** In an open step, this may also be a workflow that the step names. */
      readonly tool: string;
      readonly args: Json;
      readonly text?: string;
      /** The other tools that the same reply asked for. Each call changes what may come next, so they are not made. */
      readonly skipped?: readonly string[];
    }
  /** Ends an open step, with its typed result if it has one. For an open condition, `value` is true or false. */
  | { readonly type: 'finish'; readonly value?: Json; readonly text?: string }
  | { readonly type: 'hand-off'; readonly reason: string }
  | { readonly type: 'give-up'; readonly reason: string }
  /** No usable reply came from any model. */
  | { readonly type: 'unavailable'; readonly reason: string };

/** What came with a model's call, and goes back to the model with its result. */
export interface Asides {
  /** The provider's own record of the model's reasoning. It is opaque. */
  readonly reasoning?: Json;
  readonly text?: string;
  readonly skipped?: readonly string[];
}

/** One thing that has happened while a model was at work. */
export type Exchange =
  | { readonly type: 'said' | 'heard'; readonly text: string }
  | ({ readonly type: 'called'; readonly tool: string; readonly args: JsonObject; readonly result: Json } & Asides)
  | { readonly type: 'refused'; readonly action: Action; readonly reason: string; readonly reasoning?: Json };

/** What a model is to do. `text` is the personalized workflow, or the words of the step or condition. */
export type Goal = { readonly text: string; readonly tools: readonly string[] } & (
  | { readonly kind: 'open-step'; readonly workflows: readonly string[]; readonly result?: Field }
  | { readonly kind: 'open-condition' }
);

/** Guided mode: the workflow has this to tell the customer. */
export type Wording = { readonly kind: 'word'; readonly script: string };

/** A request for a model's next action. */
export interface Assignment {
  readonly goal: Goal | Wording;
  /** The workflow's variables, and the facts fetched for it. */
  readonly values: JsonObject;
  readonly trail: readonly Exchange[];
}

/** Something that the runtime does for a conversation. Its result comes back as an input. */
export type Effect =
  /** The call that a step has come to. `again` marks a write that may already have been attempted. */
  | { readonly type: 'call'; readonly call: Call; readonly again?: boolean }
  /** A second reading of a fact: to see that it still holds, or to show what a write has made of it. */
  | { readonly type: 'reread'; readonly call: Call; readonly purpose: 'compare' | 'refresh' }
  /** A write is next. The answer is an unread message if there is one, and else `proceed`. */
  | { readonly type: 'write-next' }
  /** Asks for whatever early look-ups have come in, without waiting for the rest. */
  | { readonly type: 'personalize' }
  /**
   * Reads words that are not exact: this turn's `message`, one that has `crossed` the write that is next, what the
   * customer said `earlier` than the question that is now open, or what was `postponed` until now.
   */
  | {
      readonly type: 'understand';
      readonly text: string;
      readonly purpose: 'message' | 'crossed' | 'earlier' | 'postponed';
    }
  | { readonly type: 'act'; readonly assignment: Assignment }
  | { readonly type: 'guard'; readonly texts: readonly string[] };

/** The effect of one type. */
export type EffectOf<Type extends Effect['type']> = Extract<Effect, { type: Type }>;
