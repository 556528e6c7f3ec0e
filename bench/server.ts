// Real `heddle serve` processes on loopback, with no model. Name some parts to run only those, as in `-- turns scaling`.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MAX_MESSAGE_LENGTH } from '../src/runtime/intake.ts';
import { findServerPrograms, startCluster } from '../test/cluster.ts';
import { measureFairness } from './server/fairness.ts';
import { measureScaling, measureTurns } from './server/turns.ts';
import { measureIdle, measureWaiting } from './server/waiting.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '8' },
    'warm-up': { type: 'string', default: '20' },
    rounds: { type: 'string', default: '15' },
    clients: { type: 'string', default: '32' },
    /** The folder of another checkout, built, to compare turns with. */
    beside: { type: 'string' },
    /** The length of the messages that others send in `fairness`. */
    characters: { type: 'string', default: String(MAX_MESSAGE_LENGTH) },
    waiting: { type: 'string', default: '100000' },
    /** How many of those that wait are started over HTTP. */
    started: { type: 'string', default: '20000' },
    'idle-seconds': { type: 'string', default: '120' },
  },
});
const [seconds, waiting] = [Number(options.seconds), Number(options.waiting)];
const measuring = {
  seconds,
  clients: Number(options.clients),
  warmUp: Number(options['warm-up']),
  rounds: Number(options.rounds),
  beside: options.beside,
};

const folder = mkdtempSync(join(tmpdir(), 'heddle-bench-'));
const server = findServerPrograms() ? await startCluster() : undefined;
try {
  const parts = new Map(
    Object.entries({
      turns: () => measureTurns(folder, server, measuring),
      scaling: () => server && measureScaling(server, measuring),
      fairness: () => measureFairness(folder, seconds, Number(options.characters)),
      waiting: () => measureWaiting(join(folder, 'waiting.db'), waiting, Math.min(waiting, Number(options.started))),
      idle: () => server && measureIdle(server, waiting, Number(options['idle-seconds'])),
    }),
  );
  const unknown = positionals.find((name) => !parts.has(name));
  if (unknown) throw new Error(`There is no part ${unknown}. Name any of: ${[...parts.keys()].join(', ')}.`);
  console.log(`Node ${process.version}; ${availableParallelism()} cores for the clients, the workers and the database`);
  if (!server) console.error('PostgreSQL is not installed, so only SQLite is measured.');
  for (const name of positionals.length > 0 ? positionals : parts.keys()) {
    console.log(`\n${name}`);
    await parts.get(name)?.();
  }
} finally {
  await server?.stop();
  rmSync(folder, { recursive: true, force: true });
}
