import { isList, isObject, type Json } from '../../json.ts';
import { apply } from './functions.ts';
import { sortBy } from './lists.ts';
import type { Node, NodeOf } from './node.ts';
import {
  bounded,
  type Evaluation,
  listOf,
  mismatch,
  numberOf,
  type Operand,
  objectOf,
  spend,
  truthOf,
} from './operands.ts';
import { keyOf, operate, valueAt } from './operators.ts';

function operand(node: Node, evaluation: Evaluation): Operand {
  return { node, value: interpret(node, evaluation) };
}

function element(of: Operand, index: Operand): Json {
  if (of.value === null) return null;
  if (isObject(of.value)) return valueAt(of.value, keyOf(index, '`[]`')) ?? null;
  if (!isList(of.value)) throw mismatch(of, '`[]`', 'a list or an object');
  const position = numberOf(index, '`[]`');
  if (!Number.isInteger(position)) throw mismatch(index, '`[]`', 'a number with no fraction');
  return of.value[position] ?? null;
}

function each(node: NodeOf<'each'>, evaluation: Evaluation): Json {
  const user = `\`${node.name}\``;
  const of = operand(node.of, evaluation);
  const items = isObject(of.value) ? Object.keys(of.value) : listOf(of, user);
  if (items !== of.value) spend(evaluation, items.length, node);
  const outer = evaluation.locals.get(node.local) ?? null;
  const body = (item: Json) => {
    evaluation.locals.set(node.local, item);
    const value = interpret(node.body, evaluation);
    evaluation.locals.set(node.local, outer);
    return value;
  };
  if (node.name === 'map') return bounded(items.map(body), evaluation, node);
  if (node.name === 'sortBy')
    return sortBy(items, (item) => ({ node: node.body, value: body(item) }), user, evaluation);
  const passes = (item: Json) => truthOf({ node: node.body, value: body(item) }, user);
  if (node.name === 'filter') return items.filter(passes);
  return node.name === 'exists' ? items.some(passes) : items.every(passes);
}

/** The value of a node. Only own properties are read, so nothing leads to a prototype or to the host. */
export function interpret(node: Node, evaluation: Evaluation): Json {
  spend(evaluation, 1, node);
  switch (node.kind) {
    case 'value':
      return node.value;
    case 'variable':
      return evaluation.variable(node.name);
    case 'local':
      return evaluation.locals.get(node.name) ?? null;
    case 'field': {
      const of = operand(node.of, evaluation);
      return of.value === null ? null : (valueAt(objectOf(of, `\`.${node.name}\``), node.name) ?? null);
    }
    case 'has': {
      const of = interpret(node.of, evaluation);
      return isObject(of) && valueAt(of, node.name) !== undefined;
    }
    case 'index':
      return element(operand(node.of, evaluation), operand(node.index, evaluation));
    case 'list': {
      const items = node.items.map((item) => interpret(item, evaluation));
      return bounded(items, evaluation, node);
    }
    case 'object': {
      const entries = node.entries.map(
        ([key, item]) => [keyOf(operand(key, evaluation), 'A key'), interpret(item, evaluation)] as const,
      );
      return bounded(Object.fromEntries(entries), evaluation, node);
    }
    case 'unary': {
      const of = operand(node.of, evaluation);
      return node.operator === '!' ? !truthOf(of, '`!`') : 0 - numberOf(of, '`-`');
    }
    case 'binary':
      return operate(node.operator, operand(node.left, evaluation), operand(node.right, evaluation), evaluation, node);
    case 'logical': {
      const user = `\`${node.operator}\``;
      const left = truthOf(operand(node.left, evaluation), user);
      return left === (node.operator === '||') ? left : truthOf(operand(node.right, evaluation), user);
    }
    case 'choice':
      return interpret(truthOf(operand(node.condition, evaluation), '`?`') ? node.yes : node.no, evaluation);
    case 'call': {
      const args = node.args.map((arg) => operand(arg, evaluation));
      return apply(node, args, evaluation);
    }
    case 'each':
      return each(node, evaluation);
  }
}
