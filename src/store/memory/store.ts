import type { LogEvent } from '../../conversation/log.ts';
import { memoryDigests } from '../digests/memory.ts';
import { noSuchStream, storeClosed } from '../faults.ts';
import { embeddedJobs } from '../jobs/embedded.ts';
import { MEMORY } from '../location.ts';
import { pageOf, readCursor, sizeOf } from '../paging.ts';
import { Signals } from '../signals.ts';
import { folded } from '../sql/columns.ts';
import { FILTERS } from '../sql/streams.ts';
import type { Page, Store, StreamFilter, StreamInfo } from '../store.ts';
import { type Access, copyOf, type Data, deliver, type Stream } from './data.ts';
import { recordsIn, requestsIn } from './documents.ts';
import { erase, idle, prune } from './removal.ts';
import { commit, due, hold, queued, renew } from './work.ts';

function eventsOf(stream: Stream | undefined, after = 0, limit = Infinity): LogEvent[] {
  const events = stream?.events ?? [];
  const from = events.findLastIndex(({ sequence }) => sequence <= after) + 1;
  return copyOf(events.slice(from, from + Math.max(0, limit)));
}

function list({ streams }: Data, filter: StreamFilter): Page<StreamInfo> {
  const [time = Infinity, position = Infinity] = filter.cursor
    ? readCursor(filter.cursor, ['time', 'position']).map(Number)
    : [];
  const search = filter.search && folded(filter.search);
  const rows = [...streams.values()].filter(({ snapshot, position: own }) => {
    const { id, customer = '', title = '', createdAt } = snapshot;
    if (createdAt > time || (createdAt === time && own >= position)) return false;
    return (
      FILTERS.every((key) => (filter[key] ?? snapshot[key]) === snapshot[key]) &&
      (!search || folded(`${id}\n${customer}\n${title}`).includes(search))
    );
  });
  rows.sort((a, b) => b.snapshot.createdAt - a.snapshot.createdAt || b.position - a.position);
  const infoOf = ({ snapshot: { revision, version, state, ...info } }: Stream) => copyOf(info);
  return pageOf(rows, sizeOf(filter), infoOf, (stream) => [stream.snapshot.createdAt, stream.position]);
}

function spend({ uses }: Data, { customer, tool, key, now, calls, ms }: Parameters<Store['spend']>[0]): boolean {
  const all = uses.get(customer) ?? [];
  if (all.some((use) => use.tool === tool && use.key === key)) return true;
  const kept = all.filter((use) => use.tool !== tool || use.at > now - ms);
  if (kept.filter((use) => use.tool === tool).length >= calls) return false;
  uses.set(customer, [...kept, { tool, key, at: now, until: now + ms }]);
  return true;
}

/** A store that lasts as long as it is open. It has no database, since tests and replays open thousands of them. */
export function openMemory(now: () => number): Store {
  let data: Data | undefined = {
    position: 0,
    streams: new Map(),
    requests: new Map(),
    records: new Map(),
    counts: new Map(),
    uses: new Map(),
  };
  const access: Access = async (work) => {
    if (!data) throw storeClosed(MEMORY);
    return work(data);
  };
  const signals = new Signals((ids) =>
    access(({ streams }) => ids.map((id) => streams.get(id)?.snapshot.revision ?? 0)),
  );
  const documents = { requests: requestsIn(access), records: recordsIn(access) };
  return {
    dialect: 'memory',
    ...documents,
    digests: memoryDigests(access),
    jobs: embeddedJobs(documents, (kinds, limit) => access((all) => due(all, kinds, now(), limit))),

    enqueue: (id, input, lease) =>
      access(({ streams }) => {
        const stream = streams.get(id);
        if (!stream) throw noSuchStream(id);
        const duplicate = !deliver(stream, input);
        const held = lease && hold(stream, lease);
        return held ? { duplicate, held } : { duplicate };
      }),
    hold: (id, lease) => access(({ streams }) => hold(streams.get(id), lease)),
    renew: (id, lease) => access(({ streams }) => renew(streams.get(id), lease)),
    commit: (change) =>
      access((all) => {
        const result = commit(all, change);
        if (result.status === 'saved') signals.tell(change.snapshot.id, change.snapshot.revision);
        return result;
      }),
    queued: (id) => access(({ streams }) => queued(streams.get(id))),

    snapshot: (id) => access(({ streams }) => streams.get(id)?.snapshot),
    reply: (id, key) =>
      access(({ streams }) => {
        const text = streams.get(id)?.replies.get(key);
        return text === undefined ? undefined : JSON.parse(text);
      }),
    events: (id, range) => access(({ streams }) => eventsOf(streams.get(id), range?.after, range?.limit)),
    list: (filter = {}) => access((all) => list(all, filter)),
    counts: (group) => access(({ counts }) => Object.fromEntries(counts.get(group) ?? [])),
    watch: (id, listener) => signals.watch(id, listener),

    spend: (use) => access((all) => spend(all, use)),
    naming: (customer) =>
      access(({ streams }) => [...streams].flatMap(([id, { customers }]) => (customers.has(customer) ? id : []))),
    erase: (target, plan) =>
      access((all) => {
        const ids = erase(all, target, plan);
        for (const id of ids) signals.tell(id, 0);
        return ids;
      }),
    async prune(before, spares) {
      const candidates = new Set<string>();
      for (const id of await access((all) => idle(all, before))) if (!(await spares?.(id))) candidates.add(id);
      return access((all) => prune(all, candidates, before));
    },
    checkWrites: () => access(() => {}),
    scrub: async () => {},
    async close() {
      signals.close();
      data = undefined;
    },
  };
}
