import { join } from 'node:path';
import { HeddleError, messageOf } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { fileError } from '../../files/text.ts';
import { cacheFolder } from './cache.ts';
import type { Encoder } from './encoder.ts';
import { DEFAULT_MODEL, sourceOf } from './hub.ts';
import { readVectors, writeVectors } from './vectors.ts';

/** A model's name on the Hugging Face hub, a folder that holds one, or `false` for none. */
export type EmbeddingsSetting = string | false;

/** How many new vectors are saved together, and so the most that an interruption loses. */
const SAVE_EVERY = 256;

/** Where the embeddings of a project come from. */
export interface EmbeddingsOptions {
  readonly embeddings?: EmbeddingsSetting | undefined;
  /** A model's folder is relative to this one. */
  readonly folder: string;
  readonly warn: (message: string) => void;
}

/** Turns texts into vectors of length one. No method rejects: `undefined` means that the model cannot be had. */
export interface Embedder {
  /** For the project's own texts, whose vectors are kept on disk. `embedded` counts those that were not there. */
  index(texts: readonly string[]): Promise<{ vectors: Float32Array[]; embedded: number } | undefined>;
  /** For what a customer wrote, of which nothing is kept on disk. */
  query(text: string): Promise<Float32Array | undefined>;
  /** Whether the model reads more than English. */
  multilingual(): Promise<boolean | undefined>;
  close(): Promise<void>;
}

/** A model, as everything in this process that uses it shares it. */
interface Shared {
  readonly encoder: Promise<Encoder>;
  readonly stop: AbortController;
  readonly warned: Set<string>;
  users: number;
}

const shared = new Map<string, Shared>();

function modelOf(setting: EmbeddingsSetting | undefined): string | undefined {
  const model = String(setting ?? process.env.HEDDLE_EMBEDDINGS ?? '').trim();
  if (/^(off|false|no|none|0)$/i.test(model)) return undefined;
  return /^(on|true|yes|1|)$/i.test(model) ? DEFAULT_MODEL : model;
}

function share(source: string): Shared {
  let model = shared.get(source);
  if (!model) {
    const stop = new AbortController();
    const encoder = import('./encoder.ts').then(({ loadEncoder }) => loadEncoder(source, stop.signal));
    model = { encoder, stop, warned: new Set(), users: 0 };
    shared.set(source, model);
  }
  model.users++;
  return model;
}

/** Starts loading the configured model, or gives `undefined` when embeddings are off. */
export function openEmbedder({ embeddings, folder, warn }: EmbeddingsOptions): Embedder | undefined {
  const name = modelOf(embeddings);
  if (name === undefined) return undefined;
  const source = sourceOf(name, folder);
  const model = share(source);
  let closed = false;

  const warnOnce = (about: string, message: string) => {
    if (closed || model.warned.has(about)) return;
    model.warned.add(about);
    warn(message);
  };
  const giveUp = (error: unknown) => {
    const next = 'Requests are matched by their words alone; set `embeddings: false` to choose that.';
    warnOnce('model', `The embedding model ${name} cannot be used. ${messageOf(error).replace(/\.?$/, '.')} ${next}`);
    return undefined;
  };
  const encoder = async () => {
    if (closed) throw new HeddleError('The embedder is closed.');
    return model.encoder;
  };

  async function index(texts: readonly string[]) {
    const kept = join(cacheFolder(), 'vectors', (await model.encoder).fingerprint);
    const distinct = new Set(texts);
    const known = await readVectors(kept, distinct);
    const missing = [...distinct].filter((text) => !known.has(text));
    const progress = showProgress('Embedding');
    const unsaved = new Map<string, Float32Array>();
    for (const [at, text] of missing.entries()) {
      const vector = await (await encoder()).encode(text);
      known.set(text, vector);
      unsaved.set(text, vector);
      progress(at + 1, missing.length, `${at + 1} of ${missing.length} texts`);
      if (unsaved.size < SAVE_EVERY && at + 1 < missing.length) continue;
      await writeVectors(kept, unsaved).catch((error) => {
        warnOnce('cache', `Vectors are not being kept. ${fileError(kept, error).message} HEDDLE_CACHE moves them.`);
      });
      unsaved.clear();
    }
    return { vectors: texts.flatMap((text) => known.get(text) ?? []), embedded: missing.length };
  }

  model.encoder.catch(giveUp);
  return {
    index: (texts) => index(texts).catch(giveUp),
    query: (text) =>
      encoder()
        .then((loaded) => loaded.encodeMessage(text))
        .catch(giveUp),
    multilingual: () => model.encoder.then((encoder) => encoder.multilingual, giveUp),
    async close() {
      if (closed) return;
      closed = true;
      if (--model.users > 0) return;
      shared.delete(source);
      model.stop.abort();
      await (await model.encoder.catch(() => undefined))?.close();
    },
  };
}
