import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, rename, rm } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { HeddleError, isHeddleError, messageOf } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { fileError, shownPath } from '../../files/text.ts';
import { cacheFolder } from './cache.ts';

/** A download that brings nothing for this long is given up. */
const SILENCE_MS = 10_000;
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const TOKENIZER = 'tokenizer.json';
const TOKENIZER_CONFIG = 'tokenizer_config.json';
const POOLING = '1_Pooling/config.json';
const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];

/** The paths of a model's files. */
export interface ModelFiles {
  readonly weights: string;
  readonly tokenizer: string;
  readonly tokenizerConfig: string | undefined;
  readonly pooling: string | undefined;
}

function filesIn(folder: string): ModelFiles | undefined {
  const find = (...names: string[]) => names.map((name) => join(folder, name)).find((path) => existsSync(path));
  const [weights, tokenizer] = [find(...WEIGHTS), find(TOKENIZER)];
  if (!weights || !tokenizer) return undefined;
  return { weights, tokenizer, tokenizerConfig: find(TOKENIZER_CONFIG), pooling: find(POOLING) };
}

/** Copies one file from the hub into `folder`. False when the hub will not give it. */
async function download(model: string, file: string, folder: string, signal: AbortSignal): Promise<boolean> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const token = HF_TOKEN?.trim();
  // `fetch` would quote a malformed token in its error.
  if (token && /[^!-~]/.test(token)) throw new HeddleError('HF_TOKEN holds a space or a line break. Set it again.');
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`no answer in ${SILENCE_MS / 1000} seconds`)), SILENCE_MS);
  try {
    const response = await fetch(`${hub}/${model}/resolve/main/${file}`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if ([401, 403, 404].includes(response.status)) return false;
      throw new Error(`status ${response.status}`);
    }
    if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came instead');
    const total = Number(response.headers.get('content-length'));
    const progress = showProgress(`Downloading ${model}`);
    await mkdir(dirname(join(folder, file)), { recursive: true });
    const output = await open(join(folder, file), 'w');
    try {
      let done = 0;
      for await (const chunk of response.body) {
        timer.refresh();
        await output.appendFile(chunk);
        done += chunk.length;
        if (done < total) progress(done, total, `${(done / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`);
      }
      await output.sync();
      progress(done, done);
    } finally {
      await output.close();
    }
    return true;
  } catch (error) {
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error).replace(/\/\/\S+@/, '//');
    throw new HeddleError(
      `${file} could not be downloaded: ${cause}. Check the network and HF_ENDPOINT.`,
      'unavailable',
    );
  } finally {
    clearTimeout(timer);
  }
}

/** Downloads beside `target` and then renames, so that no process ever sees half a model. */
async function install(model: string, target: string, signal: AbortSignal): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const draft = await mkdtemp(`${target}.partial-`);
  const first = async (...files: string[]) => {
    for (const file of files) if (await download(model, file, draft, signal)) return true;
    return false;
  };
  try {
    if (!(await first(TOKENIZER))) {
      throw new HeddleError('Neither the project nor the hub has it. Check the name, or set HF_TOKEN.', 'not-found');
    }
    if (!(await first(...WEIGHTS))) {
      throw new HeddleError('The hub has no onnx/model.onnx for it. Choose a model with ONNX weights.', 'not-found');
    }
    await first(TOKENIZER_CONFIG);
    await first(POOLING);
    if (existsSync(target) && !filesIn(target)) await rm(target, { recursive: true, force: true });
    await rename(draft, target).catch((error) => {
      if (!filesIn(target)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** The absolute path of a setting that names a folder, or else the model's name on the hub. */
export function sourceOf(setting: string, folder: string): string {
  const path = resolve(folder, setting);
  return HUB_NAME.test(setting) && !existsSync(path) ? setting : path;
}

/** The files of the model at `source`, which are downloaded if need be. */
export async function fetchModel(source: string, signal: AbortSignal): Promise<ModelFiles> {
  const folder = isAbsolute(source) ? source : join(cacheFolder(), 'models', source);
  if (folder !== source && !filesIn(folder)) {
    if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
      throw new HeddleError('It is not in the cache, and HF_HUB_OFFLINE is set. Unset that once.', 'unavailable');
    }
    await install(source, folder, signal).catch((error) => {
      throw isHeddleError(error) ? error : fileError(folder, error);
    });
  }
  const files = filesIn(folder);
  if (files) return files;
  const fault = existsSync(folder) ? `needs ${TOKENIZER} and onnx/model.onnx` : 'does not exist';
  throw new HeddleError(`${shownPath(folder)} ${fault}. Give a model's folder, or its owner/name on the hub.`);
}
