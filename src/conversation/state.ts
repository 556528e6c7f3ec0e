import type { Json, JsonObject } from '../json.ts';
import type { Field } from '../values/field.ts';
import type { Target } from '../workflow/flow.ts';
import type { Section } from '../workflow/tree.ts';
import type { Call, CallOutcome, EarlyFact } from './calls.ts';
import type { Effect, Exchange } from './effects.ts';
import type { Reply } from './reply.ts';

// These types are the stored format of a conversation. `step` changes the writable properties of its own copy only.

/** The version of the format of `State`. */
export const STATE_VERSION = 1;

/** A customer's id, which reaches tools as it was given. */
export type CustomerId = string | number;

/** How a workflow ended. */
export type Outcome = 'completed' | 'cancelled' | 'failed' | 'handed-off';

/** Why a step failed, as workflows see it in `error`. */
export type Failure = { readonly message: string; readonly code: string };

/** A model's work on an open step or an open condition. */
export interface OpenWork {
  /** The arm of an `If` that is being decided. */
  readonly arm?: number;
  readonly trail: readonly Exchange[];
  readonly actions: number;
  readonly refusals: number;
}

/** One running workflow: a task's own, or one that it `Run`s. */
export interface Frame {
  readonly id: number;
  /** The workflow's content hash. */
  readonly hash: string;
  line: Target;
  section: Section['role'];
  variables: JsonObject;
  loops: Readonly<Record<number, { readonly round: number; readonly items?: readonly Json[] }>>;
  /** The lines reached so far, each once. */
  path: readonly number[];
  open?: OpenWork;
  outcome?: Outcome;
  /** The line at which the main steps were left. */
  leftAt?: number;
  /** The value of `Stop with`. */
  value?: Json;
  failure?: Failure;
  /** Whether `On failure` has dealt with the failure. */
  handled?: boolean;
}

/** A value that the customer gave. Serial numbers order answers, facts, consents and checkpoints. */
export interface Answer {
  readonly serial: number;
  readonly frame: number;
  readonly hash: string;
  readonly line: number;
  readonly field: Field;
  readonly value: Json;
  /** Taken just before the first step that read it. */
  readonly checkpoint?: number;
  /** A write has come after its first reader, so it can no longer change. */
  readonly spent?: boolean;
}

/** A look-up's result that the task has used. */
export interface UsedFact {
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
  readonly readAt: number;
  readonly hash: string;
  readonly variable?: string;
  /** Taken just before its step. Gone once a write has followed. */
  readonly checkpoint?: number;
  /** To be read again before anything else happens. */
  readonly stale?: boolean;
}

/** A yes to a `Confirm`, with the words that it was given to. */
export interface Consent {
  readonly serial: number;
  readonly frame: number;
  readonly line: number;
  readonly text: string;
  readonly lapsed?: boolean;
  /** A write has been made under it. */
  readonly used?: boolean;
}

/** What every question to the customer has. */
export interface Asking {
  /** It has to be said before the turn ends. */
  due: boolean;
  /** Narrower words to say it with, the next time only. */
  narrower?: string;
  /** The sequence number of the message that last said it. */
  saidAt?: number;
}

/** How a request to a team ended. */
export type ExpertOutcome =
  | { readonly status: 'answered'; readonly value: Json }
  | { readonly status: 'declined'; readonly reason: string }
  | { readonly status: 'expired' };

/** What a task is waiting for. */
export type Wait =
  | (Asking & { readonly kind: 'question'; text: string; fields: readonly Field[] })
  | (Asking & {
      readonly kind: 'confirm';
      readonly text: string;
      /** The `Confirm` step; absent when Heddle asks whether to go on. */
      readonly line?: number;
      /** The workflow that the step is in, if that may not be the innermost. */
      readonly frame?: number;
      /** Asked again, just before a write. */
      readonly again?: boolean;
      /** The sequence number of the message that showed it. A yes from before that is no consent. */
      shownAt?: number;
    })
  | (Asking & { readonly kind: 'reply'; readonly text: string })
  | { readonly kind: 'expert'; readonly request: string; readonly deadline?: number; outcome?: ExpertOutcome }
  | { readonly kind: 'write'; readonly call: Call }
  | {
      readonly kind: 'suspended';
      readonly call: Call;
      readonly since: number;
      readonly deadline?: number;
      outcome?: CallOutcome;
    };

/** The wait of one kind. */
export type WaitOf<Kind extends Wait['kind']> = Extract<Wait, { kind: Kind }>;

/** A write that has happened, and how the customer is told of it. */
export type Deed = { readonly tool: string; readonly words: string };

/** The personalized workflow as a model is shown it. */
export type View = { readonly text: string; readonly tools: readonly string[] };

