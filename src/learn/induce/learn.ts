import type { Progress } from '../../files/progress.ts';
import { TOOL_NAME } from '../../tools/tool.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { formatDiagnostic, WorkflowError } from '../../workflow/diagnostic.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { type Drafted, type Drafts, holdOut, type Miss, type Split } from '../drafts.ts';
import { groupRuns } from '../group.ts';
import { describeTask } from '../naming.ts';
import { examplesFrom } from '../privacy.ts';
import type { Run } from '../run.ts';
import type { Sources } from '../sources.ts';
import { findVerification, induceVerification, withoutVerification } from './verification.ts';
import { induceBody } from './workflow.ts';

interface Options {
  /** The share of each task's customers to hold out. */
  readonly share: number;
  readonly progress?: Progress;
  readonly warn?: (message: string) => void;
}

/** The most runs of one task that are learned from, and the most that are replayed. */
const MAX_TASK_RUNS = 1000;

/** A body as a tree with this front matter. */
function workflowOf(body: string, head: Partial<Workflow>): Workflow {
  return { ...parseWorkflow(`---\nname: learned\n${head.role ? 'role: verify\n' : ''}---\n\n${body}\n`), ...head };
}

/** The runs by task, and those that are too few or too odd to learn from. */
function tasksIn(all: readonly Run[]): { tasks: Run[][]; unused: Miss[] } {
  const unused: Miss[] = [];
  const usable = all.filter(({ place, calls }) => {
    if (calls.length === 0) unused.push({ place, reason: 'it makes no call for a task' });
    else if (!calls.every(({ tool }) => TOOL_NAME.test(tool)))
      unused.push({ place, reason: 'it calls a tool whose name a workflow cannot hold' });
    else return true;
    return false;
  });
  const groups = groupRuns(usable);
  // Where most runs are one of a kind, as in ToolBench, each of them is a task.
  const isRare = groups.filter(({ length }) => length < 3).flat().length < 0.15 * usable.length;
  const isStray = (group: readonly Run[]) => group.length < 3 && isRare;
  for (const { place } of groups.filter(isStray).flat()) unused.push({ place, reason: 'too few runs are like it' });
  return { tasks: groups.filter((group) => !isStray(group)), unused };
}

function checkDrafts(drafts: readonly Drafted[], { tools }: Sources, warn: Options['warn']): void {
  const trees = drafts.map(({ name, text }) => parseWorkflow(text, { file: `${name}.md` }));
  const errors = checkWorkflows(trees, { tools, types: [], hasModel: true }).filter(
    ({ severity }) => severity === 'error',
  );
  // Runs may hold values that today's schemas refuse. That is for the draft's reader to mend.
  const misfits = errors.filter(({ code }) => code === 'wrong-argument' || code === 'never-equal');
  if (errors.length > misfits.length) throw new WorkflowError(errors);
  for (const misfit of misfits) warn?.(formatDiagnostic(misfit));
}

/** Induces a workflow for each task in some tidy runs, with no model. */
export function draftByInduction(runs: readonly Run[], sources: Sources, { share, progress, warn }: Options): Drafts {
  const verification = findVerification(runs, sources);
  const recorded = new Map(runs.map((run) => [verification ? withoutVerification(run, verification) : run, run]));
  const { tasks, unused } = tasksIn([...recorded.keys()]);
  const verifying = (some: readonly Run[]) =>
    some
      .flatMap((run) => recorded.get(run) ?? [])
      .filter(({ calls }) => calls.some(({ tool }) => tool === verification?.checker));

  const drafts: Drafted[] = [];
  const names = new Set(verification ? ['verify_customer'] : []);
  for (const [at, task] of tasks.entries()) {
    progress?.(at, tasks.length + 1, 'learning');
    const split = holdOut(task, share, MAX_TASK_RUNS);
    const body = induceBody(split.learnedFrom, sources);
    const verify = !verification || verifying(task).length > 0.2 * task.length || body.includes('customer_id');
    const draft = workflowOf(body, { verify, examples: examplesFrom(split.learnedFrom, sources.scrub) });
    const described = describeTask(draft, task, tasks, sources.tools);
    let { name } = described;
    for (let count = 2; names.has(name.toLowerCase()); count++) name = `${described.name}_${count}`;
    names.add(name.toLowerCase());
    drafts.push({ name, text: printWorkflow({ ...draft, ...described, name }), runs: split });
  }
  if (verification && drafts.length > 0) {
    const side = (key: keyof Split) => verifying(drafts.flatMap((draft) => draft.runs[key])).slice(0, MAX_TASK_RUNS);
    // The runs that failed the check belong to no task.
    const taskless = runs.filter((run) => withoutVerification(run, verification).calls.length === 0);
    const learnedFrom = [...side('learnedFrom'), ...taskless.slice(0, MAX_TASK_RUNS)];
    const head = { name: 'verify_customer', description: 'Prove who the customer is', role: 'verify' } as const;
    const text = printWorkflow(workflowOf(induceVerification(learnedFrom, verification, sources), head));
    const proving = (run: Run) => ({
      ...run,
      calls: run.calls.filter(({ tool }) => verification.tools.has(tool)),
      omitted: [],
    });
    const own = { learnedFrom: learnedFrom.map(proving), heldOut: side('heldOut').map(proving) };
    drafts.push({ name: head.name, text, runs: own });
  }
  checkDrafts(drafts, sources, warn);
  return { drafts, unused, tools: sources.tools };
}
