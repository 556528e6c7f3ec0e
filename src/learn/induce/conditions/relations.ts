import { isList, type Json } from '../../../json.ts';
import { DAY_MS } from '../../../values/calendar.ts';
import type { Trace } from '../trace.ts';
import { combined, derivedFrom, type Feature, fieldsOf, isDate, isNumeric, paired, shown } from './features.ts';

const MAX_PAIRED = 12;
const MAX_COMPOUNDED = 6;
const MAX_TEXTS = 30;

const simplestFirst = (features: readonly Feature[]) => features.toSorted((a, b) => a.bits - b.bits);
const varies = (feature: Feature) => new Set(shown(feature)).size > 1;
const pairsOf = (features: readonly Feature[]) =>
  features.flatMap((a, at) => features.slice(at + 1).map((b) => [a, b] as const));

/** The numeric features that vary, and are few enough to try together. */
function numbersIn(features: readonly Feature[], most: number): Feature[] {
  return simplestFirst(features.filter((feature) => isNumeric(feature) && varies(feature))).slice(0, most);
}

function greater(a: Feature, b: Feature): Feature {
  return combined(a, b, `${a.source} > ${b.source}`, (x, y) => x > y);
}

/** Whether one text is another, or is in a list, where that is so in some traces and not in all. */
function matchesOf(features: readonly Feature[]): Feature[] {
  const holding = (test: (value: Json) => boolean) =>
    simplestFirst(features.filter((each) => shown(each).some(test) && varies(each))).slice(0, MAX_TEXTS);
  const texts = holding((value) => typeof value === 'string');
  const lists = holding((value) => isList(value) && typeof value[0] === 'string');
  const same = pairsOf(texts).map(([a, b]) =>
    paired(a, b, `${a.source} == ${b.source}`, (x, y) => (x === null || y === null ? undefined : x === y)),
  );
  const within = texts.flatMap((a) =>
    lists.map((b) => paired(a, b, `${a.source} in ${b.source}`, (x, y) => (isList(y) ? y.includes(x) : undefined))),
  );
  return [...same, ...within].filter(varies);
}

/** The days from each date to each other. */
export function spansOf(features: readonly Feature[]): Feature[] {
  const dates = features.filter((each) => shown(each).length > 0 && shown(each).every(isDate)).slice(0, MAX_COMPOUNDED);
  const day = (date: Json) => Date.parse(String(date).slice(0, 10)) / DAY_MS;
  const span = (a: Feature, b: Feature) =>
    paired(a, b, `days_between(${a.source}, ${b.source})`, (x, y) => day(y) - day(x));
  return pairsOf(dates).flatMap(([a, b]) => [span(b, a), span(a, b)]);
}

/** Each comparison of one feature with another: numbers by size, texts by sameness, and dates by the days between. */
export function comparisonsOf(features: readonly Feature[]): Feature[] {
  const ordered = pairsOf(numbersIn(features, MAX_PAIRED)).flatMap(([a, b]) => [greater(a, b), greater(b, a)]);
  return [...ordered, ...matchesOf(features), ...spansOf(features)];
}

/** Everything that a condition can test without a further question. */
export function featuresOf(traces: readonly Trace[]): Feature[] {
  const fields = fieldsOf(traces);
  const features = [...fields, ...derivedFrom(fields, traces)];
  return [...features, ...comparisonsOf(features)];
}

/** Arithmetic on two numbers, to be set against a threshold or a third number. */
export function compoundsOf(features: readonly Feature[]): Feature[] {
  const numbers = numbersIn(features, MAX_COMPOUNDED);
  const exact = (value: number) => Number(value.toPrecision(15));
  return pairsOf(numbers).flatMap(([a, b]) => {
    const whole = [
      combined(a, b, `${a.source} + ${b.source}`, (x, y) => exact(x + y)),
      combined(a, b, `${a.source} * ${b.source}`, (x, y) => exact(x * y)),
    ];
    const ratio = (top: Feature, bottom: Feature) =>
      shown(bottom).every((value) => Number(value) > 0)
        ? [combined(top, bottom, `${top.source} / ${bottom.source}`, (x, y) => exact(x / y))]
        : [];
    const others = numbers.filter((each) => each !== a && each !== b);
    return [
      ...whole,
      combined(a, b, `${a.source} - ${b.source}`, (x, y) => exact(x - y)),
      ...ratio(a, b),
      ...ratio(b, a),
      ...whole.flatMap((each) => others.flatMap((other) => [greater(each, other), greater(other, each)])),
    ].map((each) => ({ ...each, bits: each.bits + 3 }));
  });
}
