import { own } from '../../json.ts';
import { printType, questionFor } from './answers.ts';
import { type Condition, testsOf, truthIn } from './condition.ts';
import type { Draft, Sources } from './draft.ts';
import { comparisonsOf, derivedFrom, type Feature, fieldsOf } from './features.ts';
import { indexIn, keyedListsOf, listNamedBy, type Offer, pickOffer } from './lists.ts';
import type { Question } from './questions.ts';
import { type Labels, searchCondition } from './search.ts';
import { bind, customersIn, horizonOf, rateOf, type Trace } from './trace.ts';
import { nameFrom, usualWording } from './wording.ts';

/** The sources, with the questions that one task's runs hold. */
export interface Evidence extends Sources {
  readonly questions: readonly Question[];
}

/** A condition that explains a fork. */
export interface Found {
  readonly condition: Condition;
  /** Binds the answers that it needs, and gives the steps that ask for them with the condition as it then stands. */
  adopt(): { readonly steps: Draft[]; readonly condition: Condition };
}

/** A question that was put in this share of the runs is put in all of them. */
const NEARLY_ALL = 0.85;

/** Everything that a condition can test without a further question. */
export function featuresOf(traces: readonly Trace[]): Feature[] {
  const fields = fieldsOf(traces);
  const features = [...fields, ...derivedFrom(fields, traces)];
  return [...features, ...comparisonsOf(features)];
}

function isBound(traces: readonly Trace[], name: string): boolean {
  return rateOf(traces, ({ variables }) => variables.has(name)) > 0.5;
}

function questionOffers(traces: readonly Trace[], evidence: Evidence): Offer[] {
  return evidence.questions.flatMap(({ name, type, answers, bits }) => {
    if (isBound(traces, name)) return [];
    const answerIn = (trace: Trace) =>
      answers.get(trace.run)?.findLast(({ exchange }) => exchange.at < horizonOf(trace));
    const values = traces.map((trace) => answerIn(trace)?.value);
    if (customersIn(traces, (_, at) => values[at] !== undefined) < 4) return [];
    const asked = values.map((value) => value !== undefined);
    // A run that drops a call seems to put the next question early. Only a condition makes that more than a slip.
    const later = rateOf(traces, ({ run }, at) => !asked[at] && answers.has(run));
    const isEarly = rateOf(traces, (_, at) => asked[at]) < (1 - NEARLY_ALL) * later;
    if (isEarly && !searchCondition(featuresOf(traces), traces, asked)) return [];
    const steps = (): Draft[] => {
      const usual = usualWording(traces, (trace) => answerIn(trace)?.exchange.question, evidence);
      return [{ kind: 'ask', name, type: printType(type), text: questionFor(name, type, usual) }];
    };
    return [{ bindings: [{ name, values }], steps, bits }];
  });
}

function pickOffers(traces: readonly Trace[], sources: Sources): Offer[] {
  const lists = keyedListsOf(traces);
  const names = new Set(
    traces.flatMap(({ rest }) => (lists.length > 0 ? rest.flatMap(({ args }) => Object.keys(args)) : [])),
  );
  return [...names].flatMap((argument) => {
    const values = traces.map(({ rest }) =>
      rest.map(({ args }) => own(args, argument)).find((value) => value !== undefined),
    );
    const keyed = isBound(traces, nameFrom(argument)) ? undefined : listNamedBy(lists, traces, values);
    if (!keyed || customersIn(traces, (_, at) => indexIn(keyed, at, values[at]) > 0) < 2) return [];
    const offer = pickOffer(keyed, traces, { argument, values }, sources);
    return offer.told >= 0.5 ? [offer] : [];
  });
}

/** Binds an offer's answers. Where a run shows none, `unasked` says whether that is because it was not asked. */
export function takeOffer({ bindings }: Offer, traces: readonly Trace[], unasked = (_: number) => false): void {
  for (const [at, trace] of traces.entries()) {
    for (const { name, values } of bindings) if (!unasked(at)) bind(trace, name, values[at]);
  }
}

function featuresOfOffer(offer: Offer, traces: readonly Trace[], base: readonly Feature[]): Feature[] {
  const isAsked = (at: number) => offer.bindings[0]?.values[at] !== undefined;
  const everywhere = rateOf(traces, (_, at) => isAsked(at)) >= NEARLY_ALL;
  const blank = traces.map((trace) => ({ ...trace, variables: new Map() }));
  takeOffer(offer, blank, (at) => !everywhere && !isAsked(at));
  const fields = fieldsOf(blank);
  const fresh = [...fields, ...derivedFrom(fields, traces)].map((each) => ({
    ...each,
    bits: each.bits + 1 + offer.bits,
  }));
  const compared = comparisonsOf([...base.filter(({ bits }) => bits === 0), ...fresh]);
  return [...fresh, ...compared.filter(({ variables }) => offer.bindings.some(({ name }) => variables.includes(name)))];
}

function askFor(offer: Offer, traces: readonly Trace[]): Draft[] {
  const asked = traces.map((_, at) => offer.bindings[0]?.values[at] !== undefined);
  const condition = searchCondition(featuresOf(traces), traces, asked)?.condition;
  const unasked = (at: number) => condition !== undefined && truthIn(condition, at) === false;
  const steps = offer.steps();
  const guarded = rateOf(traces, (_, at) => unasked(at) && asked[at]) < 0.2 * rateOf(traces, (_, at) => unasked(at));
  takeOffer(offer, traces, (at) => guarded && unasked(at));
  return condition && guarded ? [{ kind: 'if', condition, steps, otherwise: [] }] : steps;
}

/** The condition on earlier results or answers that best explains the labels, with any question that it needs. */
export function explain(traces: readonly Trace[], labels: Labels, evidence: Evidence): Found | undefined {
  if ([true, false].some((side) => customersIn(traces, (_, at) => labels[at] === side) < 2)) return undefined;
  const base = featuresOf(traces);
  const picks = pickOffers(traces, evidence);
  const picked = new Set(picks.flatMap(({ bindings }) => bindings.map(({ name }) => name)));
  const questions = questionOffers(traces, evidence).filter(({ bindings }) => !picked.has(bindings[0]?.name ?? ''));
  const offered = new Map<Feature, Offer>();
  for (const offer of [...picks, ...questions]) {
    // That a question was put often follows from the fork. Only its answer can be the cause.
    const among = labels.map((label, at) => (offer.bindings[0]?.values[at] === undefined ? undefined : label));
    if (!among.includes(true) || !among.includes(false)) continue;
    const features = featuresOfOffer(offer, traces, base);
    const everywhere = rateOf(traces, (_, at) => among[at] !== undefined || labels[at] === undefined) >= NEARLY_ALL;
    const plain = features.map((feature) => ({ ...feature, bits: 0 }));
    if (everywhere || searchCondition(plain, traces, among, 1)) for (const each of features) offered.set(each, offer);
  }
  const condition = searchCondition([...base, ...offered.keys()], traces, labels)?.condition;
  if (!condition) return undefined;
  const needed = new Set(testsOf(condition).flatMap(({ feature }) => offered.get(feature) ?? []));
  return {
    condition,
    adopt() {
      const steps = [...needed].flatMap((offer) => askFor(offer, traces));
      const again = needed.size > 0 ? searchCondition(featuresOf(traces), traces, labels) : undefined;
      return { steps, condition: again?.condition ?? condition };
    },
  };
}
