import { isList } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import { inWords } from '../../words.ts';
import type { Step, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Context } from '../context.ts';
import { settingOf, workflowOf } from '../draft.ts';
import { fieldsOf } from '../engine/fields.ts';
import { needsProof } from '../engine/identity.ts';
import { forEachAround } from '../engine/rounds.ts';
import { fieldsAsked, type Question } from '../question.ts';
import { lines } from '../speech/outbox.ts';
import { titleOf } from '../speech/showing.ts';
import { frontTask, openQuestion, questionOf, type State } from '../state.ts';
import { currentAnswers, earlierRounds, endingOf, nameInRound, type Task } from '../task.ts';
import { canComeEarly } from '../tasks/early-words.ts';
import { readBlind } from '../tasks/postponed.ts';
import type { Situation } from '../understanding.ts';

/** The task that the customer's words are about, if one is ready to hear them. */
export function listeningTask(state: State, context: Context): Task | undefined {
  const task = frontTask(state);
  return task?.status === 'active' && task.frames.length > 0 && !needsProof(state, context, task) ? task : undefined;
}

type Placed = ReturnType<typeof fieldsOf>;

/** The fields of a workflow, with those of the workflows that it runs standing at the line of the `Run`. */
export function fieldsThrough(workflow: Workflow, named: (name: string) => Workflow | undefined): Placed {
  const run = (step: Step): Placed => {
    const child = step.kind === 'run' ? named(step.workflow) : undefined;
    const { line } = step.at;
    const repeated = child && forEachAround(workflow, line).length > 0 && { round: 0 };
    return child ? fieldsThrough(child, named).map(({ field }) => ({ line, field: { ...field, ...repeated } })) : [];
  };
  return [...fieldsOf(workflow), ...stepsOf(workflow).flatMap(run)].sort((a, b) => a.line - b.line);
}

/** By the hashes of a workflow and of all that its task can run. There are only as many as there are versions. */
const pinnedFields = new Map<string, Placed>();

/** The fields after the task's current step that have no answer yet, in order and each once. */
export function fieldsAhead(state: State, context: Context, task: Task): Field[] {
  const taken = [...task.answers.map(({ field }) => field), ...fieldsAsked(questionOf(state, task))];
  const ahead = new Map<string, Field | undefined>(taken.map(({ name }) => [name, undefined]));
  const named = (name: string) => (Object.hasOwn(task.pins, name) ? workflowOf(context, task, name) : undefined);
  for (const frame of task.frames.toReversed()) {
    const workflow = context.workflows.pinned(frame.hash);
    const key = `${frame.hash} ${Object.values(task.pins).join(' ')}`;
    const fields = pinnedFields.get(key) ?? fieldsThrough(workflow, named);
    pinnedFields.set(key, fields);
    for (const { line, field } of fields)
      if (line > Math.abs(frame.line) && !ahead.has(field.name)) ahead.set(field.name, field);
  }
  return [...ahead.values()].filter((field) => field !== undefined);
}

function wordsOf(question: Question | undefined): string | undefined {
  if (!question) return undefined;
  if (question.kind === 'confirm') return lines(question.above, question.text);
  return 'text' in question ? question.text : question.fields[0].question;
}

/** What the customer has asked for or agreed to in any task, while its write is still to come. */
function agreedIn({ tasks }: State, context: Context): string | undefined {
  for (const task of tasks.toReversed()) {
    const waits = task.wait?.kind === 'expert' || task.wait?.kind === 'write';
    const consent = task.agreements.findLast(
      ({ kind, standing }) => kind === 'consent' && (standing === 'open' || (waits && standing === 'used')),
    );
    if (consent || waits) return consent?.text ?? titleOf(workflowOf(context, task));
  }
  return undefined;
}

const subjects = new WeakMap<Workflow, Situation['task']>();

