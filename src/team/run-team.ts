import type { LogEvent } from '../conversation/log.ts';
import type { Config } from '../runtime/config.ts';
import { createHeddle } from '../runtime/heddle.ts';
import { type ChatResult, startChat } from './chat.ts';
import type { Team } from './roster.ts';
import type { Attending } from './watch.ts';

/** How a team runs with no project. Its store is in memory unless given. */
export interface RunOptions
  extends Attending,
    Pick<Config, 'model' | 'models' | 'modelOptions' | 'store' | 'folder' | 'now' | 'warn'> {
  /** The team's name in the log. `team` unless given. */
  readonly name?: string;
}

/** Runs one chat to its end, with no project. A chat that fails is a result with the status `failed`. */
export async function runTeam(
  team: Team,
  message: string,
  options: RunOptions = {},
): Promise<ChatResult & { readonly events: readonly LogEvent[] }> {
  const { name = 'team', store = ':memory:', ask, teams, onEvent, signal, ...settings } = options;
  const heddle = await createHeddle({
    ...settings,
    store,
    teams: { [name]: team },
    workflows: [],
    knowledge: [],
    embeddings: false,
  });
  try {
    const chat = await startChat(heddle, name, message);
    const result = await chat.finish({ ask, teams, onEvent, signal });
    return { ...result, events: await chat.events() };
  } finally {
    await heddle.close();
  }
}
