import { isList, isObject, type Json } from '../json.ts';
import type { Known } from './echoes.ts';
import { HANDLES, hasMark } from './handles.ts';

/** A value with secrets back in the place of their handles. One that came as a number, or that `isNumber` names, is a number. */
export function reveal<Value extends Json>(
  value: Value,
  known: readonly Known[],
  isNumber?: (handle: string) => boolean,
): Value {
  if (known.length === 0) return value;
  const secrets = new Map(known);
  const inText = (text: string) => text.replace(HANDLES, (handle) => secrets.get(handle) ?? handle);
  function revealed(part: Json): Json {
    if (isList(part)) return part.map(revealed);
    if (isObject(part))
      return Object.fromEntries(Object.entries(part).map(([key, item]) => [inText(key), revealed(item)]));
    if (typeof part !== 'string') return part;
    const digits = secrets.get(part)?.replace(/[ -]/g, '') ?? '';
    // Past 2⁵³ a number would be another card's, so those digits stay a text.
    const fits = /^\d+$/.test(digits) && Number.isSafeInteger(Number(digits));
    return fits && (hasMark(part, 'number') || isNumber?.(part)) ? Number(digits) : inText(part);
  }
  // Only a handle changes its type, and callers pass objects or whole texts.
  return revealed(value) as Value;
}
