import { isList, isObject, type Json, own } from '../../../json.ts';
import { commonest, isAlike, type RecordedCall, shareOf } from '../../run.ts';
import { holdsWords } from '../../said.ts';
import { type Condition, truthIn } from '../conditions/condition.ts';
import type { Evidence } from '../conditions/explain.ts';
import { type Feature, fieldsOf } from '../conditions/features.ts';
import { featuresOf } from '../conditions/relations.ts';
import { searchCondition } from '../conditions/search.ts';
import { printType, questionFor, type Sample, sampleOf, schemaOf, typeOf } from '../dialogue/answers.ts';
import { apiPhraseOf, nameFrom, phraseOf, usualWording } from '../dialogue/wording.ts';
import type { Draft } from '../draft.ts';
import { keyedListsOf, listNamedBy, pickOffer } from '../lists.ts';
import { bind, customersIn, rateOf, sourceOf, type Trace, weightOf } from '../trace.ts';
import { ALL_BUT_SLIPS, type Argument, bestFit, casesFor } from './fits.ts';
import { takeOffer } from './offers.ts';
import { elementRuleFor, sublistFor } from './selections.ts';

const MAX_FIELDS = 12;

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
  const isQuery = traces.every(({ run }) => run.isQuery);
  const holder = isQuery ? undefined : textHolding(argument);
  if (holder) before.push({ kind: 'say', text: `Here is what I found: {${holder.source}}` });
  const question = questionFor(name, type, usual);
  // Nobody put a query's questions, and two of its APIs may each take a `query`.
  const text = isQuery ? question.replace(/\?$/, ` for "${apiPhraseOf(tool)}"?`) : question;
  before.push({ kind: 'ask', name, type: printType(type), text });
  for (const [at, trace] of traces.entries()) bind(trace, name, values[at]);
  return name;
}

function isNull(name: string): Condition {
  const feature = { source: name, variables: [name], values: [null], bits: 0 };
  return { feature, operator: '==', value: null, negated: false };
}

/** Asks for a value that only some of the ways here have asked for already. */
function askWhereLacking(argument: Argument, samples: readonly (Sample | undefined)[]): string {
  const steps: Draft[] = [];
  const name = ask({ ...argument, before: steps }, samples, false);
  argument.before.push({ kind: 'if', condition: isNull(name), steps, otherwise: [] });
  return name;
}

/** The value of `known`, which the customer is asked for where that is null. */
function askUnlessKnown(argument: Argument, samples: readonly (Sample | undefined)[], known: string): string {
  const steps: Draft[] = [];
  const name = ask({ ...argument, before: steps }, samples, false);
  const otherwise = [{ kind: 'set', name, source: known } as const];
  argument.before.push({ kind: 'if', condition: isNull(known), steps, otherwise });
  return name;
}

/** A field that gives the value wherever it is on record. The other customers gave it themselves. */
function askWhereEmpty(
  argument: Argument,
  samples: readonly (Sample | undefined)[],
  field: Feature,
): string | undefined {
  const given = samples.flatMap((sample, at) => (sample ? { ...sample, held: field.values[at] } : []));
  const empty = given.filter(({ held, value }) => held === null && value !== null);
  const filled = given.filter(({ held }) => held !== null && held !== undefined);
  const isSo =
    empty.length > 2 &&
    shareOf(empty, ({ exchange }) => exchange) >= 0.8 &&
    shareOf(filled, ({ held = null, value }) => isAlike(held, value)) >= ALL_BUT_SLIPS;
  return isSo ? askUnlessKnown(argument, samples, field.source) : undefined;
}

