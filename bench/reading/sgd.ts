import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import type { Json } from '../../src/json.ts';
import type { Field } from '../../src/values/field.ts';
import { readValue } from '../../src/values/read.ts';
import { type Case, halfOf, situationOn } from './case.ts';

const Schema = z.object({
  service_name: z.string(),
  slots: z.array(z.object({ name: z.string(), possible_values: z.array(z.string()) })),
  intents: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      required_slots: z.array(z.string()),
      optional_slots: z.record(z.string(), z.string()),
    }),
  ),
});

const Turn = z.object({
  id: z.string(),
  stratum: z.string(),
  service: z.string(),
  active_intent: z.string(),
  reference_date: z.string(),
  system: z.string().nullable(),
  asked: z.array(z.string()),
  confirming: z.record(z.string(), z.string()),
  known: z.record(z.string(), z.array(z.string())),
  user: z.string(),
  expected: z.object({ slots: z.record(z.string(), z.object({ canonical: z.string() })) }),
});

const SCORED = /^(?:money|integer|date|time)$/;

function fieldOf({ name, possible_values: values }: z.infer<typeof Schema>['slots'][number]): Field {
  if (/amount$/.test(name)) return { name, type: 'money' };
  if (/_(?:date|time)$/.test(name)) return { name, type: name.slice(-4) };
  if (values.length === 0) return { name, type: 'text' };
  if (values.includes('True')) return { name, type: 'yes/no' };
  if (values.every((value) => /^\d+$/.test(value))) return { name, type: 'integer' };
  return { name, type: 'one of', choices: values.map((value) => ({ label: value, value })) };
}

const canonicalOf = ({ type }: Field, text: string): Json => (/^(?:money|integer)$/.test(type) ? Number(text) : text);

function casesOf(turn: z.infer<typeof Turn>, schema: z.infer<typeof Schema> | undefined): Case[] {
  const blank = situationOn(turn.reference_date);
  const intent = schema?.intents.find(({ name }) => name === turn.active_intent);
  const wanted = [...(intent?.required_slots ?? []), ...Object.keys(intent?.optional_slots ?? {})];
  const fields = schema?.slots.map(fieldOf) ?? [];
  const asking = turn.asked.flatMap((name) => fields.find((field) => field.name === name) ?? []);
  const confirming = turn.stratum.startsWith('confirm');
  const given = fields.flatMap((field) => {
    if (asking.includes(field)) return [];
    const readBack = confirming ? turn.confirming[field.name] : undefined;
    if (readBack !== undefined) return [{ ...field, value: canonicalOf(field, readBack) }];
    const said = readValue(turn.known[field.name]?.[0] ?? '', field, blank.setting, {});
    return said.status === 'read' ? [{ ...field, value: said.value }] : [];
  });
  const later = fields.filter(
    ({ name }) => wanted.includes(name) && ![...asking, ...given].some((field) => field.name === name),
  );
  const task = `${turn.active_intent}: ${intent?.description ?? ''}`;
  const situation = {
    ...blank,
    question: turn.system ?? '',
    asking: confirming ? [] : asking,
    confirming,
    given,
    later,
    task,
  };
  const known = { id: turn.id, half: halfOf(turn.id), text: turn.user, situation };
  const cases: Case[] = [];
  if (turn.stratum === 'confirm_yes')
    cases.push({ ...known, set: 'sgd confirmations', type: 'plain yes', expected: { kind: 'consent' } });
  if (turn.stratum === 'confirm_correction' || turn.stratum === 'offer_no') {
    const type = confirming ? 'correction' : 'refusal';
    cases.push({
      ...known,
      situation: { ...situation, asking: [], confirming: true },
      set: 'sgd non-consent',
      type,
      expected: { kind: 'no-consent' },
    });
  }
  if (!/^(?:answer|confirm_correction)/.test(turn.stratum)) return cases;
  for (const field of fields.filter(({ type }) => SCORED.test(type))) {
    const label = turn.expected.slots[field.name]?.canonical;
    if (label === undefined || label === 'dontcare') continue;
    const values = { [field.name]: canonicalOf(field, label) };
    cases.push({ ...known, set: 'sgd values', type: field.type, expected: { kind: 'values', values } });
  }
  return cases;
}

/**
 * SGD's replies to a confirmation, its refused offers put as confirmations, and one case for each amount, count, date and
 * time that an answer or a correction gives, whether it was asked for or not.
 */
export async function sgdCases(data: string): Promise<Case[]> {
  const schemas = await readJsonLines(join(data, 'sgd', 'schemas.jsonl'), (row, place) => conform(Schema, row, place));
  const turns = await readJsonLines(join(data, 'sgd', 'turns.jsonl'), (row, place) => conform(Turn, row, place));
  return turns.flatMap((turn) =>
    casesOf(
      turn,
      schemas.find((schema) => schema.service_name === turn.service),
    ),
  );
}
