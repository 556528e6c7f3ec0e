import { describe, expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { customersBy, learned, relearned } from '../../test/learn/learning.ts';
import { procedure } from '../../test/learn/procedures.ts';
import { customersOf, misfits, runsOf, transcriptsOf } from '../../test/learn/transcripts.ts';
import { project, say } from '../../test/project.ts';
import { writeWorkflows } from './files.ts';
import { learnWorkflows } from './learn.ts';

/** `HEDDLE_TEST_SEEDS=101-130` tries other procedures. */
const [from, to = from] = process.env.HEDDLE_TEST_SEEDS?.split('-').map(Number) ?? [];
const SEEDS = from ? Array.from({ length: to - from + 1 }, (_, at) => from + at) : [3, 22, 24, 152];

describe('a generated procedure, with a slip in a tenth of its runs', () => {
  it.each(SEEDS)('is learned well enough to make the same calls for new customers (seed %i)', async (seed) => {
    await relearned(procedure(seed), { count: 200, fresh: 30 });
  });

  it('is told from other tasks, and reached by routing', async () => {
    const tasks = ['subscription', 'mortgage', 'holiday'].map((topic, at) => procedure(at + 4, topic));
    const records = tasks.flatMap(({ play, customer }, at) =>
      transcriptsOf(play, customersOf(customer, 120, at * 1000)),
    );
    const { workflows } = await learnWorkflows(runsOf(records), { holdOut: 0 });
    expect(workflows).toHaveLength(3);
    const folder = folderWith();
    writeWorkflows(workflows, folder);
    const tools = Object.assign({}, ...tasks.map((task) => task.tools));
    for (const task of tasks)
      expect(await misfits(folder, { ...task, tools }, customersOf(task.customer, 4, 9000))).toEqual([]);
  });
});

const ordersOf = (whole) =>
  ['kettle', 'lamp', 'rug', 'desk'].slice(0, whole(2, 4)).map((item) => ({
    id: `O${whole(1000, 9999)}`,
    item,
    total: whole(1, 9) * 100,
    status: whole(0, 1) ? 'open' : 'sent',
  }));

it('learns a loop over a list, with a condition on each element', async () => {
  const text = await relearned({
    tools: { get_orders: 'read', cancel_order: 'write', send_summary: 'write' },
    customer: customersBy((whole) => ({ results: { get_orders: ordersOf(whole) } })),
    play({ id }, { call }) {
      for (const order of call('get_orders', { customer_id: id }))
        if (order.status === 'open') call('cancel_order', { order_id: order.id });
      call('send_summary', { customer_id: id });
    },
  });
  expect(text).toContain('For each `order` in `orders`:');
});

it('has the customer pick from a list, and branches on what they picked', async () => {
  const text = await relearned({
    tools: { get_orders: 'read', refund: 'write', open_review: 'write' },
    customer: customersBy((whole) => {
      const orders = ordersOf(whole);
      return { results: { get_orders: orders }, answers: { order_id: orders[whole(0, orders.length - 1)].id } };
    }),
    play({ id }, { call, ask }) {
      const orders = call('get_orders', { customer_id: id });
      const picked = ask('order_id', 'Which order is it?');
      const order = orders.find((each) => each.id === picked);
      if (order.total > 500) call('open_review', { customer_id: id });
      else call('refund', { order_id: order.id, amount: order.total });
    },
  });
  expect(text).toContain('(one of `orders.map(each, each.id)`)');
});

it('compares an answer with a result, and chooses an argument by a condition', async () => {
  await relearned({
    tools: { get_account: 'read', transfer: 'write' },
    customer: customersBy((whole) => ({
      results: { get_account: { balance: whole(100, 900), tier: ['basic', 'gold'][whole(0, 1)] } },
      answers: { amount: whole(50, 700), urgent: whole(0, 1) === 1 },
    })),
    play({ id }, { call, ask }) {
      const account = call('get_account', { customer_id: id });
      const amount = ask('amount', 'How much shall I send?');
      if (amount > account.balance) return;
      const urgent = ask('urgent', 'Does it have to arrive today?');
      call('transfer', { customer_id: id, amount, fee: account.tier === 'gold' ? 0 : 5, urgent });
    },
  });
});

it('branches on a choice that is no argument', async () => {
  await relearned({
    tools: { get_statement: 'read', post_statement: 'write', mail_statement: 'write' },
    customer: customersBy((whole) => ({ answers: { paper: ['paper', 'email'][whole(0, 1)] } })),
    play({ id }, { call, ask }) {
      call('get_statement', { customer_id: id });
      call(ask('paper', 'On paper or by email?') === 'paper' ? 'post_statement' : 'mail_statement', {
        customer_id: id,
      });
    },
  });
});

it('turns a request for consent into the one Confirm before the write', async () => {
  const text = await relearned({
    tools: { get_card: 'read', block_card: 'write' },
    customer: customersBy((whole) => ({
      results: { get_card: { id: `K${whole(1000, 9999)}` } },
      answers: { consent: whole(0, 3) > 0 },
    })),
    play({ id }, { call, ask }) {
      const card = call('get_card', { customer_id: id });
      if (ask('consent', 'Shall I block it now?')) call('block_card', { card_id: card.id });
    },
  });
  expect(text.match(/^.*(?:Confirm|Ask) .*$/gm)).toEqual([expect.stringContaining('Confirm "Shall I block it now?"')]);
});

const refunds = {
  customer: customersBy((whole, id) => ({
    request: `Hi, I'm ${['Ana Weiss', 'Raj Patel'][id % 2]}. Refund my order ${7000 + id} and write to u${id}@example.com, says zq${'abcdefghij'[id % 10]}${'klmnopqrst'[Math.floor(id / 10)]}`,
    results: { get_profile: { email: `u${id}@example.com`, age: whole(20, 80) } },
    coin: whole(0, 1),
  })),
  play({ id, coin }, { call }) {
    call('get_profile', { customer_id: id });
    if (coin) call('send_voucher', { customer_id: id });
    call('refund', { customer_id: id });
  },
};

it('leaves a condition open where nothing explains a fork', async () => {
  const { text, openConditions } = await learned(refunds);
  expect(openConditions).toHaveLength(1);
  expect(text.split('\n')[openConditions[0] - 1]).toContain('If this case calls for "send voucher":');
});

it('writes examples without names, numbers, addresses or words that only one customer used', async () => {
  const { text } = await learned(refunds);
  expect(text).toContain('Refund my order');
  expect(text).not.toMatch(/Ana|Weiss|Raj|Patel|70\d\d|@|zq/);
});

it("never makes a constant of a value that is one customer's", async () => {
  const customer = () => ({ id: 'C1', request: 'Pay my rent', results: {}, answers: {} });
  const { text } = await learned(
    { customer, play: ({ id }, { call }) => call('pay', { customer_id: id, iban: 'DE02120300' }) },
    { noise: 0 },
  );
  expect(text).not.toContain('DE02120300');
  expect(text).toContain('as `iban` (text)');
});

it('tests on customers that it did not learn from, and lists the runs that differ', async () => {
  const { play, customer } = procedure(6);
  const { runs, reproduced, missed } = await learned({ play, customer }, { count: 120, noise: 0.2, holdOut: 0.25 });
  const known = new Set(runs.learnedFrom.map((run) => run.customerId));
  expect(runs.heldOut.filter((run) => known.has(run.customerId))).toEqual([]);
  expect(reproduced + missed.length).toBe(runs.heldOut.length);
  expect(reproduced).toBeGreaterThan(runs.heldOut.length / 2);
  expect(missed).toContainEqual({
    place: expect.stringMatching(/^runs.jsonl:\d+$/),
    reason: expect.stringMatching(/^the (run|workflow)/),
  });
});

it('puts a shared verification in a workflow of its own, which a wrong code does not pass', async () => {
  const { workflows } = await learned({
    customer: customersBy((whole) => ({
      results: { check_code: { verified: true } },
      answers: { code: String(whole(100_000, 999_999)) },
    })),
    play({ id }, { call, ask }) {
      call('send_code', { customer_id: id });
      call('check_code', { customer_id: id, code: ask('code', 'What is the code?') });
      call('get_order', { customer_id: id });
    },
  });
  const tools = {
    send_code: { execute: () => null },
    check_code: { execute: ({ code }) => ({ verified: code === '123456' }) },
    get_order: { effect: 'read', execute: () => ({}) },
  };
  const { heddle, calls } = await project({
    workflows: Object.fromEntries(workflows.map(({ name, text }) => [name, text])),
    tools,
  });
  const start = () => heddle.start({ customerId: 'C1', workflow: 'get_order' });
  expect((await say(await start(), '111111', '222222', '333333')).status).toBe('handed-off');
  expect(calls.map(({ tool }) => tool)).not.toContain('get_order');
  expect((await say(await start(), '123456')).status).toBe('done');
  expect(calls.at(-1).tool).toBe('get_order');
});

it('takes odd names and texts as just names and texts', async () => {
  const odd = 'a `b` "c" {d} \\';
  await relearned(
    {
      tools: { toString: 'read', constructor: 'write' },
      customer: customersBy((whole) => ({
        results: { toString: { 'the kind': whole(0, 1) ? odd : 'plain', in: whole(1, 9999) } },
      })),
      play({ id }, { call }) {
        const order = call('toString', { customer_id: id });
        if (order['the kind'] === odd) call('constructor', { 'for each': order.in, note: odd });
      },
    },
    { noise: 0 },
  );
});
