import { isDead } from '../lease.ts';
import type { Snapshot, StreamInfo } from '../store.ts';
import { jsonOf } from './columns.ts';
import { type Sql, type Work, wait } from './database.ts';

/** The owner of a lease that was handed back with work left: the stream is free, and stays due. */
export const NOBODY = '';

/** A stream's row, which every change to the stream locks first. */
export interface Head {
  readonly key: string;
  readonly revision: number;
  readonly sequence: number;
  readonly updatedAt: number;
  readonly unread: number;
  readonly lastInput: number;
  readonly owner: string | null;
  readonly leaseLeft: number;
  readonly listing: string;
}

/** Reads a stream's row, and locks it until the transaction ends. */
export function* lockHead(sql: Sql, key: string): Work<Head | undefined> {
  const row = yield* wait(
    sql.get<[number, number, number, number, number, string | null, number, string]>(
      `SELECT revision, sequence, updated_at, unread, last_input, lease_owner, lease_until - {now}, listing
       FROM heddle_streams WHERE id = $1 {lock}`,
      [key],
    ),
  );
  if (!row) return undefined;
  const [revision, sequence, updatedAt, unread, lastInput, owner, leaseLeft, listing] = row;
  return { key, revision, sequence, updatedAt, unread, lastInput, owner, leaseLeft, listing };
}

/** Whether this owner may take the stream's lease. */
export function isFree(sql: Sql, { owner, leaseLeft }: Head, taker: string): boolean {
  return owner === null || owner === taker || leaseLeft <= 0 || (sql.dialect === 'sqlite' && isDead(owner));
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

/** A snapshot, from its columns. */
export function snapshotOf(info: StreamInfo, revision: number, version: number, state: string): Snapshot {
  return Object.assign(info, { revision, version, state: JSON.parse(state) });
}
