import type { Sources } from '../../sources.ts';
import { isBound, NEARLY_ALL, pickOffers, questionOffers, takeOffer, unshownOffers } from '../arguments/offers.ts';
import type { Question } from '../dialogue/questions.ts';
import type { Draft } from '../draft.ts';
import type { Offer } from '../lists.ts';
import { customersIn, rateOf, type Trace } from '../trace.ts';
import { type Condition, testsOf, truthIn } from './condition.ts';
import { derivedFrom, type Feature, fieldsOf } from './features.ts';
import { comparisonsOf, compoundsOf, featuresOf } from './relations.ts';
import { type Labels, searchCondition } from './search.ts';

/** The sources, with the questions that one task's runs hold. */
export interface Evidence extends Sources {
  readonly questions: readonly Question[];
  /** How many questions are waiting for the condition under which they are put. */
  readonly depth?: number;
}

/** A condition that explains a fork. */
export interface Found {
  readonly condition: Condition;
  /** Whether it needs a question that only some of the traces are put here. */
  isPartial(): boolean;
  /** Binds the answers that it needs, and gives the steps that ask for them with the condition as it then stands. */
  adopt(): { readonly steps: Draft[]; readonly condition: Condition };
}

const MAX_DEPTH = 3;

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
  const compared = comparisonsOf([...base.filter(({ bits }) => bits <= 2), ...fresh]);
  return [...fresh, ...compared.filter(({ variables }) => offer.bindings.some(({ name }) => variables.includes(name)))];
}

/** Which traces were put a question, and the condition that says so, which may rest on an earlier question. */
function guardOf(offer: Offer, traces: readonly Trace[], evidence: Evidence) {
  const asked = traces.map((_, at) => offer.bindings[0]?.values[at] !== undefined);
  const questions = evidence.questions.filter(({ name }) => name !== offer.bindings[0]?.name);
  const depth = (evidence.depth ?? 0) + 1;
  const found = depth > MAX_DEPTH ? undefined : explain(traces, asked, { ...evidence, questions, depth });
  const unasked = (at: number) => found !== undefined && truthIn(found.condition, at) === false;
  const holds = rateOf(traces, (_, at) => unasked(at) && asked[at]) < 0.2 * rateOf(traces, (_, at) => unasked(at));
  return holds ? found : undefined;
}

function askFor(offer: Offer, traces: readonly Trace[], evidence: Evidence): Draft[] {
  // It may have been put as the condition for another question.
  if (offer.bindings.every(({ name }) => isBound(traces, name))) return [];
  const guard = guardOf(offer, traces, evidence)?.adopt();
  const steps = offer.steps();
  takeOffer(offer, traces, (at) => guard !== undefined && truthIn(guard.condition, at) === false);
  return guard ? [...guard.steps, { kind: 'if', condition: guard.condition, steps, otherwise: [] }] : steps;
}

/** The condition on earlier results or answers that best explains the labels, with any question that it needs. */
export function explain(traces: readonly Trace[], labels: Labels, evidence: Evidence): Found | undefined {
  if ([true, false].some((side) => customersIn(traces, (_, at) => labels[at] === side) < 2)) return undefined;
  const base = featuresOf(traces);
  const picks = pickOffers(traces, evidence);
  const picked = new Set(picks.flatMap(({ bindings }) => bindings.map(({ name }) => name)));
  const questions = questionOffers(traces, evidence).filter(({ bindings }) => !picked.has(bindings[0]?.name ?? ''));
  const found = explainWith([...picks, ...questions], base, traces, labels, evidence);
  const unshown = unshownOffers(traces, evidence);
  if (unshown.length === 0) return found;
  // An argument may follow from the same facts as the fork, and must then not be asked for.
  if (found && missesOf(found.condition, traces, labels) < 0.06) return found;
  return explainWith([...picks, ...questions, ...unshown], base, traces, labels, evidence);
}

/** The best condition. Arithmetic is slow to search, so it is tried only for a real fork that no one test accounts for. */
function conditionAmong(features: readonly Feature[], traces: readonly Trace[], labels: Labels): Condition | undefined {
  const plain = searchCondition(features, traces, labels);
  const isSettled = plain && !('join' in plain.condition) && missesOf(plain.condition, traces, labels) < 0.03;
  const isSlight = [true, false].some((side) => customersIn(traces, (_, at) => labels[at] === side) < 10);
  if (isSettled || isSlight) return plain?.condition;
  const compounds = compoundsOf(features.filter(({ parts }) => !parts));
  const rich = compounds.length > 0 ? searchCondition([...features, ...compounds], traces, labels, 2) : undefined;
  return (rich && rich.gain > (plain?.gain ?? 0) ? rich : plain)?.condition;
}

function missesOf(condition: Condition, traces: readonly Trace[], labels: Labels): number {
  return rateOf(traces, (_, at) => labels[at] !== undefined && truthIn(condition, at) === !labels[at]);
}

function explainWith(
  offers: readonly Offer[],
  base: readonly Feature[],
  traces: readonly Trace[],
  labels: Labels,
  evidence: Evidence,
): Found | undefined {
  const offered = new Map<Feature, Offer>();
  for (const offer of offers) {
    // That a question was put often follows from the fork. Only its answer can be the cause.
    const among = labels.map((label, at) => (offer.bindings[0]?.values[at] === undefined ? undefined : label));
    if (!among.includes(true) || !among.includes(false)) continue;
    const features = featuresOfOffer(offer, traces, base);
    const everywhere = rateOf(traces, (_, at) => among[at] !== undefined || labels[at] === undefined) >= NEARLY_ALL;
    const plain = features.map((feature) => ({ ...feature, bits: 0 }));
    if (everywhere || searchCondition(plain, traces, among, 1)) for (const each of features) offered.set(each, offer);
  }
  const condition = conditionAmong([...base, ...offered.keys()], traces, labels);
  if (!condition) return undefined;
  const offersOf = (feature: Feature): Offer[] =>
    [offered.get(feature) ?? (feature.parts ?? []).flatMap(offersOf)].flat();
  const needed = new Set(testsOf(condition).flatMap(({ feature }) => offersOf(feature)));
  return {
    condition,
    isPartial: () => [...needed].some((offer) => guardOf(offer, traces, evidence)),
    adopt() {
      const steps = [...needed].flatMap((offer) => askFor(offer, traces, evidence));
      const again = needed.size > 0 ? conditionAmong(featuresOf(traces), traces, labels) : undefined;
      return { steps, condition: again ?? condition };
    },
  };
}
