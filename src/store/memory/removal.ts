import { changedMeanwhile } from '../sql/erase.ts';
import type { ErasurePlan, ErasureTarget } from '../store.ts';
import type { Data, Stream } from './data.ts';
import { commit } from './work.ts';

function remove(data: Data, ids: ReadonlySet<string>): void {
  for (const id of ids) data.streams.delete(id);
  for (const [id, { item }] of data.requests) if (ids.has(item.conversationId)) data.requests.delete(id);
  for (const records of data.records.values()) {
    for (const [key, { stream }] of records) if (stream !== undefined && ids.has(stream)) records.delete(key);
  }
}

/** A stream and its ancestors. */
function lineOf({ streams }: Data, stream: Stream): Stream[] {
  const line = new Set([stream]);
  for (const { snapshot } of line) {
    const parent = snapshot.parent === undefined ? undefined : streams.get(snapshot.parent);
    if (parent) line.add(parent);
  }
  return [...line];
}

/** See `Store.erase`. Limit counters go with the customer, or with the last stream that named them. */
export function erase(
  data: Data,
  target: ErasureTarget,
  { spared, revisions, notices = [] }: ErasurePlan = {},
): string[] {
  const named = ({ customers, snapshot: { id } }: Stream) =>
    'customer' in target ? customers.has(target.customer) && !spared?.includes(id) : id === target.stream;
  const doomed = [...data.streams.values()].filter((stream) => lineOf(data, stream).some(named));
  if (revisions && doomed.some(({ snapshot }) => revisions.get(snapshot.id) !== snapshot.revision))
    throw changedMeanwhile();
  const ids = new Set(doomed.map(({ snapshot }) => snapshot.id));
  remove(data, ids);
  if ('customer' in target) for (const { customers } of data.streams.values()) customers.delete(target.customer);
  const remaining = new Set([...data.streams.values()].flatMap(({ customers }) => [...customers]));
  for (const customer of 'customer' in target ? [target.customer] : doomed.flatMap(({ customers }) => [...customers]))
    if (!remaining.has(customer)) data.uses.delete(customer);
  for (const notice of notices) commit(data, notice);
  return [...ids];
}

/** The streams last changed before this time that have no open request, unread input or lease. */
export function idle(data: Data, before: number): string[] {
  const asking = new Set(
    [...data.requests.values()].flatMap(({ item }) => (item.status === 'open' ? [item.conversationId] : [])),
  );
  return [...data.streams].flatMap(([id, { snapshot, inputs, lease }]) =>
    snapshot.updatedAt < before && inputs.length === 0 && !lease && !asking.has(id) ? id : [],
  );
}

/** Deletes those of these streams that are still idle. */
export function prune(data: Data, candidates: ReadonlySet<string>, before: number): string[] {
  const old = new Set(idle(data, before).filter((id) => candidates.has(id)));
  // A stream that outlives its ancestors must still be found when their last customer is erased.
  for (const stream of data.streams.values()) {
    for (const { snapshot, customers } of lineOf(data, stream).filter(({ snapshot }) => old.has(snapshot.id)))
      for (const customer of snapshot.customer === undefined ? customers : [snapshot.customer])
        stream.customers.add(customer);
  }
  remove(data, old);
  for (const [customer, uses] of data.uses) if (uses.every(({ until }) => until < before)) data.uses.delete(customer);
  return [...old];
}
