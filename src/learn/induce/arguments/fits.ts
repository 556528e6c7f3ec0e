import type { Json } from '../../../json.ts';
import { commonest, groupBy, isAlike, type RecordedCall, valueKey } from '../../run.ts';
import { likeness, stemsOf } from '../../said.ts';
import { negate, printCondition, truthIn } from '../conditions/condition.ts';
import { type Evidence, explain } from '../conditions/explain.ts';
import { derivedFrom, type Feature, fieldsOf } from '../conditions/features.ts';
import { spansOf } from '../conditions/relations.ts';
import { phraseOf } from '../dialogue/wording.ts';
import type { Draft } from '../draft.ts';
import { customersIn, rateOf, sourceOf, type Trace, weightOf } from '../trace.ts';
import { formulasFor, templatesFor } from './formulas.ts';

/** An argument's value in each trace; `undefined` where the run has none. */
export type Values = readonly (Json | undefined)[];

/** One argument of one step, across the traces that reach it. */
export interface Argument {
  readonly name: string;
  readonly tool: string;
  readonly traces: readonly Trace[];
  readonly calls: readonly (RecordedCall | undefined)[];
  readonly values: Values;
  readonly evidence: Evidence;
  /** The questions to put before the call. */
  readonly before: Draft[];
}

/** An expression, with whether it gives the recorded value in each trace, and the share of the traces in which it does. */
interface Fit {
  readonly feature: Feature;
  readonly hits: readonly (boolean | undefined)[];
  readonly share: number;
}

const MAX_CASES = 6;
/** An expression that gives this share of the values gives them all, slips aside. */
export const ALL_BUT_SLIPS = 0.9;

function constantsFor(traces: readonly Trace[], values: Values): Feature[] {
  const rows = [...traces.keys()].filter((at) => values[at] !== undefined);
  // A value that only one customer had may be that customer's own.
  const shared = [...groupBy(rows, (at) => valueKey(values[at] ?? null)).values()].filter(
    (group) => new Set(group.map((at) => traces[at]?.customer)).size > 1,
  );
  return shared.map((group) => {
    const [value = null] = commonest(
      group.map((at) => values[at] ?? null),
      sourceOf,
    );
    return { source: sourceOf(value), variables: [], values: traces.map(() => value), bits: 1 };
  });
}

function fitOf(feature: Feature, traces: readonly Trace[], values: Values): Fit {
  const hits = values.map((value, at) => {
    const given = feature.values[at];
    return value === undefined || given === undefined ? undefined : isAlike(given, value);
  });
  const [shown, all] = [hits, values].map((each) => weightOf(traces, (_, at) => each[at] !== undefined));
  // A run that left out the call behind a value says nothing of it, but it takes some runs that did not.
  return { feature, hits, share: weightOf(traces, (_, at) => hits[at]) / (Math.max(shown ?? 0, (all ?? 0) / 3) || 1) };
}

/** The expression that gives the most of these values. Among equals: exact in type and case, named like the argument, simple. */
export function bestFit({ name, traces }: Argument, values: Values): Fit | undefined {
  const customer = {
    source: 'customer_id',
    variables: ['customer_id'],
    bits: -1,
    values: traces.map(({ run }) => run.customerId),
  };
  const fields = fieldsOf(traces);
  const known = [...fields, ...derivedFrom(fields, traces), ...spansOf(fields)];
  const words = stemsOf(phraseOf(name));
  const merit = ({ feature, share }: Fit) => {
    const exact = rateOf(traces, (_, at) => feature.values[at] === values[at]);
    const named = likeness(words, stemsOf(phraseOf(feature.source.split('.').at(-1) ?? '')));
    const echo = feature.source.includes('.') && !named ? 2 : 0;
    return share + 0.004 * (exact + named + (feature.source === name ? 2 : 0) - feature.bits - echo);
  };
  const best = (features: readonly Feature[]) =>
    features
      .map((feature) => fitOf(feature, traces, values))
      .filter(({ share }) => share > 0)
      .map((fit) => ({ fit, merit: merit(fit) }))
      .sort((a, b) => b.merit - a.merit)[0]?.fit;
  const plain = best([customer, ...known.toReversed(), ...constantsFor(traces, values)]);
  if ((plain?.share ?? 0) >= ALL_BUT_SLIPS) return plain;
  const derived = best([...formulasFor(known, values), ...templatesFor(fields, values)]);
  if (!plain || !derived) return plain ?? derived;
  // A formula has no value where its operand is missing, so even `x * 1` can have a larger share than `x`.
  if (derived.hits.every((hit, at) => Boolean(hit) === Boolean(plain.hits[at])))
    return {
      ...derived,
      feature: { ...derived.feature, source: plain.feature.source, variables: plain.feature.variables },
    };
  return merit(derived) > merit(plain) ? derived : plain;
}

