import { canonical, isList, isObject, type Json, own } from '../../json.ts';
import { RESERVED } from '../../workflow/expression.ts';
import { customerOf, groupBy, type RecordedCall, type Run } from '../run.ts';
import type { Sources } from '../sources.ts';

/** The values inside a variable, by the expression that reads each. */
export type Facts = ReadonlyMap<string, Json>;

/** A run, as far as the steps that have been learned so far have followed it. */
export interface Trace {
  readonly run: Run;
  readonly customer: string;
  /** How many runs of the task its customer has. */
  readonly runs: number;
  /** How much it counts as evidence: less for a customer with many runs, and less after each slip. */
  weight: number;
  /** The calls that no step has matched yet. */
  rest: RecordedCall[];
  /** Calls that a step has already passed over once. */
  readonly passed: Set<RecordedCall>;
  /** A variable whose value the run does not show, as when a call was left out, is here as `undefined`. */
  readonly variables: Map<string, Facts | undefined>;
  /** What the customer's other runs got from the look-ups that this one lacks, by tool. */
  readonly borrowed: ReadonlyMap<string, Json>;
  /** It has gone on without such a look-up, as an agent does that was handed the facts. */
  isBriefed?: boolean;
}

const MAX_DEPTH = 4;
const MAX_FACTS = 200;

/** Whether a word can stand in an expression as it is. */
export function isName(word: string): boolean {
  return /^[A-Za-z_]\w*$/.test(word) && !RESERVED.has(word);
}

/** A value as an expression that is safe inside backticks. */
export function sourceOf(value: Json): string {
  if (isList(value)) return `[${value.map(sourceOf).join(', ')}]`;
  const hex = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[`“”„«»‘’\u2028\u2029]/g, hex);
}

/** The expression for one field of another. */
export function fieldOf(source: string, key: string): string {
  return isName(key) ? `${source}.${key}` : `${source}[${sourceOf(key)}]`;
}

/** A variable's value and those within it, outermost first. Of a list, only the first element is entered. */
export function factsOf(name: string, whole: Json): Facts {
  const facts = new Map<string, Json>();
  const queue: [string, Json, number][] = [[name, whole, 0]];
  for (const [source, value, depth] of queue) {
    if (facts.set(source, value).size >= MAX_FACTS) break;
    if (depth >= MAX_DEPTH) continue;
    if (isList(value) && value[0] !== undefined) queue.push([`${source}[0]`, value[0], depth + 1]);
    if (!isObject(value)) continue;
    for (const [key, item] of Object.entries(value).slice(0, MAX_FACTS))
      queue.push([fieldOf(source, key), item, depth + 1]);
  }
  return facts;
}

/** Binds a variable. `undefined` says that the run does not show its value. */
export function bind(trace: Trace, name: string, value: Json | undefined): void {
  trace.variables.set(name, value === undefined ? undefined : factsOf(name, value));
}

/** The results that one customer got alike in several runs, from tools that are given nothing but their id. */
function steadyResults(runs: readonly Run[], { tools }: Pick<Sources, 'tools'>): Map<string, Json> {
  const lookUps = runs.flatMap(({ calls, customerId }) =>
    calls.filter(
      ({ tool, args }) =>
        own(tools, tool)?.effect !== 'write' &&
        Object.values(args).every((value) => String(value) === String(customerId)),
    ),
  );
  const steady = [...groupBy(lookUps, ({ tool }) => tool)].filter(
    ([, calls]) => calls.length > 1 && new Set(calls.map(({ result }) => canonical(result))).size === 1,
  );
  return new Map(steady.map(([tool, calls]) => [tool, calls[0]?.result ?? null]));
}

/** The runs at their start. */
export function tracesOf(runs: readonly Run[], sources: Pick<Sources, 'tools'>): Trace[] {
  const byCustomer = groupBy(runs, customerOf);
  const steady = new Map([...byCustomer].map(([customer, theirs]) => [customer, [...steadyResults(theirs, sources)]]));
  return runs.map((run) => ({
    run,
    customer: customerOf(run),
    runs: byCustomer.get(customerOf(run))?.length ?? 1,
    weight: 1 / Math.cbrt(byCustomer.get(customerOf(run))?.length ?? 1),
    borrowed: new Map(steady.get(customerOf(run))?.filter(([tool]) => !run.calls.some((call) => call.tool === tool))),
    rest: [...run.calls],
    passed: new Set(),
    variables: new Map(),
  }));
}

/** The total weight of the traces that pass a test. */
export function weightOf(traces: readonly Trace[], test: (trace: Trace, at: number) => unknown = () => true): number {
  return traces.reduce((sum, trace, at) => (test(trace, at) ? sum + trace.weight : sum), 0);
}

/** The share of the traces' weight that passes a test. */
export function rateOf(traces: readonly Trace[], test: (trace: Trace, at: number) => unknown): number {
  return weightOf(traces, test) / (weightOf(traces) || 1);
}

/** How many customers have a trace that passes a test. */
export function customersIn(
  traces: readonly Trace[],
  test: (trace: Trace, at: number) => unknown = () => true,
): number {
  return new Set(traces.filter(test).map(({ customer }) => customer)).size;
}

/** The place in a run up to which its messages can bear on the next step. */
export function horizonOf({ rest, passed }: Trace): number {
  return rest.find((call) => !passed.has(call))?.at ?? Infinity;
}
