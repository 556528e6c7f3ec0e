import type { LogEvent } from '../../conversation/log.ts';
import type { InboxItem } from '../../conversation/request.ts';
import { jsonOf } from '../sql/columns.ts';
import type { Fact, NewInput, Snapshot } from '../store.ts';

/** A stream. Its state and events are kept as they were committed, since a machine never changes those. */
export interface Stream {
  readonly position: number;
  snapshot: Snapshot;
  readonly events: LogEvent[];
  inputs: { readonly id: number; readonly seen: number; readonly body: string }[];
  lastInput: number;
  /** Every key that was seen, with its reply once there is one. */
  readonly replies: Map<string, string | undefined>;
  readonly customers: Set<string>;
  digest?: { readonly sequence: number; readonly facts: readonly Fact[]; readonly words: readonly string[] };
  wakeAt?: number;
  lease?: { readonly owner: string; readonly until: number };
}

/** All that a store in memory holds. */
export interface Data {
  position: number;
  readonly streams: Map<string, Stream>;
  readonly requests: Map<string, { readonly position: number; item: InboxItem }>;
  readonly records: Map<
    string,
    Map<string, { readonly value: string; readonly revision: number; readonly stream?: string }>
  >;
  readonly counts: Map<string, Map<string, number>>;
  /** By customer. */
  readonly uses: Map<
    string,
    { readonly tool: string; readonly key: string; readonly at: number; readonly until: number }[]
  >;
}

/** Runs one operation on the data, or rejects if the store is closed. */
export type Access = <T>(work: (data: Data) => T) => Promise<T>;

/** A copy as a database would give it back. */
export function copyOf<T>(value: T): T {
  return JSON.parse(jsonOf(value));
}

/** Queues input. False when its key has been seen. */
export function deliver(stream: Stream, { key, body }: NewInput): boolean {
  if (key !== undefined && stream.replies.has(key)) return false;
  stream.inputs.push({ id: ++stream.lastInput, seen: stream.snapshot.sequence, body: jsonOf(body) });
  if (key !== undefined) stream.replies.set(key, undefined);
  return true;
}

/** The inner map for a key, made if need be. */
export function within<Value>(outer: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  const inner = outer.get(key) ?? new Map<string, Value>();
  outer.set(key, inner);
  return inner;
}
