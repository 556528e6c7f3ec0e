import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import type { Json } from '../../src/json.ts';
import { type Learned, learnWorkflows } from '../../src/learn/learn.ts';
import { commonest } from '../../src/learn/run.ts';
import { parsed, readChat } from '../../src/learn/transcripts/chat.ts';
import { readTranscripts } from '../../src/learn/transcripts/read.ts';

const Dialogue = z.object({
  task: z.string(),
  events: z.array(
    z.object({
      type: z.string(),
      text: z.string().nullish(),
      api: z.string().optional(),
      constraints: z.array(z.record(z.string(), z.json())).optional(),
      item: z.json().optional(),
    }),
  ),
});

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

/** A constraint such as `api.is_equal_to("Yes")` as the value that it names. */
function argumentOf(constraint: Json): Json {
  return typeof constraint === 'string'
    ? parsed(/^api\.\w+\((.*)\)$/s.exec(constraint)?.[1] ?? constraint)
    : constraint;
}

/** Learns from STAR's human agents. The task labels are used only to say how pure the groups are. */
export async function learnStar(folder: string) {
  const tasks = new Map<string, string>();
  const runs = await readJsonLines(join(folder, 'dialogues.jsonl'), (value, place) => {
    const { task, events } = conform(Dialogue, value, place);
    tasks.set(place, task);
    const messages = events.flatMap(({ type, text = null, api: name = '', constraints = [], item = null }): Json[] => {
      if (type === 'user' || type === 'agent') return [{ role: type === 'user' ? type : 'assistant', content: text }];
      const args = Object.fromEntries(
        constraints.flatMap(Object.entries).map(([key, given]) => [key, argumentOf(given)]),
      );
      if (type === 'call') return [{ role: 'assistant', function_call: { name, arguments: args } }];
      return type === 'result' ? [{ role: 'function', name, content: item }] : [];
    });
    return readChat({ messages }, place);
  });
  const learned = await learnWorkflows(runs, { holdOut: 0.5 });
  const groups = learned.workflows.map(({ runs: { learnedFrom, heldOut } }) => [...learnedFrom, ...heldOut]);
  const withTheirTask = groups.flatMap((group) => commonest(group, ({ place }) => tasks.get(place))).length;
  return { runs: runs.length, ...summaryOf(learned), grouped: groups.flat().length, withTheirTask };
}

/** Learns from all of tau-bench's airline runs, whether or not they succeeded. */
export async function learnTau(folder: string) {
  const { runs } = await readTranscripts([join(folder, 'runs.jsonl')], { warn: console.error });
  return { runs: runs.length, ...summaryOf(await learnWorkflows(runs, { holdOut: 0.5 })) };
}
