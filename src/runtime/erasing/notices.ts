import { randomUUID } from 'node:crypto';
import type { InboxItem } from '../../conversation/request.ts';
import type { Commit } from '../../store/store.ts';
import type { Machine } from '../machine.ts';
import type { UnsettledWrite } from './log.ts';

/** The kind of a stream that only holds a note for the inbox. */
export const NOTICE = 'notice';

/** What was left open in a stream that is being erased. */
export interface Unfinished {
  readonly stream: string;
  readonly requests: readonly InboxItem[];
  readonly writes: readonly UnsettledWrite[];
}

/** What a person is told of it. It holds ids and names of tools and teams, and nothing about the customer. */
export function describeUnfinished({ stream, requests, writes }: Unfinished): string {
  return [
    `Conversation ${stream} was erased before it had ended.`,
    ...writes.map(
      ({ tool, key }) =>
        `Whether ${tool} was carried out is not known: look for the idempotency key ${key} in its system.`,
    ),
    ...requests.map(({ kind, id, team }) => `The ${kind} ${id} for ${team} was open, and is gone.`),
  ].join(' ');
}

/**
 * An item for the inbox, where somebody has work in hand: a write, a hand-off or a request that they have claimed. A
 * question that nobody has taken up only has to go.
 */
export function noticeOf(unfinished: Unfinished, defaultTeam: string, now: number): Commit | undefined {
  const owed = unfinished.requests.find(({ kind, claimedBy }) => kind === 'hand-off' || claimedBy !== undefined);
  if (!owed && unfinished.writes.length === 0) return undefined;
  const id = `n${randomUUID().replaceAll('-', '').slice(-20)}`;
  const times = { createdAt: now, updatedAt: now };
  const request = {
    id,
    kind: 'question',
    team: owed?.team ?? defaultTeam,
    question: `${describeUnfinished(unfinished)} Note what you did about it.`,
    type: 'text',
    summary: 'What the customer said and what is known of them has been erased.',
    context: { erased: unfinished.stream },
  } as const;
  return {
    snapshot: { id, kind: NOTICE, status: 'open', sequence: 0, revision: 1, version: 1, state: {}, ...times },
    events: [],
    opened: [request],
  };
}

/** A notice's stream exists to hold its inbox item, and ends with the answer. */
export const noticeMachine: Machine<{ readonly id: string; readonly status: string }, unknown> = {
  kind: NOTICE,
  version: 1,
  open: async ({ id, status }) => ({ id, status }),
  read: (_, { body }) => body,
  step: ({ id }) => ({ state: { id, status: 'done' }, events: [] }),
  needs: () => 'input',
  perform: async () => undefined,
  listing: (_state, _events, before) => before,
  describe: ({ status }) => ({ status, sequence: 0 }),
};
