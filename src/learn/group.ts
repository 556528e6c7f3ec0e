import { seeded, shuffled } from '../monitor/random.ts';
import { wordsOf } from '../routing/words.ts';
import { commonest, customerOf, groupBy, openingOf, type Run, shareOf } from './run.ts';
import { holdsWords, likeness, stemsOf } from './said.ts';

/** Words by weight, of length one. */
type Vector = ReadonlyMap<string, number>;

interface Item {
  readonly run: Run;
  readonly tools: ReadonlySet<string>;
  readonly words: Vector;
}

const SAMPLE = 300;
const FEW = 6;
/** Sets of tools that are less alike than this have next to nothing in common. */
const FOREIGN = 0.3;
const SHUFFLES = 24;
/** How many standard deviations beyond chance two groups' requests must differ by. */
const LEAST_DEVIATIONS = 5;
/** Requests that are this much alike across two groups, next to within them, are for one task. */
const SAME_TASK = 0.7;

function itemsOf(runs: readonly Run[]): Item[] {
  return runs.map((run) => {
    // A request may hold the values of arguments, which tell branches apart and not tasks.
    const values = run.calls.flatMap(({ args }) => Object.values(args).filter((value) => typeof value === 'string'));
    const names = stemsOf(run.calls.map(({ tool }) => tool).join(' '));
    const given = new Set(wordsOf(values.join(' ')).map(({ stem }) => stem));
    const stems = [...stemsOf(openingOf(run))].filter((stem) => !given.has(stem) || names.has(stem));
    return { run, words: new Map(stems.map((stem) => [stem, 1])), tools: new Set(run.calls.map(({ tool }) => tool)) };
  });
}

/** The items with their words weighted by how well they can tell these items apart. */
function weighted(items: readonly Item[]): Item[] {
  const counts = groupBy(
    items.flatMap(({ words }) => [...words.keys()]),
    (stem) => stem,
  );
  return items.map((item) => {
    const weights = [...item.words.keys()].map((stem) => {
      const share = (counts.get(stem)?.length ?? 1) / items.length;
      return [stem, 0.4 - Math.log(Math.max(share, 0.3))] as const;
    });
    const length = Math.hypot(...weights.map(([, weight]) => weight));
    const words = new Map(weights.map(([stem, weight]) => [stem, weight / length]));
    return { ...item, words };
  });
}

function sumOf(items: readonly Item[]): Vector {
  const sum = new Map<string, number>();
  for (const { words } of items) for (const [word, weight] of words) sum.set(word, (sum.get(word) ?? 0) + weight);
  return sum;
}

function dot(a: Vector, b: Vector): number {
  return [...a].reduce((sum, [word, weight]) => sum + weight * (b.get(word) ?? 0), 0);
}

/** One run for each customer and request, and no more than a sample. */
function independent(items: readonly Item[]): Item[] {
  const distinct = groupBy(items, ({ run, words }) => `${customerOf(run)} ${[...words.keys()]}`);
  const typical = [...distinct.values()].flatMap((same) => same[Math.floor(same.length / 2)] ?? []);
  return shuffled(
    typical.filter(({ words }) => words.size > 0),
    seeded(1),
  ).slice(0, SAMPLE);
}

/** How far apart two groups' requests are, and how alike they are across the groups next to within them. */
function contrast(a: readonly Item[], b: readonly Item[]): { distance: number; ratio: number } {
  if (a.length < 2 || b.length < 2) return { distance: 0, ratio: 1 };
  const [x, y] = [sumOf(a), sumOf(b)];
  const within = (sum: Vector, count: number) => (dot(sum, sum) - count) / (count * (count - 1));
  const [inA, inB, across] = [within(x, a.length), within(y, b.length), dot(x, y) / (a.length * b.length)];
  const distance = (inA + inB - 2 * across) / (1 / a.length + 1 / b.length);
  return { distance, ratio: across / (Math.max(inA, inB) || 1) };
}

function usualTools(items: readonly Item[], least: number): Set<string> {
  const counts = groupBy(
    items.flatMap(({ tools }) => [...tools]),
    (tool) => tool,
  );
  return new Set([...counts].filter(([, uses]) => uses.length >= least * items.length).map(([tool]) => tool));
}

