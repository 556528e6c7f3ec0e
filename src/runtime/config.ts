import { resolve } from 'node:path';
import { checkGuards, type Guard } from '../agents/guards.ts';
import type { Context } from '../conversation/context.ts';
import type { CustomerId } from '../conversation/state.ts';
import { HeddleError } from '../errors.ts';
import { isObject } from '../json.ts';
import { PHRASES, type PhraseOverrides, type Phrases } from '../language/phrases.ts';
import type { Role } from '../models/model.ts';
import type { ModelOptions, ModelSpec } from '../models/models.ts';
import type { EmbeddingsSetting } from '../routing/router.ts';
import { withDots } from '../secrets/records.ts';
import { suggest } from '../suggest.ts';
import type { ToolSource } from '../tools/sources.ts';
import type { Tools } from '../tools/tool.ts';
import type { ConsentRule } from '../understanding/reader.ts';
import { type Duration, readDuration } from '../values/duration.ts';
import type { ValueType, ValueTypes } from '../values/field.ts';
import { type Extension, isExtension } from './extension.ts';

/** A customer to try in `heddle chat` and the playground, with the messages of a conversation that works for them. */
export interface Sample {
  readonly customerId: CustomerId;
  readonly note?: string;
  readonly says?: readonly string[];
}

/** How the project is served over HTTP. */
export interface ServerConfig {
  /** The address to listen on. `127.0.0.1` unless given. */
  readonly host?: string;
  /** 4100 unless given. 0 picks a free one. */
  readonly port?: number;
  /** The names by which the server is reached, besides `localhost` and IP addresses. */
  readonly hosts?: readonly string[];
  /** The sites that may hold conversations from a browser, such as `https://shop.example`. */
  readonly origins?: readonly string[];
  /** Lets anyone start an unverified conversation, with no key. */
  readonly anonymous?: boolean;
  /** How many reverse proxies in front of the server add to `X-Forwarded-For`. None unless given. */
  readonly proxies?: number;
  /** The largest request body. 256 KiB unless given. */
  readonly maxBodyBytes?: number;
  /** What one address with no key may add to the store in an hour, on each process. 10 MB unless given. */
  readonly anonymousBytesPerHour?: number;
  /** How many starts and messages a process works on at once. The rest wait. 1,000 unless given. */
  readonly concurrency?: number;
  /** Requests a minute, on each process: for the operator, the proxy key, each expert, each conversation, and each address with no key. */
  readonly perMinute?: Partial<Readonly<Record<'operator' | 'agent' | 'expert' | 'customer' | 'anonymous', number>>>;
}

/** Where the server announces new inbox items. */
export interface WebhookConfig {
  readonly url: string;
  /** What requests are signed with. `HEDDLE_WEBHOOK_SECRET` unless given. */
  readonly secret?: string;
  /** Only these teams' items. */
  readonly teams?: readonly string[];
}

/** Noise on an agent's texts. `probability` is 0.3 unless given. */
interface NoiseConfig {
  readonly kind: 'gibberish' | 'mask' | 'shuffle';
  readonly probability?: number;
  readonly seed?: number;
}

/** What the proxy does to an agent's requests and replies. */
interface ProxiedAgentConfig {
  /** The project's `guards` unless given. */
  readonly guards?: readonly Guard[];
  readonly turbulence?: { readonly input?: NoiseConfig; readonly output?: NoiseConfig };
  /** The reply in place of one that the guards stop. Without it the request fails. */
  readonly fallback?: string;
}

