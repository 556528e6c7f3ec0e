import { messageOf } from '../../errors.ts';
import { isObject, type JsonObject, own } from '../../json.ts';
import { factKey } from '../../personalize/lookups.ts';
import { resultAsJson } from '../../tools/result.ts';
import { isToolFailure, type Tool, ToolFailure, type Tools } from '../../tools/tool.ts';
import type { ToolReply } from '../scenarios/scenario.ts';
import { replying, scriptedTools } from '../scenarios/script.ts';
import type { Profile, RealTools } from './profile.ts';

/** What a tool was given, and what it did. */
export interface Recorded {
  readonly tool: string;
  readonly args: JsonObject;
  readonly reply: ToolReply;
}

/** The tools of one conversation, and what they have done so far, by idempotency key. */
export interface Toolbox {
  readonly tools: Tools;
  readonly recorded: ReadonlyMap<string, Recorded>;
  /** The tools that were not called, because the profile has no result for them. */
  readonly refused: readonly string[];
}

const isWrite = ({ effect = 'write' }: Tool) => effect === 'write';

function recording(tools: Tools, refused: readonly string[]): Toolbox {
  const recorded = new Map<string, Recorded>();
  const watched = Object.entries(tools).map(([name, tool]): [string, Tool] => {
    const execute: Tool['execute'] = async (input, context) => {
      const args = resultAsJson(input);
      const note = (reply: ToolReply) =>
        recorded.set(context.idempotencyKey, { tool: name, args: isObject(args) ? args : {}, reply });
      note({ breaks: 'The call did not end.' });
      try {
        const suspend = () => {
          throw new Error('An experiment cannot wait for a suspended call. Give its result in the profile.');
        };
        const result = resultAsJson(await tool.execute(input, { ...context, suspend }));
        note({ returns: result });
        return result;
      } catch (error) {
        note(isToolFailure(error) ? { fails: error.message, code: error.code } : { breaks: messageOf(error) });
        throw error;
      }
    };
    return [name, { ...tool, execute }];
  });
  return { tools: Object.fromEntries(watched), recorded, refused };
}

function isReal(tool: Tool, real: RealTools): boolean {
  return real === 'writes' || (real === 'reads' && !isWrite(tool));
}

/** Tools that answer from a profile. Where it is silent they fail, unless they may be real. */
export function toolboxFor(tools: Tools, profile: Profile, real: RealTools): Toolbox {
  const refused: string[] = [];
  const guarded = Object.entries(tools).map(([name, tool]) => {
    const execute = () => {
      refused.push(name);
      throw new ToolFailure(`${name} has no result for this customer.`);
    };
    return [name, isReal(tool, real) ? tool : { ...tool, execute }];
  });
  const inner: Tools = Object.fromEntries(guarded);
  // A script lets only reads through where it is silent. What may pass has been settled above.
  const asReads = Object.entries(inner).map(([name, tool]) => [name, { ...tool, effect: 'read' }]);
  const scripted = Object.entries(scriptedTools(Object.fromEntries(asReads), profile.tools ?? {}, () => {}));
  const restored = scripted.map(([name, { execute }]) => [name, { ...own(inner, name), execute }]);
  return recording(Object.fromEntries(restored), refused);
}

/**
 * Tools that end as they did in a run, or else as in its rehearsal, or else as the profile says. They never write: a
 * write that is left over ends as it did with other arguments, or is taken to succeed.
 */
export function replayOf(tools: Tools, profile: Profile, run: Toolbox, rehearsal: Toolbox, real: RealTools): Toolbox {
  const sources = [run, rehearsal].map(({ recorded, refused }) =>
    [...recorded.values()].filter(({ tool }) => !refused.includes(tool)),
  );
  const harmless = Object.entries(tools).map(([name, tool]) => {
    const made = sources.flat().find((each) => each.tool === name)?.reply ?? { returns: {} };
    return [name, isWrite(tool) && real === 'writes' ? replying(tool, () => made) : tool];
  });
  const fallbacks = toolboxFor(Object.fromEntries(harmless), profile, real);
  const attempts = new Map<string, string[]>();
  const replayed = Object.entries(fallbacks.tools).map(([name, tool]) => {
    const reply = (args: JsonObject, { idempotencyKey }: { readonly idempotencyKey: string }): ToolReply => {
      const key = factKey(name, args);
      const keys = [...new Set([...(attempts.get(key) ?? []), idempotencyKey])];
      attempts.set(key, keys);
      const [ran = [], rehearsed = []] = sources.map((all) =>
        all.filter((each) => factKey(each.tool, each.args) === key),
      );
      const nth = keys.indexOf(idempotencyKey);
      return (ran[nth] ?? rehearsed[nth] ?? ran.at(-1) ?? rehearsed.at(-1))?.reply ?? { real: true };
    };
    return [name, replying(tool, reply)];
  });
  return recording(Object.fromEntries(replayed), fallbacks.refused);
}
