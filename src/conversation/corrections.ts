import { type Json, sameJson } from '../json.ts';
import type { Doubt } from '../values/field.ts';
import { ExpressionError } from '../workflow/expression.ts';
import { type Draft, frameOf, log, phrase, tell, utter } from './draft.ts';
import { isOffered, narrowerQuestion, shownAnswer } from './fields.ts';
import { claim } from './identity.ts';
import { askAt, askTheRest, refusalAt } from './questions.ts';
import { applyAnswer, rewind } from './rewind.ts';
import { canComeEarly } from './situation.ts';
import { canStartOver, startOver } from './start-over.ts';
import type { Answer, Deed, Task } from './state.ts';
import { askAfresh, tellDeeds } from './tasks.ts';

/** The task's latest answer by this name. */
export function answerNamed(task: Task, name: string): Answer | undefined {
  return task.answers.find((answer) => answer.field.name === name);
}

/** A correction has come after the write that used the value: says what was done, and offers a person. */
export function tooLate(draft: Draft, deeds: readonly Deed[]): void {
  tell(draft, 'tooLate');
  tellDeeds(draft, deeds);
  draft.state.offer = { kind: 'person', due: true };
}

/** Asks for an earlier answer again. Its value stands until a valid one replaces it. */
export function reopen(draft: Draft, task: Task, answer: Answer, doubt?: Doubt): void {
  if (answer.spent && !task.fixing?.lostSecret && !canStartOver(draft, task)) tooLate(draft, task.deeds);
  else {
    const field = { ...answer.field, ...(doubt?.partial !== undefined && { partial: doubt.partial }) };
    task.fixing = { ...task.fixing, field, due: true, narrower: doubt && narrowerQuestion(draft, doubt) };
  }
}

/** Drops the correction in progress, and goes back to the open question. */
export function keepAnswer(draft: Draft, task: Task): void {
  task.fixing = undefined;
  tell(draft, 'keeping');
  askAfresh(task);
}

function refusalOfChange(draft: Draft, task: Task, answer: Answer, value: Json): string | undefined {
  const frames = (answer.checkpoint && task.checkpoints[answer.checkpoint]) || task.frames;
  const frame = frames.find((each) => each.id === answer.frame);
  if (!frame || !isOffered(answer.field, value)) return phrase(draft, 'refused');
  const missing = task.wait?.kind === 'question' ? task.wait.fields.map((field) => field.name) : [];
  try {
    return refusalAt(draft, askAt(draft, answer), frame, answer.field.name, value, missing);
  } catch (error) {
    // The step that has the rule is over, so it cannot fail now. The value cannot be shown to be valid either.
    if (error instanceof ExpressionError) return phrase(draft, 'refused');
    throw error;
  }
}

/** Puts a secret that was typed again wherever the lost one stood. */
function replaceSecret(task: Task, answer: Answer, value: Json): void {
  for (const frame of task.frames) {
    const entries = Object.entries(frame.variables);
    frame.variables = Object.fromEntries(
      entries.map(([name, old]) => [name, sameJson(old, answer.value) ? value : old]),
    );
  }
  task.answers = task.answers.map((each) => (each === answer ? { ...answer, value } : each));
  task.fixing = undefined;
}

/** Changes an earlier answer, and rewinds to the first step that read it. Returns whether the value was taken. */
export function correct(draft: Draft, task: Task, answer: Answer, value: Json): boolean {
  const lost = task.fixing?.lostSecret && task.fixing.field.name === answer.field.name;
  if (!lost && sameJson(answer.value, value)) {
    task.fixing = undefined;
    askAfresh(task);
    return true;
  }
  if (answer.spent && !lost && !canStartOver(draft, task)) {
    tooLate(draft, task.deeds);
    return true;
  }
  const refusal = refusalOfChange(draft, task, answer, value);
  if (refusal !== undefined) {
    utter(draft, { text: refusal });
    reopen(draft, task, answer);
    return false;
  }
  if (lost) {
    replaceSecret(task, answer, value);
    return true;
  }
  const { name } = answer.field;
  if (name === 'customer_id') claim(draft, task, value);
  const workflow = draft.context.workflows.pinned(answer.hash).name;
  log(draft, 'answer', { task: task.id, workflow, line: answer.line, name, value, source: 'corrected' });
  tell(draft, 'corrected', { value: shownAnswer(draft, answer.field, value) });
  const changed = { ...answer, value };
  task.answers = task.answers.map((each) => (each === answer ? changed : each));
  task.fixing = undefined;
  if (answer.spent) {
    const stands = task.answers.filter(({ field }) => canComeEarly(field));
    startOver(
      draft,
      task,
      Object.fromEntries(stands.map((each) => [each.field.name, each.value])),
      `\`${name}\` was corrected`,
    );
  } else if (answer.checkpoint) {
    rewind(draft, task, answer.checkpoint, `\`${name}\` was corrected`);
    const { id, line } = frameOf(task);
    // Back at the question itself, whose `until` may now want more: what was given for it stands.
    if (id === answer.frame && line === answer.line) {
      const given = task.answers.filter((each) => each.frame === id && each.line === line);
      task.early = { ...task.early, ...Object.fromEntries(given.map((each) => [each.field.name, each.value])) };
    }
  } else {
    applyAnswer(task, changed);
    const { wait } = task;
    const frame = task.frames.at(-1);
    if (wait?.kind === 'question' && frame?.id === answer.frame && frame.line === answer.line)
      askTheRest(draft, task, wait);
    else askAfresh(task);
  }
  return true;
}
