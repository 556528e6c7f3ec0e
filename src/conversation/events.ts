import type { Json, JsonObject } from '../json.ts';
import type { Decision } from '../personalize/personalize.ts';
import type { ToolEffect } from '../workflow/signature.ts';
import type { CallOutcome, EarlyFact } from './calls.ts';
import type { Action } from './effects.ts';
import type { LogEvent } from './log.ts';
import type { Reply } from './reply.ts';
import type { ExpertRequest, RequestStatus } from './request.ts';
import type { CustomerId } from './state.ts';
import type { Outcome, Task } from './task.ts';
import type { Understanding } from './understanding.ts';
import type { ModelUsage } from './usage.ts';

/** A place in a running workflow. */
export type At = { readonly task: string; readonly workflow: string; readonly line: number };

/** Which rule of the check before a write was not met. */
export type HeldBecause = 'changed' | 'retyped' | 'guessed' | 'in-doubt' | 'model-chose';

/** The data of each type of event. Times inside are epoch milliseconds. */
export interface EventData {
  'conversation.started': {
    readonly customerId: CustomerId | null;
    readonly verified: boolean;
    readonly locale: string;
    readonly timeZone: string;
    readonly currency: string;
    readonly mode: string;
  };
  'conversation.closed': { readonly reason: 'silence' | 'expert' };
  /** A message came from before the time at which silence had closed it, so the clock had been ahead. */
  'conversation.reopened': Record<never, never>;
  /** From `customer`, `heddle` or `expert:NAME`. */
  message: { readonly id: string; readonly text: string };
  /** Events stored in format 1 have only `commands`. */
  understood: Pick<Understanding, 'commands'> & Partial<Understanding>;
  /** A request that no workflow clearly fitted. */
  unrouted: { readonly text: string; readonly nearest: readonly string[] };
  'turn.ended': Omit<Reply, 'messages'> & { readonly message?: string; readonly ms: number };

  'identity.claimed': { readonly customerId: CustomerId };
  'identity.verified': { readonly customerId: CustomerId };
  'identity.expired': Record<never, never>;

  'task.started': Pick<Task, 'workflow' | 'role' | 'request' | 'inputs'> & {
    readonly task: string;
    readonly hash: string;
  };
  'task.paused': { readonly task: string };
  'task.resumed': { readonly task: string };
  'task.rewound': At & { readonly reason: string };
  'task.ended': { readonly task: string; readonly workflow: string; readonly outcome: Outcome; readonly line?: number };
  /** The lines that ran, in order, and for each `If` its line and the arm taken: one past the last when none was. */
  steps: {
    readonly task: string;
    readonly workflow: string;
    readonly hash: string;
    readonly lines: readonly number[];
    readonly arms: readonly (readonly [number, number])[];
  };
  'step.failed': At & { readonly message: string; readonly code: string };
  answer: At & {
    readonly name: string;
    readonly value: Json;
    readonly source: 'asked' | 'early' | 'corrected' | 'model';
    /** It was not the whole of a message, so the customer sees it before a write. */
    readonly guessed?: boolean;
  };
  /** `above` is what stood over the words that were agreed to, such as the guesses that they do not show. */
  consent: At & { readonly granted: boolean; readonly text: string; readonly above?: string };
  /** What the customer thought of a task that has ended, from 1 to 5. A task's last rating is the one that counts. */
  rating: { readonly task: string; readonly score: number; readonly comment?: string };

  /** A look-up made ahead of its step, or again after a write. It is logged only once the customer is verified. */
  'fact.fetched': EarlyFact & { readonly task: string };
  personalized: {
    readonly task: string;
    readonly workflow: string;
    readonly hash: string;
    readonly decisions: readonly Decision[];
    readonly tools: readonly string[];
    readonly startedAt: number;
    readonly ms: number;
  };
  /** The check before a write has held it back. */
  'write.held': At & { readonly tool: string; readonly reason: HeldBecause };
  /** A write is about to start. */
  'tool.intent': At & { readonly tool: string; readonly args: JsonObject; readonly key: string };
  /** A call at its step has ended. A result is left out while the identity is unproved. */
  'tool.called': At & {
    readonly role: Task['role'];
    readonly tool: string;
    readonly args: JsonObject;
    readonly effect: ToolEffect;
    readonly key: string;
    readonly status: 'ok' | 'failed' | 'unknown';
    readonly result?: Json;
    readonly error?: string;
    readonly recheck?: boolean;
    readonly ms: number;
  };
  'tool.suspended': At & { readonly tool: string; readonly key: string };
  /** A call ended after the conversation had stopped waiting for it. */
  'tool.late': { readonly key: string; readonly outcome: CallOutcome };

  'model.called': ModelUsage;
  'gate.refused': { readonly action: Action; readonly reason: string };
  /** No model answered in guided mode, so the workflow's own words went out. */
  'gate.bypassed': { readonly reason: string };
  /** A guard changed or held back a reply. */
  'reply.guarded': {
    readonly verdict: 'edit' | 'block' | 'failed';
    readonly by: string;
    readonly original: string;
    readonly text: string;
    readonly reason?: string;
  };

  'request.opened': ExpertRequest;
  'request.ended': {
    readonly id: string;
    readonly status: RequestStatus;
    readonly answer?: Json;
    readonly by?: string;
  };
}

/** An event in a conversation's log. */
export type ConversationEvent = { [Type in keyof EventData]: LogEvent<Type, EventData[Type]> }[keyof EventData];

/** The event of one type. */
export type EventOf<Type extends keyof EventData> = LogEvent<Type, EventData[Type]>;

/** Events as the store holds them. */
export function toLog(events: readonly ConversationEvent[]): readonly LogEvent[] {
  // Event data is JSON; its interfaces only lack the index signature that `Json` asks for.
  return events as readonly LogEvent[];
}

/** The stored events of a conversation, typed. */
export function fromLog(events: readonly LogEvent[]): readonly ConversationEvent[] {
  // Only `step` writes to a conversation's stream.
  return events as readonly ConversationEvent[];
}
