import { randomUUID } from 'node:crypto';
import type { InboxItem } from '../../conversation/request.ts';
import type { Commit } from '../../store/store.ts';
import { notice } from '../notices.ts';
import type { UnsettledWrite } from './log.ts';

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
  return notice(now, {
    id,
    team: owed?.team ?? defaultTeam,
    question: `${describeUnfinished(unfinished)} Note what you did about it.`,
    summary: 'What the customer said and what is known of them has been erased.',
    context: { erased: unfinished.stream },
  });
}
