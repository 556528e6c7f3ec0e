import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HeddleError, messageOf } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';

/** A download that brings nothing for this long is given up. */
const SILENCE_MS = 10_000;

/** One revision of a model on the Hugging Face hub. */
export interface HubModel {
  readonly name: string;
  readonly revision: string;
  /** The SHA-256 of each of its files, where they are known beforehand. No other file is then taken. */
  readonly checksums?: Readonly<Record<string, string>>;
}

/** A file's SHA-256. */
export async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

async function save(response: Response, path: string, title: string, onChunk: () => void): Promise<void> {
  const total = Number(response.headers.get('content-length'));
  const progress = showProgress(title);
  await mkdir(dirname(path), { recursive: true });
  const output = await open(path, 'w');
  try {
    let done = 0;
    for await (const chunk of response.body ?? []) {
      onChunk();
      await output.appendFile(chunk);
      done += chunk.length;
      if (done < total) progress(done, total, `${(done / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`);
    }
    await output.sync();
    progress(done, done);
  } finally {
    await output.close();
  }
}

/** Copies one file from the hub into `folder`, and gives the commit that it is from. Nothing when the hub will not give it. */
export async function download(
  model: HubModel,
  file: string,
  folder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { name, revision, checksums } = model;
  if (checksums && !checksums[file]) return undefined;
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const address = `${(HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')}/${name}/resolve/${revision}/${file}`;
  const token = HF_TOKEN?.trim();
  // `fetch` would quote a malformed token in its error.
  if (token && /[^!-~]/.test(token)) throw new HeddleError('HF_TOKEN holds a space or a line break. Set it again.');
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`no answer in ${SILENCE_MS / 1000} seconds`)), SILENCE_MS);
  const init = {
    headers: new Headers(token ? { authorization: `Bearer ${token}` } : {}),
    signal: AbortSignal.any([signal, silence.signal]),
  };
  try {
    // The hub states a file's commit, and a large file's SHA-256, only in the response that redirects to its storage.
    const { headers } = await fetch(address, { ...init, method: 'HEAD', redirect: 'manual' });
    const commit = /^[\da-f]{40}$/.exec(headers.get('x-repo-commit') ?? '')?.[0];
    const stated = /^(?:W\/)?"?([\da-f]{64})"?$/.exec(headers.get('x-linked-etag') ?? headers.get('etag') ?? '')?.[1];
    const response = await fetch(address, init);
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (!response.ok || isPage) {
      await response.body?.cancel();
      if ([401, 403, 404].includes(response.status)) return undefined;
      throw new Error(response.ok ? 'a web page came instead' : `status ${response.status}`);
    }
    await save(response, join(folder, file), `Downloading ${name}`, () => timer.refresh());
    const expected = checksums?.[file] ?? (commit && stated);
    if (expected && expected !== (await checksumOf(join(folder, file)))) throw new Error('its checksum is wrong');
    return commit ?? revision;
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
