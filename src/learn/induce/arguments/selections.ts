import { isList, isObject, own } from '../../../json.ts';
import { shareOf } from '../../run.ts';
import { printCondition, truthIn } from '../conditions/condition.ts';
import { fieldsOf, isDate } from '../conditions/features.ts';
import { searchCondition } from '../conditions/search.ts';
import { elementsOf, elementTraces, indexIn, type KeyedList, keyedListsOf, listNamedBy } from '../lists.ts';
import { fieldOf, rateOf, type Trace } from '../trace.ts';
import type { Values } from './fits.ts';

const ALL_BUT_SLIPS = 0.93;

const keyedBy = ({ key }: KeyedList, element: string) => (key === undefined ? element : fieldOf(element, key));

/** The test of `each` that tells chosen elements from others. `labelsAt` says which of a trace's first elements were. */
function testFor(keyed: KeyedList, traces: readonly Trace[], labelsAt: (at: number) => readonly boolean[]) {
  const rows = traces.flatMap((trace, at) => {
    const labels = labelsAt(at);
    const elements = elementTraces(keyed, { ...trace, variables: new Map() }, at, 'each').slice(0, labels.length);
    return elements.map((element, index) => ({ element, label: labels[index] }));
  });
  const [elements, labels] = [rows.map(({ element }) => element), rows.map(({ label }) => label)];
  const condition = searchCondition(fieldsOf(elements), elements, labels)?.condition;
  const fits = condition && rateOf(elements, (_, at) => truthIn(condition, at) === labels[at]) >= ALL_BUT_SLIPS;
  return fits ? printCondition(condition) : undefined;
}

/** The test that an element has the greatest or least of some number or date, if the chosen ones do. */
function extremeFor(keyed: KeyedList, values: Values): string | undefined {
  const choices = values.flatMap((value, at) => {
    const elements = elementsOf(keyed, at).filter(isObject);
    const chosen = elements[indexIn(keyed, at, value)];
    return chosen && elements.length > 1 ? [{ chosen, elements }] : [];
  });
  if (choices.length < 8) return undefined;
  for (const key of Object.keys(choices[0]?.chosen ?? {})) {
    const rank = (element: (typeof choices)[number]['chosen']) => {
      const value = own(element, key) ?? null;
      return typeof value === 'number' ? value : isDate(value) ? Date.parse(String(value)) : Number.NaN;
    };
    for (const most of ['max', 'min'] as const) {
      const isIt = ({ chosen, elements }: (typeof choices)[number]) => {
        const extreme = Math[most](...elements.map(rank));
        return elements.find((element) => rank(element) === extreme) === chosen;
      };
      if (shareOf(choices, isIt) >= ALL_BUT_SLIPS)
        return `${fieldOf('each', key)} == ${most}(${keyed.list.source}.map(other, ${fieldOf('other', key)}))`;
    }
  }
  return undefined;
}

/** The element that the runs chose by a rule: the first that passes some test, or the one with the most or least of something. */
export function elementRuleFor(keyed: KeyedList, traces: readonly Trace[], values: Values): string | undefined {
  const upToChosen = (at: number) => {
    const chosen = indexIn(keyed, at, values[at]);
    return Array.from({ length: chosen + 1 }, (_, index) => index === chosen);
  };
  const test = testFor(keyed, traces, upToChosen) ?? extremeFor(keyed, values);
  return test && keyedBy(keyed, `${keyed.list.source}.filter(each, ${test})[0]`);
}

/** Lists that name those elements of an earlier list which pass some test. */
export function sublistFor(traces: readonly Trace[], values: Values): string | undefined {
  const firsts = values.map((value) => (isList(value) ? value[0] : undefined));
  const keyed = listNamedBy(keyedListsOf(traces), traces, firsts);
  if (!keyed) return undefined;
  const test = testFor(keyed, traces, (at) => {
    const value = values[at];
    if (!isList(value)) return [];
    const named = new Set(value.map((item) => indexIn(keyed, at, item)));
    return elementsOf(keyed, at).map((_, index) => named.has(index));
  });
  return test && `${keyed.list.source}.map(each, ${test}, ${keyedBy(keyed, 'each')})`;
}
