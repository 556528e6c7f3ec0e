import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Started } from '../../src/server/schemas.ts';
import { percentile, rounded, timed } from './load.ts';
import { fetchJson, fetchText, inParallel, workersOn } from './workers.ts';

const HEAVY_CUSTOMERS = 5;
const TYPING_MS = 40;

const WORDS =
  `yesterday my neighbour said that the parcel from the garden centre had arrived late and 3 of the 12 plants were
  broken so I would like to know what happens with the invoice of March 14 because nobody at the branch could explain it`.split(
    /\s+/,
  );

/** A message that is never the same twice. */
function longMessage(length: number): string {
  let text = '';
  while (text.length < length)
    text += `${WORDS[Math.floor(Math.random() * WORDS.length)]}${Math.random() < 0.08 ? '. ' : ' '}`;
  return text.slice(0, length);
}

/** One customer's turns, alone and while five others send long messages as fast as they are answered. */
export async function measureFairness(folder: string, seconds: number, length: number): Promise<void> {
  const pool = workersOn(join(folder, 'fairness.db'), { EMBEDDINGS: 'on' });
  try {
    const worker = await pool.start();
    const url = `${worker.url}/v1/conversations`;
    const start = async () => {
      const { id, token } = await fetchJson<Started>(url, { body: { customerId: 'u', verified: true } });
      return (text: string) =>
        timed(() => fetchText(`${url}/${id}/messages`, { body: { text }, token, timeoutMs: 120_000 }));
    };

    /** The request is in the customer's own words, so it is embedded. */
    async function customer(duration: number) {
      const times = { request: [] as number[], answer: [] as number[] };
      for (const began = performance.now(); performance.now() - began < duration * 1000; ) {
        const send = await start();
        times.request.push(await send(`could you wire some cash to a friend of mine, number ${times.request.length}`));
        await sleep(TYPING_MS);
        times.answer.push(await send('Dana'));
        await sleep(TYPING_MS);
      }
      return times;
    }

    await (await start())(longMessage(length));
    await customer(seconds);
    const alone = await customer(seconds);
    let isOver = false;
    const heavyTimes: number[] = [];
    const heavy = inParallel(HEAVY_CUSTOMERS, HEAVY_CUSTOMERS, async () => {
      while (!isOver) heavyTimes.push(await (await start())(longMessage(length)));
    });
    const [crowded] = await Promise.all([
      customer(2 * seconds).finally(() => {
        isOver = true;
      }),
      heavy,
    ]);

    const mean = (times: readonly number[]) => times.reduce((sum, each) => sum + each, 0) / times.length;
    const figures = {
      median: (times: number[]) => percentile(times, 0.5),
      mean,
      p95: (times: number[]) => percentile(times, 0.95),
    };
    const rows = (['request', 'answer'] as const).flatMap((turn) =>
      Object.entries(figures).map(([figure, of]) => {
        const [before, during] = [of(alone[turn]), of(crowded[turn])];
        return {
          turn,
          figure,
          'alone ms': rounded(before),
          'among them ms': rounded(during),
          times: rounded(during / before),
        };
      }),
    );
    console.table(rows);
    const resident = Number(/kind="resident"} (\d+)/.exec(await fetchText(`${worker.url}/metrics`))?.[1]);
    console.log(
      `${heavyTimes.length} long messages took a median of ${rounded(percentile(heavyTimes, 0.5), 0)} ms. The process holds ${rounded(resident / 1e6, 0)} MB.`,
    );
  } finally {
    await pool.close();
  }
}
