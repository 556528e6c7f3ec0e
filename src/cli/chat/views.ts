import type { ConversationEvent } from '../../conversation/events.ts';
import type { Versions } from '../../runtime/catalogue.ts';
import { explain } from './explain.ts';
import { remark, spoken } from './transcript.ts';

/** Turns a conversation's events, given in order, into the lines to print. */
export type View = (event: ConversationEvent) => Promise<readonly string[]>;

/** The conversation as people read it. With the workflows' `versions`, the work behind each message is shown too. */
export function textView(versions?: Versions): View {
  return async (event) => {
    if (event.type === 'message') return [spoken(event)];
    return versions ? (await explain(event, versions)).map(remark) : [];
  };
}

/** One line of JSON for each reply, as `send` returns it, with the conversation's id and, if wanted, the turn's events. */
export function jsonView(withEvents: boolean): View {
  let turn: ConversationEvent[] = [];
  return async (event) => {
    turn.push(event);
    if (event.type !== 'turn.ended') return [];
    const events = turn;
    turn = [];
    const messages = events.flatMap((each) => (each.type === 'message' && each.from !== 'customer' ? [each.data] : []));
    const { status, asking } = event.data;
    return [JSON.stringify({ conversationId: event.stream, messages, status, asking, ...(withEvents && { events }) })];
  };
}
