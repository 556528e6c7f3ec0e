import { isList, type Json } from '../../json.ts';

/** Characters in one expression. It is large because personalizing writes facts as literals. */
export const MAX_EXPRESSION_LENGTH = 200_000;

/** Levels of nesting in an expression, and in a value that one builds. */
export const MAX_DEPTH = 200;

/** Elementary operations in one evaluation. */
export const MAX_WORK = 2_000_000;

/** Characters and values, added up, in what an expression builds. */
export const MAX_RESULT_SIZE = 2_000_000;

/** The characters and values in a value. Counting stops with `Infinity` past `limit`, or at `MAX_DEPTH`. */
export function sizeOf(value: Json, limit: number, depth = 1): number {
  if (depth >= MAX_DEPTH) return Number.POSITIVE_INFINITY;
  if (typeof value === 'string') return 1 + value.length;
  if (typeof value !== 'object' || value === null) return 1;
  let size = 1;
  for (const item of isList(value) ? value : Object.entries(value).flat()) {
    size += sizeOf(item, limit - size, depth + 1);
    if (size > limit) return Number.POSITIVE_INFINITY;
  }
  return size;
}
