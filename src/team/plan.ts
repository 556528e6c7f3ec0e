import { z } from 'zod';
import { HeddleError } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { isObject } from '../json.ts';
import { suggest } from '../suggest.ts';
import { type Member, TASK } from './members.ts';

const MAX_MEMBERS = 50;
const MAX_ROUNDS = 1000;

/** Who is in a team, and how they take turns. */
export interface TeamOptions {
  /** Of a pair, the first opens the chat. In rounds they speak in this order. */
  readonly members: readonly Member[];
  /** Has each member speak at most once a round. More than two members need it. */
  readonly rounds?: number;
  /** Asks an assistant, the last one unless named, for a closing summary. */
  readonly summary?: boolean | { readonly by?: string; readonly prompt?: string };
  /** The first message, when `heddle team` is given none. */
  readonly message?: string;
}

/** A team that has been checked. */
export interface Plan {
  readonly members: readonly Member[];
  readonly rounds?: number;
  readonly summary?: { readonly by: string; readonly prompt: string };
  readonly message?: string;
}

const SUMMARY_PROMPT = 'Sum up the solution and give the final answer, in plain words and with no code.';

const isMember = (value: unknown) => isObject(value) && (value.kind === 'assistant' || value.kind === 'person');
const TeamSchema = z.strictObject({
  members: z.array(z.custom(isMember, 'expected `assistant({ … })` or `person({ … })`')).min(1).max(MAX_MEMBERS),
  rounds: z.int().min(1).max(MAX_ROUNDS).optional(),
  summary: z
    .union([z.boolean(), z.strictObject({ by: z.string().optional(), prompt: z.string().regex(/\S/).optional() })])
    .optional(),
  message: z.string().optional(),
});

function summaryOf({ summary, members }: TeamOptions, place: string): Plan['summary'] {
  if (!summary) return undefined;
  const assistants = members.filter(({ kind }) => kind === 'assistant').map(({ name }) => name);
  const { by = assistants.at(-1), prompt = SUMMARY_PROMPT } = summary === true ? {} : summary;
  if (by !== undefined && assistants.includes(by)) return { by, prompt };
  throw new HeddleError(`${place}: only an assistant can write the summary. ${suggest(by ?? '', assistants)}`);
}

/** Checks a team. `place` names it in errors. */
export function planOf(options: TeamOptions, place: string): Plan {
  conform(TeamSchema, options, place);
  const { members, rounds, message } = options;
  const names = members.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined) throw new HeddleError(`${place}: two members are named \`${twice}\`. Rename one.`);
  if (rounds === undefined && (members.length !== 2 || members.some(({ reactsTo }) => reactsTo)))
    throw new HeddleError(`${place}: only a pair with no \`reactsTo\` takes turns by itself. Add \`rounds: 3\`.`);
  const senders = [TASK, ...names];
  for (const { name, reactsTo = [] } of members) {
    const unknown = reactsTo.find((sender) => !senders.includes(sender));
    if (unknown !== undefined)
      throw new HeddleError(
        `${place}: \`${name}\` reacts to \`${unknown}\`, who is no member. ${suggest(unknown, senders)}`,
      );
  }
  if (members.every(({ reactsTo }) => reactsTo && !reactsTo.includes(TASK)))
    throw new HeddleError(`${place}: nobody would start. Add '${TASK}' to one member's \`reactsTo\`.`);
  return { members, rounds, summary: summaryOf(options, place), message };
}

/** A team's member by name, or an error that says which there are. */
export function memberNamed({ members }: Plan, name: string): Member {
  const member = members.find((each) => each.name === name);
  if (member) return member;
  const names = members.map((each) => each.name);
  throw new HeddleError(`The team has no member \`${name}\`. ${suggest(String(name), names)}`, 'not-found');
}

/** Who receives what this sender says. */
export function listenersOf({ members }: Plan, from: string): string[] {
  return members
    .filter(({ name, reactsTo }) => name !== from && (reactsTo?.includes(from) ?? true))
    .map(({ name }) => name);
}
