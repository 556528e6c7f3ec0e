import { isList, isObject, type Json, own } from '../../json.ts';
import { commonest, type RecordedCall, valueKey } from '../run.ts';
import { exchangesOf, holdsWords } from '../said.ts';
import type { Sources } from '../sources.ts';
import { type Feature, fieldsOf } from './conditions/features.ts';
import { nameFrom, phraseOf } from './dialogue/wording.ts';
import type { Draft } from './draft.ts';
import { bind, customersIn, fieldOf, horizonOf, rateOf, type Trace } from './trace.ts';

/** A list in an earlier result, and the field of its elements that arguments name them by. */
export interface KeyedList {
  readonly list: Feature;
  readonly key: string | undefined;
}

/** What one or more `Ask` steps would bind in each trace; `undefined` where the run shows no answer. */
export interface Offer {
  readonly bindings: readonly { readonly name: string; readonly values: readonly (Json | undefined)[] }[];
  readonly steps: () => Draft[];
  readonly bits: number;
}

const MAX_ELEMENTS = 200;

/** A list's elements in one trace. */
export function elementsOf({ list }: KeyedList, at: number): readonly Json[] {
  const value = list.values[at];
  return isList(value) ? value.slice(0, MAX_ELEMENTS) : [];
}

function keyOf(element: Json, key: string | undefined): Json {
  return key === undefined ? element : isObject(element) ? (own(element, key) ?? null) : null;
}

/** The position of the element that a value names, or -1. */
export function indexIn(keyed: KeyedList, at: number, value: Json | undefined): number {
  if (value === undefined || value === null || typeof value === 'boolean') return -1;
  return elementsOf(keyed, at).findIndex((element) => valueKey(keyOf(element, keyed.key)) === valueKey(value));
}

/** The lists that the traces hold, each with every field that tells its elements apart. */
export function keyedListsOf(traces: readonly Trace[]): KeyedList[] {
  const lists = fieldsOf(traces).filter(({ values }) => values.some((value) => isList(value) && value.length > 0));
  return lists.flatMap((list) => {
    const first = list.values.find((value) => isList(value) && value.length > 0);
    const element = isList(first) ? first[0] : undefined;
    const keyed = (isObject(element) ? Object.keys(element).slice(0, 30) : [undefined]).map((key) => ({ list, key }));
    const isKey = (each: KeyedList, at: number) => {
      const keys = elementsOf(each, at).map((item) => valueKey(keyOf(item, each.key)));
      return new Set(keys).size === keys.length;
    };
    return keyed.filter((each) => rateOf(traces, (_, at) => isKey(each, at)) > 0.9);
  });
}

/** A name for one element of a list that no variable has. */
function elementName({ list }: KeyedList, traces: readonly Trace[], argument = ''): string {
  const plural = /\w+(?=\W*$)/.exec(list.source)?.[0] ?? '';
  const names = [
    argument.replace(/_?(?:id|number|code|ref)$/i, ''),
    plural.replace(/ies$/, 'y').replace(/s$/, ''),
    'item',
  ];
  const isFree = (name: string) =>
    name !== '' && name !== argument && !traces.some(({ variables }) => variables.has(name));
  return names.map((name) => nameFrom(name, '')).find(isFree) ?? `${nameFrom(plural)}_item`;
}

/** The element that the customer last named by a value that no other element has. */
function mentioned(keyed: KeyedList, trace: Trace, at: number): Json | undefined {
  const elements = elementsOf(keyed, at);
  const marks = elements.map((element) => (isObject(element) ? Object.values(element) : [element]).map(String));
  const counts = new Map<string, number>();
  for (const mark of marks.flat()) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  for (const { reply } of exchangesOf(trace.run)
    .filter((each) => each.at < horizonOf(trace))
    .reverse()) {
    const index = marks.findIndex((own) =>
      own.some((mark) => mark.length > 2 && counts.get(mark) === 1 && holdsWords(reply, mark)),
    );
    if (index >= 0) return elements[index];
  }
  return undefined;
}

/** The list whose elements these values name, in nearly every trace that has a value. */
export function listNamedBy(
  lists: readonly KeyedList[],
  traces: readonly Trace[],
  values: readonly (Json | undefined)[],
) {
  const having = rateOf(traces, (_, at) => values[at] !== undefined);
  const fits = (keyed: KeyedList) => rateOf(traces, (_, at) => indexIn(keyed, at, values[at]) >= 0) >= 0.8 * having;
  return having > 0 ? lists.find(fits) : undefined;
}

