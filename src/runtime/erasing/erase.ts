import { setImmediate } from 'node:timers/promises';
import { isHeddleError } from '../../errors.ts';
import { removeWorkFolders } from '../../files/work-folders.ts';
import { clearCachedReplies } from '../../models/cache.ts';
import { everyItem } from '../../store/paging.ts';
import type { ErasureTarget, Store } from '../../store/store.ts';
import { type Config, DEFAULT_TEAM } from '../config.ts';
import type { Runtime } from '../runtime.ts';
import { deleteDrafts } from './drafts.ts';
import { ownerIn, unsettledWrites } from './log.ts';
import { describeUnfinished, noticeOf, type Unfinished } from './notices.ts';

/** A stream that is at work may move between being read and being erased. */
const MAX_ATTEMPTS = 10;

/** Where the project keeps things beside the store, and who is told. */
export type ErasingSettings = Pick<Config, 'folder' | 'modelOptions' | 'defaultTeam' | 'now'>;

/** What an erasure did. */
export interface Erasure {
  readonly streams: readonly string[];
  /** What a person has to know: work that was cut off, and what else went or stays. */
  readonly warnings: readonly string[];
}

/** Reads all that would go. A conversation that named the customer by a slip, and then somebody else, is that other's. */
async function survey(store: Store, target: ErasureTarget) {
  const ids = new Set('customer' in target ? await store.naming(target.customer) : [target.stream]);
  const spared: string[] = [];
  const revisions = new Map<string, number>();
  const unfinished: Unfinished[] = [];
  for (const stream of ids) {
    // SQLite answers at once, so nothing else would run until the last was read.
    await setImmediate();
    const snapshot = await store.snapshot(stream);
    if (!snapshot) continue;
    const events = await store.events(stream);
    if ('customer' in target && (ownerIn(events) ?? target.customer) !== target.customer) {
      spared.push(stream);
      continue;
    }
    revisions.set(stream, snapshot.revision);
    for await (const child of everyItem((cursor) => store.list({ parent: stream, cursor }))) ids.add(child.id);
    const { items: requests } = await store.requests.list({ stream, status: 'open' });
    // A write of unknown outcome is a person's business until they end the hand-off.
    const writes = unsettledWrites(events).filter(({ running }) => running || requests.length > 0);
    if (requests.length > 0 || writes.length > 0) unfinished.push({ stream, requests, writes });
  }
  return { spared, revisions, unfinished };
}

async function eraseStreams(store: Store, target: ErasureTarget, settings: ErasingSettings): Promise<Erasure> {
  const { defaultTeam = DEFAULT_TEAM, now = () => new Date() } = settings;
  for (let attempt = 1; ; attempt++) {
    const { unfinished, ...plan } = await survey(store, target);
    const notices = unfinished.flatMap((each) => noticeOf(each, defaultTeam, Number(now())) ?? []);
    try {
      return { streams: await store.erase(target, { ...plan, notices }), warnings: unfinished.map(describeUnfinished) };
    } catch (error) {
      if (!isHeddleError(error) || error.code !== 'conflict' || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Deletes the drafts that may quote what is being erased. One that does not say whom it was learned from may. */
async function eraseDrafts(store: Store, target: ErasureTarget): Promise<string[]> {
  const streams = new Set((await survey(store, target)).revisions.keys());
  const drafts = await deleteDrafts(
    store,
    ({ learnedFrom }) =>
      !learnedFrom ||
      ('customer' in target && learnedFrom.customers.includes(target.customer)) ||
      learnedFrom.places.some((place) => streams.has(place.replace(/#\d+$/, ''))),
  );
  if (drafts.length > 0) await store.scrub();
  return drafts.flatMap(({ id, file, status }) => {
    if (status === 'accepted') return `${file} was learned in part from what has been erased. Read its examples.`;
    return status === 'open' ? `Draft ${id} of ${file} was deleted, as it may quote what has been erased.` : [];
  });
}

/**
 * Erases a customer or a conversation: the streams, the drafts learned from them, their work folders and the cache of
 * models' replies. The streams go last, so that an erasure that is cut off can be done again.
 */
export async function erase(store: Store, target: ErasureTarget, settings: ErasingSettings): Promise<Erasure> {
  const { folder = '.', modelOptions } = settings;
  const drafts = await eraseDrafts(store, target);
  await clearCachedReplies(folder, modelOptions);
  const { streams, warnings } = await eraseStreams(store, target, settings);
  await removeWorkFolders(folder, streams);
  return { streams, warnings: [...warnings, ...drafts] };
}

/** Like `erase`, and also drops what a running process holds in memory, and passes the warnings to `warn`. */
export async function eraseIn(
  { store, project, vault, lookAhead, records }: Runtime,
  target: ErasureTarget,
): Promise<Erasure> {
  const erasure = await erase(store, target, project.config);
  for (const id of erasure.streams) {
    vault.forget(id);
    lookAhead.forget(id);
    records.forget(id);
  }
  for (const warning of erasure.warnings) project.settings.warn(warning);
  return erasure;
}
