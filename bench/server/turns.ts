import { join } from 'node:path';
import { cpuOf, percentile, rounded, talk } from './load.ts';
import { type Worker, workersOn } from './workers.ts';

/** A PostgreSQL server of the benchmark's own. */
export interface Server {
  readonly url: string;
  readonly pid: () => number;
}

/** How turns are measured. */
export interface Measuring {
  readonly clients: number;
  readonly seconds: number;
  /** Longer than a lease, so that the jobs which earlier turns left are part of the load. */
  readonly warmUp: number;
  readonly rounds: number;
  /** Another checkout of Heddle, built, which takes every other round. */
  readonly beside: string | undefined;
}

let stores = 0;

async function withWorkers<T>(
  pool: ReturnType<typeof workersOn>,
  count: number,
  work: (workers: Worker[]) => Promise<T>,
) {
  try {
    return await work(await Promise.all(Array.from({ length: count }, pool.start)));
  } finally {
    await pool.close();
  }
}

async function oneRound(
  workers: readonly Worker[],
  server: Server | undefined,
  { clients, seconds, warmUp }: Measuring,
) {
  await talk(workers, clients, warmUp);
  const used = () => [cpuOf(workers.map(({ child }) => child.pid)), server ? cpuOf([server.pid()]) : 0] as const;
  const before = used();
  const { times, rate } = await talk(workers, clients, seconds);
  const after = used();
  const alone = await talk(workers, 1, seconds / 4);
  return {
    'turns/s': rate,
    'p50 ms': percentile(times, 0.5),
    'p99 ms': percentile(times, 0.99),
    'worker CPU ms': (after[0] - before[0]) / times.length,
    'database CPU ms': (after[1] - before[1]) / times.length,
    '1 client, p50 ms': percentile(alone.times, 0.5),
  };
}

/** Turns a second and CPU a turn, on a new store each round. Each figure is the median of the rounds. */
export async function measureTurns(folder: string, server: Server | undefined, measuring: Measuring): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  const roots = measuring.beside === undefined ? [undefined] : [undefined, measuring.beside];
  for (const on of server ? [undefined, server] : [undefined]) {
    const name = on ? 'PostgreSQL' : 'SQLite';
    const results = roots.map((): Record<string, number>[] => []);
    for (let round = 1; round <= measuring.rounds; round++) {
      for (const [index, root] of roots.entries()) {
        const store = on ? `${on.url}?schema=turns_${++stores}` : join(folder, `turns-${++stores}.db`);
        const result = await withWorkers(workersOn(store, {}, root), 1, (workers) => oneRound(workers, on, measuring));
        console.error(`${name}, round ${round}, ${root ?? 'here'}: ${Math.round(result['turns/s'])} turns a second`);
        results[index]?.push(result);
      }
    }
    for (const [index, rounds] of results.entries()) {
      const medianOf = (key: string) =>
        rounded(
          percentile(
            rounds.map((each) => each[key] ?? 0),
            0.5,
          ),
          2,
        );
      rows[index === 0 ? name : `${name}, beside`] = Object.fromEntries(
        Object.keys(rounds[0] ?? {}).map((key) => [key, medianOf(key)]),
      );
    }
  }
  console.table(rows);
}

const SLOW_TOOLS = { READ_MS: '200', WRITE_MS: '200', CONCURRENCY: '4' };
const CLIENTS_A_WORKER = 16;

/** What more workers add when each is limited by its tools, and not by this machine's cores. */
export async function measureScaling(server: Server, { seconds }: Measuring): Promise<void> {
  const rows: { workers: number; 'turns/s': number; times: number }[] = [];
  for (const count of [1, 4]) {
    const pool = workersOn(`${server.url}?schema=scaling_${count}`, SLOW_TOOLS);
    const { rate } = await withWorkers(pool, count, async (workers) => {
      await talk(workers, CLIENTS_A_WORKER * count, seconds / 2);
      return talk(workers, CLIENTS_A_WORKER * count, 2 * seconds);
    });
    rows.push({ workers: count, 'turns/s': rounded(rate), times: rounded(rate / (rows[0]?.['turns/s'] ?? rate), 2) });
  }
  console.table(rows);
}
