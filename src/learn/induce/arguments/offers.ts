import { own } from '../../../json.ts';
import { commonest, groupBy, isAlike, shareOf, valueKey } from '../../run.ts';
import { exchangesOf } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { featuresOf } from '../conditions/relations.ts';
import { searchCondition } from '../conditions/search.ts';
import { printType, questionFor, schemaOf, typeOf } from '../dialogue/answers.ts';
import type { Question } from '../dialogue/questions.ts';
import { nameFrom, usualWording } from '../dialogue/wording.ts';
import type { Draft } from '../draft.ts';
import { indexIn, keyedListsOf, listNamedBy, type Offer, pickOffer } from '../lists.ts';
import { bind, customersIn, factsOf, horizonOf, rateOf, type Trace } from '../trace.ts';

type Asked = Sources & { readonly questions: readonly Question[] };

/** A question that was put in this share of the runs is put in all of them. */
export const NEARLY_ALL = 0.85;

/** Whether most of the traces have a variable of this name. */
export function isBound(traces: readonly Trace[], name: string): boolean {
  return rateOf(traces, ({ variables }) => variables.has(name)) > 0.5;
}

/** The questions that these traces have been put by now, and that no step asks yet. */
export function questionOffers(traces: readonly Trace[], evidence: Asked): Offer[] {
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

/**
 * Where runs do not show the dialogue, an answer shows only as the argument of a later call. It cannot be one if a
 * result gives it, or if each call always has the same value.
 */
export function unshownOffers(traces: readonly Trace[], evidence: Asked): Offer[] {
  if (rateOf(traces, ({ run }) => exchangesOf(run).some(({ question }) => question)) > 0.1) return [];
  const names = new Set(traces.flatMap(({ rest }) => rest.flatMap(({ args }) => Object.keys(args))));
  return [...names].flatMap((argument) => {
    const name = nameFrom(argument);
    const uses = traces.map(({ run, rest }) => {
      const call = rest.find(({ args }) => Object.hasOwn(args, argument));
      return call && { run, call, value: own(call.args, argument) ?? null };
    });
    const made = uses.filter((use) => use !== undefined);
    const isKnown = ({ run, call, value }: (typeof made)[number]) =>
      isAlike(value, run.customerId ?? null) ||
      run.calls.some(({ at, result }) => at < call.at && [...factsOf('', result).values()].includes(value));
    const fixed = [...groupBy(made, ({ call }) => call.tool).values()].flatMap((some) =>
      commonest(some, ({ value }) => valueKey(value)),
    );
    const isFree = made.length >= NEARLY_ALL * traces.length && fixed.length < NEARLY_ALL * made.length;
    if (!isFree || isBound(traces, name) || shareOf(made, isKnown) >= NEARLY_ALL) return [];
    const type = typeOf(argument, made, schemaOf(evidence, made[0]?.call.tool ?? '', argument), evidence.reader);
    const ask = { kind: 'ask', name, type: printType(type), text: questionFor(name, type, undefined) } as const;
    return [{ bindings: [{ name, values: uses.map((use) => use?.value) }], steps: () => [ask], bits: 2 }];
  });
}

/** The picks from lists that later calls show the customers to have made. */
export function pickOffers(traces: readonly Trace[], sources: Sources): Offer[] {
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
