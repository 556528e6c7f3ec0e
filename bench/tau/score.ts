import { canonical, isList } from '../../src/json.ts';
import type { Call, Task } from './tasks.ts';

/** How a run differs from what its task expects. It passes if it does not. */
export interface Score {
  readonly pass: boolean;
  readonly missing: readonly Call[];
  readonly extra: readonly Call[];
  readonly unsaid: readonly string[];
}

/** The same for two calls that differ only in the order of their items. Each item keeps its replacement. */
function keyOf({ tool, args }: Call): string {
  const { item_ids: items, new_item_ids: replacements, ...rest } = args;
  if (!isList(items)) return canonical([tool, args]);
  const pairs = items.map((id, at) => canonical([id, (isList(replacements) && replacements[at]) || null]));
  return canonical([tool, rest, pairs.sort()]);
}

function without(calls: readonly Call[], others: readonly Call[]): Call[] {
  const left = [...calls];
  for (const other of others) {
    const at = left.findIndex((call) => keyOf(call) === keyOf(other));
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

const plain = (text: string) => text.replaceAll(',', '').toLowerCase();

/** Scores a run's successful calls and the agent's messages. A task without `actions` has no score. */
export function score(
  { actions, must_say }: Pick<Task, 'actions' | 'must_say'>,
  calls: readonly Call[],
  said: readonly string[],
  isWrite: (tool: string) => boolean,
): Score | undefined {
  if (!actions) return undefined;
  const expected = actions.filter(({ tool }) => isWrite(tool));
  const made = calls.filter(({ tool }) => isWrite(tool));
  const missing = without(expected, made);
  const extra = without(made, expected);
  const unsaid = (must_say ?? []).filter((words) => !said.some((text) => plain(text).includes(plain(words))));
  return { pass: missing.length + extra.length + unsaid.length === 0, missing, extra, unsaid };
}
