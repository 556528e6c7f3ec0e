import { isYes, type Situation, type Understanding } from '../conversation/understanding.ts';
import { ModelError } from '../models/model.ts';
import { wordsOf } from '../routing/words.ts';
import type { Text } from '../values/parsers/found.ts';
import { exactAct, menu, nearestMenu } from './acts.ts';
import { splitClauses } from './clauses.ts';
import { exactCommands } from './exact.ts';
import { readLocally } from './local/local.ts';
import { startWith } from './local/requests.ts';
import { ownWords } from './message.ts';
import { MAX_MESSAGE_LENGTH, readWithModel } from './model/model.ts';
import { isChoice, type Proposal, type Reader, type Sources, type Startable } from './reader.ts';
import { verify } from './verify.ts';

/** Whether a message is one wish in a workflow's own words, as "I want to pay my bill" is for "Pay a medical bill". */
function isPlainRequest(text: Text, { title = '', description = '' }: Startable): boolean {
  const [clause, another] = splitClauses(text);
  const { vocabulary, folded } = text;
  if (another || clause?.mood !== 'wish') return false;
  const own = new Set(wordsOf(`${title} ${description}`).map(({ stem }) => stem));
  const framing = vocabulary.words('wish', 'frame', 'determiner', 'courtesy').spans(folded);
  const rest = framing.reduceRight((left, { start, end }) => `${left.slice(0, start)} ${left.slice(end)}`, folded);
  return wordsOf(rest).every(({ stem }) => own.has(stem));
}

/** The exact reader, with what it cannot know in the pure core: which workflows there are. */
const readWhole: Reader = async (text, situation, sources) => {
  const commands = exactCommands(text, situation);
  if (commands || situation.scope !== 'all' || situation.task) return commands && { commands };
  if (exactAct(text.folded, text) === 'menu') return { commands: [menu(sources)] };
  const { verdict, ranking } = await sources.router.route(text.raw);
  const [best] = verdict === 'clear' ? ranking : [];
  const found = best && sources.workflows.get(best.workflow);
  const plain = found !== undefined && isPlainRequest(text, found);
  // Words of the workflow's own title can name one of its options, and no other value.
  const workflow = plain ? { ...found, fields: found.fields.filter(isChoice) } : best?.score === 1 && found;
  const start = workflow && startWith(workflow, text, situation);
  // An example with a value in it still has to be read.
  return start && Object.keys(start.values ?? {}).length === 0 ? { commands: [start] } : undefined;
};

/**
 * An opening request that will be read again with the customer's records in view. All that it decides for now is that
 * they have to be verified, so where the local reader finds that, no model is asked twice.
 */
async function readUntilVerified(text: Text, situation: Situation, sources: Sources): Promise<Proposal | undefined> {
  const { records, model, workflows } = sources;
  if (!model || records !== 'unverified' || situation.scope !== 'all' || situation.task) return undefined;
  if (situation.asking.length > 0 || text.raw.length > MAX_MESSAGE_LENGTH) return undefined;
  const { commands = [] } = (await readLocally(text, situation, sources)) ?? {};
  const starts = commands.filter((command) => command.type === 'start');
  const needsProof = starts.length > 0 && starts.every(({ workflow }) => workflows.get(workflow)?.verify);
  return needsProof ? { commands: starts.map((start) => ({ ...start, text: text.raw })) } : undefined;
}

/** The three readers. */
export const READERS = { exact: readWhole, model: readWithModel, local: readLocally } as const;

const IN_TURN = [
  ['exact', READERS.exact],
  ['local', readUntilVerified],
  ['model', READERS.model],
  ['local', READERS.local],
] as const;

/**
 * What a customer's message means. An exact message costs no model call, and any other one, unless the model looks
 * something up or writes an answer. If it fails, the local reader takes its place.
 */
export async function understand(message: string, situation: Situation, sources: Sources): Promise<Understanding> {
  const text = ownWords(message, situation.setting);
  const failures: string[] = [];
  for (const [reader, read] of IN_TURN) {
    const proposal = await read(text, situation, sources).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
      failures.push(`model: ${error.fault}`);
    });
    if (!proposal) continue;
    const { commands, setAside } = verify(proposal, text, situation, sources);
    const isLost = commands.length === 0 && situation.scope === 'all' && !situation.task && reader !== 'exact';
    const reasons = [...failures, ...setAside];
    return {
      reader,
      commands: isLost ? [await nearestMenu(text, sources)] : commands,
      ...(proposal.commands.some(isYes) && !commands.some(isYes) && { yesRefused: true }),
      ...(reasons.length > 0 && { setAside: reasons }),
      ...(proposal.told?.length && { lookedUp: proposal.told.map(({ tool, args }) => ({ tool, args })) }),
    };
  }
  return { reader: 'local', commands: [] };
}
