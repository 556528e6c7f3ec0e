import { appendFileSync, closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { ModelUsage } from '../../conversation/usage.ts';
import { HeddleError } from '../../errors.ts';
import { streamJsonLines } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { fileError, shownPath } from '../../files/text.ts';
import { isObject, type Json, type JsonObject } from '../../json.ts';
import { Verdict } from './judge.ts';
import type { Entry } from './transcript.ts';

/** The ways to run a conversation, from the least guarded to the most. */
export const METHODS = ['react', 'full', 'warpp', 'guided', 'exact'] as const;
export type Method = (typeof METHODS)[number];

const args = z.custom<JsonObject>(isObject);
const EntrySchema: z.ZodType<Entry> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent'), name: z.string() }),
  z.object({ type: z.literal('customer'), text: z.string() }),
  z.object({ type: z.literal('said'), text: z.string(), ms: z.number() }),
  z.object({ type: z.literal('call'), tool: z.string(), args, result: z.custom<Json>().optional() }),
  z.object({ type: z.literal('error'), text: z.string() }),
]);
const Usage: z.ZodType<ModelUsage> = z.object({
  role: z.string(),
  model: z.string(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  ms: z.number(),
  cached: z.boolean().optional(),
});

const Plan = z.object({
  type: z.literal('plan'),
  /** The runs that the experiment consists of, in order. */
  keys: z.array(z.string()),
  customer: z.string(),
  authentication: z.array(z.string()),
  prices: z.record(z.string(), z.object({ input: z.number(), output: z.number() })),
});

const Trial = z.object({
  type: z.literal('run'),
  key: z.string(),
  profile: z.string(),
  workflow: z.string(),
  method: z.enum(METHODS),
  model: z.string(),
  trial: z.number(),
  ending: z.enum(['agent', 'customer', 'turns']),
  entries: z.array(EntrySchema),
  ground_truth: z.array(z.union([z.string(), z.object({ tool: z.string(), args: args.optional() })])),
  usage: z.array(Usage),
  personalized: z.object({ text: z.string(), doubt: z.string().optional() }).optional(),
  /** Null when the judge was asked and gave no readable verdict. */
  verdict: Verdict.nullable().optional(),
});

/** One request, written as soon as it has ended, so that not even a killed run's spending is forgotten. */
const Spent = z.object({ type: z.literal('spent'), key: z.string(), usage: Usage });
const Line = z.discriminatedUnion('type', [Plan, Trial, Spent]);

/** One finished conversation. */
export type Trial = z.infer<typeof Trial>;

/** A line of a results file. */
export type Line = z.infer<typeof Line>;

/** An experiment as far as it has come. */
export interface Results {
  readonly plan: z.infer<typeof Plan>;
  readonly trials: readonly Trial[];
  /** Every request, those of interrupted conversations included. */
  readonly spent: readonly ModelUsage[];
}

/** The lines of a results file. One that an interruption cut short is passed over, and its work is done again. */
export async function readLines(path: string): Promise<Line[]> {
  const lines: Line[] = [];
  for await (const line of streamJsonLines(path)) {
    const known = line.problem === undefined && isObject(line.value) && line.value.type === 'plan';
    if (lines.length === 0 && !known)
      throw new HeddleError(`${shownPath(path)} is not a results file of \`heddle eval\`. Name another file.`);
    if (line.problem === undefined) lines.push(conform(Line, line.value, line.place));
  }
  return lines;
}

/** The part of these lines that belongs to their latest plan. */
export function resultsOf(lines: readonly Line[]): Results {
  const plan = lines.findLast((line) => line.type === 'plan');
  if (!plan) throw new HeddleError('The results file is empty. Run `heddle eval` first.');
  const keys = new Set(plan.keys);
  const byKey = new Map(lines.flatMap((line) => (line.type === 'run' ? [[line.key, line] as const] : [])));
  return {
    plan,
    trials: plan.keys.flatMap((key) => byKey.get(key) ?? []),
    spent: lines.flatMap((line) => (line.type === 'spent' && keys.has(line.key) ? [line.usage] : [])),
  };
}

function endsInLineBreak(path: string): boolean {
  const file = openSync(path, 'a+');
  const { size } = fstatSync(file);
  const last = Buffer.from('\n');
  if (size > 0) readSync(file, last, 0, 1, size - 1);
  closeSync(file);
  return last.toString() === '\n';
}

/** A results file, which is only ever appended to. Without a path its lines are just kept in memory. */
export async function openResults(path?: string): Promise<{ readonly lines: readonly Line[]; add(line: Line): void }> {
  const lines = path !== undefined && existsSync(path) ? await readLines(path) : [];
  return {
    lines,
    add(line) {
      lines.push(line);
      if (path === undefined) return;
      try {
        mkdirSync(dirname(path), { recursive: true });
        appendFileSync(path, `${endsInLineBreak(path) ? '' : '\n'}${JSON.stringify(line)}\n`);
      } catch (error) {
        throw fileError(path, error);
      }
    },
  };
}
