import { join } from 'node:path';
import { isObject, type JsonObject } from '../../src/json.ts';
import { writeWorkflows } from '../../src/learn/files.ts';
import { type Learned, learnWorkflows, sourcesFor } from '../../src/learn/learn.ts';
import { type Made, replayAll } from '../../src/learn/replay/replay.ts';
import { commonest, groupBy, type Run, valueKey } from '../../src/learn/run.ts';
import { readTranscripts } from '../../src/learn/transcripts/read.ts';
import type { ChatModel } from '../../src/models/model.ts';
import { readFreeTexts, readStar, sampleTasks } from './star.ts';

const TAU_SAMPLE = 60;

function summaryOf({ workflows, unused }: Learned) {
  const total = (count: (workflow: Learned['workflows'][number]) => number) =>
    workflows.reduce((sum, each) => sum + count(each), 0);
  return {
    workflows: workflows.length,
    learnedFrom: total(({ runs }) => runs.learnedFrom.length),
    unused: unused.length,
    heldOut: total(({ runs }) => runs.heldOut.length),
    reproduced: total(({ reproduced }) => reproduced),
    openConditions: total(({ openConditions }) => openConditions.length),
  };
}

/** Learns from STAR's human agents with no model. The task labels are used only to say how pure the groups are. */
export async function learnStar(folder: string) {
  const dialogues = await readStar(folder);
  const tasks = new Map(dialogues.map(({ task, run }) => [run.place, task]));
  const runs = dialogues.map(({ run }) => run);
  const learned = await learnWorkflows(runs, { holdOut: 0.5 });
  const groups = learned.workflows.map(({ runs: { learnedFrom, heldOut } }) => [...learnedFrom, ...heldOut]);
  const withTheirTask = groups.flatMap((group) => commonest(group, ({ place }) => tasks.get(place))).length;
  return { runs: runs.length, ...summaryOf(learned), grouped: groups.flat().length, withTheirTask };
}

/**
 * Whether these are the agent's own calls, by a rule that no model has a part in. Calls that the API refused for want of
 * an argument, repeats and blank arguments are set aside, and a free text only has to be there.
 */
function isAsRecorded(made: readonly Made[], { calls }: Run, freeTexts: ReadonlySet<string>): boolean {
  const keyOf = ({ tool, args }: Made) => {
    const given = Object.entries(args).filter(([, value]) => value !== null && value !== '');
    const compared: JsonObject = Object.fromEntries(given.map(([name, value]) => [name, freeTexts.has(name) || value]));
    return `${tool} ${valueKey(compared)}`;
  };
  const taken = calls.filter(({ result }) => !(isObject(result) && /^You must provide/.test(String(result.Message))));
  const sequence = (some: readonly Made[]) =>
    some
      .map(keyOf)
      .filter((key, at, keys) => key !== keys[at - 1])
      .join();
  return sequence(made) === sequence(taken);
}

/**
 * Has a model learn some of STAR's tasks, with no labels and no schemas, and scores each held-out dialogue whole. One
 * that the model found no request in, or a request for no workflow, is right only if the agent made no call.
 */
export async function learnStarWithModel(folder: string, out: string, model: ChatModel, tasks?: readonly string[]) {
  const dialogues = sampleTasks(await readStar(folder), tasks);
  const [train, test] = [false, true].map((side) => dialogues.filter(({ isHeldOut }) => isHeldOut === side));
  const [runs, testOn] = [train, test].map((side = []) => side.map(({ run }) => run));
  const learned = await learnWorkflows(runs ?? [], { model, testOn, warn: console.error });
  writeWorkflows(learned.workflows, out, { force: true });
  const sources = sourcesFor(runs ?? [], { tools: learned.tools });
  const replays = [];
  for (const workflow of learned.workflows)
    replays.push(...(await replayAll(workflow, workflow.runs.heldOut, sources)));
  const byDialogue = groupBy(replays, ({ run }) => run.place);
  const freeTexts = await readFreeTexts(folder);
  const rows = (test ?? []).map(({ task, run }) => {
    const own = (byDialogue.get(run.place) ?? []).sort(
      (a, b) => (a.run.messages[0]?.at ?? 0) - (b.run.messages[0]?.at ?? 0),
    );
    const isLost = run.calls.length > 0 && learned.unused.some(({ place }) => place === run.place);
    const differences = own.flatMap(({ difference }) => difference ?? []);
    const asRecorded = isAsRecorded(
      own.flatMap(({ made }) => made),
      run,
      freeTexts,
    );
    return {
      place: run.place,
      task,
      calls: run.calls.length,
      right: !isLost && differences.length === 0,
      asRecorded,
      differences,
    };
  });
  const score = (some: typeof rows) => ({
    dialogues: some.length,
    right: some.filter(({ right }) => right).length,
    asRecorded: some.filter(({ asRecorded }) => asRecorded).length,
    withNoCall: some.filter(({ calls }) => calls === 0).length,
  });
  const byTask = [...groupBy(rows, ({ task }) => task)].map(([task, some]) => ({ task, ...score(some) }));
  return { ...score(rows), trainedOn: runs?.length, ...summaryOf(learned), byTask, rows };
}

/** Learns from tau-bench's airline runs, whether or not they succeeded: from all, or with a model from a sample. */
export async function learnTau(folder: string, out: string, model?: ChatModel) {
  const { runs } = await readTranscripts([join(folder, 'runs.jsonl')], { warn: console.error });
  const learned = await learnWorkflows(runs, { holdOut: 0.5, model, sample: TAU_SAMPLE, warn: console.error });
  writeWorkflows(learned.workflows, out, { force: true });
  const isWrite = ({ tool }: Made) => learned.tools[tool]?.effect === 'write';
  const sources = sourcesFor(runs, { tools: learned.tools });
  const replays = [];
  for (const workflow of learned.workflows)
    replays.push(...(await replayAll(workflow, workflow.runs.heldOut, sources)));
  const wrote = replays.filter(({ run }) => run.calls.some(isWrite));
  const withWriteReproduced = wrote.filter(({ difference }) => !difference).length;
  const missed = learned.workflows.flatMap((workflow) => workflow.missed);
  return {
    runs: runs.length,
    ...summaryOf(learned),
    missed,
    unusedRuns: learned.unused,
    withWrite: wrote.length,
    withWriteReproduced,
  };
}
