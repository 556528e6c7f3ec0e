import { canonical, isList, isObject, type Json } from '../../../json.ts';
import { evaluate, type Scope } from '../../../workflow/evaluate.ts';
import type { Node } from '../../../workflow/expression/node.ts';
import { ExpressionError } from '../../../workflow/expression.ts';
import { dayAfter } from './samples.ts';

const DATE = /^\d{4}-\d\d-\d\d/;
const MAX_OPERANDS = 8;
const MAX_LENGTH = 30;
const MAX_DAYS = 50_000;

/** A node's value, or `undefined` where it fails. */
export function tryNode(node: Node, scope: Scope): Json | undefined {
  try {
    return evaluate({ source: '', node, at: { line: 0, column: 0 } }, scope);
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** Each value once, in the order given. */
export function distinct(values: readonly Json[]): Json[] {
  return [...new Map(values.map((value) => [canonical(value), value])).values()];
}

/** The plain values that a condition's parts have: its literals first, and then what it computes. */
export function operandsOf(nodes: readonly Node[], scope: Scope): Json[] {
  const literals = nodes.flatMap((node) => (node.kind === 'value' ? [node.value] : []));
  const computed = nodes.flatMap((node) => (node.kind === 'local' ? [] : (tryNode(node, scope) ?? [])));
  return distinct(
    [...literals, ...computed]
      .flatMap((value) => (isList(value) ? value : [value]))
      .filter((value) => !isObject(value) && !isList(value)),
  );
}

function numbersNear(numbers: readonly number[], current: number): number[] {
  const edges = numbers.flatMap((each) => [each + 1, each, each - 1]);
  const between = numbers.flatMap((a) => numbers.flatMap((b) => (a < b ? [(a + b) / 2] : [])));
  // What solves `x + a > b` and `x * a > b`, given the value that the left side has now.
  const solved = numbers.flatMap((a) => numbers.flatMap((b) => (a === b ? [] : [current + b - a, (current * b) / a])));
  const all = [
    ...edges,
    0,
    1,
    ...between,
    ...solved.flatMap((each) => [Math.floor(each) + 1, each, Math.ceil(each) - 1]),
  ];
  const negative = numbers.some((each) => each <= 0);
  return all
    .filter((each) => Number.isFinite(each) && (negative || each >= 0))
    .map((each) => Math.round(each * 100) / 100);
}

function datesNear(numbers: readonly number[], dates: readonly string[]): string[] {
  const spans = [...numbers.filter((each) => Math.abs(each) < MAX_DAYS), 0].flatMap((days) => [
    days + 1,
    days,
    days - 1,
  ]);
  const anchors = [...dates.filter((date) => !Number.isNaN(Date.parse(date))), dayAfter(0)];
  return spans.flatMap((days) => anchors.flatMap((date) => [dayAfter(days, date), dayAfter(-days, date)]));
}

/** Elements are told apart, so that a customer can pick one. */
function resized(list: readonly Json[], length: number): Json[] {
  const vary = (value: Json, at: number): Json =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, vary(item, at)]))
      : typeof value === 'string' && /^(sample |[A-Z]-\d)/.test(value)
        ? `${value} ${at + 1}`
        : value;
  return Array.from({ length }, (_, at) => list[at] ?? vary(list[0] ?? 'sample', at));
}

/** Values that may turn a condition the other way when put in the place of `current`, the likeliest first. */
export function candidatesFor(current: Json, operands: readonly Json[], options: readonly Json[] = []): Json[] {
  const numbers = operands.filter((each) => typeof each === 'number').slice(0, MAX_OPERANDS);
  const texts = operands.filter((each) => typeof each === 'string');
  const lengths = [0, ...numbers.flatMap((each) => [each + 1, each, each - 1]), 2].filter(
    (each) => Number.isInteger(each) && each >= 0 && each <= MAX_LENGTH,
  );
  const like = (): readonly Json[] => {
    if (options.length > 0) return options;
    if (typeof current === 'boolean') return [!current];
    if (typeof current === 'number') return numbersNear(numbers, current);
    if (isList(current))
      return [
        ...lengths.map((length) => resized(current, length)),
        ...(isObject(current[0]) ? [] : [...texts, ...numbers].map((each) => [each])),
      ];
    if (typeof current !== 'string') return current === null ? operands : [];
    if (DATE.test(current))
      return datesNear(
        numbers,
        texts.filter((text) => DATE.test(text)),
      ).map((date) => date + current.slice(10));
    return [...texts, 'other', ...(numbers.length > 0 ? lengths.map((length) => 'x'.repeat(length)) : [])];
  };
  return distinct([...(operands.includes(null) ? [null] : []), ...like()]).filter(
    (value) => canonical(value) !== canonical(current),
  );
}
