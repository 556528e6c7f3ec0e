import type { Json } from '../../json.ts';

/** An operator that evaluates both of its sides. */
export type Operator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | '+' | '-' | '*' | '/' | '%';

/** A function that takes values. */
export type FunctionName =
  | 'today'
  | 'now'
  | 'days_between'
  | 'hours_between'
  | 'size'
  | 'sum'
  | 'min'
  | 'max'
  | 'round'
  | 'join'
  | 'keys'
  | 'values'
  | 'sort'
  | 'reverse'
  | 'flatten'
  | 'distinct'
  | 'range'
  | 'contains'
  | 'startsWith'
  | 'endsWith'
  | 'split'
  | 'replace'
  | 'lower'
  | 'upper'
  | 'money'
  | 'date'
  | 'time';

/** A function that evaluates an expression for each element of a list. */
export type EachName = 'map' | 'filter' | 'exists' | 'all' | 'sortBy';

/**
 * A part of an expression. `offset` counts from 0 in the source; for a field it is where the field's name starts.
 * A `variable` is the workflow's, and a `local` is bound by an enclosing `each`.
 */
export type Node = { readonly offset: number } & (
  | { readonly kind: 'value'; readonly value: Json }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'local'; readonly name: string }
  | { readonly kind: 'field'; readonly of: Node; readonly name: string }
  | { readonly kind: 'has'; readonly of: Node; readonly name: string }
  | { readonly kind: 'index'; readonly of: Node; readonly index: Node }
  | { readonly kind: 'list'; readonly items: readonly Node[] }
  | { readonly kind: 'object'; readonly entries: readonly (readonly [Node, Node])[] }
  | { readonly kind: 'unary'; readonly operator: '!' | '-'; readonly of: Node }
  | { readonly kind: 'binary'; readonly operator: Operator; readonly left: Node; readonly right: Node }
  | { readonly kind: 'logical'; readonly operator: '&&' | '||'; readonly left: Node; readonly right: Node }
  | { readonly kind: 'choice'; readonly condition: Node; readonly yes: Node; readonly no: Node }
  | { readonly kind: 'call'; readonly name: FunctionName; readonly args: readonly Node[] }
  | { readonly kind: 'each'; readonly name: EachName; readonly of: Node; readonly local: string; readonly body: Node }
);

/** The node of one kind. */
export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** The nodes directly inside a node, in the order in which they are evaluated. */
export function partsOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'value':
    case 'variable':
    case 'local':
      return [];
    case 'field':
    case 'has':
    case 'unary':
      return [node.of];
    case 'index':
      return [node.of, node.index];
    case 'list':
      return node.items;
    case 'object':
      return node.entries.flat();
    case 'binary':
    case 'logical':
      return [node.left, node.right];
    case 'choice':
      return [node.condition, node.yes, node.no];
    case 'call':
      return node.args;
    case 'each':
      return [node.of, node.body];
  }
}

/** The variable and fields that a node such as `order.card.kind` names, if it is nothing more than that. */
export function pathOf(node: Node): string[] | undefined {
  if (node.kind === 'variable') return [node.name];
  if (node.kind !== 'field') return undefined;
  const path = pathOf(node.of);
  path?.push(node.name);
  return path;
}
