import type { JsonObject } from '../json.ts';
import { accessOf, endpointFor } from './endpoint.ts';
import type { HostedEntry, SdkModel } from './spec.ts';

/** The SDK's request with these fields put in its body, and those that are null taken out. */
function amended(init: RequestInit | undefined, fields: JsonObject): RequestInit {
  const body = Object.entries({ ...JSON.parse(String(init?.body)), ...fields }).filter(([, value]) => value !== null);
  // Following a redirect would carry a key in a header such as `api-key` to another host.
  return { ...init, body: JSON.stringify(Object.fromEntries(body)), redirect: 'manual' };
}

/** The AI SDK's model for an entry. Only that provider's package is loaded. */
export async function connect(entry: HostedEntry): Promise<SdkModel> {
  if (entry.provider === 'anthropic') {
    const { baseURL, query, apiKey = '' } = accessOf(entry);
    const search = new URLSearchParams(query).toString();
    const send: typeof fetch = (url, init) => fetch(search ? `${url}?${search}` : url, amended(init, entry.body ?? {}));
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic({ baseURL, apiKey, headers: { ...entry.headers }, fetch: send })(entry.model);
  }
  // The rest share one format, and differ only in the address and headers that the endpoint gives.
  const { baseURL, url, headers, model } = endpointFor(entry);
  const send: typeof fetch = (_, init) =>
    fetch(url, {
      ...amended(init, { model, ...entry.body }),
      headers: { 'content-type': 'application/json', ...headers },
    });
  if (entry.provider === 'openai' || entry.provider === 'azure') {
    const { createOpenAI } = await import('@ai-sdk/openai');
    // The SDK tells by name which models refuse a temperature, and would take Azure's `gpt-35` for a late one.
    return createOpenAI({ baseURL, apiKey: '', fetch: send }).chat(model.replace(/^gpt-35/, 'gpt-3.5'));
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ baseURL, fetch: send, name: entry.provider, supportsStructuredOutputs: true })(model);
}
