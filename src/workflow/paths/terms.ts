import type { Json } from '../../json.ts';
import { ExpressionError } from '../expression/error.ts';
import { interpret } from '../expression/interpret.ts';
import { type Node, partsOf } from '../expression/node.ts';
import type { Step } from '../tree.ts';

/** Where a value that `check` cannot know comes from: an answer, a result or an input. */
export interface Origin {
  readonly name: string;
  readonly step?: Step;
}

/** What `check` knows of a value. Two terms with one `id` are the same value. */
export type Term = { readonly id: number; readonly origins: ReadonlySet<Origin> } & (
  | { readonly kind: 'constant'; readonly value: Json }
  | { readonly kind: 'unknown' }
  | { readonly kind: 'not'; readonly of: Term; readonly size: number }
  | { readonly kind: 'and'; readonly left: Term; readonly right: Term; readonly size: number }
);

/** The terms that are known to be true or false on a path, by id. */
export type Facts = ReadonlyMap<number, boolean>;

/** Beyond this many `!` and `&&`, a condition is not looked into. `Set` can double their number at each step. */
const MAX_LOGIC = 200;

const sizeOf = (term: Term) => ('size' in term ? term.size : 1);

/** The origins of all these terms. */
export function originsIn(terms: readonly Term[]): Set<Origin> {
  return new Set(terms.flatMap(({ origins }) => [...origins]));
}

/** Whether a condition holds, if the facts settle it. One that is neither true nor false `fails` its step. */
export function decide(term: Term, facts: Facts): boolean | 'fails' | undefined {
  if (term.kind === 'constant') return typeof term.value === 'boolean' ? term.value : 'fails';
  if (term.kind === 'unknown' || facts.has(term.id)) return facts.get(term.id);
  if (term.kind === 'not') {
    const inner = decide(term.of, facts);
    return typeof inner === 'boolean' ? !inner : inner;
  }
  const [left, right] = [decide(term.left, facts), decide(term.right, facts)];
  if (left !== undefined) return left === true ? right : left;
  // Where the right side fails, only the paths on which the left is false go on.
  return right === false || right === 'fails' ? false : undefined;
}

/** The facts, with what follows from a condition being true or false. */
export function assume(term: Term, holds: boolean, facts: Facts): Facts {
  if (term.kind === 'constant') return facts;
  if (term.kind === 'not') return assume(term.of, !holds, facts);
  if (term.kind === 'and' && holds) return assume(term.right, true, assume(term.left, true, facts));
  if (term.kind === 'and' && decide(term.left, facts) === true) return assume(term.right, false, facts);
  if (term.kind === 'and' && decide(term.right, facts) === true) return assume(term.left, false, facts);
  return new Map(facts).set(term.id, holds);
}

/** A node's value, if it needs only constants. */
function fold(node: Node, lookUp: (name: string) => Term): Json | undefined {
  const unknown = (): never => {
    throw new ExpressionError('This is known only in a conversation.', node.offset);
  };
  const variable = (name: string) => {
    const term = lookUp(name);
    return term.kind === 'constant' ? term.value : unknown();
  };
  try {
    return interpret(node, { variable, setting: unknown, locals: new Map(), work: 0 });
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** Makes terms, and gives those that are built alike the same id. */
export class Terms {
  readonly #ids = new Map<string, number>();

  #id(key: string): number {
    const id = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, id);
    return id;
  }

  constant(value: Json, origins: ReadonlySet<Origin> = new Set()): Term {
    return { kind: 'constant', id: this.#id(`=${JSON.stringify(value)}`), value, origins };
  }

  /** A value that is like no other. */
  fresh(origins: ReadonlySet<Origin>): Term {
    return { kind: 'unknown', id: this.#id(`#${this.#ids.size}`), origins };
  }

  /** The unknown result of an operation, which is the same whenever its operands are. */
  result(operation: string, operands: readonly Term[]): Term {
    const id = this.#id(`${operation}(${operands.map((each) => each.id)})`);
    return { kind: 'unknown', id, origins: originsIn(operands) };
  }

  #not(of: Term): Term {
    const plain = this.result('!', [of]);
    return sizeOf(of) > MAX_LOGIC ? plain : { ...plain, kind: 'not', of, size: sizeOf(of) + 1 };
  }

  #and(left: Term, right: Term): Term {
    const [plain, size] = [this.result('&&', [left, right]), sizeOf(left) + sizeOf(right) + 1];
    return size > MAX_LOGIC ? plain : { ...plain, kind: 'and', left, right, size };
  }

  /** Comparisons are put in terms of `<` and `==`, so that `a <= 5` is known to be the opposite of `a > 5`. */
  #binary(operator: string, left: Term, right: Term): Term {
    if (operator === '&&') return this.#and(left, right);
    if (operator === '||') return this.#not(this.#and(this.#not(left), this.#not(right)));
    if (operator === '>') return this.result('<', [right, left]);
    if (operator === '>=') return this.#not(this.result('<', [left, right]));
    if (operator === '<=') return this.#not(this.result('<', [right, left]));
    if (operator === '!=') return this.#not(this.#binary('==', left, right));
    return this.result(operator, operator === '==' && right.id < left.id ? [right, left] : [left, right]);
  }

  /** The term for an expression's node, on a path with these variables and facts. */
  of(node: Node, lookUp: (name: string) => Term, facts: Facts): Term {
    if (node.kind === 'variable') return lookUp(node.name);
    const parts = partsOf(node).map((part) => this.of(part, lookUp, facts));
    const value =
      node.kind !== 'local' && parts.every(({ kind }) => kind === 'constant') ? fold(node, lookUp) : undefined;
    if (value !== undefined) return this.constant(value, originsIn(parts));
    const [first, second, third] = parts;
    if (node.kind === 'unary' && node.operator === '!' && first) return this.#not(first);
    if ((node.kind === 'binary' || node.kind === 'logical') && first && second)
      return this.#binary(node.operator, first, second);
    if (node.kind === 'choice' && first && second && third) {
      const holds = decide(first, facts);
      if (typeof holds === 'boolean') return { ...(holds ? second : third), origins: originsIn(parts) };
    }
    return this.result(`${node.kind} ${'name' in node ? node.name : ''}`, parts);
  }
}
