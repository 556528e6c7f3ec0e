import { createHash } from 'node:crypto';
import { HeddleError } from '../errors.ts';
import type { Progress } from '../files/progress.ts';
import type { ChatModel } from '../models/model.ts';
import { type Config, settingsOf } from '../runtime/config.ts';
import { TOOL_NAME } from '../tools/tool.ts';
import { checkWorkflows } from '../workflow/check.ts';
import { formatDiagnostic, WorkflowError } from '../workflow/diagnostic.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import { printWorkflow } from '../workflow/print.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { groupRuns } from './group.ts';
import { findVerification, induceVerification, withoutVerification } from './induce/verification.ts';
import { phraseOf } from './induce/wording.ts';
import { induceBody } from './induce/workflow.ts';
import { improve } from './model/improve.ts';
import { describeTask } from './naming.ts';
import { examplesFrom, scrubberFor } from './privacy.ts';
import { openStage } from './replay/replay.ts';
import { customerOf, groupBy, type Run } from './run.ts';
import { createReader } from './said.ts';
import type { Sources } from './sources.ts';
import { asDeclared, signaturesFor } from './transcripts/catalogue.ts';

/** How to learn. Every setting is optional. */
export interface LearnOptions extends Pick<Config, 'locale' | 'timeZone' | 'currency' | 'now' | 'warn'> {
  /** What is known of the tools. The effect of any other is guessed from its name. */
  readonly tools?: Signatures;
  /** The share of each task's customers to keep out of learning, and test on. 0.2 unless given. */
  readonly holdOut?: number;
  /** Names and words the workflows, and plans those that have a single run. */
  readonly model?: ChatModel;
  readonly progress?: Progress;
}

/** A run that a workflow does not reproduce, or that none was learned from. */
export interface Miss {
  readonly place: string;
  readonly reason: string;
}

/** A workflow that has been learned, and how it did. */
export interface LearnedWorkflow {
  readonly name: string;
  /** Its Markdown, which passes `check`. */
  readonly text: string;
  readonly runs: { readonly learnedFrom: readonly Run[]; readonly heldOut: readonly Run[] };
  /** How many of the held-out runs the engine reproduces, call for call. */
  readonly reproduced: number;
  readonly missed: readonly Miss[];
  /** The lines of the forks that nothing in the runs explains. */
  readonly openConditions: readonly number[];
}

/** What was learned. */
export interface Learned {
  readonly workflows: readonly LearnedWorkflow[];
  /** The runs that belong to no workflow. */
  readonly unused: readonly Miss[];
  /** Every tool that the runs call, with its effect as known or guessed. */
  readonly tools: Signatures;
}

/** The most runs of one task that are learned from, and the most that are replayed. */
const MAX_TASK_RUNS = 1000;
const LEAST_CUSTOMERS_TO_HOLD_OUT = 10;
const ROUTING = /^(?:(?:classify|detect|identify|set) intent|intent \w+|route request)$/;

/** A customer's runs all fall on one side, whatever their order in the files. */
function holdOut(runs: readonly Run[], share: number): LearnedWorkflow['runs'] {
  const rank = (run: Run) =>
    createHash('sha256')
      .update(String(run.customerId ?? JSON.stringify(run.calls)))
      .digest('hex');
  const customers = [...groupBy(runs, customerOf).values()].map((own) => ({ own, rank: own[0] ? rank(own[0]) : '' }));
  const ordered = customers.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map((customer) => customer.own);
  const count =
    ordered.length < LEAST_CUSTOMERS_TO_HOLD_OUT ? 0 : Math.min(Math.round(share * ordered.length), ordered.length - 1);
  const some = (from: number, to?: number) => ordered.slice(from, to).flat().slice(0, MAX_TASK_RUNS);
  return { heldOut: some(0, count), learnedFrom: some(count) };
}

function openConditionsOf(workflow: Workflow): number[] {
  const branches = stepsOf(workflow).flatMap((step) => (step.kind === 'if' ? step.branches : []));
  return branches.filter(({ prose }) => prose).map(({ at }) => at.line);
}

/** A body as a tree with this front matter. */
function workflowOf(body: string, head: Partial<Workflow>): Workflow {
  return { ...parseWorkflow(`---\nname: learned\n${head.role ? 'role: verify\n' : ''}---\n\n${body}\n`), ...head };
}

/** What learning reads messages and words its steps with. */
export function sourcesFor(runs: readonly Run[], options: LearnOptions): Sources {
  const { locale, timeZone, currency, now } = settingsOf({
    locale: options.locale,
    timeZone: options.timeZone,
    currency: options.currency,
    now: options.now,
  });
  const reader = createReader({ locale, timeZone, currency, now: now() });
  return { tools: signaturesFor(runs, options.tools ?? {}), reader, scrub: scrubberFor(runs) };
}

/** The runs without the call by which an agent names the request before anything else. Heddle routes by itself. */
export function withoutRouting(runs: readonly Run[], tools: Signatures): readonly Run[] {
  const routes = (tool: string) => ROUTING.test(phraseOf(tool)) && !Object.hasOwn(tools, tool);
  const firsts = new Set(runs.flatMap(({ calls }) => calls[0]?.tool ?? []).filter(routes));
  return firsts.size === 0
    ? runs
    : runs.map((run) => ({ ...run, calls: run.calls.filter(({ tool }) => !firsts.has(tool)) }));
}

