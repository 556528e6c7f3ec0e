import type { PhraseOverrides } from '../language/phrases.ts';
import type { ValueTypes } from '../values/field.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';
import type { Situation, Understanding } from './understanding.ts';

/** The project's workflows as they are now, and the older versions that open tasks have pinned. */
export interface Catalogue {
  /** The current version. */
  named(name: string): Workflow | undefined;
  /** The content hash of the current version and of all that it can `Run`, by name. */
  pins(name: string): Readonly<Record<string, string>>;
  /** A pinned version. The runtime loads these before it calls `step`. */
  pinned(hash: string): Workflow;
  /** The name of the workflow that has `role: verify`. */
  readonly verifier: string | undefined;
}

/** All that `step` knows beside the conversation. Durations are milliseconds, and `Infinity` means never. */
export interface Context {
  readonly workflows: Catalogue;
  readonly tools: Signatures;
  readonly types: ValueTypes;
  readonly phrases: PhraseOverrides;
  /** What a message means if every character of it is accounted for. Any other is read by an effect. */
  readonly readExact: (message: string, situation: Situation) => Understanding | undefined;
  readonly mode: 'exact' | 'guided';
  readonly personalize: boolean;
  /** Whether there is a model for open steps. */
  readonly hasModel: boolean;
  readonly guarded: boolean;
  /** The team that takes a hand-off for which no step names one. */
  readonly defaultTeam: string;
  readonly factsMaxAge: number;
  readonly silence: { readonly nudge: number; readonly expire: number; readonly close: number };
}
