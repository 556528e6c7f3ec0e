import type { Store } from '../store.ts';
import type { Data, Stream } from './data.ts';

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
export function erase(data: Data, target: Parameters<Store['erase']>[0]): string[] {
  const named = ({ customers, snapshot }: Stream) =>
    'customer' in target ? customers.has(target.customer) : snapshot.id === target.stream;
  const doomed = [...data.streams.values()].filter((stream) => lineOf(data, stream).some(named));
  const ids = new Set(doomed.map(({ snapshot }) => snapshot.id));
  remove(data, ids);
  const remaining = new Set([...data.streams.values()].flatMap(({ customers }) => [...customers]));
  for (const customer of [
    ...('customer' in target ? [target.customer] : []),
    ...doomed.flatMap(({ customers }) => [...customers]),
  ]) {
    if (!remaining.has(customer)) data.uses.delete(customer);
  }
  return [...ids];
}

/** See `Store.prune`. */
export function prune(data: Data, before: number): number {
  const asking = new Set(
    [...data.requests.values()].flatMap(({ item }) => (item.status === 'open' ? [item.conversationId] : [])),
  );
  const old = new Set<string>();
  for (const [id, stream] of data.streams) {
    if (stream.snapshot.updatedAt < before && stream.inputs.length === 0 && !stream.lease && !asking.has(id))
      old.add(id);
    // A stream that outlives its ancestors must still be found when their customer is erased.
    else
      for (const { customers } of lineOf(data, stream))
        for (const customer of customers) stream.customers.add(customer);
  }
  remove(data, old);
  for (const [customer, uses] of data.uses) if (uses.every(({ until }) => until < before)) data.uses.delete(customer);
  return old.size;
}
