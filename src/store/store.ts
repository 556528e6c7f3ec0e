import type { LogEvent } from '../conversation/log.ts';
import type { ExpertRequest, InboxItem, RequestStatus } from '../conversation/request.ts';
import type { Json } from '../json.ts';
import type { Jobs } from './jobs/jobs.ts';

/** What lists show of a stream: a conversation, a team chat or a recorded run. Times are epoch milliseconds. */
export interface StreamInfo {
  readonly id: string;
  readonly kind: string;
  readonly parent?: string;
  /** The verified customer, or else the latest claim. */
  readonly customer?: string;
  readonly status: string;
  /** The latest workflow. */
  readonly workflow?: string;
  /** The first words, for lists. */
  readonly title?: string;
  /** The sequence number of the last event; 0 when there is none. */
  readonly sequence: number;
  readonly createdAt: number;
  readonly updatedAt: number;
}

/** A stream with the state that it resumes from. */
export interface Snapshot extends StreamInfo {
  /** Rises by one with each commit, events or none. */
  readonly revision: number;
  /** The version of the state's format. */
  readonly version: number;
  readonly state: unknown;
}

/** Input that is saved and not yet handled. */
export interface QueuedInput {
  /** Rises in order of arrival. */
  readonly id: number;
  readonly body: unknown;
  /** The stream's sequence number when it arrived: all that its sender can have seen. */
  readonly seen: number;
}

/** Input to save. One whose `key` the stream has had before, handled or not, is dropped. */
export interface NewInput {
  readonly key?: string;
  readonly body: unknown;
}

/**
 * A worker's hold on a stream, which lasts `ms` by the store's own clock unless renewed. A lease is free when it has run
 * out, when it is this owner's, or when the store can tell that its process is dead.
 */
export interface Lease {
  readonly owner: string;
  readonly ms: number;
}

/** A stream that a worker now holds, with its unread input. */
export interface Held {
  readonly snapshot: Snapshot;
  readonly inputs: readonly QueuedInput[];
}

/** Everything that changes together. */
export interface Commit {
  /** The new snapshot. It is stored only if `revision` is one more than the stored one; revision 1 creates the stream. */
  readonly snapshot: Snapshot;
  readonly events: readonly LogEvent[];
  /** The ids of the queued inputs now handled. They are deleted. */
  readonly consumed?: readonly number[];
  /** Refuse with `unread` if any other input is queued. */
  readonly unlessUnread?: boolean;
  /** When the stream next needs a worker though no input comes, by the runtime's clock. */
  readonly wakeAt?: number;
  /** Keeps or takes the lease. Without it the lease is given up. */
  readonly lease?: Lease;
  /** The replies to keyed inputs. */
  readonly replies?: readonly { readonly key: string; readonly reply: unknown }[];
  readonly opened?: readonly ExpertRequest[];
  /** More to tell of requests that are open. One that is no longer open stays as it is. */
  readonly revised?: readonly Pick<ExpertRequest, 'id' | 'summary' | 'context'>[];
  /** Requests to end. One that is no longer open stays as it is. */
  readonly ended?: readonly { readonly id: string; readonly status: RequestStatus }[];
  /** Input for other streams. It is dropped when that stream is gone. */
  readonly sends?: readonly (NewInput & { readonly stream: string })[];
  /** Records to write, which then belong to the stream. */
  readonly records?: readonly { readonly collection: string; readonly key: string; readonly value: unknown }[];
  /** Counters to add 1 to: how many tasks reached or ended at each step. */
  readonly counts?: readonly { readonly group: string; readonly key: string }[];
}

/** `more` says that input is still queued. */
export type CommitResult =
  { readonly status: 'saved'; readonly more: boolean } | { readonly status: 'stale' | 'unread' };

/** A page of a list. Pass `next` as `cursor` for the page after. */
export interface Page<T> {
  readonly items: readonly T[];
  readonly next?: string;
}

export interface Paging {
  readonly limit?: number;
  readonly cursor?: string;
}

export interface StreamFilter extends Paging {
  readonly kind?: string;
  readonly parent?: string;
  readonly customer?: string;
  readonly status?: string;
  readonly workflow?: string;
  /** Plain text to find in the id, the customer or the title, in any letter case. */
  readonly search?: string;
}

export interface RequestFilter extends Paging {
  readonly teams?: readonly string[];
  readonly status?: RequestStatus;
  readonly stream?: string;
}

/** Questions to people. */
export interface RequestStore {
  get(id: string): Promise<InboxItem | undefined>;
  /** Oldest first. */
  list(filter?: RequestFilter): Promise<Page<InboxItem>>;
  /** Takes an open request that nobody else holds, or with `release` gives it up. False when that is not possible. */
  claim(id: string, by: string, release?: boolean): Promise<boolean>;
  /** Ends a request that is open and before its deadline, and queues `input` for its stream, as one change. */
  settle(
    id: string,
    outcome: {
      readonly status: 'answered' | 'declined';
      readonly answer: Json;
      readonly by: string;
      readonly at: number;
    },
    input: NewInput,
  ): Promise<boolean>;
}

/** A small document in a named collection. */
export interface StoredRecord {
  readonly key: string;
  readonly value: unknown;
  readonly revision: number;
}

/** Small documents: pinned workflows, keys, sealed secrets, deliveries, proposals. */
export interface RecordStore {
  get(collection: string, key: string): Promise<StoredRecord | undefined>;
  /** In order of key. */
  list(collection: string, paging?: Paging): Promise<Page<StoredRecord>>;
  /**
   * With `revision`, writes only over that revision (0: only when absent), and says whether it did. A record that
   * belongs to a `stream` is deleted with it.
   */
  put(
    collection: string,
    key: string,
    value: unknown,
    options?: { readonly revision?: number; readonly stream?: string },
  ): Promise<boolean>;
  delete(collection: string, key: string): Promise<boolean>;
}

