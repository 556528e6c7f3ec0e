import { onTestFinished } from 'vitest';
import { newOwner } from '../src/store/lease.ts';
import { openStore } from '../src/store/open.ts';
import { firstSnapshot } from './snapshots.ts';

/** Opens a store, and closes it when the test ends. */
export async function opened(location, now?) {
  const store = await openStore(await location, now);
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

/** Takes a store's due conversations until the test ends, and consumes their input. `before` runs first, and may fail. */
export function work(store, { before = (_stream) => {}, ...overrides } = {}) {
  const [woken, handled, errors, escalated, lease] = [[], [], [], [], leaseOf(newOwner())];
  const stop = store.jobs.runStreams({
    kinds: () => ['conversation'],
    onError: (error) => errors.push(error.message),
    escalate: async (...told) => void escalated.push(told),
    async run(stream) {
      await before(stream);
      const held = await store.hold(stream, lease);
      if (!held) return;
      await store.commit(after(held.snapshot, { consumed: held.inputs.map((input) => input.id) }));
      woken.push(stream);
      handled.push(...held.inputs.map((input) => input.body));
    },
    ...overrides,
  });
  onTestFinished(stop);
  return { woken, handled, errors, escalated, stop };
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
