import type { Situation, Understanding } from '../conversation/understanding.ts';
import { ModelError } from '../models/model.ts';
import { exactAct, menu, nearestMenu } from './acts.ts';
import { exactCommands } from './exact.ts';
import { readLocally } from './local/local.ts';
import { startWith } from './local/requests.ts';
import { ownWords } from './message.ts';
import { readWithModel } from './model/model.ts';
import type { Reader, Sources } from './reader.ts';
import { verify } from './verify.ts';

/** The exact reader, with what it cannot know in the pure core: which workflows there are. */
const readWhole: Reader = async (text, situation, sources) => {
  const commands = exactCommands(text, situation);
  if (commands || situation.scope !== 'all' || situation.task) return commands && { commands };
  if (exactAct(text.folded, text) === 'menu') return { commands: [menu(sources)] };
  const { verdict, ranking } = await sources.router.route(text.raw);
  const workflow =
    verdict === 'clear' && ranking[0]?.score === 1 ? sources.workflows.get(ranking[0].workflow) : undefined;
  const start = workflow && startWith(workflow, text, situation);
  // An example with a value in it still has to be read.
  return start && Object.keys(start.values ?? {}).length === 0 ? { commands: [start] } : undefined;
};

/** The readers, in the order in which they are tried. */
export const READERS = { exact: readWhole, model: readWithModel, local: readLocally } as const;

/**
 * What a customer's message means. An exact message costs no model call, and any other at most one. If the model
 * fails, the local reader takes its place.
 */
export async function understand(message: string, situation: Situation, sources: Sources): Promise<Understanding> {
  const text = ownWords(message, situation.setting);
  const failures: string[] = [];
  for (const reader of ['exact', 'model', 'local'] as const) {
    const proposal = await READERS[reader](text, situation, sources).catch((error: unknown) => {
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
      ...(reasons.length > 0 && { setAside: reasons }),
    };
  }
  return { reader: 'local', commands: [] };
}
