import type { Snapshot } from '../src/store/store.ts';

/** The first snapshot of a stream. */
export function firstSnapshot(id: string, fields: Partial<Snapshot> = {}): Snapshot {
  const times = { createdAt: 1000, updatedAt: 1000 };
  return {
    id,
    kind: 'conversation',
    status: 'waiting',
    sequence: 0,
    revision: 1,
    version: 1,
    state: {},
    ...times,
    ...fields,
  };
}
