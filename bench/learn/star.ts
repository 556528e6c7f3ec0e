import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import type { Json } from '../../src/json.ts';
import { groupBy, type Run } from '../../src/learn/run.ts';
import { parsed, readChat } from '../../src/learn/transcripts/chat.ts';

const Dialogue = z.object({
  id: z.number(),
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

/** The most dialogues of one task on each side of the split. */
const MAX_DIALOGUES = 30;

/** A dialogue, with what the learner is not told. */
interface Labelled {
  readonly task: string;
  readonly isHeldOut: boolean;
  readonly run: Run;
}

/** A constraint such as `api.is_equal_to("Yes")` as the value that it names. */
function readArgument(constraint: Json): Json {
  return typeof constraint === 'string'
    ? parsed(/^api\.\w+\((.*)\)$/s.exec(constraint)?.[1] ?? constraint)
    : constraint;
}

/** STAR's dialogues. Half are held out, by the hash of their id. */
export function readStar(folder: string): Promise<Labelled[]> {
  return readJsonLines(join(folder, 'dialogues.jsonl'), (value, place) => {
    const { id, task, events } = conform(Dialogue, value, place);
    const messages = events.flatMap(({ type, text = null, api: name = '', constraints = [], item = null }): Json[] => {
      if (type === 'user' || type === 'agent') return [{ role: type === 'user' ? type : 'assistant', content: text }];
      const args = Object.fromEntries(
        constraints.flatMap(Object.entries).map(([key, given]) => [key, readArgument(given)]),
      );
      if (type === 'call') return [{ role: 'assistant', function_call: { name, arguments: args } }];
      return type === 'result' ? [{ role: 'function', name, content: item }] : [];
    });
    const isHeldOut = createHash('sha256').update(String(id)).digest().readUInt8() % 2 === 1;
    return { task, isHeldOut, run: readChat({ messages }, `dialogue ${id}`) };
  });
}

/** Some dialogues of the given tasks, or else of the four that have the most, spread evenly over the file. */
export function sampleTasks(all: readonly Labelled[], names?: readonly string[]): Labelled[] {
  const bySize = [...groupBy(all, ({ task }) => task)].sort(([, a], [, b]) => b.length - a.length);
  const tasks = names ? bySize.filter(([name]) => names.includes(name)) : bySize.slice(0, 4);
  return tasks.flatMap(([, dialogues]) =>
    [...groupBy(dialogues, ({ isHeldOut }) => isHeldOut).values()].flatMap((side) => {
      const step = Math.max(1, side.length / MAX_DIALOGUES);
      return side.filter((_, at) => Math.floor(at / step) !== Math.floor((at - 1) / step));
    }),
  );
}

const Task = z.object({ api: z.object({ input: z.array(z.object({ Name: z.string(), Type: z.string() })) }) });

/** The arguments that STAR's APIs declare as free text, which agents put into their own words. */
export async function readFreeTexts(folder: string): Promise<Set<string>> {
  const tasks = await readJsonLines(join(folder, 'tasks.jsonl'), (value, place) => conform(Task, value, place));
  return new Set(
    tasks.flatMap(({ api }) => api.input.flatMap(({ Name, Type }) => (Type === 'LongString' ? Name : []))),
  );
}
