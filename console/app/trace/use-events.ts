import { useEffect, useState } from 'react';
import type { ConversationEvent } from '../../../src/conversation/events.ts';
import { follow } from '../../client/follow.ts';
import { isPassing } from '../../client/http.ts';
import { useSession } from '../api.ts';

/** A conversation's log, growing as it does. `error` is there while the stream is broken. */
export function useEvents(id: string): { events: readonly ConversationEvent[]; error?: Error } {
  const { access } = useSession();
  const [events, setEvents] = useState<readonly ConversationEvent[]>([]);
  const [error, setError] = useState<Error>();
  useEffect(() => {
    const left = new AbortController();
    setEvents([]);
    follow(access, id, {
      after: 0,
      signal: left.signal,
      onEvents: (fresh) => setEvents((known) => [...known, ...fresh]),
      onLink: (fault) => setError(isPassing(fault) ? new Error('The connection was lost. Reconnecting…') : fault),
    });
    return () => left.abort();
  }, [access, id]);
  return { events, error };
}

/** The latest event of one type. */
export function lastOf<Type extends ConversationEvent['type']>(events: readonly ConversationEvent[], type: Type) {
  return events.findLast((event): event is Extract<ConversationEvent, { type: Type }> => event.type === type);
}

/** Who the customer is or claims to be, and whether that is proved. */
export function identityOf(events: readonly ConversationEvent[]): { customer?: string; verified: boolean } {
  let identity: ReturnType<typeof identityOf> = { verified: false };
  for (const { type, data } of events) {
    if (type === 'conversation.started') identity = { customer: data.customerId?.toString(), verified: data.verified };
    else if (type === 'identity.expired') identity = { ...identity, verified: false };
    else if (type === 'identity.claimed' || type === 'identity.verified')
      identity = { customer: String(data.customerId), verified: type === 'identity.verified' };
  }
  return identity;
}
