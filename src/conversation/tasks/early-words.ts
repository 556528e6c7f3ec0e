import { secretKindOf } from '../../secrets/fields.ts';
import type { Field } from '../../values/field.ts';
import { type Draft, nodeAt } from '../draft.ts';
import type { QuestionOf } from '../question.ts';
import { lines } from '../speech/outbox.ts';
import { type EarlyWords, frameOf, type Task } from '../task.ts';
import type { Remark } from '../understanding.ts';
import { askAt } from './asking.ts';

/** Whether a value for this field may be taken before its question has been asked. A code or a password may not. */
export function canComeEarly(field: Field): boolean {
  return (secretKindOf(field) ?? 'card') === 'card';
}

/** Whether a task's step is in a loop, its own or a caller's. */
export function isInLoop(draft: Draft, task: Task): boolean {
  return task.frames.some((frame) => frame.line !== 0 && nodeAt(draft.context, frame).loop !== undefined);
}

function mayAnswer(draft: Draft, task: Task, words: EarlyWords, field: Field): boolean {
  // A request is not about who is asking, though it may be signed with an address or a number.
  if (task.role === 'verify')
    return (field.type === 'phone' || field.type === 'email') && /@|(?<![\w#])\d{3}/.test(words.text) && !words.read;
  const answered = task.answers.some((answer) => answer.field.name === field.name);
  if (!canComeEarly(field) || (answered && !isInLoop(draft, task))) return false;
  if (words.fields) return words.fields.includes(field.name);
  const { type } = askAt(draft, frameOf(task)).fields.find(({ name }) => name === field.name) ?? {};
  return type?.kind === 'list' ? field.choices !== undefined : !words.read && field.type !== 'yes/no';
}

/** The words from before a question that have still to be read for it: once in all, and once for options that came later. */
export function wordsToRecall(draft: Draft, task: Task, question: QuestionOf<'ask'>): string | undefined {
  const { words } = task;
  if (!words || question.saidAt !== undefined) return undefined;
  const { hash, line } = frameOf(task);
  const keys = question.fields
    .filter((field) => mayAnswer(draft, task, words, field))
    .map((field) => `${hash} ${line} ${field.name} ${field.question ?? ''}${field.round ? ` ${field.round}` : ''}`);
  if (keys.every((key) => words.readFor.includes(key))) return undefined;
  task.words = { ...words, read: true, readFor: [...words.readFor, ...keys] };
  return words.text;
}

/** Keeps words for the questions whose options are not known yet. */
export function keepRemark(task: Task, remark: Remark): void {
  const { words = { text: '', read: true, fields: [] } } = task;
  const fields = words.fields && remark.fields && [...new Set([...words.fields, ...remark.fields])];
  task.words = { text: lines(words.text, remark.text), readFor: [], read: words.read, fields };
}
