import type { Json } from '../../../json.ts';
import { groupBy } from '../../run.ts';
import { customersIn, type Trace } from '../trace.ts';
import { type Condition, type Test, testsOf, truthIn } from './condition.ts';
import type { Feature } from './features.ts';

/** For each trace, whether it took the way in question; `undefined` leaves it out. */
export type Labels = readonly (boolean | undefined)[];

/** A condition, with the bits that it saves in describing the labels once its own are paid for. */
export interface Explanation {
  readonly condition: Condition;
  readonly gain: number;
  readonly bits: number;
}

/** The weight of the traces labelled false, and of those labelled true. */
type Tally = [no: number, yes: number];

/** A feature's rows, by value. Numbers are in rising order. */
interface Column {
  readonly feature: Feature;
  readonly groups: readonly { readonly value: Json; readonly rows: readonly number[]; readonly shared: boolean }[];
}

const BEAM = 4;
const MAX_TESTS = 4;
const MAX_CATEGORIES = 16;
const PERSONAL =
  /(?:(?:first|last|full|customer|user|holder)_?name|\bname|e_?mail|phone|street|birth|dob|ssn|passport)\W*$/i;
const PRESENT = {};

/** The bits that it takes to say which traces have which label, at the best rate and counting the rate itself. */
function codeLength(no: number, yes: number): number {
  const part = (count: number) => (count > 1e-9 ? -count * Math.log2(count / (no + yes)) : 0);
  return part(no) + part(yes) + 0.5 * Math.log2(1 + 2 * Math.max(0, no + yes));
}

function columnOf(feature: Feature, traces: readonly Trace[], labels: Labels): Column {
  const rows = traces.flatMap((_, at) => (labels[at] === undefined || feature.values[at] === undefined ? [] : [at]));
  const valueAt = (at: number) => {
    const value = feature.values[at] ?? null;
    return typeof value === 'object' && value !== null ? PRESENT : value;
  };
  const groups = [...groupBy(rows, valueAt)].map(([value, members]) => {
    const first = traces[members[0] ?? 0]?.customer;
    const isPrivate =
      typeof value === 'string' &&
      (value.length > 80 || (/[.[]/.test(feature.source) && PERSONAL.test(feature.source)));
    const several = members.some((at) => traces[at]?.customer !== first);
    return { value, rows: members, shared: value !== PRESENT && !isPrivate && several };
  });
  const order = ({ value }: { value: Json }) => (typeof value === 'number' ? value : -Number.MAX_VALUE);
  return { feature, groups: groups.sort((a, b) => order(a) - order(b)) };
}

/** The roundest number that parts two neighbouring values. */
function cutBetween(low: number, high: number): Pick<Test, 'operator' | 'value'> {
  const middle = (low + high) / 2;
  for (let power = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)))) + 1; power > -9; power--) {
    for (const step of [10 ** power, 10 ** power / 2]) {
      const value = Number((Math.round(middle / step) * step).toPrecision(12)) + 0;
      if (value >= low && value <= high) return { operator: value === high ? '>=' : '>', value };
    }
  }
  return { operator: '>', value: low };
}

