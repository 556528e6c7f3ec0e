// The overview, the review and the search among many conversations, each beside a plain list page. A few scripted
// conversations are played, and their logs are copied over 90 days with words of their own. No model takes part.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { showProgress } from '../src/files/progress.ts';
import { createHeddle, runtimeOf } from '../src/runtime/heddle.ts';
import { createServer } from '../src/server/server.ts';

const { values: options } = parseArgs({
  options: {
    /** The URL of an empty PostgreSQL store. A SQLite file unless given. */
    store: { type: 'string' },
    conversations: { type: 'string', default: '100000' },
  },
});
const total = Number(options.conversations);
const [DAY_MS, DAYS, ROUNDS, AT_ONCE, TOPICS] = [86_400_000, 90, 31, 500, 2000];

const WORKFLOW = `---
description: Refund an order
examples: [I want a refund]
---

1. Ask "How many items?" as \`items\` (number).
2. If \`items > 100\`:
   - Hand off to \`sales\` "A bulk return"
3. Say "Refunded. Quote case CASE."
`;
const REFUND = 'I want a refund';
const SCRIPTS = [
  ...Array.from({ length: 6 }, () => [REFUND, '2']),
  [REFUND, '200'],
  [REFUND, 'cancel'],
  [REFUND, 'blorp', '2'],
  ['My gadgetry arrived broken'],
];

const folder = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
mkdirSync(join(folder, 'workflows'));
writeFileSync(join(folder, 'workflows/refund.md'), WORKFLOW);
const heddle = await createHeddle({ folder, store: options.store ?? join(folder, 'heddle.db'), embeddings: false });
const { store } = runtimeOf(heddle);

async function play(texts: readonly string[]) {
  const chat = await heddle.start({ customerId: 'bench', verified: true });
  for (const text of texts) await chat.send(text);
  return { snapshot: await store.snapshot(chat.id), log: JSON.stringify(await store.events(chat.id)) };
}

async function fill(): Promise<void> {
  const played: Awaited<ReturnType<typeof play>>[] = [];
  for (const script of SCRIPTS) played.push(await play(script));
  const end = Date.now();
  const copy = (index: number) => {
    const { snapshot, log } = played[index % played.length] ?? {};
    if (!snapshot || !log) throw new Error('A conversation was not stored.');
    const [id, at] = [`copy-${index}`, Math.round(end - (1 - index / total) * DAYS * DAY_MS)];
    const topic = [...String(Math.floor(index / played.length) % TOPICS)].map((digit) => 'bcdfghjklm'[Number(digit)]);
    const events = log
      .replaceAll(snapshot.id, id)
      .replaceAll('CASE', `R${index}X`)
      .replaceAll('gadgetry', `gad${topic.join('')}o`)
      .replace(/"time":"[^"]+"/g, `"time":"${new Date(at).toISOString()}"`);
    const listed = { id, customer: `customer-${index}`, createdAt: at, updatedAt: at };
    return store.commit({ snapshot: { ...snapshot, ...listed, revision: 1, state: {} }, events: JSON.parse(events) });
  };
  const progress = showProgress('Storing conversations');
  for (let done = 0; done < total; done += AT_ONCE) {
    await Promise.all(Array.from({ length: Math.min(AT_ONCE, total - done) }, (_, index) => copy(done + index)));
    progress(Math.min(total, done + AT_ONCE), total);
  }
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const percentile = (times: readonly number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? Number.NaN;

/** Times a turn every 20 ms for as long as something else goes on. */
async function turnsDuring(name: string, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  let isOver = false;
  const working = timed(work).finally(() => {
    isOver = true;
  });
  while (!isOver) {
    const chat = await heddle.start({ customerId: 'bench', verified: true, workflow: 'refund' });
    // The time is taken from when the message was due, so it includes any wait for the event loop.
    times.push((await timed(() => sleep(20).then(() => chat.send('2')))) - 20);
  }
  const [median, slow] = [0.5, 0.99].map((share) => percentile(times, share).toFixed(1));
  const seconds = ((await working) / 1000).toFixed(0);
  console.log(`Turns ${name} (${seconds} s, ${times.length} turns): median ${median} ms, 99th percentile ${slow} ms`);
}

const PAGES = {
  'List page': 'conversations',
  'Overview, 7 days': 'overview',
  'Overview, 90 days': 'overview?days=90',
  'Review, 7 days': 'review',
  'Review, 90 days': 'review?days=90',
  'Search, a case number': 'conversations?search=R50X',
  'Search, a common word': 'conversations?search=refund',
  'Search, no match': 'conversations?search=parcel',
};

try {
  await fill();
  const server = createServer(heddle, { log: () => {} });
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  const get = async (path: string) => {
    const response = await fetch(`${url}/v1/${path}`, { headers: { authorization: `Bearer ${server.apiKey}` } });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.text();
  };
  console.log(`${total} conversations on ${store.dialect}`);
  await turnsDuring('with nothing else', () => sleep(3000));
  await turnsDuring('while all are first counted', async () => {
    while (!JSON.parse(await get('overview')).upToDate) await sleep(5000);
  });
  const times = Object.entries(PAGES).map(([name, path]) => ({ name, path, ms: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) for (const { path, ms } of times) ms.push(await timed(() => get(path)));
  const plain = percentile(times[0]?.ms ?? [], 0.5);
  for (const { name, ms } of times) {
    const median = percentile(ms, 0.5);
    console.log(`${name}: median ${median.toFixed(1)} ms, ${(median / plain).toFixed(1)} times a list page`);
  }
  await turnsDuring('while those pages are read without pause', async () => {
    for (let round = 0; round < ROUNDS; round++) for (const { path } of times) await get(path);
  });
  await server.close();
} finally {
  await heddle.close();
  rmSync(folder, { recursive: true, force: true });
}
