import { fileURLToPath } from 'node:url';
import { createHeddle } from 'heddle';
import { describe, expect, it, onTestFinished } from 'vitest';
import config from './heddle.config.ts';
import { simulatedTools } from './simulation/tools.ts';

const folder = fileURLToPath(new URL('.', import.meta.url));
const now = () => new Date('2030-03-04T12:00:00Z');

/** The example on a memory store. `results` fixes what some tools return. */
async function support({ results = {}, ...settings } = {}) {
  const texts = [];
  const tools = simulatedTools({ now, sendText: (phone, text) => texts.push({ phone, text }) });
  for (const [name, result] of Object.entries(results)) tools[name] = { ...tools[name], execute: () => result };
  const heddle = await createHeddle({ ...config, folder, store: ':memory:', now, tools, ...settings });
  onTestFinished(() => heddle.close());

  async function converse(start, ...messages) {
    const chat = await heddle.start(start);
    for (const text of messages) await chat.send(text);
    const events = await chat.events();
    const of = (type) => events.filter((event) => event.type === type);
    const calls = of('tool.called').filter(({ data }) => data.role === 'request');
    return {
      status: (await chat.latest()).status,
      verified: of('identity.verified')[0]?.data.customerId,
      said: of('message')
        .flatMap(({ from, data }) => (from === 'heddle' ? data.text : []))
        .join('\n'),
      early: of('fact.fetched').map(({ data }) => data.tool),
      tools: calls.map(({ data }) => data.tool),
      writes: calls.filter(({ data }) => data.effect === 'write').map(({ data }) => data.tool),
      args: Object.fromEntries(calls.map(({ data }) => [data.tool, data.args])),
    };
  }
  const run = (customerId, workflow, ...messages) => converse({ customerId, workflow, verified: true }, ...messages);
  return { converse, run, texts };
}

describe('the samples', () => {
  const writes = {
    1001: ['apply_fee_waiver', 'initiate_3ds_auth', 'process_payment', 'issue_receipt'],
    1002: ['save_passport_number', 'create_booking_with_points'],
    1003: ['cancel_flight', 'issue_travel_credit'],
    1004: ['update_address', 'apply_address_hold'],
  };

  it.each(config.samples)('serve customer $customerId to the end', async ({ customerId, says }) => {
    const { converse } = await support();
    const expected = { status: 'done', writes: [...writes[customerId], 'complete_case'] };
    expect(await converse({ customerId }, ...says)).toMatchObject(expected);
  });

  it.each(config.samples)('tell $customerId the same with look-ups made early or in place', async (sample) => {
    const talk = async (personalize) => (await support({ personalize })).converse({}, ...sample.says);
    const [early, inPlace] = [await talk(true), await talk(false)];
    const isLookup = (tool) => tool.endsWith('_extra');
    const words = ({ said }) => said.replace(/\b(C-|BK)\d+/g, '');
    expect(early.early).toEqual(expect.arrayContaining(inPlace.tools.filter(isLookup)));
    expect(early.tools).toEqual(inPlace.tools.filter((tool) => !isLookup(tool)));
    expect(words(early)).toBe(words(inPlace));
  });
});

describe('verification', () => {
  const start = { workflow: 'withdraw_retirement_funds' };

  it('finds the customer by their number, and takes the code on the third try', async () => {
    const { converse, texts } = await support();
    expect(await converse(start, '+1 (202) 555-0101', '111111', '222222', '481516')).toMatchObject({ verified: 1001 });
    expect(texts).toEqual([{ phone: '2025550101', text: 'Your code is 481516.' }]);
  });

  it("refuses the right code with another's number, and texts nobody", async () => {
    const { converse, texts } = await support();
    const talk = await converse({ ...start, customerId: 1001 }, '202-555-0102', '481516', '234271', '481516');
    expect(talk).toMatchObject({ status: 'handed-off', verified: undefined, tools: [], early: [] });
    expect(texts).toEqual([]);
  });

  it('says the same to a known and an unknown number, up to and past the limit on tries', async () => {
    const { converse } = await support();
    const attempts = async (phone) => {
      const heard = [];
      for (let round = 0; round < 4; round++) {
        heard.push((await converse(start, phone, '111111', '222222', '333333')).said);
      }
      return heard;
    };
    const known = await attempts('202-555-0101');
    expect(await attempts('202-555-0199')).toEqual(known);
    expect(known[3]).toContain("can't confirm your identity by text");
    expect(await converse(start, '202-555-0101', '481516')).toMatchObject({ verified: undefined });
  });
});

