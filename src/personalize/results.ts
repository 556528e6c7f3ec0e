import type { Json } from '../json.ts';
import { MAX_DEPTH, MAX_EXPRESSION_LENGTH, sizeOf } from '../workflow/expression/limits.ts';
import { literal } from '../workflow/expression.ts';
import { MAX_WORKFLOW_LENGTH } from '../workflow/limits.ts';
import type { Step } from '../workflow/tree.ts';
import type { Decision } from './decision.ts';
import { type Paths, projector } from './fields.ts';
import { type Answered, linesOf } from './prune.ts';

/** The characters that all literals together may add to a workflow. */
const MAX_LITERALS_LENGTH = MAX_WORKFLOW_LENGTH / 4;

/** The step that binds a look-up's result. One that there is no room for stays a call, which the fact will answer. */
function binding({ step, fact }: Answered, name: string, result: Json, room: number): Step {
  const { at, guidance, tool } = step;
  const place = { at, ...(guidance && { guidance }) };
  const value = Number.isFinite(sizeOf(result, room, MAX_DEPTH / 2)) ? literal(result, at) : undefined;
  if (value && value.source.length <= room) return { ...place, kind: 'set', name, value };
  const args = Object.entries(fact.args).map(([key, arg]) => ({ at, name: key, value: literal(arg, at) }));
  return { ...place, kind: 'call', tool, args, as: name };
}

/** For each look-up that has a fact, the step that binds the fields still read, if any are, and the decision. */
export function bindResults(
  answered: ReadonlyMap<Step, Answered>,
  pathsOf: (variable: string) => Paths,
): { bindings: Map<Step, Step>; decisions: Decision[] } {
  const projectors = new Map<string, (value: Json) => Json>();
  const bindings = new Map<Step, Step>();
  const decisions: Decision[] = [];
  let room = MAX_LITERALS_LENGTH;
  for (const [place, each] of answered) {
    const { step, fact } = each;
    const read = [];
    if (step.as !== undefined && pathsOf(step.as).length > 0) {
      const project = projectors.get(step.as) ?? projector(pathsOf(step.as));
      projectors.set(step.as, project);
      const value = project(fact.result);
      const bound = binding(each, step.as, value, Math.min(room, MAX_EXPRESSION_LENGTH));
      if (bound.kind === 'set') room -= bound.value.source.length;
      bindings.set(place, bound);
      read.push({ path: [], value });
    }
    decisions.push({
      line: step.at.line,
      kind: 'look-up',
      outcome: bindings.has(place) ? 'kept' : 'dropped',
      facts: [{ tool: fact.tool, args: fact.args, read }],
      removed: linesOf(bindings.has(place) ? (step.onFailure ?? []) : [step]),
    });
  }
  return { bindings, decisions };
}
