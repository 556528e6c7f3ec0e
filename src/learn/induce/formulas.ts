import type { Json } from '../../json.ts';
import { commonest } from '../run.ts';
import { combined, type Feature, isNumeric } from './features.ts';

type Values = readonly (Json | undefined)[];

const MAX_OPERANDS = 16;
/** A formula can be fitted to anything, so it has to hold for several different values. */
const LEAST_VALUES = 4;

const OPERATIONS: readonly (readonly [(a: string, b: string) => string, (a: number, b: number) => number])[] = [
  [(a, b) => `${a} + ${b}`, (a, b) => a + b],
  [(a, b) => `${a} - ${b}`, (a, b) => a - b],
  [(a, b) => `${a} * ${b}`, (a, b) => a * b],
  [(a, b) => `${a} / ${b}`, (a, b) => a / b],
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

/** Simple arithmetic on one or two numbers that gives some of the targets, exactly or once rounded. */
export function formulasFor(features: readonly Feature[], targets: Values): Feature[] {
  if (new Set(targets.filter((target) => typeof target === 'number')).size < LEAST_VALUES) return [];
  const shownWhereNeeded = features.map((feature) => ({
    ...feature,
    values: feature.values.map((value, at) => (targets[at] === undefined ? undefined : value)),
  }));
  const numbers = shownWhereNeeded.filter(isNumeric).slice(0, MAX_OPERANDS);
  const exact = numbers.flatMap((a) => [
    ...withConstant(a, targets),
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
