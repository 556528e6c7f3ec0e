import { setMaxListeners } from 'node:events';
import type { Progress } from '../../files/progress.ts';
import { type ChatModel, ModelError } from '../../models/model.ts';
import type { Signatures } from '../../workflow/signature.ts';
import type { Drafted, Drafts, Miss, Split } from '../drafts.ts';
import type { Task } from '../prose/plan.ts';
import type { Run } from '../run.ts';
import type { Sources } from '../sources.ts';
import { annotate, listArguments } from './annotate.ts';
import { draftFromRuns } from './draft.ts';
import { findTask, type Sorted, sortIntoTasks, toolsCalled, VERIFICATION } from './tasks.ts';

interface Options {
  readonly model: ChatModel;
  /** The tools whose effect is not a guess. */
  readonly known: Signatures;
  readonly signal: AbortSignal;
  readonly progress?: Progress;
  readonly warn?: (message: string) => void;
}

/** The requests in each side's dialogues. A dialogue that the model cannot read is left out, unless the model is down. */
async function annotateAll(dialogues: Split, unused: Miss[], { model, signal, progress }: Options): Promise<Split> {
  const total = dialogues.learnedFrom.length + dialogues.heldOut.length;
  const tools = listArguments(dialogues.learnedFrom);
  let done = 0;
  const read = async (dialogue: Run): Promise<Run[]> => {
    try {
      const runs = await annotate(dialogue, tools, model, { signal });
      if (runs.length === 0) unused.push({ place: dialogue.place, reason: 'it holds no request' });
      return runs;
    } catch (error) {
      if (!(error instanceof ModelError) || error.fault === 'unreachable' || error.fault === 'rejected') throw error;
      unused.push({ place: dialogue.place, reason: `the model's reading of it was of no use (${error.fault})` });
      return [];
    } finally {
      if (!signal.aborted) progress?.(++done, 2 * total, `read ${done} of ${total} dialogues`);
    }
  };
  const side = async (some: readonly Run[]) => (await Promise.all(some.map(read))).flat();
  const [learnedFrom, heldOut] = await Promise.all([side(dialogues.learnedFrom), side(dialogues.heldOut)]);
  return { learnedFrom, heldOut };
}

/** Each workflow to write, with its runs. Verification's calls are its own, and no task's. */
function assignRuns({ tasks, verification }: Sorted, requests: Split, unused: Miss[]): { task: Task; runs: Split }[] {
  const homes = new Map(tasks.flatMap((task) => task.runs.map((run) => [run, task] as const)));
  for (const run of requests.heldOut) {
    const task = findTask(run, tasks);
    if (task) homes.set(run, task);
  }
  for (const run of [...requests.learnedFrom, ...requests.heldOut].filter((each) => !homes.has(each)))
    unused.push({ place: run.place, reason: 'one of its requests is for no task that was learned' });

  const assign = (name: string, brief: string, fits: (run: Run) => boolean) => {
    const verifies = name === VERIFICATION;
    const isOwn = ({ tool }: { tool: string }) => (verification?.tools.includes(tool) ?? false) === verifies;
    const side = (runs: readonly Run[]) => runs.filter(fits).map((run) => ({ ...run, calls: run.calls.filter(isOwn) }));
    const runs = { learnedFrom: side(requests.learnedFrom), heldOut: side(requests.heldOut) };
    return { task: { name, brief, tools: [], verifies }, runs };
  };
  const proves = ({ calls }: Run) => calls.some(({ tool }) => verification?.tools.includes(tool));
  // A customer who failed verification never reached the task.
  const wasTurnedAway = (run: Run) =>
    run.annotation?.ending !== 'done' &&
    proves(run) &&
    run.calls.every(({ tool }) => verification?.tools.includes(tool));
  return [
    ...tasks.map((task) => assign(task.name, task.brief, (run) => homes.get(run) === task && !wasTurnedAway(run))),
    ...(verification ? [assign(VERIFICATION, verification.brief, proves)] : []),
  ].filter(({ runs }) => toolsCalled(runs.learnedFrom).length > 0);
}

async function draftAll(dialogues: Split, given: Sources, options: Options): Promise<Drafts> {
  const { model, known, signal, progress, warn } = options;
  const unused: Miss[] = [];
  const requests = await annotateAll(dialogues, unused, options);
  if (requests.learnedFrom.length === 0) return { drafts: [], unused, tools: given.tools };
  const sorted = await sortIntoTasks(requests.learnedFrom, known, model);
  const reads = sorted.reads.map((tool) => [tool, { description: '', effect: 'read' }] as const);
  const sources = { ...given, tools: { ...given.tools, ...Object.fromEntries(reads) } };
  const work = assignRuns(sorted, requests, unused);

  let done = 0;
  const report = (note: string) => signal.aborted || progress?.(work.length + done, 2 * work.length + 1, note);
  report(`writing ${work.map(({ task }) => task.name).join(', ')}`);
  const write = async ({ task, runs }: (typeof work)[number]): Promise<Drafted[]> => {
    const called = toolsCalled(runs.learnedFrom);
    const tools = Object.fromEntries(Object.entries(sources.tools).filter(([tool]) => called.includes(tool)));
    const watch = { signal, onRepair: () => report(`repairing ${task.name}`) };
    const into = { name: task.name, file: `${task.name}.md`, tools, model };
    const written = await draftFromRuns(task, runs.learnedFrom, sources, into, watch);
    done++;
    report(`wrote ${task.name}`);
    if (written.status === 'written') return [{ name: task.name, text: written.draft.text, runs }];
    warn?.(`${task.name} is left out. ${written.reason}`);
    const reason = `the model wrote no usable ${task.name}`;
    unused.push(...[...runs.learnedFrom, ...runs.heldOut].map(({ place }) => ({ place, reason })));
    return [];
  };
  return { drafts: (await Promise.all(work.map(write))).flat(), unused, tools: sources.tools };
}

/** Has a model cut dialogues into requests, sort those into tasks, and write each task's workflow. */
export async function draftWithModel(
  dialogues: Split,
  sources: Sources,
  options: Omit<Options, 'signal'>,
): Promise<Drafts> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  try {
    return await draftAll(dialogues, sources, { ...options, signal: stop.signal });
  } finally {
    stop.abort();
  }
}
