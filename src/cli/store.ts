import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { HeddleError } from '../errors.ts';
import { type Config, storeOf } from '../runtime/config.ts';
import { MEMORY, readLocation } from '../store/location.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';

/** `--store`, for every command that takes it. */
export function storeOption(): Option {
  return new Option('--store <location>', "a SQLite file, :memory: or a postgres:// URL, in place of the config's");
}

/** A config, or a way to load it, which is not used when `--store` is given. */
type ConfigSource = Config | (() => Promise<Config>);

/**
 * Where a command's store is. Unless `creates` is set, a project's store that does not exist yet is empty and stays
 * unmade, and one named with `--store` is an error.
 */
export async function locationOf(command: Command, config: ConfigSource, creates = false): Promise<string> {
  const { store } = command.optsWithGlobals<{ store?: string }>();
  const location = storeOf(store === undefined ? await (typeof config === 'function' ? config() : config) : { store });
  const { dialect, place } = readLocation(location);
  if (creates || dialect !== 'sqlite' || place === MEMORY || existsSync(place)) return location;
  if (store === undefined) return MEMORY;
  throw new HeddleError(`${store} does not exist. Give --store a SQLite file or a postgres:// URL.`, 'not-found');
}

/** Opens that store alone, so that looking takes on no conversation's work and needs no sound workflows. */
export async function withStore<T>(
  command: Command,
  config: ConfigSource,
  work: (store: Store) => Promise<T>,
  creates = false,
): Promise<T> {
  const store = await openStore(await locationOf(command, config, creates));
  return work(store).finally(() => store.close());
}
