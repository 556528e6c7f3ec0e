import { tool } from 'heddle';
import { z } from 'zod';
import {
  cancel,
  changeItems,
  changePayment,
  exchangeItems,
  find,
  refuse,
  returnItems,
  unshippedOrder,
} from './backend.ts';
import { Address, CancelReason, type Database, Order, Product, User, Variant } from './records.ts';

const order_id = z.string().describe('With its #, such as #W1000001');
const item_ids = z.array(z.string()).min(1).describe('Items of the order. Give an id twice for two of the same');
const payment_method_id = z.string().describe("The id of one of the customer's payment methods");
const Swap = z.object({
  order_id,
  item_ids,
  new_item_ids: z.array(z.string()).describe('For each of those in turn, an available variant of the same product'),
  payment_method_id,
});

/** An order is the customer's only if their account lists it. */
const ownOrder = { customer: { order_id: 'get_user_details.orders' } };
const catalogue = { effect: 'read', customer: false, tell: true } as const;

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** The shop's tools. They read and change this database. */
export function toolsFor(db: Database) {
  const userWho = (fits: (user: z.infer<typeof User>) => boolean) =>
    Object.values(db.users).find(fits)?.user_id ?? refuse('No account has those details.');

  return {
    find_user_id_by_email: tool({
      description: 'Find an account by its email address.',
      effect: 'read',
      inputSchema: z.object({ email: z.string() }),
      outputSchema: z.string(),
      execute: ({ email }) => userWho((user) => same(user.email, email)),
    }),
    find_user_id_by_name_zip: tool({
      description: "Find an account by its owner's name and ZIP code.",
      effect: 'read',
      inputSchema: z.object({ first_name: z.string(), last_name: z.string(), zip: z.string() }),
      outputSchema: z.string(),
      execute: ({ first_name, last_name, zip }) =>
        userWho(
          ({ name, address }) =>
            same(name.first_name, first_name) && same(name.last_name, last_name) && address.zip === zip,
        ),
    }),
    get_user_details: tool({
      description: 'Look up an account. It has the default address, the payment methods and the ids of the orders.',
      effect: 'read',
      customer: 'user_id',
      tell: true,
      inputSchema: z.object({ user_id: z.string() }),
      outputSchema: User,
      execute: ({ user_id }) => find(db.users, user_id, 'user'),
    }),
    get_order_details: tool({
      description: 'Look up an order. It has the status, items, address, tracking numbers and payments.',
      effect: 'read',
      ...ownOrder,
      tell: true,
      inputSchema: z.object({ order_id }),
      outputSchema: Order,
      execute: ({ order_id }) => find(db.orders, order_id, 'order'),
    }),
    list_all_product_types: tool({
      description: 'List what the shop sells. It gives the id of each product, by name.',
      ...catalogue,
      inputSchema: z.object({}),
      outputSchema: z.record(z.string(), z.string()),
      execute: () => Object.fromEntries(Object.values(db.products).map(({ name, product_id }) => [name, product_id])),
    }),
    get_product_details: tool({
      description: 'Look up a product. It has every variant, with its options, price and whether it is available.',
      ...catalogue,
      inputSchema: z.object({ product_id: z.string().describe('Not an item id') }),
      outputSchema: Product,
      execute: ({ product_id }) => find(db.products, product_id, 'product'),
    }),
    get_item_details: tool({
      description: 'Look up one variant of a product.',
      ...catalogue,
      inputSchema: z.object({ item_id: z.string() }),
      outputSchema: Variant,
      execute: ({ item_id }) =>
        Object.values(db.products)
          .flatMap(({ variants }) => Object.values(variants))
          .find((variant) => variant.item_id === item_id) ?? refuse(`There is no item ${item_id}.`),
    }),

    cancel_pending_order: tool({
      description: 'Cancel the order and refund it. It must be pending. A gift card gets its money back at once.',
      ...ownOrder,
      inputSchema: z.object({ order_id, reason: CancelReason }),
      outputSchema: Order,
      execute: ({ order_id, reason }) => cancel(db, order_id, reason),
    }),
    modify_pending_order_address: tool({
      description: "Change the order's shipping address. The order must be pending.",
      ...ownOrder,
      inputSchema: z.object({ order_id, ...Address.shape }),
      outputSchema: Order,
      execute: ({ order_id, ...address }) => Object.assign(unshippedOrder(db, order_id), { address }),
    }),
    modify_user_address: tool({
      description: "Change the account's default address. Orders that are already placed keep theirs.",
      customer: 'user_id',
      inputSchema: z.object({ user_id: z.string(), ...Address.shape }),
      outputSchema: User,
      execute: ({ user_id, ...address }) => Object.assign(find(db.users, user_id, 'user'), { address }),
    }),
    modify_pending_order_payment: tool({
      description: 'Pay for the order another way, and refund the first payment. The order must be pending.',
      ...ownOrder,
      inputSchema: z.object({ order_id, payment_method_id }),
      outputSchema: Order,
      execute: ({ order_id, payment_method_id }) => changePayment(db, order_id, payment_method_id),
    }),
    modify_pending_order_items: tool({
      description:
        'Change items of the order, and charge or refund the difference. The order must be pending, and this works once.',
      ...ownOrder,
      inputSchema: Swap,
      outputSchema: Order,
      execute: (swap) => changeItems(db, swap),
    }),
    exchange_delivered_order_items: tool({
      description: 'Request an exchange of items of the order. It must be delivered, and takes one exchange or return.',
      ...ownOrder,
      inputSchema: Swap,
      outputSchema: Order,
      execute: (swap) => exchangeItems(db, swap),
    }),
    return_delivered_order_items: tool({
      description: 'Request a return of items of the order. It must be delivered, and takes one exchange or return.',
      ...ownOrder,
      inputSchema: z.object({ order_id, item_ids, payment_method_id }),
      outputSchema: Order,
      execute: ({ order_id, item_ids, payment_method_id }) => returnItems(db, order_id, item_ids, payment_method_id),
    }),
  };
}
