import { HeddleError } from '../errors.ts';
import { ModelError } from './model.ts';
import { type HostedEntry, isAddress, type ModelSpec, type Provider, readSpec } from './spec.ts';

const SOURCES: Record<Provider, { keys: readonly string[]; address?: string; usual?: string }> = {
  openai: { keys: ['OPENAI_API_KEY'], address: 'OPENAI_BASE_URL', usual: 'https://api.openai.com/v1' },
  anthropic: { keys: ['ANTHROPIC_API_KEY'], address: 'ANTHROPIC_BASE_URL', usual: 'https://api.anthropic.com/v1' },
  google: {
    keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
    address: 'GOOGLE_GEMINI_BASE_URL',
    usual: 'https://generativelanguage.googleapis.com/v1beta',
  },
  azure: { keys: ['AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'], address: 'AZURE_OPENAI_ENDPOINT' },
  openrouter: { keys: ['OPENROUTER_API_KEY'], address: 'OPENROUTER_BASE_URL', usual: 'https://openrouter.ai/api/v1' },
  // One provider's key is never offered to another's server.
  compatible: { keys: ['HEDDLE_MODEL_API_KEY'] },
};

function variable(name: string | undefined): string | undefined {
  return name === undefined ? undefined : process.env[name]?.trim() || undefined;
}

/** Where a model is served and with which key, from its settings or else the environment. */
export function accessOf(entry: HostedEntry): { baseURL: string; query: Record<string, string>; apiKey?: string } {
  const { keys, address, usual } = SOURCES[entry.provider];
  const resource = entry.provider === 'azure' ? variable('AZURE_RESOURCE_NAME') : undefined;
  const given = entry.baseURL ?? variable(address) ?? (resource && `https://${resource}.openai.azure.com`);
  const text = given ?? usual;
  if (text === undefined || !isAddress(text)) {
    const remedy = address ? `Set ${address}, or give \`baseURL\`.` : 'Give `baseURL`.';
    throw new ModelError('rejected', `${entry.name} has no usable address. ${remedy}`);
  }
  const apiKey = entry.apiKey?.trim() || keys.map(variable).find((key) => key !== undefined);
  if (apiKey === undefined && given === undefined) {
    throw new ModelError('rejected', `${entry.name} has no key. Set ${keys[0]} in the environment or in .env.`);
  }
  const url = new URL(text);
  let path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  if (entry.provider === 'azure') path = `${path.replace(/\/openai(\/v1)?$/, '')}/openai`;
  else path ||= entry.provider === 'google' ? '/v1beta' : '/v1';
  return { baseURL: url.origin + path, query: Object.fromEntries(url.searchParams), apiKey };
}

/** Azure's dated API version, if this model uses one. */
export function apiVersionOf(entry: HostedEntry): string | undefined {
  const version = entry.apiVersion ?? variable('AZURE_OPENAI_API_VERSION') ?? variable('OPENAI_API_VERSION');
  return version === 'v1' ? undefined : version;
}

/** An OpenAI-compatible server. `headers` hold the key, so they must not be logged. */
export interface Endpoint {
  readonly baseURL: string;
  /** The whole address of chat completions, with any query that the server needs. */
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly model: string;
}

/** The endpoint of a model that is served in OpenAI's format. */
export function endpointFor(entry: HostedEntry): Endpoint {
  let { baseURL, query, apiKey } = accessOf(entry);
  const azure = entry.provider === 'azure';
  const version = azure && apiVersionOf(entry);
  if (azure) baseURL += version ? `/deployments/${encodeURIComponent(entry.model)}` : '/v1';
  if (entry.provider === 'google') baseURL += '/openai';
  const url = new URL(`${baseURL}/chat/completions`);
  url.search = new URLSearchParams({ ...query, ...(version && { 'api-version': version }) }).toString();
  const key = apiKey && (azure ? { 'api-key': apiKey } : { authorization: `Bearer ${apiKey}` });
  const own = Object.entries(entry.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  return { baseURL, url: url.href, headers: { ...key, ...Object.fromEntries(own) }, model: entry.model };
}

/** Where to forward chat completions for a spec; for a list, its first model. */
export function endpointOf(spec: ModelSpec): Endpoint {
  const [entry] = readSpec(spec, 'model');
  if (!entry?.provider || entry.provider === 'anthropic') {
    const remedy = 'Name an openai/, google/, azure/ or openrouter/ model, or http://HOST/v1#NAME.';
    throw new HeddleError(
      `${entry?.name} is not served in OpenAI's format, so nothing can be forwarded to it. ${remedy}`,
    );
  }
  return endpointFor(entry);
}
