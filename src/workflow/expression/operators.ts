import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { sameSecret } from '../../secrets/handles.ts';
import { describesPassword } from '../../secrets/passwords.ts';
import { type Arithmetic, calculate } from './decimal.ts';
import { ExpressionError } from './error.ts';
import { MAX_DEPTH, MAX_RESULT_SIZE } from './limits.ts';
import type { Node, Operator } from './node.ts';
import {
  bounded,
  type Evaluation,
  isSecret,
  listOf,
  mismatch,
  numberOf,
  type Operand,
  spend,
  spendOnText,
  textOf,
  tooLarge,
} from './operands.ts';

const isNoSecret = (value: Json) =>
  typeof value === 'string' ? value === '' || describesPassword(value) : typeof value === 'boolean';

function equal(a: Json, b: Json, evaluation: Evaluation, node: Node, depth = 0): boolean {
  spend(evaluation, 1, node);
  if (a === null || b === null) return a === b;
  if (isSecret(a) && isSecret(b)) {
    const same = sameSecret(String(a), String(b));
    if (same !== undefined) return same;
    const message = 'These secrets cannot be compared, since one came before a restart or to another process.';
    throw new ExpressionError(`${message} Set HEDDLE_SECRET_KEY.`, node.offset);
  }
  // A tool's field may hold a PIN for one customer, and "blocked" for another.
  if (isSecret(a) ? isNoSecret(b) : isSecret(b) && isNoSecret(a)) return false;
  if (isSecret(a) || isSecret(b)) throw mismatch({ node, value: isSecret(a) ? a : b }, '`==`', 'a value');
  if (typeof a === 'string' && typeof b === 'string') {
    spendOnText(evaluation, a.length + b.length, node);
    return a === b || a.normalize() === b.normalize();
  }
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  if (depth > MAX_DEPTH) throw tooLarge(node);
  const same = (x: Json | undefined, y: Json | undefined) =>
    x !== undefined && y !== undefined && equal(x, y, evaluation, node, depth + 1);
  if (isList(a) || isList(b)) {
    return isList(a) && isList(b) && a.length === b.length && a.every((item, index) => same(item, b[index]));
  }
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  spend(evaluation, keys.length + others.length, node);
  return keys.length === others.length && keys.every((key) => same(a[key], own(b, key)));
}

/** Negative, zero or positive as the first of two numbers, or two texts, comes before, with or after the second. */
export function compare(left: Operand, right: Operand, user: string, evaluation: Evaluation): number {
  if (typeof left.value === 'number') return Math.sign(left.value - numberOf(right, user));
  if (typeof left.value !== 'string') throw mismatch(left, user, 'a number or text');
  if (typeof right.value === 'number') throw mismatch(left, user, 'a number');
  const [a, b] = [textOf(left, user).normalize(), textOf(right, user).normalize()];
  spendOnText(evaluation, a.length + b.length, left.node);
  return a < b ? -1 : Number(a > b);
}

/** Whether a list has an element, or an object a key. */
export function isMember(item: Operand, of: Operand, user: string, evaluation: Evaluation): boolean {
  if (isObject(of.value)) return valueAt(of.value, keyOf(item, user)) !== undefined;
  return listOf(of, user).some((each) => equal(item.value, each, evaluation, item.node));
}

/** What an object holds under a key, whether the key's accents are composed or decomposed. */
export function valueAt(object: JsonObject, key: string): Json | undefined {
  if (Object.hasOwn(object, key)) return object[key];
  const found = [key.normalize('NFC'), key.normalize('NFD')].find((form) => Object.hasOwn(object, form));
  return found === undefined ? undefined : object[found];
}

/** The operand as an object's key. A number stands for its digits, since JSON has only text keys. */
export function keyOf(operand: Operand, user: string): string {
  return typeof operand.value === 'number' ? String(operand.value) : textOf(operand, user);
}

/** A number that was just worked out; fails if it overflowed. */
export function finite(value: number, node: Node): number {
  if (Number.isFinite(value)) return value;
  throw new ExpressionError('The result is too large for a number. Check the values.', node.offset);
}

/** Decimal arithmetic that fails on division by zero and on overflow. */
export function arithmetic(operator: Arithmetic, a: number, b: number, evaluation: Evaluation, node: Node): number {
  if (b === 0 && (operator === '/' || operator === '%')) {
    throw new ExpressionError('This divides by zero. Test the divisor first.', node.offset);
  }
  const result = calculate(operator, a, b, (work) => spend(evaluation, work, node));
  return finite(result, node);
}

function concatenate(left: Operand, right: Operand, evaluation: Evaluation, node: Node): Json {
  if (isList(left.value)) return bounded([...left.value, ...listOf(right, '`+`')], evaluation, node);
  const [a, b] = [textOf(left, '`+`'), textOf(right, '`+`')];
  if (a.length + b.length > MAX_RESULT_SIZE) throw tooLarge(node);
  spendOnText(evaluation, a.length + b.length, node);
  return a + b;
}

/** The result of an operator on two values. */
export function operate(operator: Operator, left: Operand, right: Operand, evaluation: Evaluation, node: Node): Json {
  const user = `\`${operator}\``;
  switch (operator) {
    case '==':
      return equal(left.value, right.value, evaluation, node);
    case '!=':
      return !equal(left.value, right.value, evaluation, node);
    case '<':
      return compare(left, right, user, evaluation) < 0;
    case '<=':
      return compare(left, right, user, evaluation) <= 0;
    case '>':
      return compare(left, right, user, evaluation) > 0;
    case '>=':
      return compare(left, right, user, evaluation) >= 0;
    case 'in':
      return isMember(left, right, user, evaluation);
    default:
      if (operator === '+' && (typeof left.value === 'string' || isList(left.value))) {
        return concatenate(left, right, evaluation, node);
      }
      return arithmetic(operator, numberOf(left, user), numberOf(right, user), evaluation, node);
  }
}