/** An object that nothing gives as a whole, with a source for each of its fields. */
function objectFor(argument: Argument): string | undefined {
  const { name, calls, values, evidence } = argument;
  const objects = values.filter(isObject);
  const usual = commonest(objects, (value) => Object.keys(value).sort().join());
  const keys = Object.keys(usual[0] ?? {});
  const isRegular = usual.length >= 0.8 * values.filter((value) => value !== undefined).length;
  if (!isRegular || keys.length === 0 || keys.length > MAX_FIELDS || keys.includes('street')) return undefined;
  const inner = calls.map((call) => {
    const args = call && own(call.args, name);
    return call && isObject(args) ? { ...call, args } : undefined;
  });
  // The tool's schema describes the outer arguments, which may have the same names.
  const within = { ...argument, calls: inner, evidence: { ...evidence, tools: {} } };
  const sourceAt = (key: string) =>
    sourceFor({ ...within, name: key, values: inner.map((call) => call && own(call.args, key)) });
  return `{${keys.map((key) => `${sourceOf(key)}: ${sourceAt(key)}`).join(', ')}}`;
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
  const composed =
    (fit?.share ?? 0) < ALL_BUT_SLIPS
      ? (objectFor(argument) ?? sublistFor(traces, values) ?? (fit && askWhereEmpty(argument, samples, fit.feature)))
      : undefined;
  if (composed) return composed;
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
    const rule = offer.told < 0.5 ? elementRuleFor(keyed, traces, values) : undefined;
    if (rule) return rule;
    before.push(...offer.steps());
    takeOffer(offer, traces);
    return nameFrom(name);
  }
  if (isGivenId && among((at) => samples[at]?.exchange?.question) < 0.5)
    return askUnlessKnown(argument, samples, 'customer_id');
  if (isGivenId || (said >= 0.8 && (fit?.share ?? 0) < said - 0.1)) return ask(argument, samples, sharesMessage);
  const cases = casesFor(argument, values);
  const least = fit?.feature.variables.length ? 0.3 : 0.5;
  return cases && cases.share > Math.max(least, said - 0.1) ? cases.adopt() : ask(argument, samples, sharesMessage);
}

/** An argument that the runs pass under some condition, and otherwise leave out. */
function optionalIn(names: readonly string[], traces: readonly Trace[], calls: readonly (RecordedCall | undefined)[]) {
  for (const name of names) {
    const labels = calls.map((call) => call && Object.hasOwn(call.args, name));
    if ([true, false].some((side) => customersIn(traces, (_, at) => labels[at] === side) < 4)) continue;
    const condition = searchCondition(featuresOf(traces), traces, labels, 2)?.condition;
    const rows = [...labels.keys()].filter((at) => labels[at] !== undefined);
    if (condition && shareOf(rows, (at) => truthIn(condition, at) !== !labels[at]) >= 0.95) return { name, condition };
  }
  return undefined;
}

/** The arguments of a step, and the questions that must come before it. */
export interface Arguments {
  readonly before: Draft[];
  readonly args: [name: string, source: string][];
  /** One more argument, which is passed only under a condition. */
  readonly optional?: Arguments & { readonly condition: Condition };
}

/** The arguments of a step, from the call that each trace made there. */
export function argumentsFor(
  tool: string,
  traces: readonly Trace[],
  calls: readonly (RecordedCall | undefined)[],
  evidence: Evidence,
): Arguments {
  const made = calls.filter((call) => call !== undefined);
  const input = own(evidence.tools, tool)?.input;
  const required = isList(input?.required) ? input.required.map(String) : [];
  const isRefused = (name: string) =>
    isObject(input?.properties) && !Object.hasOwn(input.properties, name) && !input.additionalProperties;
  const usual = commonest(made, ({ args }) => Object.keys(args).join())[0]?.args ?? {};
  const seen = [...new Set([...Object.keys(usual), ...made.flatMap(({ args }) => Object.keys(args)), ...required])];
  const free = seen.filter((name) => !required.includes(name) && !isRefused(name));
  const optional = optionalIn(free, traces, calls);
  const isUsual = (name: string) =>
    name !== optional?.name && shareOf(made, ({ args }) => Object.hasOwn(args, name)) >= 0.5;
  const sourcesOf = (names: readonly string[], takes: (at: number) => unknown = () => true): Arguments => {
    const before: Draft[] = [];
    const some = { traces: traces.filter((_, at) => takes(at)), calls: calls.filter((_, at) => takes(at)) };
    const args = names.map((name): [string, string] => {
      const values = some.calls.map((call) => call && own(call.args, name));
      return [name, sourceFor({ name, tool, ...some, values, evidence, before })];
    });
    return { before, args };
  };
  const always = sourcesOf(seen.filter((name) => required.includes(name) || (free.includes(name) && isUsual(name))));
  if (!optional) return always;
  const { name, condition } = optional;
  return { ...always, optional: { condition, ...sourcesOf([name], (at) => truthIn(condition, at)) } };
}