describe('the procedures', () => {
  it('pass a customer id on as it was given', async () => {
    const { run } = await support();
    for (const customer_id of [1001, '1001']) {
      const { args } = await run(customer_id, 'withdraw_retirement_funds', '$250', 'yes');
      expect(args.process_retirement_withdrawal).toEqual({ customer_id, withdrawal_amount: 250 });
    }
  });

  it('refuse to overdraw, and move no money without consent', async () => {
    const talk = await (await support()).run(1004, 'withdraw_retirement_funds', '5000', '1000', 'no');
    expect(talk.said).toContain('no more than $1,250.00');
    expect(talk).toMatchObject({ status: 'done', writes: ['complete_case'] });
  });

  it('hand off after two addresses that do not exist, and leave the case open', async () => {
    const nowhere = '1 Elm Street, Dayton, OH 00000, USA';
    const talk = await (await support()).run(1001, 'update_address', 'yes', nowhere, nowhere);
    expect(talk).toMatchObject({ status: 'handed-off', tools: ['validate_address', 'validate_address'] });
  });

  it('refund an insured flight even when the fare is not refundable', async () => {
    const { run } = await support({ results: { check_cancellation_blockers: { status: 'eligible' } } });
    const { args } = await run(1002, 'cancel_flight', 'yes');
    expect(args.process_refund).toMatchObject({ payment_method: 'Points', cancellation_fee: 41 });
  });

  it('waive no fee that was declined, and fall back to dollars for a currency with no rate', async () => {
    const talk = await (await support()).run(1001, 'process_payment', 'no', 'yes', 'ISK', 'yes', 'no');
    expect(talk.writes).not.toContain('apply_fee_waiver');
    expect(talk.said).toContain("I can't take ISK today");
    expect(talk.args.process_payment.patient_responsibility_amount).toBe(340);
  });

  it("complete a minor's record, and find another date when the clinic is closed", async () => {
    const contacts = ['Rosa Vega', 'rosa@example.com', 'yes', 'Rosa Vega', '202-555-0150', 'yes', 'yes'];
    const visit = ['a rash on my arm', '2030-03-10', '2030-03-11', 'yes'];
    const talk = await (await support()).run(1004, 'book_appointment', ...contacts, ...visit);
    expect(new Set(talk.early).size).toBe(6);
    expect(talk.writes).toEqual([
      'collect_emergency_contact',
      'set_guardian_contact',
      'assign_language_support',
      'book_appointment',
      'complete_case',
    ]);
    expect(talk.args.book_appointment).toMatchObject({ appointment_type: 'Dermatology', date: '2030-03-11' });
  });

  it('give a critical patient who declines the specialist the earliest opening', async () => {
    const talk = await (await support()).run(1003, 'book_appointment', 'no', 'yes', 'yes');
    expect(talk.args.book_appointment).toMatchObject({ appointment_type: 'Follow-up', date: '2030-03-05' });
    expect(talk.writes).toEqual(['book_appointment', 'set_up_reminder', 'complete_case']);
  });

  it('answer a side question from the knowledge folder', async () => {
    const talk = await (await support()).run(1001, 'book_flight', 'How much baggage can I bring?');
    expect(talk.said).toContain('one carry-on bag');
  });
});
