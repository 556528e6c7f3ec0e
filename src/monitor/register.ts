import { HeddleError } from '../errors.ts';
import { suggest } from '../suggest.ts';
import { type Follower, follow } from './results.ts';
import { type AgentOptions, type RunScope, type ScopedRecorder, Speaker } from './speaker.ts';
import { joinChunks, jsonText, textOf } from './texts.ts';

/** One of an agent's methods: its name, or the method itself. */
export type Method<Agent> = (keyof Agent & string) | ((...args: never[]) => unknown);

/** Which of an agent's methods to record. One method may be both `input` and `output`. */
export interface RegisterOptions<Agent> extends AgentOptions {
  /** Its first argument is what the agent receives. */
  readonly input: Method<Agent>;
  /** Its result is what the agent answers. */
  readonly output: Method<Agent>;
  /** Its result is the agent's next state. */
  readonly state?: Method<Agent> | undefined;
  /** The agent's memory, kept with each output: a dotted path such as `memory.messages`, or a function. */
  readonly context?: string | ((agent: Agent) => unknown) | undefined;
}

const registered = new WeakSet<object>();

/** The names of an object's methods, found without running its getters. */
function methodsOf(agent: object): Map<string, unknown> {
  const methods = new Map<string, unknown>();
  for (let each = agent; each && each !== Object.prototype; each = Object.getPrototypeOf(each)) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(each))) {
      if (typeof value === 'function' && key !== 'constructor' && !methods.has(key)) methods.set(key, value);
    }
  }
  return methods;
}

function keyOf(agent: object, method: unknown, option: string): string {
  if (typeof method === 'string' && typeof Reflect.get(agent, method) === 'function') return method;
  const methods = methodsOf(agent);
  for (const [key, value] of methods) if (value === method) return key;
  const given = typeof method === 'function' ? method.name : String(method);
  throw new HeddleError(`\`${option}\`: the agent has no method \`${given}\`. ${suggest(given, methods.keys())}`);
}

function followerOf(recorder: ScopedRecorder, speaker: Speaker, scope: RunScope, roles: ReadonlySet<string>): Follower {
  const started = performance.now();
  const value = (result: unknown) => {
    if (roles.has('output')) speaker.said(scope, result, started);
    if (!roles.has('state')) return;
    speaker.safely(() => recorder.add(scope, { type: 'state', agent: speaker.name, text: textOf(result) }));
  };
  const follower: Follower = {
    within: (work) => recorder.within(scope, work),
    value,
    chunks: (chunks) => value(speaker.safely(() => joinChunks(chunks) || chunks)),
    failure: (error) => speaker.failed(scope, error),
  };
  if (!speaker.edits || !roles.has('output')) return follower;
  const edit: Follower['edit'] = {
    value: (result) => speaker.edit(scope, result),
    valueNow: (result) => speaker.editNow(scope, result),
    chunks: async (chunks) => speaker.chunksFor(chunks, await speaker.edit(scope, speaker.draftOf(chunks))),
    chunksNow: (chunks) => speaker.chunksFor(chunks, speaker.editNow(scope, speaker.draftOf(chunks))),
  };
  return { ...follower, edit };
}

/** Wraps an agent's methods in place. Returns what undoes it. */
export function registerAgent<Agent extends object>(
  recorder: ScopedRecorder,
  agent: Agent,
  options: RegisterOptions<Agent> & { readonly name: string },
): () => void {
  if (Object(agent) !== agent) throw new HeddleError('An agent must be an object. Put a lone function in one.');
  if (registered.has(agent))
    throw new HeddleError(`${options.name} is already registered. Undo that first.`, 'conflict');
  const { context } = options;
  const path = typeof context === 'string' ? context.split('.') : [];
  const memory = () =>
    typeof context === 'function'
      ? context(agent)
      : path.reduce<unknown>((at, key) => Reflect.get(Object(at), key), agent);
  const speaker = new Speaker(recorder, options, context === undefined ? undefined : () => jsonText(memory()));

  const rolesByKey = new Map<string, Set<string>>();
  for (const role of ['input', 'output', 'state'] as const) {
    if (role === 'state' && options.state === undefined) continue;
    const key = keyOf(agent, options[role], role);
    rolesByKey.set(key, (rolesByKey.get(key) ?? new Set<string>()).add(role));
  }

  let active = true;
  const restorers: (() => void)[] = [];
  const undo = () => {
    if (active) registered.delete(agent);
    active = false;
    for (const restore of restorers.splice(0)) restore();
  };
  for (const [key, roles] of rolesByKey) {
    const own = Object.getOwnPropertyDescriptor(agent, key);
    const original: (...args: unknown[]) => unknown = Reflect.get(Object(agent), key);
    // A proxy keeps the method's name, length and properties, and whether it is async.
    const value = new Proxy(original, {
      apply(method, self, args) {
        if (!active) return Reflect.apply(method, self, args);
        const scope = recorder.scope();
        speaker.join(scope);
        if (roles.has('input') && args.length > 0) args[0] = speaker.hear(scope, args[0]);
        const call = () => Reflect.apply(method, self, args);
        return roles.has('input') && roles.size === 1
          ? call()
          : follow(call, followerOf(recorder, speaker, scope, roles));
      },
    });
    const replacement = own && 'value' in own ? { value } : { value, writable: true, configurable: true };
    if (!Reflect.defineProperty(agent, key, replacement)) {
      undo();
      throw new HeddleError(`\`${key}\` of ${options.name} is read-only. Register a copy: \`{ ...agent }\`.`);
    }
    restorers.push(() => {
      // Whatever has wrapped the method since is left in place; ours now only passes calls on.
      if (Reflect.get(agent, key) !== value) return;
      if (own) Reflect.defineProperty(agent, key, own);
      else Reflect.deleteProperty(agent, key);
    });
  }
  registered.add(agent);
  return undo;
}
