import { isObject } from '../../json.ts';
import { commonest, groupBy, type RecordedCall } from '../run.ts';
import { type Condition, testsOf, truthIn } from './conditions/condition.ts';
import { fieldsOf } from './conditions/features.ts';
import { type Labels, searchCondition } from './conditions/search.ts';
import { customersIn, rateOf, type Trace, weightOf } from './trace.ts';

/** How far ahead a call may be and still be taken for the one that is due. */
const WINDOW = 3;
/** What is left of a run's weight after each slip. */
const AFTER_SLIP = 0.85;
/** How often agents are taken to slip at any one step. */
const SLIP_RATE = 0.05;
/** The evidence that it takes to rule out chance, in bits. */
const ENOUGH_BITS = 3.5;
/** A side of a fork with fewer customers than this may be lopsided by chance. */
const SMALL_SIDE = 8;

/** The calls that lie ahead of a trace. */
export function aheadOf({ rest, passed }: Trace): RecordedCall[] {
  return rest.filter((call) => !passed.has(call));
}

const willCall = (tool: string) => (trace: Trace) => aheadOf(trace).some((call) => call.tool === tool);
const toolsAhead = (traces: readonly Trace[]) =>
  new Set(traces.flatMap((trace) => aheadOf(trace).map(({ tool }) => tool)));

/** The call of a tool that is due, a little ahead, or was just passed over. */
export function nearCall(trace: Trace, tool: string): RecordedCall | undefined {
  const isIt = (call: RecordedCall) => call.tool === tool;
  return (
    aheadOf(trace).slice(0, WINDOW).find(isIt) ?? trace.rest.findLast((call) => trace.passed.has(call) && isIt(call))
  );
}

/** Sets aside a trace's next call as a slip. */
export function passOver(trace: Trace): void {
  const [head] = aheadOf(trace);
  if (head) trace.passed.add(head);
  trace.weight *= AFTER_SLIP;
}

/** Sets aside the rare call whose result has none of the usual fields, where a proper call of the tool comes right after it. */
export function passOverDuds(traces: readonly Trace[], tool: string): void {
  const fieldsIn = (call?: RecordedCall) =>
    call?.tool === tool && isObject(call.result) ? Object.keys(call.result) : [];
  const [usual = []] = commonest(
    traces.map((trace) => fieldsIn(nearCall(trace, tool))),
    String,
  );
  const isProper = (call?: RecordedCall) => fieldsIn(call).some((field) => usual.includes(field));
  const duds = traces.filter((trace) => {
    const [first, second] = aheadOf(trace);
    return fieldsIn(first).length > 0 && !isProper(first) && isProper(second);
  });
  if (duds.length <= SLIP_RATE * traces.length) duds.forEach(passOver);
}

/** Moves a trace past its call of a tool, which it returns, setting aside whatever came first. */
export function advance(trace: Trace, tool: string): RecordedCall | undefined {
  const call = nearCall(trace, tool);
  const ahead = aheadOf(trace);
  if (call === undefined && trace.borrowed.has(tool)) trace.isBriefed = true;
  else if (call !== ahead[0]) trace.weight *= AFTER_SLIP;
  if (call === undefined) return undefined;
  const stale = new Set([...trace.passed].filter(({ at }) => at < call.at - 4 * WINDOW));
  for (const skipped of ahead.slice(0, Math.max(0, ahead.indexOf(call)))) trace.passed.add(skipped);
  trace.rest = trace.rest.filter((each) => each !== call && !stale.has(each));
  return call;
}

