import { type Access, copyOf, type Data, type Stream } from '../memory/data.ts';
import { pageOf, readCursor, sizeOf } from '../paging.ts';
import type { DigestFilter, DigestStore, Fact, FactFilter, Paging, Total } from '../store.ts';
import { searchWords } from './words.ts';

const newestFirst = ({ streams }: Data) => [...streams.values()].sort((a, b) => b.position - a.position);

function pageFrom(streams: readonly Stream[], paging: Paging) {
  const [before = Infinity] = paging.cursor ? readCursor(paging.cursor, ['position']).map(Number) : [];
  return pageOf(
    streams.filter(({ position }) => position < before),
    sizeOf(paging),
    ({ snapshot: { revision, version, state, ...info } }) => copyOf(info),
    ({ position }) => [position],
  );
}

function factsIn({ digest }: Stream, { kind, label, from = '', to = '9999' }: FactFilter): Fact[] {
  return (digest?.facts ?? []).filter(
    (fact) => fact.kind === kind && fact.label === (label ?? fact.label) && fact.day >= from && fact.day <= to,
  );
}

function fits(stream: Stream, { search, customer, status, facts = [] }: DigestFilter): boolean {
  const { snapshot, digest } = stream;
  const wanted = searchWords(search ?? '');
  return (
    (search === undefined || wanted.length > 0) &&
    wanted.every((each) =>
      digest?.words.some((word) => (each === wanted.at(-1) ? word.startsWith(each) : word === each)),
    ) &&
    (customer ?? snapshot.customer) === snapshot.customer &&
    (status ?? snapshot.status) === snapshot.status &&
    facts.every((filter) => factsIn(stream, filter).length > 0)
  );
}

const isStale = ({ snapshot, digest }: Stream) => (digest?.sequence ?? 0) < snapshot.sequence;

/** Digests in a store in memory, where each is part of its stream. */
export function memoryDigests(access: Access): DigestStore {
  return {
    stale: (kind, paging = {}) =>
      access((data) =>
        pageFrom(
          newestFirst(data).filter((each) => each.snapshot.kind === kind && isStale(each)),
          paging,
        ),
      ),
    save: (digests) =>
      access(({ streams }) => {
        for (const { id, sequence, createdAt, facts, text } of digests) {
          const stream = streams.get(id);
          if (stream?.snapshot.createdAt === createdAt && (stream.digest?.sequence ?? 0) < sequence)
            stream.digest = { sequence, facts, words: searchWords(text) };
        }
      }),
    expire: () =>
      access(({ streams }) => {
        for (const stream of streams.values()) stream.digest &&= { ...stream.digest, sequence: 0 };
      }),
    totals: (kinds, days, by, limit) =>
      access(({ streams }) => {
        const totals = new Map<string, Total>();
        const facts = [...streams.values()].flatMap((each) =>
          kinds.flatMap((kind) => factsIn(each, { kind, ...days })),
        );
        for (const { kind, value, [by]: key } of facts) {
          const { count = 0, sum = 0 } = totals.get(`${kind} ${key}`) ?? {};
          totals.set(`${kind} ${key}`, { kind, key, count: count + 1, sum: sum + value });
        }
        const ranked = [...totals].sort(([a, first], [b, second]) => second.count - first.count || (a < b ? -1 : 1));
        return ranked.slice(0, limit).map(([, total]) => total);
      }),
    notes: (filter, limit) =>
      access((data) =>
        newestFirst(data)
          .flatMap((each) => factsIn(each, filter).map(({ note }) => ({ stream: each.snapshot.id, note })))
          .slice(0, limit),
      ),
    find: (filter) =>
      access((data) =>
        pageFrom(
          newestFirst(data).filter((each) => fits(each, filter)),
          filter,
        ),
      ),
  };
}
