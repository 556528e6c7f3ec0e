import { isList, isObject, type Json, sameJson } from '../json.ts';
import type { Choice, Field } from './field.ts';

/** The options that these values are. Of two that are alike, such as an item bought twice, a value is only one. */
export function optionsHolding(choices: readonly Choice[], values: readonly Json[]): Choice[] {
  const taken = new Set<Choice>();
  for (const value of values) {
    const option =
      choices.find((each) => each.value === value && !taken.has(each)) ??
      choices.find((each) => sameJson(each.value, value) && !taken.has(each));
    if (option) taken.add(option);
  }
  return choices.filter((each) => taken.has(each));
}

/** The options that a field's value stands for. */
export function optionsPicked({ type, choices = [] }: Field, value: Json): Choice[] {
  return optionsHolding(choices, type === 'some of' && isList(value) ? value : [value]);
}

/** Whether a value is this id, or has it as one of its own fields. */
export function hasId(value: Json, id: string): boolean {
  const parts = isObject(value) ? Object.values(value) : [value];
  return parts.some((part) => (typeof part === 'string' || typeof part === 'number') && String(part) === id);
}

/** The option that each id means, or `undefined` if one means none, or several that differ. */
export function optionsWithIds(choices: readonly Choice[], ids: readonly string[]): Choice[] | undefined {
  const found: Choice[] = [];
  for (const id of ids) {
    const having = choices.filter(({ value }) => hasId(value, id));
    const option = having.find((each) => !found.includes(each));
    if (!option || having.some(({ value }) => !sameJson(value, option.value))) return undefined;
    found.push(option);
  }
  return found.length > 0 ? found : undefined;
}
