import { type Condition, negate, passes, printCondition, testsOf } from './conditions/condition.ts';
import { CONSENT } from './dialogue/wording.ts';
import { allOf, bindsOf, type Draft, type Drafts, isRead, linesOf, mapBlocks, readsOf } from './draft.ts';

type If = Extract<Draft, { kind: 'if' }>;

const endsInStop = (steps: Drafts) => steps.at(-1)?.kind === 'stop';
const shown = ({ condition }: If) => (typeof condition === 'string' ? condition : printCondition(condition));
const binds = (steps: Drafts, name: string) => allOf(steps).flatMap(bindsOf).includes(name);

/** The same condition where its variables are known not to be null. */
function withoutNulls(condition: Condition): Condition {
  if ('join' in condition) return { ...condition, parts: condition.parts.map(withoutNulls) };
  return {
    ...condition,
    feature: { ...condition.feature, values: condition.feature.values.filter((value) => value !== null) },
  };
}

/** Two neighbouring `If` steps as one, where the second repeats the first or only tests what the first asked. */
function joined(a: If, b: If): If | undefined {
  if (typeof b.condition === 'string') return undefined;
  const tests = testsOf(b.condition);
  const variables = tests.flatMap(({ feature }) => feature.variables);
  if (shown(a) === shown(b) && !variables.some((name) => binds([a], name)) && !endsInStop(a.steps))
    return { ...a, steps: [...a.steps, ...b.steps], otherwise: [...a.otherwise, ...b.otherwise] };
  const asked = a.steps.length === 1 && a.steps[0]?.kind === 'ask' ? a.steps[0].name : undefined;
  const onAnswer = tests.every((test) => test.feature.source === asked && !passes(test, null));
  if (!onAnswer || a.otherwise.length + b.otherwise.length > 0) return undefined;
  return { ...a, steps: [...a.steps, { ...b, condition: withoutNulls(b.condition) }] };
}

/** An `If` with the arm that stops first, and the other arm after it and not under it. */
function flattened(step: Draft): Drafts {
  if (step.kind !== 'if') return [step];
  const { condition, steps, otherwise } = step;
  const [first] = steps;
  if (
    first?.kind === 'ask' &&
    linesOf([first]).join() === linesOf(otherwise.slice(0, 1)).join() &&
    !isRead(first.name, shown(step))
  )
    return [first, ...flattened({ ...step, steps: steps.slice(1), otherwise: otherwise.slice(1) })];
  if (endsInStop(steps) && !(endsInStop(otherwise) && otherwise.length < steps.length))
    return [{ ...step, otherwise: [] }, ...otherwise];
  if (typeof condition === 'string' || !(endsInStop(otherwise) || steps.length === 0)) return [step];
  return [{ ...step, condition: negate(condition), steps: otherwise, otherwise: [] }, ...steps];
}

function merged(block: Drafts): Drafts {
  const steps: Draft[] = [];
  for (const step of block.flatMap(flattened)) {
    const last = steps.at(-1);
    const both = last?.kind === 'if' && step.kind === 'if' ? joined(last, step) : undefined;
    steps.splice(both ? -1 : steps.length, 1, both ?? step);
  }
  return steps;
}

/** The steps without the names that nothing reads. `elsewhere` is any further text that may read them. */
export function withoutUnread(steps: Drafts, elsewhere = ''): Drafts {
  const text = [...allOf(steps).map(readsOf), elsewhere].join('\n');
  return mapBlocks(steps, (block) =>
    block.flatMap((step): Drafts => {
      if (step.kind === 'set' && !isRead(step.name, text)) return [];
      return [step.kind === 'call' && !isRead(step.as ?? '', text) ? { ...step, as: undefined } : step];
    }),
  );
}

/** A yes/no question that asks for consent, and whose no only ends the workflow, as the `Confirm` that it is. */
export function withConsent(steps: Drafts, isEnding: (steps: Drafts) => boolean): Drafts {
  const all = linesOf(steps).join('\n');
  return mapBlocks(steps, (block) => {
    const result = [...block];
    for (const [at, step] of [...block.entries()].reverse()) {
      const next = block[at + 1];
      if (step.kind !== 'ask' || !CONSENT.test(step.text) || next?.kind !== 'if') continue;
      const uses = all.match(new RegExp(`[\`!{ ]${step.name}[\`})=,]`, 'g'))?.length ?? 0;
      if (shown(next) === `!${step.name}` && endsInStop(next.steps) && isEnding(next.steps) && uses === 2)
        result.splice(at, 2, { kind: 'confirm', text: step.text });
    }
    return result;
  });
}

/** A way out that only skips the last step or two, as a condition on those steps. */
export function withLastStepsNested(steps: Drafts): Drafts {
  const at = steps.findLastIndex(({ kind }) => kind === 'if');
  const [exit, skipped, closing] = [steps[at], steps.slice(at + 1, -1), steps.slice(-1)];
  if (exit?.kind !== 'if' || typeof exit.condition === 'string' || exit.otherwise.length > 0) return steps;
  const isAlike = linesOf(exit.steps).join() === linesOf([...closing, { kind: 'stop' }]).join();
  if (!isAlike || skipped.length === 0 || skipped.length > 2) return steps;
  return [...steps.slice(0, at), { ...exit, condition: negate(exit.condition), steps: skipped }, ...closing];
}

/** The steps with their forks joined and flattened, as a person would write them. */
export function tidied(steps: Drafts): Drafts {
  return mapBlocks(mapBlocks(steps, merged), merged);
}
