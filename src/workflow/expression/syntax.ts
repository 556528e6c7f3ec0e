import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import type { Json } from '../../json.ts';
import { suggest } from '../../suggest.ts';
import { ExpressionError } from './error.ts';
import { MAX_DEPTH, MAX_EXPRESSION_LENGTH } from './limits.ts';
import type { EachName, FunctionName, Node } from './node.ts';

type Form = readonly [least: number, most: number, example: string];

const FORMS: Readonly<Record<FunctionName | EachName | 'has', Form>> = {
  today: [0, 0, 'today'],
  now: [0, 0, 'now()'],
  days_between: [2, 2, 'days_between(order.delivered, today)'],
  hours_between: [2, 2, 'hours_between(order.placed, now())'],
  size: [1, 1, 'size(orders)'],
  sum: [1, 1, 'sum(amounts)'],
  min: [1, Number.POSITIVE_INFINITY, 'min(amount, balance)'],
  max: [1, Number.POSITIVE_INFINITY, 'max(amount, balance)'],
  round: [1, 2, 'round(amount, 2)'],
  join: [1, 2, 'join(names, ", ")'],
  keys: [1, 1, 'keys(fees)'],
  values: [1, 1, 'values(fees)'],
  sort: [1, 1, 'sort(amounts)'],
  reverse: [1, 1, 'reverse(orders)'],
  flatten: [1, 1, 'flatten(orders.map(o, o.items))'],
  distinct: [1, 1, 'distinct(names)'],
  range: [1, 1, 'range(count)'],
  contains: [2, 2, 'note.contains("urgent")'],
  startsWith: [2, 2, 'flight.startsWith("BA")'],
  endsWith: [2, 2, 'email.endsWith(".org")'],
  split: [2, 2, 'name.split(" ")'],
  replace: [3, 3, 'status.replace("_", " ")'],
  lower: [1, 1, 'lower(email)'],
  upper: [1, 1, 'upper(reference)'],
  money: [1, 2, 'money(amount, "EUR")'],
  date: [1, 1, 'date(order.delivered)'],
  time: [1, 1, 'time(flight.departs)'],
  map: [3, 4, 'orders.map(o, o.total)'],
  filter: [3, 3, 'orders.filter(o, o.total > 100)'],
  exists: [3, 3, 'orders.exists(o, o.total > 100)'],
  all: [3, 3, 'orders.all(o, o.total > 100)'],
  sortBy: [3, 3, 'orders.sortBy(o, o.total)'],
  has: [1, 1, 'has(order.discount)'],
};

/** Every function that an expression may call. */
export const FUNCTION_NAMES: readonly string[] = Object.keys(FORMS);

const HABITS = new Map([
  ['len', 'size'],
  ['length', 'size'],
  ['count', 'size'],
  ['includes', 'contains'],
  ['some', 'exists'],
  ['any', 'exists'],
  ['every', 'all'],
  ['unique', 'distinct'],
  ['flat', 'flatten'],
  ['lowerAscii', 'lower'],
  ['toLowerCase', 'lower'],
  ['upperAscii', 'upper'],
  ['toUpperCase', 'upper'],
]);

const TOO_DEEP = `This expression nests more than ${MAX_DEPTH} levels deep. Split it with \`Set\`.`;

function isFunction(name: string): name is keyof typeof FORMS {
  return Object.hasOwn(FORMS, name);
}

function misused(name: keyof typeof FORMS, offset: number): ExpressionError {
  return new ExpressionError(
    `\`${name}\` does not take these arguments. Write it as in \`${FORMS[name][2]}\`.`,
    offset,
  );
}

function constant({ args, start }: Extract<ASTNode, { op: 'value' }>): Json {
  if (args === null || typeof args === 'string' || typeof args === 'boolean') return args;
  if (args instanceof Uint8Array) throw new ExpressionError('Bytes are not supported. Remove the `b`.', start);
  const value = Number(args.valueOf());
  if (!Number.isFinite(value)) throw new ExpressionError('This number is too large. Write it as text.', start);
  return value;
}

function call(name: string, args: readonly ASTNode[], offset: number, locals: readonly string[], depth: number): Node {
  if (!isFunction(name)) {
    const remedy = suggest(HABITS.get(name) ?? name, Object.keys(FORMS));
    throw new ExpressionError(`There is no function \`${name}\`. ${remedy}`, offset);
  }
  const [least, most] = FORMS[name];
  if (args.length < least || args.length > most) throw misused(name, offset);
  const [first, second, third, fourth] = args;
  if (name === 'has') {
    const field = first && convert(first, locals, depth);
    if (field?.kind !== 'field') throw misused(name, offset);
    return { ...field, kind: 'has' };
  }
  if (name !== 'map' && name !== 'filter' && name !== 'exists' && name !== 'all' && name !== 'sortBy') {
    return { kind: 'call', offset, name, args: args.map((arg) => convert(arg, locals, depth + 1)) };
  }
  if (!first || second?.op !== 'id' || !third) throw misused(name, offset);
  const local = second.args;
  const body = (ast: ASTNode) => convert(ast, [...locals, local], depth + 1);
  const of = convert(first, locals, depth + 1);
  const each = { kind: 'each', offset, name, of, local, body: body(third) } as const;
  return fourth ? { ...each, of: { ...each, name: 'filter' }, body: body(fourth) } : each;
}

function list(items: readonly Node[], offset: number): Node {
  return items.every((item) => item.kind === 'value')
    ? { kind: 'value', offset, value: items.map((item) => item.value) }
    : { kind: 'list', offset, items };
}

