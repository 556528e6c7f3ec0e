import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, tool } from 'heddle';
import { z } from 'zod';

const { LEDGER, READ_MS, WRITE_MS, LEASE_MS, CONCURRENCY, EMBEDDINGS } = process.env;

// The benchmark reads the heap after a collection.
process.on('SIGUSR2', () => globalThis.gc?.());

const account = { balance: 5000, payees: ['Dana', 'Omar'] };

export default defineConfig({
  embeddings: EMBEDDINGS ?? false,
  server: { concurrency: CONCURRENCY ? Number(CONCURRENCY) : undefined },
  lease: LEASE_MS ? Number(LEASE_MS) : undefined,
  tools: {
    get_account: tool({
      effect: 'lookup',
      inputSchema: z.object({ customer_id: z.string() }),
      execute: () => (READ_MS ? sleep(Number(READ_MS), account) : account),
    }),
    // It ignores its idempotency key, so a repeated call would be a second payment.
    send_money: tool({
      inputSchema: z.object({ customer_id: z.string(), payee: z.string(), amount: z.number() }),
      async execute({ customer_id, amount }) {
        if (LEDGER) appendFileSync(LEDGER, `${customer_id} ${amount} ${process.pid}\n`);
        if (WRITE_MS) await sleep(Number(WRITE_MS));
        return { id: `R-${customer_id}` };
      },
    }),
  },
});
