import type { Json, JsonObject } from '../json.ts';
import type { Doubt, Field, Setting, ValueTypes } from '../values/field.ts';

// A conversation never reads a customer's words. It describes the situation, and is given commands.

/** A field with the value that the customer gave for it. */
export type GivenField = Field & { readonly value: Json };

/** A request that waits for its turn, with the ids of the records that it is about. */
export type Waiting = {
  readonly id: string;
  readonly workflow: string;
  readonly request: string;
  readonly ids: readonly Json[];
};

/** What a message can be about. It holds nothing that the customer has not said or been offered. */
export interface Situation {
  /**
   * Which commands are wanted.
   * - `all`: any.
   * - `earlier`: the words were said before this question was reached, and are read again with it in view. Only what
   *   is about a field counts, and only where the words plainly mean that field.
   * - `postponed`: the words could not be acted on when they were said, and a verification or a task has ended since.
   *   Only requests, questions, `postpone` and `person` count, and `cancel`, which voids a request that was read blind.
   * - `open-step`: a model is holding the conversation, and gets the words. Only `cancel` and `person` count.
   * - `handed-off`: a person has been called. Only `question` and `cancel` count.
   */
  readonly scope: 'all' | 'earlier' | 'postponed' | 'open-step' | 'handed-off';
  /** The last few messages before this one, oldest first. `from` is `customer`, `heddle` or `expert:NAME`. */
  readonly history: readonly { readonly from: string; readonly text: string }[];
  /** The open question's words. */
  readonly question?: string;
  /** The fields that the open question still wants. A bare value goes to the first that it fits. */
  readonly asking: readonly Field[];
  /** The one field in `asking` is an earlier answer that is asked for again. There "never mind" is `keep`. */
  readonly correcting?: true;
  /** Whether the open question asks for consent. */
  readonly confirming: boolean;
  /**
   * What the customer has asked for or agreed to, in words, while that is still to be done: an approver is being asked,
   * or the write is next. With no question open, a plain yes or no is then a `consent`.
   */
  readonly agreed?: string;
  /** The task's answers so far, oldest first and without secrets. Any of them may be corrected. */
  readonly given: readonly GivenField[];
  /** The answers of a `For each` from before its latest round, each named `name#round`. */
  readonly rounds?: readonly GivenField[];
  /** Fields that the task may ask for later. A `one of` or `some of` with no `choices` gets its options later. */
  readonly later: readonly Field[];
  /** The open request. Its subject tells "yes, cancel it" from abandoning the task. */
  readonly task?: { readonly workflow: string; readonly subject: string };
  /** The other requests that are not finished, the next one first. */
  readonly waiting?: readonly Waiting[];
  /** What is kept to be read again, once a verification or a task has ended. */
  readonly postponed?: readonly string[];
  /** The conversation's writes, as the customer is told of them. */
  readonly done?: readonly string[];
  readonly setting: Setting;
  readonly types: ValueTypes;
}

/** Words for questions whose options are not known yet. With `fields`, they are about those alone. */
export type Remark = { readonly text: string; readonly fields?: readonly string[] };

