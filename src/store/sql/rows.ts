import { HeddleError } from '../../errors.ts';
import type { Snapshot, StreamInfo } from '../store.ts';
import { jsonOf } from './columns.ts';
import type { Cell, Sql, Work } from './database.ts';

/** Queued input as it is stored: the key as its column holds it, and the body as JSON. */
export type StoredInput = readonly [id: number, seen: number, key: string | null, body: string];

/** A stream as it was at one moment. */
export interface Row {
  readonly key: string;
  /** A random number, drawn anew at each change. While it is the same, so is the stream. */
  readonly stamp: number;
  readonly revision: number;
  readonly sequence: number;
  readonly updatedAt: number;
  readonly listing: string;
  readonly inputs: readonly StoredInput[];
  /** How many inputs it has ever had. */
  readonly received: number;
  readonly wakeAt: number | null;
  readonly owner: string | null;
  /** By `performance.now()`, as is `jobStarts`. */
  readonly leaseEnds: number;
  /** On PostgreSQL, the one job that answers for the stream. Any other job for it has been replaced. */
  readonly job: string | null;
  readonly jobStarts: number;
  /** Absent if it was not asked for. */
  readonly snapshot?: Snapshot;
}

/** What a commit adds to an edit, with every value as its column holds it. */
export interface Contents {
  readonly version: number;
  readonly state: string;
  readonly events?: readonly [lastSequence: number, events: string];
  /** Only when it has changed: most commits leave these columns alone, and so spare their six indexes. */
  readonly listing?: readonly [
    kind: string,
    parent: string | null,
    customer: string | null,
    status: string,
    workflow: string | null,
    createdAt: number,
    search: string,
    listing: string,
  ];
  readonly consumed: readonly number[];
  /** A key with no reply yet is kept too, so that its input is never taken again. */
  readonly replies: ReadonlyMap<string, string | null>;
  readonly records: readonly (readonly [collection: string, key: string, name: string, value: string])[];
  readonly counts: readonly (readonly [family: string, key: string, name: string])[];
}

/**
 * A change to one stream, which is saved only if the stream still has the stamp that it was made from, and has not
 * handled input with the key of the first that is added.
 */
export interface Edit {
  /** Absent for a new stream. */
  readonly expected: number | undefined;
  readonly row: Row;
  /** How long the lease lasts from now, if that changes. */
  readonly leaseMs?: number;
  readonly added: readonly StoredInput[];
  readonly contents?: Contents;
  /** `row.job` is new, and must be written with the edit. */
  readonly hasNewJob?: boolean;
}

/** What to read of a stream. */
export interface Wanted {
  readonly key: string;
  readonly withState?: boolean;
  /** The key of an input, to learn whether one with that key has been handled. */
  readonly input?: string | undefined;
  /** The row as it was last seen. If it is still the same, its input and state are not read again. */
  readonly known?: Row | undefined;
}

/** What was read of a stream that exists. */
export interface Found {
  readonly row: Row;
  readonly isHandled: boolean;
}

/** How one kind of database reads and writes streams, any number at a time. */
export interface Rows {
  read(sql: Sql, wanted: readonly Wanted[]): Work<(Found | undefined)[]>;
  /** The edit with whatever else has to be saved with it. */
  complete(edit: Edit): Edit;
  /**
   * Says of each edit, to a stream that is locked or new, whether it was saved. `announced` are the ids of the requests
   * that the transaction opens.
   */
  write(sql: Sql, edits: readonly Edit[], announced?: readonly string[]): Work<boolean[]>;
  /** Like `write`, with no lock and in a transaction of their own. */
  save(edits: readonly Edit[]): Promise<boolean[]>;
}

/** The columns of `rowColumns`. */
export type RowCells = [
  stamp: number,
  leaseLeft: number,
  jobIn: number | null,
  isHandled: number | null,
  revision: number,
  sequence: number,
  updatedAt: number,
  listing: string,
  received: number,
  wakeAt: number | null,
  owner: string | null,
  job: string | null,
  inputs: string | null,
  version: number | null,
  state: string | null,
];

/** What to select from `heddle_streams AS s`, given the expressions that hold the last three of `wantedCells`. */
export function rowColumns(input: string, knownStamp: string, stateStamp: string): string {
  const ofState = (column: string) =>
    `CASE WHEN s.stamp <> ${stateStamp} THEN (SELECT ${column} FROM heddle_snapshots WHERE stream = s.id) END`;
  return `s.stamp, s.lease_until - {now}, s.job_at - {now},
    CASE WHEN ${input} IS NOT NULL THEN (SELECT 1 FROM heddle_replies WHERE stream = s.id AND key = ${input}) END,
    s.revision, s.sequence, s.updated_at, s.listing, s.received, s.wake_at, s.lease_owner, s.job,
    CASE WHEN s.unread > 0 AND s.stamp <> ${knownStamp}
      THEN (SELECT {rows}({row}(id, seen, key, body)) FROM heddle_inputs WHERE stream = s.id) END,
    ${ofState('version')}, ${ofState('state')}`;
}

/** No stream has it. */
const NO_STAMP = -1;

/** The parameters for reading a stream. Nothing differs from a null, so that leaves the state unread. */
export function wantedCells({ key, input, known, withState }: Wanted): Cell[] {
  const stateStamp = known?.snapshot ? known.stamp : NO_STAMP;
  return [key, input ?? null, known?.stamp ?? NO_STAMP, withState ? stateStamp : null];
}

/** A stream, from its columns and what was known of it. */
export function foundFrom({ key, known }: Wanted, cells: RowCells): Found {
  const [stamp, leaseLeft, jobIn, handled, revision, sequence, updatedAt, listing, received, wakeAt, owner, job] =
    cells;
  const [inputs, version, state] = [cells[12], cells[13], cells[14]];
  const same = known?.stamp === stamp ? known : undefined;
  const now = performance.now();
  const queue: StoredInput[] = inputs === null ? [] : JSON.parse(inputs);
  const row: Row = {
    key,
    stamp,
    revision,
    sequence,
    updatedAt,
    listing,
    inputs: same?.inputs ?? queue.sort(([a], [b]) => a - b),
    received,
    wakeAt,
    owner,
    leaseEnds: now + leaseLeft,
    job,
    jobStarts: now + (jobIn ?? Infinity),
    snapshot:
      state === null || version === null
        ? same?.snapshot
        : Object.assign(infoOf(listing, sequence, updatedAt), { revision, version, state: JSON.parse(state) }),
  };
  return { row, isHandled: handled !== null };
}

/** The snapshot of a row that was read with its state. */
export function snapshotIn({ snapshot, listing }: Row): Snapshot {
  if (snapshot) return snapshot;
  const id = idOf(listing);
  throw new HeddleError(`The snapshot of ${id} is missing from the store. Restore a backup, or erase ${id}.`);
}

/** The part of a stream's description that seldom changes, as JSON. */
export function listingOf({ id, kind, parent, customer, status, workflow, title, createdAt }: StreamInfo): string {
  return jsonOf({ id, kind, parent, customer, status, workflow, title, createdAt });
}

/** The id in a listing. */
export function idOf(listing: string): string {
  return JSON.parse(listing).id;
}

/** A stream's description, from its columns. */
export function infoOf(listing: string, sequence: number, updatedAt: number): StreamInfo {
  return Object.assign(JSON.parse(listing), { sequence, updatedAt });
}
