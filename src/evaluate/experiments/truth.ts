import type { ConversationEvent } from '../../conversation/events.ts';
import { HeddleError } from '../../errors.ts';
import type { SequenceEntry } from '../metrics/sequence.ts';
import type { Cue } from './customer.ts';
import { engineAgent, type Scene } from './engine.ts';
import { answerOf, spoken } from './profile.ts';
import { AGENTS, type Entry, MOVES, sequenceOf } from './transcript.ts';

const MAX_TURNS = 200;

/** A workflow as the engine runs it with no model, for a customer who is always understood. */
export interface Walk {
  readonly entries: readonly Entry[];
  readonly events: readonly ConversationEvent[];
  /** What was asked, and what the profile answered. */
  readonly cues: readonly Cue[];
  /** Why it could not be taken to its end. */
  readonly problem?: string;
}

function needsModel(events: readonly ConversationEvent[]): boolean {
  return events.some(
    ({ type, data }) =>
      (type === 'step.failed' && data.code === 'no-model') ||
      (type === 'request.opened' && data.question.includes('is an open step, which needs a model')),
  );
}

/** Runs a profile's workflow. The customer goes by the names of the fields, so no wording can mislead them. */
export async function walk(scene: Omit<Scene, 'models'>, personalize: boolean): Promise<Walk> {
  const { profile, toolbox } = scene;
  const agent = await engineAgent({ ...scene, models: { for: () => undefined } }, { mode: 'exact', personalize });
  const { entries, events } = agent;
  const cues: Cue[] = [];
  const ended = (problem?: string): Walk => ({ entries, events, cues, problem });
  try {
    for (let reply = await agent.latest(); reply.status === 'waiting'; reply = await agent.latest()) {
      const [field] = reply.asking?.fields ?? [];
      const question = reply.messages.at(-1)?.text ?? '';
      if (!field || cues.length >= MAX_TURNS) return ended(`it does not end after "${question}". Check its answers.`);
      const { name, type } = field;
      const earlier = cues.filter((cue) => cue.name === name && cue.type === type);
      if (name === 'person' && answerOf(profile, name) === undefined) {
        const last = cues.at(-1);
        return ended(`"${last?.answer}" is not taken as \`${last?.name}\`. Correct it under \`answers\`.`);
      }
      const answer =
        type === 'confirm'
          ? spoken(profile.confirms?.[earlier.length] ?? true)
          : answerOf(profile, name, earlier.length);
      if (answer === undefined) return ended(`it has no answer to "${question}". Add \`${name}\` under \`answers\`.`);
      cues.push({ name, type, question, answer });
      await agent.send(answer);
    }
  } finally {
    await agent.close();
  }
  // An early look-up may fail without harm, as long as no step comes to need it.
  const refused = toolbox.refused.find((tool) => entries.some((entry) => entry.type === 'call' && entry.tool === tool));
  if (refused !== undefined)
    return ended(`\`${refused}\` has no result. Add \`${refused}: { returns: … }\` under \`tools\`, or see --real.`);
  return ended(
    needsModel(events)
      ? 'it reaches an open step, whose calls only a model decides. List the calls under `expected`.'
      : undefined,
  );
}

/** A first walk, which finds a profile's faults before any model is paid. */
export async function rehearse(scene: Omit<Scene, 'models'>): Promise<Walk> {
  const found = await walk(scene, false);
  const { name, expected } = scene.profile;
  if (found.problem === undefined || expected) return found;
  throw new HeddleError(`The profile "${name}": ${found.problem}`);
}

/** What should have been done, for a team of agents or for a `single` one, which neither routes nor hands over. */
export function truthOf(
  { entries, events }: Walk,
  { profile }: Pick<Scene, 'profile'>,
  single: boolean,
): SequenceEntry[] {
  const begun = entries.findIndex((entry) => entry.type === 'agent' && entry.name === profile.workflow);
  const early = events.flatMap(({ type, data }) => (type === 'fact.fetched' ? [data.tool] : []));
  const given = profile.expected?.filter(({ tool }) => !early.includes(tool));
  const all = given && begun >= 0 ? [...sequenceOf(entries.slice(0, begun + 1)), ...given] : sequenceOf(entries);
  if (!single) return all;
  return [`agent: ${AGENTS.react}`, ...all.filter((entry) => typeof entry !== 'string' && entry.tool !== MOVES.route)];
}
