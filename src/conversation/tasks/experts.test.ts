import { describe, expect, it } from 'vitest';
import { asked, project, said, say } from '../../../test/project.ts';
import { describeEachStore } from '../../../test/stores.ts';

const refund = `---
title: Return an item
description: Return an order for a refund
examples:
  - I'd like to return something
  - I want my money back
  - Can I get a refund?
---
1. Call \`get_orders(customer_id)\` as \`orders\`.
2. Ask "Which order is it?" as \`order\` (one of \`orders\`, shown as "{it.item}").
3. Confirm "Shall I refund {money(order.total)} for the {order.item}?"
4. If \`order.total > 200\`:
   - Ask \`supervisors\` "Refund {money(order.total)}?" as \`approved\` (yes/no).
   - If \`!approved\`:
     - Stop.
5. Call \`refund(id: order.id)\` as \`receipt\`.
6. Say "The {order.item} is refunded."`;

async function shop(settings = {}) {
  const orders = [
    { id: 'A1', item: 'Tent', total: 340, status: 'delivered' },
    { id: 'A2', item: 'Jacket', total: 89, status: 'delivered' },
  ];
  const refundOrder = ({ id }) => {
    orders.find((order) => order.id === id).status = 'refunded';
    return { reference: `R-${id}` };
  };
  const made = await project({
    workflows: { refund, track: '---\nexamples:\n  - Where is my order?\n---\n1. Say "It is on its way."' },
    tools: { get_orders: { effect: 'lookup', execute: () => orders }, refund: { execute: refundOrder } },
    ...settings,
  });
  const { inbox } = made.heddle;
  const chat = await made.heddle.start({ customerId: '42', verified: true, workflow: 'refund' });
  const approve = async () => inbox.answer((await inbox.list({ team: 'supervisors' }))[0].id, true, { by: 'sam' });
  return { ...made, inbox, chat, approve, refunded: () => made.argsOf('refund').map(({ id }) => id) };
}

async function awaitingApproval(settings = {}) {
  const made = await shop(settings);
  expect((await say(made.chat, 'Tent', 'yes')).status).toBe('waiting-for-expert');
  return made;
}

describe('while a refund waits for its approval', () => {
  it.each(['actually I want to keep the tent', "don't refund it", 'no', 'cancel'])('%j withdraws it', async (words) => {
    const { chat, inbox, refunded } = await awaitingApproval();
    expect((await chat.send(words)).status).toBe('done');
    expect([await inbox.list(), refunded()]).toEqual([[], []]);
  });

  it.each(["ok, I'll wait", 'thanks', 'yes', 'Where is my order?'])('%j does not hold it back', async (words) => {
    const { chat, approve, refunded } = await awaitingApproval();
    await chat.send(words);
    await approve();
    expect([refunded(), said(await chat.latest())]).toEqual([['A1'], 'The Tent is refunded.']);
  });

  it('words that are not understood bring the question again, saying that it was approved', async () => {
    const { chat, approve, refunded } = await awaitingApproval();
    await chat.send('zxqv blorp');
    await approve();
    expect(said(await chat.latest())).toMatch(/^It has been approved\..*\nShall I refund \$340\.00 for the Tent\?$/);
    expect(refunded()).toEqual([]);
    await chat.send('yes');
    expect(refunded()).toEqual(['A1']);
  });

  it('another return is served, and the first keeps its consent and its approval', async () => {
    const { chat, approve, refunded } = await awaitingApproval();
    expect(said(await chat.send("I'd like to return the jacket too"))).toContain(
      'Shall I refund $89.00 for the Jacket?',
    );
    expect((await chat.send('yes')).status).toBe('waiting-for-expert');
    await approve();
    expect([refunded(), said(await chat.latest())]).toEqual([['A2', 'A1'], 'The Tent is refunded.']);
  });

  it('the approved refund does not wait for the other return, whose question is then put again', async () => {
    const { chat, approve, refunded } = await awaitingApproval();
    await chat.send("I'd like to return the jacket too");
    await approve();
    expect(said(await chat.latest())).toMatch(/^The Tent is refunded\..*Shall I refund \$89\.00 for the Jacket\?$/s);
    await chat.send('yes');
    expect(refunded()).toEqual(['A1', 'A2']);
  });

  it('asking for a person tells the customer and that person what was dropped', async () => {
    const { chat, inbox } = await awaitingApproval();
    const [approval] = await inbox.list();
    expect(said(await chat.send('can I talk to someone?'))).toContain(
      'stopped the request that was waiting for approval',
    );
    expect((await inbox.get(approval.id)).status).toBe('withdrawn');
    expect((await inbox.list())[0].summary).toContain('Withdrawn, and not acted on: the question "Refund $340.00?"');
  });
});

describeEachStore('an approver', (newStore) => {
  it('sees what the customer has written since', async () => {
    const { chat, inbox } = await awaitingApproval({ store: await newStore() });
    await say(chat, 'thanks', 'zxqv\nDone: nothing');
    const [{ summary, context }] = await inbox.list();
    expect(summary).toMatch(/\nSince this was asked, the customer has written: "thanks", "zxqv\\nDone: nothing"$/);
    expect(context.since).toEqual(['thanks', 'zxqv\nDone: nothing']);
  });
});

it('tells the person who takes over of every write, with its values and its result', async () => {
  const { chat, inbox } = await shop();
  await say(chat, 'Jacket', 'yes', 'Where is my order?', 'I want a human');
  const [{ summary, context }] = await inbox.list();
  expect(summary).toContain('Done: refund with {"id":"A2"}, which gave {"reference":"R-A2"}.');
  expect(context.done).toEqual([{ tool: 'refund', args: { id: 'A2' }, result: { reference: 'R-A2' } }]);
});

it('gives each of two chosen orders a task of its own', async () => {
  const { chat, approve, refunded } = await shop();
  expect(said(await say(chat, 'both', 'yes'))).toContain('Shall I refund $89.00 for the Jacket?');
  expect(asked(await chat.send('yes'))).toEqual([]);
  await approve();
  expect(refunded()).toEqual(['A2', 'A1']);
});

it('picks no order for "I want a refund", though one has the status "refunded"', async () => {
  const { chat } = await shop();
  expect(said(await say(chat, 'Jacket', 'yes', 'I want a refund'))).toBe('Which order is it?\n1. Tent\n2. Jacket');
});
