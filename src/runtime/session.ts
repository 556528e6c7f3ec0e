import { setTimeout as sleep } from 'node:timers/promises';
import { isHeddleError } from '../errors.ts';
import type { Commit, CommitResult, Held, Lease, QueuedInput, Snapshot, Store } from '../store/store.ts';
import type { Change, Machine, Prompting } from './machine.ts';

/** What a worker brings to a stream. */
export interface Worker {
  readonly store: Store;
  readonly lease: Lease;
  readonly now: () => number;
  /** Told of every commit that was saved, and whether it was the last of its session with no input left. */
  readonly saved: (commit: Commit, idle: boolean) => void;
}

/** Pauses between attempts to commit a write's result while the database is away. */
const RETRY_MS = [100, 250, 500, 1000, 2000, 3000, 4000, 5000, 5000];

/** One part of all changes, in order. Nearly all are empty, and `flatMap` is slow on those. */
function gather<State, Item>(
  changes: readonly Change<State>[],
  part: (change: Change<State>) => readonly Item[] | undefined,
): Item[] {
  const all: Item[] = [];
  for (const change of changes) for (const item of part(change) ?? []) all.push(item);
  return all;
}

/** The work of one worker on one stream, from taking its lease to giving it up. */
export class Session<State, Input> {
  readonly #worker: Worker;
  readonly #machine: Machine<State, Input>;
  #snapshot: Snapshot;
  #state: State;
  #queue: QueuedInput[];
  /** Not yet committed. */
  #changes: Change<State>[] = [];
  #consumed: number[] = [];
  /** An effect has ended since the last commit, and a crash would have it done again. */
  #performed = false;
  /** The result of a write that has ended since the last commit. */
  #written: { readonly state: State; readonly result: Input } | undefined;

  /** To be saved with the next commit. */
  #records: Commit['records'];

  constructor(
    worker: Worker,
    machine: Machine<State, Input>,
    { snapshot, inputs }: Held,
    state: State,
    records?: Commit['records'],
  ) {
    this.#records = records;
    this.#worker = worker;
    this.#machine = machine;
    this.#snapshot = snapshot;
    this.#state = state;
    this.#queue = [...inputs];
  }

  /** Works until the stream waits. Returns whether it has to be taken up again at once. */
  async run(first?: Input): Promise<boolean> {
    const machine = this.#machine;
    if (first !== undefined) this.#apply(first);
    else if (machine.needs(this.#state) !== 'input') this.#apply({ type: 'recover' });
    for (;;) {
      const ready = machine.observe?.(this.#state);
      const need = machine.needs(this.#state);
      let result: CommitResult | undefined;
      if (need !== 'input' && need !== 'clearance') result = await this.#perform(need);
      else if (ready !== undefined) this.#apply(ready);
      else if (this.#queue.length > 0) await this.#takeQueued();
      else if (need === 'clearance') result = await this.#unlessUnread({ type: 'proceed' });
      else if (this.#isDue()) result = await this.#unlessUnread({ type: 'tick' });
      else {
        result = await this.#commit({ release: true });
        if (result.status === 'saved') return result.more;
      }
      if (result?.status === 'stale') return this.#giveWay();
    }
  }

  #isDue(): boolean {
    return (this.#machine.describe(this.#state).wakeAt ?? Infinity) <= this.#worker.now();
  }

  #apply(input: Input | Prompting): void {
    const change = this.#machine.step(this.#state, input);
    this.#changes.push(change);
    this.#state = change.state;
  }

  async #takeQueued(): Promise<void> {
    const queued = this.#queue.shift();
    if (!queued) return;
    this.#apply(await this.#machine.read(this.#state, queued));
    this.#consumed.push(queued.id);
  }

  /** Applies and commits an input that must not overtake anything. If something has come, it is undone. */
  async #unlessUnread(input: Prompting): Promise<CommitResult> {
    const before = this.#state;
    this.#apply(input);
    const result = await this.#commit({ unlessUnread: true });
    if (result.status === 'unread') {
      this.#changes.pop();
      this.#state = before;
      const queued = await this.#worker.store.queued(this.#snapshot.id);
      this.#queue = queued.filter(({ id }) => !this.#consumed.includes(id));
    }
    return result;
  }

  async #perform(need: 'answer' | 'read' | 'write'): Promise<CommitResult | undefined> {
    const visible = () =>
      this.#changes.some(({ events, replies }) => replies?.length || events.some((event) => event.to === 'customer'));
    const due = need === 'write' ? this.#changes.length > 0 : need === 'read' && (this.#performed || visible());
    const committed = due ? await this.#commit({}) : undefined;
    if (committed?.status === 'stale') return committed;
    const state = this.#state;
    const result = await this.#machine.perform(state);
    this.#performed ||= need !== 'answer' && !this.#machine.wasLocal?.(result);
    if (need === 'write') this.#written = { state, result };
    this.#apply(result);
    return undefined;
  }

  async #commit({ release = false, unlessUnread = false }): Promise<CommitResult> {
    const { lease, now, saved } = this.#worker;
    const changes = this.#changes;
    const { customer, status, sequence, wakeAt } = this.#machine.describe(this.#state);
    const events = gather(changes, (change) => change.events);
    const { workflow, title } = this.#machine.listing(this.#state, events, this.#snapshot);
    const { id, kind, parent, createdAt, revision, updatedAt } = this.#snapshot;
    const commit: Commit = {
      snapshot: {
        id,
        kind,
        parent,
        customer,
        status,
        workflow,
        title,
        sequence,
        createdAt,
        revision: revision + 1,
        version: this.#machine.version,
        state: this.#state,
        updatedAt: events.length > 0 ? now() : updatedAt,
      },
      events,
      consumed: this.#consumed,
      unlessUnread,
      wakeAt,
      lease: release ? undefined : lease,
      replies: gather(changes, (change) => change.replies),
      opened: gather(changes, (change) => change.opened),
      revised: gather(changes, (change) => change.revised),
      ended: gather(changes, (change) => change.ended),
      sends: gather(changes, (change) => change.sends),
      records: this.#records,
      counts: gather(changes, (change) => change.counts),
    };
    const result = await this.#save(commit);
    if (result.status !== 'saved') return result;
    this.#snapshot = commit.snapshot;
    this.#changes = [];
    this.#consumed = [];
    this.#records = undefined;
    this.#performed = false;
    this.#written = undefined;
    saved(commit, release && !result.more);
    return result;
  }

  /** A write's result exists nowhere else, so it is worth waiting for the database. */
  async #save(commit: Commit): Promise<CommitResult> {
    for (let attempt = 0; ; attempt++) {
      try {
        await this.#machine.prepare?.(this.#state);
        return await this.#worker.store.commit(commit);
      } catch (error) {
        const pause = RETRY_MS[attempt];
        if (!this.#written || pause === undefined || !isHeddleError(error) || error.code !== 'unavailable') throw error;
        await sleep(pause);
      }
    }
  }

  /** Another worker has the stream. It cannot know how this one's write ended, so it is told. */
  async #giveWay(): Promise<true> {
    const body = this.#written && this.#machine.overtaken?.(this.#written.state, this.#written.result);
    if (body !== undefined) {
      await this.#worker.store.enqueue(this.#snapshot.id, { body }).catch((error) => {
        if (!isHeddleError(error) || error.code !== 'not-found') throw error;
      });
    }
    return true;
  }
}
