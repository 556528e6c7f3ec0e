import { isList, isObject, type Json, own } from '../../json.ts';
import { fieldOf, sourceOf, type Trace } from './trace.ts';

/** An expression with its value in each trace: `undefined` where the run does not show it. */
export interface Feature {
  readonly source: string;
  readonly variables: readonly string[];
  readonly values: readonly (Json | undefined)[];
  /** What it costs to describe, in bits, beyond a plain field. */
  readonly bits: number;
}

const MAX_FEATURES = 400;
const MAX_PAIRED = 12;
const DAY_MS = 86_400_000;

const isScalar = (value: Json) => typeof value !== 'object';
const shown = ({ values }: Feature) => values.filter((value) => value !== undefined);

/** Whether a feature is a number wherever it is shown. */
export function isNumeric(feature: Feature): boolean {
  const values = shown(feature);
  return values.length > 0 && values.every((value) => typeof value === 'number');
}

/** Every variable and field that the traces hold, latest variable first. */
export function fieldsOf(traces: readonly Trace[]): Feature[] {
  const sources = new Map<string, { variable: string; count: number }>();
  for (const { variables } of traces) {
    for (const [variable, facts] of [...variables].reverse()) {
      for (const source of facts?.keys() ?? [])
        sources.set(source, { variable, count: (sources.get(source)?.count ?? 0) + 1 });
    }
  }
  // A key that only one run has is more likely a customer's own data than a field.
  const shared = [...sources].filter(
    ([source, { variable, count }]) => count > 1 || traces.length < 3 || source === variable,
  );
  return shared.slice(0, MAX_FEATURES).map(([source, { variable }]) => ({
    source,
    variables: [variable],
    bits: source.includes('[0]') ? 2 : 0,
    values: traces.map(({ variables }) => {
      const facts = variables.get(variable);
      return facts ? (facts.get(source) ?? null) : variables.has(variable) ? undefined : null;
    }),
  }));
}

function ofList(list: Feature): Feature[] {
  const derive = (source: string, bits: number, from: (items: readonly Json[]) => Json): Feature => ({
    source,
    bits,
    variables: list.variables,
    values: list.values.map((value) => (isList(value) ? from(value) : undefined)),
  });
  const items = shown(list).flatMap((value) => (isList(value) ? value.slice(0, 50) : []));
  const keys = [...new Set(items.flatMap((item) => (isObject(item) ? Object.keys(item) : [])))].slice(0, 20);
  const features = [derive(`size(${list.source})`, 0, (each) => each.length)];
  for (const key of keys.length > 0 ? keys : [undefined]) {
    const read = (item: Json) => (key === undefined ? item : isObject(item) ? (own(item, key) ?? null) : null);
    const field = key === undefined ? 'each' : fieldOf('each', key);
    const all = key === undefined ? list.source : `${list.source}.map(each, ${field})`;
    const values = items.map(read);
    const distinct = [...new Set(values.filter(isScalar))];
    if (values.length > 0 && values.every((value) => typeof value === 'number')) {
      const total = (each: readonly Json[]) => each.reduce<number>((sum, item) => sum + Number(read(item)), 0);
      features.push(derive(`sum(${all})`, 2, (each) => Number(total(each).toPrecision(15))));
    } else if (distinct.length <= 8 && distinct.length * 3 <= values.length) {
      for (const value of distinct) {
        const source = `${list.source}.exists(each, ${field} == ${sourceOf(value)})`;
        features.push(derive(source, 2, (each) => each.some((item) => read(item) === value)));
      }
    }
    if (key !== undefined) features.push(derive(all, 2, (each) => each.map(read)));
  }
  return features;
}

function ageOf(date: Feature, traces: readonly Trace[]): Feature {
  const values = date.values.map((value, at) => {
    const time = traces[at]?.run.time;
    if (typeof value !== 'string' || time === undefined) return undefined;
    return Math.floor(time / DAY_MS) - Date.parse(value.slice(0, 10)) / DAY_MS;
  });
  return { ...date, source: `days_between(${date.source}, today)`, values, bits: 1 };
}

/** What can be worked out from single fields: the size, sum or contents of a list, and the age of a date. */
export function derivedFrom(fields: readonly Feature[], traces: readonly Trace[]): Feature[] {
  const isDate = (value: Json) => typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) && Date.parse(value);
  return fields.flatMap((field) => {
    if (shown(field).length === 0) return [];
    if (shown(field).every(isList)) return ofList(field);
    return shown(field).every(isDate) && traces.some(({ run }) => run.time) ? [ageOf(field, traces)] : [];
  });
}

/** The numeric features that vary, and are few enough to try in pairs. */
function pairable(features: readonly Feature[]): Feature[] {
  const varied = features.filter((feature) => isNumeric(feature) && new Set(shown(feature)).size > 1);
  return varied.toSorted((a, b) => a.bits - b.bits).slice(0, MAX_PAIRED);
}

/** A feature made of two numeric ones. */
export function combined(a: Feature, b: Feature, source: string, join: (a: number, b: number) => Json): Feature {
  const values = a.values.map((left, at) => {
    const right = b.values[at];
    return typeof left === 'number' && typeof right === 'number' ? join(left, right) : undefined;
  });
  return { source, values, variables: [...a.variables, ...b.variables], bits: a.bits + b.bits + 3 };
}

/** Each comparison of one numeric feature with another. */
export function comparisonsOf(features: readonly Feature[]): Feature[] {
  const numbers = pairable(features);
  return numbers.flatMap((a) =>
    numbers.filter((b) => b !== a).map((b) => combined(a, b, `${a.source} > ${b.source}`, (x, y) => x > y)),
  );
}
