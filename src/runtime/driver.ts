import { HeddleError, messageOf } from '../errors.ts';
import type { Stop } from '../store/jobs/jobs.ts';
import { newOwner } from '../store/lease.ts';
import type { Commit, Held, NewInput, Store } from '../store/store.ts';
import type { Settings } from './config.ts';
import { escalate } from './escalation.ts';
import type { Machine } from './machine.ts';
import { Session, type Worker } from './session.ts';

/** Schedules the work on every stream of a store: one session at a time for each, in whichever process gets its lease. */
export interface Driver {
  /** Has this process work on streams of the machine's kind. */
  register<State extends { readonly id: string }, Input>(machine: Machine<State, Input>): void;
  /** Creates a stream, and works on it from its first input until it waits. One that exists stays as it is. */
  create<State extends { readonly id: string }, Input>(
    machine: Machine<State, Input>,
    stream: { readonly id: string; readonly parent?: string } & Pick<Commit, 'records'>,
    state: State,
    first: Input,
  ): Promise<void>;
  /** Saves input for a stream. `worked` settles when this process has done what it can on that stream for now. */
  submit(stream: string, input: NewInput): Promise<{ readonly duplicate: boolean; readonly worked: Promise<void> }>;
  /** Works on a stream, unless another process has it. A needless call does no harm. */
  wake(stream: string): Promise<void>;
  /** Like `wake`, in the background. `isNeeded` is asked once this process's work on the stream has ended. */
  nudge(stream: string, isNeeded?: () => boolean): void;
  /** Calls the listener after each commit by this process, until the returned function is called. */
  onCommit(listener: (commit: Commit) => void): () => void;
  /** Whether this process is working on the stream. */
  isBusy(stream: string): boolean;
  /** Begins to take the streams that are due: deadlines, and work that another process left. */
  start(): void;
  /** Takes no more work, and waits for what is under way. */
  stop(): Promise<void>;
}

interface Slot {
  again: boolean;
  readonly since: number;
  done: Promise<void>;
}

/** The driver of one process on one store. */
export function createDriver(store: Store, settings: Settings): Driver {
  const lease = { owner: newOwner(), ms: settings.lease };
  const runners = new Map<string, (held: Held) => Promise<boolean>>();
  const slots = new Map<string, Slot>();
  const listeners = new Set<(commit: Commit) => void>();
  let stopJobs: Stop | undefined;
  let stopped = false;

  const report = (error: unknown, stream?: string) =>
    settings.warn(`${stream ? `${stream}: ` : ''}${messageOf(error)}`);
  const worker: Worker = {
    store,
    lease,
    now: settings.now,
    saved(commit, idle) {
      // Whoever gets a reply may send the next message at once, and it need not queue behind this session.
      if (idle && !slots.get(commit.snapshot.id)?.again) slots.delete(commit.snapshot.id);
      for (const listener of listeners) {
        try {
          listener(commit);
        } catch (error) {
          report(error, commit.snapshot.id);
        }
      }
      for (const { stream } of commit.sends ?? []) nudge(stream);
    },
  };
  const heartbeat = setInterval(() => {
    const before = performance.now() - lease.ms / 4;
    // A lease that cannot be renewed is noticed at the next commit.
    for (const [stream, { since }] of slots) if (since < before) store.renew(stream, lease).catch(() => {});
  }, lease.ms / 4).unref();

  async function work(held: Held | undefined): Promise<boolean> {
    const run = held && runners.get(held.snapshot.kind);
    if (held && !run) await store.renew(held.snapshot.id, { ...lease, ms: 0 });
    return held && run ? run(held) : false;
  }

  function occupy(stream: string, begin: () => Promise<boolean>): Promise<void> {
    const slot: Slot = { again: false, since: performance.now(), done: Promise.resolve() };
    slots.set(stream, slot);
    slot.done = (async () => {
      try {
        for (let more = await begin(); more || slot.again; more = await work(await store.hold(stream, lease)))
          slot.again = false;
      } catch (error) {
        await store.renew(stream, { ...lease, ms: 0 }).catch(() => {});
        throw error;
      } finally {
        if (slots.get(stream) === slot) slots.delete(stream);
      }
    })();
    return slot.done;
  }

  function wake(stream: string): Promise<void> {
    const slot = slots.get(stream);
    if (!slot) return stopped ? Promise.resolve() : occupy(stream, async () => work(await store.hold(stream, lease)));
    slot.again = true;
    return slot.done;
  }

  function nudge(stream: string, isNeeded?: () => boolean): void {
    const slot = slots.get(stream);
    const again = () => nudge(stream, isNeeded);
    if (slot && isNeeded) slot.done.then(again, again);
    else if (isNeeded?.() ?? true) wake(stream).catch((error) => report(error, stream));
  }

  function refuseWhenStopped(): void {
    if (stopped) throw new HeddleError('This Heddle has been closed. Create another with createHeddle.', 'unavailable');
  }

  return {
    wake,
    nudge,
    isBusy: (stream) => slots.has(stream),
    register(machine) {
      runners.set(machine.kind, async (held) =>
        new Session(worker, machine, held, await machine.open(held.snapshot)).run(),
      );
    },
    async create(machine, { id, parent, records }, state, first) {
      refuseWhenStopped();
      for (let slot = slots.get(id); slot; slot = slots.get(id)) await slot.done.catch(() => {});
      const now = settings.now();
      const { kind, version } = machine;
      const snapshot = {
        id,
        parent,
        kind,
        version,
        state,
        status: '',
        sequence: 0,
        revision: 0,
        createdAt: now,
        updatedAt: now,
      };
      await occupy(id, () => new Session(worker, machine, { snapshot, inputs: [] }, state, records).run(first));
    },
    async submit(stream, input) {
      refuseWhenStopped();
      const busy = slots.has(stream);
      const saving = store.enqueue(stream, input, busy ? undefined : lease);
      const worked = busy ? saving.then(() => wake(stream)) : occupy(stream, async () => work((await saving).held));
      // Whoever does not wait for the work leaves a failure of it to the stream's job.
      worked.catch(() => {});
      return { duplicate: (await saving).duplicate, worked };
    },
    onCommit(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    start() {
      stopJobs = store.jobs.runStreams({
        kinds: () => [...runners.keys()],
        run: wake,
        escalate: (stream, cause) => escalate(store, settings, stream, cause),
        onError: report,
      });
    },
    async stop() {
      stopped = true;
      await stopJobs?.();
      while (slots.size > 0) await Promise.allSettled([...slots.values()].map((slot) => slot.done));
      clearInterval(heartbeat);
    },
  };
}
