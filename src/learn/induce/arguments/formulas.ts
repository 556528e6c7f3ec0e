import type { Json } from '../../../json.ts';
import { commonest } from '../../run.ts';
import { combined, type Feature, isNumeric } from '../conditions/features.ts';
import { sourceOf } from '../trace.ts';

type Values = readonly (Json | undefined)[];

const MAX_OPERANDS = 16;
/** A formula can be fitted to anything, so it has to hold for several different values. */
const LEAST_VALUES = 4;

const OPERATIONS: readonly (readonly [(a: string, b: string) => string, (a: number, b: number) => number])[] = [
  [(a, b) => `${a} + ${b}`, (a, b) => a + b],
  [(a, b) => `${a} - ${b}`, (a, b) => a - b],
  [(a, b) => `${a} * ${b}`, (a, b) => a * b],
  [(a, b) => `${a} / ${b}`, (a, b) => a / b],
  [(a, b) => `${a} * ${b} / 100`, (a, b) => (a * b) / 100],
  [(a, b) => `${a} * (1 - ${b})`, (a, b) => a * (1 - b)],
  [(a, b) => `${a} * (1 - ${b} / 100)`, (a, b) => a * (1 - b / 100)],
  [(a, b) => `max(${a} - ${b}, 0)`, (a, b) => Math.max(a - b, 0)],
  [(a, b) => `min(${a}, ${b})`, Math.min],
  [(a, b) => `max(${a}, ${b})`, Math.max],
];

function roundTo(value: number, digits: number): number {
  return (Math.sign(value) * Math.round(Number((Math.abs(value) * 10 ** digits).toPrecision(14)))) / 10 ** digits;
}

function mapped(feature: Feature, source: string, change: (value: number) => number): Feature {
  const values = feature.values.map((value) => (typeof value === 'number' ? change(value) : undefined));
  return { ...feature, source, values, bits: feature.bits + 2 };
}

/** The feature scaled, shifted or capped by the constant that most of the targets agree on. */
function withConstant(feature: Feature, targets: Values): Feature[] {
  const pairs = targets.flatMap((target, at) => {
    const value = feature.values[at];
    return typeof target === 'number' && typeof value === 'number' && value !== 0 ? [{ target, value }] : [];
  });
  const usual = (from: (target: number, value: number) => number) => {
    const agreeing = commonest(pairs, ({ target, value }) => from(target, value));
    const [first] = agreeing;
    return first && new Set(agreeing.map(({ value }) => value)).size > 2 ? [from(first.target, first.value)] : [];
  };
  const { source } = feature;
  const factors = [2, 3, 4].flatMap((digits) => usual((target, value) => roundTo(target / value, digits)));
  return [
    ...[...new Set(factors)].map((k) => mapped(feature, `${source} * ${k}`, (value) => value * k)),
    ...usual((target, value) => roundTo(value / target, 0)).map((k) =>
      mapped(feature, `${source} / ${k}`, (value) => value / k),
    ),
    ...usual((target, value) => roundTo(target - value, 2)).map((k) =>
      mapped(feature, `${source} ${k < 0 ? '-' : '+'} ${Math.abs(k)}`, (value) => value + k),
    ),
    ...usual((target) => target).flatMap((k) => [
      mapped(feature, `min(${source}, ${k})`, (value) => Math.min(value, k)),
      mapped(feature, `max(${source}, ${k})`, (value) => Math.max(value, k)),
    ]),
  ];
}

/** A flat part and a rate, such as `5 + weight * 2`: the line that most neighbouring targets lie on. */
function lineThrough(feature: Feature, targets: Values): Feature[] {
  const points = targets.flatMap((y, at) => {
    const x = feature.values[at];
    return typeof x === 'number' && typeof y === 'number' ? [{ x, y }] : [];
  });
  const lines = points.flatMap(({ x, y }, at) => {
    const last = points[at - 1];
    if (!last || last.x === x) return [];
    const rate = roundTo((y - last.y) / (x - last.x), 3);
    return [{ x, rate, flat: roundTo(y - rate * x, 2) }];
  });
  const usual = commonest(lines, ({ rate, flat }) => `${rate} ${flat}`);
  const { rate = 0, flat = 0 } = usual[0] ?? {};
  if (rate === 0 || flat === 0 || new Set(usual.map(({ x }) => x)).size < LEAST_VALUES) return [];
  const source = `${flat} ${rate < 0 ? '-' : '+'} ${feature.source}${Math.abs(rate) === 1 ? '' : ` * ${Math.abs(rate)}`}`;
  return [{ ...mapped(feature, source, (value) => flat + rate * value), bits: feature.bits + 4 }];
}

