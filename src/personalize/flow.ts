import { type Json, type JsonObject, own } from '../json.ts';
import type { Expression } from '../workflow/expression.ts';
import type { Branch, Section, Step, StepOf, Workflow } from '../workflow/tree.ts';
import { bindingsOf, stepsOf } from '../workflow/walk.ts';
import { type Estimate, estimate } from './estimate.ts';
import { type Fact, factKey, type Known, type Lookup } from './known.ts';
import { type Meeting, type State, slotAt, slotsOf, withSlot } from './state.ts';
import { certain, mergeReads, type Read, unknown, type Value } from './value.ts';
import { type Writes, writesOf } from './writes.ts';

/** A condition that the facts decide. Unless it is `safe` it may still fail, and so has to stay. */
export interface Verdict {
  readonly holds: boolean;
  readonly safe: boolean;
  readonly reads: readonly Read[];
}

/** What the analysis found. A step in a loop may be visited several times, and the last visit holds for every run. */
export interface Findings {
  readonly reached: Set<Section>;
  /** Steps after which the next one never runs. */
  readonly ends: Set<Step>;
  /** `Say` steps that cannot fail. */
  readonly safe: Set<Step>;
  readonly verdicts: Map<Branch, Verdict>;
  readonly emptyLoops: Map<Step, readonly Read[]>;
  /** Look-ups that have a fact. */
  readonly answered: Map<Step, Fact>;
  /** Look-ups that could be fetched now. */
  readonly wanted: Map<Step, Lookup & { readonly key: string; readonly held: boolean }>;
  /** `Run` steps that no write can precede, with those of their inputs that are known. */
  readonly entered: Map<StepOf<'run'>, { readonly inputs: JsonObject; readonly held: boolean }>;
}

/** The working memory of one analysis. */
export interface Flow {
  readonly known: Known;
  readonly facts: ReadonlyMap<string, Fact>;
  readonly failed: ReadonlySet<string>;
  readonly writes: Writes;
  /** The slot of each variable that a step binds. */
  readonly indexes: ReadonlyMap<string, number>;
  readonly findings: Findings;
  /** How often each loop has been found not to have settled. */
  readonly rounds: Map<Step, number>;
  readonly headings: Map<string, Meeting>;
  /** Where a failing step leads. */
  failure: Meeting;
  /** Where stopping, cancelling and handing off lead. */
  ending: Meeting;
  /** Where `Stop repeating` leads. */
  loopEnd: Meeting;
  /** The number of jumps and stops seen so far. */
  escapes: number;
  /** The reads that decided the enclosing branches. */
  because: readonly Read[];
}

/** Variables that the engine binds, and that are therefore never known. */
const ENGINE_BOUND: ReadonlySet<string> = new Set(['error', 'outcome']);

function given({ customerId, inputs }: Known, name: string): Json | undefined {
  return name === 'customer_id' ? customerId : inputs && own(inputs, name);
}

/** The variables that have a value before a workflow's first step. */
export function startingNames(workflow: Workflow, known: Known): Set<string> {
  return new Set(['customer_id', ...workflow.inputs, ...Object.keys(known.inputs ?? {})]);
}

const indexed = new WeakMap<Workflow, Map<string, number>>();

/** The slot of each variable that a workflow binds. It is analysed once for each wave of look-ups, so this is kept. */
function indexesIn(workflow: Workflow): Map<string, number> {
  let indexes = indexed.get(workflow);
  if (!indexes) {
    const names = [...new Set(stepsOf(workflow).flatMap(bindingsOf))].filter((name) => !ENGINE_BOUND.has(name));
    indexes = new Map(names.map((name, index) => [name, index]));
    indexed.set(workflow, indexes);
  }
  return indexes;
}

/** The memory for analysing a workflow, and the state before its first step. */
export function startFlow(workflow: Workflow, known: Known): { flow: Flow; start: State } {
  const indexes = indexesIn(workflow);
  const names = [...indexes.keys()];
  const starting = startingNames(workflow, known);
  const flow: Flow = {
    known,
    facts: new Map(known.facts?.map((fact) => [factKey(fact.tool, fact.args), fact])),
    failed: new Set(known.failed),
    writes: writesOf(known, (name) => indexes.has(name) || starting.has(name)),
    indexes,
    findings: {
      reached: new Set(),
      ends: new Set(),
      safe: new Set(),
      verdicts: new Map(),
      emptyLoops: new Map(),
      answered: new Map(),
      wanted: new Map(),
      entered: new Map(),
    },
    rounds: new Map(),
    headings: new Map(),
    failure: {},
    ending: {},
    loopEnd: {},
    escapes: 0,
    because: [],
  };
  const values = names.map((name) => (starting.has(name) ? initial(known, name) : certain(null)));
  return { flow, start: { slots: slotsOf(values), written: false, held: false } };
}

function initial(known: Known, name: string): Value {
  const value = ENGINE_BOUND.has(name) ? undefined : given(known, name);
  return value === undefined ? unknown() : certain(value);
}

/** What is sure of an expression in a state. */
export function estimateIn(flow: Flow, state: State, expression: Expression): Estimate {
  return estimate(expression.node, (name) => {
    const index = flow.indexes.get(name);
    return (index === undefined ? undefined : slotAt(state.slots, index)) ?? initial(flow.known, name);
  });
}

/** The state after binding a variable. The value inherits the reasons for being at this place at all. */
export function bind(flow: Flow, state: State, name: string | undefined, value: Value): State {
  const index = name === undefined ? undefined : flow.indexes.get(name);
  if (index === undefined) return state;
  const pending = value.pending || (state.held && value.known);
  const bound = value.known ? { ...value, pending, reads: mergeReads(value.reads, flow.because) } : value;
  if (slotAt(state.slots, index) === bound) return state;
  return { slots: withSlot(state.slots, index, bound), written: state.written, held: state.held };
}
