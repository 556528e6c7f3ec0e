import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { LanguageModelMiddleware } from 'ai';
import { HeddleError, messageOf } from '../errors.ts';
import { createChatModel, type ModelSpec } from '../models/models.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { EntryBuffer } from './buffer.ts';
import { agentMiddleware } from './middleware.ts';
import type { Entry, Recording } from './recording.ts';
import { type RegisterOptions, registerAgent } from './register.ts';
import { follow } from './results.ts';
import { loadRecording } from './runs.ts';
import type { AgentOptions, RunScope, ScopedRecorder } from './speaker.ts';
import { type StoreSource, storeIn } from './watching/polling.ts';
import { UNNAMED } from './watching/tidying.ts';

/** Where a monitor keeps its recordings, and what its guards may use. */
export interface MonitorOptions {
  /** A path, `:memory:`, a postgres:// URL or a Heddle, whose store is then shared. By default `.heddle/heddle.db`, like a project's. */
  readonly store?: string | StoreSource | undefined;
  /** The model for `guard.rewrite()`. */
  readonly guardModel?: ModelSpec | undefined;
  readonly guardTimeoutMs?: number | undefined;
  /** Told of faults in recording, which never reach an agent, and of a failing `guardModel`. By default each is printed once as a warning. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** What a run is about. Runs of one `configuration` are compared as one team. */
export interface RunOptions {
  /** Processes that share a store and give the same id add to one run. */
  readonly id?: string | undefined;
  readonly task?: string | undefined;
  readonly configuration?: string | undefined;
}

/** Records any agents into a store. */
export interface Monitor {
  /** Wraps an agent's methods in place, and returns what undoes that. */
  register<Agent extends object>(agent: Agent, options: RegisterOptions<Agent>): () => void;
  /** Middleware for the AI SDK's `wrapLanguageModel`, which records the model as an agent. */
  middleware(options?: AgentOptions): LanguageModelMiddleware;
  /** Keeps all that `work` does, at once or later, in a run of its own. `work` is given the run's id. */
  run<T>(work: (id: string) => T): T;
  run<T>(options: RunOptions, work: (id: string) => T): T;
  /** Adds an entry to a run: by default the current one. It returns at once, and never throws. */
  record(entry: Entry, run?: string): void;
  /** All that is recorded of a run: by default the current one, or outside any the monitor's own. */
  recording(run?: string): Promise<Recording>;
  /** Writes what is waiting. Rejects if the store fails. */
  flush(): Promise<void>;
  /** Stops recording, ends the monitor's own run, writes what is waiting, and closes the store if the monitor opened it. Guards go on working. */
  close(): Promise<void>;
}

const MAX_WARNINGS = 20;
const MAX_ID_LENGTH = 200;

const isId = (id: unknown) => typeof id === 'string' && id !== '' && id.length <= MAX_ID_LENGTH;
const badId = () => new HeddleError(`A run's id must be text of 1 to ${MAX_ID_LENGTH} characters.`);
const scopeFor = (id = `run-${randomUUID()}`): RunScope => ({ id, recent: [], introduced: new WeakSet() });

function reporter(onError: MonitorOptions['onError']): (error: unknown) => void {
  const warned = new Set<string>();
  return (error) => {
    try {
      if (onError) return onError(error);
      const message = messageOf(error);
      if (warned.has(message) || warned.size >= MAX_WARNINGS) return;
      warned.add(message);
      process.emitWarning(message, 'HeddleMonitorWarning');
    } catch {
      // There is nowhere left to report to, and the agent must not be the one to hear of it.
    }
  };
}

/** Creates a monitor. The store is opened when there is first something to write. */
export function createMonitor(options: MonitorOptions = {}): Monitor {
  const { store: location = '.heddle/heddle.db', guardModel, guardTimeoutMs } = options;
  const report = reporter(options.onError);
  let opening: Promise<Store> | undefined;
  const store = async () => {
    if (typeof location !== 'string') return storeIn(location);
    opening ??= openStore(location).catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  const buffer = new EntryBuffer(store, report);
  const scopes = new AsyncLocalStorage<RunScope>();
  const ownScope = scopeFor(UNNAMED.monitor + randomUUID());
  let ownIsOpen = false;
  let closing: Promise<void> | undefined;
  let unnamed = 0;

  const add = (run: string, entry: Entry) => {
    try {
      if (!isId(run)) throw badId();
      if (run === ownScope.id) ownIsOpen = entry.type !== 'run' || (ownIsOpen && entry.status === undefined);
      buffer.add(run, { ...entry, time: entry.time ?? Date.now() });
    } catch (error) {
      report(error);
    }
  };
  const recorder: ScopedRecorder = {
    scope: () => scopes.getStore() ?? ownScope,
    within: (scope, work) => scopes.run(scope, work),
    add: (scope, entry) => add(scope.id, entry),
    report,
    guardModel:
      guardModel === undefined
        ? undefined
        : createChatModel(guardModel, undefined, 'guard', '.', (message) => report(new HeddleError(message))),
    guardTimeoutMs,
  };
  const named = <T extends AgentOptions>(given: T) => ({ ...given, name: given?.name || `agent${++unnamed}` });

  function run<T>(...args: [(id: string) => T] | [RunOptions, (id: string) => T]): T {
    const [{ id, task, configuration }, work] = args.length === 1 ? [{}, args[0]] : args;
    if (id !== undefined && !isId(id)) throw badId();
    const scope = scopeFor(id);
    const within = <R>(part: () => R) => scopes.run(scope, part);
    const done = () => add(scope.id, { type: 'run', status: 'done' });
    const failure = () => add(scope.id, { type: 'run', status: 'failed' });
    add(scope.id, { type: 'run', task, configuration });
    // Without `edit`, `follow` gives back what the work gave.
    return follow(() => within(() => work(scope.id)), { within, value: done, chunks: done, failure }) as T;
  }

  return {
    register: (agent, given) => registerAgent(recorder, agent, named(given)),
    middleware: (given = {}) => agentMiddleware(recorder, named(given)),
    run,
    record: (entry, id = recorder.scope().id) => add(id, entry),
    async recording(id = recorder.scope().id) {
      await buffer.flush();
      const opened = await store();
      return id === ownScope.id && !(await opened.snapshot(id)) ? { id, entries: [] } : loadRecording(opened, id);
    },
    flush: () => buffer.flush(),
    close() {
      if (ownIsOpen) add(ownScope.id, { type: 'run', status: 'done' });
      closing ??= buffer.close().finally(async () => (await opening)?.close());
      return closing;
    },
  };
}
