import type { ConversationEvent } from '../../src/conversation/events.ts';
import { type Access, apiPath, fetchFrom, isPassing, pause, RequestError } from './http.ts';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [500, 15_000];

/** Where to begin, and whom to tell. `onLink` gets the fault when the stream breaks, and nothing once it is back. */
export interface Following {
  readonly after: number;
  readonly signal: AbortSignal;
  onEvents(events: readonly ConversationEvent[]): void;
  onLink(fault?: RequestError): void;
}

async function* batchesIn(response: Response): AsyncGenerator<ConversationEvent[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    const events = lines.filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice(5)));
    if (events.length > 0) yield events;
  }
}

/**
 * Follows a conversation's events until the signal is aborted or the server refuses, reconnecting where it left off.
 * A hidden tab lets go of its stream, because a browser allows only six to one server over HTTP/1.1.
 */
export async function follow(access: Access, conversation: string, following: Following): Promise<void> {
  const { signal, onEvents, onLink } = following;
  let { after } = following;
  let wait = FIRST_WAIT_MS;
  let connection = new AbortController();
  signal.addEventListener('abort', () => connection.abort());
  document.addEventListener('visibilitychange', () => document.hidden && connection.abort(), { signal });

  while (!signal.aborted) {
    if (document.hidden) {
      await new Promise((shown) => document.addEventListener('visibilitychange', shown, { once: true, signal }));
      continue;
    }
    connection = new AbortController();
    try {
      const path = `${apiPath`v1/conversations/${conversation}/events`}?after=${after}`;
      const response = await fetchFrom(access, path, { signal: connection.signal });
      onLink();
      wait = FIRST_WAIT_MS;
      for await (const events of batchesIn(response)) {
        after = events.at(-1)?.sequence ?? after;
        onEvents(events);
      }
    } catch (error) {
      if (connection.signal.aborted) continue;
      const fault = error instanceof RequestError ? error : new RequestError(0, 'The connection was lost.');
      onLink(fault);
      if (!isPassing(fault)) return;
    }
    await pause(wait * (1 + Math.random()));
    wait = Math.min(wait * 2, LONGEST_WAIT_MS);
  }
}
