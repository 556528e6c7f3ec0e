import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import type { Json } from '../../src/json.ts';
import { type Case, halfOf, situationOn } from './case.ts';

const Row = z.object({
  id: z.string(),
  text: z.string(),
  intents: z.array(z.string()).default([]),
  slots: z.record(z.string(), z.object({ text: z.string(), value: z.unknown().optional() })).default({}),
});

const pad = (value: number) => String(value).padStart(2, '0');
const Amount = z.object({ amount: z.number(), currency: z.string() });
const LABELS: Readonly<Record<string, z.ZodType<Json>>> = {
  date: z
    .object({ year: z.number(), month: z.number(), day: z.number() })
    .transform(({ year, month, day }) => `${year}-${pad(month)}-${pad(day)}`),
  time: z
    .object({ hour: z.number(), minute: z.number() })
    .transform(({ hour, minute }) => `${pad(hour)}:${pad(minute)}`),
  money: Amount.transform(({ amount }) => amount),
  integer: z.number(),
};

function typeOf(slot: string): string | undefined {
  if (slot === 'amount_of_money') return 'money';
  return /^(?:number|adults|kids|people|rooms)$/.test(slot) ? 'integer' : /^(date|time)(?:_from|_to)?$/.exec(slot)?.[1];
}

function casesOf({ id, text, intents, slots }: z.infer<typeof Row>): Case[] {
  const labelled = Object.entries(slots).flatMap(([name, slot]) => {
    const type = typeOf(name);
    const value = LABELS[type ?? '']?.safeParse(slot.value).data;
    return type === undefined || value === undefined ? [] : [{ field: { name, type }, words: slot.text, value }];
  });
  const currency = Amount.safeParse(slots.amount_of_money?.value).data?.currency ?? '';
  const situation = {
    ...situationOn('2022-03-15', /^[A-Z]{3}$/.test(currency) ? currency : 'USD'),
    task: intents.join(' '),
  };
  return labelled.flatMap(({ field, words, value }) => {
    const known = {
      id,
      type: field.type,
      half: halfOf(id),
      expected: { kind: 'values', values: { [field.name]: value } },
    } as const;
    return [
      { ...known, set: 'nlupp phrases', text: words, situation: { ...situation, asking: [field] } },
      {
        ...known,
        set: 'nlupp sentences',
        text,
        situation: { ...situation, asking: labelled.map((each) => each.field) },
      },
    ];
  });
}

/**
 * NLU++ has no questions, so each labelled amount, count, date and time makes two cases: its own words as the answer to a
 * question for it, and the whole sentence as the answer to a question for all of its values. The task is the sentence's
 * intents, and the conversation's currency is the amount's.
 */
export async function nluppCases(data: string): Promise<Case[]> {
  const rows = await readJsonLines(join(data, 'nlupp', 'utterances.jsonl'), (row, place) => conform(Row, row, place));
  return rows.flatMap(casesOf);
}
