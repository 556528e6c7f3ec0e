import type { Draft, Drafts } from '../draft.ts';

type Call = Extract<Draft, { kind: 'call' }>;

/** The calls whose results may be read at some place: by name, and whether every way there has made them. */
type Made = ReadonlyMap<string, { readonly call: Call; readonly always: boolean }>;

/** An argument that reads the result of a call which was given the same argument, and which may not have been made. */
function withFallback([name, source]: Call['args'][number], made: Made): Call['args'][number] {
  const variable = /^(\w+)[\w.]*$/.exec(source)?.[1] ?? '';
  const { call, always } = made.get(variable) ?? {};
  const original = always ? undefined : call?.args.find(([other]) => other === name)?.[1];
  return [name, original === undefined ? source : `${variable} != null ? ${source} : ${original}`];
}

function walk(block: Drafts, start: Made): { readonly steps: Drafts; readonly made: Made } {
  let made = start;
  const steps = block.map((step): Draft => {
    if (step.kind === 'for-each') return { ...step, steps: walk(step.steps, made).steps };
    if (step.kind === 'call') {
      const args = step.args.map((argument) => withFallback(argument, made));
      if (step.as) made = new Map(made).set(step.as, { call: step, always: true });
      return { ...step, args };
    }
    if (step.kind !== 'if') return step;
    const [taken, otherwise] = [walk(step.steps, made), walk(step.otherwise, made)];
    const ways = [taken, otherwise].filter((arm) => arm.steps.at(-1)?.kind !== 'stop').map((arm) => arm.made);
    const isAlways = (name: string) => ways.every((way) => way.get(name)?.always);
    made = new Map(ways.flatMap((way) => [...way]).map(([name, { call }]) => [name, { call, always: isAlways(name) }]));
    return { ...step, steps: taken.steps, otherwise: otherwise.steps };
  });
  return { steps, made };
}

/**
 * An optional step may turn a value into another, as a discount does a price. All the runs that come to some later call
 * may have taken that step, so this gives the call the original value for a customer who has not.
 */
export function withFallbacks(steps: Drafts): Drafts {
  return walk(steps, new Map()).steps;
}
