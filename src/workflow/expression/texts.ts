import { holdsHandle } from '../../secrets/handles.ts';
import { MAX_RESULT_SIZE } from './limits.ts';
import type { Node } from './node.ts';
import { type Evaluation, type Operand, secretUsed, spend, spendOnText, textOf, tooLarge } from './operands.ts';

/** A text that is to be taken apart or rewritten. A secret anywhere in it is refused, as that would expose its handle. */
export function editableText(operand: Operand, user: string, evaluation: Evaluation): string {
  const text = textOf(operand, user);
  spendOnText(evaluation, text.length, operand.node);
  if (holdsHandle(text)) throw secretUsed(operand.node);
  return text.normalize();
}

/** The parts between separators, or the characters if the separator is empty. */
export function split(text: string, separator: string, evaluation: Evaluation, node: Node): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  spend(evaluation, parts.length, node);
  return parts;
}

/** The text with every `old` replaced. An empty `old` is found before each character and at the end, as in CEL. */
export function replace(text: string, old: string, next: string, evaluation: Evaluation, node: Node): string {
  const parts = split(text, old, evaluation, node);
  const between = old === '' ? ['', ...parts, ''] : parts;
  const length = text.length + (between.length - 1) * (next.length - old.length);
  if (length > MAX_RESULT_SIZE) throw tooLarge(node);
  spendOnText(evaluation, length, node);
  return between.join(next);
}
