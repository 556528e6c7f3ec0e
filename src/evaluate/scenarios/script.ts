import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { HANDLES } from '../../secrets/handles.ts';
import { resultAsJson } from '../../tools/result.ts';
import { type Tool, type ToolContext, ToolFailure, type Tools } from '../../tools/tool.ts';
import type { ToolReply } from './scenario.ts';

/** Whether a value has all that the expected one has. The log holds no secret, so a hidden one fits any of its length. */
export function fits(expected: Json, actual: Json | undefined): boolean {
  if (isList(expected))
    return isList(actual) && actual.length === expected.length && expected.every((item, at) => fits(item, actual[at]));
  if (isObject(expected))
    return isObject(actual) && Object.entries(expected).every(([key, item]) => fits(item, own(actual, key)));
  const [secret] = typeof actual === 'string' ? actual.matchAll(HANDLES) : [];
  if (secret && secret[0] === actual) {
    const typed = secret[1] === 'secret' ? String(expected) : String(expected).replace(/[ .-]/g, '');
    return [...typed].length === Number(secret[2]);
  }
  return expected === (actual ?? null);
}

/** A tool that has its real schemas, and does as the reply says. */
export function replying(tool: Tool, reply: (args: JsonObject, context: ToolContext) => ToolReply): Tool {
  return {
    ...tool,
    execute(input, context) {
      const args = resultAsJson(input);
      const { returns, fails, code, breaks, suspends, real } = reply(isObject(args) ? args : {}, context);
      if (real) return tool.execute(input, context);
      if (fails !== undefined) throw new ToolFailure(fails, { code });
      if (breaks !== undefined) throw new Error(breaks);
      if (suspends !== undefined) return context.suspend(suspends === true ? {} : { timeout: suspends });
      return returns;
    },
  };
}

/**
 * A project's tools under a script. Calls take a tool's replies in order, and the last one repeats. With no reply, a
 * read goes to the real tool, and a write is refused and reported to `onRefused`.
 */
export function scriptedTools(
  tools: Tools,
  script: Readonly<Record<string, readonly ToolReply[]>>,
  onRefused: (tool: string, args: JsonObject) => void,
): Tools {
  const scripted = Object.entries(tools).map(([name, tool]) => {
    const replies = own(script, name) ?? [];
    const used = new Set<number>();
    const byKey = new Map<string, ToolReply>();
    const next = (args: JsonObject): ToolReply => {
      const fitting = replies.flatMap(({ when = {} }, index) => (fits(when, args) ? [index] : []));
      const index = fitting.find((each) => !used.has(each)) ?? fitting.at(-1) ?? -1;
      used.add(index);
      const reply = replies[index];
      if (reply) return reply;
      if (tool.effect === 'lookup' || tool.effect === 'read') return { real: true };
      onRefused(name, args);
      return { fails: `The scenario does not script ${name}.` };
    };
    // A second attempt at one call ends as the first did.
    const reply = (args: JsonObject, { idempotencyKey }: ToolContext) => {
      const chosen = byKey.get(idempotencyKey) ?? next(args);
      byKey.set(idempotencyKey, chosen);
      return chosen;
    };
    return [name, replying(tool, reply)] as const;
  });
  return Object.fromEntries(scripted);
}
