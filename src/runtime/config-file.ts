import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HeddleError, isHeddleError, messageOf } from '../errors.ts';
import { loadEnv } from '../files/env.ts';
import { shownPath } from '../files/text.ts';
import { type Config, settingsOf } from './config.ts';

const NAMES = ['heddle.config.ts', 'heddle.config.mts', 'heddle.config.js', 'heddle.config.mjs'];
const SUBPATHS = ['team', 'monitor', 'learn', 'evaluate', 'server'];

function entryOf(folder: string): URL {
  return new URL(`../${folder}index${extname(import.meta.url)}`, import.meta.url);
}

function canResolve(name: string, from: string): boolean {
  try {
    return Boolean(createRequire(from).resolve(name));
  } catch {
    return false;
  }
}

/** A config gets the running copy of Heddle, and Heddle's own Zod when the project has none, so it needs no install. */
async function importConfig(file: string): Promise<unknown> {
  const { createJiti } = await import('jiti');
  const virtualModules = {
    heddle: await import(entryOf('').href),
    ...(!canResolve('zod', file) && { zod: await import('zod') }),
  };
  const alias = Object.fromEntries(SUBPATHS.map((name) => [`heddle/${name}`, fileURLToPath(entryOf(`${name}/`))]));
  return createJiti(file, { virtualModules, alias, moduleCache: false }).import(file, { default: true });
}

function loadFailure(file: string, error: unknown): HeddleError {
  const cause = messageOf(error).split('\nRequire stack:')[0]?.replace(/\s+/g, ' ').trim() ?? '';
  const text = `${messageOf(error)}\n${error instanceof Error ? error.stack : ''}`;
  const place =
    /^:\d+:\d+/.exec(text.split(file).find((part, index) => index > 0 && /^:\d/.test(part)) ?? '')?.[0] ?? '';
  const remedy = /Cannot find (module|package)/.test(cause)
    ? 'Install the package, or correct the import.'
    : 'Correct it and try again.';
  return new HeddleError(
    `${shownPath(file)}${place} could not be loaded: ${cause.replace(/\.$/, '')}. ${remedy}`,
    'invalid',
    { cause: error },
  );
}

/** The config of a folder that has no config file: its `.env` is read, and `HEDDLE_STORE` may name the store. */
export function bareConfig(folder: string): Config {
  loadEnv(folder);
  const store = process.env.HEDDLE_STORE;
  return store ? { folder, store } : { folder };
}

/**
 * The config of the project in a folder, checked, after its `.env` has been read. `HEDDLE_STORE` wins over its `store`.
 * A project may have only `workflows/`.
 */
export async function loadConfig(project: string): Promise<Config> {
  const folder = resolve(project);
  const file = NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (file === undefined && !existsSync(join(folder, 'workflows'))) {
    const cause = existsSync(folder) ? 'has no heddle.config.ts and no workflows folder' : 'does not exist';
    throw new HeddleError(
      `${folder} ${cause}. Name a project with --project DIR, or create one with \`heddle init\`.`,
      'not-found',
    );
  }
  const bare = bareConfig(folder);
  if (file === undefined) return bare;
  const loaded = await importConfig(file).catch((error) => {
    throw isHeddleError(error) ? error : loadFailure(file, error);
  });
  if (
    Object.prototype.toString.call(loaded) === '[object Module]' ||
    (loaded instanceof Object && '__esModule' in loaded)
  ) {
    throw new HeddleError(
      `${shownPath(file)} has no default export. End it with \`export default defineConfig({ … })\`.`,
    );
  }
  // The check that follows makes it one.
  const config = loaded as Config;
  settingsOf(config, shownPath(file));
  return { ...config, ...bare, folder: resolve(folder, config.folder ?? '.') };
}
