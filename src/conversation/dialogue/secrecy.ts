import type { Field } from '../../values/field.ts';
import type { Context } from '../context.ts';
import { workflowOf } from '../draft.ts';
import { asksForCode, fieldsOf } from '../engine/fields.ts';
import { fieldsAsked } from '../question.ts';
import { frontTask, questionOf, type State } from '../state.ts';
import type { Answer } from '../task.ts';

/** The answers that the open tasks hold. */
export function answersOf(state: State): readonly Pick<Answer, 'field' | 'value'>[] {
  return state.tasks.flatMap((task) => task.answers);
}

/** What masking must know of a conversation, beside its situation. */
export interface Secrecy {
  /** The fields that the last two tasks wait for, even behind another question. */
  readonly waiting: readonly Field[];
  /** Every field of the workflows that are running. */
  readonly inPlay: readonly Field[];
  /** An effect or a write is under way, so a message may be heard only after the next question. */
  readonly busy: boolean;
  /** A verification by code is running, or one sent its code and was left unproved. */
  readonly verification: 'running' | 'unproved' | undefined;
  /** The last words to the customer. */
  readonly lastSaid: string | undefined;
}

/** What masking must know of a conversation. */
export function secrecyOf(state: State, context: Context): Secrecy {
  const { identity } = state;
  const task = frontTask(state);
  const verifying = task?.role === 'verify' && asksForCode(workflowOf(context, task));
  return {
    waiting: state.tasks.slice(-2).flatMap((each) => fieldsAsked(questionOf(state, each))),
    inPlay: (task?.frames ?? []).flatMap(({ hash }) =>
      fieldsOf(context.workflows.pinned(hash)).map(({ field }) => field),
    ),
    busy: state.pending !== undefined,
    verification: verifying ? 'running' : identity.status !== 'verified' && identity.codeSent ? 'unproved' : undefined,
    lastSaid: state.history.findLast(({ from }) => from !== 'customer')?.text,
  };
}
