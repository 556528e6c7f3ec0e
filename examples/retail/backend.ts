// The stand-in for a shop's order system. It checks all that it can before it changes anything, and like many real
// ones it trusts its caller about whose order it is given.
import { ToolFailure } from 'heddle';
import type { Database, Order, PaymentMethod } from './records.ts';

type Swap = { order_id: string; item_ids: string[]; new_item_ids: string[]; payment_method_id: string };

const toCents = (amount: number) => Math.round(amount * 100) / 100;

export function refuse(message: string): never {
  throw new ToolFailure(message);
}

export function find<T>(records: Record<string, T>, id: string, kind: string): T {
  return (Object.hasOwn(records, id) ? records[id] : undefined) ?? refuse(`There is no ${kind} ${id}.`);
}

function orderThatIs(db: Database, id: string, ...statuses: Order['status'][]): Order {
  const order = find(db.orders, id, 'order');
  return statuses.includes(order.status) ? order : refuse(`Order ${id} is ${order.status}, not ${statuses[0]}.`);
}

export const unshippedOrder = (db: Database, id: string) => orderThatIs(db, id, 'pending', 'pending (item modified)');

/** One of the buyer's payment methods, if it can pay this amount. */
function methodFor(db: Database, order: Order, id: string, amount = 0): PaymentMethod {
  const method = find(find(db.users, order.user_id, 'user').payment_methods, id, 'payment method');
  return (method.balance ?? Infinity) >= amount ? method : refuse('The gift card does not have enough left on it.');
}

/** Charges an amount, or refunds a negative one. */
function charge(order: Order, method: PaymentMethod, amount: number): void {
  const transaction_type = amount > 0 ? 'payment' : 'refund';
  order.payment_history.push({ transaction_type, amount: Math.abs(amount), payment_method_id: method.id });
  if (method.balance !== undefined) method.balance = toCents(method.balance - amount);
}

/** A line of the order for each id. An id that is given twice needs two lines. */
function linesOf(order: Order, itemIds: string[]): Order['items'] {
  const left = [...order.items];
  return itemIds.flatMap((id) => {
    const at = left.findIndex(({ item_id }) => item_id === id);
    return at >= 0 ? left.splice(at, 1) : refuse(`Order ${order.order_id} does not have that many of item ${id}.`);
  });
}

function priceSwap(db: Database, order: Order, { item_ids, new_item_ids, payment_method_id }: Swap) {
  if (item_ids.length !== new_item_ids.length) refuse('Each item needs exactly one new item.');
  const pairs = linesOf(order, item_ids).map((line, at) => {
    const { variants } = find(db.products, line.product_id, 'product');
    const variant = find(variants, new_item_ids[at] ?? '', `${line.name} with the item id`);
    return variant.available ? { line, variant } : refuse(`Item ${variant.item_id} is not available.`);
  });
  const difference = toCents(pairs.reduce((sum, { line, variant }) => sum + variant.price - line.price, 0));
  return { pairs, difference, method: methodFor(db, order, payment_method_id, difference) };
}

export function cancel(db: Database, orderId: string, reason: Order['cancel_reason']): Order {
  const order = orderThatIs(db, orderId, 'pending');
  const paid = new Map<PaymentMethod, number>();
  for (const { transaction_type, amount, payment_method_id } of order.payment_history) {
    const method = methodFor(db, order, payment_method_id);
    paid.set(method, toCents((paid.get(method) ?? 0) + (transaction_type === 'payment' ? amount : -amount)));
  }
  for (const [method, amount] of paid) if (amount > 0) charge(order, method, -amount);
  order.status = 'cancelled';
  order.cancel_reason = reason;
  return order;
}

export function changePayment(db: Database, orderId: string, methodId: string): Order {
  const order = unshippedOrder(db, orderId);
  const [payment, ...later] = order.payment_history;
  if (!payment || later.length > 0) refuse('The order must have exactly one payment so far.');
  if (payment.payment_method_id === methodId) refuse('The order is already paid with that method.');
  const old = methodFor(db, order, payment.payment_method_id);
  charge(order, methodFor(db, order, methodId, payment.amount), payment.amount);
  charge(order, old, -payment.amount);
  return order;
}

export function changeItems(db: Database, swap: Swap): Order {
  const order = orderThatIs(db, swap.order_id, 'pending');
  const { pairs, difference, method } = priceSwap(db, order, swap);
  if (pairs.some(({ line, variant }) => line.item_id === variant.item_id))
    refuse('A new item must differ from the one that it replaces.');
  charge(order, method, difference);
  for (const { line, variant } of pairs)
    Object.assign(line, { item_id: variant.item_id, price: variant.price, options: variant.options });
  order.status = 'pending (item modified)';
  return order;
}

export function exchangeItems(db: Database, swap: Swap): Order {
  const order = orderThatIs(db, swap.order_id, 'delivered');
  order.exchange_price_difference = priceSwap(db, order, swap).difference;
  order.exchange_items = swap.item_ids;
  order.exchange_new_items = swap.new_item_ids;
  order.exchange_payment_method_id = swap.payment_method_id;
  order.status = 'exchange requested';
  return order;
}

export function returnItems(db: Database, orderId: string, itemIds: string[], methodId: string): Order {
  const order = orderThatIs(db, orderId, 'delivered');
  const isOriginal = methodId === order.payment_history[0]?.payment_method_id;
  if (methodFor(db, order, methodId).source !== 'gift_card' && !isOriginal)
    refuse('A refund goes to the method that paid for the order, or to a gift card.');
  order.return_items = linesOf(order, itemIds).map(({ item_id }) => item_id);
  order.return_payment_method_id = methodId;
  order.status = 'return requested';
  return order;
}
