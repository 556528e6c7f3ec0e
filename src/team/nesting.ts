import { createHash } from 'node:crypto';
import type { Runtime } from '../runtime/runtime.ts';
import { awaitedCall, CONVERSATION } from '../runtime/snapshots.ts';
import { everyItem } from '../store/paging.ts';
import type { Snapshot, StreamFilter } from '../store/store.ts';
import { chatStateOf } from './machine.ts';
import { TEAM } from './state.ts';

/** The id of the one chat that belongs to a key. */
export function chatIdFor(key: string): string {
  return `t${createHash('sha256').update(key).digest('hex').slice(0, 20)}`;
}

function waitsFor(parent: Snapshot, key: string): boolean {
  if (parent.kind !== CONVERSATION) {
    const { wait } = chatStateOf(parent);
    return wait?.kind === 'call' && wait.key === key;
  }
  return awaitedCall(parent, key) !== undefined;
}

/** Cancels the nested chats, among those that fit the filter, for which nobody waits any more. */
export async function cancelAbandoned(runtime: Runtime, filter: StreamFilter): Promise<void> {
  const { store, driver } = runtime;
  for await (const { id, parent, status } of everyItem((cursor) => store.list({ ...filter, kind: TEAM, cursor }))) {
    if (parent === undefined || status === 'done' || status === 'failed') continue;
    const child = await store.snapshot(id);
    const key = child && chatStateOf(child).callKey;
    // A parent with unread input may be making this very call, and has then not saved that yet.
    if (key === undefined || (await store.queued(parent)).length > 0) continue;
    const caller = await store.snapshot(parent);
    if (!caller || waitsFor(caller, key)) continue;
    await store.enqueue(id, { key: 'abandoned', body: { type: 'cancel' } });
    driver.nudge(id);
  }
}
