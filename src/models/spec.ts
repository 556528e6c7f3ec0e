import { HeddleError } from '../errors.ts';
import { isObject, type JsonObject } from '../json.ts';
import { closest, suggest } from '../suggest.ts';
import { type Duration, readDuration } from '../values/duration.ts';

const PREFIXES = ['openai', 'anthropic', 'google', 'azure', 'openrouter'] as const;
const PROVIDERS = [...PREFIXES, 'compatible'] as const;

/** Whose wire format and keys a model uses. `compatible` is any OpenAI-compatible server. */
export type Provider = (typeof PROVIDERS)[number];

/** How requests are made. Each can be set for all models, or on one. */
export interface ModelOptions {
  /** For each request; 60 seconds unless given. */
  readonly timeout?: Duration;
  /** After a rate limit, a server's error or a lost connection; 2 unless given. */
  readonly retries?: number;
  /** Requests under way at once to each model; 16 unless given. */
  readonly concurrency?: number;
  /** Keeps replies on disk: in this folder, or with `true` in `.heddle/cache/models`. */
  readonly cache?: boolean | string;
  /** Keeps replies in `.cache/<seed>`, as AutoGen does. `null` turns the cache off. */
  readonly cacheSeed?: number | string | null;
  /** Overrides the temperature of every request. */
  readonly temperature?: number;
  /** The most tokens that one request may produce, reasoning included. */
  readonly maxTokens?: number;
  /** `schema` asks for calls as a JSON reply, for a model or server that has no tool calling. */
  readonly toolCalls?: 'native' | 'schema';
  /** `prompt` puts a reply's schema in the prompt, for a server that refuses `json_schema`. */
  readonly json?: 'native' | 'prompt';
}

/** A model object from any AI SDK provider. */
export interface SdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** One model with settings of its own. */
export interface ModelSettings extends ModelOptions {
  /** As in a string spec. With `provider`, or with `baseURL` and no provider's prefix, the name that the server knows. */
  readonly model: string | SdkModel;
  readonly provider?: Provider;
  readonly baseURL?: string;
  readonly apiKey?: string;
  /** Azure's dated API version. Without one, its `v1` API is used. */
  readonly apiVersion?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Further fields for the body of each request, such as `seed`. A null takes a field out. */
  readonly body?: JsonObject;
}

/** `provider/name`, `https://host/v1#name`, settings, an AI SDK model, or a list of these to fall back through. */
export type ModelSpec = string | ModelSettings | SdkModel | readonly ModelSpec[];

/** A model that Heddle reaches by itself. */
export type HostedEntry = ModelSettings & {
  readonly name: string;
  readonly model: string;
  readonly provider: Provider;
};

/** One model of a spec, checked. `name` is for logs, and holds no address or key. */
export type Entry =
  HostedEntry | (ModelOptions & { readonly name: string; readonly model: SdkModel; readonly provider?: undefined });

type Rules = Readonly<Record<string, readonly [wanted: string, fits: (value: unknown) => boolean]>>;

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const atLeast = (least: number) => (value: unknown) => Number.isInteger(value) && Number(value) >= least;
const oneOf = (...choices: readonly string[]) =>
  [`one of ${choices.join(', ')}`, (value: unknown) => choices.some((choice) => choice === value)] as const;

const OPTION_RULES: Rules = {
  timeout: [
    "milliseconds, or a duration such as '30s'",
    (value) => (typeof value === 'number' || typeof value === 'string') && (readDuration(value) ?? 0) > 0,
  ],
  retries: ['a whole number, 0 or more', atLeast(0)],
  concurrency: ['a whole number, 1 or more', atLeast(1)],
  cache: ['true, false or a folder', (value) => typeof value === 'boolean' || isText(value)],
  cacheSeed: [
    'a whole number, a word or null',
    (value) => value === null || Number.isInteger(value) || (typeof value === 'string' && /^\w[\w.-]*$/.test(value)),
  ],
  temperature: ['a number from 0 to 2', (value) => typeof value === 'number' && value >= 0 && value <= 2],
  maxTokens: ['a whole number, 1 or more', atLeast(1)],
  toolCalls: oneOf('native', 'schema'),
  json: oneOf('native', 'prompt'),
};

const SETTING_RULES: Rules = {
  ...OPTION_RULES,
  model: ["a name such as 'openai/gpt-4o-mini', or an AI SDK model", (value) => isText(value) || isSdkModel(value)],
  provider: oneOf(...PROVIDERS),
  baseURL: ["an address such as 'http://localhost:8080/v1', with no user name or password", isAddress],
  apiKey: ['text', (value) => typeof value === 'string'],
  apiVersion: ["text such as '2024-10-21'", isText],
  headers: ['an object of texts', (value) => isObject(value) && Object.values(value).every(isText)],
  body: ['an object', isObject],
};

