import { join } from 'node:path';
import { HeddleError } from 'heddle';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import type { JsonObject } from '../../src/json.ts';

/** A call of a tool: one that a task expects, or one that succeeded in a run. */
export type Call = { readonly tool: string; readonly args: JsonObject };

const Task = z.object({
  id: z.union([z.string(), z.number()]),
  customer: z.union([z.string(), z.record(z.string(), z.json())]),
  actions: z.array(z.object({ tool: z.string(), args: z.record(z.string(), z.json()) })).nullish(),
  must_say: z.array(z.string()).nullish(),
});

/** `customer` is for the simulated customer, and the rest for scoring. No agent sees any of it. */
export type Task = z.infer<typeof Task>;

/** The tasks in a domain's folder: all of them, or those with these ids. */
export async function readTasks(folder: string, ids?: readonly string[]): Promise<Task[]> {
  const file = join(folder, 'tasks.jsonl');
  const tasks = await readJsonLines(file, (value, place) => conform(Task, value, place));
  const unknown = ids?.find((id) => !tasks.some((task) => String(task.id) === id));
  if (unknown !== undefined) throw new HeddleError(`${file} has no task ${unknown}. Correct --tasks.`, 'usage');
  return tasks.filter(({ id }) => ids?.includes(String(id)) ?? true);
}

/** What the model that plays a task's customer is told. */
export function customerPrompt(guidelines: string, { customer }: Task): string {
  const parts =
    typeof customer === 'string'
      ? [customer]
      : Object.entries(customer).flatMap(([name, value]) =>
          value === null ? [] : `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
        );
  return `${guidelines.trim()}\n\n<scenario>\n${parts.join('\n')}\n</scenario>`;
}
