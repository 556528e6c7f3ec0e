import type { CallOutcome } from '../conversation/calls.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import type { Json } from '../json.ts';
import type { ModelCall } from '../models/model.ts';

/** The kind of a team chat's stream. */
export const TEAM = 'team';

/** The version of the state's format. */
export const STATE_VERSION = 1;

/** What one member sent. It has words, calls, the results of calls, or more than one of them. */
export interface Message {
  readonly from: string;
  readonly to: readonly string[];
  readonly text: string;
  readonly calls?: readonly ModelCall[];
  /** What the sender's model wants back with its calls. It is never logged or shown. */
  readonly reasoning?: Json;
  /** One for each call of the message before. */
  readonly results?: readonly string[];
  /** Set on the output of code. */
  readonly exitCode?: number;
  /** What members with turbulence read in place of the text. */
  readonly heard?: readonly { readonly by: string; readonly text: string }[];
}

/** Why a chat ended. From `declined` on, it has no result. */
export type Reason =
  'terminated' | 'exit' | 'limit' | 'quiet' | 'stopped' | 'rounds' | 'declined' | 'expired' | 'cancelled' | 'failed';

/** What a chat is waiting for, on behalf of `member`. */
export type Wait = { readonly member: string } & (
  | { readonly kind: 'turn' | 'model' }
  | { readonly kind: 'summary'; readonly reason: Reason }
  | { readonly kind: 'code'; readonly text: string }
  /** `ending` is how an empty answer ends the chat. Without it, an empty answer lets the proxy reply. */
  | { readonly kind: 'person'; readonly request: string; readonly ending?: Reason; readonly deadline?: number }
  | {
      readonly kind: 'call';
      /** The assistant whose call it is. */
      readonly caller: string;
      readonly call: ModelCall;
      readonly key: string;
      readonly isWrite: boolean;
      /** The results of the calls before it in the same message. */
      readonly results: readonly string[];
      readonly since: number;
      /** An attempt at this write was cut off. */
      readonly again?: boolean;
      readonly suspended?: boolean;
      readonly deadline?: number;
    }
);

/** The wait of one kind. */
export type WaitOf<Kind extends Wait['kind']> = Extract<Wait, { kind: Kind }>;

/** How one member stands. */
export interface Seat {
  readonly name: string;
  readonly autoReplies: number;
  /** How many of the chat's messages it has dealt with. */
  readonly read: number;
  readonly silent: boolean;
}

/** What a chat is given when it is created. */
export interface Origin {
  readonly id: string;
  /** The name of its team in the config. */
  readonly team: string;
  readonly parent?: string;
  /** The key of the parent's call that waits for the summary. */
  readonly callKey?: string;
  /** Set on a consultation: what its assistant is told first. Its person writes directly, and not through the inbox. */
  readonly briefing?: string;
}

/** A team chat. */
export interface State extends Origin {
  readonly sequence: number;
  readonly serial: number;
  readonly messages: readonly Message[];
  readonly seats: readonly Seat[];
  readonly round: number;
  /** The writes whose outcome is unknown, which must not be made again. */
  readonly doubtful: readonly string[];
  readonly wait?: Wait;
  readonly end?: { readonly reason: Reason; readonly summary?: string; readonly error?: string };
}

/** Something that an effect saw, for the log. */
export type Note =
  | { readonly type: 'model.called'; readonly data: ModelUsage }
  | { readonly type: 'reply.guarded' | 'message.disturbed'; readonly data: Json };

/** Everything that can happen to a team chat. */
export type Input =
  | { readonly type: 'tick' | 'recover' | 'proceed' | 'cancel' }
  /** A message from outside. It opens the chat, answers for a person, or takes an ended chat up again. */
  | { readonly type: 'send'; readonly text: string; readonly from?: string }
  | { readonly type: 'silence'; readonly member: string; readonly silent: boolean }
  | { readonly type: 'answered'; readonly request: string; readonly value: Json; readonly by: string }
  | { readonly type: 'declined'; readonly request: string; readonly reason: string; readonly by: string }
  | { readonly type: 'called'; readonly outcome: CallOutcome }
  | { readonly type: 'finished'; readonly key: string; readonly outcome: CallOutcome }
  | { readonly type: 'failed'; readonly error: string; readonly notes?: readonly Note[] }
  | ({
      readonly type: 'replied';
      readonly notes: readonly Note[];
      /** What the member read in place of some messages, by their index. */
      readonly heard?: readonly (readonly [number, string])[];
    } & Pick<Message, 'text' | 'calls' | 'reasoning' | 'exitCode'>);

/** Where a chat stands. */
export type ChatStatus = 'running' | 'waiting-for-expert' | 'done' | 'failed';

/** A chat before its first message. */
export function initialState(origin: Origin): State {
  return { ...origin, sequence: 0, serial: 0, messages: [], seats: [], round: 1, doubtful: [] };
}

/** Whether a chat waits for a person, or for a suspended call. */
export function isWaiting({ wait }: State): boolean {
  return wait?.kind === 'person' || (wait?.kind === 'call' && wait.suspended === true);
}

/** Where a chat stands. */
export function statusOf(state: State): ChatStatus {
  if (state.end) return state.end.error === undefined ? 'done' : 'failed';
  // Nobody is kept waiting by a consultation whose expert asks no more.
  if (state.briefing !== undefined && state.wait?.kind === 'person') return 'done';
  return isWaiting(state) ? 'waiting-for-expert' : 'running';
}