/**
 * A fit, giving way to the result of an optional step wherever that step was taken. To pass on such a result is no
 * coincidence, so it takes two runs and not two customers.
 */
function superseded({ traces }: Argument, values: Values, fit: Fit): Fit {
  const optional = fieldsOf(traces).filter(
    (field) =>
      traces.some(({ variables }) => !variables.has(field.variables[0] ?? '')) &&
      values.filter(
        (value, at) =>
          fit.hits[at] === false && value !== null && typeof value !== 'boolean' && field.values[at] === value,
      ).length > 1,
  );
  const fits = optional.map(({ source, variables, values: own }) => {
    const feature = {
      ...fit.feature,
      source: `${source} != null ? ${source} : ${fit.feature.source}`,
      variables: [...variables, ...fit.feature.variables],
      values: own.map((value, at) => (value === null ? fit.feature.values[at] : value)),
    };
    return fitOf(feature, traces, values);
  });
  return fits.reduce((best, each) => (each.share > best.share ? each : best), fit);
}

/** The values that are left once several expressions have each taken those that they give. */
function unexplained(argument: Argument, values: Values, depth = 0): Values {
  const fit = depth < MAX_CASES ? bestFit(argument, values) : undefined;
  if (!fit || customersIn(argument.traces, (_, at) => fit.hits[at]) < 2) return values;
  return unexplained(
    argument,
    values.map((value, at) => (fit.hits[at] ? undefined : value)),
    depth + 1,
  );
}

/** An expression for the values, which may choose among several by conditions. Questions are put only by `adopt`. */
export function casesFor(
  argument: Argument,
  values: Values,
  depth = 0,
): { share: number; adopt(): string } | undefined {
  const { traces, evidence, before } = argument;
  const plain = bestFit(argument, values);
  if (!plain) return undefined;
  const first = superseded(argument, values, plain);
  const alone = { share: first.share, adopt: () => first.feature.source };
  const missed = values.map((value, at) => (first.hits[at] === false ? value : undefined));
  const second =
    depth < MAX_CASES && customersIn(traces, (_, at) => missed[at] !== undefined) > 1 && bestFit(argument, missed);
  if (!second) return alone;
  const { hits } = fitOf(second.feature, traces, values);
  // A value that nothing accounts for is a slip, and no evidence against the second source.
  const slips = unexplained(argument, missed);
  const labels = hits.map((hit, at) => ((hit && first.hits[at]) || slips[at] !== undefined ? undefined : hit));
  const found = explain(traces, labels, evidence);
  if (!found) return alone;
  const holds = (at: number) => truthIn(found.condition, at);
  const rest = casesFor(
    argument,
    values.map((value, at) => (holds(at) === false ? value : undefined)),
    depth + 1,
  );
  const [yes, no] = [true, false].map((side) =>
    weightOf(traces, (_, at) => values[at] !== undefined && holds(at) === side),
  );
  const share =
    (weightOf(traces, (_, at) => holds(at) && hits[at]) + (no ?? 0) * (rest?.share ?? 0)) / ((yes ?? 0) + (no ?? 0));
  if (!rest || !(share > first.share)) return alone;
  const adopt = () => {
    const { steps, condition } = found.adopt();
    before.push(
      ...steps.filter(
        (step) => step.kind !== 'ask' || !before.some((other) => other.kind === 'ask' && other.name === step.name),
      ),
    );
    const [test, then, otherwise] = [printCondition(condition), second.feature.source, rest.adopt()];
    if (then === 'true' && otherwise === 'false') return test;
    return then === 'false' && otherwise === 'true'
      ? printCondition(negate(condition))
      : `${test} ? ${then.includes(' ? ') ? `(${then})` : then} : ${otherwise}`;
  };
  return { share, adopt };
}
