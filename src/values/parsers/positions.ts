import { isList, isObject, type Json } from '../../json.ts';
import type { Choice, Field, Reading } from '../field.ts';
import { optionsHolding } from '../options.ts';
import { oneOf, type Text } from './found.ts';
import { readCount } from './numbers.ts';
import type { Slots } from './rules.ts';
import { labelKey } from './terms.ts';

/** What a narrower question leaves to remember: the labels that it offers, and those of a list that are already picked. */
export function readTie(partial: Json | undefined): { among: readonly Json[]; picked: readonly Json[] } {
  const { among, picked } = isObject(partial) ? partial : { among: [], picked: [] };
  return { among: isList(among) ? among : [], picked: isList(picked) ? picked : [] };
}

/** The lines that a position counts. */
export function linesOf({ listed, choices }: Field): readonly Choice[] {
  return listed ?? choices ?? [];
}

/** The line that a position means. A bare figure may instead be a label's own: "3" among "Gate 2" and "Gate 3". */
export function readPosition(slots: Slots, field: Field, text: Text): Reading {
  const lines = linesOf(field);
  const position = readCount(slots.nth ?? slots.count, text) ?? 0;
  const line = lines[position - 1];
  // "First" may also be short for "First Class".
  if (slots.nth)
    return oneOf([
      ...(line ? [line] : []),
      ...lines.filter(
        ({ label }) =>
          field.partial === undefined && text.folded === slots.nth && labelKey(label).startsWith(`${slots.nth} `),
      ),
    ]);
  const shape = (label: string) => label.replace(/\d+/, '#');
  const alike =
    lines.some(({ label }) => label !== lines[0]?.label) &&
    lines.every(({ label }) => /\d/.test(label) && shape(label) === shape(lines[0]?.label ?? ''));
  const named = alike ? lines.filter(({ label }) => Number(/\d+/.exec(label)?.[0]) === position) : [];
  if (alike && /^\d+$/.test(labelKey(lines[0]?.label ?? ''))) return oneOf(named);
  // The narrower question is not asked twice.
  return oneOf([...(line && field.partial !== undefined ? [] : named), ...(line ? [line] : [])]);
}

/** What some picks come to: a list in the order of the options for `some of`, with any that were picked before. */
export function asValue(field: Field, picks: readonly Json[]): Json {
  if (field.type !== 'some of') return picks[0] ?? null;
  const { choices = [], partial } = field;
  const { picked } = readTie(partial);
  const chosen = new Set(optionsHolding(choices, picks));
  return choices.filter((choice) => chosen.has(choice) || picked.includes(choice.label)).map(({ value }) => value);
}
