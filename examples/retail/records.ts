import { z } from 'zod';

export const Address = z.object({
  address1: z.string().describe('The number and street'),
  address2: z.string().describe('A suite or apartment, or empty'),
  city: z.string(),
  state: z.string().describe('Two letters, such as OR'),
  country: z.string().describe('Such as USA'),
  zip: z.string(),
});

const PaymentMethod = z.object({
  id: z.string(),
  source: z.enum(['credit_card', 'gift_card', 'paypal']),
  brand: z.string().optional(),
  last_four: z.string().optional(),
  balance: z.number().optional().describe('What is left on a gift card'),
});

export const User = z.object({
  user_id: z.string(),
  name: z.object({ first_name: z.string(), last_name: z.string() }),
  address: Address,
  email: z.string(),
  payment_methods: z.record(z.string(), PaymentMethod),
  orders: z.array(z.string()),
});

const Options = z.record(z.string(), z.string());

export const Variant = z.object({ item_id: z.string(), options: Options, available: z.boolean(), price: z.number() });

export const Product = z.object({ name: z.string(), product_id: z.string(), variants: z.record(z.string(), Variant) });

export const CancelReason = z.enum(['no longer needed', 'ordered by mistake']);

export const Order = z.object({
  order_id: z.string(),
  user_id: z.string(),
  address: Address,
  items: z.array(
    z.object({ name: z.string(), product_id: z.string(), item_id: z.string(), price: z.number(), options: Options }),
  ),
  status: z.enum([
    'pending',
    'pending (item modified)',
    'processed',
    'delivered',
    'cancelled',
    'exchange requested',
    'return requested',
  ]),
  fulfillments: z.array(z.object({ tracking_id: z.array(z.string()), item_ids: z.array(z.string()) })),
  payment_history: z.array(
    z.object({ transaction_type: z.enum(['payment', 'refund']), amount: z.number(), payment_method_id: z.string() }),
  ),
  cancel_reason: CancelReason.optional(),
  exchange_items: z.array(z.string()).optional(),
  exchange_new_items: z.array(z.string()).optional(),
  exchange_payment_method_id: z.string().optional(),
  exchange_price_difference: z.number().optional(),
  return_items: z.array(z.string()).optional(),
  return_payment_method_id: z.string().optional(),
});

/** All that the shop knows, each record under its id. */
export const Database = z.object({
  users: z.record(z.string(), User),
  orders: z.record(z.string(), Order),
  products: z.record(z.string(), Product),
});

export type Database = z.infer<typeof Database>;
export type Order = z.infer<typeof Order>;
export type PaymentMethod = z.infer<typeof PaymentMethod>;
