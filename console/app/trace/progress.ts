import type { ConversationEvent } from '../../../src/conversation/events.ts';
import type { Decision } from '../../../src/personalize/decision.ts';

/** How far one task has come in one workflow: its own, or one that it runs. */
export interface Pass {
  readonly key: string;
  readonly task: string;
  readonly workflow: string;
  readonly hash: string;
  readonly taken: ReadonlySet<number>;
  readonly decisions: readonly Decision[];
  /** The line that the conversation stands at. At most one pass has one. */
  readonly current?: number;
  readonly outcome?: string;
}

/** The passes of a conversation in the order they began, and the one that it was in last. */
export function progressOf(events: readonly ConversationEvent[]): { passes: readonly Pass[]; latest?: Pass } {
  type Open = { -readonly [Key in keyof Pass]: Pass[Key] } & { taken: Set<number> };
  const passes = new Map<string, Open>();
  const positions = new Map<string, readonly [Open, number | undefined]>();
  let front: string | undefined;

  function passOf({ task, workflow, hash }: Pick<Pass, 'task' | 'workflow' | 'hash'>): Open {
    const key = `${task} ${hash}`;
    const pass = passes.get(key) ?? { key, task, workflow, hash, taken: new Set<number>(), decisions: [] };
    passes.set(key, pass);
    return pass;
  }

  for (const { type, data } of events) {
    if (type === 'task.started' || type === 'steps') {
      const pass = passOf(data);
      const lines = type === 'steps' ? data.lines : [];
      for (const line of lines) pass.taken.add(line);
      const [before, line] = positions.get(data.task) ?? [];
      positions.set(data.task, [pass, lines.at(-1) ?? (before === pass ? line : undefined)]);
      front = data.task;
    } else if (type === 'personalized') passOf(data).decisions = data.decisions;
    else if (type === 'task.resumed') front = data.task;
    else if (type === 'task.ended') {
      for (const pass of passes.values()) if (pass.task === data.task) pass.outcome = data.outcome;
    }
  }
  const [latest, line] = (front === undefined ? undefined : positions.get(front)) ?? [];
  if (latest && latest.outcome === undefined) latest.current = line;
  return { passes: [...passes.values()], latest };
}
