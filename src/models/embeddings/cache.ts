import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The user's folder for downloaded models and computed vectors. Anything in it can be deleted. */
export function cacheFolder(): string {
  const { HEDDLE_CACHE, HF_HOME, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (HEDDLE_CACHE) return resolve(HEDDLE_CACHE);
  if (HF_HOME) return resolve(HF_HOME, 'heddle');
  if (XDG_CACHE_HOME) return resolve(XDG_CACHE_HOME, 'heddle');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'heddle', 'Cache');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'heddle');
}

/** Where Hugging Face's own clients keep models. Heddle only reads it. */
export function hubCacheFolder(): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  return resolve(
    HF_HUB_CACHE || join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface'), 'hub'),
  );
}
