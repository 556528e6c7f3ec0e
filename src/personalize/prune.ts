import type { Branch, Section, Step, StepOf, Steps, Workflow } from '../workflow/tree.ts';
import { askedOf, stepsOf } from '../workflow/walk.ts';
import { gap, mapBlocks } from './blocks.ts';
import { type Decision, evidenceOf } from './decision.ts';
import type { Findings } from './flow.ts';
import type { Fact } from './known.ts';
import { mergeReads, type Read } from './value.ts';

/** A look-up that has its fact. */
export interface Answered {
  readonly step: StepOf<'call'>;
  readonly fact: Fact;
}

/** A workflow's reachable sections, with a `Do nothing` wherever a step was taken out. */
export interface Pruned {
  readonly sections: ReadonlyMap<Section, Steps>;
  readonly decisions: readonly Decision[];
  /** The look-ups that have a fact, by the `Do nothing` that keeps their place. */
  readonly answered: ReadonlyMap<Step, Answered>;
}

interface Pruning {
  readonly findings: Findings;
  readonly decisions: Decision[];
  readonly answered: Map<Step, Answered>;
  /** The reads of the decided branches that were last seen to end their path. */
  cause: readonly Read[];
}

/** The lines of some steps, with those of their branches, fields and nested steps. */
export function linesOf(steps: Steps): number[] {
  const parts = stepsOf(steps).flatMap((step) => [step, ...(step.kind === 'if' ? step.branches : askedOf(step))]);
  return [...new Set(parts.map((part) => part.at.line))].sort((a, b) => a - b);
}

function linesOfBranch(branch: Branch): number[] {
  return [branch.at.line, ...linesOf(branch.steps)];
}

function unreachable(pruning: Pruning, removed: readonly number[], reads: readonly Read[]): void {
  const [line] = removed;
  if (line === undefined) return;
  pruning.decisions.push({ line, kind: 'unreachable', outcome: 'removed', facts: evidenceOf(reads), removed });
}

function branches(pruning: Pruning, step: StepOf<'if'>): Steps {
  const kept: Branch[] = [];
  let reads: readonly Read[] = [];
  for (const [index, branch] of step.branches.entries()) {
    const verdict = pruning.findings.verdicts.get(branch);
    const { at, condition } = branch;
    if (!verdict || !condition) {
      kept.push({ ...branch, steps: block(pruning, branch.steps) });
      continue;
    }
    const { holds, safe } = verdict;
    const removed = holds
      ? step.branches.slice(index + 1).flatMap(linesOfBranch)
      : linesOfBranch(branch).slice(safe ? 0 : 1);
    const facts = evidenceOf(verdict.reads);
    pruning.decisions.push({
      line: at.line,
      kind: 'branch',
      condition: condition.source,
      outcome: holds,
      facts,
      removed,
    });
    reads = mergeReads(reads, verdict.reads);
    if (holds) {
      kept.push({ ...(safe ? { at } : branch), steps: block(pruning, branch.steps) });
      break;
    }
    if (!safe) kept.push({ ...branch, steps: branch.steps.slice(0, 1).map((first) => gap({ at: first.at })) });
  }
  if (pruning.findings.ends.has(step)) pruning.cause = mergeReads(reads, pruning.cause);
  const [first] = kept;
  return first?.condition || first?.prose ? [{ ...step, branches: kept }] : [gap(step), ...(first?.steps ?? [])];
}

function replace(pruning: Pruning, step: Step): Steps {
  if (step.kind === 'if') return branches(pruning, step);
  const fact = pruning.findings.answered.get(step);
  if (fact && step.kind === 'call') {
    const place = gap(step);
    pruning.answered.set(place, { step, fact });
    return [place];
  }
  const reads = pruning.findings.emptyLoops.get(step);
  if (reads && step.kind === 'for-each') {
    const [condition, facts, removed] = [step.list.source, evidenceOf(reads), linesOf([step])];
    pruning.decisions.push({ line: step.at.line, kind: 'loop', condition, outcome: 'empty', facts, removed });
    return [gap(step)];
  }
  return [mapBlocks(step, (steps) => block(pruning, steps))];
}

function block(pruning: Pruning, steps: Steps): Steps {
  const kept: Steps[] = [];
  for (const [index, step] of steps.entries()) {
    pruning.cause = [];
    kept.push(replace(pruning, step));
    if (!pruning.findings.ends.has(step)) continue;
    unreachable(pruning, linesOf(steps.slice(index + 1)), pruning.cause);
    break;
  }
  return kept.flat();
}

/** Takes out the branches that are decided, and whatever cannot be reached. */
export function prune(workflow: Workflow, findings: Findings): Pruned {
  const pruning: Pruning = { findings, decisions: [], answered: new Map(), cause: [] };
  const sections = new Map<Section, Steps>();
  for (const section of workflow.sections) {
    if (findings.reached.has(section)) sections.set(section, block(pruning, section.steps));
    else unreachable(pruning, linesOf(section.steps), section.role === 'main' ? pruning.cause : []);
  }
  return { sections, decisions: pruning.decisions, answered: pruning.answered };
}