function object(entries: readonly (readonly [Node, Node])[], offset: number): Node {
  const constants: [string, Json][] = [];
  for (const [key, item] of entries) {
    if (key.kind !== 'value' || typeof key.value !== 'string' || item.kind !== 'value') {
      return { kind: 'object', offset, entries };
    }
    constants.push([key.value, item.value]);
  }
  return { kind: 'value', offset, value: Object.fromEntries(constants) };
}

function convert(ast: ASTNode, locals: readonly string[], depth: number): Node {
  const offset = ast.pos;
  if (depth > MAX_DEPTH) throw new ExpressionError(TOO_DEEP, offset);
  const part = (inner: ASTNode) => convert(inner, locals, depth + 1);
  switch (ast.op) {
    case 'value':
      return { kind: 'value', offset, value: constant(ast) };
    case 'id':
      if (locals.includes(ast.args)) return { kind: 'local', offset, name: ast.args };
      if (ast.args === 'today') return { kind: 'call', offset, name: 'today', args: [] };
      return { kind: 'variable', offset, name: ast.args };
    case '.':
    case '.?':
      return { kind: 'field', offset, of: part(ast.args[0]), name: ast.args[1] };
    case '[]':
    case '[?]': {
      const [of, index] = [part(ast.args[0]), part(ast.args[1])];
      return index.kind === 'value' && typeof index.value === 'string'
        ? { kind: 'field', offset: index.offset, of, name: index.value }
        : { kind: 'index', offset, of, index };
    }
    case 'list':
      return list(ast.args.map(part), offset);
    case 'map':
      return object(
        ast.args.map(([key, item]) => [part(key), part(item)]),
        offset,
      );
    case '!_':
      return { kind: 'unary', offset, operator: '!', of: part(ast.args) };
    case '-_': {
      const of = convert(ast.args, locals, ast.args.op === 'value' ? depth : depth + 1);
      if (of.kind === 'value' && typeof of.value === 'number') return { kind: 'value', offset, value: 0 - of.value };
      return { kind: 'unary', offset, operator: '-', of };
    }
    case '&&':
    case '||':
      return { kind: 'logical', offset, operator: ast.op, left: part(ast.args[0]), right: part(ast.args[1]) };
    case '?:':
      return { kind: 'choice', offset, condition: part(ast.args[0]), yes: part(ast.args[1]), no: part(ast.args[2]) };
    case 'call':
      return call(ast.args[0], ast.args[1], offset, locals, depth);
    case 'rcall': {
      const [name, receiver, args] = ast.args;
      return call(name, [receiver, ...args], ast.input.indexOf(name, receiver.end), locals, depth);
    }
    default:
      return { kind: 'binary', offset, operator: ast.op, left: part(ast.args[0]), right: part(ast.args[1]) };
  }
}

const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^=/, 'Compare with `==`, `!=`, `<=` or `>=`.'],
  [/^(and\b|&)/i, 'Write "and" as `&&`.'],
  [/^(or\b|\|)/i, 'Write "or" as `||`.'],
  [/^(is|not)\b/i, 'Compare with `==` or `!=`, and negate with `!`.'],
  [/^[‘’“”]/, 'Use straight quotes around text.'],
  [/^\p{Sc}/u, 'Write an amount as a bare number.'],
];

function explain(error: ParseError, source: string): ExpressionError {
  const offset = Math.min(error.range?.start ?? 0, source.length);
  const rest = source.slice(offset);
  const word = /^(\w{1,40}|.)/su.exec(rest)?.[0];
  const fault = (message: string) => new ExpressionError(message, offset);
  if (error.code === 'limit_exceeded') return fault(TOO_DEEP);
  if (error.code === 'reserved_identifier') return fault(`\`${word}\` is a reserved word. Choose another name.`);
  if (error.code === 'invalid_macro_argument') return fault('A name must come first, as in `orders.map(o, o.total)`.');
  if (/^(unterminated|newline)/.test(error.code)) return fault('This text is never closed. Add its closing quote.');
  if (!/^(un)?expected/.test(error.code)) return fault(`${error.summary}. Correct it.`);
  if (word === undefined) return fault('The expression ends too soon. Add the missing value or closing bracket.');
  const slip = SLIPS.find(([pattern]) => pattern.test(rest))?.[1];
  const remedy = /\bnot\s+$/i.test(source.slice(Math.max(0, offset - 10), offset)) ? 'Write "not" as `!`.' : slip;
  return fault(`\`${word}\` is not expected here. ${remedy ?? 'Look for a missing operator, quote or bracket.'}`);
}

let parser: Environment | undefined;

/** Parses CEL into a node. Lists and objects of constants become one `value`. */
export function parseNode(source: string): Node {
  if (source.length > MAX_EXPRESSION_LENGTH) {
    throw new ExpressionError(`This expression is over ${MAX_EXPRESSION_LENGTH} characters long. Shorten it.`, 0);
  }
  if (source.trim() === '') throw new ExpressionError('The expression is empty. Write a name or a value.', 0);
  const many = MAX_EXPRESSION_LENGTH;
  parser ??= new Environment({
    limits: {
      maxDepth: MAX_DEPTH,
      maxAstNodes: many,
      maxListElements: many,
      maxMapEntries: many,
      maxCallArguments: many,
    },
  });
  try {
    return convert(parser.parse(source).ast, [], 1);
  } catch (error) {
    if (error instanceof ParseError) throw explain(error, source);
    // The parser's depth limit does not count a run of `!` or `-`, which overflows the stack instead.
    throw error instanceof RangeError ? new ExpressionError(TOO_DEEP, 0) : error;
  }
}
