import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createHeddle } from 'heddle';
import { testProject } from 'heddle/evaluate';
import { describe, expect, it, onTestFinished } from 'vitest';
import { said, say } from '../../test/project.ts';
import config from './heddle.config.ts';
import { toolsFor } from './tools.ts';

const folder = fileURLToPath(new URL('.', import.meta.url));
const records = () => JSON.parse(readFileSync(`${folder}data.json`, 'utf8'));
const retail = { ...config, folder, store: ':memory:', embeddings: false };

async function open(db) {
  const heddle = await createHeddle({ ...retail, tools: toolsFor(db) });
  onTestFinished(() => heddle.close());
  return heddle;
}

it('passes its scenarios', async () => {
  const { results } = await testProject(retail);
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
  expect(results.length).toBeGreaterThan(10);
});

it('serves its sample customers', async () => {
  const db = records();
  const heddle = await open(db);
  for (const { customerId, says } of config.samples) await say(await heddle.start({ customerId }), ...says);
  expect(db.orders['#W1000002']).toMatchObject({ exchange_new_items: ['1102', '1302'], exchange_price_difference: 9 });
  expect(db.users.theo_marsh_2.payment_methods.gift_card_21.balance).toBe(84);
  expect(db.users.ines_okafor_3.address).toMatchObject({ address2: 'Suite 12', state: 'TX', country: 'USA' });
});

it("changes an order's payment once, and nothing after its items", async () => {
  const heddle = await open(records());
  const run = async (workflow, ...texts) =>
    said(await say(await heddle.start({ customerId: 'nora_quill_1', verified: true, workflow }), ...texts));
  await run('change_payment', '1', 'PayPal', 'yes');
  expect(await run('change_payment', '1')).toContain('I can do that only once');
  expect(await run('cancel_order', '1', '1')).toContain('refund $66.00 to your PayPal account');
  expect(await run('change_items', '1', '1', '1', '2', 'yes')).toContain('it now comes to $79.25');
  for (const workflow of ['change_items', 'change_payment', 'change_order_address', 'cancel_order'])
    expect(await run(workflow, '1')).toContain('its items have already been changed');
});

describe('the back end', () => {
  const [pending, delivered] = [{ order_id: '#W1000001' }, { order_id: '#W1000002' }];
  const swap = (item_ids, new_item_ids) => ({ ...pending, item_ids, new_item_ids, payment_method_id: 'gift_card_12' });
  const jacket = { ...swap(['1101'], ['1104']), ...delivered };

  it.each([
    ['cancel_pending_order', { ...delivered, reason: 'no longer needed' }, 'is delivered, not pending'],
    ['modify_pending_order_address', delivered, 'is delivered, not pending'],
    ['modify_pending_order_payment', { ...pending, payment_method_id: 'credit_card_11' }, 'already paid'],
    ['modify_pending_order_payment', { ...pending, payment_method_id: 'gift_card_12' }, 'not have enough'],
    ['modify_pending_order_payment', { ...pending, payment_method_id: 'paypal_31' }, 'no payment method'],
    ['modify_pending_order_items', swap(['1201'], ['1202']), 'not have enough'],
    ['modify_pending_order_items', swap(['1201'], ['1302']), 'no Table Lamp'],
    ['modify_pending_order_items', swap(['1201', '1301'], ['1203', '1301']), 'must differ'],
    ['modify_pending_order_items', swap(['1201', '1201'], ['1203', '1203']), 'that many'],
    ['exchange_delivered_order_items', jacket, 'not available'],
    ['return_delivered_order_items', { ...jacket, payment_method_id: 'paypal_13' }, 'or to a gift card'],
  ])('refuses a wrong %s, and changes nothing (%#)', (name, args, reason) => {
    const db = records();
    expect(() => toolsFor(db)[name].execute(args)).toThrow(reason);
    expect(db).toEqual(records());
  });

  it('refunds only the method that now pays, when an order is cancelled after a change of payment', () => {
    const tools = toolsFor(records());
    tools.modify_pending_order_payment.execute({ ...pending, payment_method_id: 'paypal_13' });
    const { payment_history } = tools.cancel_pending_order.execute({ ...pending, reason: 'no longer needed' });
    expect(payment_history.slice(3)).toEqual([
      { transaction_type: 'refund', amount: 66, payment_method_id: 'paypal_13' },
    ]);
  });
});