/** The best test of each column to join to a condition, or to stand alone when there is none yet. */
function extensions(
  columns: readonly Column[],
  traces: readonly Trace[],
  labels: Labels,
  { base, join }: { readonly base?: Explanation; readonly join: '&&' | '||' },
): Explanation[] {
  const truths = traces.map((_, at) => (base ? truthIn(base.condition, at) : true));
  const tally = (rows: Iterable<number>, truth: boolean): Tally => {
    const sums: Tally = [0, 0];
    for (const at of rows)
      if (truths[at] === truth && labels[at] !== undefined) sums[labels[at] ? 1 : 0] += traces[at]?.weight ?? 0;
    return sums;
  };
  const open = join === '&&';
  const settled = tally(traces.keys(), !open);
  const naming = (base ? base.bits + 2 : 0) + Math.log2(1 + columns.filter(({ feature }) => !feature.bits).length);

  return columns.flatMap(({ feature, groups }) => {
    const tallies = groups.map((group) => ({ ...group, sums: tally(group.rows, open) }));
    const total = (some: typeof tallies) =>
      some.reduce<Tally>((all, { sums }) => [all[0] + sums[0], all[1] + sums[1]], [0, 0]);
    const all = total(tallies);
    const [no, yes] = [all[0] + settled[0], all[1] + settled[1]];
    const before = codeLength(no, yes);
    let best: { gain: number; bits: number; test: () => Omit<Test, 'feature'> } | undefined;
    const offer = (sums: Tally, cost: number, test: () => Pick<Test, 'operator' | 'value'>) => {
      for (const negated of [false, true]) {
        const held: Tally = negated ? [all[0] - sums[0], all[1] - sums[1]] : sums;
        const [a, b] = open ? held : [held[0] + settled[0], held[1] + settled[1]];
        if (b * (no - a) <= a * (yes - b) + 1e-9) continue;
        const bits = naming + feature.bits + cost + (negated ? 0.01 : 0);
        const gain = before - codeLength(a, b) - codeLength(no - a, yes - b) - bits;
        if (!best || gain > best.gain) best = { gain, bits, test: () => ({ ...test(), negated }) };
      }
    };

    const numbers = tallies.filter(({ value, sums }) => typeof value === 'number' && sums[0] + sums[1] > 0);
    const categories = tallies.filter(({ shared }) => shared);
    // That a step was not reached only stands in for the condition that kept it from being reached.
    const isUnbound = traces.some(({ variables }) => feature.bits === 0 && !variables.has(feature.variables[0] ?? ''));
    const unbound = isUnbound ? (feature.source === feature.variables[0] ? 2.5 : 3) : 0;
    const choice = Math.log2(Math.max(2, groups.length));
    const showsOnlyThat = groups.length === 2 && groups.some(({ value }) => value === null);
    for (const { value, sums } of categories) {
      if (value === null) offer(sums, 1 + unbound, () => ({ operator: '==', value }));
      else if (typeof value !== 'number' || groups.length <= MAX_CATEGORIES)
        offer(sums, choice + (typeof value === 'number' ? 1 : 0) + (showsOnlyThat ? unbound : 0), () => ({
          operator: '==',
          value,
        }));
    }
    let above = total(numbers);
    for (const [at, { value, sums }] of numbers.slice(0, -1).entries()) {
      above = [above[0] - sums[0], above[1] - sums[1]];
      // Rules often part nothing from something, so zero is cheaper to name than any other threshold.
      offer(above, value === 0 ? 1 : Math.log2(numbers.length), () =>
        cutBetween(Number(value), Number(numbers[at + 1]?.value)),
      );
    }
    if (categories.length > 3 && groups.length <= MAX_CATEGORIES) {
      const rate = ({ sums }: (typeof tallies)[number]) => (sums[1] + 0.01) / (sums[0] + sums[1] + 0.02);
      const ranked = categories.toSorted((a, b) => rate(b) - rate(a));
      for (let size = 2; size <= groups.length / 2; size++) {
        for (const members of [ranked.slice(0, size), ranked.slice(-size)]) {
          const value = members.map((member) => member.value).sort();
          offer(total(members), size * choice + (numbers.length > 0 ? 2 : 0), () => ({ operator: 'in', value }));
        }
      }
    }
    if (!best) return [];
    const test = { feature, ...best.test() };
    return [{ condition: base ? { join, parts: [base.condition, test] } : test, gain: best.gain, bits: best.bits }];
  });
}

/** Whether the two sides of a condition call for different steps, and each rests on more than one customer. */
function isTelling({ condition }: Explanation, traces: readonly Trace[], labels: Labels): boolean {
  const sides = [true, false].map((side) => {
    const on = (at: number) => labels[at] !== undefined && truthIn(condition, at) === side;
    const weight = (test: (at: number) => unknown) =>
      traces.reduce((sum, trace, at) => (on(at) && test(at) ? sum + trace.weight : sum), 0);
    return {
      rate: weight((at) => labels[at]) / weight(() => true),
      customers: customersIn(traces, (_, at) => on(at) && labels[at] === side),
    };
  });
  // A few customers with many runs each can always be told from the rest by some number.
  const hasCut = testsOf(condition).some(({ operator }) => operator.startsWith('>'));
  const least = hasCut && traces.length > 2 * customersIn(traces) ? 4 : 2;
  const [held, failed] = sides;
  return !!held && !!failed && held.rate - failed.rate > 0.3 && sides.every(({ customers }) => customers >= least);
}

/**
 * The condition that gives the shortest description of the labels, if any beats having none. Exceptions are allowed and
 * paid for in bits, so slips neither hide a rule nor become one.
 */
export function searchCondition(
  features: readonly Feature[],
  traces: readonly Trace[],
  labels: Labels,
  maxTests = MAX_TESTS,
): Explanation | undefined {
  if ([true, false].some((side) => customersIn(traces, (_, at) => labels[at] === side) < 2)) return undefined;
  const columns = features.map((each) => columnOf(each, traces, labels)).filter(({ groups }) => groups.length > 1);
  const ranked = (found: readonly Explanation[]) => found.toSorted((a, b) => b.gain - a.gain).slice(0, BEAM);
  const extend = (base: Explanation | undefined, join: '&&' | '||') =>
    extensions(columns, traces, labels, { base, join });
  let beam = ranked(extend(undefined, '&&'));
  const found = [...beam];
  for (let size = 2; size <= maxTests && beam.length > 0; size++) {
    beam = ranked(beam.flatMap((base) => [...extend(base, '&&'), ...extend(base, '||')]));
    const [leader] = beam;
    if (size === 2 && leader && 'join' in leader.condition) {
      // The first test was fitted alone, so fit it again beside the second.
      const [first, second] = testsOf(leader.condition);
      const bits = found.find(({ condition }) => condition === first)?.bits ?? 0;
      const alone = second && { condition: second, gain: 0, bits: leader.bits - bits - 2 + 0.1 };
      beam = ranked([...beam, ...extend(alone, leader.condition.join)]);
    }
    const improves = (beam[0]?.gain ?? -Infinity) > Math.max(...found.map(({ gain }) => gain));
    found.push(...beam);
    if (!improves) break;
  }
  return found.sort((a, b) => b.gain - a.gain).find((each) => each.gain > 0.5 && isTelling(each, traces, labels));
}
