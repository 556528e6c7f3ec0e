// Durable turns over HTTP against real `heddle serve` processes on loopback. No model takes part, and tools answer at once.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { showProgress } from '../src/files/progress.ts';
import type { ConversationPage, Reply, Started } from '../src/server/schemas.ts';
import { openStore } from '../src/store/open.ts';
import type { Commit } from '../src/store/store.ts';
import { findServerPrograms, startCluster } from '../test/cluster.ts';
import { fetchJson, fetchText, inParallel, scriptFor, type Worker, workersOn } from './server/workers.ts';

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '8' },
    clients: { type: 'string', default: '32' },
    waiting: { type: 'string', default: '100000' },
    /** How many of those that wait are started over HTTP. */
    started: { type: 'string', default: '20000' },
  },
});
const [seconds, clients, waiting] = [Number(options.seconds), Number(options.clients), Number(options.waiting)];
const started = Math.min(waiting, Number(options.started));

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());

const tenths = (value = Number.NaN) => Math.round(value * 10) / 10;
const percentile = (times: readonly number[], share: number) =>
  tenths(times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)]);

async function timed(work: () => Promise<unknown>): Promise<number> {
  stop.signal.throwIfAborted();
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Whole conversations, each message to the next worker. Starting one takes time too, but does not count as a turn. */
async function talk(workers: readonly Worker[], width: number, duration: number) {
  const times: number[] = [];
  const began = performance.now();
  let count = 0;
  const nextUrl = () => `${workers[count++ % workers.length]?.url}/v1/conversations`;
  await inParallel(width, width, async () => {
    while (performance.now() - began < duration * 1000) {
      const { id, token } = await fetchJson<Started>(nextUrl(), { body: { customerId: `u${count}`, verified: true } });
      let reply: Reply | undefined;
      for (const text of scriptFor(25)) {
        const send = async () => {
          reply = await fetchJson<Reply>(`${nextUrl()}/${id}/messages`, { body: { text }, token });
        };
        times.push(await timed(send));
      }
      if (!reply?.messages[0]?.text.startsWith('Sent.')) throw new Error(`${id} ended with ${JSON.stringify(reply)}`);
    }
  });
  const [p50, p95, p99] = [0.5, 0.95, 0.99].map((share) => percentile(times, share));
  const rate = Math.round((times.length * 1000) / (performance.now() - began));
  return { clients: width, turns: times.length, 'turns/s': rate, 'p50 ms': p50, 'p95 ms': p95, 'p99 ms': p99 };
}

async function throughput(name: string, store: string, count: number) {
  console.error(`${name}…`);
  const pool = workersOn(store);
  try {
    const workers = await Promise.all(Array.from({ length: count }, pool.start));
    await talk(workers, clients, seconds / 2);
    return [await talk(workers, clients, seconds), await talk(workers, 1, seconds / 4)].map((row) => ({
      name,
      ...row,
    }));
  } finally {
    await pool.close();
  }
}

async function memoryOf({ url, child }: Worker) {
  child.kill('SIGUSR2');
  await sleep(500);
  const metrics = await fetchText(`${url}/metrics`);
  const megabytes = (kind: string) => tenths(Number(metrics.match(`kind="${kind}"} (\\d+)`)?.[1]) / 1e6);
  return { 'heap MB': megabytes('heap'), 'resident MB': megabytes('resident') };
}

/** Adds copies of a waiting conversation, with its log and a timer, which is much quicker than starting them. */
async function copyConversation(file: string, id: string, count: number): Promise<void> {
  const store = await openStore(file);
  const progress = showProgress('Copying conversations');
  try {
    const text = JSON.stringify({ snapshot: await store.snapshot(id), events: await store.events(id) });
    await inParallel(count, 128, (index) => {
      stop.signal.throwIfAborted();
      progress(index + 1, count);
      const { snapshot, events }: Commit = JSON.parse(text.replaceAll(id, `copy${String(index).padStart(17, '0')}`));
      const copy = { ...snapshot, revision: 1, customer: `v${index}`, createdAt: Date.now() };
      return store.commit({ snapshot: copy, events, wakeAt: Date.now() + 3_600_000 });
    });
  } finally {
    await store.close();
  }
}

async function manyWaiting(file: string): Promise<void> {
  const pool = workersOn(file);
  try {
    const worker = await pool.start();
    const url = `${worker.url}/v1/conversations`;
    const progress = showProgress('Starting conversations');
    const memory: object[] = [];
    let made = 0;
    let original = '';
    const measure = async (how: string) =>
      memory.push({ waiting: made, how, ...(await memoryOf(worker)), 'file MB': tenths(statSync(file).size / 1e6) });
    for (const total of [started / 20, started].map(Math.ceil)) {
      await inParallel(total - made, 128, async () => {
        stop.signal.throwIfAborted();
        progress(++made, started);
        const body = { customerId: `u${made}`, verified: true, workflow: 'payment' };
        original = (await fetchJson<Started>(url, { body })).id;
      });
      await measure('started over HTTP');
    }
    if (waiting > made) {
      await copyConversation(file, original, waiting - made);
      made = waiting;
      await measure('the rest copied in the store');
    }
    console.table(memory);

    const { next } = await fetchJson<ConversationPage>(`${url}?limit=1000`);
    const queries = ['', `cursor=${next}`, 'status=waiting', 'status=closed', 'customer=u7', 'search=absent'];
    const lists = [];
    for (const query of queries) {
      const times = [];
      while (times.length < 20) times.push(await timed(() => fetchText(`${url}?${query}`)));
      lists.push({ list: query.replace(/^cursor.*/, 'a later page') || 'newest', 'p50 ms': percentile(times, 0.5) });
    }
    console.table(lists);
  } finally {
    await pool.close();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
try {
  console.log(`Node ${process.version}; ${availableParallelism()} cores for the clients, the workers and the database`);
  const rows = await throughput('SQLite', join(folder, 'turns.db'), 1);
  if (findServerPrograms()) {
    const database = await startCluster();
    try {
      rows.push(...(await throughput('PostgreSQL, 1 worker', `${database.url}?schema=one`, 1)));
      rows.push(...(await throughput('PostgreSQL, 2 workers', `${database.url}?schema=two`, 2)));
    } finally {
      await database.stop();
    }
  } else console.error('PostgreSQL is not installed, so only SQLite is measured.');
  console.table(rows);
  if (waiting > 0) await manyWaiting(join(folder, 'waiting.db'));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
