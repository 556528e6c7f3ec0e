import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';

/** One message of a customer, with the workflows that it is played against. Each ends by calling `keep`. */
export const Case = z.object({
  id: z.string(),
  kind: z.enum(['opening', 'answer', 'correction', 'yes', 'yes-and-question']),
  message: z.string(),
  /** Markdown by name. */
  workflows: z.record(z.string(), z.string()),
  /** The workflow that is open when the message comes, and the answers that lead to its confirmation. */
  start: z.string().optional(),
  given: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  /** The workflow that is meant, and the right forms of each value that the message gives. */
  intent: z.string(),
  values: z.record(z.string(), z.array(z.json())),
  now: z.iso.datetime(),
  locale: z.string().default('en-US'),
  timeZone: z.string().default('UTC'),
  currency: z.string().default('USD'),
});
export type Case = z.infer<typeof Case>;

/** The cases of a JSON Lines file. */
export function readCases(file: string): Promise<Case[]> {
  return readJsonLines(file, (value, place) => conform(Case, value, place));
}

/** About a third of the intents, by a hash of their names. `--misses` does not list their cases. */
export function isHeldOut({ intent }: Case): boolean {
  return [...intent].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 7) % 3 === 0;
}
