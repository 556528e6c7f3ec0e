/** A position in a workflow's file, counted from 1. No two steps share a line, so a line identifies a step. */
export interface Place {
  readonly line: number;
  readonly column: number;
  /** Where the tool, workflow, heading or type that stands here is named. */
  readonly target?: Place;
  /** Where an expression that is wrapped over lines goes on, by offset in its source. */
  readonly wraps?: readonly (Place & { readonly offset: number })[];
}
