import { join } from 'node:path';
import { z } from 'zod';
import { readJsonLines } from '../../src/files/json.ts';
import { conform } from '../../src/files/shape.ts';
import { readCases } from '../../src/routing/cases.ts';
import type { RoutingCase } from '../../src/routing/measure.ts';
import type { RouterEntry } from '../../src/routing/router.ts';

/** A router and the requests to measure it on. */
export interface RoutingSet {
  readonly entries: readonly RouterEntry[];
  readonly cases: readonly RoutingCase[];
}

/** Where and when requests are read. It is fixed, so that a run sends the same prompts each time. */
export const SETTING = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: Date.UTC(2026, 2, 10, 9) };

const records = <T>(path: string, schema: z.ZodType<T>) =>
  readJsonLines(path, (value, place) => conform(schema, value, place));

/** One workflow for each intent of `train10.jsonl`, with its ten examples, and the requests of `split`. */
export async function intentSet(folder: string, split: string): Promise<RoutingSet> {
  const training = await records(join(folder, 'train10.jsonl'), z.object({ text: z.string(), intent: z.string() }));
  const names = [...new Set(training.map(({ intent }) => intent))];
  const examplesOf = (name: string) => training.filter(({ intent }) => intent === name).map(({ text }) => text);
  return {
    entries: names.map((name) => ({ name, examples: examplesOf(name) })),
    cases: await readCases(join(folder, `${split}.jsonl`), names),
  };
}

const Api = z.object({
  id: z.string(),
  category: z.string(),
  tool: z.string(),
  api: z.string(),
  description: z.string().nullish(),
});

/** One workflow for each API, named for its tool and itself, with a description and no examples. */
export async function toolSet(folder: string): Promise<RoutingSet> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const entries = (await records(join(folder, 'apis.jsonl'), Api)).map(({ id, category, tool, api, description }) => {
    let name = `${tool} ${api}`;
    while (taken.has(name)) name += '_';
    taken.add(name);
    names.set(id, name);
    return { name, description: `${category}: ${description ?? ''}`, examples: [] };
  });
  const Query = z.object({ query: z.string(), relevant: z.array(z.string()) });
  const cases = (await records(join(folder, 'queries.jsonl'), Query)).map(({ query, relevant }) => ({
    text: query,
    workflows: relevant.map((id) => names.get(id) ?? id),
  }));
  return { entries, cases };
}

const ACTIONS = 'open close renew transfer insure upgrade suspend inspect price repair'.split(' ');
const THINGS = `mortgage pension lease loan permit boiler bicycle laptop piano tractor passport router kitchen garden
  caravan camera printer freezer sofa mattress locker garage scooter telescope aquarium`.split(/\s+/);
const PLACES = `Lisbon Oslo Denver Osaka Cairo Lima Perth Dublin Austin Nairobi Vienna Prague Seoul Quito Boston Madrid
  Athens Toronto Mumbai Geneva Berlin Sydney Havana Warsaw Naples Dallas Manila Bergen Porto Zurich Ottawa Munich
  Seattle Bogota Helsinki Glasgow Jakarta Chicago Lagos Milan`.split(/\s+/);

/** 10,000 generated workflows with three examples each, and 200 requests that equal none. It is for timing only. */
export function generatedSet(): RoutingSet {
  const all = ACTIONS.flatMap((action) => THINGS.flatMap((thing) => PLACES.map((place) => ({ action, thing, place }))));
  const workflows = all.map(({ action, thing, place }) => ({
    name: `${action}_${thing}_${place}`,
    examples: [`${action} my ${thing}`, `my ${thing} in ${place}`, `${action} it in ${place}`],
    request: `Hello, I am in ${place} and would like you to ${action} the ${thing} for me`,
  }));
  const asked = workflows.filter((_, at) => at % 49 === 0).slice(0, 200);
  return { entries: workflows, cases: asked.map(({ name, request }) => ({ text: request, workflows: [name] })) };
}
