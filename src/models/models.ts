import { HeddleError } from '../errors.ts';
import { loadEnv } from '../files/env.ts';
import { suggest } from '../suggest.ts';
import { ask, type Target } from './ask.ts';
import { Breaker } from './breaker.ts';
import { chatExchange, type Exchange, objectExchange } from './exchange.ts';
import type { Failure } from './failure.ts';
import { Lane } from './lane.ts';
import { maskedModel } from './masked.ts';
import { type ChatModel, ModelError, type ModelRequest, type Models, ROLES, type Role } from './model.ts';
import type { Prompt } from './prompt.ts';
import { type Entry, type ModelOptions, type ModelSpec, readOptions, readSpec } from './spec.ts';

export { type Endpoint, endpointOf } from './endpoint.ts';
export type { ModelOptions, ModelSpec } from './spec.ts';

const DEFAULT_CONCURRENCY = 16;

type Warn = (message: string) => void;

/** Gives each model one lane, however many roles and lists name it. */
function lanes(warn: Warn): (entry: Entry) => Lane {
  const known = new Map<unknown, Lane>();
  return (entry) => {
    const key = entry.provider ? JSON.stringify([entry.name, entry.baseURL, entry.apiKey]) : entry.model;
    const lane = known.get(key) ?? new Lane(entry.concurrency ?? DEFAULT_CONCURRENCY, new Breaker(entry.name, warn));
    known.set(key, lane);
    return lane;
  };
}

async function firstAnswer<T>(
  targets: readonly Target[],
  request: ModelRequest,
  exchangeFor: (prompt: Prompt, entry: Entry) => Exchange<T>,
): Promise<T> {
  const { system, messages, signal } = request;
  const failures: Failure[] = [];
  for (const target of targets) {
    const { temperature = request.temperature ?? 0, maxTokens = request.maxTokens } = target.entry;
    const exchange = exchangeFor({ system, messages, temperature, maxTokens }, target.entry);
    const answer = await ask(target, exchange, request).catch((error) => {
      if (!signal?.aborted) throw error;
    });
    if (answer && !answer.failure) return answer.value;
    if (!answer || signal?.aborted) throw new ModelError('timeout', `${target.entry.name} was no longer waited for.`);
    failures.push(answer.failure);
    // Trying the next model would be a way around the filter.
    if (answer.failure.fault === 'refused') break;
  }
  throw new ModelError(failures.at(-1)?.fault ?? 'unreachable', failures.map(({ message }) => message).join(' Then '));
}

function chatModelOf(targets: readonly Target[]): ChatModel {
  return {
    name: targets[0]?.entry.name ?? '',
    chat: (request) =>
      firstAnswer(targets, request, (prompt, entry) => chatExchange(prompt, request.tools ?? [], entry)),
    object: (request) =>
      firstAnswer(targets, request, (prompt, entry) => objectExchange(prompt, request.schema, entry)),
  };
}

/** Makes chat models that share options, a folder and the caps on concurrency. */
function makerOf(options: ModelOptions, folder: string, warn: Warn = () => {}) {
  const shared = readOptions(options, 'modelOptions');
  const laneOf = lanes(warn);
  return (spec: ModelSpec, place: string, role: string) => {
    const entries = readSpec(spec, place).map((entry) => ({ ...shared, ...entry }));
    return maskedModel(chatModelOf(entries.map((entry) => ({ entry, lane: laneOf(entry), role, folder }))));
  };
}

/**
 * One chat model. `role` labels its usage, a cache is relative to `folder`, and `warn` is told when the model fails.
 * Throws on a spec that cannot work.
 */
export function createChatModel(
  spec: ModelSpec,
  options: ModelOptions = {},
  role = 'chat',
  folder = '.',
  warn?: Warn,
): ChatModel {
  return makerOf(options, folder, warn)(spec, 'model', role);
}

/** The settings of a project that choose its models. */
export interface ModelsConfig {
  /** For every role that has none of its own. */
  readonly model?: ModelSpec;
  readonly models?: Partial<Record<Role, ModelSpec>>;
  readonly modelOptions?: ModelOptions;
  /** Told when a model fails, whether or not another steps in, and when it answers again. */
  readonly warn?: Warn;
}

/** A project's models. Specs are checked at once; no provider is loaded, and no key is needed, until the first request. */
export function createModels({ model, models = {}, modelOptions = {}, warn }: ModelsConfig, folder: string): Models {
  if (typeof models !== 'object' || models === null || Array.isArray(models)) {
    throw new HeddleError(
      '`models` gives a model for each role, as in `{ judge: … }`. Put a list to fall back through in `model`.',
    );
  }
  const unknown = Object.keys(models).find((key) => !ROLES.some((role) => role === key));
  if (unknown !== undefined) throw new HeddleError(`models: \`${unknown}\` is not a role. ${suggest(unknown, ROLES)}`);
  const make = makerOf(modelOptions, folder, warn);
  const byRole = new Map<Role, ChatModel>();
  for (const role of ROLES) {
    const spec = models[role] ?? model ?? undefined;
    if (spec !== undefined) byRole.set(role, make(spec, spec === model ? 'model' : `models.${role}`, role));
  }
  if (byRole.size > 0) loadEnv(folder);
  return { for: (role) => byRole.get(role) };
}
