import { z } from 'zod';
import type { Situation } from '../../conversation/understanding.ts';
import { isObject, type JsonObject } from '../../json.ts';
import type { ChatModel, ModelMessage } from '../../models/model.ts';
import type { Text } from '../../values/parsers/found.ts';
import { fieldNamed } from '../answers.ts';
import type { Proposal, Reader, Sources, Told } from '../reader.ts';
import { judgeAnswer, renderAnswer } from './answer.ts';
import { decode } from './decode.ts';
import { type Briefing, type Depth, instructionsFor, ReplyCommand, replySchema } from './instructions.ts';
import { describeField, describeTurn, type Shown } from './prompt.ts';
import { describeRecords } from './records.ts';
import { firstDepth, fullDepth, gather } from './showing.ts';

/** A longer message is not sent to a model. */
export const MAX_MESSAGE_LENGTH = 8000;
const MAX_REPLY_TOKENS = 2000;
const MAX_COMMANDS = 80;
/** How often a model is asked about one message, and how many look-ups and written answers each reply may have. */
const MOST = { rounds: 4, looks: 10, answers: 4 };

/** Models write `2` for `"2"`, an object for its JSON and null for nothing. One bad command does not spoil the others. */
const LooseCommand = ReplyCommand.extend({
  value: z
    .unknown()
    .transform((value) =>
      Array.isArray(value) ? value.join('|') : isObject(value) ? JSON.stringify(value) : String(value),
    )
    .optional(),
}).catch({ do: 'unclear' });
const withoutNulls = (command: unknown) =>
  Object.fromEntries(Object.entries(command ?? {}).filter(([, value]) => value !== null));
const LooseReply = z.object({ commands: z.array(z.preprocess(withoutNulls, LooseCommand)).max(MAX_COMMANDS) });

/** One message being read. `told` grows as the model looks things up. */
interface Reading {
  readonly model: ChatModel;
  readonly sources: Sources;
  readonly shown: Shown;
  readonly briefing: Briefing;
  readonly told: Told[];
}

function argumentsIn(value = '{}'): JsonObject | undefined {
  try {
    const parsed: unknown = JSON.parse(value || '{}');
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** What a model has asked to see, as lines for it. */
async function lookUp(looks: readonly ReplyCommand[], { sources, shown, briefing, told }: Reading): Promise<string[]> {
  const { records } = sources;
  const results = await Promise.all(
    looks.slice(0, MOST.looks).map(({ name = '', value }) => {
      const [field, args] = [fieldNamed(name, shown.situation), argumentsIn(value)];
      if (field) return describeField(field, shown);
      if (typeof records !== 'object' || briefing.depth !== 'records') return 'Nothing can be looked up now.';
      return args ? records.look(name, args) : 'A look-up takes a JSON object as its "value".';
    }),
  );
  const from = told.length;
  told.push(...results.filter((result) => typeof result !== 'string'));
  return [...describeRecords(told, from), ...results.filter((result) => typeof result === 'string')];
}

/** A reply with the answers that the model wrote rendered. One that may not go out is dropped, and its fault named. */
async function withAnswers(reply: readonly ReplyCommand[], { model, sources, shown, briefing, told }: Reading) {
  const { situation, passages } = shown;
  const faults: string[] = [];
  const written = reply.filter((command) => command.do === 'question' && command.value).slice(0, MOST.answers);
  const grounds = { situation, told, passages: passages.map(({ text }) => text) };
  const commands = reply.map((command) => {
    if (command.do !== 'question') return command;
    const rendered = briefing.answers && written.includes(command) && renderAnswer(command.value ?? '', grounds);
    if (rendered && 'fault' in rendered) faults.push(rendered.fault);
    return { ...command, value: rendered && 'text' in rendered ? rendered.text : undefined };
  });
  const texts = commands.flatMap((command) => (command.do === 'question' && command.value) || []);
  const objection =
    texts.length > 0 && (await judgeAnswer(sources.judge ?? model, texts.join('\n'), situation, sources.onUsage));
  if (!objection) return { commands, faults };
  const unanswered = commands.map((command) =>
    command.do === 'question' ? { ...command, value: undefined } : command,
  );
  return { commands: unanswered, faults: [...faults, objection] };
}

/** Whether a reply to a brief prompt shows that it was too little. */
function needsMore({ do: verb, name }: ReplyCommand, situation: Situation): boolean {
  return verb === 'look' ? !fieldNamed(name, situation) : ['start', 'question', 'hold', 'unclear'].includes(verb);
}

async function ask(
  model: ChatModel,
  text: Text,
  situation: Situation,
  sources: Sources,
  depth: Depth,
): Promise<Proposal> {
  const { shown, briefing, told } = await gather(text, situation, sources, depth);
  const reading: Reading = { model, sources, shown, briefing, told: [...told] };
  const system = instructionsFor(situation.scope, briefing);
  const schema = { json: replySchema(situation.scope), parse: (value: unknown) => LooseReply.parse(value) };
  let messages: readonly ModelMessage[] = [{ role: 'user', content: describeTurn(shown) }];
  let isRetry = false;
  for (let round = 1; ; round++) {
    const reply = await model.object({
      system,
      messages,
      schema,
      maxTokens: MAX_REPLY_TOKENS,
      onUsage: sources.onUsage,
    });
    const isLast = round >= MOST.rounds;
    const looks = reply.commands.filter((command) => command.do === 'look');
    const goOn = (...lines: readonly string[]) => {
      const content = [...lines, 'Now reply with all that the message does.'].join('\n');
      messages = [...messages, { role: 'assistant', content: JSON.stringify(reply) }, { role: 'user', content }];
    };
    if (depth === 'brief' && reply.commands.some((command) => needsMore(command, situation)))
      return ask(model, text, situation, sources, fullDepth(situation, sources));
    if (looks.length > 0 && !isLast) {
      goOn(...(await lookUp(looks, reading)));
      continue;
    }
    const { commands, faults } = await withAnswers(reply.commands, reading);
    if (faults.length > 0 && !isLast && !isRetry) {
      isRetry = true;
      goOn(...faults.map((fault) => `Your answer was not sent. ${fault}`));
      continue;
    }
    const { commands: decoded, setAside = [] } = decode(commands, shown, sources);
    const unsent = faults.map((fault) => `question: ${fault}`);
    return { commands: decoded, setAside: [...setAside, ...unsent], told: reading.told };
  }
}

/** Asks the model what a message does. Rejects with `ModelError` when no usable reply comes. */
export const readWithModel: Reader = async (text, situation, sources) => {
  const { model } = sources;
  // An open step's own model gets the words, and can hand off.
  if (!model || situation.scope === 'open-step' || text.raw.length > MAX_MESSAGE_LENGTH) return undefined;
  return ask(model, text, situation, sources, firstDepth(text, situation, sources));
};
