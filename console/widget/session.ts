import type { ConversationEvent } from '../../src/conversation/events.ts';
import type { Started, StartRequest, Transcript } from '../../src/server/schemas.ts';
import { maybeSecret } from '../client/controls.ts';
import { follow } from '../client/follow.ts';
import { apiPath, isPassing, type Outgoing, outgoing, RequestError, request, sendMessage } from '../client/http.ts';

/** A conversation, and the token that reaches it. */
export interface Ticket {
  readonly id: string;
  readonly token: string;
}

/** All that the widget shows. */
export interface ChatState extends Transcript {
  readonly pending?: Outgoing;
  readonly fault?: 'unsent' | 'refused' | 'unavailable' | 'ended';
  readonly offline?: boolean;
}

/** `ticket` comes from the site's own server. Without one, a conversation is started anonymously with `start`. */
export interface SessionOptions {
  readonly base: string;
  readonly ticket?: Ticket;
  readonly start: StartRequest;
  onChange(state: ChatState): void;
}

/** What outlives a reload. It is kept for the tab only, so that the next user of a shared computer finds nothing. */
interface Kept {
  readonly scope: string;
  readonly ticket?: Ticket;
  readonly pending?: Outgoing;
  readonly open?: boolean;
}

const EMPTY: ChatState = { messages: [], status: 'done', sequence: 0 };

function memoryOf(name: string, scope: string) {
  let kept: Kept = { scope };
  try {
    const found: Kept | null = JSON.parse(sessionStorage.getItem(name) ?? 'null');
    if (found?.scope === scope) kept = found;
  } catch {
    // Where storage is blocked, the chat lasts as long as the page.
  }
  return {
    read: () => kept,
    write(change: Partial<Kept>) {
      kept = { ...kept, ...change };
      try {
        sessionStorage.setItem(name, JSON.stringify(kept));
      } catch {
        // As above.
      }
    },
  };
}

function withEvent(state: ChatState, event: ConversationEvent): ChatState {
  const { sequence, time, from } = event;
  if (sequence <= state.sequence) return state;
  if (event.type === 'turn.ended') {
    const { status, asking, message } = event.data;
    const answered = message !== undefined && message === state.pending?.id;
    return { ...state, sequence, status, asking, ...(answered && { pending: undefined, fault: undefined }) };
  }
  if (event.type !== 'message') return state;
  return { ...state, sequence, messages: [...state.messages, { ...event.data, time, from }] };
}

/** One customer's conversation, as a browser tab keeps it. */
export function createSession({ base, ticket: given, start, onChange }: SessionOptions) {
  // Another customer on the same tab must not inherit the conversation.
  const memory = memoryOf(`heddle:${base}`, JSON.stringify([given?.id, start.customerId]));
  let ticket = given ?? memory.read().ticket;
  let state: ChatState = { ...EMPTY, pending: memory.read().pending };
  let stream: AbortController | undefined;
  let busy = false;

  function update(change: Partial<ChatState>): void {
    state = { ...state, ...change };
    if (!state.pending && memory.read().pending) memory.write({ pending: undefined });
    onChange(state);
  }

  function fail(error: unknown): void {
    const status = error instanceof RequestError ? error.status : 0;
    if (isPassing(error)) {
      update({ fault: state.pending ? 'unsent' : 'unavailable' });
      return;
    }
    console.error('Heddle:', error);
    const gone = ticket && [401, 404, 409].includes(status);
    const refused = ticket && [400, 413].includes(status);
    update({ pending: undefined, offline: false, fault: gone ? 'ended' : refused ? 'refused' : 'unavailable' });
  }

  async function refresh({ id, token }: Ticket): Promise<void> {
    const access = { base, bearer: token };
    const transcript = await request<Transcript>(access, 'GET', apiPath`v1/conversations/${id}/messages`);
    if (transcript.sequence >= state.sequence) update({ asking: undefined, ...transcript });
    if (stream) return;
    stream = new AbortController();
    follow(access, id, {
      after: state.sequence,
      signal: stream.signal,
      onEvents: (events) => update(events.reduce(withEvent, state)),
      onLink: (fault) => (fault && !isPassing(fault) ? fail(fault) : update({ offline: fault !== undefined })),
    });
  }

  /** Starts the conversation if need be, delivers what is pending, and catches up. */
  async function connect(): Promise<void> {
    if (busy) return;
    busy = true;
    update({ fault: undefined });
    try {
      if (!ticket) {
        const { id, token } = await request<Started>({ base }, 'POST', 'v1/conversations', start);
        ticket = { id, token };
        memory.write({ ticket });
      }
      if (!stream) await refresh(ticket);
      for (let message = state.pending; message; message = state.pending) {
        await sendMessage({ base, bearer: ticket.token }, ticket.id, message);
        // The event stream has not brought the reply. A proxy may be holding it back.
        if (state.pending === message) await refresh(ticket);
        if (state.pending === message) update({ pending: undefined });
      }
    } catch (error) {
      fail(error);
    } finally {
      busy = false;
    }
  }

  function setOpen(open: boolean): void {
    memory.write({ open });
    // With no workflow to begin, nothing is stored until the customer writes.
    if (open && !stream && (ticket || start.workflow || state.pending)) connect();
  }

  return {
    wasOpen: memory.read().open,
    /** Shows the first state. A conversation under way is followed even while the chat is shut. */
    begin(): void {
      update({});
      if (ticket && memory.read().open !== undefined) connect();
    },
    setOpen,
    retry: connect,
    /** False until the message before it is answered: a queued yes could consent to something not yet shown. */
    send(text: string): boolean {
      if (state.pending) return false;
      const pending = outgoing(text);
      if (!maybeSecret(text, state.asking)) memory.write({ pending });
      update({ pending });
      connect();
      return true;
    },
    restart(): void {
      stream?.abort();
      [stream, ticket, state] = [undefined, undefined, EMPTY];
      memory.write({ ticket });
      update({});
      setOpen(true);
    },
  };
}
