import type { ExpertRequest } from '../conversation/request.ts';
import type { Commit } from '../store/store.ts';
import type { Machine } from './machine.ts';

/** The kind of a stream that only holds a note for the inbox. */
export const NOTICE = 'notice';

/** The same, for a note about a run at risk. */
export const ALERT = 'alert';

/** The commit that puts a note in the inbox. One with a `parent` is erased with it. */
export function notice(
  now: number,
  note: Pick<ExpertRequest, 'id' | 'team' | 'question' | 'summary' | 'context'>,
  parent?: string,
): Commit {
  const listing = { id: note.id, kind: NOTICE, parent, status: 'open', createdAt: now, updatedAt: now };
  return {
    snapshot: { ...listing, sequence: 0, revision: 1, version: 1, state: {} },
    events: [],
    opened: [{ ...note, kind: 'question', type: 'text' }],
  };
}

/** A note's stream exists to hold its inbox item, and ends with the answer. */
export function noticeMachine(kind: string): Machine<{ readonly id: string; readonly status: string }, unknown> {
  return {
    kind,
    version: 1,
    open: async ({ id, status }) => ({ id, status }),
    read: (_, { body }) => body,
    step: ({ id }) => ({ state: { id, status: 'done' }, events: [] }),
    needs: () => 'input',
    perform: async () => undefined,
    listing: (_state, _events, before) => before,
    describe: ({ status }) => ({ status, sequence: 0 }),
  };
}
