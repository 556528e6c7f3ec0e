import { expect, it } from 'vitest';
import { customersBy, learned, relearned } from '../../test/learn/learning.ts';

const REASONS = ['too expensive', 'moving abroad', 'poor service'];
const tools = { get_subscription: 'read', charge_fee: 'write', cancel_subscription: 'write', update_email: 'write' };
const subscriber = (answers = () => ({})) =>
  customersBy((whole, id) => ({
    request: 'I want to cancel my subscription',
    results: { get_subscription: { id: `S${id}`, is_early: id % 2 === 0, fee: whole(10, 90) } },
    answers: { reason: REASONS[whole(0, 2)], ok: true, ...answers(id) },
  }));
const linesWith = (text, ...parts) => parts.map((part) => text.split('\n').findIndex((line) => line.includes(part)));
const isRising = (numbers) => numbers.every((number, at) => number > (numbers[at - 1] ?? -1));

function cancelling({ always = false, fee = () => ({ amount: 25 }), feeLast = false } = {}) {
  return ({ id }, { call, ask }) => {
    const subscription = call('get_subscription', { customer_id: id });
    const reason = ask('reason', 'What is the reason for leaving?');
    const pays = always || subscription.is_early;
    const args = fee(subscription);
    if (pays && !ask('ok', `There is an early exit fee of $${args.amount ?? 25}. Is that OK?`)) return;
    if (pays && !feeLast) call('charge_fee', { customer_id: id, ...args });
    call('cancel_subscription', { subscription_id: subscription.id, reason });
    if (pays && feeLast) call('charge_fee', { customer_id: id, ...args });
  };
}

it.each([
  ['for everyone', { always: true }],
  ['for some', {}],
  ['that a look-up gives', { fee: ({ fee }) => ({ amount: fee }) }],
  ['that is no argument', { fee: () => ({}) }],
  ['that is charged last', { feeLast: true }],
])('asks the reason, names a fee %s, and gets all consent before the first write', async (_, how) => {
  const text = await relearned(
    { play: cancelling(how), customer: subscriber(), tools },
    { count: 30, noise: 0, fresh: 4 },
  );
  const lines = text.split('\n');
  const firstWrite = lines.findIndex((line) => /Call `(?:charge|cancel)/.test(line));
  const confirms = lines.filter((line) => line.includes(' Confirm "'));
  expect(lines.slice(firstWrite).join('\n'), text).not.toMatch(/ (?:Ask|Confirm) "/);
  expect(isRising(linesWith(text, 'as `reason`', ' Confirm "')), text).toBe(true);
  expect(confirms.join('\n')).toMatch(/early exit fee of \$(?:25|\{subscription\.fee\})/);
  expect(confirms.join('\n')).toMatch(/\{reason\}.*cancel the subscription/);
});

it.each([
  [25, 'There is an early exit fee of $25.'],
  [undefined, 'There is an early exit fee.'],
])('tells of a fee of %s that only the words of a few runs show', async (fee, words) => {
  const play = ({ id }, { call, ask }) => {
    ask('ok', `There is an early exit fee of $${fee ?? 30 + Number(id.slice(1))}. Is that OK?`);
    call('charge_fee', { customer_id: id });
  };
  const { text } = await learned({ play, customer: subscriber() }, { count: 4, noise: 0 });
  expect(text).toContain(`Confirm "${words} Shall I charge the fee?"`);
});

it('keeps the order of the questions where some customers refuse the fee', async () => {
  const customer = subscriber((id) => ({ ok: id % 3 !== 0 }));
  const { text } = await learned({ play: cancelling(), customer }, { count: 60, noise: 0 });
  expect(isRising(linesWith(text, 'as `reason`', 'early exit fee', 'Call `charge_fee', 'Call `cancel')), text).toBe(
    true,
  );
  expect(text.slice(text.indexOf('Call `charge_fee')), text).not.toMatch(/ (?:Ask|Confirm) "/);
});

it('names the fee of a later refund or credit before it cancels', async () => {
  const play = ({ id }, { call }) => {
    const { is_early, fee } = call('get_subscription', { customer_id: id });
    call('cancel_subscription', { customer_id: id });
    call(is_early ? 'issue_credit' : 'process_refund', { customer_id: id, fee });
    if (!is_early) call('send_receipt', { customer_id: id });
  };
  const { text } = await learned({ play, customer: subscriber() }, { count: 30, noise: 0 });
  const [before, after] = text.split('Call `cancel_subscription');
  expect(before.match(/Confirm .*\{money\(subscription\.fee\)\}/g), text).toHaveLength(2);
  expect(after, text).not.toContain('Confirm');
});

it('asks for consent as a person would', async () => {
  const customer = customersBy((_, id) => ({ answers: { email: `me${id}@example.com` } }));
  const play = ({ id }, { call, ask }) =>
    call('update_email', { customer_id: id, email: ask('email', 'What is your new email?') });
  const { text } = await learned({ play, customer }, { count: 10, noise: 0 });
  expect(text).toContain('Confirm "Shall I update the email to {email}?"');
});

it('says which calls and questions of the runs it left out', async () => {
  const play = ({ id }, { call, ask }) => {
    ask('ok', 'Have you restarted the router today?');
    call('cancel_subscription', { customer_id: id });
    call('charge_fee', { customer_id: id });
  };
  const known = { cancel_subscription: { description: '', effect: 'write' } };
  const options = { count: 12, noise: 0, tools: known, onlyKnownTools: true };
  const { leftOut, reproducedOwn, missed } = await learned({ play, customer: subscriber() }, options);
  expect(leftOut).toEqual([
    '12 of 12 runs call charge_fee, which is not among the tools. Add it, and learn again.',
    '12 of 12 runs ask "Have you restarted the router today?", and no step does.',
  ]);
  expect([reproducedOwn, missed[0].reason]).toEqual([
    0,
    'the run also called charge_fee, which is not among the tools',
  ]);
});
