import { isObject, type JsonObject } from '../../json.ts';
import { accessOf, apiVersionOf } from '../endpoint.ts';
import type { ModelTool } from '../model.ts';
import type { Entry, HostedEntry, SdkModel } from '../spec.ts';
import type { Dialect } from './dialect.ts';
import { revealError } from './errors.ts';

/** The parts of a request that the body may have to be amended for. */
export interface Asked {
  readonly tools: readonly ModelTool[];
  readonly format?: { readonly schema: JsonObject; readonly strict: boolean };
}

/** The API to try first, where a model may be served by either of OpenAI's. */
export function usualApi(entry: Entry): Dialect['api'] {
  if (entry.provider === 'openai') return 'responses';
  if (entry.provider === 'azure') return apiVersionOf(entry) ? 'chat' : 'responses';
  return entry.provider === 'compatible' ? 'chat' : undefined;
}

/** A `body` that was written for Chat Completions, in the words of the Responses API. */
export function forResponses({
  reasoning_effort: effort,
  max_tokens,
  max_completion_tokens,
  ...rest
}: JsonObject): JsonObject {
  const limit = max_completion_tokens ?? max_tokens;
  return {
    ...(effort && { reasoning: { effort } }),
    ...(limit !== undefined && { max_output_tokens: limit }),
    ...rest,
  };
}

function forGoogle(sent: JsonObject, given: JsonObject, dialect: Dialect, { tools, format }: Asked): JsonObject {
  const functionDeclarations = tools.map(({ name, description, input }) => {
    return { name, description, parametersJsonSchema: input };
  });
  const generationConfig = {
    ...(isObject(sent.generationConfig) && sent.generationConfig),
    ...(dialect.jsonSchemas && format && { responseJsonSchema: format.schema }),
    ...(isObject(given.generationConfig) && given.generationConfig),
  };
  const declared = dialect.jsonSchemas && tools.length > 0 && { tools: [{ functionDeclarations }] };
  return { ...declared, ...given, generationConfig };
}

/** The fields to put in the SDK's body. A null takes one out. */
function amendments(sent: JsonObject, entry: HostedEntry, dialect: Dialect, asked: Asked): JsonObject {
  const given = entry.body ?? {};
  if (entry.provider === 'google') return forGoogle(sent, given, dialect, asked);
  if (dialect.api === 'responses') return { model: entry.model, ...forResponses(given) };
  return {
    model: entry.model,
    ...(dialect.completionTokens && sent.max_tokens && { max_tokens: null, max_completion_tokens: sent.max_tokens }),
    ...given,
    ...(dialect.toolsWithoutReasoning && asked.tools.length > 0 && { reasoning_effort: 'none' }),
  };
}

const KEY_HEADERS = ['authorization', 'api-key', 'x-api-key', 'x-goog-api-key'];

/** The AI SDK's model for an entry, for one request. Only that provider's package is loaded. */
export async function connect(entry: HostedEntry, dialect: Dialect, asked: Asked): Promise<SdkModel> {
  const { baseURL, query, apiKey = '' } = accessOf(entry);
  const send: typeof fetch = async (address, init) => {
    const url = new URL(String(address));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const headers = new Headers(init?.headers);
    if (apiKey === '') for (const name of KEY_HEADERS) headers.delete(name);
    for (const [name, value] of Object.entries(entry.headers ?? {})) headers.set(name, value);
    const sent = JSON.parse(String(init?.body));
    const fields = Object.entries({ ...sent, ...amendments(sent, entry, dialect, asked) });
    const body = JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value !== null)));
    // Following a redirect would carry a key in a header such as `api-key` to another host.
    return revealError(await fetch(url, { ...init, headers, body, redirect: 'manual' }));
  };
  const settings = { baseURL, apiKey, fetch: send };
  const { provider, model } = entry;
  const isResponses = dialect.api === 'responses';

  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(model);
  if (provider === 'google') return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(model);
  if (provider === 'openrouter') {
    const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
    return createOpenRouter(settings).chat(model, { structuredOutputs: { strict: asked.format?.strict } });
  }
  if (provider === 'azure') {
    const { createAzure } = await import('@ai-sdk/azure');
    const apiVersion = isResponses ? undefined : apiVersionOf(entry);
    const azure = createAzure({
      ...settings,
      ...(apiVersion ? { apiVersion, useDeploymentBasedUrls: true } : { baseURL: `${baseURL}/v1` }),
    });
    return isResponses ? azure.responses(model) : azure.chat(model);
  }
  if (provider === 'openai' || isResponses) {
    const openai = (await import('@ai-sdk/openai')).createOpenAI(settings);
    return isResponses ? openai.responses(model) : openai.chat(model);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...settings, name: provider, supportsStructuredOutputs: true })(model);
}