/** A question that has the customer pick the element that an argument names. `told` is how often the runs show them doing so. */
export function pickOffer(
  keyed: KeyedList,
  traces: readonly Trace[],
  { argument, values }: { readonly argument: string; readonly values: readonly (Json | undefined)[] },
  { reader }: Sources,
): Offer & { readonly told: number } {
  const named = traces.map((trace, at) => mentioned(keyed, trace, at));
  const elements = traces.map((_, at) => elementsOf(keyed, at)[indexIn(keyed, at, values[at])] ?? named[at]);
  const keys = elements.map((element) => (element === undefined ? undefined : keyOf(element, keyed.key)));
  const [name, list, { key }] = [nameFrom(argument), keyed.list.source, keyed];
  const told = rateOf(traces, (_, at) => named[at] !== undefined);
  if (key === undefined) {
    const ask = { kind: 'ask', name, type: `one of \`${list}\``, text: `Which ${phraseOf(name)}?` } as const;
    return { told, bits: 0, bindings: [{ name, values: keys }], steps: () => [ask] };
  }
  const element = elementName(keyed, traces, name);
  const text = `Which ${phraseOf(element)} is it?`;
  const steps = (): Draft[] => {
    const byKey = rateOf(traces, ({ run }, at) =>
      exchangesOf(run).some(({ reply }) => reader.gives(reply, keys[at] ?? null, run)),
    );
    const field = fieldOf('each', key);
    if (byKey < 0.5 * told) {
      const set = { kind: 'set', name, source: fieldOf(element, key) } as const;
      return [{ kind: 'ask', name: element, type: `one of \`${list}\``, text }, set];
    }
    return [
      { kind: 'ask', name, type: `one of \`${list}.map(each, ${field})\``, text },
      { kind: 'set', name: element, source: `${list}.filter(each, ${field} == ${name})[0]` },
    ];
  };
  return {
    told,
    bits: 0,
    bindings: [
      { name: element, values: elements },
      { name, values: keys },
    ],
    steps,
  };
}

/** One trace for each element of a list, with the element bound and no calls of its own yet. */
export function elementTraces(keyed: KeyedList, trace: Trace, at: number, name: string): Trace[] {
  return elementsOf(keyed, at).map((element) => {
    const each: Trace = { ...trace, rest: [], passed: new Set(), variables: new Map(trace.variables) };
    bind(each, name, element);
    return each;
  });
}

/**
 * The loop that begins with this tool, if the runs call it for several elements of one list. `enter` takes the loop's
 * calls out of the traces, and gives a trace for each time round.
 */
export function findLoop(traces: readonly Trace[], tool: string) {
  const callsOf = (trace: Trace) => trace.rest.filter((call) => !trace.passed.has(call));
  const repeats = (name: string) => (trace: Trace) =>
    new Set(callsOf(trace).flatMap((call) => (call.tool === name ? valueKey(call.args) : []))).size > 1;
  if (customersIn(traces, repeats(tool)) < 2) return undefined;
  const positionOf = (keyed: KeyedList, at: number, { args }: RecordedCall) =>
    Math.max(-1, ...Object.values(args).map((value) => indexIn(keyed, at, value)));
  const spans = (keyed: KeyedList) =>
    customersIn(traces, (trace, at) => {
      const positions = callsOf(trace).map((call) => (call.tool === tool ? positionOf(keyed, at, call) : -1));
      return new Set(positions.filter((position) => position >= 0)).size > 1;
    });
  const keyed = keyedListsOf(traces).sort((a, b) => spans(b) - spans(a))[0];
  if (!keyed || spans(keyed) < Math.max(2, 0.6 * customersIn(traces, repeats(tool)))) return undefined;

  // The body is what comes between one element's first call and a later element's.
  const between = (trace: Trace) => {
    const calls = callsOf(trace);
    return calls.slice(0, calls.findLastIndex((call) => call.tool === tool) + 1);
  };
  const tools = [...new Set(traces.flatMap((trace) => between(trace).map((call) => call.tool)))];
  const least = Math.max(2, 0.1 * spans(keyed));
  const isInside = (name: string) => (trace: Trace) => between(trace).some((call) => call.tool === name);
  const looping = traces.filter(repeats(tool));
  // A call that follows the loop comes inside it now and then, when two calls are swapped. It names no element.
  const belongs = (name: string) =>
    customersIn(traces, (trace, at) =>
      callsOf(trace).some((call) => call.tool === name && positionOf(keyed, at, call) >= 0),
    ) >= least ||
    customersIn(looping, isInside(name)) >
      0.3 * customersIn(looping, (trace) => callsOf(trace).some((call) => call.tool === name));
  const body = new Set(tools.filter((name) => customersIn(traces, isInside(name)) >= least && belongs(name)));
  const [argument] = commonest(
    traces.flatMap((trace, at) =>
      Object.entries(callsOf(trace).find((call) => call.tool === tool)?.args ?? {}).flatMap(([name, value]) =>
        indexIn(keyed, at, value) >= 0 ? [name] : [],
      ),
    ),
  );
  const name = keyed.key === undefined ? nameFrom(argument ?? 'item') : elementName(keyed, traces, argument);
  const enter = () =>
    traces.flatMap((trace, at) => {
      const rounds = elementTraces(keyed, trace, at, name);
      const calls = callsOf(trace);
      const end = calls.findIndex((call, index) => !body.has(call.tool) && !body.has(calls[index + 1]?.tool ?? ''));
      const taken = end < 0 ? calls : calls.slice(0, end);
      let round = 0;
      for (const call of taken) {
        if (positionOf(keyed, at, call) >= 0) round = positionOf(keyed, at, call);
        rounds[round]?.rest.push(call);
        if (!body.has(call.tool)) trace.passed.add(call);
      }
      trace.rest = trace.rest.filter((call) => !taken.includes(call) || trace.passed.has(call));
      return rounds;
    });
  return { name, list: keyed.list, enter };
}
