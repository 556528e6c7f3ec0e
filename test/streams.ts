import { onTestFinished } from 'vitest';
import { openStore } from '../src/store/open.ts';
import { firstSnapshot } from './snapshots.ts';

/** Opens a store, and closes it when the test ends. */
export async function opened(location) {
  const store = await openStore(await location);
  onTestFinished(() => store.close());
  return store;
}

/** A lease that outlasts any test. */
export const leaseOf = (owner, ms = 600_000) => ({ owner, ms });

/** Creates a stream and gives its snapshot. */
export async function create(store, id, fields = {}, change = {}) {
  const snapshot = firstSnapshot(id, fields);
  const { status } = await store.commit({ snapshot, events: [], ...change });
  if (status !== 'saved') throw new Error(`Creating ${id} was ${status}.`);
  return snapshot;
}

/** The commit that follows a snapshot, with one event for each item of `said`. */
export function after(snapshot, { said = [], fields = {}, ...change } = {}) {
  const events = said.map((data, index) => ({
    stream: snapshot.id,
    sequence: snapshot.sequence + index + 1,
    time: '2026-01-01T00:00:00.000Z',
    from: 'customer',
    type: 'message',
    version: 1,
    data,
  }));
  const next = { ...snapshot, revision: snapshot.revision + 1, sequence: snapshot.sequence + events.length, ...fields };
  return { snapshot: next, events, ...change };
}

/** A question to a team. */
export function requestOf(id, fields = {}) {
  return {
    id,
    kind: 'question',
    team: 'billing',
    question: 'Refund?',
    type: 'yes/no',
    summary: '',
    context: {},
    ...fields,
  };
}

/** Every item of a list, read page by page. */
export async function allPages(list) {
  const items = [];
  let cursor;
  do {
    const page = await list(cursor);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}
