import { join } from 'node:path';
import { z } from 'zod';
import { airport } from '../../examples/support/airports.ts';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import { isObject, own } from '../../src/json.ts';
import type { Field } from '../../src/values/field.ts';
import { type Case, halfOf, situationOn } from './case.ts';

const Row = z.object({
  customer_id: z.union([z.number(), z.string()]),
  intent: z.string(),
  asked: z.string(),
  question: z.string(),
  message: z.string(),
  expected: z.json(),
});

const TYPES: Readonly<Record<string, string>> = {
  address: 'address',
  code: 'code',
  currency: 'currency',
  departure_date: 'date',
  destination_airport: 'airport',
  flight_number: 'one of',
  monthly_amount: 'money',
  origin_airport: 'airport',
  phone_number: 'phone',
  withdrawal_amount: 'money',
};

function caseOf({ customer_id, intent, asked, question, message, expected }: z.infer<typeof Row>, id: string): Case {
  const known = { id, set: 'warpp', half: halfOf(customer_id), text: message };
  const situation = { ...situationOn('2025-05-20'), question, task: intent, types: { airport } };
  if (expected === true && /^(?:confirm|accept)_/.test(asked)) {
    return { ...known, type: 'consent', situation: { ...situation, confirming: true }, expected: { kind: 'consent' } };
  }
  const values = asked === 'trip' && isObject(expected) ? expected : { [asked]: expected };
  const asking = Object.entries(values).map(([name, value]): Field => {
    const type = own(TYPES, name) ?? (typeof value === 'boolean' ? 'yes/no' : 'text');
    // Every published search offers one flight.
    return type === 'one of' ? { name, type, choices: [{ label: String(value), value }] } : { name, type };
  });
  const type = asking.length > 1 ? 'trip' : (asking[0]?.type ?? asked);
  return { ...known, type, situation: { ...situation, asking }, expected: { kind: 'values', values } };
}

/** WARPP's recorded answers, each under the question that it answered, in a conversation held in dollars. */
export function warppCases(data: string): Promise<Case[]> {
  return readJsonLines(join(data, 'warpp', 'utterances.jsonl'), (row, place) =>
    caseOf(conform(Row, row, place), place),
  );
}
