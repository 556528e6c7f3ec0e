import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { showProgress } from '../../src/files/progress.ts';
import { newConversationId } from '../../src/runtime/heddle.ts';
import type { ConversationPage, Started } from '../../src/server/schemas.ts';
import { openStore } from '../../src/store/open.ts';
import type { Commit } from '../../src/store/store.ts';
import { cpuOf, percentile, rounded, stop, timed } from './load.ts';
import type { Server } from './turns.ts';
import { fetchJson, fetchText, inParallel, type Worker, workersOn } from './workers.ts';

async function memoryOf({ url, child }: Worker) {
  child.kill('SIGUSR2');
  await sleep(500);
  const metrics = await fetchText(`${url}/metrics`);
  const megabytes = (kind: string) => rounded(Number(metrics.match(`kind="${kind}"} (\\d+)`)?.[1]) / 1e6);
  return { 'heap MB': megabytes('heap'), 'resident MB': megabytes('resident') };
}

/** Adds copies of a waiting conversation, with its log and a timer, which is much quicker than starting them. */
async function copyConversation(location: string, id: string, count: number): Promise<void> {
  const store = await openStore(location);
  const progress = showProgress('Copying conversations');
  try {
    const text = JSON.stringify({ snapshot: await store.snapshot(id), events: await store.events(id) });
    await inParallel(count, 128, (index) => {
      stop.throwIfAborted();
      progress(index + 1, count);
      const { snapshot, events }: Commit = JSON.parse(text.replaceAll(id, newConversationId()));
      const copy = { ...snapshot, revision: 1, customer: `v${index}`, createdAt: Date.now() };
      return store.commit({ snapshot: copy, events, wakeAt: Date.now() + 3_600_000 });
    });
  } finally {
    await store.close();
  }
}

/** Memory, the file's size and the time of lists, with many waiting conversations on SQLite. */
export async function measureWaiting(file: string, waiting: number, started: number): Promise<void> {
  const pool = workersOn(file);
  try {
    const worker = await pool.start();
    const url = `${worker.url}/v1/conversations`;
    const progress = showProgress('Starting conversations');
    const memory: object[] = [];
    let made = 0;
    let original = '';
    const measure = async (how: string) =>
      memory.push({ waiting: made, how, ...(await memoryOf(worker)), 'file MB': rounded(statSync(file).size / 1e6) });
    for (const total of [started / 20, started].map(Math.ceil)) {
      await inParallel(total - made, 128, async () => {
        stop.throwIfAborted();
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
      lists.push({
        list: query.replace(/^cursor.*/, 'a later page') || 'newest',
        'p50 ms': rounded(percentile(times, 0.5)),
      });
    }
    console.table(lists);
  } finally {
    await pool.close();
  }
}

/** The server's counters are up to date once the connections that did the work have reported, which takes some seconds. */
const SETTLE_MS = 15_000;

/** What two idle workers ask of PostgreSQL, with few waiting conversations and with many. Each has a deadline. */
export async function measureIdle(server: Server, waiting: number, seconds: number): Promise<void> {
  const location = `${server.url}?schema=idle`;
  const pool = workersOn(location);
  const client = new pg.Client(server.url);
  try {
    await client.connect();
    const [worker] = await Promise.all([pool.start(), pool.start()]);
    const body = { customerId: 'u', verified: true, workflow: 'payment' };
    const { id } = await fetchJson<Started>(`${worker.url}/v1/conversations`, { body });
    async function counters(): Promise<number[]> {
      const text = 'SELECT xact_commit, blks_hit + blks_read FROM pg_stat_database WHERE datname = current_database()';
      const { rows } = await client.query<string[]>({ text, rowMode: 'array' });
      return [...rows.flat().map(Number), cpuOf([server.pid()])];
    }
    const rows = [];
    let made = 1;
    for (const total of [100, waiting]) {
      await copyConversation(location, id, total - made);
      made = total;
      await client.query('VACUUM ANALYZE');
      await client.query('CHECKPOINT');
      await sleep(SETTLE_MS, undefined, { signal: stop });
      const before = await counters();
      await sleep(seconds * 1000, undefined, { signal: stop });
      const [transactions, pages, cpu] = (await counters()).map((after, at) =>
        rounded((after - (before[at] ?? 0)) / seconds),
      );
      rows.push({ waiting: total, 'transactions/s': transactions, 'pages/s': pages, 'database CPU ms/s': cpu });
    }
    console.table(rows);
  } finally {
    await Promise.all([pool.close(), client.end()]);
  }
}
