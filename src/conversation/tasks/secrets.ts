import { isObject, type Json, mapStrings } from '../../json.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { HANDLES, handlesIn } from '../../secrets/handles.ts';
import type { Call } from '../calls.ts';
import type { Draft } from '../draft.ts';
import { phrase, tell } from '../speech/outbox.ts';
import { type Answer, isUnderWay, type Task } from '../task.ts';
import { handOff } from './hand-off.ts';
import { rewind } from './stack.ts';

/** A value whose handles say only what kind of secret each is, and its last digits. */
export function withoutTags(value: Json): Json {
  return mapStrings(value, (text) => text.replace(HANDLES, '⟦$1:$2:$3⟧'));
}

/** Puts a new handle wherever an old one stands in a task. */
export function swapHandle(task: Task, old: string, fresh: string): void {
  // A task is plain data, and a swap of texts keeps its shape.
  const swapped: unknown = JSON.parse(JSON.stringify(task).replaceAll(old, fresh));
  if (isObject(swapped)) Object.assign(task, swapped);
}

/** A call could not be made, since a secret in it is no longer held. Asks for those that the customer typed, if it can. */
export function askForSecrets(draft: Draft, task: Task, { args }: Call): boolean {
  const lost = handlesIn(args);
  const typed = task.answers.filter(
    ({ by, field, value }) =>
      by === 'customer' &&
      !field.choices &&
      typeof value === 'string' &&
      handlesIn(value).some((handle) => lost.includes(handle)),
  );
  if (!isUnderWay(task)) return false;
  for (const { serial, field } of typed.toReversed()) {
    const lead = serial === typed[0]?.serial ? phrase(draft, 'secretLost') : undefined;
    draft.state.questions.push({
      kind: 'correction',
      task: task.id,
      answer: serial,
      lost: true,
      fields: [field],
      lead,
      due: true,
    });
  }
  return typed.length > 0;
}

/** Puts a secret that was typed again where the lost one stood. Whether it is the same one is for the check to say. */
export function retype(task: Task, answer: Answer, value: string): void {
  const old = String(answer.value);
  swapHandle(task, JSON.stringify(old).slice(1, -1), JSON.stringify(value).slice(1, -1));
  task.answers = task.answers.map((each) => (each.serial === answer.serial ? { ...each, retypedFor: old } : each));
}

/** Deals with a secret that was typed again: the steps that read it run again, and if it may be another, so does the rest. */
export function settleRetyped(draft: Draft, task: Task, answer: Answer, same: boolean): void {
  const { serial, field, value, rewindTo } = answer;
  task.answers = task.answers.map((each) => (each.serial === serial ? { ...each, retypedFor: undefined } : each));
  if (same) {
    const [handle = ''] = handlesIn(value);
    task.facts = task.facts.map((fact) => (handlesIn(fact.args).includes(handle) ? { ...fact, stale: 'doubt' } : fact));
  } else if (typeof rewindTo === 'number') rewind(draft, task, rewindTo, `\`${field.name}\` was typed again`);
  else if (secretKindOf(field) === 'code') task.inDoubt = task.role === 'request';
  else {
    tell(draft, 'factsOvertaken');
    handOff(draft, { reason: `\`${field.name}\` was typed again after a write had used it, and may be another one.` });
  }
}
