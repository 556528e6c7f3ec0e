import { isList, isObject, type Json } from '../json.ts';
import { type Node, partsOf, pathOf } from './expression/node.ts';
import { parseNode } from './expression/syntax.ts';
import type { Place } from './place.ts';

export { ExpressionError } from './expression/error.ts';

/** A parsed expression. It is plain data, and `at` is where its source starts. */
export interface Expression {
  readonly source: string;
  readonly node: Node;
  readonly at: Place;
}

/** The words that cannot name a variable. */
export const RESERVED: ReadonlySet<string> = new Set(
  `true false null in today as break const continue else for function if import let loop package namespace return var
  void while __proto__ prototype`.split(/\s+/),
);

/** Parses CEL syntax. Throws an `ExpressionError` for bad syntax, an unknown function or wrong arguments. */
export function parseExpression(source: string, at: Place): Expression {
  return { source, node: parseNode(source), at };
}

const read = new WeakMap<Node, readonly (readonly string[])[]>();

/** Each read of a variable, with the fields read from it: `a.b.c + size(d)` gives `[[a, b, c], [d]]`. */
export function pathsOf(expression: Expression): readonly (readonly string[])[] {
  const known = read.get(expression.node);
  if (known) return known;
  const paths: string[][] = [];
  read.set(expression.node, paths);
  const visit = (node: Node) => {
    const path = pathOf(node.kind === 'has' ? { ...node, kind: 'field' } : node);
    if (path) paths.push(path);
    else partsOf(node).forEach(visit);
  };
  visit(expression.node);
  return paths;
}

/** The workflow's variables that an expression reads, each once. */
export function variablesOf(expression: Expression): readonly string[] {
  return [...new Set(pathsOf(expression).flatMap((path) => path.slice(0, 1)))];
}

// Whatever Markdown, or the mending of pasted text, might alter. CEL has no escape for half a surrogate pair.
const UNSAFE = /["\\`]|(?<= ) |[^ -~\p{Ll}\p{Lu}\p{Lo}\p{Mn}\p{Mc}\p{Nd}\p{Sc}\p{Cs}]/gu;

function escaped(character: string): string {
  if (character === '"' || character === '\\') return `\\${character}`;
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`;
}

function sourceOf(value: Json): string {
  if (typeof value === 'string') return `"${value.replace(UNSAFE, escaped)}"`;
  if (isList(value)) return `[${value.map(sourceOf).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, item]) => `${sourceOf(key)}: ${sourceOf(item)}`);
  return `{${entries.join(', ')}}`;
}

/** The expression for a value. Its source is one line with no backtick or curly quote, so it is safe in a step. */
export function literal(value: Json, at: Place): Expression {
  return { source: sourceOf(value), node: { kind: 'value', offset: 0, value }, at };
}
