import type { LogEvent } from '../../conversation/log.ts';
import { isObject, type JsonObject } from '../../json.ts';

// Erasing reads a stream's log and not its state, as the log has one shape for conversations and team chats alike.

/** A write of which the log does not say whether it was made. `running` is false once Heddle has stopped waiting. */
export interface UnsettledWrite {
  readonly tool: string;
  readonly key: string;
  readonly running: boolean;
}

const dataOf = ({ data }: LogEvent): JsonObject => (isObject(data) ? data : {});

const NAMING = ['conversation.started', 'identity.claimed', 'identity.verified'];

/** Whose a conversation is: the customer who was proved in it, after whom no other can be named, or else its last claim. */
export function ownerIn(events: readonly LogEvent[]): string | undefined {
  const ids = events.flatMap((event) => (NAMING.includes(event.type) ? (dataOf(event).customerId ?? []) : []));
  return ids.at(-1)?.toString();
}

/** The writes that were started, and that neither succeeded nor failed. */
export function unsettledWrites(events: readonly LogEvent[]): UnsettledWrite[] {
  const writes = new Map<string, { tool: string; task: unknown; running: boolean }>();
  for (const event of events) {
    const { key, tool, task, status } = dataOf(event);
    const write = writes.get(String(key));
    if (event.type === 'tool.intent') writes.set(String(key), { tool: String(tool), task, running: true });
    else if (event.type === 'tool.called' && status !== 'unknown') writes.delete(String(key));
    else if (event.type === 'tool.called' && write) write.running = false;
    else if (event.type === 'task.ended' || event.type === 'team.ended')
      for (const each of writes.values()) if (each.task === task) each.running = false;
  }
  return [...writes].map(([key, { tool, running }]) => ({ key, tool, running }));
}