/** One thing that happened in a stream. Facts of one kind, day and label are added up. */
export interface Fact {
  readonly kind: string;
  /** As `2027-03-01`. */
  readonly day: string;
  /** Short, and with no control characters. */
  readonly label: string;
  readonly value: number;
  readonly note: string;
}

/** What is counted and searched of a stream, as of the event `sequence`. */
export interface Digest extends Pick<StreamInfo, 'id' | 'sequence' | 'createdAt'> {
  readonly facts: readonly Fact[];
  readonly text: string;
}

/** Days, both included. */
export interface Days {
  readonly from: string;
  readonly to: string;
}

/** The facts of one kind, perhaps only of one label or of some days. */
export interface FactFilter extends Partial<Days> {
  readonly kind: string;
  readonly label?: string;
}

/** The facts of one kind that share a label or a day, which is the `key`. */
export interface Total {
  readonly kind: string;
  readonly key: string;
  readonly count: number;
  readonly sum: number;
}

export interface DigestFilter extends Paging, Pick<StreamFilter, 'customer' | 'status'> {
  /** Each of its words must be in the stream's text. The last may be only the beginning of one. */
  readonly search?: string;
  readonly facts?: readonly FactFilter[];
}

/** Figures and a full-text index, made from the logs apart from turns. A digest is deleted with its stream. */
export interface DigestStore {
  /** Streams with events that are not in their digest, newest first. */
  stale(kind: string, paging?: Paging): Promise<Page<StreamInfo>>;
  /** Replaces digests. One is dropped if its stream is gone or busy, or has a later digest. */
  save(digests: readonly Digest[]): Promise<void>;
  /** Makes every digest stale. */
  expire(): Promise<void>;
  /** The largest count first. */
  totals(kinds: readonly string[], days: Days, by: 'label' | 'day', limit?: number): Promise<readonly Total[]>;
  /** The notes of some facts, from the newest streams. */
  notes(filter: FactFilter, limit: number): Promise<readonly { readonly stream: string; readonly note: string }[]>;
  /** Streams by their digests, newest first. */
  find(filter: DigestFilter): Promise<Page<StreamInfo>>;
}

/** What to erase: one stream, or every stream whose `customer` was ever this one. Their descendants go too. */
export type ErasureTarget = { readonly customer: string } | { readonly stream: string };

/** What a caller that has read the streams adds to an erasure. */
export interface ErasurePlan {
  /** Streams that named the customer and are another's. They stay, and no longer count as having named them. */
  readonly spared?: readonly string[];
  /** The revision at which each stream was read. If any to be erased has another, or none, it rejects with `conflict`. */
  readonly revisions?: ReadonlyMap<string, number>;
  /** New streams, which are created in the same transaction. */
  readonly notices?: readonly Commit[];
}

/** The log, the snapshots and the queued input. Every method is one transaction. */
export interface Store {
  readonly dialect: 'memory' | 'sqlite' | 'postgres';
  readonly requests: RequestStore;
  readonly records: RecordStore;
  readonly digests: DigestStore;
  readonly jobs: Jobs;

  /** Saves input, and with `lease` also does `hold`. Rejects with `not-found` when there is no such stream. */
  enqueue(
    stream: string,
    input: NewInput,
    lease?: Lease,
  ): Promise<{ readonly duplicate: boolean; readonly held?: Held }>;
  /** Takes the lease if it is free. `undefined` when it is not, or the stream is gone. */
  hold(stream: string, lease: Lease): Promise<Held | undefined>;
  /** Extends this owner's lease; with `ms` 0, gives it up while leaving the stream due. False if it was lost. */
  renew(stream: string, lease: Lease): Promise<boolean>;
  commit(commit: Commit): Promise<CommitResult>;
  /** The stream's unread input, oldest first. */
  queued(stream: string): Promise<readonly QueuedInput[]>;

  snapshot(stream: string): Promise<Snapshot | undefined>;
  /** The reply saved for a keyed input. */
  reply(stream: string, key: string): Promise<unknown>;
  events(stream: string, range?: { readonly after?: number; readonly limit?: number }): Promise<readonly LogEvent[]>;
  /** Newest first. */
  list(filter?: StreamFilter): Promise<Page<StreamInfo>>;
  counts(group: string): Promise<Readonly<Record<string, number>>>;
  /** Calls `listener` after each commit to the stream by any process, and now and then needlessly. Returns how to stop. */
  watch(stream: string, listener: () => void): () => void;

  /**
   * Counts one call of a tool for a customer, unless `calls` were already counted within `ms` before `now`. Counting
   * the same `key` again is free.
   */
  spend(use: {
    readonly tool: string;
    readonly customer: string;
    readonly key: string;
    readonly now: number;
    readonly calls: number;
    readonly ms: number;
  }): Promise<boolean>;

  /** The streams whose `customer` was ever this one. */
  naming(customer: string): Promise<readonly string[]>;
  /** Deletes streams with all that belongs to them, and returns their ids. */
  erase(target: ErasureTarget, plan?: ErasurePlan): Promise<readonly string[]>;
  /**
   * Deletes streams last changed before this time that have no open request, unread input or lease, and that `spares`
   * does not ask to keep. Returns their ids.
   */
  prune(before: number, spares?: (stream: string) => Promise<boolean>): Promise<readonly string[]>;
  /** Removes from the files what has been deleted, where the database allows it. `erase` does so by itself. */
  scrub(): Promise<void>;
  /** Rejects if a small write fails now, or if the last one to a stream failed for the database's sake a moment ago. */
  checkWrites(): Promise<void>;
  close(): Promise<void>;
}