/** Among the next calls of these traces, the tool that least often comes after one of the others. */
export function earliestTool(traces: readonly Trace[]): string | undefined {
  const count = (trace: Trace, tool: string) => aheadOf(trace).filter((call) => call.tool === tool).length;
  const heads = [...groupBy(traces, (trace) => aheadOf(trace)[0]?.tool ?? '')].map(([tool, group]) => {
    const counts = group.map((trace) => count(trace, tool)).sort((a, b) => a - b);
    return { tool, group, usual: counts[Math.floor(counts.length / 2)] ?? 1 };
  });
  type Head = (typeof heads)[number];
  const orders = traces.map((trace) => aheadOf(trace).map(({ tool }) => tool));
  const leads = (first: Head, second: Head) =>
    weightOf(traces, (trace, at) => {
      const [from = -1, to = -1] = [first, second].map(({ tool }) => orders[at]?.indexOf(tool));
      return from >= 0 && from < to && count(trace, second.tool) >= second.usual;
    });
  const ranked = heads.map((head) => {
    const shares = heads.map((other) =>
      other === head ? 0 : leads(other, head) / (leads(other, head) + leads(head, other) + 0.5),
    );
    return { ...head, lateness: shares.reduce((sum, share) => sum + Math.max(0, share - 0.3), 0) };
  });
  // Among equals the rarest goes first, so that slips are out of the way before the forks are learned.
  return ranked.sort((a, b) => a.lateness - b.lateness || weightOf(a.group) - weightOf(b.group))[0]?.tool;
}

/** Whether so many traces would hardly all do something that has this chance. */
export function isBeyondChance(traces: readonly Trace[], chance: number): boolean {
  return weightOf(traces) * -Math.log2(Math.max(chance, 0.05)) > ENOUGH_BITS;
}

/** The tools ahead of one side of a fork that belong after it, because the other side calls them too or well might. */
export function sharedTools(side: readonly Trace[], other: readonly Trace[], beyond: ReadonlySet<string>): Set<string> {
  const tools = [...toolsAhead(side)];
  const seen = tools.filter((tool) => {
    const [here, there] = [rateOf(side, willCall(tool)), rateOf(other, willCall(tool))];
    return there > 0.5 || (there > 0.15 * here && other.filter(willCall(tool)).length > 1);
  });
  // A customer's runs mostly go the same way, so here each customer counts once.
  const alone = [...groupBy(other, ({ customer }) => customer).values()].flatMap(([first]) =>
    first ? { ...first, weight: 1 } : [],
  );
  const possible = tools.filter((tool) => other.length > 0 && !isBeyondChance(alone, 1 - rateOf(side, willCall(tool))));
  const certain = new Set([...beyond, ...seen]);
  const own = new Set(tools.filter((tool) => !certain.has(tool) && !possible.includes(tool)));
  // The other side cannot join at a call that leads up to one which it never makes.
  const leadsUp = (tool: string) =>
    rateOf(side.filter(willCall(tool)), (trace) => {
      const ahead = aheadOf(trace).map((call) => call.tool);
      return ahead.slice(ahead.lastIndexOf(tool)).some((name) => own.has(name));
    }) > 0.5;
  const shared = new Set([...certain, ...possible.filter((tool) => !leadsUp(tool))]);
  const usual = new Set([...shared].filter((tool) => rateOf(other, willCall(tool)) > 0.3));
  // What only some of this side do, and only after a shared call, is a later fork's business.
  const isLater = (tool: string) => {
    const callers = side.filter(willCall(tool));
    const follows = (trace: Trace) => {
      const tools = aheadOf(trace).map((call) => call.tool);
      return tools.slice(0, tools.indexOf(tool)).some((name) => usual.has(name));
    };
    return rateOf(side, willCall(tool)) < 0.7 && rateOf(callers, follows) >= 0.5;
  };
  return new Set([...shared, ...[...toolsAhead(side)].filter(isLater)]);
}

/**
 * The tools ahead that some other test accounts for, on both sides of a fork alike. The few customers of a small side
 * may all happen to go one way at the next fork, which must not make that way the side's own.
 */