/** The runs by task, and those that are too few or too odd to learn from. */
function tasksIn(all: readonly Run[], stripped: (run: Run) => Run): { tasks: Run[][]; unused: Miss[] } {
  const unused: Miss[] = [];
  const usable = all.map(stripped).filter(({ place, calls }) => {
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

/** Learns a workflow for each task in some runs, and replays the runs that were held out through the engine. */
export async function learnWorkflows(given: readonly Run[], options: LearnOptions = {}): Promise<Learned> {
  const { holdOut: share = 0.2, model, progress } = options;
  if (!(share >= 0 && share < 1))
    throw new HeddleError('`holdOut` must be a share from 0 up to 1, such as 0.2.', 'usage');
  const declared = withoutRouting(given, options.tools ?? {}).map((run) => asDeclared(run, options.tools ?? {}));
  const sources = sourcesFor(declared, options);
  const runs = declared.map((run) => ({ ...run, time: run.time ?? sources.reader.setting.now }));
  const verification = findVerification(runs, sources);
  const recorded = new Map<Run, Run>();
  const { tasks, unused } = tasksIn(runs, (run) => {
    const stripped = verification ? withoutVerification(run, verification) : run;
    recorded.set(stripped, run);
    return stripped;
  });
  const verifying = (some: readonly Run[]) =>
    some
      .flatMap((run) => recorded.get(run) ?? [])
      .filter(({ calls }) => calls.some(({ tool }) => tool === verification?.checker));

  const drafts: { workflow: Workflow; runs: LearnedWorkflow['runs'] }[] = [];
  const names = new Set(verification ? ['verify_customer'] : []);
  for (const [at, task] of tasks.entries()) {
    progress?.(at, tasks.length + 1, 'learning');
    const split = holdOut(task, share);
    const body = induceBody(split.learnedFrom, sources);
    const verify = !verification || verifying(task).length > 0.2 * task.length || body.includes('customer_id');
    const draft = workflowOf(body, { verify, examples: examplesFrom(split.learnedFrom, sources.scrub) });
    const plain = { ...draft, ...describeTask(draft, task, tasks, sources.tools) };
    const workflow = model ? await improve(plain, split.learnedFrom, { ...sources, model, warn: options.warn }) : plain;
    let name = workflow.name;
    for (let count = 2; names.has(name.toLowerCase()); count++) name = `${workflow.name}_${count}`;
    names.add(name.toLowerCase());
    drafts.push({ workflow: { ...workflow, name }, runs: split });
  }
  if (verification && drafts.length > 0) {
    const side = (key: keyof LearnedWorkflow['runs']) =>
      verifying(drafts.flatMap((draft) => draft.runs[key])).slice(0, MAX_TASK_RUNS);
    // The runs that failed the check belong to no task.
    const taskless = runs.filter((run) => withoutVerification(run, verification).calls.length === 0);
    const learnedFrom = [...side('learnedFrom'), ...taskless.slice(0, MAX_TASK_RUNS)];
    const body = induceVerification(learnedFrom, verification, sources);
    const workflow = workflowOf(body, {
      name: 'verify_customer',
      description: 'Prove who the customer is',
      role: 'verify',
    });
    const heldOut = side('heldOut').map((run) => ({
      ...run,
      calls: run.calls.filter(({ tool }) => verification.tools.has(tool)),
    }));
    drafts.push({ workflow, runs: { learnedFrom, heldOut } });
  }

  const texts = new Map(drafts.map(({ workflow }) => [workflow.name, printWorkflow(workflow)]));
  const trees = [...texts].map(([name, text]) => parseWorkflow(text, { file: `${name}.md` }));
  const errors = checkWorkflows(trees, { tools: sources.tools, types: [], hasModel: true }).filter(
    ({ severity }) => severity === 'error',
  );
  // Runs may hold values that today's schemas refuse. That is for the draft's reader to mend.
  const misfits = errors.filter(({ code }) => code === 'wrong-argument' || code === 'never-equal');
  if (errors.length > misfits.length) throw new WorkflowError(errors);
  for (const misfit of misfits) options.warn?.(formatDiagnostic(misfit));
  const stage = await openStage(texts, sources);
  try {
    const workflows: LearnedWorkflow[] = [];
    for (const [
      at,
      {
        workflow: { name },
        runs: split,
      },
    ] of drafts.entries()) {
      const missed: Miss[] = [];
      for (const [index, run] of split.heldOut.entries()) {
        progress?.(tasks.length + (at + index / split.heldOut.length) / drafts.length, tasks.length + 1, 'replaying');
        const { difference } = await stage.replay(run, name);
        if (difference) missed.push({ place: run.place, reason: difference });
      }
      const openConditions = trees[at] ? openConditionsOf(trees[at]) : [];
      workflows.push({
        name,
        text: texts.get(name) ?? '',
        runs: split,
        reproduced: split.heldOut.length - missed.length,
        missed,
        openConditions,
      });
    }
    progress?.(1, 1);
    return { workflows, unused, tools: sources.tools };
  } finally {
    await stage.close();
  }
}
