import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { HeddleError, isHeddleError } from '../../errors.ts';
import { fileError, shownPath } from '../../files/text.ts';
import { own } from '../../json.ts';
import { cacheFolder, hubCacheFolder } from './cache.ts';
import { checksumOf, download, type HubModel } from './download.ts';

/** The model used when neither the config nor HEDDLE_EMBEDDINGS names one. */
export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** Routing is calibrated for these very files. */
const PINNED: Readonly<Record<string, Omit<HubModel, 'name'>>> = {
  [DEFAULT_MODEL]: {
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    checksums: {
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
      'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
    },
  },
};

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*(@\w[\w.-]*)?$/;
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

/** Downloads beside `target` and then renames, so that no process ever sees half a model. */
async function install(model: HubModel, target: string, signal: AbortSignal): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const draft = await mkdtemp(`${target}.partial-`);
  let { revision } = model;
  const first = async (...files: string[]) => {
    for (const file of files) {
      const commit = await download({ ...model, revision }, file, draft, signal);
      if (commit === undefined) continue;
      // A branch may move between two files.
      revision = commit;
      return true;
    }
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
    if (existsSync(target) && !(await soundFilesIn(target, model))) await rm(target, { recursive: true, force: true });
    await rename(draft, target).catch((error) => {
      if (!filesIn(target)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** A model's files, if they are all there and are the ones that are known for it. */
async function soundFilesIn(folder: string, { checksums }: HubModel): Promise<ModelFiles | undefined> {
  for (const [file, checksum] of Object.entries(checksums ?? {})) {
    if ((await checksumOf(join(folder, file)).catch(() => undefined)) !== checksum) return undefined;
  }
  return filesIn(folder);
}

/** Where Hugging Face's own clients keep this revision of a model. */
function snapshotOf({ name, revision }: HubModel): string {
  const folder = join(hubCacheFolder(), `models--${name.replace('/', '--')}`);
  const ref = join(folder, 'refs', revision);
  return join(folder, 'snapshots', existsSync(ref) ? readFileSync(ref, 'utf8').trim() : revision);
}

async function fromHub(source: string, folder: string, signal: AbortSignal): Promise<ModelFiles | undefined> {
  const [name = '', revision = 'main'] = source.split('@');
  const model = { name, revision, ...own(PINNED, source) };
  const kept = (await soundFilesIn(folder, model)) ?? (await soundFilesIn(snapshotOf(model), model));
  if (kept) return kept;
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new HeddleError('It is not in the cache, and HF_HUB_OFFLINE is set. Unset that once.', 'unavailable');
  }
  await install(model, folder, signal);
  const files = await soundFilesIn(folder, model);
  if (!files) throw new HeddleError('The hub lacks some of its files. Check HF_ENDPOINT.', 'unavailable');
  return files;
}

/** The absolute path of a setting that names a folder, or else the model's name on the hub. */
export function sourceOf(setting: string, folder: string): string {
  const path = resolve(folder, setting);
  return HUB_NAME.test(setting) && !existsSync(path) ? setting : path;
}

/** The files of the model at `source`, which are downloaded if need be. */
export async function fetchModel(source: string, signal: AbortSignal): Promise<ModelFiles> {
  const folder = isAbsolute(source) ? source : join(cacheFolder(), 'models', source);
  const files =
    folder === source
      ? filesIn(folder)
      : await fromHub(source, folder, signal).catch((error) => {
          throw isHeddleError(error) ? error : fileError(folder, error);
        });
  if (files) return files;
  const fault = existsSync(folder) ? `needs ${TOKENIZER} and onnx/model.onnx` : 'does not exist';
  throw new HeddleError(`${shownPath(folder)} ${fault}. Give a model's folder, or its owner/name on the hub.`);
}
