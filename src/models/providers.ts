import { accessOf, apiVersionOf } from './endpoint.ts';
import type { HostedEntry, SdkModel } from './spec.ts';

/** The AI SDK's model for an entry. Only that provider's package is loaded. */
export async function connect(entry: HostedEntry): Promise<SdkModel> {
  const { baseURL, query, apiKey } = accessOf(entry);
  const send: typeof fetch = (address, init) => {
    const url = new URL(String(address));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const body = entry.body ? JSON.stringify({ ...JSON.parse(String(init?.body)), ...entry.body }) : init?.body;
    // Following a redirect would carry a key in a header such as `api-key` to another host.
    return fetch(url, { ...init, body, redirect: 'manual' });
  };
  const settings = { baseURL, apiKey: apiKey ?? '', headers: { ...entry.headers }, fetch: send };
  switch (entry.provider) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).chat(entry.model);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(entry.model);
    case 'azure': {
      const apiVersion = apiVersionOf(entry);
      const route = apiVersion ? { apiVersion, useDeploymentBasedUrls: true } : { baseURL: `${baseURL}/v1` };
      return (await import('@ai-sdk/azure')).createAzure({ ...settings, ...route }).chat(entry.model);
    }
    case 'openrouter':
    case 'compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: entry.provider, supportsStructuredOutputs: true })(
        entry.model,
      );
    }
  }
}
