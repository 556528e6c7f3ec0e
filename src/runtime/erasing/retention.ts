import { messageOf } from '../../errors.ts';
import { removeWorkFolders } from '../../files/work-folders.ts';
import { clearCachedReplies } from '../../models/cache.ts';
import type { Store } from '../../store/store.ts';
import type { Project } from '../project.ts';
import { deleteDrafts } from './drafts.ts';
import { unsettledWrites } from './log.ts';

const SWEEP_EVERY_MS = 10 * 60_000;
/** A clock that has leapt ahead is believed once it has stayed there for this many sweeps. */
const SWEEPS_TO_BELIEVE = 6;
/** At a start, a store that has been overdue for longer than this is likelier to have met a wrong clock. */
const MAX_LIKELY_PAUSE_MS = 366 * 24 * 3_600_000;

async function isUnderWay(store: Store, stream: string): Promise<boolean> {
  if ((await store.snapshot(stream))?.status === 'waiting-for-expert') return true;
  return unsettledWrites(await store.events(stream)).some(({ running }) => running);
}

async function deleteOlder(store: Store, { config, settings }: Project, before: number): Promise<void> {
  await removeWorkFolders(settings.folder, await store.prune(before, (stream) => isUnderWay(store, stream)));
  for (const { id, file, status } of await deleteDrafts(store, ({ proposal }) => proposal.createdAt < before))
    if (status === 'open') settings.warn(`Draft ${id} of ${file} was deleted, as it is older than \`retention\`.`);
  // A store in memory is a test's or an experiment's, whose clock says nothing about the files.
  if (store.dialect !== 'memory') await clearCachedReplies(settings.folder, config.modelOptions, before);
}

/** Deletes what is older than the config's `retention`, now and from time to time. Returns how to stop. */
export function keepToRetention(store: Store, project: Project): () => Promise<void> {
  const { retention, now, warn } = project.settings;
  if (retention === undefined) return async () => {};
  /** For the last sweeps, how far the clock was ahead of one that cannot be set. */
  let leads: number[] = [];

  async function sweep(keep: number): Promise<void> {
    const [time, steady] = [now(), performance.now()];
    const [newest] = leads.length === 0 ? (await store.list({ limit: 1 })).items : [];
    if (newest && time - newest.updatedAt > keep + MAX_LIKELY_PAUSE_MS) {
      leads = [newest.updatedAt - steady];
      const [today, last] = [time, newest.updatedAt].map((each) => new Date(each).toISOString().slice(0, 10));
      warn(
        `The clock says ${today}, and the store was last used on ${last}. In case it is wrong, \`retention\` waits an hour.`,
      );
    }
    leads = [...leads.slice(-SWEEPS_TO_BELIEVE), time - steady];
    await deleteOlder(store, project, steady + Math.min(...leads) - keep);
  }

  const attempt = () =>
    sweep(retention).catch((error) => warn(`Old conversations were not deleted: ${messageOf(error)}`));
  let sweeping = attempt();
  const timer = setInterval(() => {
    sweeping = sweeping.then(attempt);
  }, SWEEP_EVERY_MS).unref();
  return async () => {
    clearInterval(timer);
    await sweeping;
  };
}
