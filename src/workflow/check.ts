import { suggest } from '../suggest.ts';
import type { CheckOptions, Context, Subject } from './checks/context.ts';
import { inferVariables } from './checks/inference.ts';
import { checkReferences } from './checks/references.ts';
import { checkRuns } from './checks/runs.ts';
import { checkVariables } from './checks/variables.ts';
import { checkWrites } from './checks/writes.ts';
import { firstNeedingProof, stepUsesCustomer, WAYS_TO_PROVE } from './customer.ts';
import { byPlace, reportTo } from './diagnostic.ts';
import type { Diagnostic, StepOf, Workflow } from './tree.ts';
import { stepsOf } from './walk.ts';

export type { CheckOptions };

/** A suggestion costs a pass over all names, so only so many names are compared in one check. */
const SUGGESTION_BUDGET = 200_000;

const placeOf = ({ at }: Workflow, key: string) => at?.[key] ?? { line: 1, column: 1 };
const titleOf = ({ file, name }: Workflow) => file ?? name;

function checkVerification(all: readonly Subject[]): void {
  const [verifier, ...others] = all.filter(({ workflow }) => workflow.role === 'verify');
  if (!verifier) {
    const workflows = all.map(({ workflow }) => workflow);
    const needing = firstNeedingProof(workflows, workflows);
    const subject = all.find(({ workflow }) => workflow === needing);
    const step = subject?.steps.find(stepUsesCustomer);
    const cause =
      'This step acts for `customer_id`, and no workflow can prove a claim, so a start with an unproved id is refused.';
    if (step) subject?.report.warning(step.at, 'no-verification', `${cause} ${WAYS_TO_PROVE}`);
    return;
  }
  for (const { workflow, report } of others) {
    const message = `${titleOf(verifier.workflow)} already has \`role: verify\`. Keep it in only one workflow.`;
    report.error(placeOf(workflow, 'role'), 'several-verifications', message);
  }
  if (!verifier.steps.some(({ kind }) => kind === 'mark-verified')) {
    const message = 'This workflow can verify nobody. Add `Mark as verified.` where the claim is proved.';
    verifier.report.warning(placeOf(verifier.workflow, 'role'), 'never-verifies', message);
  }
}

function callersIn(all: readonly Subject[]): Context['callers'] {
  const callers = new Map<string, (readonly [Subject, StepOf<'run'>])[]>();
  for (const subject of all) {
    for (const step of subject.steps) {
      if (step.kind === 'run')
        callers.get(step.workflow)?.push([subject, step]) ?? callers.set(step.workflow, [[subject, step]]);
    }
  }
  return callers;
}

/** Finds the mistakes in a project's workflows that parsing cannot see, in order of file and line. */
export function checkWorkflows(workflows: readonly Workflow[], options: CheckOptions): Diagnostic[] {
  const found: Diagnostic[] = [];
  const all = workflows.map((workflow) => ({
    workflow,
    steps: stepsOf(workflow),
    report: reportTo(found, workflow.file),
  }));
  const subjects = new Map<string, Subject>();
  for (const subject of all) {
    const { workflow, report } = subject;
    const first = subjects.get(workflow.name)?.workflow;
    const message =
      first && `The name \`${workflow.name}\` is taken by ${first.file ?? 'another workflow'}. Change one \`name\`.`;
    if (message) report.error(placeOf(workflow, 'name'), 'duplicate-workflow', message);
    else subjects.set(workflow.name, subject);
  }

  let budget = SUGGESTION_BUDGET;
  const remedy: Context['remedy'] = (name, known) => {
    if (budget <= 0 || name.length > 100) return 'Check its spelling.';
    const names = [...known()];
    budget -= names.length;
    return suggest(name, names);
  };
  const context = { ...options, subjects, callers: callersIn(all), remedy };
  checkVerification(all);
  for (const [subject, inference] of inferVariables(all, context)) {
    checkVariables(subject, inference, context);
    checkReferences(subject, inference.known, context);
  }
  checkRuns(all, context);
  checkWrites(all, context);
  return found.sort(byPlace);
}
