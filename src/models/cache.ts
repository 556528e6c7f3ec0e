import { createHash, randomUUID } from 'node:crypto';
import { type Dirent, existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { HeddleError, messageOf } from '../errors.ts';
import { fileError } from '../files/text.ts';
import { canonical } from '../json.ts';
import { holdsSecret } from '../secrets/records.ts';
import type { Prompt, Reply } from './prompt.ts';
import type { Entry, ModelOptions } from './spec.ts';

const USUAL = { plain: '.heddle/cache/models', seeded: '.cache' };
/** Holds a file for each folder in which the project has kept replies, so that erasing finds them under any config. */
const FOLDERS_USED = '.heddle/cache/folders';
const REPLY_FILE = /^[\da-f]{64}\.json$/;

/**
 * Where the reply to a prompt is kept, if this model has a cache. As in AutoGen, the key and the address play no part,
 * so two servers with one model name share their replies.
 */
export function cacheFileOf(entry: Entry, prompt: Prompt, folder: string): string | undefined {
  const { cache, cacheSeed } = entry;
  if (cacheSeed === null || cache === false || (cache ?? cacheSeed) === undefined) return undefined;
  const usual = cacheSeed === undefined ? USUAL.plain : USUAL.seeded;
  const asked = entry.provider ? { model: entry.model, body: entry.body } : { model: entry.name };
  // Ids of calls are made up afresh in every run, so only their order counts.
  const messages = prompt.messages.map((message) => {
    if (message.role === 'user') return message;
    if (message.role === 'tool') return { ...message, id: '' };
    return { ...message, calls: (message.calls ?? []).map((call) => ({ ...call, id: '' })) };
  });
  const key = canonical(JSON.parse(JSON.stringify({ ...asked, ...prompt, messages })));
  const name = `${createHash('sha256').update(key).digest('hex')}.json`;
  return join(resolve(folder, typeof cache === 'string' ? cache : usual), String(cacheSeed ?? ''), name);
}

/** A kept reply. A file that is missing or damaged is a miss. */
export async function readCached(file: string): Promise<Reply | undefined> {
  try {
    const reply = JSON.parse(await readFile(file, 'utf8'));
    return typeof reply.text === 'string' && Array.isArray(reply.calls) ? reply : undefined;
  } catch {
    return undefined;
  }
}

async function noteFolder(folder: string, project: string): Promise<void> {
  const path = relative(project, folder);
  const note = resolve(project, FOLDERS_USED, createHash('sha256').update(path).digest('hex'));
  if (existsSync(note)) return;
  await mkdir(dirname(note), { recursive: true });
  await writeFile(note, path);
}

const warned = new Set<string>();

/** Keeps a reply, readable only by its owner. A cache that cannot be written is reported once, and costs no reply. */
export async function writeCached(file: string, reply: Reply, project: string): Promise<void> {
  // A reply with a secret in it is asked for again, and never put on the disk.
  if (holdsSecret(JSON.stringify(reply))) return;
  const folder = dirname(file);
  const draft = `${file}.${randomUUID()}`;
  try {
    await noteFolder(folder, project);
    await mkdir(folder, { recursive: true });
    await writeFile(draft, JSON.stringify(reply), { mode: 0o600 });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    if (!warned.has(folder)) process.emitWarning(`Replies are not cached. ${fileError(folder, error).message}`);
    warned.add(folder);
  }
}

async function entriesOf(folder: string): Promise<Dirent[]> {
  return existsSync(folder) ? readdir(folder, { withFileTypes: true }) : [];
}

async function cacheFoldersOf(project: string, { cache }: ModelOptions): Promise<Set<string>> {
  const folders = new Set<string>();
  for (const name of [...Object.values(USUAL), ...(typeof cache === 'string' ? [cache] : [])]) {
    const root = resolve(project, name);
    folders.add(root);
    for (const seed of await entriesOf(root)) if (seed.isDirectory()) folders.add(join(root, seed.name));
  }
  for (const { name } of await entriesOf(resolve(project, FOLDERS_USED)))
    folders.add(resolve(project, await readFile(resolve(project, FOLDERS_USED, name), 'utf8')));
  return folders;
}

/**
 * Deletes a project's cached replies, or those kept before a time. A reply does not say whom it is about, so erasing
 * anybody takes them all. Other programs' files in the same folders stay.
 */
export async function clearCachedReplies(
  project: string,
  options: ModelOptions = {},
  before = Infinity,
): Promise<void> {
  try {
    for (const folder of await cacheFoldersOf(project, options)) {
      for (const { name } of (await entriesOf(folder)).filter((entry) => REPLY_FILE.test(entry.name))) {
        const file = join(folder, name);
        const keptAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
        if (keptAt < before && (await readCached(file))) await rm(file, { force: true });
      }
    }
  } catch (error) {
    throw new HeddleError(
      `The cache of models' replies was not cleared: ${messageOf(error)}. Mend that, and try again.`,
    );
  }
}
