import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { readJson, readJsonLines } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { shownPath } from '../../files/text.ts';
import { readYaml } from '../../files/yaml.ts';
import { isObject, type Json, type JsonObject, own } from '../../json.ts';
import { checkKeys } from '../../runtime/config.ts';
import type { Project } from '../../runtime/project.ts';
import { routableIn } from '../../runtime/runtime.ts';
import { suggest } from '../../suggest.ts';
import { Scenario } from '../scenarios/scenario.ts';

/** Which tools are really called where a profile has no result for them. `writes` includes reads. */
export type RealTools = 'none' | 'reads' | 'writes';

const { customerId, verified, now, tools } = Scenario.shape;
const Said = z.union([z.string().trim().min(1), z.number(), z.boolean()]);
const Answer = z.union([Said, z.array(Said).min(1)], 'Give what the customer says, or a list with one for each asking');

const Profile = z.strictObject({
  name: z.string().trim().min(1),
  workflow: z.string(),
  /** `react` is shown only the workflows of the profiles in the same domain. */
  domain: z.string().optional(),
  customerId,
  verified,
  now,
  opening: z.string().trim().min(1),
  /** By the names that the workflows ask for. */
  answers: z.record(z.string(), Answer).optional(),
  /** The answer to each `Confirm` in turn. Past the end it is yes. */
  confirms: z.array(z.boolean()).optional(),
  /** The answer to each question to a team in turn. A null declines, and so does the end of the list. */
  experts: z.array(z.custom<Json>()).optional(),
  tools,
  /** The right calls of fulfilment, for a workflow whose open steps leave them to a model. */
  expected: z.array(z.strictObject({ tool: z.string(), args: z.custom<JsonObject>(isObject).default({}) })).optional(),
});

/** One customer of an experiment: what they want, what they answer, and what the tools return for them. */
export type Profile = z.infer<typeof Profile>;

/** The words in which a customer gives a value. */
export function spoken(value: string | number | boolean): string {
  return typeof value === 'boolean' ? (value ? 'Yes' : 'No') : String(value);
}

/** What a customer says when asked for a name after `times` earlier askings. Their last answer repeats. */
export function answerOf({ answers = {} }: Profile, name: string, times = 0): string | undefined {
  const all = [own(answers, name) ?? []].flat();
  const value = all[times] ?? all.at(-1);
  return value === undefined ? undefined : spoken(value);
}

function profileAt(value: unknown, place: string): Profile {
  if (isObject(value)) checkKeys(value, Object.keys(Profile.shape), place);
  return conform(Profile, value, place);
}

/** The profiles of a JSON Lines file, or of a YAML or JSON list. */
export async function readProfiles(path: string): Promise<Profile[]> {
  if (/\.(jsonl|ndjson)$/i.test(path)) return readJsonLines(path, profileAt);
  const list = (/\.json$/i.test(path) ? readJson(path) : readYaml(path)) ?? [];
  return [list].flat().map((value, index) => profileAt(value, `${shownPath(path)}, profile ${index + 1}`));
}

/** Throws at the first profile that does not fit the project, or that asks for a real call without leave. */
export function checkProfiles(project: Project, profiles: readonly Profile[], real: RealTools): void {
  if (profiles.length === 0) throw new HeddleError('There is no customer to play. Give at least one profile.');
  const workflows = routableIn(project).map(({ name }) => name);
  const names = new Set<string>();
  for (const profile of profiles) {
    const fault = (cause: string) => new HeddleError(`The profile "${profile.name}": ${cause}`);
    if (names.size === names.add(profile.name).size) throw fault('another has the same name. Rename one.');
    if (!workflows.includes(profile.workflow))
      throw fault(`no request leads to a workflow \`${profile.workflow}\`. ${suggest(profile.workflow, workflows)}`);
    for (const name of [...Object.keys(profile.tools ?? {}), ...(profile.expected ?? []).map(({ tool }) => tool)]) {
      const effect = own(project.signatures, name)?.effect;
      const replies = own(profile.tools ?? {}, name) ?? [];
      if (!effect) throw fault(`there is no tool \`${name}\`. ${suggest(name, Object.keys(project.tools))}`);
      if (replies.some(({ suspends }) => suspends))
        throw fault(`\`${name}\` cannot be suspended here. Give its result.`);
      const leave = effect === 'write' ? 'writes' : 'reads';
      if (real !== 'writes' && real !== leave && replies.some((reply) => reply.real))
        throw fault(`\`${name}\` would really be called. Give its result, or allow that with --real ${leave}.`);
    }
  }
}
