import { literal } from '../workflow/expression.ts';
import type { Place } from '../workflow/place.ts';
import type { Section, Step, Steps, Workflow } from '../workflow/tree.ts';
import { askedOf, bindingsOf, stepsOf } from '../workflow/walk.ts';
import { analyse } from './analyse.ts';
import { gap } from './blocks.ts';
import type { Decision } from './decision.ts';
import { readsIn } from './fields.ts';
import { type Findings, startingNames } from './flow.ts';
import type { Known } from './known.ts';
import { prune } from './prune.ts';
import { bindResults } from './results.ts';
import { tidy } from './tidy.ts';
import { proseOf } from './writes.ts';

export { type Decision, explainDecision } from './decision.ts';
export type { Fact, Known } from './known.ts';

/** A workflow cut down to one customer. */
export interface Personalized {
  /** Its steps keep their places in the original file. */
  readonly workflow: Workflow;
  /** The tools that its own steps can still call, in the order of the text. */
  readonly tools: string[];
  /** In the order of their lines. */
  readonly decisions: Decision[];
}

/** The variables that sections bind, each with a place that binds it. Any handler or special section binds `error`. */
function bindersIn(sections: readonly Section[]): Map<string, Place> {
  const binders = new Map<string, Place>();
  for (const { heading, role, steps } of sections) {
    if (heading && role !== 'main') binders.set('error', heading.at);
    for (const step of stepsOf(steps)) {
      for (const name of bindingsOf(step)) binders.set(name, step.at);
      for (const { name, at } of askedOf(step)) binders.set(name, at);
      if ('onFailure' in step && step.onFailure?.[0]) binders.set('error', step.onFailure[0].at);
    }
  }
  return binders;
}

/** Steps that set to null each variable that is still read, though all that bound it has gone, so that `check` knows it. */
function declarations(
  workflow: Workflow,
  sections: readonly Section[],
  read: ReadonlySet<string>,
  known: Known,
): Steps {
  const [starting, remaining] = [startingNames(workflow, known), bindersIn(sections)];
  const missing = new Set([...read].filter((name) => !starting.has(name) && !remaining.has(name)));
  if (missing.size === 0) return [];
  return [...bindersIn(workflow.sections)]
    .filter(([name]) => missing.has(name))
    .map(([name, at]) => ({ kind: 'set', at, name, value: literal(null, at) }));
}

/** The sections with these steps first. If no main step is left at all, a `Do nothing` stands for them. */
function startWith(steps: Steps, sections: readonly Section[], workflow: Workflow): readonly Section[] {
  const isMain = (section: Section) => section.role === 'main' && section.steps.length > 0;
  const idle = workflow.sections.find(isMain)?.steps.slice(0, 1) ?? [];
  const added = steps.length > 0 || sections.some(isMain) ? steps : idle.map(({ at }) => gap({ at }));
  if (added.length === 0) return sections;
  const [first, ...rest] = sections;
  if (first?.role !== 'main') return [{ role: 'main', steps: added }, ...sections];
  return [{ ...first, steps: [...added, ...first.steps] }, ...rest];
}

function toolsOf(steps: readonly Step[], known: Known): string[] {
  const named = (step: Step) =>
    proseOf(step).flatMap(({ names }) => names.filter((n) => Object.hasOwn(known.tools, n)));
  return [...new Set(steps.flatMap((step) => (step.kind === 'call' ? step.tool : named(step))))];
}

/**
 * Cuts a workflow down to what applies, given what is known. For any answers and tool results, the result makes the
 * same calls, less the look-ups that have facts, and says the same words. It is pure and calls no model.
 */
export function personalize(workflow: Workflow, known: Known): Personalized {
  const { tools, decisions, cut } = personalizeBy(analyse(workflow, known), workflow, known);
  return { workflow: cut(), tools, decisions };
}

/** `personalize`, for a caller that has already analysed the workflow, and may not need the smaller one that `cut` makes. */
export function personalizeBy(
  findings: Findings,
  workflow: Workflow,
  known: Known,
): Omit<Personalized, 'workflow'> & { cut(): Workflow } {
  const pruned = prune(workflow, findings);
  const remaining = [...pruned.sections.values()].flatMap(stepsOf);
  const reads = readsIn(remaining);
  const { bindings, decisions } = bindResults(pruned.answered, reads.paths);
  return {
    cut() {
      const sections = tidy(workflow, pruned.sections, { bindings, safe: findings.safe });
      return {
        ...workflow,
        sections: startWith(declarations(workflow, sections, reads.named, known), sections, workflow),
      };
    },
    tools: toolsOf(
      remaining.map((step) => bindings.get(step) ?? step),
      known,
    ),
    decisions: [...pruned.decisions, ...decisions].sort((a, b) => a.line - b.line),
  };
}
