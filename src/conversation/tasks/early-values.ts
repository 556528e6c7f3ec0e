import { isList, isObject, type Json } from '../../json.ts';
import type { Field } from '../../values/field.ts';
import { optionsWithIds } from '../../values/options.ts';
import { asValue } from '../../values/parsers/positions.ts';
import type { Draft } from '../draft.ts';
import { currentRound } from '../engine/rounds.ts';
import { type EarlyValue, frameOf, nameInRound, type Task } from '../task.ts';

/** Values that came before their questions are always guesses. They replace any from earlier messages. */
export function keepEarly(task: Task, values: readonly (readonly [string, Json])[], byId?: true): void {
  const fresh = values.map(([name, value]): EarlyValue => ({ name, value, byId, certainty: 'guessed' }));
  // What a rewind has kept for the other rounds of a loop still stands.
  const stands = (old: EarlyValue) => old.question?.about || !fresh.some(({ name }) => name === old.name);
  task.early = [...task.early.filter(stands), ...fresh];
}

/** What some ids come to among a field's options, and the ids that are left for later rounds. */
function resolveIds(field: Field, { value }: EarlyValue): { picked?: Json; left: readonly string[] } {
  const { type, choices = [], round } = field;
  const ids = isList(value) ? value.map(String) : [];
  // The ids for a loop may be for any of its rounds.
  const wanted = round
    ? ids.filter((id) => optionsWithIds(choices, [id])).slice(0, type === 'one of' ? 1 : undefined)
    : ids;
  const options = optionsWithIds(choices, wanted);
  const left = round ? ids.filter((id, at) => !wanted.includes(id) || ids.indexOf(id) < at) : [];
  if (!options || (type === 'one of' && options.length > 1)) return { left };
  const values = options.map((option) => option.value);
  return { picked: asValue(field, values), left };
}

/** Takes out the value that the customer has already given for a field. Each is used once. */
export function takeEarly({ context }: Draft, task: Task, field: Field): EarlyValue | undefined {
  const { name } = field;
  const { hash, line } = frameOf(task);
  const about = field.round ? currentRound(context, task)?.about : undefined;
  const fresh = task.early.filter(({ question }) => !question);
  const given = fresh.find((each) => each.name === nameInRound(field)) ?? fresh.find((each) => each.name === name);
  const kept = task.early.find(
    (each) =>
      each.name === name &&
      each.question?.hash === hash &&
      each.question.line === line &&
      each.question.about === about,
  );
  const { picked, left = [] } = given?.byId ? resolveIds(field, given) : { picked: given?.value };
  task.early = task.early.flatMap((each) =>
    each === given && left.length > 0 ? { ...each, value: left } : each === given || each === kept ? [] : each,
  );
  if (given && picked !== undefined) return { name, value: picked, certainty: given.certainty };
  if (!kept || kept.question?.text === field.question) return kept;
  // A record that is still on offer is likely meant, though the question now names another amount. It is read back.
  const isRecord = field.choices && [kept.value].flat().every(isObject);
  return isRecord ? { ...kept, certainty: 'guessed' } : undefined;
}
