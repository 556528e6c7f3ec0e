import type { Loss } from '../../learn/dify/mark.ts';
import type { ImportedRule } from '../../learn/prose/rules.ts';
import { formatDiagnostic } from '../../workflow/diagnostic.ts';
import type { Diagnostic } from '../../workflow/tree.ts';
import { inert } from '../output.ts';

/** A rule with the file of each of its steps. */
export type LocatedRule = ReturnType<typeof locateRules>[number];

/** Adds to each step the file that its workflow is in. */
export function locateRules(rules: readonly ImportedRule[], fileOf: (workflow: string) => string) {
  return rules.map((rule) =>
    rule.enforcedBy === 'steps'
      ? { ...rule, steps: rule.steps.map((step) => ({ ...step, file: fileOf(step.workflow) })) }
      : rule,
  );
}

/** The rules that nothing enforces, at their lines of the policy. */
export function unenforced(rules: readonly ImportedRule[], policy: string): Loss[] {
  return rules.flatMap((rule) =>
    rule.enforcedBy === 'nothing' ? { place: `${policy}:${rule.line}`, message: `${rule.text} ${rule.reason}` } : [],
  );
}

function describeEnforcement(rule: LocatedRule): string[] {
  switch (rule.enforcedBy) {
    case 'steps':
      return [
        rule.steps.map(({ file, line }) => `${file}:${line}`).join(', '),
        ...rule.missingIn.map((name) => `NOT ENFORCED in ${name}`),
      ];
    case 'heddle':
      return [`Heddle itself: ${rule.how}`];
    case 'nothing':
      return [`NOT ENFORCED: ${rule.reason}`];
  }
}

/** Lists each rule of a policy above what enforces it. */
export function printRules(rules: readonly LocatedRule[], policy: string): void {
  if (rules.length === 0) return;
  const count = (kind: LocatedRule['enforcedBy']) => rules.filter(({ enforcedBy }) => enforcedBy === kind).length;
  const lines = [
    '',
    ...rules.flatMap((rule) => [
      `${policy}:${rule.line} ${rule.text}`,
      ...describeEnforcement(rule).map((line) => `    ${line}`),
    ]),
    '',
    `Rules enforced by steps: ${count('steps')}. By Heddle itself: ${count('heddle')}. Not enforced: ${count('nothing')}.`,
    "The list and the pairing are the model's claim. Code checked only that each step exists, so read them against the policy.",
  ];
  console.log(inert(lines.join('\n')));
}

/** Lists on standard error what `check` finds in the files that were written. */
export function printFindings(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  const lines = diagnostics.map((each) => `  ${formatDiagnostic(each)}`);
  console.error(inert(['\n`heddle check` finds:', ...lines].join('\n')));
  if (diagnostics.some(({ severity }) => severity === 'error'))
    console.error('\nThe project will not start until those errors are mended.');
}
