import type { LogEvent } from '../conversation/log.ts';
import type { InboxItem } from '../conversation/request.ts';
import { isHeddleError } from '../errors.ts';
import { isObject } from '../json.ts';
import { type Heddle, runtimeOf } from '../runtime/heddle.ts';
import { chatStateOf } from './machine.ts';
import { TERMINAL } from './members.ts';
import { chatIdFor } from './nesting.ts';
import { openTerminal } from './terminal.ts';

/** How to attend a chat until it ends. */
export interface Attending {
  /** Answers for people with no `inbox`. `undefined` leaves the question open, and stops waiting. */
  readonly ask?: (item: InboxItem, signal: AbortSignal) => string | undefined | Promise<string | undefined>;
  /** The inbox teams that `ask` answers for as well. */
  readonly teams?: readonly string[];
  /** Gets each event of the chat and of those nested in it, from the first on. */
  readonly onEvent?: (event: LogEvent) => void;
  /** Stops waiting. The chat stays as it is. */
  readonly signal?: AbortSignal;
}

/** A chat and those nested in it, read in the order in which things happened. */
function familyOf(heddle: Heddle, root: string, notice: () => void, onEvent: Attending['onEvent']) {
  const { store } = runtimeOf(heddle);
  const streams = new Map<string, { after: number; child?: string; readonly unwatch: () => void }>();

  async function read(id: string): Promise<void> {
    const stream = streams.get(id) ?? { after: 0, unwatch: store.watch(id, notice) };
    streams.set(id, stream);
    const events: readonly LogEvent[] = await store.events(id, { after: stream.after });
    if (stream.child) await read(stream.child);
    for (const event of events) {
      stream.after = event.sequence;
      onEvent?.(event);
      if (event.type !== 'tool.suspended' || !isObject(event.data)) continue;
      stream.child = chatIdFor(String(event.data.key));
      await read(stream.child);
    }
  }

  return {
    read: () => read(root),
    async questions() {
      const lists = await Promise.all(
        [...streams.keys()].map((conversationId) => heddle.inbox.list({ conversationId })),
      );
      return lists.flat();
    },
    close() {
      for (const { unwatch } of streams.values()) unwatch();
    },
  };
}

/** Follows a chat, whichever process works on it, and answers its questions until it ends or the person leaves. */
export async function watchChat(heddle: Heddle, id: string, options: Attending): Promise<void> {
  const { store, closing } = runtimeOf(heddle);
  const terminal = openTerminal({ showsChat: options.onEvent === undefined });
  const { ask = terminal.ask, teams = [], signal } = options;
  const stops = [closing, ...(signal ? [signal] : [])];
  let notice = () => {};
  const onChange = () => notice();
  const family = familyOf(heddle, id, onChange, options.onEvent);
  let asking:
    | { readonly id: string; readonly controller: AbortController; readonly left: Promise<boolean> }
    | undefined;

  async function answer(item: Parameters<typeof ask>[0], asked: AbortSignal): Promise<boolean> {
    const text = await ask(item, asked);
    if (asked.aborted) return false;
    if (text === undefined) return true;
    await heddle.inbox.answer(item.id, text, { by: String(item.context.member) }).catch((error) => {
      // Somebody else was first.
      if (!isHeddleError(error) || error.code !== 'conflict') throw error;
    });
    return false;
  }

  for (const stop of stops) stop.addEventListener('abort', onChange);
  try {
    while (!stops.some((stop) => stop.aborted)) {
      const changed = new Promise<false>((resolve) => {
        notice = () => resolve(false);
      });
      await family.read();
      const snapshot = await store.snapshot(id);
      const isOver = !snapshot || chatStateOf(snapshot).end !== undefined;
      const item = (await family.questions()).find(({ team }) => team === TERMINAL || teams.includes(team));
      // Reading again shows all that led to the end, or to the question.
      await family.read();
      if (isOver) return;
      if (item?.id !== asking?.id) {
        asking?.controller.abort();
        const controller = new AbortController();
        asking = item && { id: item.id, controller, left: answer(item, controller.signal) };
      }
      if (await Promise.race([changed, ...(asking ? [asking.left.then((left) => left || changed)] : [])])) return;
    }
  } finally {
    asking?.controller.abort();
    for (const stop of stops) stop.removeEventListener('abort', onChange);
    family.close();
    terminal.close();
  }
}
