import type { Json } from '../json.ts';

/** How a call ended. Only a write can be `unknown`: it may or may not have happened. */
export type CallOutcome =
  | { readonly status: 'ok'; readonly result: Json }
  | { readonly status: 'failed'; readonly message: string; readonly code?: string }
  | { readonly status: 'unknown'; readonly message: string }
  | { readonly status: 'suspended'; readonly timeoutMs?: number };
