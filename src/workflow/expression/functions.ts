import { isList, isObject, type Json } from '../../json.ts';
import { secretLength } from '../../secrets/handles.ts';
import { spellDay } from '../../values/calendar.ts';
import { labelOf, showMoney, showTime } from '../../values/show.ts';
import { dateAt, dayOf, instantOf, timeOf, timestampAt } from './days.ts';
import { roundTo } from './decimal.ts';
import { ExpressionError } from './error.ts';
import { MAX_RESULT_SIZE } from './limits.ts';
import { distinct, flatten, range, sortBy } from './lists.ts';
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
import { editableText, replace, split } from './texts.ts';

const MAX_ROUND_DIGITS = 20;
const HOUR_MS = 3_600_000;

/** What a call into `Intl` or `Date` costs, in elementary operations. */
const FORMATTING_WORK = 30;

function elements(list: Operand, user: string, evaluation: Evaluation, node: Node): Operand[] {
  const items = listOf(list, user);
  spend(evaluation, items.length, node);
  return items.map((value) => ({ node, value }));
}

/** Reads an operand as a day, an instant or a time, and fails with what it `needs` otherwise. */
function reader<Value>(read: (text: string, timeZone: () => string) => Value | undefined, needs: string) {
  return (operand: Operand, user: string, evaluation: Evaluation): Value => {
    const { value } = operand;
    const found = typeof value === 'string' ? read(value, () => evaluation.setting().timeZone) : undefined;
    if (found === undefined) throw mismatch(operand, user, needs);
    return found;
  };
}

const day = reader(dayOf, 'a date such as 2026-03-31, or an ISO timestamp');
const instant = reader(instantOf, 'an ISO timestamp such as 2026-03-31T14:30:00');
const time = reader(timeOf, 'a time such as 14:30, or an ISO timestamp');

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
  const [first = absent, second = absent, third = absent] = args;
  const editable = (operand: Operand) => editableText(operand, user, evaluation);
  switch (node.name) {
    case 'today':
      spend(evaluation, FORMATTING_WORK, node);
      return dateAt(evaluation.setting().now, evaluation.setting().timeZone);
    case 'days_between': {
      spend(evaluation, FORMATTING_WORK, node);
      const from = day(first, user, evaluation);
      return day(second, user, evaluation) - from;
    }
    case 'now':
      spend(evaluation, FORMATTING_WORK, node);
      return timestampAt(evaluation.setting().now, evaluation.setting().timeZone);
    case 'hours_between': {
      spend(evaluation, 8 * FORMATTING_WORK, node);
      const from = instant(first, user, evaluation);
      return arithmetic('/', instant(second, user, evaluation) - from, HOUR_MS, evaluation, node);
    }
    case 'time':
      spend(evaluation, FORMATTING_WORK, node);
      return showTime(time(first, user, evaluation), evaluation.setting());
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
    case 'keys':
    case 'values': {
      const object = objectOf(first, user);
      const parts = node.name === 'keys' ? Object.keys(object) : Object.values(object);
      spend(evaluation, parts.length, node);
      return parts;
    }
    case 'sort':
      return sortBy(listOf(first, user), (value) => ({ node, value }), user, evaluation);
    case 'reverse':
      return elements(first, user, evaluation, node)
        .map(({ value }) => value)
        .reverse();
    case 'flatten':
      return flatten(first, evaluation, node);
    case 'distinct':
      return distinct(first, evaluation, node);
    case 'range':
      return range(first, evaluation, node);
    case 'split':
      return bounded(split(editable(first), editable(second), evaluation, node), evaluation, node);
    case 'replace':
      return replace(editable(first), editable(second), editable(third), evaluation, node);
    case 'lower':
      return bounded(editable(first).toLowerCase(), evaluation, node);
    case 'upper':
      return bounded(editable(first).toUpperCase(), evaluation, node);
    case 'contains':
    case 'startsWith':
    case 'endsWith': {
      if (node.name === 'contains' && isList(first.value)) return isMember(second, first, user, evaluation);
      const [text, part] = [textOf(first, user).normalize(), textOf(second, user).normalize()];
      spendOnText(evaluation, text.length, node);
      return node.name === 'contains' ? text.includes(part) : text[node.name](part);
    }
    case 'money': {
      spend(evaluation, FORMATTING_WORK, node);
      const [amount, currency] = [numberOf(first, user), args.length > 1 ? textOf(second, user) : undefined];
      return bounded(showMoney(amount, evaluation.setting(), currency), evaluation, node);
    }
  }
}
