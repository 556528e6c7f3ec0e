import { pageOf, readCursor, sizeOf } from '../paging.ts';
import { jsonOf, keyOf } from '../sql/columns.ts';
import type { RecordStore, RequestStore } from '../store.ts';
import { type Access, copyOf, deliver, within } from './data.ts';

/** The inbox of a store in memory. */
export function requestsIn(access: Access): RequestStore {
  return {
    get: (id) => access(({ requests }) => copyOf(requests.get(id)?.item) ?? undefined),
    list: (filter = {}) =>
      access(({ requests }) => {
        const { teams, status, stream, cursor } = filter;
        const [after = 0] = cursor ? readCursor(cursor, ['position']) : [];
        const rows = [...requests.values()].filter(
          ({ position, item }) =>
            position > Number(after) &&
            (teams?.includes(item.team) ?? true) &&
            (status ?? item.status) === item.status &&
            (stream ?? item.conversationId) === item.conversationId,
        );
        return pageOf(
          rows,
          sizeOf(filter),
          ({ item }) => copyOf(item),
          ({ position }) => [position],
        );
      }),
    claim: (id, by, release = false) =>
      access(({ requests }) => {
        const request = requests.get(id);
        if (request?.item.status !== 'open' || (request.item.claimedBy ?? by) !== by) return false;
        request.item = { ...request.item, claimedBy: release ? undefined : by };
        return true;
      }),
    settle: (id, { status, answer, by, at }, input) =>
      access(({ requests, streams }) => {
        const request = requests.get(id);
        const stream = request && streams.get(request.item.conversationId);
        if (!stream || request.item.status !== 'open' || Date.parse(request.item.deadline ?? '') <= at) return false;
        deliver(stream, input);
        request.item = { ...request.item, status, answer: copyOf(answer), answeredBy: by };
        return true;
      }),
  };
}

/** The small documents of a store in memory. */
export function recordsIn(access: Access): RecordStore {
  const recordOf = (key: string, { value, revision }: { readonly value: string; readonly revision: number }) => ({
    key,
    value: JSON.parse(value),
    revision,
  });
  return {
    get: (collection, key) =>
      access(({ records }) => {
        const record = records.get(collection)?.get(key);
        return record && recordOf(key, record);
      }),
    list: (collection, paging = {}) =>
      access(({ records }) => {
        const [after] = paging.cursor ? readCursor(paging.cursor, ['key']) : [];
        const rows = [...(records.get(collection) ?? [])]
          .map(([key, record]) => ({ key, record, order: keyOf(key) }))
          .filter(({ order }) => after === undefined || order > String(after))
          .sort((a, b) => (a.order < b.order ? -1 : 1));
        return pageOf(
          rows,
          sizeOf(paging),
          ({ key, record }) => recordOf(key, record),
          ({ order }) => [order],
        );
      }),
    put: (collection, key, value, { revision, stream } = {}) =>
      access((data) => {
        const records = within(data.records, collection);
        const before = records.get(key);
        const current = before?.revision ?? 0;
        if ((revision ?? current) !== current) return false;
        records.set(key, { value: jsonOf(value), revision: current + 1, stream: stream ?? before?.stream });
        return true;
      }),
    delete: (collection, key) => access(({ records }) => records.get(collection)?.delete(key) ?? false),
  };
}
