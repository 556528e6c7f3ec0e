import { isList, isObject, type Json, own } from '../../json.ts';
import { commonest, groupBy, isAlike, type RecordedCall, shareOf, valueKey } from '../run.ts';
import { holdsWords, likeness, stemsOf } from '../said.ts';
import { printType, questionFor, type Sample, sampleOf, schemaOf, typeOf } from './answers.ts';
import { negate, printCondition, truthIn } from './condition.ts';
import type { Draft } from './draft.ts';
import { type Evidence, explain, takeOffer } from './explain.ts';
import { derivedFrom, type Feature, fieldsOf } from './features.ts';
import { formulasFor } from './formulas.ts';
import { elementTraces, indexIn, type KeyedList, keyedListsOf, listNamedBy, pickOffer } from './lists.ts';
import { searchCondition } from './search.ts';
import { bind, customersIn, fieldOf, rateOf, sourceOf, type Trace, weightOf } from './trace.ts';
import { nameFrom, phraseOf, usualWording } from './wording.ts';

type Values = readonly (Json | undefined)[];

/** One argument of one step, across the traces that reach it. */
interface Argument {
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
const ALL_BUT_SLIPS = 0.9;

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
function bestFit({ name, traces }: Argument, values: Values): Fit | undefined {
  const customer = {
    source: 'customer_id',
    variables: ['customer_id'],
    bits: -1,
    values: traces.map(({ run }) => run.customerId),
  };
  const fields = fieldsOf(traces);
  const known = [...fields, ...derivedFrom(fields, traces)];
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
  return best([...(plain ? [plain.feature] : []), ...formulasFor(known, values)]);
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
function casesFor(argument: Argument, values: Values, depth = 0): { share: number; adopt(): string } | undefined {
  const { traces, evidence, before } = argument;
  const first = bestFit(argument, values);
  if (!first) return undefined;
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
      : `${test} ? ${then} : ${otherwise}`;
  };
  return { share, adopt };
}

/** The first element that meets some condition, if that is the one that the runs chose. */
function filterFor({ traces, values }: Argument, keyed: KeyedList): string | undefined {
  const rows = traces.flatMap((trace, at) => {
    const chosen = indexIn(keyed, at, values[at]);
    const elements = elementTraces(keyed, { ...trace, variables: new Map() }, at, 'each').slice(0, chosen + 1);
    return elements.map((element, index) => ({ element, label: index === chosen }));
  });
  const elements = rows.map(({ element }) => element);
  const condition = searchCondition(
    fieldsOf(elements),
    elements,
    rows.map(({ label }) => label),
  )?.condition;
  if (!condition || rateOf(elements, (_, at) => truthIn(condition, at) === rows[at]?.label) < 0.93) return undefined;
  const element = `${keyed.list.source}.filter(each, ${printCondition(condition)})[0]`;
  return keyed.key === undefined ? element : fieldOf(element, keyed.key);
}

/** The earlier result that holds the value only inside a text, which the customer then has to be shown. */
function textHolding({ traces, values }: Argument): Feature | undefined {
  const holds = (text: Json | undefined, value: Json | undefined) =>
    typeof text === 'string' &&
    typeof value === 'string' &&
    text !== value &&
    /\d/.test(value) &&
    holdsWords(text, value);
  const having = rateOf(traces, (_, at) => values[at] !== undefined);
  const holders = fieldsOf(traces).filter((field) => traces.some((_, at) => holds(field.values[at], values[at])));
  const share = rateOf(traces, (_, at) => holders.some((field) => holds(field.values[at], values[at])));
  const source = holders.map((field) => field.source).join('}{');
  return holders[0] && share >= 0.8 * having && !source.includes('"') ? { ...holders[0], source } : undefined;
}

function ask(argument: Argument, samples: readonly (Sample | undefined)[], sharesMessage: boolean): string {
  const { tool, traces, values, evidence, before } = argument;
  const name = nameFrom(argument.name);
  const type = typeOf(
    argument.name,
    samples.filter((each) => each !== undefined),
    schemaOf(evidence, tool, argument.name),
    evidence.reader,
  );
  const questions = new Map(traces.map((trace, at) => [trace, samples[at]?.exchange?.question]));
  const usual = sharesMessage ? undefined : usualWording(traces, (trace) => questions.get(trace), evidence);
  const holder = textHolding(argument);
  if (holder) before.push({ kind: 'say', text: `Here is what I found: {${holder.source}}` });

  before.push({ kind: 'ask', name, type: printType(type), text: questionFor(name, type, usual) });
  for (const [at, trace] of traces.entries()) bind(trace, name, values[at]);
  return name;
}

/** Asks for a value that only some of the ways here have asked for already. */
function askWhereLacking(argument: Argument, samples: readonly (Sample | undefined)[]): string {
  const steps: Draft[] = [];
  const name = ask({ ...argument, before: steps }, samples, false);
  const feature = { source: name, variables: [name], values: [null], bits: 0 };
  const condition = { feature, operator: '==', value: null, negated: false } as const;
  argument.before.push({ kind: 'if', condition, steps, otherwise: [] });
  return name;
}

/** Where an argument comes from, as an expression. What nothing accounts for is asked of the customer. */
function sourceFor(argument: Argument): string {
  const { name, traces, calls, values, evidence, before } = argument;
  if (/^customer_?id$/i.test(name)) return 'customer_id';
  const sampleAt = (argumentName: string, at: number) => {
    const [trace, call] = [traces[at], calls[at]];
    return trace && call && own(call.args, argumentName) !== undefined
      ? sampleOf(trace.run, call, argumentName, evidence.reader)
      : undefined;
  };
  const samples = traces.map((_, at) => sampleAt(name, at));
  const among = (test: (at: number) => unknown) =>
    weightOf(traces, (_, at) => samples[at] && test(at)) / (weightOf(traces, (_, at) => samples[at]) || 1);
  const said = among((at) => samples[at]?.exchange);
  const sharesMessage =
    among((at) =>
      Object.keys(calls[at]?.args ?? {}).some(
        (other) => other !== name && samples[at]?.exchange && sampleAt(other, at)?.exchange === samples[at]?.exchange,
      ),
    ) > 0.5;

  const lacking = values.map((value, at) => (traces[at]?.variables.has(nameFrom(name)) ? undefined : value));
  const isPartlyAsked =
    traces.some(({ variables }) => variables.has(nameFrom(name))) &&
    customersIn(traces, (_, at) => lacking[at] !== undefined) > 0;
  const elsewise = isPartlyAsked ? bestFit(argument, lacking) : undefined;
  if (isPartlyAsked && (!elsewise || elsewise.share < 0.5 || said >= 0.8)) return askWhereLacking(argument, samples);

  const fit = bestFit(argument, values);
  if (fit?.feature.variables.length === 0) {
    const named = among((at) => holdsWords(samples[at]?.exchange?.question ?? '', phraseOf(name)));
    const inReply = among((at) => samples[at]?.exchange?.question) > 0.5;
    const isAsked = said >= 0.8 && (fit.share < ALL_BUT_SLIPS || named > 0.5 || (sharesMessage && inReply));
    if (isAsked || textHolding(argument)) return ask(argument, samples, sharesMessage);
  }
  // Without verification, nothing else would tell the workflow an id that customers give themselves.
  const isGivenId = fit?.feature.source === 'customer_id' && said >= 0.8;
  const keyed = (fit?.share ?? 0) < ALL_BUT_SLIPS ? listNamedBy(keyedListsOf(traces), traces, values) : undefined;
  if (keyed) {
    const offer = pickOffer(keyed, traces, { argument: name, values }, evidence);
    const rule = offer.told < 0.5 ? filterFor(argument, keyed) : undefined;
    if (rule) return rule;
    before.push(...offer.steps());
    takeOffer(offer, traces);
    return nameFrom(name);
  }
  if (isGivenId || (said >= 0.8 && (fit?.share ?? 0) < said - 0.1)) return ask(argument, samples, sharesMessage);
  const cases = casesFor(argument, values);
  const least = fit?.feature.variables.length ? 0.3 : 0.5;
  return cases && cases.share > Math.max(least, said - 0.1) ? cases.adopt() : ask(argument, samples, sharesMessage);
}

/** The arguments of a step, from the call that each trace made there, and the questions that must come before it. */
export function argumentsFor(
  tool: string,
  traces: readonly Trace[],
  calls: readonly (RecordedCall | undefined)[],
  evidence: Evidence,
): { readonly before: Draft[]; readonly args: [string, string][] } {
  const made = calls.filter((call) => call !== undefined);
  const input = own(evidence.tools, tool)?.input;
  const required = isList(input?.required) ? input.required.map(String) : [];
  const isRefused = (name: string) =>
    isObject(input?.properties) && !Object.hasOwn(input.properties, name) && !input.additionalProperties;
  const usual = commonest(made, ({ args }) => Object.keys(args).join())[0]?.args ?? {};
  const names = [
    ...new Set([...Object.keys(usual), ...made.flatMap(({ args }) => Object.keys(args)), ...required]),
  ].filter(
    (name) =>
      required.includes(name) || (!isRefused(name) && shareOf(made, ({ args }) => Object.hasOwn(args, name)) >= 0.5),
  );
  const before: Draft[] = [];
  const args = names.map((name): [string, string] => {
    const values = calls.map((call) => call && own(call.args, name));
    return [name, sourceFor({ name, tool, traces, calls, values, evidence, before })];
  });
  return { before, args };
}
