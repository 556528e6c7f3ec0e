import type { Expression } from '../workflow/expression.ts';
import type { Section, Step, Steps, Template, Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { gap, mapBlocks } from './blocks.ts';

/** What tidying is told about single steps. */
export interface Tidying {
  /** The steps that take the place of a `Do nothing`. */
  readonly bindings: ReadonlyMap<Step, Step>;
  /** The `Say` steps that cannot fail. */
  readonly safe: ReadonlySet<Step>;
}

function append(text: (string | Expression)[], more: Template): void {
  for (const part of more) {
    const last = text.at(-1);
    if (typeof part === 'string' && typeof last === 'string') text[text.length - 1] = last + part;
    else text.push(part);
  }
}

function withoutIdleOtherwise(step: Step): Step {
  if (step.kind !== 'if') return step;
  const last = step.branches.at(-1);
  const idle = last && !last.condition && !last.prose && last.steps.every((each) => each.kind === 'nothing');
  return idle ? { ...step, branches: step.branches.slice(0, -1) } : step;
}

/** The steps that do something, with neighbouring `Say` steps merged. Guidance moves on to the next step that stays. */
function compact(steps: Steps, tidying: Tidying): { steps: Step[]; guidance: string[] } {
  const kept: Step[] = [];
  let guidance: string[] = [];
  let saying: (string | Expression)[] | undefined;
  for (const each of steps) {
    const step = tidying.bindings.get(each) ?? each;
    for (const paragraph of step.guidance ?? []) guidance.push(paragraph);
    if (step.kind === 'nothing') continue;
    if (saying && step.kind === 'say' && guidance.length === 0 && tidying.safe.has(step)) {
      append(saying, [' ', ...step.text]);
      continue;
    }
    saying = step.kind === 'say' ? [...step.text] : undefined;
    const tidied = withoutIdleOtherwise(mapBlocks(step, (nested) => block(nested, tidying)));
    kept.push({ ...tidied, ...(saying && { text: saying }), ...(guidance.length > 0 && { guidance }) });
    guidance = [];
  }
  return { steps: kept, guidance };
}

function orNothing(kept: Steps, before: Steps): Steps {
  return kept.length > 0 ? kept : before.slice(0, 1).map(({ at }) => gap({ at }));
}

function block(steps: Steps, tidying: Tidying): Steps {
  return orNothing(compact(steps, tidying).steps, steps);
}

function section(original: Section, before: Steps, tidying: Tidying): Section {
  const compacted = compact(before, tidying);
  const guidance = [...compacted.guidance, ...(original.guidance ?? [])];
  // Without its `On failure`, a workflow would apologise and hand off.
  const steps = original.role === 'on-failure' ? orNothing(compacted.steps, before) : compacted.steps;
  return { ...original, steps, ...(guidance.length > 0 && { guidance }) };
}

/** The sections that are left, without idle steps, and without headings that nothing stands under or leads to. */
export function tidy(workflow: Workflow, pruned: ReadonlyMap<Section, Steps>, tidying: Tidying): Section[] {
  const remaining = [...pruned.values()].flatMap(stepsOf);
  const targets = new Set(remaining.flatMap((step) => (step.kind === 'go-to' ? step.anchor : [])));
  const kept: Section[] = [];
  for (const original of workflow.sections.toReversed()) {
    const { heading, role } = original;
    const steps = pruned.get(original);
    const next = steps ? section(original, steps, tidying) : { role, steps: [], ...(heading && { heading }) };
    const hasContent = next.steps.length > 0 || next.guidance?.length || (steps && role === 'on-failure');
    const isParent = heading && heading.depth < (kept.at(-1)?.heading?.depth ?? 0);
    if (hasContent || isParent || (heading && targets.has(heading.anchor))) kept.push(next);
  }
  return kept.reverse();
}
