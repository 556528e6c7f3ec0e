import { isObject, type Json, own } from '../json.ts';
import { interpret } from '../workflow/expression/interpret.ts';
import { type Node, type NodeOf, partsOf, pathOf } from '../workflow/expression/node.ts';
import type { Evaluation } from '../workflow/expression/operands.ts';
import { operate } from '../workflow/expression/operators.ts';
import { ExpressionError } from '../workflow/expression.ts';
import { certain, join, type Kind, kindOf, mergeReads, partOfFact, readsOf, unknown, type Value } from './value.ts';

/** What an expression gives if it does not fail, and whether it surely does not. */
export interface Estimate {
  readonly value: Value;
  readonly safe: boolean;
}

interface Estimation extends Evaluation {
  readonly lookUp: (name: string) => Value;
}

/** Stops the evaluator when it needs something that is not known. It is made once, because stacks are costly. */
const NOT_KNOWN = new ExpressionError('Not known before the conversation.', 0);

function attempt(compute: () => Json): Json | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** An unknown value that needs all of its operands: it is pending if only pending ones are missing. */
function derived(kind: Kind, operands: readonly Value[]): Value {
  const pending = operands.some((each) => each.pending) && operands.every((each) => each.known || each.pending);
  return unknown(kind, pending);
}

function computed(value: Json, operands: readonly Value[]): Value {
  const pending = operands.some((each) => each.pending);
  return certain(value, operands.map(readsOf).reduce(mergeReads, []), pending);
}

/** The truth that a value is known to have. */
export function knownTruth(value: Value): boolean | undefined {
  return value.known && typeof value.value === 'boolean' ? value.value : undefined;
}

/** Whether an expression surely gives true or false. */
export function isSafeCondition({ value, safe }: Estimate): boolean {
  return safe && kindOf(value) === 'boolean';
}

function field(node: NodeOf<'field'>, estimation: Estimation): Estimate {
  const of = visit(node.of, estimation);
  if (!of.value.known) return { value: unknown('any', of.value.pending), safe: false };
  const { value: whole, origin } = of.value;
  if (whole === null) return of;
  if (!isObject(whole)) return { value: unknown(), safe: false };
  const value = own(whole, node.name) ?? null;
  if (!origin) return { value: computed(value, [of.value]), safe: of.safe };
  return { value: partOfFact({ fact: origin.fact, path: [...origin.path, node.name], value }), safe: of.safe };
}

function logical(node: NodeOf<'logical'>, estimation: Estimation): Estimate {
  const decisive = node.operator === '||';
  const left = visit(node.left, estimation);
  if (knownTruth(left.value) === decisive) return left;
  if (left.value.known && knownTruth(left.value) === undefined) return { value: unknown(), safe: false };
  const right = visit(node.right, estimation);
  const safe = isSafeCondition(left) && isSafeCondition(right);
  const truth = knownTruth(right.value);
  if (truth === decisive || (truth !== undefined && left.value.known)) {
    return { value: computed(truth, [left.value, right.value]), safe };
  }
  return { value: unknown('boolean', left.value.pending || right.value.pending), safe };
}

function choice(node: NodeOf<'choice'>, estimation: Estimation): Estimate {
  const condition = visit(node.condition, estimation);
  const truth = knownTruth(condition.value);
  if (truth !== undefined) {
    const { value, safe } = visit(truth ? node.yes : node.no, estimation);
    return {
      value: value.known ? computed(value.value, [condition.value, value]) : value,
      safe: safe && condition.safe,
    };
  }
  const [yes, no] = [visit(node.yes, estimation), visit(node.no, estimation)];
  const value = join(yes.value, no.value);
  return {
    value: { ...value, pending: value.pending || condition.value.pending },
    safe: isSafeCondition(condition) && yes.safe && no.safe,
  };
}

