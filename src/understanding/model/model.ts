import { z } from 'zod';
import type { Situation } from '../../conversation/understanding.ts';
import { structured } from '../../models/structured.ts';
import { says, type Text } from '../../values/parsers/found.ts';
import type { Reader, Sources } from '../reader.ts';
import { decode } from './decode.ts';
import { describeTurn, INSTRUCTIONS, type Offered, Reply, ReplyCommand } from './prompt.ts';

/** A longer message is not sent to a model. */
const MAX_MESSAGE_LENGTH = 8000;
const MAX_REPLY_TOKENS = 1000;
const MAX_COMMANDS = 40;
/** How many workflows are shown, and how many of those with their fields. */
const SHOWN = { workflows: 10, withFields: 3 };

/** Models write `2` for `"2"` and null for nothing. One command that is off the list does not spoil the others. */
const LooseCommand = ReplyCommand.extend({
  value: z.union([z.string(), z.number(), z.boolean()]).transform(String).optional(),
}).catch({ do: 'unclear' });
const withoutNulls = (command: unknown) =>
  Object.fromEntries(Object.entries(command ?? {}).filter(([, value]) => value !== null));
const LooseReply = z.object({ commands: z.array(z.preprocess(withoutNulls, LooseCommand)).max(MAX_COMMANDS) });
const schema = { json: structured(Reply).json, parse: (value: unknown) => LooseReply.parse(value) };

async function offeredFor(text: Text, { scope, task }: Situation, { router, workflows }: Sources): Promise<Offered[]> {
  if (scope !== 'all') return [];
  const { ranking, verdict } = await router.route(text.raw);
  const nearest = ranking.map(({ workflow }) => workflow);
  const names = workflows.size <= SHOWN.workflows ? [...workflows.keys()] : nearest;
  // In mid-task most messages are answers, and examples and fields would only cost tokens.
  const detailed =
    task === undefined ? SHOWN : { workflows: verdict === 'none' ? 0 : 1, withFields: verdict === 'none' ? 0 : 1 };
  return names.flatMap((name) => {
    const [workflow, rank] = [workflows.get(name), nearest.includes(name) ? nearest.indexOf(name) : nearest.length];
    const examples = rank < detailed.workflows ? (ranking[rank]?.examples ?? []) : [];
    return workflow ? { workflow, examples, withFields: rank < detailed.withFields } : [];
  });
}

/** Whether passages are worth their tokens: not for a plain statement in mid-task. */
function mayAsk(text: Text, { scope, task }: Situation): boolean {
  const asks = !text.vocabulary.hasFolder || says(text, 'question') || text.folded.includes('?');
  return scope !== 'earlier' && (asks || task === undefined || scope === 'handed-off');
}

/** Asks the model what a message does, in one call. Rejects with `ModelError` when no usable reply comes. */
export const readWithModel: Reader = async (text, situation, sources) => {
  const { model, knowledge, onUsage } = sources;
  // An open step's own model gets the words, and can hand off.
  if (!model || situation.scope === 'open-step' || text.raw.length > MAX_MESSAGE_LENGTH) return undefined;
  const offered = await offeredFor(text, situation, sources);
  const passages = mayAsk(text, situation) ? await knowledge.nearest(text.raw) : [];
  const { commands } = await model.object({
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content: describeTurn(text, situation, offered, passages) }],
    schema,
    maxTokens: MAX_REPLY_TOKENS,
    onUsage,
  });
  return decode(commands, { text, situation, sources, offered, passages });
};
