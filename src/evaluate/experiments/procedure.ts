import type { Project } from '../../runtime/project.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Step, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Profile } from './profile.ts';

function namesIn(step: Step): readonly string[] {
  if (step.kind === 'call') return [step.tool];
  if (step.kind === 'run') return [step.workflow];
  if (step.kind === 'if') return step.branches.flatMap(({ prose }) => prose?.names ?? []);
  return step.kind === 'open' ? step.prose.names : [];
}

/** These workflows, and all that they can run. */
export function withChildren({ sources }: Project, workflows: readonly Workflow[]): Workflow[] {
  const found = new Set(workflows);
  for (const workflow of found) {
    for (const name of stepsOf(workflow).flatMap(namesIn)) {
      const child = sources.get(name)?.workflow;
      if (child) found.add(child);
    }
  }
  return [...found];
}

/** The tools that these workflows, and those that they run, can call. */
export function toolsOf(project: Project, workflows: readonly Workflow[]): string[] {
  const names = withChildren(project, workflows).flatMap((workflow) => stepsOf(workflow).flatMap(namesIn));
  return [...new Set(names)].filter((name) => Object.hasOwn(project.tools, name));
}

/** A workflow's steps, without its front matter. */
export function bodyOf(workflow: Workflow): string {
  return printWorkflow(workflow)
    .replace(/^---\n[\s\S]*?\n---\n/, '')
    .trim();
}

/** Workflows as a prompt shows them, each under its name. */
export function textOf(workflows: readonly Workflow[]): string {
  const heading = ({ name, description }: Workflow) => `# Workflow ${name}${description ? `: ${description}` : ''}`;
  return workflows.map((workflow) => `${heading(workflow)}\n\n${bodyOf(workflow)}`).join('\n\n');
}

/** The workflow that verifies customers, if the project has one. */
export function verifierOf({ workflows }: Project): Workflow | undefined {
  return workflows.find(({ role }) => role === 'verify');
}

/** The verification that this customer has to pass before a workflow, if any. */
export function verifierFor(project: Project, profile: Profile, workflow: Workflow): Workflow | undefined {
  return workflow.verify && !profile.verified ? verifierOf(project) : undefined;
}
