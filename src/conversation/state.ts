import type { Json, JsonObject } from '../json.ts';
import type { Effect } from './effects.ts';
import type { Question } from './question.ts';
import type { Reply } from './reply.ts';
import type { Answer, EarlyValue, Task } from './task.ts';
import type { Understanding } from './understanding.ts';

// These types are the stored format of a conversation. `step` changes the writable properties of its own copy only.

/** The version of the format of `State`. stored/ opens the older ones. */
export const STATE_VERSION = 2;

/** A customer's id, which reaches tools as it was given. */
export type CustomerId = string | number;

/** Who the customer is. `codeSent` says that a verification sent a code and ended unproved, so it may still be typed. */
export type Identity = { readonly claim: CustomerId | null } & (
  | { readonly status: 'unproved'; readonly introduced: CustomerId | null; readonly codeSent?: boolean }
  | { readonly status: 'verified' }
  /** It was proved once, so no other claim can be. */
  | { readonly status: 'lapsed'; readonly codeSent?: boolean }
);

/** A hand-off that is decided, with what the person will be told. */
export interface HandOff {
  readonly team: string;
  readonly reason: string;
  readonly summary: string;
  readonly context: JsonObject;
  /** The customer asked for it, and so may take it back. */
  readonly wished?: boolean;
}

/** What a conversation was when silence closed it. It opens again if the clock turns out to have been ahead. */
export interface Interrupted {
  readonly at: number;
  readonly quietSince: number;
  readonly identity: Identity;
  readonly requests: readonly (Pick<Task, 'workflow' | 'inputs'> & { readonly early: readonly EarlyValue[] })[];
}

/** Where a conversation is in its life. While it is `closing` or `handing-off`, its tasks run their `Finally`. */
export type Life =
  | { readonly status: 'open' }
  | { readonly status: 'handing-off'; readonly handOff: HandOff }
  /** `to` is the person who has written to the customer. */
  | { readonly status: 'handed-off'; readonly request: string; readonly wished?: boolean; readonly to?: string }
  | { readonly status: 'closing' | 'closed'; readonly interrupted?: Interrupted };

/** A write that has happened. */
export interface Written {
  readonly task: string;
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
  /** How the customer is told of it. They are not told of the clearing up in `Finally`. */
  readonly words?: string;
}

/** A customer's message, its secrets already swapped for handles. */
export interface Heard {
  readonly key: string;
  readonly text: string;
  readonly at: number;
  /** The sequence number of the last event that its sender can have seen. */
  readonly seen: number;
}

/** A message that waits for its turn. With a write next it is read at once, and may be found `harmless` to that write. */
export type Deferred = Heard & { readonly screened?: 'harmless' | Understanding };

/** Words that are not yet delivered. */
export interface Utterance {
  readonly text: string;
  /** Numbered choices, which follow the text however it is worded. */
  readonly options?: string;
  readonly from?: string;
  /** In guided mode, a model may put it in its own words. */
  readonly loose?: boolean;
  /** No guard needs to see it, or one has. */
  readonly cleared?: boolean;
  /** It is the open question. */
  readonly asks?: boolean;
}

/** The turn that is under way. */
export interface Turn {
  readonly heard?: Heard;
  readonly startedAt: number;
  readonly nudge?: boolean;
  messages: Reply['messages'];
  /** How often postponed words have been read in it. */
  rereadings?: number;
  /** The guesses of this turn that the customer has still to be told of. */
  guesses?: readonly Pick<Answer, 'serial' | 'field' | 'value'>[];
}

/** A conversation, whole. */
export interface State {
  readonly id: string;
  readonly parent?: string;
  readonly locale: string;
  readonly timeZone: string;
  readonly currency: string;
  /** The number of the last event. */
  sequence: number;
  /** The last number given to an answer, a fact, an agreement, a frame, a checkpoint, a call or a message. */
  serial: number;
  identity: Identity;
  life: Life;
  /** The last one is in front. */
  tasks: Task[];
  /** The last one that is an offer, or that belongs to the task in front, is the open question. */
  questions: Question[];
  /** The latest writes of the customer's requests. */
  written: readonly Written[];
  /** How many writes those requests have started. What was fetched before one of them no longer counts. */
  writesStarted: number;
  /** The last task, if it changed something: for a correction that comes too late. */
  finished?: { readonly task: string; readonly answers: readonly Answer[] };
  /** Words that could not be acted on yet. They are `due` to be read again when a verification or a task has ended. */
  postponed?: { readonly words: readonly string[]; readonly due?: 'verified' | 'refused' | 'done' };
  /** Unusable messages in a row. */
  misses: number;
  /** The work done since the conversation last waited, in steps. */
  effort?: number;

  /** The effect whose result is awaited. */
  pending?: Effect;
  deferred: readonly Deferred[];
  turn?: Turn;
  outbox: readonly Utterance[];
  latest: Reply;
  /** The last few messages, for models and people. */
  history: readonly { readonly from: string; readonly text: string }[];
  /** When Heddle began to wait for the customer. */
  quietSince: number;
  nudged?: boolean;
}

/** What a conversation starts with. */
export interface Beginning extends Pick<State, 'id' | 'parent' | 'locale' | 'timeZone' | 'currency'> {
  readonly customerId?: CustomerId;
  readonly verified: boolean;
}

/** A conversation before its `start` input. */
export function initialState({ customerId, verified, ...rest }: Beginning, now: number): State {
  const claim = customerId ?? null;
  return {
    ...rest,
    sequence: 0,
    serial: 0,
    identity: verified ? { status: 'verified', claim } : { status: 'unproved', claim, introduced: claim },
    life: { status: 'open' },
    tasks: [],
    questions: [],
    written: [],
    writesStarted: 0,
    misses: 0,
    deferred: [],
    outbox: [],
    latest: { messages: [], status: 'done' },
    history: [],
    quietSince: now,
  };
}

/** The task in front. */
export function frontTask(state: State): Task | undefined {
  return state.tasks.at(-1);
}

/** The question that the customer is to answer now. */
export function openQuestion(state: State): Question | undefined {
  const front = frontTask(state)?.id;
  return state.questions.findLast(({ task }) => task === undefined || task === front);
}

/** The question that a task is held up by. */
export function questionOf(state: State, { id }: Task): Question | undefined {
  return state.questions.findLast(({ task }) => task === id);
}
