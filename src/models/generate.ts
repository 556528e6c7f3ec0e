import type { LanguageModel } from 'ai';
import { isObject, type Json, type JsonObject } from '../json.ts';
import type { ModelCall, ModelMessage, ModelTool } from './model.ts';
import type { SdkModel } from './spec.ts';

type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>;
type Call = Parameters<Model['doGenerate']>[0];

/** All that is sent to a model, and so all that its reply depends on. */
export interface Prompt {
  readonly system?: string;
  readonly messages: readonly ModelMessage[];
  readonly temperature: number;
  readonly maxTokens?: number;
  readonly tools?: readonly ModelTool[];
  readonly format?: { readonly schema: JsonObject; readonly strict: boolean };
}

/** What a model sent back, before it is judged. Token counts are missing when the provider gave none. */
export interface Reply {
  readonly text: string;
  readonly calls: readonly ModelCall[];
  readonly ending: string;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}

function messageFor(message: ModelMessage): Call['prompt'][number] {
  const text = { type: 'text', text: message.content } as const;
  if (message.role === 'user') return { role: 'user', content: [text] };
  if (message.role === 'tool') {
    const output = { type: 'text', value: message.content } as const;
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId: message.id, toolName: message.tool, output }] };
  }
  // Providers refuse a history that holds empty text, or arguments that are not an object.
  const calls = (message.calls ?? []).map(({ id, tool, args }) => {
    return { type: 'tool-call', toolCallId: id, toolName: tool, input: isObject(args) ? args : {} } as const;
  });
  return { role: 'assistant', content: message.content === '' ? calls : [text, ...calls] };
}

function callFor({ system, messages, temperature, maxTokens, tools, format }: Prompt, signal: AbortSignal): Call {
  const said = messages.filter((each) => each.role !== 'assistant' || each.content !== '' || each.calls?.length);
  const loose = { strictJsonSchema: false };
  return {
    prompt: [...(system ? [{ role: 'system', content: system } as const] : []), ...said.map(messageFor)],
    temperature,
    maxOutputTokens: maxTokens,
    abortSignal: signal,
    ...(tools?.length && {
      toolChoice: { type: 'auto' },
      tools: tools.map(({ name, description, input }) => {
        return { type: 'function', name, description, inputSchema: { type: 'object', properties: {}, ...input } };
      }),
    }),
    ...(format && { responseFormat: { type: 'json', name: 'reply', schema: format.schema } }),
    ...(format?.strict === false && { providerOptions: { openai: loose, openaiCompatible: loose } }),
  };
}

function argumentsOf(input: Json | undefined): Json {
  if (typeof input !== 'string') return input ?? {};
  try {
    return input.trim() === '' ? {} : JSON.parse(input);
  } catch {
    return input;
  }
}

/** Version 2 of the model interface gives plain counts. Some servers send zeros when they do not count. */
function tokensOf(count: number | { total: number | undefined } | undefined): number | undefined {
  return (typeof count === 'object' ? count.total : count) || undefined;
}

/** Some servers leave a model's reasoning at the start of its reply. */
const REASONING = /^\s*<think>[\s\S]*?(<\/think>\s*|$)/;

/** One request through the AI SDK's model interface. Retries, time-outs and tool calls are the caller's. */
export async function generate(model: SdkModel, prompt: Prompt, signal: AbortSignal): Promise<Reply> {
  // Versions 2 to 4 of the interface agree on all that is used here, but for the two fields read both ways.
  const { content, finishReason, usage } = await (model as Model).doGenerate(callFor(prompt, signal));
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const asked = content.flatMap((part) => (part.type === 'tool-call' && !part.providerExecuted ? [part] : []));
  return {
    text: text.replace(REASONING, ''),
    calls: asked.map(({ toolCallId, toolName, input }) => {
      return { id: toolCallId || crypto.randomUUID(), tool: toolName, args: argumentsOf(input) };
    }),
    ending: typeof finishReason === 'string' ? finishReason : finishReason?.unified,
    inputTokens: tokensOf(usage?.inputTokens),
    outputTokens: tokensOf(usage?.outputTokens),
  };
}
