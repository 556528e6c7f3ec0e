import type { Context } from '../../../conversation/context.ts';
import type { Json } from '../../../json.ts';
import type { Project } from '../../../runtime/project.ts';
import type { Field, Setting } from '../../../values/field.ts';
import { type Keys, type Slot, type Tracer, withValueAt } from './slots.ts';

/**
 * One way in which a run departs from the ordinary one. Beside a slot's value, it can be a tool that fails, the
 * position that a customer picks, a `Confirm` that is declined, what an expert does instead of answering, or the
 * words with which a customer leaves at the first question.
 */
export interface Edit {
  readonly kind: Slot['kind'] | 'failure' | 'pick' | 'consent' | 'expert' | 'leave';
  readonly name: string;
  readonly path: Keys;
  readonly value: Json;
  /** It holds only at this call or question, counted from 0. */
  readonly only?: number;
}

/** What decides a run: its edits, of which later ones win. */
export type Plan = readonly Edit[];

/** What the search knows of a project. */
export interface World {
  readonly project: Project;
  readonly context: Context;
  readonly setting: Setting;
  readonly tracer: Tracer;
  readonly sample: (kind: 'result' | 'input', name: string) => Json;
  readonly answers: (field: Field) => readonly Json[];
}

/** The edits that hold for one thing at one time. */
export function editsFor(plan: Plan, kind: Edit['kind'], name: string, time = 0): Edit[] {
  return plan.filter((edit) => edit.kind === kind && edit.name === name && (edit.only ?? time) === time);
}

/** A value after some edits. */
export function edited(value: Json, edits: readonly Edit[]): Json {
  return edits.reduce((whole, edit) => withValueAt(whole, edit.path, edit.value), value);
}