/** One request of the customer, or their verification. */
export interface Task {
  readonly id: string;
  readonly workflow: string;
  readonly role: 'request' | 'verify';
  /** The content hash of its workflow and of all that it can `Run`, by name. */
  readonly pins: Readonly<Record<string, string>>;
  readonly inputs: JsonObject;
  /** The words that asked for it, less the values already taken from them. */
  request: string;
  /** Empty until it begins. */
  frames: Frame[];
  wait?: Wait;
  /** An earlier answer that is being asked for again. It stands in front of `wait`. */
  fixing?: Asking & { readonly field: Field; readonly lostSecret?: boolean };
  /** Another task is in front of it, and the customer is asked before it goes on. */
  paused?: boolean;
  unwinding?: Outcome;
  /** Values given before their question. */
  early: JsonObject;
  /** Answers that a rewind undid. They stand if the same question comes again. */
  kept: readonly Answer[];
  answers: readonly Answer[];
  consents: readonly Consent[];
  checkpoints: Readonly<Record<number, readonly Frame[]>>;
  facts: readonly EarlyFact[];
  used: readonly UsedFact[];
  /** The used facts have been read again for the write that is next. */
  refreshed?: boolean;
  /** The early look-ups are still to come in. */
  awaitsFacts: boolean;
  view?: View;
  deeds: readonly Deed[];
  /** How often a verification has started over. */
  restarts?: number;
}

/** A question of Heddle's own. */
export type Offer = Asking &
  (
    | { readonly kind: 'person' | 'resume' | 'start-over' }
    | { readonly kind: 'choose'; readonly workflows: readonly string[]; readonly request: string }
  );

/** A customer's message, its secrets already swapped for handles. */
export interface Heard {
  readonly key: string;
  readonly text: string;
  readonly at: number;
  /** The sequence number of the last event that its sender can have seen. */
  readonly seen: number;
  /** Whether it has to be handled before a write, once that is known. */
  readonly urgent?: boolean;
}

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

/** A hand-off that is decided, with what the person will be told. */
export interface HandOff {
  readonly team: string;
  readonly reason: string;
  readonly summary: string;
  readonly context: JsonObject;
  /** The customer asked for it, and so may take it back. */
  readonly wished?: boolean;
}

/** What the model in guided mode works from during one turn. It outlives a task that ends in that turn. */
export interface Guide {
  readonly task: string;
  readonly hash: string;
  readonly view?: View;
  readonly deeds: readonly Deed[];
  readonly trail: readonly Exchange[];
  /** Refused actions in a row. */
  readonly refusals: number;
  /** No model answered, so the rest of the turn runs as written. */
  readonly bypassed?: boolean;
}

/** A conversation, whole. */
export interface State {
  readonly id: string;
  readonly parent?: string;
  readonly locale: string;
  readonly timeZone: string;
  readonly currency: string;
  sequence: number;
  serial: number;
  /** The claim that the conversation was started with. */
  readonly introduced: CustomerId | null;
  claim: CustomerId | null;
  verified: boolean;
  /** The claim was once proved, so no other can be. */
  frozen: boolean;
  /** A verification ended unproved after it had sent something, so its code may still be typed. */
  codeAbroad?: boolean;
  /** The last one is in front. */
  tasks: Task[];
  offer?: Offer;
  /** What happens once every task has unwound. */
  ending?: HandOff | 'close';
  /** The open hand-off, and the person who has written to the customer. */
  handedOff?: { readonly request: string; readonly wished?: boolean; readonly to?: string };
  closed?: boolean;
  /** The last task that changed something, for a correction that comes too late. */
  finished?: { readonly answers: readonly Answer[]; readonly deeds: readonly Deed[] };
  /** How many writes the customer's requests have started. */
  writes: number;
  /** Unusable messages in a row. */
  misses: number;
  /** The work done since the conversation last waited, in steps. */
  effort?: number;

  /** The effect whose result is awaited. */
  pending?: Effect;
  /** Messages that have arrived and wait for their turn. */
  deferred: readonly Heard[];
  turn?: { readonly heard?: Heard; readonly startedAt: number; readonly nudge?: boolean; messages: Reply['messages'] };
  outbox: readonly Utterance[];
  /** What the model in guided mode has done this turn. */
  guide?: Guide;
  latest: Reply;
  /** The last few messages, for models and people. */
  history: readonly { readonly from: string; readonly text: string }[];
  /** When Heddle began to wait for the customer. */
  quietSince: number;
  nudged?: boolean;
  title?: string;
  workflow?: string;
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
    introduced: claim,
    claim,
    verified,
    frozen: verified,
    tasks: [],
    writes: 0,
    misses: 0,
    deferred: [],
    outbox: [],
    latest: { messages: [], status: 'done' },
    history: [],
    quietSince: now,
  };
}
