import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import type { JsonObject } from '../../json.ts';
import { TOOL_NAME, type Tool, ToolFailure, type Tools } from '../../tools/tool.ts';
import { readApis } from './catalogue.ts';
import { parsed } from './chat.ts';

const Answer = z.object({ error: z.string().nullish(), response: z.json().optional() });

/**
 * The APIs of ToolBench's tool or query files, as tools that call its server or StableToolBench's.
 *
 * @example
 * tools: toolBenchTools(['data/toolenv/tools'], { url: 'http://localhost:8080/virtual' })
 */
export function toolBenchTools(
  paths: readonly string[],
  { url, key = '' }: { readonly url: string; readonly key?: string },
): Tools {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new HeddleError('toolBenchTools: `url` is no address. Give one such as http://localhost:8080/virtual.');
  const apis = readApis(paths).filter(([name]) => TOOL_NAME.test(name));
  const tools = apis.map(([name, { signature, address }]): [string, Tool<JsonObject>] => [
    name,
    {
      description: signature.description,
      effect: signature.effect,
      inputSchema: signature.input,
      customer: false,
      async execute(input, { signal }) {
        const response = await fetch(url, {
          method: 'POST',
          headers: { 'content-type': 'application/json', toolbench_key: key },
          body: JSON.stringify({ ...address, tool_input: JSON.stringify(input), strip: '', toolbench_key: key }),
          redirect: 'error',
          signal,
        });
        if (!response.ok) throw new Error(`ToolBench's server answered ${response.status}. Check its address and key.`);
        const answer = Answer.parse(await response.json());
        if (answer.error) throw new ToolFailure(answer.error);
        return parsed(answer.response);
      },
    },
  ]);
  return Object.fromEntries(tools);
}
