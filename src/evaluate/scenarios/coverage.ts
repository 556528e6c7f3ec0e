import type { ConversationEvent } from '../../conversation/events.ts';
import { printStep } from '../../workflow/print.ts';
import type { Step, Steps, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';

/** One way that a workflow can go: an arm of an `If`, even the `Otherwise` that is not written, or a handler. */
export interface WorkflowBranch {
  readonly id: string;
  readonly workflow: string;
  readonly file?: string;
  readonly line: number;
  /** When it is taken, such as "`total > 500` is false". */
  readonly when: string;
  /** The line of the step that decides it. `On failure` has none. */
  readonly decidedAt?: number;
}

/** Which branches of a project some runs took. */
export interface Coverage {
  readonly covered: number;
  readonly total: number;
  /** Rounded down, so that 100 means every branch. */
  readonly percent: number;
  readonly workflows: readonly { readonly workflow: string; readonly covered: number; readonly total: number }[];
  readonly missed: readonly WorkflowBranch[];
}

const MAX_QUOTED = 70;

const armId = (workflow: string, line: number, arm: number) => `${workflow}:${line}:${arm}`;
const lineId = (workflow: string, line: number) => `${workflow}:${line}`;
const shortened = (text: string) =>
  text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).replace(/\s+\S*$/, '')}…` : text;

function handlersOf(step: Step): [when: string, steps: Steps | undefined][] {
  switch (step.kind) {
    case 'call':
      return [[`${step.tool} fails`, step.onFailure]];
    case 'run':
      return [[`${step.workflow} fails`, step.onFailure]];
    case 'ask':
      return [[`the question for ${step.fields.map(({ name }) => name).join(', ')} fails`, step.onFailure]];
    case 'confirm':
      return [[`the customer declines ${shortened(printStep(step).replace(/^Confirm |\.$/g, ''))}`, step.onDeclined]];
    case 'ask-team':
      return [
        [`nobody in ${step.team} answers in time`, step.timeout?.steps],
        [`the question to ${step.team} fails`, step.onFailure],
      ];
    default:
      return [];
  }
}

/** Every branch of a workflow, in the order of its text. */
export function branchesOf(workflow: Workflow): WorkflowBranch[] {
  const { name, file } = workflow;
  const handler = (when: string, line: number, [first]: Steps = [], decidedAt?: number) =>
    first ? [{ id: lineId(name, first.at.line), workflow: name, file, line, when, decidedAt }] : [];
  const inSteps = stepsOf(workflow).flatMap((step): WorkflowBranch[] => {
    const { line } = step.at;
    if (step.kind !== 'if') return handlersOf(step).flatMap(([when, steps]) => handler(when, line, steps, line));
    const tests = step.branches.flatMap(({ condition, prose }) =>
      condition ? `\`${condition.source}\`` : prose ? `"${shortened(prose.text)}"` : [],
    );
    const otherwise = tests.length === 1 ? `${tests[0]} is false` : `neither ${tests.join(' nor ')}`;
    return [...tests, otherwise].map((when, arm) => {
      return {
        id: armId(name, line, arm),
        workflow: name,
        file,
        line: step.branches[arm]?.at.line ?? line,
        when,
        decidedAt: line,
      };
    });
  });
  const rescue = workflow.sections.find(({ role, steps }) => role === 'on-failure' && steps.length > 0);
  const last = rescue ? handler('a step fails', rescue.heading?.at.line ?? 1, rescue.steps) : [];
  return [...inSteps, ...last].sort((a, b) => a.line - b.line);
}

/** The ids of all that these events went through. A branch was taken if its id is among them. */
export function takenIn(events: readonly ConversationEvent[]): Set<string> {
  const taken = new Set<string>();
  for (const { type, data } of events) {
    if (type !== 'steps') continue;
    for (const line of data.lines) taken.add(lineId(data.workflow, line));
    for (const [line, arm] of data.arms) taken.add(armId(data.workflow, line, arm));
  }
  return taken;
}

/** Whether a run came to the step that decides a branch. */
export function cameTo({ workflow, decidedAt }: WorkflowBranch, taken: ReadonlySet<string>): boolean {
  return decidedAt === undefined || taken.has(lineId(workflow, decidedAt));
}

/** The coverage of these workflows by what was taken. */
export function coverageOf(workflows: readonly Workflow[], taken: ReadonlySet<string>): Coverage {
  const each = workflows.map((workflow) => {
    const branches = branchesOf(workflow);
    return { workflow: workflow.name, total: branches.length, missed: branches.filter(({ id }) => !taken.has(id)) };
  });
  const missed = each.flatMap((one) => one.missed);
  const total = each.reduce((sum, one) => sum + one.total, 0);
  const covered = total - missed.length;
  return {
    covered,
    total,
    percent: total === 0 ? 100 : Math.floor((covered * 1000) / total) / 10,
    workflows: each.map((one) => ({
      workflow: one.workflow,
      covered: one.total - one.missed.length,
      total: one.total,
    })),
    missed,
  };
}
