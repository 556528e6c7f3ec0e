import type { Json } from '../../../json.ts';
import { sourceOf } from '../trace.ts';
import type { Feature } from './features.ts';

/** One test of one feature. An ordering is false of null. */
export interface Test {
  readonly feature: Feature;
  readonly operator: '==' | '>' | '>=' | 'in';
  readonly value: Json;
  readonly negated: boolean;
}

/** A test, or several joined. */
export type Condition = Test | { readonly join: '&&' | '||'; readonly parts: readonly Condition[] };

/** The tests in a condition. */
export function testsOf(condition: Condition): Test[] {
  return 'join' in condition ? condition.parts.flatMap(testsOf) : [condition];
}

/** The opposite condition. */
export function negate(condition: Condition): Condition {
  if (!('join' in condition)) return { ...condition, negated: !condition.negated };
  return { join: condition.join === '&&' ? '||' : '&&', parts: condition.parts.map(negate) };
}

/** Whether a test holds of a value. */
export function passes({ operator, value, negated }: Test, actual: Json): boolean {
  if (operator === '==') return (actual === value) !== negated;
  if (operator === 'in') return (Array.isArray(value) && value.includes(actual)) !== negated;
  const above = typeof actual === 'number' && (actual > Number(value) || (operator === '>=' && actual === value));
  return above !== negated;
}

/** Whether a condition holds in one trace; `undefined` when the run does not show enough. */
export function truthIn(condition: Condition, at: number): boolean | undefined {
  if (!('join' in condition)) {
    const actual = condition.feature.values[at];
    return actual === undefined ? undefined : passes(condition, actual);
  }
  const settling = condition.join === '||';
  const truths = condition.parts.map((part) => truthIn(part, at));
  return truths.includes(settling) ? settling : truths.includes(undefined) ? undefined : !settling;
}

function printTest({ feature: { source, values }, operator, value, negated }: Test, nested: boolean): string {
  const nullable = values.includes(null);
  if (operator === 'in') return negated ? `!(${source} in ${sourceOf(value)})` : `${source} in ${sourceOf(value)}`;
  if (operator === '==') {
    if (!values.every((each) => each === undefined || typeof each === 'boolean'))
      return `${source} ${negated ? '!=' : '=='} ${sourceOf(value)}`;
    if (value !== negated) return source;
    const [, left, relation, right] = /^([^"]*) (>|==|in) ([^"]*)$/.exec(source) ?? [];
    if (relation === undefined || source.includes('.exists('))
      return /^\S+$|\)$/.test(source) ? `!${source}` : `!(${source})`;
    return relation === 'in' ? `!(${source})` : `${left} ${relation === '>' ? '<=' : '!='} ${right}`;
  }
  const ordering = `${source} ${negated ? { '>': '<=', '>=': '<' }[operator] : operator} ${sourceOf(value)}`;
  if (!nullable) return ordering;
  const guarded = negated ? `${source} == null || ${ordering}` : `${source} != null && ${ordering}`;
  return nested ? `(${guarded})` : guarded;
}

/** A condition as an expression that does not fail on any null that the runs show. */
export function printCondition(condition: Condition, within?: string): string {
  if (!('join' in condition)) return printTest(condition, within !== undefined);
  const joined = condition.parts.map((part) => printCondition(part, condition.join)).join(` ${condition.join} `);
  return within === undefined || within === condition.join ? joined : `(${joined})`;
}
