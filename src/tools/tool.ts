import type { z } from 'zod';
import type { Duration } from '../values/duration.ts';
import type { ToolEffect } from '../workflow/signature.ts';

/** The form of a name that a workflow can call. */
export const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/;

/** A Zod schema, or a plain JSON Schema object. */
export type Schema = z.ZodType | Readonly<Record<string, unknown>>;

/** What `suspend` returns, for `execute` to return in turn. */
export interface Suspension {
  readonly suspended: true;
}

/** What a tool is told beside its arguments. */
export interface ToolContext {
  /** The same for every attempt at one call, and for no other call. */
  readonly idempotencyKey: string;
  /** Aborted when the call times out. */
  readonly signal: AbortSignal;
  readonly conversationId: string;
  /** The customer, once verified. */
  readonly customerId?: string;
  /** Return this to finish later, with `heddle.finishCall(idempotencyKey, …)`. After `timeout` the call has timed out. */
  readonly suspend: (options?: { readonly timeout?: Duration }) => Suspension;
}

/** A function that workflows can call. */
export interface Tool<Input = never> {
  readonly description?: string;
  /** `write` unless given. */
  readonly effect?: ToolEffect;
  /** Lets a write be retried, with the same key. */
  readonly idempotent?: boolean;
  /**
   * The argument that says whose account it is, or `false` if there is none; `customer_id` if the schema has that.
   * Heddle fills it in a model's calls, and gives a model no tool of which it cannot tell. For a tool that takes the id
   * of something that a customer owns, say where theirs are listed: `{ order_id: 'get_account.orders' }`.
   */
  readonly customer?: string | false | Readonly<Record<string, string>>;
  /** A verified customer may be told of this read's results, or of these fields of them. */
  readonly tell?: boolean | readonly string[];
  /** `false` lets a model make this write without the customer's confirmation, for housekeeping such as a case note. */
  readonly confirm?: boolean;
  readonly inputSchema?: Schema;
  /** Lets `check` verify the fields that workflows read. */
  readonly outputSchema?: Schema;
  /** For each attempt; 30 seconds unless given. */
  readonly timeout?: Duration;
  /** Calls for each claimed customer in a period, across conversations. */
  readonly limit?: { readonly calls: number; readonly per: Duration };
  readonly execute: (input: Input, context: ToolContext) => unknown;
}

/** Tools by name. */
export type Tools = Readonly<Record<string, Tool>>;

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema gives no static type, and `unknown` would force casts on users
type InputOf<S> = S extends z.ZodType ? z.output<S> : Record<string, any>;

/** Types a tool's `execute` by its input schema. It returns the tool unchanged. */
export function tool<S extends Schema | undefined = undefined>(
  definition: Tool<InputOf<S>> & { readonly inputSchema?: S },
): Tool<InputOf<S>> {
  return definition;
}

const BRAND = Symbol.for('heddle.ToolFailure');

/** Thrown by a tool to promise that it failed and changed nothing. Workflows see it as `error.message` and `error.code`. */
export class ToolFailure extends Error {
  override readonly name: string = 'ToolFailure';
  readonly code: string | undefined;
  readonly [BRAND] = true;

  constructor(message: string, options?: ErrorOptions & { readonly code?: string }) {
    super(message, options);
    this.code = options?.code;
  }
}

/** Like `instanceof ToolFailure`, and also true for one from a project's own copy of the package. */
export function isToolFailure(error: unknown): error is ToolFailure {
  return error instanceof Error && BRAND in error;
}
