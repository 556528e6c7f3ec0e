import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The user's folder for downloaded models and computed vectors. Anything in it can be deleted. */
export function cacheFolder(): string {
  const { HEDDLE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (HEDDLE_CACHE) return resolve(HEDDLE_CACHE);
  if (XDG_CACHE_HOME) return resolve(XDG_CACHE_HOME, 'heddle');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'heddle', 'Cache');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'heddle');
}
