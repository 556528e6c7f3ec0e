import { z } from 'zod';
import { conform } from '../../files/shape.ts';
import { isObject, type Json, type JsonObject } from '../../json.ts';
import type { Signatures, ToolSignature } from '../../workflow/signature.ts';
import { groupBy, type RecordedCall, type Run, valueKey } from '../run.ts';
import { parsed, readChat } from './chat.ts';

const Offered = z.object({
  name: z.string(),
  description: z.string().default(''),
  parameters: z.record(z.string(), z.json()).optional(),
});
const Answer = z.object({
  win: z.boolean(),
  answer_generation: z.object({
    query: z.string(),
    function: z.array(Offered).default([]),
    train_messages: z.array(z.array(z.json())).default([]),
  }),
});

const Parameters = z
  .array(z.object({ name: z.string(), type: z.string().nullish(), description: z.string().nullish() }))
  .nullish();
const Api = z.object({
  name: z.string().optional(),
  api_name: z.string().optional(),
  tool_name: z.string().optional(),
  category_name: z.string().optional(),
  description: z.string().nullish(),
  api_description: z.string().nullish(),
  method: z.string().nullish(),
  required_parameters: Parameters,
  optional_parameters: Parameters,
});
const ToolFile = z.object({ tool_name: z.string().optional(), api_list: z.array(Api) });

/** An answer file wraps each API's description in the same words. */
const OWN_WORDS =
  /^This is the subfunction for tool "[^"]*", you can use this tool\.(?:The description of this function is: ")?(.*?)"?$/s;
const KEYWORDS = ['from', 'class', 'return', 'false', 'true', 'id', 'and'];
const TYPES: Readonly<Record<string, string>> = { NUMBER: 'number', BOOLEAN: 'boolean' };

/** A result is `{error, response}`, cut off at a length that often leaves it no JSON. */
function unwrapped(call: RecordedCall): RecordedCall {
  const { result } = call;
  if (isObject(result)) return { ...call, result: parsed(result.response), failed: Boolean(result.error) };
  const [, error, response] = /^\{"error": "(.*?)", "response": "(.*)$/s.exec(String(result)) ?? [];
  return response === undefined ? call : { ...call, result: response, failed: error !== '' };
}

/** The run in a ToolBench answer file with the tools that it was offered, or nothing unless it won with an answer. */
export function readAnswer(record: JsonObject, place: string): { run: Run; tools: Signatures } | undefined {
  const { win, answer_generation: answer } = conform(Answer, record, place);
  const messages = answer.train_messages.at(-1);
  if (!win || !messages) return undefined;
  const { calls } = readChat({ messages }, place);
  if (calls.findLast(({ tool }) => tool === 'Finish')?.args.return_type !== 'give_answer') return undefined;
  const offered = answer.function.filter(({ name }) => name !== 'Finish');
  const tools = offered.map(({ name, description, parameters }): [string, ToolSignature] => [
    name,
    { description: OWN_WORDS.exec(description)?.[1] ?? description, effect: 'read', input: parameters },
  ]);
  // The other messages are the search's own prompts and the model's thoughts.
  const request = { at: -1, from: 'customer', text: answer.query.trim() } as const;
  // The search also repeats itself, and invents functions.
  const isOffered = ({ tool }: RecordedCall) =>
    tool !== 'Finish' && (offered.length === 0 || offered.some(({ name }) => name === tool));
  const tries = groupBy(calls.filter(isOffered).map(unwrapped), ({ tool, args }) => `${tool} ${valueKey(args)}`);
  const made = [...tries.values()]
    .flatMap((same) => same.find(({ failed }) => !failed) ?? same.slice(0, 1))
    .sort((a, b) => a.at - b.at);
  return { run: { place, messages: [request], calls: made, isQuery: true }, tools: Object.fromEntries(tools) };
}

function standardised(name: string): string {
  const plain = name.replace(/[^\u4e00-\u9fa5a-zA-Z0-9]+/g, '_').replace(/^_|_$/g, '');
  return plain.toLowerCase().replace(/^(?=\d)/, 'get_');
}

function safeName(name: string): string {
  return KEYWORDS.includes(standardised(name)) ? `is_${standardised(name)}` : standardised(name);
}

/** An API, with the names by which ToolBench's server knows it. A tool file has its category only in its path. */
export interface ToolBenchApi {
  readonly signature: ToolSignature;
  readonly address: { readonly category?: string; readonly tool_name: string; readonly api_name: string };
}

/** The APIs in a ToolBench tool file or query, under the names that its runs call them by. */
export function readToolFile(value: unknown, place: string): [string, ToolBenchApi][] {
  const file = conform(ToolFile, value, place);
  return file.api_list.map((api) => {
    const [required, optional] = [api.required_parameters ?? [], api.optional_parameters ?? []];
    const properties = [...required, ...optional].map(({ name, type, description }): [string, Json] => [
      safeName(name),
      { type: TYPES[type?.toUpperCase() ?? ''] ?? 'string', description: description ?? '' },
    ]);
    const address = {
      category: api.category_name,
      tool_name: standardised(api.tool_name ?? file.tool_name ?? ''),
      api_name: safeName(api.name ?? api.api_name ?? ''),
    };
    const signature: ToolSignature = {
      description: api.description ?? api.api_description ?? '',
      effect: /^(?:get|head)$/i.test(api.method ?? 'get') ? 'read' : 'write',
      input: {
        type: 'object',
        properties: Object.fromEntries(properties),
        required: required.map((parameter) => safeName(parameter.name)),
      },
    };
    return [`${address.api_name}_for_${address.tool_name}`.slice(-64), { signature, address }];
  });
}
