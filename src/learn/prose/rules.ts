import { stepsOf } from '../../workflow/walk.ts';
import type { Written } from './author.ts';
import { GUARANTEES, type Imported } from './guarantees.ts';
import { findVerifier, type PlannedRule } from './plan.ts';

/** A step, by its workflow's name and its line. */
export interface StepPlace {
  readonly workflow: string;
  readonly line: number;
}

/** A rule of a policy, at its line, and what a model says enforces it. */
export type ImportedRule = { readonly line: number; readonly text: string } & (
  | {
      readonly enforcedBy: 'steps';
      /** Each is the line of a step that code runs. */
      readonly steps: readonly StepPlace[];
      /** The workflows that should enforce it too, and have no such step. */
      readonly missingIn: readonly string[];
    }
  | { readonly enforcedBy: 'heddle'; readonly how: string }
  | { readonly enforcedBy: 'nothing'; readonly reason: string }
);

function findSteps(rule: PlannedRule, written: readonly Written[], project: Imported): StepPlace[] {
  const claimed = written.flatMap(({ task, status, draft }) =>
    (status === 'written' ? draft.claims : [])
      .filter((claim) => claim.rule === rule.number)
      .map(({ line }) => ({ workflow: task.name, line })),
  );
  const verifier = findVerifier(project.workflows);
  if (!verifier || !rule.workflows.includes(verifier.name) || written.some(({ task }) => task.verifies)) return claimed;
  const proofs = stepsOf(verifier).filter(({ kind }) => kind === 'mark-verified');
  return [...proofs.map(({ at }) => ({ workflow: verifier.name, line: at.line })), ...claimed];
}

/** Pairs a rule with the steps that claim it and exist, or else with a guarantee that holds in this project. */
export function traceRule(rule: PlannedRule, written: readonly Written[], project: Imported): ImportedRule {
  const { line, text, workflows, builtIn, gap } = rule;
  const steps = findSteps(rule, written, project);
  const missingIn = workflows.filter((name) => !steps.some(({ workflow }) => workflow === name));
  if (steps.length > 0) return { line, text, enforcedBy: 'steps', steps, missingIn };
  const guarantee = builtIn && GUARANTEES[builtIn];
  const lack = guarantee?.lack?.(project);
  if (guarantee && !lack) return { line, text, enforcedBy: 'heddle', how: guarantee.says };
  const unmarked = missingIn.length > 0 && `No step of ${missingIn.join(' or ')} enforces it.`;
  return { line, text, enforcedBy: 'nothing', reason: lack || unmarked || gap || 'The model gave no reason.' };
}
