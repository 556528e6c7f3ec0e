import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConversationDetail, Reply, Started, Transcript } from '../../src/server/schemas.ts';
import { startCluster, startPooler } from '../../test/cluster.ts';
import { type Account, audit, type Payment } from './audit.ts';
import { Failed, fetchJson, inParallel, scriptFor, type Worker, workersOn } from './workers.ts';

const WIDTH = 40;
const WRITE_MS = 200;

/** What can be done to the cluster. Each strikes just after a payment is made, before its result is saved. */
export type Fault = 'kill' | 'pause' | 'database';

/** A fault test: the conversations are shared evenly among the faults. */
export interface Plan {
  readonly conversations: number;
  readonly faults: readonly Fault[];
  readonly leaseMs: number;
  /** Whether the workers reach the database through PgBouncer, in transaction mode. */
  readonly pooled?: boolean;
  /** Ends the test, and every process that it started. */
  readonly signal: AbortSignal;
  readonly progress?: (done: number, total: number) => void;
}

/** Customers who retry as a sound client does: with the same id, on whichever worker is next. */
function customersOf(workers: readonly Worker[], { leaseMs, signal }: Plan) {
  const counts = { retries: 0, finishedUnasked: 0 };
  let turn = 0;

  /** Gives `undefined` for a failure that is worth another try. */
  async function attempt<T>(path: string, sending: { body?: object; token?: string } = {}): Promise<T | undefined> {
    signal.throwIfAborted();
    try {
      const { url } = workers[Math.floor(turn++ * 0.618) % workers.length] ?? {};
      return await fetchJson<T>(`${url}/v1/conversations${path}`, { ...sending, timeoutMs: 2 * leaseMs });
    } catch (error) {
      if (error instanceof Failed && error.status !== 503) throw error;
      counts.retries++;
      await sleep(100);
      return undefined;
    }
  }

  async function insist<T>(...request: Parameters<typeof attempt>): Promise<T> {
    return (await attempt<T>(...request)) ?? insist(...request);
  }

  /** Once a message shows as heard, the cluster has to finish its turn with no further prompting. */
  async function endsUnasked(path: string, id: string): Promise<boolean> {
    for (; ; await sleep(200)) {
      const { messages, status } = await insist<Transcript>(path);
      if (!messages.some((message) => message.id === id)) return false;
      if (status !== 'waiting') return true;
    }
  }

  async function converse(index: number): Promise<Account & { readonly id: string }> {
    const [customer, amount] = [`u${index}`, 1 + (index % 900)];
    const { id, token } = await insist<Started>('', { body: { customerId: customer, verified: true } });
    const path = `/${id}/messages`;
    const sent: Account['sent'][number][] = [];
    for (const text of scriptFor(amount)) {
      const body = { id: `m${sent.length}`, text };
      const reply = await attempt<Reply>(path, { body, token });
      const unasked = !reply && text === 'yes' && index % 3 > 0 && (await endsUnasked(path, body.id));
      if (unasked) counts.finishedUnasked++;
      sent.push({ ...body, reply: unasked ? undefined : (reply ?? (await insist<Reply>(path, { body, token }))) });
    }
    return { id, customer, amount, sent };
  }

  return { converse, counts, read: (id: string) => insist<ConversationDetail>(`/${id}`) };
}

function paymentsIn(ledger: string): Payment[] {
  const lines = readFileSync(ledger, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => {
    const [customer = '', amount, pid] = line.split(' ');
    return { customer, amount: Number(amount), pid: Number(pid) };
  });
}

/** Holds conversations on two real workers and a PostgreSQL of their own while they fail, then audits every one. */
export async function runFaults(plan: Plan) {
  const { conversations, faults, leaseMs, signal, progress } = plan;
  const database = await startCluster();
  const pooler = plan.pooled ? await startPooler(database.url) : undefined;
  const folder = mkdtempSync(join(tmpdir(), 'heddle-faults-'));
  const ledger = join(folder, 'ledger');
  writeFileSync(ledger, '');
  const pool = workersOn((pooler ?? database).url, { LEDGER: ledger, WRITE_MS: `${WRITE_MS}`, LEASE_MS: `${leaseMs}` });
  const over = new AbortController();
  const ending = AbortSignal.any([signal, over.signal]);
  let striking: Promise<unknown> = Promise.resolve();

  async function strike(fault: Fault, workers: Worker[], afterPayments: number): Promise<void> {
    while (paymentsIn(ledger).length < afterPayments) await sleep(5, undefined, { signal: ending });
    if (fault === 'database') return database.restart();
    const pid = paymentsIn(ledger).at(-1)?.pid;
    const worker = workers.find(({ child }) => child.pid === pid);
    if (!worker) throw new Error(`Process ${pid} made a payment and is no worker.`);
    if (fault === 'kill') {
      await pool.kill(worker.child);
      workers[workers.indexOf(worker)] = await pool.start();
    } else {
      worker.child.kill('SIGSTOP');
      await sleep(3 * leaseMs, undefined, { signal: ending });
      worker.child.kill('SIGCONT');
    }
  }

  try {
    const workers = await Promise.all([pool.start(), pool.start()]);
    const customers = customersOf(workers, { ...plan, signal: ending });
    const accounts: Awaited<ReturnType<typeof customers.converse>>[] = [];
    for (const [round, fault] of faults.entries()) {
      const first = accounts.length;
      const count = Math.round((conversations * (round + 1)) / faults.length) - first;
      striking = strike(fault, workers, paymentsIn(ledger).length + Math.ceil(count / 4));
      const talking = inParallel(count, WIDTH, async (index) => {
        // Spread out, so that a fault meets conversations at every step.
        if (index < WIDTH) await sleep(index * 25);
        accounts.push(await customers.converse(first + index));
        progress?.(accounts.length, conversations);
      });
      await Promise.all([striking, talking]);
    }

    // A worker that has just woken may still try to write.
    await sleep(leaseMs);
    const payments = paymentsIn(ledger);
    const found = { paid: 0, handedOff: 0, broken: [] as string[] };
    await inParallel(accounts.length, 8, async (index) => {
      const account = accounts[index];
      if (!account) return;
      const conversation = await customers.read(account.id);
      if (conversation.status === 'done') found.paid++;
      if (conversation.status === 'handed-off') found.handedOff++;
      found.broken.push(...audit(account, conversation, payments));
    });
    const messages = accounts.flatMap(({ sent }) => sent).length;
    return { conversations: accounts.length, messages, payments: payments.length, ...customers.counts, ...found };
  } finally {
    over.abort();
    await striking.catch(() => {});
    await pool.close();
    await pooler?.stop();
    await database.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
