import type { Json } from '../json.ts';
import type { Prompt, Reply } from './prompt.ts';
import { connect } from './providers/connect.ts';
import type { Dialect } from './providers/dialect.ts';
import { wireMessages } from './providers/messages.ts';
import { captureReasoning } from './providers/reasoning.ts';
import type { Sdk, SdkCall } from './providers/sdk.ts';
import { wireTools } from './providers/tools.ts';
import type { Entry } from './spec.ts';

/** What OpenAI advises keeping free for a model's reasoning. */
const REASONING_TOKENS = 25_000;

/** A request limits its reply alone. A `maxTokens` in the model's settings limits spending, and is sent as it is. */
function tokenLimit({ maxTokens }: Prompt, entry: Entry, dialect: Dialect): number | undefined {
  if (maxTokens === undefined || entry.maxTokens !== undefined || !dialect.reasons) return maxTokens;
  return dialect.noLimit ? undefined : maxTokens + REASONING_TOKENS;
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
export async function generate(entry: Entry, prompt: Prompt, dialect: Dialect, signal: AbortSignal): Promise<Reply> {
  const { format } = prompt;
  const called = prompt.messages.flatMap((each) => (each.role === 'assistant' && each.calls) || []);
  const wire = wireTools(
    prompt.tools ?? [],
    called.map(({ tool }) => tool),
  );
  // `readSpec` has checked the version of a model's interface.
  const model = (entry.provider ? await connect(entry, dialect, { tools: wire.tools, format }) : entry.model) as Sdk;
  const isResponses = model.provider.endsWith('.responses');
  const source = `${entry.name} ${model.provider}`;
  const strictness = format?.strict === false ? { strictJsonSchema: false } : {};
  const forceReasoning = dialect.noEncryptedReasoning ? false : dialect.reasons;
  // The Responses API keeps every request unless told not to.
  const responses = isResponses ? { store: false, forceReasoning } : {};
  const call: SdkCall = {
    prompt: wireMessages(prompt, wire, source, dialect),
    temperature: dialect.noTemperature ? undefined : prompt.temperature,
    maxOutputTokens: tokenLimit(prompt, entry, dialect),
    abortSignal: signal,
    providerOptions: { openai: { ...strictness, ...responses }, openaiCompatible: strictness },
    ...(wire.tools.length > 0 && {
      toolChoice: { type: 'auto' },
      tools: wire.tools.map(({ name, description, input }) => {
        const inputSchema = dialect.jsonSchemas ? {} : input;
        // Without `strict: false`, the Responses API makes every optional argument a required one.
        return { type: 'function', name, description, inputSchema, ...(isResponses && { strict: false }) };
      }),
    }),
    ...(format && {
      responseFormat: { type: 'json', name: 'reply', schema: dialect.jsonSchemas ? undefined : format.schema },
    }),
  };

  const { content, finishReason, usage } = await model.doGenerate(call);
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const asked = content.flatMap((part) => (part.type === 'tool-call' && !part.providerExecuted ? [part] : []));
  const reasoning = captureReasoning(content, source);
  return {
    text: text.replace(REASONING, ''),
    calls: asked.map(({ toolCallId, toolName, input }) => {
      return wire.fromWire({ id: toolCallId || crypto.randomUUID(), tool: toolName, args: argumentsOf(input) });
    }),
    ...(reasoning !== undefined && { reasoning }),
    reasoned:
      !!usage?.outputTokens?.reasoning || content.some(({ type }) => type === 'reasoning') || REASONING.test(text),
    ending: typeof finishReason === 'string' ? finishReason : finishReason?.unified,
    inputTokens: tokensOf(usage?.inputTokens),
    outputTokens: tokensOf(usage?.outputTokens),
  };
}
