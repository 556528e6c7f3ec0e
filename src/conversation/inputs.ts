import type { Json, JsonObject } from '../json.ts';
import type { Decision } from '../personalize/personalize.ts';
import type { CallOutcome, EarlyFact } from './calls.ts';
import type { Action } from './effects.ts';
import type { CustomerId, Heard } from './state.ts';
import type { View } from './task.ts';
import type { Understanding } from './understanding.ts';
import type { ModelUsage } from './usage.ts';

/** What the guards made of one text. */
export type GuardVerdict =
  | { readonly verdict: 'pass' }
  | { readonly verdict: 'edit'; readonly text: string; readonly by: string }
  | { readonly verdict: 'block' | 'failed'; readonly reason: string; readonly by: string };

/** What early look-ups came to. It counts only while its task and claim stand. */
export interface Personalization {
  readonly task: string;
  readonly claim: CustomerId;
  readonly facts: readonly EarlyFact[];
  /** Present once every look-up has ended. */
  readonly result?: {
    readonly decisions: readonly Decision[];
    readonly tools: readonly string[];
    readonly view?: View;
    readonly startedAt: number;
    readonly ms: number;
  };
}

/** Everything that can happen to a conversation. */
export type Input = { readonly usage?: readonly ModelUsage[] } & (
  | { readonly type: 'start'; readonly workflow?: string; readonly inputs?: JsonObject }
  | ({ readonly type: 'message' } & Heard)
  /** A deadline may have passed. */
  | { readonly type: 'tick' }
  /** The worker that was performing the pending effect is gone. */
  | { readonly type: 'recover' }
  /** Heddle itself failed on the last input, which was `heard` if it was a message. A person takes over. */
  | { readonly type: 'fault'; readonly reason: string; readonly heard?: Heard }
  /** No message is unread, so the write that is next may start. */
  | { readonly type: 'proceed' }
  | { readonly type: 'called'; readonly outcome: CallOutcome; readonly ms: number; readonly early?: EarlyFact }
  /** The end of a call that was suspended or given up on. */
  | { readonly type: 'finished'; readonly key: string; readonly outcome: CallOutcome }
  | { readonly type: 'personalized'; readonly personalization?: Personalization }
  | { readonly type: 'understood'; readonly understanding: Understanding }
  | {
      readonly type: 'acted';
      readonly action: Action;
      readonly reasoning?: Json;
      /** Why a second model found that the action's words may not go out. */
      readonly objection?: string;
      /** Why its call may not be made: it names something that is not the customer's. */
      readonly forbidden?: string;
    }
  | { readonly type: 'guarded'; readonly verdicts: readonly GuardVerdict[] }
  | { readonly type: 'answered'; readonly request: string; readonly value: Json; readonly by: string }
  | { readonly type: 'declined'; readonly request: string; readonly reason: string; readonly by: string }
  | { readonly type: 'rated'; readonly task: string; readonly score: number; readonly comment?: string }
  /** The site that verified the customer says that they are still there, which ends their silence. */
  | { readonly type: 'present'; readonly at: number }
  /** A person who holds a hand-off writes to the customer. */
  | { readonly type: 'written'; readonly request: string; readonly text: string; readonly by: string }
);

/** The input of one type. */
export type InputOf<Type extends Input['type']> = Extract<Input, { type: Type }>;
