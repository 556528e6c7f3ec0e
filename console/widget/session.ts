import type { ConversationEvent } from '../../src/conversation/events.ts';
import type { RatingRequest, Started, StartRequest, Transcript } from '../../src/server/schemas.ts';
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

/** The site's own server gives a `ticket`, or one for each call of `sessionUrl`. Otherwise `start` is sent anonymously. */
export interface SessionOptions {
  readonly base: string;
  readonly ticket?: Ticket;
  readonly sessionUrl?: string;
  readonly start: StartRequest;
  onChange(state: ChatState): void;
}

/** What outlives a reload. It is kept for the tab only, so that the next user of a shared computer finds nothing. */
interface Kept {
  readonly scope: string;
  readonly ticket?: Ticket;
  readonly pending?: Outgoing;
  /** The conversation in which `pending` was written. */
  readonly pendingIn?: string;
  readonly open?: boolean;
  /** The last message that was in view. */
  readonly seen?: string;
}

const TIMEOUT_MS = 15_000;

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
export function createSession({ base, ticket: given, sessionUrl, start, onChange }: SessionOptions) {
  // Another customer on the same tab must not inherit the conversation.
  const memory = memoryOf(`heddle:${base}`, JSON.stringify([given?.id, start.customerId]));
  let ticket = sessionUrl ? undefined : (memory.read().ticket ?? given);
  const restored = memory.read();
  let state: ChatState = { ...EMPTY, pending: restored.pending };
  let stream: AbortController | undefined;
  let busy = false;
  /** The closed conversation whose successor is wanted. */
  let closed: Ticket | undefined;
  const accessBy = (bearer?: string) => ({ base, bearer, timeoutMs: TIMEOUT_MS });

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

  function leave(): void {
    stream?.abort();
    [stream, ticket, state] = [undefined, undefined, { ...EMPTY, pending: state.pending }];
  }

  /** Whether the pending message was written in another conversation, as an answer or before a reload. */
  function isStray(id: string): boolean {
    if (ticket) return ticket.id !== id && state.asking !== undefined;
    return state.pending === restored.pending && restored.pendingIn !== id;
  }

  /** Asks the site whose conversation this is. Only the site knows who is signed in, so its answer is not kept. */
  async function askSite(url: string): Promise<Ticket> {
    const { id, token } = await request<Ticket>({ base: '', timeoutMs: TIMEOUT_MS }, 'POST', url, {});
    if (isStray(id)) update({ pending: undefined });
    if (ticket?.id !== id) {
      leave();
      update({});
    }
    return { id, token };
  }

  async function startOwn(): Promise<Ticket> {
    const { id, token } = await (closed
      ? request<Started>(accessBy(closed.token), 'POST', apiPath`v1/conversations/${closed.id}/next`)
      : request<Started>(accessBy(), 'POST', 'v1/conversations', start));
    closed = undefined;
    memory.write({ ticket: { id, token } });
    return { id, token };
  }

  function receive(events: readonly ConversationEvent[]): void {
    update(events.reduce(withEvent, state));
    // Only the transcript says which task can be rated. Without it, no rating is asked for.
    if (ticket && state.status === 'done' && events.some(({ type }) => type === 'turn.ended'))
      refresh(ticket).catch(() => {});
  }

  async function refresh({ id, token }: Ticket): Promise<void> {
    const access = accessBy(token);
    const transcript = await request<Transcript>(access, 'GET', apiPath`v1/conversations/${id}/messages`);
    if (ticket?.id !== id) return;
    if (transcript.sequence >= state.sequence) update({ asking: undefined, unrated: undefined, ...transcript });
    if (stream) return;
    stream = new AbortController();
    follow(access, id, {
      after: state.sequence,
      signal: stream.signal,
      onEvents: receive,
      onLink: (fault) => (fault && !isPassing(fault) ? fail(fault) : update({ offline: fault !== undefined })),
    });
  }

  /** Starts the conversation if need be, delivers what is pending, and catches up. */
  async function connect(): Promise<void> {
    if (busy) return;
    busy = true;
    update({ fault: undefined });
    try {
      ticket = sessionUrl ? await askSite(sessionUrl) : (ticket ?? (await startOwn()));
      if (!stream) await refresh(ticket);
      for (let message = state.pending; message; message = state.pending) {
        await sendMessage(accessBy(ticket.token), ticket.id, message).catch((error) => {
          // The event stream may have brought the reply all the same.
          if (state.pending === message) throw error;
        });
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
    if (open && !stream && (ticket || sessionUrl || start.workflow || state.pending)) connect();
  }

  return {
    wasOpen: memory.read().open,
    /** Shows the first state. A conversation under way is followed even while the chat is shut. */
    begin(): void {
      update({});
      if ((ticket || sessionUrl) && memory.read().open !== undefined) connect();
    },
    setOpen,
    retry: connect,
    /** Whether the last message is one from the other side that the customer has not had in view. */
    hasNews(inView: boolean): boolean {
      const last = state.messages.at(-1);
      if (last && inView && last.id !== memory.read().seen) memory.write({ seen: last.id });
      return last !== undefined && last.from !== 'customer' && last.id !== memory.read().seen;
    },
    async rate(rating: RatingRequest): Promise<void> {
      if (ticket) await request(accessBy(ticket.token), 'POST', apiPath`v1/conversations/${ticket.id}/rating`, rating);
    },
    /** False until the message before it is answered: a queued yes could consent to something not yet shown. */
    send(text: string): boolean {
      if (state.pending) return false;
      const pending = outgoing(text);
      if (!maybeSecret(text, state.asking)) memory.write({ pending, pendingIn: ticket?.id });
      update({ pending });
      connect();
      return true;
    },
    restart(): void {
      const isSites = given !== undefined && !sessionUrl;
      closed = isSites && state.status === 'closed' ? ticket : undefined;
      leave();
      memory.write({ ticket });
      update({ pending: undefined });
      if (closed) connect();
      // The token is dead, and only a new page can bring another.
      else if (isSites) location.reload();
      else setOpen(true);
    },
  };
}