/** One thing that a customer means. A message is a list of these, and an empty list means that it was not understood. */
export type Command =
  /** A value for a field in `asking` or `later`. "Both" at a `one of` is one of these for each option. */
  | { readonly type: 'answer'; readonly name: string; readonly value: Json }
  /** A different value for a field in `given`. An edit of a list gives the whole new list. */
  | { readonly type: 'correct'; readonly name: string; readonly value: Json }
  /** An attempt at a field in `asking` or `given` that needs a narrower question. */
  | { readonly type: 'doubt'; readonly name: string; readonly doubt: Doubt }
  /** A value that could correct any of several fields in `given`: "no, make it Paris". */
  | { readonly type: 'which-field'; readonly options: readonly { readonly name: string; readonly value: Json }[] }
  /** A field in `given` is wrong, with no new value: "the date is wrong". */
  | { readonly type: 'reopen'; readonly name: string }
  /** "Go back": the last answer is asked for again. */
  | { readonly type: 'back' }
  /** "None of these", to a field with choices. It fails the step. */
  | { readonly type: 'none'; readonly name: string }
  /** Something is named that is not among a field's choices. The customer is told so, and asked again. */
  | { readonly type: 'not-offered'; readonly name: string }
  /** "Show me more", of a long list. */
  | { readonly type: 'more' }
  /** "I can't remember", to a field in `asking`. */
  | { readonly type: 'lacks'; readonly name: string }
  /** Words for a question in `later` whose options are not known yet. They are read again when they are. */
  | ({ readonly type: 'remark' } & Remark)
  /** The options of a question still to come, by ids from the customer's records. */
  | { readonly type: 'pick'; readonly name: string; readonly ids: readonly string[] }
  /** Words to act on later: a fallback, a wish that depends on another, or a question that cannot be answered yet. */
  | { readonly type: 'postpone'; readonly text: string }
  /** Withdraws a request that is `waiting`. */
  | { readonly type: 'drop'; readonly task: string }
  /** An unconditional yes, or a no. A yes counts only beside small talk, requests, questions and words for later. */
  | { readonly type: 'consent'; readonly granted: boolean }
  /** "Keep it as it was": withdraws a correction. */
  | { readonly type: 'keep' }
  /** Abandons the open task, or withdraws what was `agreed`. "Cancel my flight" names something else, and is a request. */
  | { readonly type: 'cancel' }
  | { readonly type: 'person' }
  | { readonly type: 'repeat' }
  /** "Hold on", "not yet": nothing is to happen for now. "I'll wait" is `patience`. */
  | { readonly type: 'wait' }
  | { readonly type: 'small-talk'; readonly kind: 'greeting' | 'thanks' | 'goodbye' | 'acknowledgement' | 'patience' }
  /** A request for a workflow. */
  | {
      readonly type: 'start';
      readonly workflow: string;
      /** The words that asked for it. */
      readonly text: string;
      /** What they give for its fields. Absent if they were not read for that: then they are, at its first question. */
      readonly values?: JsonObject;
      /** The options that they choose, by id, for its questions whose options are not known yet. */
      readonly picks?: Readonly<Record<string, readonly string[]>>;
      /** The words, conditions included, for such questions, and with `remarkFields` for those alone. */
      readonly remark?: string;
      readonly remarkFields?: readonly string[];
      /** It is beside the open task of the same workflow, and not that task again: "return the jacket too". */
      readonly another?: boolean;
      /** It is this `waiting` request again, with something changed or added. */
      readonly restates?: string;
      /** The open task is to be finished first. */
      readonly afterwards?: true;
    }
  /** A request that several workflows fit about as well, best first. */
  | { readonly type: 'choose'; readonly workflows: readonly string[]; readonly text: string }
  /** A side question, with its answer, or null when none is known. */
  | { readonly type: 'question'; readonly answer: string | null }
  /** Beside other commands: the message holds more, which may be a second thought about what was `agreed`. */
  | { readonly type: 'unclear' };

/** What a message means. */
export interface Understanding {
  /** Only the exact reader's answers are sure. All others are guesses, which the customer sees before a write. */
  readonly reader: 'exact' | 'model' | 'local';
  readonly commands: readonly Command[];
  /** Why anything that a reader gave was not taken. */
  readonly setAside?: readonly string[];
  /** A reader found a yes, and code did not let it count. */
  readonly yesRefused?: true;
  /** The reads whose results a model was shown. */
  readonly lookedUp?: readonly { readonly tool: string; readonly args: JsonObject }[];
}

/** Whether any of some commands is of one of these types. */
export function has(commands: readonly Command[], ...types: readonly Command['type'][]): boolean {
  return commands.some((command) => types.includes(command.type));
}

/** Whether a command is a yes to a request for consent. */
export function isYes(command: Command): boolean {
  return command.type === 'consent' && command.granted;
}
