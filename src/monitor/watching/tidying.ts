import { ALERT } from '../../runtime/notices.ts';
import { everyItem } from '../../store/paging.ts';
import type { Store, StreamFilter } from '../../store/store.ts';
import { appendEntries, RECORDING } from '../journal.ts';
import { IN_PROGRESS } from '../runs.ts';
import { withdrawAlert } from './alerts.ts';

/** A run that was given no name has nobody to end it, so it is over when it has been quiet for this long. */
export const QUIET_MS = 300_000;

/** What the ids of such runs start with: the proxy's, and a monitor's own. */
export const UNNAMED = { proxy: 'proxy-', monitor: 'run-unnamed-' } as const;
const UNNAMED_ID = new RegExp(`^(?:${UNNAMED.proxy}[\\da-f]{12}|${UNNAMED.monitor}[\\da-f-]{36})$`);

/** Ends the unnamed runs that have gone quiet, and withdraws the alerts of runs that are over. */
export async function tidyRuns(store: Store, now = Date.now()): Promise<void> {
  const each = (filter: StreamFilter) => everyItem((cursor) => store.list({ ...filter, limit: 500, cursor }));
  for await (const { id, updatedAt } of each({ kind: RECORDING, status: 'running' })) {
    if (UNNAMED_ID.test(id) && now - updatedAt > QUIET_MS)
      await appendEntries(store, id, [{ type: 'run', status: 'done' }]);
  }
  for await (const { parent } of each({ kind: ALERT, status: 'open' })) {
    if (parent !== undefined && !IN_PROGRESS.includes((await store.snapshot(parent))?.status ?? ''))
      await withdrawAlert(store, parent);
  }
}
