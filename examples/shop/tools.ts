import { ToolFailure, tool } from 'heddle';
import { z } from 'zod';
import { customers, orders, stock } from './backend.ts';

const withId = (id: string) => customers.find((customer) => customer.id === id);

const Order = z.object({
  id: z.string(),
  item: z.string(),
  total: z.number(),
  status: z.enum(['on its way', 'delivered', 'refunded', 'exchanged']),
  date: z.iso.date().describe('When it was delivered, or is due'),
});

function takeBack(customerId: string, orderId: string, status: string) {
  const order = orders.find(({ id, customer }) => id === orderId && customer === customerId);
  // ToolFailure promises that nothing changed. After any other error, a person has to check.
  if (order?.status !== 'delivered') throw new ToolFailure('This order cannot be taken back.');
  order.status = status;
  return { reference: `R-${order.id}` };
}

export const find_customer = tool({
  description: 'The id of the customer with this email address',
  effect: 'read',
  inputSchema: z.object({ email: z.string() }),
  outputSchema: z.string(),
  // An unknown address gets an id that no code can prove, so nobody learns who your customers are.
  execute: ({ email }) => customers.find((each) => each.email === email.toLowerCase())?.id ?? `unknown:${email}`,
});

export const send_code = tool({
  description: 'Emails a one-time code to the address on file',
  effect: 'write',
  limit: { calls: 10, per: '15 minutes' },
  inputSchema: z.object({ customer_id: z.string() }),
  execute({ customer_id }) {
    const customer = withId(customer_id);
    if (customer) console.error(`[simulated email to ${customer.email}] Your code is ${customer.code}.`);
  },
});

export const check_code = tool({
  description: "Whether this is the customer's code",
  effect: 'read',
  limit: { calls: 15, per: '15 minutes' },
  inputSchema: z.object({ customer_id: z.string(), code: z.string() }),
  outputSchema: z.boolean(),
  execute: ({ customer_id, code }) => withId(customer_id)?.code === code,
});

export const get_orders = tool({
  description: "The customer's orders",
  effect: 'lookup',
  inputSchema: z.object({ customer_id: z.string() }),
  outputSchema: z.array(Order),
  execute: ({ customer_id }) => orders.filter(({ customer }) => customer === customer_id),
});

export const get_sizes = tool({
  description: 'The sizes of an item that are in stock now',
  effect: 'read',
  inputSchema: z.object({ item: z.string() }),
  outputSchema: z.array(z.string()),
  execute: ({ item }) => stock.get(item) ?? [],
});

export const refund = tool({
  description: 'Refunds an order in full, and emails a return label',
  effect: 'write',
  inputSchema: z.object({ customer_id: z.string(), order_id: z.string(), reason: z.string() }),
  outputSchema: z.object({ reference: z.string() }),
  execute: ({ customer_id, order_id }) => takeBack(customer_id, order_id, 'refunded'),
});

export const exchange = tool({
  description: 'Sends another size, and emails a return label',
  effect: 'write',
  inputSchema: z.object({ customer_id: z.string(), order_id: z.string(), size: z.string() }),
  outputSchema: z.object({ reference: z.string() }),
  execute: ({ customer_id, order_id }) => takeBack(customer_id, order_id, 'exchanged'),
});