/** Whether most of a group's requests are made, in the same words, more often by the other group. Routing could not reach it. */
function isDrownedOut(group: readonly Item[], other: readonly Item[]): boolean {
  const keyOf = ({ words }: Item) => [...words.keys()].sort().join(' ');
  const [ours, theirs] = [groupBy(group, keyOf), groupBy(other, keyOf)];
  return shareOf(group, (item) => (theirs.get(keyOf(item))?.length ?? 0) >= (ours.get(keyOf(item))?.length ?? 0)) > 0.5;
}

/** Whether two groups are for different tasks: their requests differ beyond chance, or they share no tool and few words. */
function differ(first: readonly Item[], second: readonly Item[]): boolean {
  const left = independent(first);
  const both = weighted([...left, ...independent(second)]);
  const [a, b] = [both.slice(0, left.length), both.slice(left.length)];
  const [ours, theirs] = [usualTools(first, 0.25), usualTools(second, 0.25)];
  const { distance, ratio } = contrast(a, b);
  const isFew = first.length + second.length < FEW;
  if (likeness(ours, theirs) === 0 || isFew) {
    if (Math.min(a.length, b.length) >= 3) return ratio < SAME_TASK;
    // Too few requests to tell chance from difference: the more tools they share, the fewer words they need to.
    const [x, y] = [sumOf(a), sumOf(b)];
    return dot(x, y) / (Math.sqrt(dot(x, x) * dot(y, y)) || 1) + 0.8 * likeness(ours, theirs) < 0.6;
  }
  if (isDrownedOut(a, b) || isDrownedOut(b, a)) return false;
  // Runs that begin differently and share little more than their close need only a slight difference in their requests.
  const [start, otherStart] = [first, second].map(
    (items) => commonest(items.map(({ run }) => run.calls[0]?.tool ?? ''))[0] ?? '',
  );
  const isForeign = likeness(ours, theirs) < FOREIGN && !theirs.has(start ?? '') && !ours.has(otherStart ?? '');
  if (isForeign && Math.min(a.length, b.length) >= FEW && Math.min(ours.size, theirs.size) > 2) return ratio < 0.9;
  // Runs that only stop sooner than the others are more likely a branch of the same task.
  const isPart = [...ours].every((tool) => theirs.has(tool)) || [...theirs].every((tool) => ours.has(tool));
  if (ratio >= (isPart ? SAME_TASK - 0.2 : SAME_TASK)) return false;
  const random = seeded(1);
  const chance = Array.from({ length: SHUFFLES }, () => {
    const mixed = shuffled([...a, ...b], random);
    return contrast(mixed.slice(0, a.length), mixed.slice(a.length)).distance;
  });
  const spread = Math.hypot(...chance) / Math.sqrt(SHUFFLES);
  return distance > Math.min(LEAST_DEVIATIONS, 1 + both.length / 6) * (isPart ? 1.4 : 1) * spread;
}

/** Each item moved to the group whose requests and tools make it likeliest. */
function reassigned(groups: readonly (readonly Item[])[], byWords = true): Item[][] {
  const featuresOf = ({ words, tools }: Item) => [
    ...(byWords ? words.keys() : []),
    ...[...tools].map((tool) => `(${tool})`),
  ];
  const counts = groups.map((group) => groupBy(group.flatMap(featuresOf), (feature) => feature));
  const overall = groupBy(groups.flat().flatMap(featuresOf), (feature) => feature);
  const total = groups.flat().length;
  const moved = groups.map((): Item[] => []);
  for (const [home, group] of groups.entries()) {
    for (const item of group) {
      const scores = groups.map(({ length }, at) => {
        const self = at === home && length > 1 ? 1 : 0;
        const chance = (feature: string) =>
          ((counts[at]?.get(feature)?.length ?? 0) - self + (overall.get(feature)?.length ?? 0) / total) /
          (length - self + 1);
        return featuresOf(item).reduce((sum, feature) => sum + Math.log(chance(feature)), Math.log(length - self));
      });
      moved[scores.indexOf(Math.max(...scores))]?.push(item);
    }
  }
  return moved.filter(({ length }) => length > 0);
}

