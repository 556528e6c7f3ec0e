import type { Command, Situation } from '../conversation/understanding.ts';
import { type Json, sameJson } from '../json.ts';
import type { Field, Reading } from '../values/field.ts';

/**
 * The field of a name. One that is being asked for comes before an earlier answer of that name. `size#2` is `size` in the
 * second round of its loop, whose options are not known until that round comes.
 */
export function fieldNamed(
  name: string | undefined,
  { asking, given, rounds = [], later }: Situation,
): (Field & { value?: Json }) | undefined {
  const all: (Field & { value?: Json })[] = [...asking, ...given, ...rounds, ...later];
  const found = all.find((field) => field.name === name);
  const [, base, round] = /^(.+)#([1-9]\d{0,2})$/.exec(name ?? '') ?? [];
  const repeated = all.find((field) => field.name === base);
  if (found || !repeated || !name) return found;
  if ((repeated.round ?? 1) === Number(round)) return repeated;
  if (repeated.round === undefined) return undefined;
  const { type, choices, withLine2 } = repeated;
  return { name, type, withLine2, round: 0, ...(repeated.round === 0 && { choices }) };
}

/** What a reading of a field comes to: an answer, a correction or a doubt. Saying an answer again changes nothing. */
export function commandsFor(
  field: Field & { readonly value?: Json },
  reading: Reading,
  { asking }: Situation,
): Command[] {
  const { name, value: current } = field;
  const isAsked = asking.some((each) => each.name === name);
  if (reading.status === 'unread') return [];
  if (reading.status === 'doubt') {
    const { doubt } = reading;
    const tie = field.choices && doubt.reason === 'ambiguous' && { among: doubt.options.map(({ label }) => label) };
    const remembered = tie && doubt.partial === undefined ? { ...doubt, partial: tie } : doubt;
    return isAsked || current !== undefined ? [{ type: 'doubt', name, doubt: remembered }] : [];
  }
  if (isAsked || current === undefined) return [{ type: 'answer', name, value: reading.value }];
  return sameJson(current, reading.value) ? [] : [{ type: 'correct', name, value: reading.value }];
}
