import type { Field } from '../values/field.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import type { Situation } from './commands.ts';
import type { Context } from './context.ts';
import { activeTask, inWords, settingOf, workflowOf } from './draft.ts';
import { fieldOf } from './fields.ts';
import { needsVerification } from './identity.ts';
import type { Answer, State, Task } from './state.ts';

type Placed = { readonly line: number; readonly field: Field };

const fields = new WeakMap<Workflow, readonly Placed[]>();

/** Every field that a workflow can ask the customer for, as far as it is known without running it. */
export function fieldsOf(workflow: Workflow): readonly Placed[] {
  const found =
    fields.get(workflow) ??
    stepsOf(workflow).flatMap((step) => {
      if (step.kind !== 'ask') return [];
      const text = step.grouped ? undefined : step.text.filter((part) => typeof part === 'string').join('');
      return step.fields.map((asked) => ({ line: step.at.line, field: fieldOf(asked, undefined, text) }));
    });
  fields.set(workflow, found);
  return found;
}

/** Whether any step of a workflow asks for a code. */
export function asksForCode(workflow: Workflow): boolean {
  return fieldsOf(workflow).some(({ field }) => field.type === 'code');
}

/** Whether a value for this field means the same before its question has been asked. */
export function canComeEarly({ type, choices }: Field): boolean {
  return type !== 'yes/no' && type !== 'code' && (choices !== undefined || (type !== 'one of' && type !== 'some of'));
}

/** The task that the customer's words are about, if one is ready to hear them. */
export function listeningTask(state: State, context: Context): Task | undefined {
  const task = activeTask(state);
  return task && task.frames.length > 0 && !task.paused && !task.unwinding && !needsVerification(state, context, task)
    ? task
    : undefined;
}

function givenIn(answers: readonly Answer[]): Situation['given'] {
  return answers.flatMap(({ field, value }) => (field.type === 'code' ? [] : [{ ...field, value }]));
}

/** The fields after the task's current step that have no answer yet, in order and each once. */
export function fieldsAhead(context: Context, task: Task): Field[] {
  const frame = task.frames.at(-1);
  if (!frame) return [];
  const seen = new Set(task.answers.map((answer) => answer.field.name));
  if (task.wait?.kind === 'question') for (const field of task.wait.fields) seen.add(field.name);
  const ahead = fieldsOf(context.workflows.pinned(frame.hash)).filter(({ line }) => line > frame.line);
  return ahead.flatMap(({ field }) => (seen.size < seen.add(field.name).size ? [field] : []));
}

/** The words of the question that a task is waiting on, or of the consent behind the write that is next. */
function questionOf({ fixing, wait, consents }: Task): string | undefined {
  if (fixing) return fixing.field.question;
  if (wait?.kind === 'question' || wait?.kind === 'confirm') return wait.text;
  return wait?.kind === 'write' ? consents.at(-1)?.text : undefined;
}

const subjects = new WeakMap<Workflow, string>();

function subjectOf(workflow: Workflow): string {
  const subject = subjects.get(workflow) ?? `${inWords(workflow.name)}. ${workflow.description ?? ''}`.trim();
  subjects.set(workflow, subject);
  return subject;
}

/** What a message that arrives now can be about. It holds nothing that the customer has not said or been shown. */
export function situationOf(state: State, context: Context, now: number): Situation {
  const request = state.tasks.findLast((each) => each.role === 'request');
  const workflow = request && workflowOf(context, request);
  const task = listeningTask(state, context);
  const { wait, fixing } = task ?? {};
  const answers = task?.answers ?? (state.tasks.length === 0 ? state.finished?.answers : undefined) ?? [];
  return {
    question: task && questionOf(task),
    asking: fixing ? [fixing.field] : wait?.kind === 'question' ? wait.fields : [],
    confirming: !fixing && (wait?.kind === 'confirm' || wait?.kind === 'write'),
    given: givenIn(answers.filter((answer) => answer.field.name !== fixing?.field.name)),
    later: task ? fieldsAhead(context, task).filter(canComeEarly) : [],
    task: workflow && subjectOf(workflow),
    setting: settingOf(state, now),
    types: context.types,
  };
}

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
  const task = activeTask(state);
  const verifying = task?.role === 'verify' && asksForCode(workflowOf(context, task));
  const last = state.history.findLast(({ from }) => from !== 'customer');
  return {
    waiting: state.tasks
      .slice(-2)
      .flatMap(({ fixing, wait }) => (fixing ? [fixing.field] : wait?.kind === 'question' ? wait.fields : [])),
    inPlay: (task?.frames ?? []).flatMap(({ hash }) =>
      fieldsOf(context.workflows.pinned(hash)).map(({ field }) => field),
    ),
    busy: state.pending !== undefined,
    verification: verifying ? 'running' : state.codeAbroad ? 'unproved' : undefined,
    lastSaid: last?.text,
  };
}
