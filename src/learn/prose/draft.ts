import { checkWorkflows } from '../../workflow/check.ts';
import { byPlace, reportTo } from '../../workflow/diagnostic.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import type { Diagnostic, Step, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { ProseOptions } from './options.ts';
import type { Plan, Task } from './plan.ts';

/** How much of a description the model that routes requests is shown. */
const MAX_DESCRIPTION = 240;

const TOP = { line: 1, column: 1 };
const RULE_MARK = /[ \t]*<!--\s*rules?\b([^>]*)-->/gi;

/** A model's workflow, and what is wrong with it. */
export interface Draft {
  /** With the model's marks of rules. It has the same lines as `text`. */
  readonly marked: string;
  readonly text: string;
  readonly workflow: Workflow;
  /** The lines of the steps that the model marked as enforcing a rule. */
  readonly claims: readonly { readonly rule: number; readonly line: number }[];
  readonly faults: readonly Diagnostic[];
}

/** Whether a project would start with this draft. */
export function isUsable({ faults }: Draft): boolean {
  return faults.every(({ severity }) => severity !== 'error');
}

/** The Markdown of a reply, without a fence and the words around that. */
function unwrap(reply: string): string {
  const text = reply.replace(/\r\n?/g, '\n').trim();
  if (text.startsWith('---')) return `${text}\n`;
  const fenced = /^(`{3,})\w*\n([\s\S]*)\n\1$/m.exec(text)?.[2];
  return `${(fenced ?? text.slice(Math.max(0, text.search(/^---$/m)))).trim()}\n`;
}

/** The file under the plan's name, whichever the model gave, so that it can be saved anywhere. */
function named(markdown: string, name: string): string {
  const [matter = '', settings = ''] = /^---\n([\s\S]*?)^---\n/m.exec(markdown.startsWith('---') ? markdown : '') ?? [];
  return `---\nname: ${name}\n${settings.replace(/^name:.*\n/gm, '')}---\n${markdown.slice(matter.length)}`;
}

function linesHeldBy(step: Step): number[] {
  const parts = step.kind === 'if' ? step.branches : step.kind === 'ask' ? step.fields : [];
  return [step, ...parts].map(({ at }) => at.line);
}

/** A mark counts only on the line of a step that code runs, or alone on the line above one. */
function findClaims(marked: string, workflow: Workflow): Draft['claims'] {
  const exact = new Set(stepsOf(workflow).flatMap((step) => (step.kind === 'open' ? [] : linesHeldBy(step))));
  return marked.split('\n').flatMap((text, index) => {
    const line = index + (text.replace(RULE_MARK, '').trim() === '' ? 2 : 1);
    const numbers = [...text.matchAll(RULE_MARK)].flatMap(([, list = '']) => list.match(/\d+/g) ?? []);
    return exact.has(line) ? numbers.map((number) => ({ rule: Number(number), line })) : [];
  });
}

/** What `check` finds with the draft in the project and did not find before, in whichever file. */
function checkInProject(workflow: Workflow, { tools, types = [], workflows = [] }: ProseOptions): Diagnostic[] {
  const check = (all: readonly Workflow[]) => checkWorkflows(all, { tools, types, hasModel: true });
  const before = new Set(check(workflows).map((found) => JSON.stringify(found)));
  const others = workflows.filter(({ name }) => name !== workflow.name);
  // Verification is written at the same time, so its absence is no fault of this draft.
  return check([...others, workflow]).filter(
    (found) => found.code !== 'no-verification' && (found.file === workflow.file || !before.has(JSON.stringify(found))),
  );
}

/** What `check` cannot know: whether this is the workflow that was asked for. */
function checkAgainstPlan(workflow: Workflow, task: Task, plan: Plan, { tools }: ProseOptions): Diagnostic[] {
  const found: Diagnostic[] = [];
  const { error, warning } = reportTo(found, workflow.file);
  const steps = stepsOf(workflow);
  const wrong = (message: string) => error(TOP, 'import', message);
  const lacking = (message: string) => warning(TOP, 'import', message);
  if (steps.length === 0 || workflow.prose) wrong('There are no steps. Write the workflow as a list of steps.');
  if (task.verifies) {
    if (workflow.role !== 'verify') wrong('Add `role: verify` to the front matter.');
    if (!steps.some(({ kind }) => kind === 'mark-verified')) wrong('No step is `Mark as verified.` Add one.');
  } else {
    if (workflow.role || workflow.internal || !workflow.verify || workflow.inputs.length > 0)
      wrong('Remove `role`, `internal`, `verify` and `inputs` from the front matter.');
    if (!workflow.title || !workflow.description || workflow.examples.length === 0)
      lacking('Give a `title`, a `description` and `examples` in the front matter.');
    if ((workflow.description?.length ?? 0) > MAX_DESCRIPTION)
      lacking(`Only ${MAX_DESCRIPTION} characters of the \`description\` are used in routing. Shorten it.`);
  }
  const used = steps.flatMap((step) =>
    step.kind === 'call' ? step.tool : step.kind === 'open' ? step.prose.names : [],
  );
  for (const tool of task.tools.filter((name) => tools[name]?.effect === 'write' && !used.includes(name)))
    lacking(`The plan has this workflow call \`${tool}\`, and no step does.`);
  for (const step of steps) {
    if (step.kind === 'open')
      warning(step.at, 'import', 'This is in no exact form, so a model carries it out. Keep it only if that is meant.');
    if (step.kind === 'run' && plan.tasks.some(({ name }) => name === step.workflow))
      error(
        step.at,
        'import',
        `\`${step.workflow}\` is being written too. Write its steps here instead of running it.`,
      );
  }
  return found;
}

/** Parses and checks a model's reply. */
export function readDraft(reply: string, task: Task, plan: Plan, options: ProseOptions): Draft {
  const marked = named(unwrap(reply), task.name);
  const text = marked.replace(RULE_MARK, '');
  const { workflow, diagnostics } = readWorkflow(text, { file: `${task.name}.md` });
  // The tree of a file with a parse error is partial, and checking it would find mistakes that are not there.
  const checked = diagnostics.some(({ severity }) => severity === 'error')
    ? []
    : [...checkInProject(workflow, options), ...checkAgainstPlan(workflow, task, plan, options)];
  const faults = [...diagnostics, ...checked].sort(byPlace);
  return { marked, text, workflow, claims: findClaims(marked, workflow), faults };
}
