import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { HeddleError, isHeddleError } from '../../errors.ts';
import type { ChatModel } from '../../models/model.ts';
import { createModels } from '../../models/models.ts';
import type { Config } from '../../runtime/config.ts';
import type { Store } from '../../store/store.ts';
import { projectFolder } from '../options.ts';
import { withStore } from '../store.ts';

/** Any program's folder will do: a monitor records there without a Heddle project. */
async function configOf(command: Command): Promise<Config> {
  const folder = projectFolder(command);
  const { bareConfig, loadConfig } = await import('../../runtime/config-file.ts');
  return loadConfig(folder).catch((error) => {
    if (!isHeddleError(error) || error.code !== 'not-found' || !existsSync(folder)) throw error;
    return bareConfig(folder);
  });
}

/** Works with the store of `--store`, or else that of the project or the plain folder. */
export function withRuns<T>(command: Command, work: (store: Store) => Promise<T>, creates = false): Promise<T> {
  return withStore(command, () => configOf(command), work, creates);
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
