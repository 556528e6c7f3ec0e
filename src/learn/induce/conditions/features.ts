import { isList, isObject, type Json, own } from '../../../json.ts';
import { DAY_MS } from '../../../values/calendar.ts';
import { fieldOf, sourceOf, type Trace } from '../trace.ts';

/** An expression with its value in each trace: `undefined` where the run does not show it. */
export interface Feature {
  readonly source: string;
  readonly variables: readonly string[];
  readonly values: readonly (Json | undefined)[];
  /** What it costs to describe, in bits, beyond a plain field. */
  readonly bits: number;
  /** The two features that it is made of, if it is. */
  readonly parts?: readonly Feature[];
}

const MAX_FEATURES = 400;
const MAX_RANKED = 10_000;

const isScalar = (value: Json) => typeof value !== 'object';

/** A feature's values in the traces that show it. */
export function shown({ values }: Feature): Json[] {
  return values.filter((value) => value !== undefined);
}

/** Whether a value is a date or a timestamp. */
export function isDate(value: Json): boolean {
  return typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value));
}

/** Whether a feature is of some kind wherever it is shown. A stray call or two may have given something else. */
function isAlways(feature: Feature, test: (value: Json) => boolean): boolean {
  const values = shown(feature);
  const odd = values.filter((value) => !test(value)).length;
  return values.length > 0 && odd <= (values.length < 20 ? 0 : Math.max(1, 0.02 * values.length));
}

/** Whether a feature is a number wherever it is shown. */
export function isNumeric(feature: Feature): boolean {
  return isAlways(feature, (value) => typeof value === 'number');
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
  const read = (item: Json, key?: string) =>
    key === undefined ? item : isObject(item) ? (own(item, key) ?? null) : null;
  const sumOf = (each: readonly Json[], term: (item: Json) => number) =>
    Number(each.reduce<number>((sum, item) => sum + term(item), 0).toPrecision(15));
  const numeric = keys.filter((key) => items.every((item) => typeof read(item, key) === 'number')).slice(0, 4);
  for (const key of keys.length > 0 ? keys : [undefined]) {
    const field = key === undefined ? 'each' : fieldOf('each', key);
    const all = key === undefined ? list.source : `${list.source}.map(each, ${field})`;
    const values = items.map((item) => read(item, key));
    const distinct = [...new Set(values.filter(isScalar))];
    if (values.length > 0 && values.every((value) => typeof value === 'number')) {
      features.push(derive(`sum(${all})`, 2, (each) => sumOf(each, (item) => Number(read(item, key)))));
      const numbers = (each: readonly Json[]) => each.slice(0, MAX_RANKED).map((item) => Number(read(item, key)));
      // `max` and `min` fail on an empty list.
      if (shown(list).every((each) => isList(each) && each.length > 0)) {
        for (const most of ['max', 'min'] as const)
          features.push(derive(`${most}(${all})`, 3, (each) => Math[most](...numbers(each))));
      } else if (values.every((value) => value >= 0))
        features.push(derive(`max(${all} + [0])`, 3, (each) => Math.max(0, ...numbers(each))));
      for (const other of numeric.slice(numeric.indexOf(key ?? '') + 1)) {
        const product = (item: Json) => Number(read(item, key)) * Number(read(item, other));
        const source = `sum(${list.source}.map(each, ${field} * ${fieldOf('each', other)}))`;
        features.push(derive(source, 5, (each) => sumOf(each, product)));
      }
    } else if (distinct.length <= 8 && distinct.length * 3 <= values.length) {
      for (const value of distinct) {
        const test = `each, ${field} == ${sourceOf(value)}`;
        const passing = (each: readonly Json[]) => each.filter((item) => read(item, key) === value);
        features.push(derive(`${list.source}.exists(${test})`, 2, (each) => passing(each).length > 0));
        if (key === undefined || distinct.length > 4) continue;
        features.push(derive(`size(${list.source}.filter(${test}))`, 4, (each) => passing(each).length));
        for (const other of numeric) {
          const source = `sum(${list.source}.map(${test}, ${fieldOf('each', other)}))`;
          features.push(derive(source, 6, (each) => sumOf(passing(each), (item) => Number(read(item, other)))));
        }
      }
    }
    if (key !== undefined) features.push(derive(all, 2, (each) => each.map((item) => read(item, key))));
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
  return fields.flatMap((field) => {
    if (isAlways(field, isList)) return ofList(field);
    return isAlways(field, isDate) && traces.some(({ run }) => run.time) ? [ageOf(field, traces)] : [];
  });
}

/** A feature made of two others, wherever both are shown. */
export function paired(a: Feature, b: Feature, source: string, join: (a: Json, b: Json) => Json | undefined): Feature {
  const values = a.values.map((left, at) => {
    const right = b.values[at];
    return left === undefined || right === undefined ? undefined : join(left, right);
  });
  return { source, values, variables: [...a.variables, ...b.variables], bits: a.bits + b.bits + 3, parts: [a, b] };
}

/** A feature made of two numeric ones. */
export function combined(a: Feature, b: Feature, source: string, join: (a: number, b: number) => Json): Feature {
  return paired(a, b, source, (x, y) => (typeof x === 'number' && typeof y === 'number' ? join(x, y) : undefined));
}