/** What the server does to monitor agents. */
export interface MonitorConfig {
  readonly proxy?: ProxiedAgentConfig & {
    /** Further models, by the name that requests give. */
    readonly models?: Readonly<Record<string, ModelSpec>>;
    readonly agents?: Readonly<Record<string, ProxiedAgentConfig>>;
  };
  /** Puts a run in progress in a team's inbox when the predictor in this file scores it below the threshold. */
  readonly risk?: {
    readonly predictor: string;
    readonly threshold: number;
    readonly team?: string;
    readonly minSteps?: number;
    readonly capabilities?: Readonly<Record<string, number>>;
  };
  /** Emits OpenTelemetry spans: to an OTLP collector's `url`, or else to the registered provider. `content` adds texts. */
  readonly spans?: boolean | { readonly url?: string; readonly content?: boolean };
  /** How often `risk` and `spans` look at the store. 5 seconds unless given. */
  readonly every?: Duration;
}

/** A project. Every setting is optional. */
export interface Config {
  /** What relative paths start from: the config file's folder, or else the current one. */
  readonly folder?: string;
  /** A folder of Markdown files, or a list of folders and files. `./workflows` unless given. */
  readonly workflows?: string | readonly string[];
  /** Approved answers to side questions, in the same forms. `./knowledge` unless given. */
  readonly knowledge?: string | readonly string[];
  /** A SQLite file, `:memory:`, or a `postgres://` URL. `.heddle/heddle.db` unless given. */
  readonly store?: string;
  readonly tools?: Tools;
  /** Tools from MCP servers and OpenAPI documents. */
  readonly toolSources?: readonly ToolSource[];
  /** Teams by name, each made with `team` from `heddle/team`. */
  readonly teams?: Readonly<Record<string, Extension>>;
  /** Value types to add, or to put in the place of built-in ones. A function is short for `{ read }`. */
  readonly types?: Readonly<Record<string, ValueType | ValueType['read']>>;

  /** Without one, no chat model is ever called. A list falls back in order. */
  readonly model?: ModelSpec;
  /** Other models for some roles. */
  readonly models?: Partial<Readonly<Record<Role, ModelSpec>>>;
  readonly modelOptions?: ModelOptions;
  /** The embedding model for routing, by name or folder; `false` routes by words alone. */
  readonly embeddings?: EmbeddingsSetting;
  readonly mode?: 'exact' | 'guided';
  /** `false` makes every look-up at its step. */
  readonly personalize?: boolean;
  /** Checks that every reply passes before it is delivered. */
  readonly guards?: readonly Guard[];

  readonly locale?: string;
  readonly timeZone?: string;
  readonly currency?: string;
  /** Heddle's own words: by name for every locale, or under a language or locale such as `es`. */
  readonly phrases?: Partial<Phrases> | PhraseOverrides;
  readonly now?: () => Date;
  /** How old a used fact may be when a write is next. 5 minutes unless given. */
  readonly factsMaxAge?: Duration;
  /** After how long a silent customer is nudged (10 minutes), has to verify and consent again (30 minutes), and is left (1 day). */
  readonly silence?: Partial<Readonly<Record<'nudge' | 'expire' | 'close', Duration | false>>>;
  /** The team that takes a hand-off for which no step names one. `support` unless given. */
  readonly defaultTeam?: string;
  /** What counts as consent: also a longer yes in which nothing qualifies it (`two-keys`, the default), or only a `plain` one. */
  readonly consent?: ConsentRule;
  /** How long a worker that has stopped responding keeps a conversation. 10 seconds unless given. */
  readonly lease?: Duration;
  /** Conversations are deleted this long after their last change. They are kept unless it is given. */
  readonly retention?: Duration;
  readonly server?: ServerConfig;
  readonly webhook?: WebhookConfig;
  readonly monitor?: MonitorConfig;

  readonly samples?: readonly Sample[];
  /** Gets warnings and background errors. They go to standard error unless it is given. */
  readonly warn?: (message: string) => void;
}

/** The team that gets what names no team, unless the config names one. */
export const DEFAULT_TEAM = 'support';

/** Types a config. It returns it unchanged. */
export function defineConfig(config: Config): Config {
  return config;
}

