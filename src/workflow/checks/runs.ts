import { own } from '../../json.ts';
import type { Step, StepOf, Workflow } from '../tree.ts';
import { stepsOf } from '../walk.ts';
import type { Context, Subject } from './context.ts';
import { checkFlow } from './flow.ts';

const runsOf = ({ steps }: Subject) => steps.filter((step) => step.kind === 'run');
const asks = ({ kind }: Step) => kind === 'ask' || kind === 'confirm' || kind === 'ask-team';
const needsVerification = ({ verify, role }: Workflow) => verify && role !== 'verify';

/** These names, and all that can be reached from them. */
function spread(start: Iterable<string>, next: (name: string) => Iterable<string>): Set<string> {
  const reached = new Set(start);
  for (const name of reached) for (const other of next(name)) reached.add(other);
  return reached;
}

/** Reports each `Run` that closes a circle. The search keeps its own stack, since a chain of runs may be long. */
function checkRecursion({ subjects }: Context): void {
  const depths = new Map<Subject, number | 'done'>();
  const stack: { subject: Subject; runs: StepOf<'run'>[] }[] = [];
  const enter = (subject: Subject) => depths.set(subject, stack.push({ subject, runs: runsOf(subject) }) - 1);
  for (const root of subjects.values()) {
    if (!depths.has(root)) enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const step = top.runs.pop();
      const child = step && subjects.get(step.workflow);
      const depth = child && depths.get(child);
      if (!step) {
        depths.set(top.subject, 'done');
        stack.pop();
      } else if (child && depth === undefined) enter(child);
      else if (typeof depth === 'number') {
        const names = stack.slice(depth, depth + 5).map(({ subject }) => subject.workflow.name);
        const circle = [...names, ...(stack.length > depth + 5 ? ['…'] : []), step.workflow].join(' → ');
        const message = `This is recursion (${circle}), which is not allowed. Use \`Repeat up to 3 times:\` instead.`;
        top.subject.report.error(step.at.target ?? step.at, 'recursion', message);
      }
    }
  }
}

function checkUnverified({ workflow, steps, report }: Subject, { subjects, tools }: Context): void {
  if (needsVerification(workflow)) return;
  for (const step of steps) {
    const named = step.kind === 'open' ? step.prose.names.filter((name) => !own(tools, name)) : [];
    for (const name of step.kind === 'run' ? [step.workflow] : named) {
      const child = subjects.get(name)?.workflow;
      if (!child || !needsVerification(child)) continue;
      const other = workflow.role === 'verify' ? '' : ', or remove it from this one';
      const message = `${name} needs a verified customer, and ${workflow.name} runs without one.`;
      report.error(
        step.at.target ?? step.at,
        'unverified-run',
        `${message} Add \`verify: false\` to that workflow${other}.`,
      );
    }
  }
}

function checkFinally({ workflow, report }: Subject, asking: ReadonlySet<string>): void {
  for (const section of workflow.sections) {
    for (const step of section.role === 'finally' ? stepsOf(section.steps) : []) {
      const through = step.kind === 'run' && asking.has(step.workflow) ? `, and ${step.workflow} does` : '';
      if (asks(step) || through)
        report.error(
          step.at,
          'ask-in-finally',
          `\`Finally\` may not ask${through}. Move this step to an earlier section.`,
        );
    }
  }
}

/** The workflows that have a step of this kind, or that run one that has. */
export function namesReaching(
  all: readonly Subject[],
  { callers }: Context,
  wanted: (step: Step) => boolean,
): Set<string> {
  return spread(
    all.filter(({ steps }) => steps.some(wanted)).map(({ workflow }) => workflow.name),
    (name) => callers.get(name)?.map(([{ workflow }]) => workflow.name) ?? [],
  );
}

/** The checks that follow `Run` from one workflow to another, each in time linear in the number of steps. */
export function checkRuns(all: readonly Subject[], context: Context): void {
  const { callers } = context;
  const reaching = (wanted: (step: Step) => boolean) => namesReaching(all, context, wanted);
  const [asking, confirming] = [reaching(asks), reaching(({ kind }) => kind === 'confirm')];
  checkRecursion(context);

  const unconfirmed = new Map(all.map((subject) => [subject, checkFlow(subject, confirming, context)]));
  // An internal workflow relies on its callers' `Confirm`. Verification has nobody's consent to ask yet.
  const entries = all.filter(({ workflow }) => !workflow.role && !(workflow.internal && callers.has(workflow.name)));
  const exposed = spread(
    entries.map(({ workflow }) => workflow.name),
    (name) => {
      const subject = context.subjects.get(name);
      return (subject && unconfirmed.get(subject)?.flatMap((step) => (step.kind === 'run' ? step.workflow : []))) ?? [];
    },
  );
  for (const [subject, steps] of unconfirmed) {
    checkUnverified(subject, context);
    checkFinally(subject, asking);
    for (const step of exposed.has(subject.workflow.name) ? steps : []) {
      if (step.kind !== 'call' || own(context.tools, step.tool)?.effect !== 'write') continue;
      const remedy = "Add one before it, or give the tool `effect: 'read'` if it changes nothing.";
      const message = `${step.tool} is a write that can be reached without a \`Confirm\`. ${remedy}`;
      subject.report.warning(step.at, 'unconfirmed-write', message);
    }
  }
}
