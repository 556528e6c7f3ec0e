import type { Entry } from '../recording.ts';
import { MIN_QUOTE, spelling } from './quotes.ts';

/** A tool call from the entry at which it was made to that of its result, if one came. Other agents may run inside it. */
export interface CallSpan {
  readonly agent: string;
  readonly tool: string;
  readonly id: string | undefined;
  readonly args: string;
  readonly opened: number;
  readonly closed?: number;
  readonly result?: string;
}

/** A run's tool calls, in the order made. One recorded only with its result was made at its agent's entry before that. */
export function callSpansOf(entries: readonly Entry[]): CallSpan[] {
  const spans: CallSpan[] = [];
  const waiting = new Map<string, CallSpan[]>();
  const lastActive = new Map<string, number>();
  for (const [at, entry] of entries.entries()) {
    if (entry.type === 'run') continue;
    if (entry.type === 'call' || entry.type === 'tool') {
      const { agent, tool, id, args = '' } = entry;
      const key = JSON.stringify([agent, id ?? tool]);
      const made = { agent, tool, id, args };
      if (entry.type === 'call') waiting.set(key, [...(waiting.get(key) ?? []), { ...made, opened: at }]);
      else {
        const call = waiting.get(key)?.shift() ?? { ...made, opened: lastActive.get(agent) ?? at };
        spans.push({ ...call, closed: at, result: entry.result ?? '' });
      }
    }
    if (entry.type !== 'tool' && entry.type !== 'agent') lastActive.set(entry.agent, at);
  }
  return [...spans, ...[...waiting.values()].flat()].sort((a, b) => a.opened - b.opened);
}

/** The texts among a call's arguments, and all of them as one. */
export function argumentTexts({ args }: CallSpan): string[] {
  const texts = [args];
  try {
    JSON.parse(args, (_, value) => typeof value === 'string' && texts.push(value));
  } catch {
    // Arguments that are not JSON are one text.
  }
  return texts.map((text) => text.trim()).filter((text) => text !== '' && text !== '{}');
}

/** Whether a tool's result is this text, or holds it. */
export function holds(result: string, text: string): boolean {
  if (text === '') return false;
  if (result.trim() === text || result.includes(JSON.stringify(text))) return true;
  if (text.length < MIN_QUOTE) return false;
  const spelt = spelling(text);
  return result.includes(text) || (spelt.length >= MIN_QUOTE && spelling(result).includes(spelt));
}
