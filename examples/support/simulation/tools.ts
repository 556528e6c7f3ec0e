import { fileURLToPath } from 'node:url';
import { tool } from 'heddle';
import { z } from 'zod';
import { appointmentTools } from './appointments.ts';
import { createBackend, ForCustomer } from './backend.ts';
import { bankingTools } from './banking.ts';
import { billingTools } from './billing.ts';
import { readCustomers } from './customers.ts';
import { flightTools } from './flights.ts';
import { type SendText, verificationTools } from './verification.ts';

/** How to simulate the company. */
export interface Simulation {
  /** A JSON or JSON Lines file of customers. The default is the example's own. */
  readonly customers?: string;
  /** Decides the outcomes that are left to chance, such as a fraud check. */
  readonly seed?: string | number;
  /** By default a text message is printed on standard error, where someone trying the example can read it. */
  readonly sendText?: SendText;
  readonly now?: () => Date;
}

/** The tools of a bank, an airline and a hospital. They answer from the customer file and change nothing. */
export function simulatedTools({
  customers = fileURLToPath(new URL('../customers.json', import.meta.url)),
  seed = 1,
  sendText = (phone, text) => console.error(`[simulated text to ${phone}] ${text}`),
  now = () => new Date(),
}: Simulation = {}) {
  const backend = createBackend(readCustomers(customers), seed);
  return {
    ...verificationTools(backend, sendText),
    ...bankingTools(backend),
    ...flightTools(backend),
    ...billingTools(backend),
    ...appointmentTools(backend, now),
    complete_case: tool({
      description: 'Closes the case, and gives its reference',
      effect: 'write',
      idempotent: true,
      inputSchema: ForCustomer,
      outputSchema: z.object({ success: z.boolean(), reference: z.string() }),
      execute: (_, { idempotencyKey }) => ({ success: true, reference: `C-${backend.digits(5, idempotencyKey)}` }),
    }),
  };
}