export function independentTools(condition: Condition, side: readonly Trace[], other: readonly Trace[]): string[] {
  if (Math.min(customersIn(side), customersIn(other)) >= SMALL_SIDE) return [];
  const traces = [...side, ...other];
  const tested = new Set(testsOf(condition).map(({ feature }) => feature.source));
  const features = fieldsOf(traces);
  return [...toolsAhead(side)].filter((tool) => {
    const found = searchCondition(features, traces, traces.map(willCall(tool)), 2)?.condition;
    if (!found || testsOf(found).some(({ feature }) => tested.has(feature.source))) return false;
    // It is not the fork's own condition in other words, nor one that only the callers of this side could meet.
    const meeting = customersIn(other, (_, at) => truthIn(found, side.length + at));
    return (
      customersIn(side, (_, at) => truthIn(found, at) === false) > 0 &&
      meeting < 3 + rateOf(other, willCall(tool)) * other.length
    );
  });
}

/** Whether these traces never come to the shared calls at which the other side of their fork joins those that wait. */
export function partsForGood(
  traces: readonly Trace[],
  other: readonly Trace[],
  { tools: shared, waiting }: { readonly tools: ReadonlySet<string>; readonly waiting: readonly Trace[] },
): boolean {
  const others = [...other, ...waiting];
  const usual = [...toolsAhead(others)].filter((tool) => rateOf(others, willCall(tool)) > 0.6);
  const comesThere = (trace: Trace) => usual.some((tool) => willCall(tool)(trace));
  return (
    rateOf(other, (trace) => usual.some((tool) => shared.has(tool) && willCall(tool)(trace))) > 0.5 &&
    rateOf(traces, comesThere) < 0.2 &&
    isBeyondChance(traces, 1 - rateOf(others, comesThere))
  );
}

/** Whether these traces make no more calls, slips aside, while the others do. */
export function allEnd(traces: readonly Trace[], others: readonly Trace[]): boolean {
  if (rateOf(traces, (trace) => aheadOf(trace).length === 0) < 0.7) return false;
  return [...toolsAhead(traces)].every(
    (tool) =>
      customersIn(traces, willCall(tool)) < 2 ||
      rateOf(traces, willCall(tool)) < Math.max(SLIP_RATE, 0.3 * rateOf(others, willCall(tool))),
  );
}

/** Whether a customer's own runs differ about as much as any two runs do, so that the case is not what decides. */
function isErratic(traces: readonly Trace[], labels: readonly boolean[]): boolean {
  const groups = [...groupBy(traces.keys(), (at) => traces[at]?.customer).values()].filter(({ length }) => length > 2);
  const rate = rateOf(traces, (_, at) => labels[at]);
  const spreads = groups.map((rows) => {
    const yes = rows.filter((at) => labels[at]).length;
    return (yes * (rows.length - yes)) / (rows.length * (rows.length - 1));
  });
  const isTypical = groups.flat().length > traces.length / 2;
  // Customers have many runs, but too few came this far to show that any of them keeps to one way.
  if (!isTypical) return customersIn(traces) < SMALL_SIDE && rateOf(traces, ({ runs }) => runs > 2) > 0.5;
  return spreads.reduce((a, b) => a + b, 0) / groups.length > 0.4 * rate * (1 - rate);
}

/** What to do about a call that no condition explains: go by the majority, unless there is more to it than slips. */
export function verdictOn(all: readonly Trace[], given: Labels, isLookUp = false): 'always' | 'never' | 'open' {
  const [traces, labels] = [
    all.filter((_, at) => given[at] !== undefined),
    given.filter((label) => label !== undefined),
  ];
  const majority = rateOf(traces, (_, at) => labels[at]) >= 0.5;
  const differs = (_: Trace, at: number) => labels[at] !== majority;
  const slips = SLIP_RATE * traces.length;
  const isMany = traces.filter(differs).length > slips + 3 * Math.sqrt(slips) && customersIn(traces, differs) > 4;
  if (isMany && !isErratic(traces, labels)) return 'open';
  // A needless look-up does no harm, and a missing one hides the facts that a later fork goes by.
  return majority || (isLookUp && isMany && rateOf(traces, (_, at) => labels[at]) >= 0.3) ? 'always' : 'never';
}
