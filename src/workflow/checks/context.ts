import type { Report } from '../diagnostic.ts';
import type { Place } from '../place.ts';
import type { Signatures } from '../signature.ts';
import type { Diagnostic, Step, StepOf, Workflow } from '../tree.ts';

/** What workflows are checked against. `types` are the project's own; the built-in ones are always known. */
export interface CheckOptions {
  readonly tools: Signatures;
  readonly types: readonly string[];
  readonly hasModel: boolean;
}

/** One workflow under check, with all of its steps. */
export interface Subject {
  readonly workflow: Workflow;
  readonly steps: readonly Step[];
  readonly report: Report;
}

/** What the checks of one project share. */
export interface Context extends CheckOptions {
  readonly subjects: ReadonlyMap<string, Subject>;
  /** For a workflow's name, the steps that run it. */
  readonly callers: ReadonlyMap<string, readonly (readonly [Subject, StepOf<'run'>])[]>;
  /** The remedy for an unknown name. `known` is called only if a suggestion is made. */
  remedy(name: string, known: () => Iterable<string>): string;
}

/** A diagnostic that is found while following a path, which may lead through several workflows. */
export interface Finding extends Pick<Diagnostic, 'severity' | 'code' | 'message'> {
  readonly workflow: Workflow;
  readonly at: Place;
}
