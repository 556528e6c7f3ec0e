import { isList, isObject, type Json, type JsonObject } from '../../json.ts';
import { secretLength } from '../../secrets/handles.ts';
import type { Setting } from '../../values/field.ts';
import { ExpressionError } from './error.ts';
import { MAX_RESULT_SIZE, MAX_WORK, sizeOf } from './limits.ts';
import { type Node, pathOf } from './node.ts';

/** The state of one evaluation. */
export interface Evaluation {
  readonly variable: (name: string) => Json;
  readonly setting: () => Setting;
  readonly locals: Map<string, Json>;
  work: number;
}

/** A value with the node that gave it, so that a failure can name it. */
export interface Operand {
  readonly node: Node;
  readonly value: Json;
}

/** Counts work, and fails past the limit. */
export function spend(evaluation: Evaluation, work: number, node: Node): void {
  evaluation.work += work;
  if (evaluation.work <= MAX_WORK) return;
  throw new ExpressionError(`This takes over ${MAX_WORK} operations. Move the work into a tool.`, node.offset);
}

/** Counts the work of going through a text. */
export function spendOnText(evaluation: Evaluation, length: number, node: Node): void {
  spend(evaluation, length >> 4, node);
}

/** The failure for a result past the limits. */
export function tooLarge(node: Node): ExpressionError {
  return new ExpressionError('The result is too large or too deeply nested. Move the work into a tool.', node.offset);
}

/** A value that was just built, once it is known to be within the limits. Shared parts count each time. */
export function bounded<Value extends Json>(value: Value, evaluation: Evaluation, node: Node): Value {
  const size = sizeOf(value, MAX_RESULT_SIZE);
  if (size > MAX_RESULT_SIZE) throw tooLarge(node);
  spend(evaluation, size >> 2, node);
  return value;
}

/** Whether a value is the handle of a secret. */
export function isSecret(value: Json): boolean {
  return typeof value === 'string' && value.startsWith('⟦') && secretLength(value) !== undefined;
}

function kindOf(value: Json): string {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'number') return 'a number';
  if (typeof value === 'boolean') return 'a yes/no value';
  return isList(value) ? 'a list' : 'an object';
}

/** The failure for a computation with a secret. */
export function secretUsed(node: Node): ExpressionError {
  return new ExpressionError('A secret cannot be compared or computed with. Pass it to a tool.', node.offset);
}

/** The failure for a value of the wrong kind. It never quotes the value, which may be personal. */
export function mismatch({ node, value }: Operand, user: string, needs: string): ExpressionError {
  if (isSecret(value)) return secretUsed(node);
  const path = pathOf(node)?.join('.');
  const found = path ? `\`${path}\` is ${kindOf(value)}` : `it got ${kindOf(value)}`;
  const remedy = value === null ? `Test \`${path ?? '…'} != null\` first.` : 'Check where that value comes from.';
  return new ExpressionError(`${user} needs ${needs}, but ${found}. ${remedy}`, node.offset);
}

/** The operand as a number; fails for anything else. */
export function numberOf(operand: Operand, user: string): number {
  if (typeof operand.value === 'number') return operand.value;
  throw mismatch(operand, user, 'a number');
}

/** The operand as text; fails for anything else, and for a secret. */
export function textOf(operand: Operand, user: string): string {
  if (typeof operand.value === 'string' && !isSecret(operand.value)) return operand.value;
  throw mismatch(operand, user, 'text');
}

/** The operand as true or false; fails for anything else. */
export function truthOf(operand: Operand, user: string): boolean {
  if (typeof operand.value === 'boolean') return operand.value;
  throw mismatch(operand, user, 'true or false');
}

/** The operand as a list; fails for anything else. */
export function listOf(operand: Operand, user: string): readonly Json[] {
  if (isList(operand.value)) return operand.value;
  throw mismatch(operand, user, 'a list');
}

/** The operand as an object; fails for anything else. */
export function objectOf(operand: Operand, user: string): JsonObject {
  if (isObject(operand.value)) return operand.value;
  throw mismatch(operand, user, 'an object');
}
