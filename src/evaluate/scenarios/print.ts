import { Document, isCollection, isMap, isScalar, isSeq, visit } from 'yaml';
import type { Scenario, ToolReply } from './scenario.ts';

const SHAREABLE = ['customerId', 'verified', 'workflow', 'now'] as const;
const LINE_WIDTH = 120;

/** The value that at least two have, and that most of them do. */
function commonest<T>(values: readonly T[]): T | undefined {
  const counts = new Map<string, { value: T; count: number }>();
  for (const value of values) {
    const key = JSON.stringify(value);
    counts.set(key, { value, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  const [best] = [...counts.values()].sort((a, b) => b.count - a.count);
  return best && best.count > 1 ? best.value : undefined;
}

function toolsIn(entries: readonly (readonly [string, readonly ToolReply[]])[]) {
  if (entries.length === 0) return undefined;
  return Object.fromEntries(entries.map(([name, replies]) => [name, replies.length === 1 ? replies[0] : replies]));
}

function withSharedSetup(scenarios: readonly Scenario[]) {
  const [first] = scenarios;
  const keys = SHAREABLE.filter((key) => scenarios.every((each) => each[key] === first?.[key]));
  const scripts = scenarios.flatMap(({ tools = {} }) => Object.entries(tools));
  const shared = new Map<string, readonly ToolReply[]>();
  for (const name of new Set(scripts.map(([name]) => name))) {
    const replies = commonest(scripts.flatMap(([other, replies]) => (other === name ? [replies] : [])));
    if (replies) shared.set(name, replies);
  }
  const isOwn = ([name, replies]: [string, ToolReply[]]) =>
    JSON.stringify(shared.get(name)) !== JSON.stringify(replies);
  return {
    ...Object.fromEntries(keys.map((key) => [key, first?.[key]])),
    tools: toolsIn([...shared]),
    scenarios: scenarios.map((scenario) => ({
      ...scenario,
      ...Object.fromEntries(keys.map((key) => [key, undefined])),
      tools: toolsIn(Object.entries(scenario.tools ?? {}).filter(isOwn)),
    })),
  };
}

/** Scenarios as a YAML file. What several of them have in common is written once. */
export function printScenarios(scenarios: readonly Scenario[], comment?: string): string {
  const contents =
    scenarios.length > 1
      ? withSharedSetup(scenarios)
      : scenarios.map((scenario) => ({ ...scenario, tools: toolsIn(Object.entries(scenario.tools ?? {})) }));
  const document = new Document(contents, { aliasDuplicateObjects: false });
  document.commentBefore = comment?.replace(/^/gm, ' ') ?? null;
  visit(document, {
    Pair(_, { key, value }) {
      const name = isScalar(key) ? key.value : undefined;
      const fits = (node: unknown) => JSON.stringify(node).length < LINE_WIDTH - 30;
      if (name === 'scenarios' && isSeq(value)) {
        for (const item of value.items.slice(1)) if (isMap(item)) item.spaceBefore = true;
        if (isScalar(key)) key.spaceBefore = true;
      } else if (name === 'tools' && isMap(value)) {
        for (const pair of value.items) if (isMap(pair.value) && fits(pair)) pair.value.flow = true;
      } else if (name === 'calls' && isSeq(value)) {
        for (const call of value.items.filter((item) => isMap(item)))
          for (const pair of call.items) if (isMap(pair.value) && fits(pair)) pair.value.flow = true;
      } else if (name === 'returns' && isCollection(value) && fits(value)) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}
