import { canonical, isList, type Json } from '../../json.ts';
import { holdsHandle } from '../../secrets/handles.ts';
import { ExpressionError } from './error.ts';
import { MAX_RESULT_SIZE } from './limits.ts';
import type { Node } from './node.ts';
import { bounded, type Evaluation, listOf, numberOf, type Operand, secretUsed, spend, tooLarge } from './operands.ts';
import { compare } from './operators.ts';

/** The numbers and texts that a key is ordered by. They are checked here, since a list of one is never compared. */
function partsOfKey(key: Operand, user: string, evaluation: Evaluation): Operand[] {
  const parts = (isList(key.value) ? key.value : [key.value]).map((value) => ({ node: key.node, value }));
  for (const part of parts) compare(part, part, user, evaluation);
  spend(evaluation, parts.length, key.node);
  return parts;
}

function compareKeys(a: readonly Operand[], b: readonly Operand[], user: string, evaluation: Evaluation): number {
  for (const [index, part] of a.entries()) {
    const other = b[index];
    if (!other) break;
    spend(evaluation, 1, part.node);
    const order = compare(part, other, user, evaluation);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** The items in the order of their keys. Those with equal keys keep their order. */
export function sortBy(
  items: readonly Json[],
  keyOf: (item: Json) => Operand,
  user: string,
  evaluation: Evaluation,
): Json[] {
  return items
    .map((item) => ({ item, key: partsOfKey(keyOf(item), user, evaluation) }))
    .sort((a, b) => compareKeys(a.key, b.key, user, evaluation))
    .map(({ item }) => item);
}

/** A list with the elements of its inner lists in their place, one level deep. */
export function flatten(list: Operand, evaluation: Evaluation, node: Node): Json[] {
  const items = bounded(listOf(list, '`flatten`'), evaluation, node);
  return items.flatMap((item) => (isList(item) ? item : [item]));
}

/** The first of each set of elements that are equal as by `==`. */
export function distinct(list: Operand, evaluation: Evaluation, node: Node): Json[] {
  const items = bounded(listOf(list, '`distinct`'), evaluation, node);
  if (holdsHandle(items)) throw secretUsed(node);
  spend(evaluation, items.length, node);
  const firsts = new Map<string, Json>();
  for (const item of items) {
    const spelling = canonical(item).normalize();
    if (!firsts.has(spelling)) firsts.set(spelling, item);
  }
  return [...firsts.values()];
}

/** The whole numbers from 0 up to, and without, a count. */
export function range(count: Operand, evaluation: Evaluation, node: Node): number[] {
  const length = numberOf(count, '`range`');
  if (!Number.isInteger(length) || length < 0) {
    throw new ExpressionError('`range` needs a whole number that is not negative. Check the count.', node.offset);
  }
  if (length >= MAX_RESULT_SIZE) throw tooLarge(node);
  spend(evaluation, length, node);
  return Array.from({ length }, (_, index) => index);
}
