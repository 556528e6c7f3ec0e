import type { Json } from '../json.ts';
import type { Fact } from './known.ts';

/** A part of a fact, by the fields that lead to it. */
export interface Read {
  readonly fact: Fact;
  readonly path: readonly string[];
  readonly value: Json;
}

/** What is sure of a value. A `plain` one holds no secret, so testing it for equality cannot fail. */
export type Kind = 'number' | 'boolean' | 'plain' | 'any';

/** What a variable or expression holds at one place, on every path that leads there. */
export type Value = {
  /** Whether look-ups that are still to be fetched may settle it. */
  readonly pending: boolean;
} & (
  | {
      readonly known: true;
      readonly value: Json;
      /** The parts of facts that it was worked out from. */
      readonly reads: readonly Read[];
      /** Set when it is itself a part of a fact. */
      readonly origin?: Read;
    }
  | { readonly known: false; readonly kind: Kind }
);

/** The most reads kept as the reason for one value, so that a long chain of `Set` steps stays linear. */
const MAX_READS = 24;

const unknowns = (pending: boolean): Readonly<Record<Kind, Value>> => ({
  number: { known: false, kind: 'number', pending },
  boolean: { known: false, kind: 'boolean', pending },
  plain: { known: false, kind: 'plain', pending },
  any: { known: false, kind: 'any', pending },
});
const [SETTLED, PENDING] = [unknowns(false), unknowns(true)];

/** A value that is not known. Equal ones are one object, so that states which hold them are quick to compare. */
export function unknown(kind: Kind = 'any', pending = false): Value {
  return (pending ? PENDING : SETTLED)[kind];
}

/** A value that is known. */
export function certain(value: Json, reads: readonly Read[] = [], pending = false): Value {
  return { known: true, value, reads, pending };
}

/** The value at a place in a fact. */
export function partOfFact(origin: Read): Value {
  return { known: true, value: origin.value, reads: [origin], origin, pending: false };
}

/** The reads behind a value. */
export function readsOf(value: Value): readonly Read[] {
  return value.known ? value.reads : [];
}

/** Two lists of reads as one, without repeats. */
export function mergeReads(a: readonly Read[], b: readonly Read[]): readonly Read[] {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const same = (x: Read, y: Read) =>
    x.fact === y.fact && x.path.length === y.path.length && x.path.every((name, index) => name === y.path[index]);
  return [...a, ...b.filter((read) => !a.some((other) => same(read, other)))].slice(0, MAX_READS);
}

/** The kind of a value, known or not. */
export function kindOf(value: Value): Kind {
  if (!value.known) return value.kind;
  if (typeof value.value === 'number') return 'number';
  if (typeof value.value === 'boolean') return 'boolean';
  return (typeof value.value === 'string' ? value.value : JSON.stringify(value.value)).includes('⟦') ? 'any' : 'plain';
}

// Not `sameJson`: the order of an object's keys shows when it is said.
function identical(a: Json, b: Json): boolean {
  return a === b || (typeof a === 'object' && typeof b === 'object' && JSON.stringify(a) === JSON.stringify(b));
}

/** What holds for both values. It is `a` itself whenever `b` adds no doubt, which is how a loop is seen to settle. */
export function join(a: Value, b: Value): Value {
  if (a === b || (a.known && b.known && identical(a.value, b.value))) return a;
  const first = kindOf(a);
  // Finding the kind of a record means writing it out.
  const second = first === 'any' ? first : kindOf(b);
  const kind = first === second ? first : first === 'any' || second === 'any' ? 'any' : 'plain';
  const pending = a.pending || b.pending;
  return !a.known && a.kind === kind && a.pending === pending ? a : unknown(kind, pending);
}