/** What a setting must be, and how to tell. */
type Rule = readonly [expected: string, fits: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const TEXT: Rule = ['a text', isText];
const PATHS: Rule = [
  'a path, or a list of paths',
  (value) => isText(value) || (Array.isArray(value) && value.every(isText)),
];
const OBJECT: Rule = ['an object', isObject];
const LIST: Rule = ['a list', Array.isArray];
const FUNCTION: Rule = ['a function', (value) => typeof value === 'function'];
const DURATION: Rule = ["a time such as '5 minutes', or milliseconds", (value) => millisecondsOf(value) !== undefined];
/** For settings that the part which uses them checks. */
const ANY: Rule = ['', () => true];

function millisecondsOf(value: unknown): number | undefined {
  return typeof value === 'string' || typeof value === 'number' ? readDuration(value) : undefined;
}

function accepted(attempt: (text: string) => unknown): Rule[1] {
  const known = new Set<unknown>(['en-US', 'UTC']);
  return (value) => {
    try {
      // Intl is slow to start, so a value is tried only once.
      if (typeof value === 'string' && !known.has(value) && attempt(value)) known.add(value);
    } catch {
      return false;
    }
    return known.has(value);
  };
}

const RULES: Readonly<Record<keyof Config, Rule>> = {
  folder: TEXT,
  workflows: PATHS,
  knowledge: PATHS,
  store: TEXT,
  tools: OBJECT,
  toolSources: LIST,
  teams: [
    "teams by name, as in `{ review: team({ … }) }` with `team` from 'heddle/team'",
    (value) => isObject(value) && !isExtension(value) && Object.values(value).every(isExtension),
  ],
  types: OBJECT,
  model: ANY,
  models: OBJECT,
  modelOptions: OBJECT,
  embeddings: ["a model's name, a folder, or false", (value) => value === false || isText(value)],
  mode: ["'exact' or 'guided'", (value) => value === 'exact' || value === 'guided'],
  personalize: ['true or false', (value) => typeof value === 'boolean'],
  guards: LIST,
  locale: ["a locale such as 'en-US'", accepted((text) => Intl.getCanonicalLocales(text))],
  timeZone: [
    "a time zone such as 'Europe/Madrid'",
    accepted((timeZone) => new Intl.DateTimeFormat('en', { timeZone })),
  ],
  currency: ["a currency code such as 'USD'", (value) => typeof value === 'string' && /^[A-Za-z]{3}$/.test(value)],
  phrases: OBJECT,
  now: FUNCTION,
  factsMaxAge: DURATION,
  silence: OBJECT,
  defaultTeam: TEXT,
  consent: ["'two-keys' or 'plain'", (value) => value === 'two-keys' || value === 'plain'],
  lease: ['a time of at least 100 milliseconds', (value) => (millisecondsOf(value) ?? 0) >= 100],
  retention: DURATION,
  server: OBJECT,
  webhook: ['{ url, secret }', isObject],
  monitor: OBJECT,
  samples: [
    'a list of { customerId, note, says }',
    (value) => Array.isArray(value) && value.every((each) => isObject(each) && 'customerId' in each),
  ],
  warn: FUNCTION,
};

function refuse(place: string, expected: string, value: unknown): never {
  const shown =
    typeof value === 'string'
      ? `'${value.slice(0, 60)}'`
      : typeof value === 'object'
        ? value === null
          ? 'null'
          : 'what it is now'
        : String(value).slice(0, 60);
  throw new HeddleError(`${place} must be ${expected}, not ${shown}. Correct it, or leave it out.`);
}

/** Throws unless the value suits the setting of this name. `owner` is whose setting it is. */
export function checkSetting(key: keyof Config, value: unknown, owner: string): void {
  const [expected, fits] = RULES[key];
  if (value !== undefined && !fits(value)) refuse(`${owner}: \`${key}\``, expected, value);
}

/** Throws at the first key that is not known, with the one that was likely meant. */
export function checkKeys(given: object, known: readonly string[], place: string): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new HeddleError(`${place}: \`${unknown}\` is not known. ${suggest(unknown, known)}`);
}

