import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { HeddleError, isHeddleError } from '../../errors.ts';
import { loadEnv } from '../../files/env.ts';
import type { ChatModel } from '../../models/model.ts';
import { createModels } from '../../models/models.ts';
import type { Config } from '../../runtime/config.ts';
import { MEMORY, readLocation } from '../../store/location.ts';
import { openStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import { projectFolder } from '../options.ts';

/** Any program's folder will do: a monitor records there without a Heddle project. */
async function configOf(command: Command): Promise<Config> {
  const folder = projectFolder(command);
  const { loadConfig } = await import('../../runtime/config-file.ts');
  return loadConfig(folder).catch((error) => {
    if (!isHeddleError(error) || error.code !== 'not-found' || !existsSync(folder)) throw error;
    loadEnv(folder);
    return { folder };
  });
}

/** Works with the store of `--store`, or else the project's. One that does not exist is empty, and made only to `create`. */
export async function withStore<T>(command: Command, work: (store: Store) => Promise<T>, create = false): Promise<T> {
  const { store: given } = command.optsWithGlobals<{ store?: string }>();
  const location = given ?? (await import('../../runtime/config.ts')).storeOf(await configOf(command));
  const { dialect, place } = readLocation(location);
  const absent = !create && dialect === 'sqlite' && !existsSync(place);
  if (absent && given !== undefined) {
    throw new HeddleError(`There is no store at ${given}. Check the path after --store.`, 'not-found');
  }
  const store = await openStore(absent ? MEMORY : location);
  return work(store).finally(() => store.close());
}

/** The model that `--judge` names, or else the project's judge. */
export async function judgeOf(command: Command, named: string | true): Promise<ChatModel> {
  if (named !== true && /\.jsonl?$|^run-/.test(named)) {
    throw new HeddleError(
      `--judge takes a model, and ${named} looks like a run. Put the runs before --judge.`,
      'usage',
    );
  }
  const config = await configOf(command);
  const models = named === true ? config : { model: named, modelOptions: config.modelOptions };
  const judge = createModels(models, config.folder ?? '.').for('judge');
  if (judge) return judge;
  throw new HeddleError('There is no model to judge with. Name one, as in --judge openai/gpt-4o.', 'usage');
}
