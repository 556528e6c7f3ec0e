import { type ConversationEvent, fromLog } from '../../conversation/events.ts';
import type { Conversation } from '../../runtime/heddle.ts';
import type { Store } from '../../store/store.ts';
import type { View } from './views.ts';

/** A conversation, the store that holds it, and how to show it. */
export interface Session {
  readonly chat: Conversation;
  readonly store: Store;
  readonly view: View;
}

/** A reader of one conversation's log. */
export interface Follower {
  /** Resolves once every event so far has been handed on. */
  catchUp(): Promise<void>;
  /** Also hands on what arrives between turns, such as an expert's answer, until `signal` is aborted. */
  listen(signal: AbortSignal): Promise<void>;
}

/** Hands each of a conversation's events to `take` with its lines: once, in order, from the first. */
export function follow(
  { chat, store, view }: Session,
  take: (lines: readonly string[], event: ConversationEvent) => void,
): Follower {
  let after = 0;
  let reading = Promise.resolve();
  const catchUp = () => {
    reading = reading.then(async () => {
      for (const event of fromLog(await store.events(chat.id, { after }))) {
        take(await view(event), event);
        after = event.sequence;
      }
    });
    return reading;
  };
  return {
    catchUp,
    async listen(signal) {
      for await (const { sequence } of chat.subscribe({ after, signal })) if (sequence > after) await catchUp();
    },
  };
}
