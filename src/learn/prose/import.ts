import { asOpenSteps } from './open-steps.ts';
import type { ProseOptions } from './options.ts';
import { convert } from './policy.ts';
import type { ImportedRule } from './rules.ts';

/** A workflow that passes `check`, and the instructions that code does not enforce. Their lines are those of the procedure. */
export interface ImportedProse {
  readonly text: string;
  readonly instructions: number;
  readonly open: readonly { readonly line: number; readonly text: string; readonly reason: string }[];
  /** What enforces each rule. There are none where every step is left open. */
  readonly rules: readonly ImportedRule[];
}

function leftOpen(procedure: string, options: ProseOptions, reason: string): ImportedProse {
  const { text, passages } = asOpenSteps(procedure, options);
  const open = passages.map(({ line, text }) => ({ line, text: text.replace(/\n.*/s, ''), reason }));
  return { text, instructions: passages.length, open, rules: [] };
}

/**
 * Turns one procedure in prose into one workflow. With no model, or one that cannot make it pass `check`, each
 * instruction stays as an open step.
 */
export async function importProse(procedure: string, options: ProseOptions): Promise<ImportedProse> {
  const { model } = options;
  if (!model) return leftOpen(procedure, options, 'No model is set.');
  const { workflows, failed, rules } = await convert(procedure, { ...options, model }, true);
  const [workflow] = workflows;
  if (!workflow) return leftOpen(procedure, options, failed.map(({ reason }) => reason).join(' '));
  return {
    text: workflow.text,
    instructions: rules.length,
    open: rules.flatMap((rule) =>
      rule.enforcedBy === 'nothing' ? { line: rule.line, text: rule.text, reason: rule.reason } : [],
    ),
    rules,
  };
}
