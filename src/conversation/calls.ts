import type { Json, JsonObject } from '../json.ts';
import type { ToolEffect } from '../workflow/signature.ts';

/** How a call ended. Only a write can be `unknown`: it may or may not have happened. */
export type CallOutcome =
  | { readonly status: 'ok'; readonly result: Json }
  | { readonly status: 'failed'; readonly message: string; readonly code?: string }
  | { readonly status: 'unknown'; readonly message: string }
  | { readonly status: 'suspended'; readonly timeoutMs?: number };

/** One call of a tool. Secrets in `args` are still handles. */
export interface Call {
  readonly tool: string;
  readonly args: JsonObject;
  readonly effect: ToolEffect;
  /** The idempotency key: the conversation's id, a colon and a number. */
  readonly key: string;
}

/** The key of the input that ends a suspended call. No message's id can hold a line break, so none can use it up. */
export function endingKey(callKey: string): string {
  return `\n${callKey}`;
}

/** The code of a failure that means: nothing was called, because a secret in the arguments is no longer held. */
export const SECRET_LOST = 'secret-lost';

/** A look-up that was made ahead of its step. Times are epoch milliseconds. */
export interface EarlyFact {
  readonly tool: string;
  readonly args: JsonObject;
  readonly result: Json;
  readonly startedAt: number;
  readonly ms: number;
}
