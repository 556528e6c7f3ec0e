import { readdirSync, readFileSync } from 'node:fs';
import type { Reply, Started } from '../../src/server/schemas.ts';
import { fetchJson, inParallel, scriptFor, type Worker } from './workers.ts';

const stopper = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stopper.abort());

/** Aborted at Ctrl-C, so that every process that was started is ended. */
export const stop = stopper.signal;

export const rounded = (value = Number.NaN, digits = 1) => Number(value.toFixed(digits));

export const percentile = (values: readonly number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)] ?? Number.NaN;

/** The milliseconds that some work takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  stop.throwIfAborted();
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The fields of a process's status that follow its name. Linux only. */
function statusOf(pid: number | string): number[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
  } catch {
    return [];
  }
}

/** The milliseconds of CPU that processes have used, on all their threads and with all their children. */
export function cpuOf(pids: readonly (number | undefined)[]): number {
  if (process.platform !== 'linux') return Number.NaN;
  const ticks = readdirSync('/proc').flatMap((name) => {
    const status = /^\d+$/.test(name) ? statusOf(name) : [];
    return status.length > 0 && (pids.includes(Number(name)) || pids.includes(status[1])) ? status.slice(11, 15) : [];
  });
  return 10 * ticks.reduce((sum, each) => sum + each, 0);
}

/** Whole conversations, each message to the next worker. Starting one takes time too, but does not count as a turn. */
export async function talk(workers: readonly Worker[], clients: number, seconds: number) {
  const times: number[] = [];
  const began = performance.now();
  let count = 0;
  let inTime = 0;
  const nextUrl = () => `${workers[count++ % workers.length]?.url}/v1/conversations`;
  await inParallel(clients, clients, async () => {
    while (performance.now() - began < seconds * 1000) {
      const { id, token } = await fetchJson<Started>(nextUrl(), { body: { customerId: `u${count}`, verified: true } });
      let reply: Reply | undefined;
      for (const text of scriptFor(25)) {
        const send = async () => {
          reply = await fetchJson<Reply>(`${nextUrl()}/${id}/messages`, { body: { text }, token });
        };
        times.push(await timed(send));
        if (performance.now() - began < seconds * 1000) inTime++;
      }
      if (!reply?.messages[0]?.text.startsWith('Sent.')) throw new Error(`${id} ended with ${JSON.stringify(reply)}`);
    }
  });
  // `steadyRate` leaves out the end, in which the last conversations finish and workers stand idle.
  return { times, rate: (times.length * 1000) / (performance.now() - began), steadyRate: inTime / seconds };
}
