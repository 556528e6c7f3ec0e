import { isList, isObject, type Json } from '../../json.ts';
import { secretLength } from '../../secrets/handles.ts';
import { spellDay } from '../../values/calendar.ts';
import { labelOf, showMoney } from '../../values/show.ts';
import { dateAt, dayOf } from './days.ts';
import { roundTo } from './decimal.ts';
import { ExpressionError } from './error.ts';
import { MAX_RESULT_SIZE } from './limits.ts';
import type { Node, NodeOf } from './node.ts';
import {
  bounded,
  type Evaluation,
  isSecret,
  listOf,
  mismatch,
  numberOf,
  type Operand,
  objectOf,
  spend,
  spendOnText,
  textOf,
  tooLarge,
} from './operands.ts';
import { arithmetic, compare, finite, isMember } from './operators.ts';

const MAX_ROUND_DIGITS = 20;

/** What a call into `Intl` or `Date` costs, in elementary operations. */
const FORMATTING_WORK = 30;

function elements(list: Operand, user: string, evaluation: Evaluation, node: Node): Operand[] {
  const items = listOf(list, user);
  spend(evaluation, items.length, node);
  return items.map((value) => ({ node, value }));
}

function day(operand: Operand, user: string, evaluation: Evaluation): number {
  const needs = 'a date such as 2026-03-31, or an ISO timestamp';
  const { value } = operand;
  const found = typeof value === 'string' ? dayOf(value, () => evaluation.setting().timeZone) : undefined;
  if (found === undefined) throw mismatch(operand, user, needs);
  return found;
}

function size(operand: Operand, evaluation: Evaluation): number {
  const { node, value } = operand;
  if (isList(value)) return value.length;
  if (typeof value !== 'string' && !isObject(value)) throw mismatch(operand, '`size`', 'a list, text or an object');
  const count =
    typeof value === 'string' ? (secretLength(value) ?? [...value.normalize()].length) : Object.keys(value).length;
  spend(evaluation, count, node);
  return count;
}

function extreme(operands: readonly Operand[], node: NodeOf<'call'>, evaluation: Evaluation): Json {
  const user = `\`${node.name}\``;
  const sign = node.name === 'min' ? -1 : 1;
  let [best] = operands;
  if (!best) throw new ExpressionError(`${user} got an empty list. Test its size first.`, node.offset);
  for (const operand of operands) if (compare(operand, best, user, evaluation) === sign) best = operand;
  return best.value;
}

function round(value: number, digits: number, node: Node): number {
  if (Number.isInteger(digits) && Math.abs(digits) <= MAX_ROUND_DIGITS) return finite(roundTo(value, digits), node);
  throw new ExpressionError(`\`round\` keeps whole digits, ${MAX_ROUND_DIGITS} at most. Check the count.`, node.offset);
}

function join(list: Operand, separator: string, evaluation: Evaluation, node: Node): string {
  const items = bounded(listOf(list, '`join`'), evaluation, node);
  const secret = items.find(isSecret);
  if (secret !== undefined) throw mismatch({ node, value: secret }, '`join`', 'text');
  if (separator.length * items.length > MAX_RESULT_SIZE) throw tooLarge(node);
  spend(evaluation, items.length, node);
  return bounded(items.map(labelOf).filter(Boolean).join(separator), evaluation, node);
}

/** The result of a function. Parsing has checked the number of arguments. */
export function apply(node: NodeOf<'call'>, args: readonly Operand[], evaluation: Evaluation): Json {
  const user = `\`${node.name}\``;
  const absent = { node, value: null };
  const [first = absent, second = absent] = args;
  switch (node.name) {
    case 'today':
      spend(evaluation, FORMATTING_WORK, node);
      return dateAt(evaluation.setting().now, evaluation.setting().timeZone);
    case 'days_between': {
      spend(evaluation, FORMATTING_WORK, node);
      const from = day(first, user, evaluation);
      return day(second, user, evaluation) - from;
    }
    case 'date':
      spend(evaluation, FORMATTING_WORK, node);
      return spellDay(day(first, user, evaluation), evaluation.setting().locale);
    case 'size':
      return size(first, evaluation);
    case 'sum':
      return elements(first, user, evaluation, node).reduce(
        (total, item) => arithmetic('+', total, numberOf(item, user), evaluation, node),
        0,
      );
    case 'min':
    case 'max':
      return extreme(args.length === 1 ? elements(first, user, evaluation, node) : args, node, evaluation);
    case 'round':
      spend(evaluation, 5, node);
      return round(numberOf(first, user), args.length > 1 ? numberOf(second, user) : 0, node);
    case 'join':
      return join(first, args.length > 1 ? textOf(second, user) : ', ', evaluation, node);
    case 'values': {
      const values = Object.values(objectOf(first, user));
      spend(evaluation, values.length, node);
      return values;
    }
    case 'contains':
    case 'startsWith': {
      if (node.name === 'contains' && isList(first.value)) return isMember(second, first, user, evaluation);
      const [text, part] = [textOf(first, user).normalize(), textOf(second, user).normalize()];
      spendOnText(evaluation, text.length, node);
      return node.name === 'contains' ? text.includes(part) : text.startsWith(part);
    }
    case 'money': {
      spend(evaluation, FORMATTING_WORK, node);
      const [amount, currency] = [numberOf(first, user), args.length > 1 ? textOf(second, user) : undefined];
      return bounded(showMoney(amount, evaluation.setting(), currency), evaluation, node);
    }
  }
}
