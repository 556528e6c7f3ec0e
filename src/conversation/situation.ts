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

/** Whether digits in the next message are likely to be a secret: the open question wants a code. */
export function expectsCode(state: State): boolean {
  return state.tasks.some(({ fixing, wait }, index) => {
    if (index < state.tasks.length - 2) return false;
    return fixing
      ? fixing.field.type === 'code'
      : wait?.kind === 'question' && wait.fields.some((field) => field.type === 'code');
  });
}
