import { HeddleError } from '../../errors.ts';
import { CONVERSATION } from '../../runtime/snapshots.ts';
import { everyItem } from '../../store/paging.ts';
import type { Store, StreamFilter, StreamInfo } from '../../store/store.ts';

const PAGE_SIZE = 500;

/** The stored conversations that pass a filter, newest first. */
export async function* conversationsIn(store: Store, filter: StreamFilter): AsyncGenerator<StreamInfo> {
  yield* everyItem((cursor) => store.list({ ...filter, kind: CONVERSATION, limit: PAGE_SIZE, cursor }));
}

/** What lists show of one conversation. */
export async function conversationIn(store: Store, id: string): Promise<StreamInfo> {
  const snapshot = await store.snapshot(id);
  if (snapshot?.kind !== CONVERSATION) {
    throw new HeddleError(
      `There is no conversation ${id}. \`heddle conversations list\` shows their ids.`,
      'not-found',
    );
  }
  const { state: _state, revision: _revision, version: _version, ...info } = snapshot;
  return info;
}

/** A conversation as commands print it for programs, with ISO 8601 times. */
export function summaryOf({ id, customer, status, workflow, title, createdAt, updatedAt }: StreamInfo) {
  const [created, updated] = [createdAt, updatedAt].map((time) => new Date(time).toISOString());
  return {
    id,
    customer: customer ?? null,
    status,
    workflow: workflow ?? null,
    title: title ?? null,
    createdAt: created,
    updatedAt: updated,
  };
}
