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
  /** Another checkout of Heddle, built, which takes turns with this one. */
  readonly beside: string | undefined;
}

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

/** Short, so that a change in the machine's speed falls on both checkouts alike. */
const ROUND_SECONDS = 1.5;

/** A worker is paused outside its own rounds, so that its background work counts against nobody else. */
async function resumed<T>({ child }: Worker, work: () => Promise<T>): Promise<T> {
  child.kill('SIGCONT');
  return work().finally(() => child.kill('SIGSTOP'));
}

async function oneRound(worker: Worker, server: Server | undefined, clients: number): Promise<Record<string, number>> {
  const used = () => [cpuOf([worker.child.pid]), server ? cpuOf([server.pid()]) : 0] as const;
  const before = used();
  const { times, rate } = await talk([worker], clients, ROUND_SECONDS);
  const after = used();
  const alone = await talk([worker], 1, ROUND_SECONDS / 5);
  return {
    'turns/s': rate,
    'p50 ms': percentile(times, 0.5),
    'p99 ms': percentile(times, 0.99),
    'worker CPU ms': (after[0] - before[0]) / times.length,
    'database CPU ms': (after[1] - before[1]) / times.length,
    '1 client, p50 ms': percentile(alone.times, 0.5),
  };
}

/** For this checkout and any beside it, the figures of each round. */
async function alternate(storeFor: (side: number) => string, server: Server | undefined, measuring: Measuring) {
  const { beside, clients, warmUp, rounds } = measuring;
  const pools = [undefined, ...(beside === undefined ? [] : [beside])].map((root, side) =>
    workersOn(storeFor(side), {}, root),
  );
  try {
    const workers = await Promise.all(pools.map((pool) => pool.start()));
    const results = workers.map((): Record<string, number>[] => []);
    for (let round = -Math.ceil(warmUp / ROUND_SECONDS); round < rounds; round++) {
      for (const [side, worker] of workers.entries()) {
        const result = await resumed(worker, () => oneRound(worker, server, clients));
        if (round >= 0) results[side]?.push(result);
      }
    }
    return results;
  } finally {
    await Promise.all(pools.map((pool) => pool.close()));
  }
}

/** Turns a second and CPU a turn, for one worker. Each figure is the median of the rounds. */
export async function measureTurns(folder: string, server: Server | undefined, measuring: Measuring): Promise<void> {
  for (const on of server ? [undefined, server] : [undefined]) {
    const storeFor = (side: number) => (on ? `${on.url}?schema=turns_${side}` : join(folder, `turns-${side}.db`));
    const [here = [], beside] = await alternate(storeFor, on, measuring);
    const medians = (rounds: readonly Record<string, number>[]) =>
      Object.fromEntries(
        Object.keys(here[0] ?? {}).map((key) => [
          key,
          rounded(
            percentile(
              rounds.map((each) => each[key] ?? 0),
              0.5,
            ),
            2,
          ),
        ]),
      );
    const name = on ? 'PostgreSQL' : 'SQLite';
    console.table({ [name]: medians(here), ...(beside && { beside: medians(beside) }) });
    if (!beside) continue;
    const ratios = here.map((each, round) => (each['turns/s'] ?? 0) / (beside[round]?.['turns/s'] ?? 0));
    const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => rounded(percentile(ratios, share), 2));
    console.log(`${middle} times the turns a second of the other; half of the rounds gave ${low} to ${high}.`);
  }
}

const SLOW_TOOLS = { READ_MS: '200', WRITE_MS: '200', CONCURRENCY: '2' };
const CLIENTS_A_WORKER = 16;

/** What more workers add when each is limited by its tools, and not by this machine's cores. */
export async function measureScaling(server: Server, { seconds }: Measuring): Promise<void> {
  const rows: { workers: number; 'turns/s': number; times: number }[] = [];
  for (const count of [1, 4]) {
    const pool = workersOn(`${server.url}?schema=scaling_${count}`, SLOW_TOOLS);
    const { steadyRate: rate } = await withWorkers(pool, count, async (workers) => {
      await talk(workers, CLIENTS_A_WORKER * count, seconds / 2);
      return talk(workers, CLIENTS_A_WORKER * count, 4 * seconds);
    });
    rows.push({ workers: count, 'turns/s': rounded(rate), times: rounded(rate / (rows[0]?.['turns/s'] ?? rate), 2) });
  }
  console.table(rows);
}
