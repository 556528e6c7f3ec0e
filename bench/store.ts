// The store's own share of a turn, and its queries among many streams. No runtime and no model take part.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { showProgress } from '../src/files/progress.ts';
import { newOwner } from '../src/store/lease.ts';
import { openStore } from '../src/store/open.ts';
import type { Store } from '../src/store/store.ts';
import { firstSnapshot } from '../test/snapshots.ts';

const { values: options } = parseArgs({
  options: {
    /** `:memory:`, `file`, or the URL of an empty PostgreSQL store. May be repeated. */
    store: { type: 'string', multiple: true, default: [':memory:', 'file'] },
    turns: { type: 'string', default: '5000' },
    streams: { type: 'string', default: '100000' },
  },
});
const [turns, streams] = [Number(options.turns), Number(options.streams)];
const lease = { owner: newOwner(), ms: 30_000 };
const text = 'I would like to pay what is left on my last invoice.';
/** About 2 kB as JSON. */
const state = { history: Array.from({ length: 24 }, () => ({ from: 'customer', text })) };

/** One message in; four events and a new state out. With two commits the first keeps the lease, as a write's intent does. */
async function turn(store: Store, stream: string, commits: number): Promise<void> {
  const { held } = await store.enqueue(stream, { body: { type: 'message', text } }, lease);
  if (!held) throw new Error(`${stream} was not free.`);
  let { snapshot } = held;
  for (let count = 1; count <= commits; count++) {
    const events = [1, 2, 3, 4].map((offset) => {
      const sequence = snapshot.sequence + offset;
      return {
        stream,
        sequence,
        time: '2026-01-01T00:00:00.000Z',
        from: 'agent',
        type: 'message',
        version: 1,
        data: { text },
      };
    });
    snapshot = { ...snapshot, revision: snapshot.revision + 1, sequence: snapshot.sequence + 4, updatedAt: Date.now() };
    const consumed = count === 1 ? held.inputs.map((input) => input.id) : [];
    const intent = count < commits;
    const { status } = await store.commit({
      snapshot,
      events,
      consumed,
      unlessUnread: intent,
      lease: intent ? lease : undefined,
    });
    if (status !== 'saved') throw new Error(`A commit to ${stream} was ${status}.`);
  }
}

async function timed(count: number, work: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < count) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times;
}

function percentile(times: readonly number[], share: number): string {
  return `${(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? Number.NaN).toFixed(3)} ms`;
}

async function measureTurns(store: Store, clients: number, commits: number): Promise<void> {
  const ids = Array.from({ length: clients }, (_, client) => `turns-${clients}-${commits}-${client}`);
  for (const id of ids) await store.commit({ snapshot: firstSnapshot(id, { state }), events: [] });
  const start = performance.now();
  const times = (await Promise.all(ids.map((id) => timed(turns / clients, () => turn(store, id, commits))))).flat();
  const rate = Math.round((1000 * times.length) / (performance.now() - start));
  const fifth = Math.ceil(times.length / 5);
  const drift = `; first fifth ${percentile(times.slice(0, fifth), 0.5)}, last ${percentile(times.slice(-fifth), 0.5)}`;
  console.log(
    `  ${clients} at once, ${commits} commit(s) a turn: ${rate} turns/s, median ${percentile(times, 0.5)}, p99 ${percentile(times, 0.99)}${clients === 1 ? drift : ''}`,
  );
}

/** Prints how long some work takes, and the longest that it kept the event loop from anything else. */
async function report(name: string, count: number, work: () => Promise<unknown>): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const times: number[] = [];
  while (times.length < count) {
    await sleep(3);
    times.push(...(await timed(1, work)));
  }
  await sleep(3);
  delays.disable();
  const pause = (delays.max / 1e6).toFixed(0);
  console.log(`  ${name}, among ${streams} streams: median ${percentile(times, 0.5)}, longest pause ${pause} ms`);
}

async function measureQueries(store: Store): Promise<void> {
  const progress = showProgress('Making streams');
  for (let start = 0; start < streams; start += 100) {
    const batch = Array.from({ length: Math.min(100, streams - start) }, (_, offset) => {
      const number = start + offset;
      const snapshot = firstSnapshot(`s${number}`, {
        createdAt: number,
        customer: `c${number}`,
        workflow: `w${number % 20}`,
        title: text,
        state: {},
      });
      const request = {
        id: `r${number}`,
        team: `t${number % 7}`,
        question: text,
        type: 'text',
        summary: '',
        context: {},
      };
      return store.commit({ snapshot, events: [], wakeAt: 1e6 + number, opened: [{ ...request, kind: 'question' }] });
    });
    await Promise.all(batch);
    progress(start + batch.length, streams);
  }
  const { next } = await store.list({ limit: 1000 });
  const queries: Record<string, () => Promise<unknown>> = {
    'list, later page': () => store.list({ kind: 'conversation', cursor: next }),
    'list by customer': () => store.list({ kind: 'conversation', customer: 'c7' }),
    'list by a rare status': () => store.list({ kind: 'conversation', status: 'closed' }),
    'search, no match': () => store.list({ kind: 'conversation', search: 'parcel' }),
    inbox: () => store.requests.list({ status: 'open' }),
    'inbox of two teams': () => store.requests.list({ status: 'open', teams: ['t1', 't2'] }),
  };
  for (const [name, query] of Object.entries(queries)) {
    await report(name, 11, query);
  }
  let erased = 0;
  await report('erase', 3, () => store.erase({ customer: `c${erased++}` }));
}

const folder = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
try {
  for (const location of options.store) {
    const store = await openStore(location === 'file' ? join(folder, 'heddle.db') : location);
    console.log(store.dialect === 'postgres' ? 'PostgreSQL' : `SQLite, ${location}`);
    for (const commits of [1, 2]) {
      for (const clients of location === ':memory:' ? [1] : [1, 20]) await measureTurns(store, clients, commits);
    }
    if (streams > 0) await measureQueries(store);
    await store.close();
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