function subjectOf(workflow: Workflow): Situation['task'] {
  const { name, description = '' } = workflow;
  const subject = subjects.get(workflow) ?? { workflow: name, subject: `${inWords(name)}. ${description}`.trim() };
  subjects.set(workflow, subject);
  return subject;
}

/** Which commands a message that is heard now can hold. */
function scopeNow(state: State): Situation['scope'] {
  if (state.life.status === 'handed-off') return 'handed-off';
  const purpose = state.pending?.type === 'understand' && state.pending.purpose;
  if (purpose === 'earlier' || purpose === 'postponed') return purpose;
  return openQuestion(state)?.kind === 'reply' ? 'open-step' : 'all';
}

/** What the customer has asked for beside a task, and what has been done. */
function requestsBeside(state: State, current: Task | undefined): Pick<Situation, 'waiting' | 'done'> {
  const waiting = state.tasks.filter((task) => task !== current && task.role === 'request' && !endingOf(task));
  return {
    waiting: waiting.toReversed().map(({ id, workflow, request, early }) => {
      const ids = early.flatMap(({ value, byId }) => (byId && isList(value) ? value : []));
      return { id, workflow, request, ids };
    }),
    done: state.written.flatMap(({ words }) => words ?? []),
  };
}

/** The situation in which postponed words are read: they are about no question, and may take the place of blind requests. */
function afterwards(state: State, { types }: Context, now: number): Situation {
  const blind = readBlind(state);
  const { waiting, done } = requestsBeside(state, undefined);
  return {
    scope: 'postponed',
    history: [...state.history, ...state.outbox.map(({ from = 'heddle', text }) => ({ from, text }))],
    asking: [],
    confirming: false,
    given: [],
    later: [],
    waiting: waiting?.filter(({ id }) => !blind.some((task) => task.id === id)),
    done,
    setting: settingOf(state, now),
    types,
  };
}

/** What a message can be about now. It holds nothing that the customer has not said or been offered. */
export function situationOf(state: State, context: Context, now: number): Situation {
  const scope = scopeNow(state);
  if (scope === 'postponed') return afterwards(state, context, now);
  // A verification is all that is open while a question waits for it.
  const request = state.tasks.findLast((each) => each.role === 'request') ?? (state.postponed && frontTask(state));
  const workflow = request && workflowOf(context, request);
  const task = listeningTask(state, context);
  const behind = task && questionOf(state, task);
  const open = openQuestion(state);
  const question = open?.kind === 'offer' ? open : behind;
  // An answer to the question behind an offer passes over the offer.
  const first = fieldsAsked(question);
  const asking =
    question === behind ? first : [...first, ...fieldsAsked(behind).filter(({ name }) => name !== first[0]?.name)];
  const answers = task ? currentAnswers(task) : (state.tasks.length === 0 && state.finished?.answers) || [];
  const given = answers.filter(({ field }) => canComeEarly(field) && !asking.some(({ name }) => name === field.name));
  const { history, turn } = state;
  const heard =
    scope !== 'earlier' && turn?.heard && history.at(-1)?.from === 'customer' && task?.wait?.kind !== 'write';
  return {
    scope,
    history: heard ? history.slice(0, -1) : history,
    question: wordsOf(question),
    asking,
    confirming: question?.kind === 'confirm',
    ...(question?.kind === 'correction' && !question.lost && { correcting: true }),
    agreed: task && agreedIn(state, context),
    given: given.map(({ field, value }) => ({ ...field, value })),
    rounds: (task ? earlierRounds(task) : [])
      .filter((answer) => canComeEarly(answer.field) && !given.includes(answer))
      .map(({ field, value }) => ({ ...field, name: nameInRound(field), value })),
    later: task ? fieldsAhead(state, context, task).filter(canComeEarly) : [],
    task: workflow && subjectOf(workflow),
    ...requestsBeside(state, request),
    postponed: state.postponed?.words,
    setting: settingOf(state, now),
    types: context.types,
  };
}
