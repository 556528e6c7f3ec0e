// Conversations on two `heddle serve` processes and a private PostgreSQL, all on loopback, while those are made to fail.
import { parseArgs } from 'node:util';
import { showProgress } from '../src/files/progress.ts';
import { type Fault, runFaults } from './server/faults.ts';

const DEADLINE_MS = 10 * 60_000;
const FAULTS: Fault[] = ['kill', 'pause', 'database', 'kill', 'kill', 'pause', 'database', 'kill', 'pause', 'kill'];

const { values: options } = parseArgs({
  options: { conversations: { type: 'string', default: '1000' }, pgbouncer: { type: 'boolean' } },
});
const conversations = Number(options.conversations);
if (!(conversations >= 4 * FAULTS.length)) throw new Error(`Give at least ${4 * FAULTS.length} --conversations.`);

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
setTimeout(() => stop.abort(new Error('The conversations did not end in time.')), DEADLINE_MS).unref();

const plan = {
  conversations,
  faults: FAULTS,
  leaseMs: 2000,
  pooled: options.pgbouncer,
  signal: stop.signal,
  progress: showProgress('Talking'),
};
const { broken, ...counts } = await runFaults(plan);
console.log(`Faults, in order: ${FAULTS.join(', ')}`);
console.table({ ...counts, brokenPromises: broken.length });
for (const fault of broken) console.log(fault);
process.exitCode = broken.length > 0 ? 1 : 0;
