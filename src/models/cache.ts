import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileError } from '../files/text.ts';
import { canonical } from '../json.ts';
import { holdsSecret } from '../secrets/records.ts';
import type { Prompt, Reply } from './prompt.ts';
import type { Entry } from './spec.ts';

/**
 * Where the reply to a prompt is kept, if this model has a cache. As in AutoGen, the key and the address play no part,
 * so two servers with one model name share their replies.
 */
export function cacheFileOf(entry: Entry, prompt: Prompt, folder: string): string | undefined {
  const { cache, cacheSeed } = entry;
  if (cacheSeed === null || cache === false || (cache ?? cacheSeed) === undefined) return undefined;
  const usual = cacheSeed === undefined ? '.heddle/cache/models' : '.cache';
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

const warned = new Set<string>();

/** Keeps a reply, readable only by its owner. A cache that cannot be written is reported once, and costs no reply. */
export async function writeCached(file: string, reply: Reply): Promise<void> {
  // A reply with a secret in it is asked for again, and never put on the disk.
  if (holdsSecret(JSON.stringify(reply))) return;
  const folder = dirname(file);
  const draft = `${file}.${randomUUID()}`;
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(draft, JSON.stringify(reply), { mode: 0o600 });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    if (!warned.has(folder)) process.emitWarning(`Replies are not cached. ${fileError(folder, error).message}`);
    warned.add(folder);
  }
}
