import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMonitor } from '../../src/monitor/index.ts';

const MESSAGE = 'Here is the function you asked for, with its 3 tests and a note on the empty list. '.repeat(6);
const CALLS_IN_RUN = 100;

/** Each makes an agent that answers at once, and a way to call it to its end. */
const METHODS = {
  synchronous: () => {
    const agent = { reply: (text: string) => text };
    return { agent, call: () => agent.reply(MESSAGE) };
  },
  asynchronous: () => {
    const agent = { reply: async (text: string) => text };
    return { agent, call: () => agent.reply(MESSAGE) };
  },
  'stream of 10 chunks': () => {
    const agent = {
      async *reply(text: string) {
        for (let at = 0; at < 10; at++) yield text.slice(at * 50, at * 50 + 50);
      },
    };
    const call = async () => {
      let length = 0;
      for await (const chunk of agent.reply(MESSAGE)) length += chunk.length;
      return length;
    };
    return { agent, call };
  },
};

async function time(call: () => unknown, samples: number[]): Promise<void> {
  for (let count = 0; count < CALLS_IN_RUN; count++) {
    const start = performance.now();
    await call();
    samples.push((performance.now() - start) * 1000);
  }
}

const quantile = (samples: readonly number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.floor(samples.length * share)] ?? Number.NaN;

/** Microseconds that recording adds to a call with a 500-character message, and that masking and writing it take later. */
export async function measureOverhead(calls: number) {
  // Every bare call is timed first: once a run has begun, Node tracks the context of all promises.
  const cases = [];
  for (const [method, make] of Object.entries(METHODS)) {
    const made = make();
    const bare: number[] = [];
    while (bare.length < calls) await time(made.call, bare);
    cases.push({ method, ...made, bare: quantile(bare, 0.5) });
  }
  const folder = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
  const monitor = createMonitor({ store: join(folder, 'heddle.db') });
  const results = [];
  try {
    for (const { method, agent, call, bare } of cases) {
      monitor.register(agent, { input: 'reply', output: 'reply' });
      const samples: number[] = [];
      let writing = 0;
      while (samples.length < calls) {
        await monitor.run(() => time(call, samples));
        const start = performance.now();
        await monitor.flush();
        writing += performance.now() - start;
      }
      const [median, p99] = [quantile(samples, 0.5) - bare, quantile(samples, 0.99) - bare];
      results.push({ method, median, p99, background: (writing * 1000) / samples.length });
    }
  } finally {
    await monitor.close();
    rmSync(folder, { recursive: true, force: true });
  }
  return results;
}
