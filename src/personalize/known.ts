import { canonical, type Json, type JsonObject } from '../json.ts';
import type { ToolEffect } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';

/** A call of a look-up tool. */
export interface Lookup {
  readonly tool: string;
  readonly args: JsonObject;
}

/** What a look-up returned. */
export interface Fact extends Lookup {
  readonly result: Json;
}

/** What is known before a workflow starts. Whatever is left out is unknown, never null or false. */
export interface Known {
  readonly customerId?: string | number | undefined;
  /** A tool with no effect, or one that is missing here, is a write. */
  readonly tools: Readonly<Record<string, { readonly effect?: ToolEffect }>>;
  readonly facts?: readonly Fact[];
  /** The keys of look-ups that failed. They stay in place, and are not asked for again. */
  readonly failed?: readonly string[];
  readonly inputs?: JsonObject;
  /** The workflows that it can run. One that is missing here may write. */
  readonly workflows?: Readonly<Record<string, Workflow>>;
  /** The project's own value types, which may give any value even under a built-in name. */
  readonly types?: readonly string[];
}

/** The identity of a look-up: the same for the same tool and arguments, in any order. */
export function factKey(tool: string, args: JsonObject): string {
  return `${tool}(${canonical(args)})`;
}
