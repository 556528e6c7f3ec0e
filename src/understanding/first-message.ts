import type { Situation } from '../conversation/understanding.ts';
import type { ChatModel } from '../models/model.ts';
import type { Settle } from '../routing/measure.ts';
import type { Setting } from '../values/field.ts';
import type { Sources, Startable } from './reader.ts';
import { understand } from './understand.ts';

const NO_KNOWLEDGE = { find: async () => [], nearest: async () => [] };

/** What is needed to read requests outside a conversation. */
interface Options {
  readonly model: ChatModel;
  readonly workflows: readonly Startable[];
  readonly setting: Setting;
  readonly knowledge?: Sources['knowledge'];
}

/** Settles a request's routing as a conversation would if it were the first message. It rejects if the model fails. */
export function settleAsFirstMessage({ model, workflows, setting, knowledge = NO_KNOWLEDGE }: Options): Settle {
  const idle: Situation = {
    scope: 'all',
    history: [],
    asking: [],
    confirming: false,
    given: [],
    later: [],
    setting,
    types: {},
  };
  const byName = new Map(workflows.map((workflow) => [workflow.name, workflow]));
  return async (text, routing) => {
    // A conversation would go on with the local reader, and a measurement must not pass that off as the model.
    let failure: unknown;
    const watched: ChatModel = {
      ...model,
      object: (request) =>
        model.object(request).catch((error: unknown) => {
          failure = error;
          throw error;
        }),
    };
    const { commands } = await understand(text, idle, {
      workflows: byName,
      router: { route: async () => routing },
      knowledge,
      matcherFor: () => ({ match: async () => ({ by: 'words', ranking: [] }) }),
      model: watched,
      consent: 'plain',
    });
    if (failure) throw failure;
    const started = commands.flatMap((command) => (command.type === 'start' ? [command.workflow] : []));
    // A `choose` with no words is the menu of everything.
    const offered = commands.flatMap((command) => (command.type === 'choose' && command.text ? command.workflows : []));
    const chosen = [...new Set([...started, ...offered])];
    const ranked = new Map(routing.ranking.map((each) => [each.workflow, each]));
    return {
      verdict: started.length > 0 ? 'clear' : offered.length > 0 ? 'close' : 'none',
      ranking: [
        ...chosen.map((workflow) => ranked.get(workflow) ?? { workflow, score: 0, examples: [] }),
        ...routing.ranking.filter(({ workflow }) => !chosen.includes(workflow)),
      ],
    };
  };
}
