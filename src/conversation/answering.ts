import type { Field } from '../values/field.ts';
import type { Command } from './commands.ts';
import { pauseWrite, takeConsent } from './consent.ts';
import { answerNamed, correct, keepAnswer, reopen } from './corrections.ts';
import { type Draft, frameOf, phrase, tell } from './draft.ts';
import { narrowerQuestion, questionFor } from './fields.ts';
import { StepFailure } from './frames.ts';
import { accept, askAt, askTheRest } from './questions.ts';
import { canComeEarly, fieldsAhead } from './situation.ts';
import { canStartOver } from './start-over.ts';
import type { Task, WaitOf } from './state.ts';
import { cancel } from './tasks.ts';

/** What a message did for the task: moved it on, was an attempt that a rule refused, or had nothing for it. */
export type Use = 'used' | 'refused' | 'nothing';

/** Consent counts only beside these. Anything else may be a condition or a second thought. */
const BESIDE_CONSENT = new Set<Command['type']>(['consent', 'small-talk', 'start', 'answer']);

/** The customer cannot give a value. Another field may do instead, or the workflow may have a way to go on without it. */
function withoutValue(draft: Draft, task: Task, wait: WaitOf<'question'>, field: Field): Use {
  const { until, onFailure } = askAt(draft, frameOf(task));
  const [next, ...others] = wait.fields.filter((each) => each !== field);
  if (until && next && draft.state.misses < wait.fields.length - 1) {
    wait.fields = [next, ...others, field];
    wait.text = questionFor(draft, next);
    wait.saidAt = undefined;
  } else if (onFailure) throw new StepFailure('not-given', `The customer could not give \`${field.name}\`.`);
  else if (field.type === 'code' && canStartOver(draft, task)) draft.state.offer = { kind: 'start-over', due: true };
  else tell(draft, 'needed');
  return 'refused';
}

function answerQuestion(draft: Draft, task: Task, wait: WaitOf<'question'>, commands: readonly Command[]): Use[] {
  return commands.flatMap((command): Use[] => {
    const field = 'name' in command ? wait.fields.find((each) => each.name === command.name) : undefined;
    if (!field) return [];
    if (command.type === 'none')
      throw new StepFailure('none-chosen', `The customer chose none of the options for \`${field.name}\`.`);
    if (command.type === 'lacks') return [withoutValue(draft, task, wait, field)];
    if (command.type === 'answer')
      return [accept(draft, task, wait, field.name, command.value, 'asked') ? 'used' : 'refused'];
    if (command.type !== 'doubt') return [];
    const { doubt } = command;
    // The field in doubt comes first, so that a bare answer goes to it.
    wait.fields = [{ ...field, partial: doubt.partial }, ...wait.fields.filter((each) => each !== field)];
    wait.narrower = narrowerQuestion(draft, doubt);
    return [doubt.reason === 'incomplete' ? 'used' : 'refused'];
  });
}

function changeAnswers(draft: Draft, task: Task, commands: readonly Command[], before: ReadonlySet<string>): Use[] {
  const fixing = task.fixing?.field.name;
  return commands.flatMap((command): Use[] => {
    if (command.type === 'keep' && task.fixing && !task.fixing.lostSecret) {
      keepAnswer(draft, task);
      return ['used'];
    }
    if (!('name' in command) || !before.has(command.name)) return [];
    const answer = answerNamed(task, command.name);
    if (command.type === 'correct' || (command.type === 'answer' && command.name === fixing)) {
      if (answer) return [correct(draft, task, answer, command.value) ? 'used' : 'refused'];
      // Another correction in this message has rewound the task to before this question.
      task.early = { ...task.early, [command.name]: command.value };
    } else if (answer && (command.type === 'doubt' || command.type === 'reopen')) {
      reopen(draft, task, answer, command.type === 'doubt' ? command.doubt : undefined);
    } else return [];
    return ['used'];
  });
}

function keepForLater(draft: Draft, task: Task, commands: readonly Command[]): boolean {
  const ahead = fieldsAhead(draft.context, task).filter(canComeEarly);
  const early = commands.flatMap((command) =>
    command.type === 'answer' && ahead.some((field) => field.name === command.name)
      ? [[command.name, command.value] as const]
      : [],
  );
  task.early = { ...task.early, ...Object.fromEntries(early) };
  return early.length > 0;
}

function answerConfirm(draft: Draft, task: Task, wait: WaitOf<'confirm'>, granted: boolean): void {
  const seen = draft.state.turn?.heard?.seen ?? 0;
  if (wait.shownAt !== undefined && seen >= wait.shownAt) takeConsent(draft, task, wait, granted);
  else {
    // The message was written before the question could be seen, so it answers something else.
    wait.due = true;
    if (wait.shownAt !== undefined) wait.narrower = phrase(draft, 'readFirst');
  }
}

/** A message has overtaken a write, which goes ahead only if nothing in the message could be a second thought. */
function answerBeforeWrite(draft: Draft, task: Task, commands: readonly Command[]): void {
  const refused = commands.some((command) => command.type === 'consent' && !command.granted);
  const harmless =
    commands.length > 0 &&
    commands.every(
      (command) => BESIDE_CONSENT.has(command.type) || (command.type === 'question' && command.answer !== null),
    );
  if (refused) cancel(draft, task);
  else if (!harmless) pauseWrite(draft, task);
}

/** Applies the answers, corrections and consent in a message to the task in front. */
export function answerTask(draft: Draft, task: Task, commands: readonly Command[]): Use {
  const { wait, fixing } = task;
  const before = new Set(task.answers.map((answer) => answer.field.name));
  const noted = keepForLater(draft, task, commands);
  const open = wait?.kind === 'question' && !fixing ? wait : undefined;
  const asked = open?.fields.length;
  const answers = open ? answerQuestion(draft, task, open, commands) : [];
  const changes = changeAnswers(draft, task, commands, before);
  if (open && task.wait === open && !task.fixing && answers.length > 0) {
    if (open.fields.length === asked) open.due = true;
    else askTheRest(draft, task, open);
  }
  const uses = [...answers, ...changes];
  if (uses.length > 0) return uses.includes('used') ? 'used' : 'refused';

  const consent = commands.find((command) => command.type === 'consent');
  if (wait?.kind === 'write' && !fixing) answerBeforeWrite(draft, task, commands);
  else if (wait?.kind === 'confirm' && !fixing && consent && commands.every(({ type }) => BESIDE_CONSENT.has(type))) {
    answerConfirm(draft, task, wait, consent.granted);
  } else if (noted && !commands.some(({ type }) => type === 'start')) {
    tell(draft, 'noted');
    const question = fixing ?? wait;
    if (question && 'due' in question) question.due = true;
  } else return 'nothing';
  return 'used';
}
