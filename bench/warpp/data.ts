import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';

const Id = z.union([z.string(), z.number()]);
const Results = z.record(z.string(), z.json()).default({});
const Calls = z.array(z.object({ tool: z.string(), args: z.record(z.string(), z.json()) }));

const Replay = z.object({
  customer_id: Id,
  mode: z.enum(['personalized', 'full']),
  intent: z.enum(['update_address', 'withdraw_retirement_funds', 'book_flight', 'cancel_flight', 'process_payment']),
  answers: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  tool_results: Results,
  assumed_results: Results,
});

const Key = z.object({ reference: Calls.nullish(), expected: Calls.nullish(), reasons: z.array(z.string()).nullish() });
const Profile = z.object({
  customer_id: Id,
  user_provided_info: z.object({ first_utterance: z.string().optional() }).optional(),
});
const Opening = z.object({ customer_id: Id, text: z.string() });
const Utterance = z.object({ customer_id: Id, asked: z.string(), message: z.string() });

/** One conversation to play. It holds nothing of what the calls should be. */
export type Script = z.output<typeof Replay> & {
  readonly opening: string | undefined;
  /** What this customer once typed, by the name of what they were asked. */
  readonly recorded: ReadonlyMap<string, string>;
};

/** The calls that a conversation is scored against, where the data has them. */
export type AnswerKey = z.output<typeof Key>;

/** A row of `replays.jsonl`, with its script kept apart from its key. */
export interface Row {
  readonly script: Script;
  readonly key: AnswerKey;
}

function linesOf<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T[]> {
  return readJsonLines(join(folder, name), (value, place) => conform(schema, value, place));
}

async function linesIfAny<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T[]> {
  return existsSync(join(folder, name)) ? linesOf(folder, name, schema) : [];
}

async function openingsOf(folder: string): Promise<Map<string, string | undefined>> {
  const profiles = await linesOf(folder, 'customers.jsonl', Profile);
  const openings = await linesIfAny(folder, 'first-utterances.jsonl', Opening);
  return new Map([
    ...profiles.map((each) => [String(each.customer_id), each.user_provided_info?.first_utterance] as const),
    ...openings.map((each) => [String(each.customer_id), each.text] as const),
  ]);
}

async function messagesOf(folder: string): Promise<Map<string, Map<string, string[]>>> {
  const byCustomer = new Map<string, Map<string, string[]>>();
  for (const { customer_id, asked, message } of await linesIfAny(folder, 'utterances.jsonl', Utterance)) {
    const messages = byCustomer.get(String(customer_id)) ?? new Map<string, string[]>();
    byCustomer.set(String(customer_id), messages.set(asked, [...(messages.get(asked) ?? []), message]));
  }
  return byCustomer;
}

/** The rows to play, in order. A customer's rows take turns through their recorded messages. */
export async function readRows(folder: string): Promise<Row[]> {
  const rows = await readJsonLines(join(folder, 'replays.jsonl'), (value, place) => ({
    replay: conform(Replay, value, place),
    key: conform(Key, value, place),
  }));
  const [openings, messages] = [await openingsOf(folder), await messagesOf(folder)];
  const turns = new Map<string, number>();
  return rows.map(({ replay, key }) => {
    const id = String(replay.customer_id);
    const turn = turns.get(id) ?? 0;
    turns.set(id, turn + 1);
    const recorded = [...(messages.get(id) ?? [])].map(
      ([asked, all]) => [asked, all[turn % all.length] ?? ''] as const,
    );
    return { key, script: { ...replay, opening: openings.get(id), recorded: new Map(recorded) } };
  });
}

/** `count` rows, spread evenly over each intent and mode, in their order. */
export function sampleOf(rows: readonly Row[], count: number): Row[] {
  const kind = ({ script }: Row) => `${script.intent} ${script.mode}`;
  const sorted = rows.toSorted((a, b) => kind(a).localeCompare(kind(b)));
  const size = Math.min(count, rows.length);
  const picked = new Set(
    Array.from({ length: size }, (_, at) => sorted[Math.floor(((at + 0.5) * rows.length) / size)]),
  );
  return rows.filter((row) => picked.has(row));
}
