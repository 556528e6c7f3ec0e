import { messageOf } from '../../errors.ts';
import { removeWorkFolders } from '../../files/work-folders.ts';
import { clearCachedReplies } from '../../models/cache.ts';
import type { Store } from '../../store/store.ts';
import { escalateRetention } from '../escalation.ts';
import type { Project } from '../project.ts';
import { deleteDrafts } from './drafts.ts';
import { unsettledWrites } from './log.ts';

const SWEEP_EVERY_MINUTES = 10;
/** After this many failures in a row, a person is told. */
const FAILURES_TO_ESCALATE = 6;
/** A clock that has leapt ahead is believed once it has stayed there for this many sweeps. */
const SWEEPS_TO_BELIEVE = 6;
/** At a start, a store that has been overdue for longer than this is likelier to have met a wrong clock. */
const MAX_LIKELY_PAUSE_MS = 366 * 24 * 3_600_000;

async function isUnderWay(store: Store, stream: string): Promise<boolean> {
  if ((await store.snapshot(stream))?.status === 'waiting-for-expert') return true;
  return unsettledWrites(await store.events(stream)).some(({ running }) => running);
}

async function deleteOlder(store: Store, { settings }: Project, before: number): Promise<void> {
  await removeWorkFolders(settings.folder, await store.prune(before, (stream) => isUnderWay(store, stream)));
  for (const { id, file, status } of await deleteDrafts(store, ({ proposal }) => proposal.createdAt < before))
    if (status === 'open') settings.warn(`Draft ${id} of ${file} was deleted, as it is older than \`retention\`.`);
}

/** Deletes what is older than the config's `retention`, now and from time to time. Returns how to stop. */
export function keepToRetention(store: Store, project: Project): () => Promise<void> {
  const { config, settings } = project;
  const { retention = Infinity, now, warn } = settings;
  if (retention === Infinity) return async () => {};
  /** For the last looks at the clock, how far it was ahead of one that cannot be set. */
  let leads: number[] = [];
  let failures = 0;
  const report = (error: unknown) => warn(`Old conversations were not deleted: ${messageOf(error)}`);
  const cutOff = () => performance.now() + Math.min(...leads, now() - performance.now()) - retention;

  /** What every process does for itself: it has its own clock, and its machine its own cache. */
  async function lookAround(): Promise<void> {
    const [time, steady] = [now(), performance.now()];
    const [newest] = leads.length === 0 ? (await store.list({ limit: 1 })).items : [];
    if (newest && time - newest.updatedAt > retention + MAX_LIKELY_PAUSE_MS) {
      leads = [newest.updatedAt - steady];
      const [today, last] = [time, newest.updatedAt].map((each) => new Date(each).toISOString().slice(0, 10));
      warn(
        `The clock says ${today}, and the store was last used on ${last}. In case it is wrong, \`retention\` waits an hour.`,
      );
    }
    leads = [...leads.slice(-SWEEPS_TO_BELIEVE), time - steady];
    // A store in memory is a test's or an experiment's, whose clock says nothing about the files.
    if (store.dialect !== 'memory') await clearCachedReplies(settings.folder, config.modelOptions, cutOff());
  }

  /** What one process does for all. */
  async function sweep(): Promise<void> {
    await looking;
    if (leads.length === 0) return;
    try {
      await deleteOlder(store, project, cutOff());
      failures = 0;
    } catch (error) {
      report(error);
      if (++failures >= FAILURES_TO_ESCALATE) await escalateRetention(store, settings, messageOf(error)).catch(report);
    }
  }

  let looking = lookAround().catch(report);
  const timer = setInterval(() => {
    looking = looking.then(lookAround).catch(report);
  }, SWEEP_EVERY_MINUTES * 60_000).unref();
  const first = sweep();
  const run = () => first.then(sweep);
  const stop = store.jobs.repeat({ name: 'retention', everyMinutes: SWEEP_EVERY_MINUTES, run, onError: report });
  return async () => {
    clearInterval(timer);
    await Promise.all([first, looking, stop()]);
  };
}
