import type { Json } from '../json.ts';
import type { Doubt, Field, Setting, ValueTypes } from '../values/field.ts';

/** What a message can be about: all that a reader, local or model, needs to know of the conversation. */
export interface Situation {
  /** The open question's words. */
  readonly question?: string;
  /** The fields still missing from the open question. Empty at a confirmation, and when nothing is asked. */
  readonly asking: readonly Field[];
  /** Whether the open question asks for consent. */
  readonly confirming: boolean;
  /** The task's answers so far, oldest first. Any of them may be corrected. */
  readonly given: readonly (Field & { readonly value: Json })[];
  /** Fields that the task may ask for later. One is filled only when the message plainly means it. */
  readonly later: readonly Field[];
  /** The open task's name and description, which tell "yes, cancel it" from abandoning the task. */
  readonly task?: string;
  readonly setting: Setting;
  readonly types: ValueTypes;
}

/** One thing that a customer means. A message is a list of these. */
export type Command =
  /** A value for a field in `asking` or `later`. */
  | { readonly type: 'answer'; readonly name: string; readonly value: Json }
  /** A different value for a field in `given`. */
  | { readonly type: 'correct'; readonly name: string; readonly value: Json }
  /** An attempt at a field in `asking` or `given` that needs a narrower question. */
  | { readonly type: 'doubt'; readonly name: string; readonly doubt: Doubt }
  /** A field in `given` is wrong, with no new value: "the date is wrong". */
  | { readonly type: 'reopen'; readonly name: string }
  /** "None of these", to a field with choices. */
  | { readonly type: 'none'; readonly name: string }
  /** "I can't remember", to a field in `asking`. */
  | { readonly type: 'lacks'; readonly name: string }
  /** An unconditional yes or a plain no, when `confirming`. Never beside a correction, a doubt or a wait. */
  | { readonly type: 'consent'; readonly granted: boolean }
  /** "Never mind, keep it": withdraws a correction. */
  | { readonly type: 'keep' }
  /** Abandons the open task. "Cancel my flight" names something else, and is a request. */
  | { readonly type: 'cancel' }
  | { readonly type: 'person' }
  | { readonly type: 'repeat' }
  /** "Hold on", "not yet", "yes... wait". */
  | { readonly type: 'wait' }
  | { readonly type: 'small-talk'; readonly kind: 'greeting' | 'thanks' | 'goodbye' | 'acknowledgement' }
  /** A request for a workflow, with the words that asked for it. */
  | { readonly type: 'start'; readonly workflow: string; readonly text: string }
  /** A request that several workflows fit about as well, best first. */
  | { readonly type: 'choose'; readonly workflows: readonly string[]; readonly text: string }
  /** A side question, with its approved answer, or null when none is known. */
  | { readonly type: 'question'; readonly answer: string | null };

/** What local readers made of a message. */
export interface LocalReading {
  /** Only what is safe to act on even if `rest` is never understood. */
  readonly commands: readonly Command[];
  /** The words that they could not account for: perhaps a side question or a request. Empty when there are none. */
  readonly rest: string;
}