/** Tasks may make the same calls, and differ only in a constant such as `status: "frozen"` that no customer says. */
function splitByConstant(items: readonly Item[]): (readonly Item[])[] | undefined {
  const uses = items.flatMap((item) =>
    item.run.calls.flatMap(({ tool, args }) =>
      Object.entries(args).flatMap(([name, value]) =>
        typeof value === 'string' || typeof value === 'boolean' ? { item, value, key: `${tool} ${name} ${value}` } : [],
      ),
    ),
  );
  const isGiven = ({ item: { run }, value }: (typeof uses)[number]) =>
    run.messages.some(({ from, text }) => from === 'customer' && holdsWords(text, String(value))) ||
    (typeof value === 'string' && run.calls.some(({ result }) => JSON.stringify(result).includes(value)));
  for (const same of groupBy(uses, ({ key }) => key).values()) {
    const having = new Set(same.map(({ item }) => item));
    const sides = [[...having], items.filter((item) => !having.has(item))] as const;
    const isSlight = (side: readonly Item[]) =>
      independent(side).length < Math.max(2 * FEW, 0.1 * Math.min(SAMPLE, items.length));
    if (having.size < 2 * FEW || sides.some(isSlight) || shareOf(same.slice(0, 50), isGiven) > 0.7) continue;
    if (!differ(...sides)) continue;
    const settled = reassigned(sides);
    if (settled.length === 2) return settled;
  }
  return undefined;
}

/** Splits by the tool whose use the request foretells best, for as long as there is one. */
function split(items: readonly Item[]): (readonly Item[])[] {
  const sample = weighted(independent(items));
  const by = (some: readonly Item[], tool: string) =>
    [some.filter(({ tools }) => tools.has(tool)), some.filter(({ tools }) => !tools.has(tool))] as const;
  const ranked = [...usualTools(items, 0)]
    .map((tool) => ({ tool, distance: contrast(...by(sample, tool)).distance }))
    .sort((a, b) => b.distance - a.distance);
  const isApart = (tool: string) => {
    const [having, rest] = by(items, tool);
    const theirs = usualTools(having, 0.25);
    return rest.length > 0 && shareOf(rest, ({ tools }) => likeness(tools, theirs) > FOREIGN) < 0.4;
  };
  const tried = [...ranked.slice(0, 3), ...[ranked.slice(3).find(({ tool }) => isApart(tool)) ?? []].flat()];
  for (const { tool } of tried) {
    const exact = by(items, tool);
    if (exact[1].length === 0) continue;
    // The requests are the test, so until it is passed only the calls may move a run.
    const sides = [reassigned(reassigned(exact, false), false), exact].find(([a, b]) => a && b && differ(a, b));
    if (!sides) continue;
    const settled = reassigned(reassigned(sides));
    if (settled.length === 2) return settled.flatMap(split);
  }
  return splitByConstant(items)?.flatMap(split) ?? [items];
}

/** The items in groups that have no tool in common. */
function unconnected(items: readonly Item[]): Item[][] {
  const callers = groupBy(
    items.flatMap((item) => [...item.tools].map((tool) => ({ tool, item }))),
    ({ tool }) => tool,
  );
  const left = new Set(items);
  const groups: Item[][] = [];
  for (const first of left) {
    const group = [first];
    left.delete(first);
    for (const { tools } of group) {
      for (const tool of tools) {
        for (const { item } of callers.get(tool) ?? []) if (left.delete(item)) group.push(item);
        callers.delete(tool);
      }
    }
    groups.push(group);
  }
  return groups;
}

/** Runs by task, largest group first. Runs are one task unless the opening request foretells which calls they make. */
export function groupRuns(runs: readonly Run[]): Run[][] {
  const known = groupBy(runs, ({ logged }) => logged?.workflow);
  const groups: Item[][] = [];
  const parts = unconnected(itemsOf(known.get(undefined) ?? [])).flatMap((part) =>
    part.length < FEW ? part.map((item) => [item]) : split(part),
  );
  for (const group of parts.sort((a, b) => b.length - a.length)) {
    const [tools, words] = [usualTools(group, 0), new Set(sumOf(group).keys())];
    const isNear = ([first]: readonly Item[]) =>
      group.length >= FEW ||
      (first && likeness(tools, first.tools) + likeness(words, new Set(first.words.keys())) > 0.3);
    const same = groups.find((other) => isNear(other) && !differ(other, group));
    if (same) for (const item of group) same.push(item);
    else groups.push([...group]);
  }
  known.delete(undefined);
  const found = reassigned(groups.filter(({ length }) => length > 0)).map((group) => group.map(({ run }) => run));
  const order = new Map(runs.map((run, at) => [run, at]));
  const inOrder = (group: Run[]) => group.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  return [...known.values(), ...found.map(inOrder)].sort((a, b) => b.length - a.length);
}