/** Whether this is an HTTP address that `fetch` accepts. */
export function isAddress(value: unknown): boolean {
  if (typeof value !== 'string' || !/^https?:\/\//i.test(value) || !URL.canParse(value)) return false;
  const { username, password } = new URL(value);
  return username === '' && password === '';
}

function isSdkModel(value: unknown): value is SdkModel {
  return typeof value === 'object' && value !== null && 'doGenerate' in value && typeof value.doGenerate === 'function';
}

/** The settings that are given. A value is never quoted in an error, since it may be a key. */
function checked<T extends object>(settings: T, rules: Rules, place: string): T {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) {
    const rule = Object.hasOwn(rules, key) ? rules[key] : undefined;
    if (!rule) throw new HeddleError(`${place}: \`${key}\` is not a setting. ${suggest(key, Object.keys(rules))}`);
    if (!rule[1](value)) throw new HeddleError(`${place}: \`${key}\` cannot be used. Give ${rule[0]}.`);
  }
  // Only fields that were undefined have gone.
  return Object.fromEntries(given) as T;
}

/** The options, checked. */
export function readOptions(options: ModelOptions, place: string): ModelOptions {
  if (!isObject(options)) throw new HeddleError(`${place} is not an object. Write it like \`{ timeout: '30s' }\`.`);
  return checked(options, OPTION_RULES, place);
}

/** `https://host/v1#name?toolCalls=schema`: an address, a model and options in one word, for the command line. */
function readAddress(text: string, place: string): ModelSettings {
  const [, baseURL, model, query] = /^([^#]*)#([^?]+)(?:\?(.*))?$/.exec(text) ?? [];
  if (model === undefined) {
    throw new HeddleError(`${place}: the address names no model. Add one, as in 'http://localhost:8080/v1#llama3'.`);
  }
  const options = [...new URLSearchParams(query)].map(([key, value]) => {
    return [key, /^(\d+(\.\d+)?|true|false|null)$/.test(value) ? JSON.parse(value.replace(/^0+(?=\d)/, '')) : value];
  });
  const settings = { ...readOptions(Object.fromEntries(options), place), model, baseURL };
  return { ...checked(settings, SETTING_RULES, place), provider: 'compatible' };
}

function readEntry(settings: ModelSettings, place: string): Entry {
  const { model: given, provider, ...rest } = checked(settings, SETTING_RULES, place);
  if (given === undefined) throw new HeddleError(`${place} has no \`model\`. Add one, such as 'openai/gpt-4o-mini'.`);
  if (typeof given !== 'string') {
    if (!/^v[234]$/.test(given.specificationVersion)) {
      throw new HeddleError(`${place} is a model of an AI SDK that Heddle does not know. Use a provider for AI SDK 6.`);
    }
    return {
      ...readOptions(rest, `${place} (an AI SDK model)`),
      model: given,
      name: `${given.provider}/${given.modelId}`,
    };
  }
  const model = given.trim();
  if (provider) return { ...rest, provider, model, name: provider === 'compatible' ? model : `${provider}/${model}` };
  if (/^https?:\/\//i.test(model)) return readEntry({ ...rest, ...readAddress(model, place) }, place);
  const [, first = '', name] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  const prefix = PREFIXES.find((each) => each === first.toLowerCase());
  // Servers and gateways in OpenAI's format have models called `google/…` too. Only Google's own API is at `/v1beta`.
  const isHostedElsewhere = prefix === 'google' && rest.baseURL && !/\/v1beta\/?$/.test(new URL(rest.baseURL).pathname);
  if (prefix && !isHostedElsewhere) return readEntry({ ...rest, provider: prefix, model: name ?? '' }, place);
  if (rest.baseURL) return readEntry({ ...rest, provider: 'compatible', model }, place);
  const likely = closest(first, PREFIXES);
  const forms = `${PREFIXES.map((each) => `${each}/NAME`).join(', ')} or http://HOST/v1#NAME`;
  const shown = /^[\w./:-]{1,60}$/.test(model) && !/^sk-|\w{24}/.test(model) ? `\`${model}\`` : 'the name';
  const remedy = likely ? `Did you mean \`${likely}/${name}\`?` : `Write ${forms}.`;
  throw new HeddleError(`${place}: ${shown} does not start with a provider. ${remedy}`);
}

function isSpecList(spec: ModelSpec): spec is readonly ModelSpec[] {
  return Array.isArray(spec);
}

/** The models of a spec, in the order to try them. Throws on one that cannot work. */
export function readSpec(spec: ModelSpec, place: string): readonly Entry[] {
  if (isSpecList(spec)) {
    if (spec.length > 0) return spec.flatMap((each, index) => readSpec(each, `${place}[${index}]`));
    throw new HeddleError(`${place} is an empty list. Add a model, or loosen the filter that chose them.`);
  }
  if (typeof spec === 'string' || isSdkModel(spec)) return [readEntry({ model: spec }, place)];
  if (isObject(spec)) return [readEntry(spec, place)];
  throw new HeddleError(`${place} is not a model. Give a name such as 'openai/gpt-4o-mini', or an AI SDK model.`);
}