function phrasesOf(given: NonNullable<Config['phrases']>, owner: string): PhraseOverrides {
  const entries = Object.entries<unknown>(given);
  const everywhere = Object.fromEntries(entries.filter(([, value]) => !isObject(value)));
  const all = { '*': everywhere, ...Object.fromEntries(entries.filter(([, value]) => isObject(value))) };
  for (const [language, phrases] of Object.entries(all)) {
    const place = `${owner}: \`phrases${language === '*' ? '' : `.${language}`}\``;
    checkKeys(phrases, PHRASES, place);
    for (const [name, text] of Object.entries(phrases))
      if (typeof text !== 'string') refuse(`${place}, \`${name}\``, 'a text', text);
  }
  return all;
}

function typesOf(given: NonNullable<Config['types']>, owner: string): ValueTypes {
  const entries = Object.entries(given).map(([name, type]): [string, ValueType] => {
    if (typeof type === 'function') return [name, { read: type }];
    return typeof type?.read === 'function'
      ? [name, type]
      : refuse(`${owner}: \`types.${name}\``, '{ read: (text) => value }', type);
  });
  return Object.fromEntries(entries);
}

function silenceOf(given: NonNullable<Config['silence']>, owner: string): Context['silence'] {
  checkKeys(given, ['nudge', 'expire', 'close'], `${owner}: \`silence\``);
  const read = (key: keyof typeof given, otherwise: string) => {
    const value = given[key] ?? otherwise;
    return value === false
      ? Infinity
      : (millisecondsOf(value) ?? refuse(`${owner}: \`silence.${key}\``, `${DURATION[0]}, or false`, value));
  };
  return { nudge: read('nudge', '10 minutes'), expire: read('expire', '30 minutes'), close: read('close', '1 day') };
}

/** Where a config's store is: a whole path, `:memory:`, or a URL. */
export function storeOf({ store = '.heddle/heddle.db', folder = '.' }: Config): string {
  return store === ':memory:' || /^[a-z][a-z\d+]+:\/\//i.test(store) ? store : resolve(folder, store);
}

/** A config that has been checked, with its defaults filled in. `owner` names it in errors. */
export function settingsOf(config: Config, owner = 'The config') {
  if (!isObject(config)) throw new HeddleError(`${owner} must be an object: \`export default defineConfig({ … })\`.`);
  return checked(config, owner);
}

function checked(config: Config, owner: string) {
  checkKeys(config, Object.keys(RULES), owner);
  // Every key has just been found among those of Config.
  for (const key of Object.keys(config) as (keyof Config)[]) checkSetting(key, config[key], owner);
  checkGuards(config.guards, { hasModel: (config.models?.guard ?? config.model) !== undefined });
  const clock = config.now;
  return {
    folder: resolve(config.folder ?? '.'),
    store: storeOf(config),
    types: typesOf(config.types ?? {}, owner),
    phrases: phrasesOf(config.phrases ?? {}, owner),
    mode: config.mode ?? 'exact',
    personalize: config.personalize ?? true,
    guards: config.guards ?? [],
    locale: config.locale ?? 'en-US',
    timeZone: config.timeZone ?? 'UTC',
    currency: config.currency?.toUpperCase() ?? 'USD',
    now: clock ? () => Number(clock()) : () => Date.now(),
    factsMaxAge: millisecondsOf(config.factsMaxAge) ?? 300_000,
    silence: silenceOf(config.silence ?? {}, owner),
    consent: config.consent ?? 'two-keys',
    defaultTeam: config.defaultTeam ?? DEFAULT_TEAM,
    lease: millisecondsOf(config.lease) ?? 10_000,
    retention: millisecondsOf(config.retention),
    warn: (message: string) => (config.warn ?? console.error)(withDots(message)),
  } as const;
}

/** A config's settings, checked and complete. Times are milliseconds. */
export type Settings = ReturnType<typeof checked>;
