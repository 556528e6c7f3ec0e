import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HeddleError, messageOf } from '../errors.ts';
import { remedyForJson } from '../files/json.ts';
import { readText, shownPath } from '../files/text.ts';
import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../json.ts';
import { type ModelSettings, type Provider, readSpec } from './spec.ts';

/** Fields of an entry that AutoGen passes on in the body of each request. */
const OPENAI_FIELDS = [
  'top_p',
  'seed',
  'stop',
  'frequency_penalty',
  'presence_penalty',
  'reasoning_effort',
  'max_completion_tokens',
  'parallel_tool_calls',
  'user',
];
const ANTHROPIC_FIELDS = { top_p: 'top_p', top_k: 'top_k', stop_sequences: 'stop_sequences', thinking: 'thinking' };
const GOOGLE_FIELDS = { top_p: 'topP', top_k: 'topK', seed: 'seed', stop_sequences: 'stopSequences' };

/** Where a config list is looked for, and which of its entries are wanted. */
export interface ConfigListOptions {
  /** The folder of the file; the current one unless given. */
  readonly fileLocation?: string;
  /** Allowed values by field. Every field must match, and any of its values will do. */
  readonly filter?: Readonly<Record<string, Json>>;
}

function sourceOf(name: string, folder: string): { readonly text: string; readonly place: string } {
  const value = own(process.env, name)?.trim();
  if (value && /^[[{]|"/.test(value) && !existsSync(value)) return { text: value, place: `The variable ${name}` };
  if (value && !existsSync(value)) {
    throw new HeddleError(`The variable ${name} is neither JSON nor the path of a file. Check the path.`, 'not-found');
  }
  const path = value || resolve(folder, name);
  if (existsSync(path)) return { text: readText(path), place: shownPath(path) };
  const remedy = 'Put a JSON list of models in either.';
  throw new HeddleError(`There is no variable ${name} and no file ${shownPath(path)}. ${remedy}`, 'not-found');
}

/** The parser's own message quotes the text, and so the keys in it. */
function parseQuietly(text: string, place: string): unknown {
  // AutoGen's sample file has comment lines.
  const json = text.replace(/^[ \t]*\/\/.*$/gm, '');
  try {
    return JSON.parse(json);
  } catch (error) {
    const offset = /position (\d+)/.exec(messageOf(error))?.[1];
    const before = json.slice(0, Number(offset));
    const near = offset === undefined ? '' : ` at line ${before.split('\n').length}`;
    throw new HeddleError(`${place} is not valid JSON${near}. ${remedyForJson(json)}`);
  }
}

function matches(entry: JsonObject, filter: Readonly<Record<string, Json>>): boolean {
  return Object.entries(filter).every(([field, allowed]) => {
    const values = [own(entry, field) ?? null].flat();
    return values.some((value) => [allowed].flat().some((each) => sameJson(each, value)));
  });
}

function providerOf({ api_type: type, base_url: address }: JsonObject, place: string): Provider {
  const name = String(type ?? 'openai').toLowerCase();
  if (name.startsWith('azure')) return 'azure';
  if (name === 'anthropic') return 'anthropic';
  if (name === 'responses' || isOpenAis(address)) return 'openai';
  if (address) return 'compatible';
  if (name === 'openai' || name === 'open_ai') return 'openai';
  if (name === 'google') return 'google';
  throw new HeddleError(
    `${place}: \`api_type\` ${name} is not built in. Add the \`base_url\` of its OpenAI-compatible API.`,
  );
}

/** Whether this is where OpenAI's key belongs. AutoGen offers that key to any `base_url`, and so to other companies. */
function isOpenAis(address: Json | undefined): boolean {
  const origin = (text: unknown) => (typeof text === 'string' && URL.canParse(text) ? new URL(text).origin : undefined);
  const known = ['https://api.openai.com', origin(process.env.OPENAI_BASE_URL)];
  return origin(address) !== undefined && known.includes(origin(address));
}

/** The fields that AutoGen sends with each request, under the names that the provider has for them. */
function bodyOf(entry: JsonObject, provider: Provider): JsonObject {
  const pick = (names: Readonly<Record<string, string>>) =>
    Object.fromEntries(
      Object.entries(names).flatMap(([from, to]) => (entry[from] === undefined ? [] : [[to, entry[from]]])),
    );
  if (provider === 'anthropic') return pick(ANTHROPIC_FIELDS);
  if (provider === 'google') {
    const generationConfig = pick(GOOGLE_FIELDS);
    return Object.keys(generationConfig).length > 0 ? { generationConfig } : {};
  }
  const fields = pick(Object.fromEntries(OPENAI_FIELDS.map((name) => [name, name])));
  // OpenAI refuses a request that has both limits.
  return 'max_completion_tokens' in fields ? { ...fields, max_tokens: null } : fields;
}

function settingsOf(given: JsonObject, place: string): ModelSettings {
  const entry = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const base_url = entry.base_url ?? entry.azure_endpoint ?? entry.api_base ?? null;
  const provider = providerOf({ ...entry, base_url }, place);
  const object = (value: Json | undefined) => (isObject(value) ? value : {});
  const fields = {
    provider,
    model: provider === 'azure' ? (entry.azure_deployment ?? entry.model) : entry.model,
    baseURL: base_url ?? undefined,
    apiKey: entry.api_key,
    apiVersion: entry.api_version,
    headers: {
      ...(entry.organization && { 'OpenAI-Organization': entry.organization }),
      ...object(entry.default_headers),
      ...object(entry.extra_headers),
    },
    timeout: typeof entry.timeout === 'number' ? entry.timeout * 1000 : entry.timeout,
    retries: entry.max_retries,
    temperature: entry.temperature,
    maxTokens: entry.max_completion_tokens ?? entry.max_output_tokens ?? entry.max_tokens,
    cacheSeed: given.cache_seed,
    body: { ...bodyOf(entry, provider), ...object(entry.extra_body) },
  };
  const isGiven = (value: unknown) => value !== undefined && !(isObject(value) && Object.keys(value).length === 0);
  const settings = Object.fromEntries(Object.entries(fields).filter(([, value]) => isGiven(value)));
  // `readSpec` checks every field before the settings are handed out.
  const unchecked = settings as unknown as ModelSettings;
  readSpec(unchecked, place);
  return unchecked;
}

/**
 * Reads an AutoGen config list as models to fall back through. A variable of this name wins, holding a path or the JSON
 * itself; otherwise it is the name of a file. The result may be empty.
 */
export function configListFromJson(name = 'OAI_CONFIG_LIST', options: ConfigListOptions = {}): ModelSettings[] {
  const { fileLocation = '.', filter = {}, ...rest } = options;
  const [unknown] = Object.keys(rest);
  if (unknown)
    throw new HeddleError(`configListFromJson has no option \`${unknown}\`. Use \`filter\` or \`fileLocation\`.`);
  const { text, place } = sourceOf(name, fileLocation);
  const entries = parseQuietly(text, place);
  if (!isList(entries) || !entries.every(isObject)) {
    throw new HeddleError(`${place} is not a list of models. Write it like [{"model": "gpt-4o", "api_key": "…"}].`);
  }
  return entries.flatMap((entry, index) => {
    return matches(entry, filter) ? [settingsOf(entry, `${place} entry ${index + 1}`)] : [];
  });
}
