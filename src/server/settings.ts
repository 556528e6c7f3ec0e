import { z } from 'zod';
import { HeddleError } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { type Config, checkKeys, type WebhookConfig } from '../runtime/config.ts';
import { newOperatorKey } from './credentials.ts';

const STRONG_KEY_LENGTH = 16;
const MAKE_ONE = 'Make one with `openssl rand -hex 32`.';

const count = z.number().int().min(1);
const isWebAddress = (text: string) => /^https?:\/\//i.test(text) && URL.canParse(text);

const origin = z
  .string()
  .refine((text) => text === '*' || (isWebAddress(text) && !text.includes('*')), 'give a site as https://shop.example')
  .transform((text) => (text === '*' ? text : new URL(text).origin));

const hostname = z
  .string()
  .trim()
  .transform((text) => (text === '*' ? text : URL.parse(isWebAddress(text) ? text : `http://${text}`)?.hostname))
  .pipe(z.string('give a name such as support.example.com').regex(/^(\*|[^*]+)$/, 'give each name in full'));

const Server = z.object({
  host: z.string().min(1).default('127.0.0.1'),
  port: z.number().int().min(0).max(65_535).default(4100),
  hosts: z.array(hostname).default([]),
  origins: z.array(origin).default([]),
  anonymous: z.boolean().default(false),
  proxies: z.number().int().min(0).default(0),
  maxBodyBytes: count.default(256 * 1024),
  anonymousBytesPerHour: count.default(10_000_000),
  concurrency: count.default(1000),
  perMinute: z
    .strictObject({
      operator: count.default(600_000),
      agent: count.default(600_000),
      expert: count.default(1200),
      customer: count.default(120),
      anonymous: count.default(30),
    })
    .prefault({}),
});

const Webhook = z.object({
  url: z
    .string()
    .refine((text) => isWebAddress(text) && !new URL(text).username, 'give an http or https URL with no user in it'),
  secret: z
    .string('give the secret that signs its requests, here or as HEDDLE_WEBHOOK_SECRET')
    .regex(/^(whsec_[A-Za-z\d+/]{4,}={0,2}|(?!whsec_).+)$/, 'give a text, or whsec_ followed by base64'),
  teams: z.array(z.string()).min(1).optional(),
});

/** A webhook's settings, checked and complete. */
export type WebhookSettings = z.infer<typeof Webhook>;

function webhookOf(given: WebhookConfig): WebhookSettings {
  const place = 'The config: `webhook`';
  checkKeys(given, Object.keys(Webhook.shape), place);
  return conform(Webhook, { ...given, secret: given.secret ?? process.env.HEDDLE_WEBHOOK_SECRET }, place);
}

function keyOf(name: string, text: string | undefined): string | undefined {
  const key = text?.trim() || undefined;
  if (key === undefined || /^[ -~]+$/.test(key)) return key;
  throw new HeddleError(`${name} must be plain ASCII to fit in a header. ${MAKE_ONE}`);
}

/** The server's settings, from the config and the environment. `apiKey` wins over `HEDDLE_API_KEY`. */
export function serverSettingsOf({ server = {}, webhook }: Config, apiKey = process.env.HEDDLE_API_KEY) {
  const place = 'The config: `server`';
  checkKeys(server, Object.keys(Server.shape), place);
  const settings = conform(Server, server, place);
  const names = (process.env.HEDDLE_HOSTS ?? '').split(/[\s,]+/).filter(Boolean);
  const given = keyOf('HEDDLE_API_KEY', apiKey);
  const proxyKey = keyOf('HEDDLE_PROXY_KEY', process.env.HEDDLE_PROXY_KEY);
  if (proxyKey !== undefined && proxyKey === given)
    throw new HeddleError(`HEDDLE_PROXY_KEY is the operator's key too, so it would reach everything. ${MAKE_ONE}`);
  return {
    ...settings,
    hosts: [...settings.hosts, ...conform(z.array(hostname), names, 'HEDDLE_HOSTS')],
    apiKey: given ?? newOperatorKey(),
    proxyKey,
    keyIsGenerated: given === undefined,
    webhook: webhook && webhookOf(webhook),
  };
}

/** The server's settings, checked and complete. */
export type ServerSettings = Readonly<ReturnType<typeof serverSettingsOf>>;

function weakKeysIn({ apiKey, proxyKey }: ServerSettings): string[] {
  return Object.entries({ HEDDLE_API_KEY: apiKey, HEDDLE_PROXY_KEY: proxyKey }).flatMap(([name, key]) =>
    key !== undefined && key.length < STRONG_KEY_LENGTH ? name : [],
  );
}

/** Throws if other machines could reach a server on this host, and guess one of its keys. */
export function checkExposure(settings: ServerSettings, host: string): void {
  const [weak] = weakKeysIn(settings);
  if (weak === undefined || /^(?:localhost|::1|127(?:\.\d+){3})$/i.test(host)) return;
  throw new HeddleError(
    `${weak} has under ${STRONG_KEY_LENGTH} characters, so anybody who reaches ${host} could guess it. ${MAKE_ONE}`,
  );
}

/** What is unwise in a set-up that nevertheless works. */
export function warningsAbout(settings: ServerSettings, isCluster: boolean): string[] {
  const { keyIsGenerated } = settings;
  return [
    ...weakKeysIn(settings).map((name) => `${name} is short enough to guess. ${MAKE_ONE}`),
    isCluster &&
      keyIsGenerated &&
      'HEDDLE_API_KEY is not set, so each process has its own operator key. Give them all the same one.',
    isCluster &&
      !process.env.HEDDLE_SECRET_KEY &&
      'HEDDLE_SECRET_KEY is not set, so a customer may be asked again for a code or card that another process took.',
  ].filter((warning) => warning !== false);
}