function binary(node: NodeOf<'binary'>, estimation: Estimation): Estimate {
  const [left, right] = [visit(node.left, estimation), visit(node.right, estimation)];
  const [a, b, safe] = [left.value, right.value, left.safe && right.safe];
  if (a.known && b.known) {
    const [x, y] = [
      { node: node.left, value: a.value },
      { node: node.right, value: b.value },
    ];
    const value = attempt(() => operate(node.operator, x, y, estimation, node));
    return value === undefined ? { value: unknown(), safe: false } : { value: computed(value, [a, b]), safe };
  }
  const numbers = kindOf(a) === 'number' && kindOf(b) === 'number';
  const result = (kind: Kind, cannotFail: boolean) => ({ value: derived(kind, [a, b]), safe: safe && cannotFail });
  switch (node.operator) {
    case '==':
    case '!=': {
      const withNull = [a, b].some((each) => each.known && each.value === null);
      return result('boolean', withNull || (kindOf(a) !== 'any' && kindOf(b) !== 'any'));
    }
    case '<':
    case '<=':
    case '>':
    case '>=':
      return result('boolean', numbers);
    case 'in':
      return result('boolean', kindOf(a) !== 'any' && b.known && Array.isArray(b.value) && kindOf(b) !== 'any');
    default:
      return result(numbers || node.operator !== '+' ? 'number' : 'any', false);
  }
}

function unary(node: NodeOf<'unary'>, estimation: Estimation): Estimate {
  const { value, safe } = visit(node.of, estimation);
  const kind = node.operator === '!' ? 'boolean' : 'number';
  if (kindOf(value) !== kind) return { value: derived(kind, [value]), safe: false };
  if (!value.known) return { value, safe };
  return { value: computed(typeof value.value === 'number' ? 0 - value.value : !value.value, [value]), safe };
}

function inputsOf(node: Node, estimation: Estimation): Value[] {
  if (node.kind === 'call' && ['today', 'now', 'money', 'date', 'time'].includes(node.name)) return [unknown()];
  const read: Node = node.kind === 'has' ? { ...node, kind: 'field' } : node;
  if (pathOf(read)) return [visit(read, estimation).value];
  return partsOf(node).flatMap((part) => inputsOf(part, estimation));
}

function money({ args }: NodeOf<'call'>, estimation: Estimation): Estimate {
  const [amount, currency] = args.map((arg) => visit(arg, estimation));
  const isCode = ({ value }: Estimate) => value.known && typeof value.value === 'string' && value.value.length === 3;
  const safe = amount?.safe && kindOf(amount.value) === 'number' && (!currency || (currency.safe && isCode(currency)));
  return { value: unknown('plain'), safe: safe === true };
}

/** A node with no rule of its own is known if the real evaluator gets through it on what is known. */
function whole(node: Node, estimation: Estimation): Estimate {
  const inputs = inputsOf(node, estimation);
  const value = attempt(() => interpret(node, estimation));
  return value === undefined
    ? { value: derived('any', inputs), safe: false }
    : { value: computed(value, inputs), safe: true };
}

function visit(node: Node, estimation: Estimation): Estimate {
  switch (node.kind) {
    case 'value':
      return { value: certain(node.value), safe: true };
    case 'variable':
      return { value: estimation.lookUp(node.name), safe: true };
    case 'field':
      return field(node, estimation);
    case 'logical':
      return logical(node, estimation);
    case 'choice':
      return choice(node, estimation);
    case 'binary':
      return binary(node, estimation);
    case 'unary':
      return unary(node, estimation);
    case 'call':
      if (node.name === 'today' || node.name === 'now') return { value: unknown('plain'), safe: true };
      return node.name === 'money' ? money(node, estimation) : whole(node, estimation);
    default:
      return whole(node, estimation);
  }
}

/** Evaluates as far as what is known allows. An expression that would fail is unknown, so that it is left as it is. */
export function estimate(node: Node, lookUp: (name: string) => Value): Estimate {
  return visit(node, {
    lookUp,
    variable(name) {
      const value = lookUp(name);
      if (!value.known) throw NOT_KNOWN;
      return value.value;
    },
    setting() {
      throw NOT_KNOWN;
    },
    locals: new Map(),
    work: 0,
  });
}