/** One number plus a rate on another, such as `premium + claims * 50`. */
function withRate(a: Feature, b: Feature, targets: Values): Feature[] {
  const rates = targets.flatMap((target, at) => {
    const [x, y] = [a.values[at], b.values[at]];
    const isShown = typeof target === 'number' && typeof x === 'number' && typeof y === 'number';
    return isShown && y !== 0 ? [{ y, rate: roundTo((target - x) / y, 3) }] : [];
  });
  const usual = commonest(rates, ({ rate }) => rate);
  const rate = usual[0]?.rate ?? 0;
  if ([0, 1].includes(Math.abs(rate)) || usual.length < rates.length / 2 || new Set(usual.map(({ y }) => y)).size < 2)
    return [];
  const scaled = mapped(b, `${b.source} * ${Math.abs(rate)}`, (value) => value * rate);
  return [combined(a, scaled, `${a.source} ${rate < 0 ? '-' : '+'} ${scaled.source}`, (x, y) => x + y)];
}

/** A text with another set into it, such as `"Order " + order.id`, where several customers had the same words around it. */
export function templatesFor(features: readonly Feature[], targets: Values): Feature[] {
  return features.flatMap((feature) => {
    const frames = targets.flatMap((target, at) => {
      const value = feature.values[at];
      if (typeof target !== 'string' || typeof value !== 'string' || value.length < 3 || value === target) return [];
      const around = target.split(value);
      return around.length === 2 ? [{ value, around }] : [];
    });
    const usual = commonest(frames, ({ around }) => JSON.stringify(around));
    if (new Set(usual.map(({ value }) => value)).size < LEAST_VALUES) return [];
    const [lead = '', tail = ''] = usual[0]?.around ?? [];
    const source = [lead && sourceOf(lead), feature.source, tail && sourceOf(tail)].filter(Boolean).join(' + ');
    const values = feature.values.map((value) => (typeof value === 'string' ? lead + value + tail : undefined));
    return [{ ...feature, source, values, bits: feature.bits + 2 }];
  });
}

/** Simple arithmetic on one or two numbers that gives some of the targets, exactly or once rounded. */
export function formulasFor(features: readonly Feature[], targets: Values): Feature[] {
  if (new Set(targets.filter((target) => typeof target === 'number')).size < LEAST_VALUES) return [];
  const whereNeeded = (feature: Feature) => ({
    ...feature,
    values: feature.values.filter((_, at) => targets[at] !== undefined),
  });
  const numbers = features.filter((feature) => isNumeric(whereNeeded(feature))).slice(0, MAX_OPERANDS);
  const exact = numbers.flatMap((a) => [
    ...withConstant(a, targets),
    ...lineThrough(a, targets),
    ...numbers.flatMap((b) => (a === b ? [] : withRate(a, b, targets))),
    ...numbers.flatMap((b) =>
      a === b ? [] : OPERATIONS.map(([print, apply]) => combined(a, b, print(a.source, b.source), apply)),
    ),
  ]);
  const fits = ({ values }: Feature) => {
    const isHit = (target: Json | undefined, at: number) =>
      typeof target === 'number' && Math.abs(Number(values[at]) - target) < 1e-9;
    return new Set(targets.filter(isHit)).size >= LEAST_VALUES;
  };
  const rounded = [...numbers, ...exact].flatMap((feature) => [
    mapped(feature, `round(${feature.source}, 2)`, (value) => roundTo(value, 2)),
    mapped(feature, `round(${feature.source})`, (value) => roundTo(value, 0)),
  ]);
  return [...exact, ...rounded].filter(fits);
}
