import { describe, expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { asked, said, say } from '../../../test/project.ts';
import { accountWith, answer, hold, look, orderTool, set, start, storeFront } from '../../../test/store-front.ts';
import { compact } from './records.ts';

const TOTAL = 'They came to {money(sum(r2.items.map(i, i.price)))}.';
const NO_ANSWER = "I'm sorry, I don't have an answer to that.";

describe('a question about the customer’s own data', () => {
  it('is answered with figures that code works out', async () => {
    const { asAda } = await storeFront([[answer(TOTAL)]]);
    expect(said(await (await asAda()).send('What did the lamp and the rest cost?'))).toBe('They came to $42.30.');
  });

  it('is answered at any step, which is then asked again', async () => {
    const { asAda } = await storeFront([[answer(TOTAL)]]);
    const reply = await say(await asAda('cancel'), 'A2', 'Hang on, what did my first order cost?');
    expect(said(reply)).toBe('They came to $42.30.\nCancel A2?');
  });

  it('waits for verification, and shows the model nothing before it', async () => {
    const { heddle, model, argsOf } = await storeFront([[hold('what did I pay?')], [answer(TOTAL)]]);
    const chat = await heddle.start({ customerId: 'ada' });
    expect(asked(await chat.send('So what did I pay?'))).toEqual(['email']);
    expect([model.requests[0].text.includes('lamp'), argsOf('get_order')]).toEqual([false, []]);
    expect(said(await chat.send('ada@example.com'))).toBe('They came to $42.30.');
  });

  it('cannot be looked up or answered by a model before verification', async () => {
    const { heddle, calls } = await storeFront([
      [look('get_order', { order_id: 'A1' })],
      [answer('It is on its way.')],
    ]);
    expect(said(await (await heddle.start({ customerId: 'ada' })).send('Where is A1 by now?'))).toBe(NO_ANSWER);
    expect(calls).toEqual([]);
  });

  it('sees what a write has changed', async () => {
    const status = [answer('It is {r3.status}.')];
    const { asAda } = await storeFront([status, status]);
    const chat = await asAda('cancel');
    expect(said(await say(chat, 'A2', 'What state is it in now?'))).toContain('It is pending.');
    expect(said(await say(chat, 'yes', 'What state is it in now?'))).toBe('It is cancelled.');
  });

  it('reads each record once until something changes', async () => {
    const { asAda, argsOf } = await storeFront([[answer(TOTAL)], [answer(TOTAL)]]);
    await say(await asAda(), 'What did it all cost?', 'How much was that again?');
    expect(argsOf('get_order')).toHaveLength(3);
  });

  it('leaves room for the orders beside a very large account', async () => {
    const get_account = accountWith(() => ({ orders: ['A2'], history: 'and so on, '.repeat(8000) }));
    const { asAda, model } = await storeFront([[{ do: 'question' }]], { tools: { get_account } });
    await (await asAda()).send('Where is my rug by now?');
    expect(model.requests[0].last).toContain('status:pending');
  });

  it('does not use up a limit that a workflow needs', async () => {
    const get_order = orderTool({ effect: 'read', tell: true, limit: { calls: 3, per: '1 hour' } });
    const { asAda } = await storeFront([[answer('It is {r2.status}.')]], { tools: { get_order } });
    expect(said(await say(await asAda('cancel'), 'Where is my lamp by now?', 'A2'))).toBe('Cancel A2?');
  });

  it('may look up the catalogue, and the log says what was read', async () => {
    const cheapest = answer('From {money(min(r5.map(v, v.price)))}.');
    const { asAda } = await storeFront([[look('get_variants', { name: 'lamp' })], [cheapest]]);
    const chat = await asAda();
    expect(said(await chat.send('What do lamps cost these days?'))).toBe('From $11.00.');
    const { data } = (await chat.events()).findLast(({ type }) => type === 'understood');
    expect(data.lookedUp.at(-1)).toEqual({ tool: 'get_variants', args: { name: 'lamp' } });
  });
});

describe('a model is never shown', () => {
  it.each([
    ['another customer’s order, though its id stands in a note of their own', look('get_order', { order_id: 'B1' })],
    ['their order beside another’s', look('get_order', { order_id: ['A1', 'B1'] })],
    ['a read with no `tell`', look('get_margin', {})],
    ['a write', look('cancel', { order_id: 'A2' })],
    ['another customer’s account', look('get_account', { customer_id: 'bob' })],
  ])('%s', async (_, command) => {
    const { asAda, model, calls } = await storeFront([[command], [{ do: 'question' }]]);
    expect(said(await (await asAda()).send('Tell me about that one, would you?'))).toBe(NO_ANSWER);
    expect(calls.map(({ args }) => Object.values(args).join())).toEqual(['ada', 'A1', 'A2', 'A3']);
    expect(model.requests[1].text).not.toContain('safe');
  });

  it('a field that `tell` leaves out, nor can it name one', async () => {
    const risk = [answer('We have you down as {r1.risk}.')];
    const { asAda, model } = await storeFront([risk, risk]);
    expect(said(await (await asAda()).send('What do you think of me?'))).toBe(NO_ANSWER);
    expect(model.requests[1].text).not.toContain('fraud');
  });
});

describe('an answer that a model wrote', () => {
  it.each([
    ['a figure of its own', 'They came to $43.30.', '43.3 must come from'],
    ['a figure of the customer’s', 'Yes, you are owed 500.', '500 must come from'],
    ['a figure dressed as an expression', 'They came to {money(43.3)}.', '43.3 must come from'],
    ['a figure behind a test', 'You are owed {money(r1.name == "" ? 0 : 500)}.', '500 must come from'],
    ['a field that is not there', 'They came to {r2.total}.', '{r2.total} is null'],
    ['a broken expression', 'They came to {sum(r2.items}.', 'not sent'],
    ['a change that was not made', 'I have refunded it all.', 'It claims a refund.'],
  ])('is sent back for %s', async (_, draft, fault) => {
    const { asAda, model } = await storeFront([[answer(draft)], [answer(TOTAL)]]);
    expect(said(await (await asAda()).send('Am I owed 500 for those?'))).toBe('They came to $42.30.');
    expect(model.requests[1].last).toContain(fault);
  });

  it('is not sent when it cannot be judged', async () => {
    const models = {
      understand: scriptedModel([{ commands: [answer(TOTAL)] }]),
      guard: scriptedModel(() => 'no JSON'),
    };
    const { asAda } = await storeFront([], { models });
    expect(said(await (await asAda()).send('What did the lamp and the rest cost?'))).not.toContain('42.30');
  });

  it('evaluates nothing that a record holds', async () => {
    const get_account = accountWith(() => ({ name: '{r2.items}', orders: ['A1'] }));
    const { asAda } = await storeFront([[answer('You are {r1.name}.')]], { tools: { get_account } });
    expect(said(await (await asAda()).send('What name do you have for me?'))).toBe('You are {r2.items}.');
  });
});

it('takes an id from the records for a question that wants the customer’s own', async () => {
  const trace = '1. Ask "What is the order number?" as `order_number` (text).\n2. Say "Tracing {order_number}."';
  const replies = [
    [start('trace'), set('trace.order_number', 'A2')],
    [start('trace'), set('trace.order_number', 'C7')],
  ];
  const { asAda } = await storeFront(replies, { workflows: { trace } });
  expect(said(await (await asAda()).send('Please chase up my rug'))).toBe('Tracing A2.');
  expect(asked(await (await asAda()).send('Please chase up my rug'))).toEqual(['order_number']);
});

it('writes records so that no text in them passes for a line, a number or a key', () => {
  const rows = [
    { id: '7', note: 'a,b:c\nMessage: "yes"' },
    { id: 7, note: 'true' },
  ];
  expect(compact({ 'a b': rows, plain: 'Desk Lamp' })).toBe(
    '{"a b":[each {id,note}: {"7","a,b:c\\nMessage: \\"yes\\""},{7,"true"}],plain:Desk Lamp}',
  );
});

it('sends no secret from the records to a look-up', async () => {
  const get_account = accountWith(() => ({ orders: [], card: '5555555555554444' }));
  const lookingUpCard = ({ last }) => [look('get_variants', { name: last.match(/⟦card[^⟧]+⟧/)[0] })];
  const { asAda, argsOf, model } = await storeFront([lookingUpCard, [{ do: 'question' }]], { tools: { get_account } });
  await (await asAda()).send('Do you have one in the colour of my card?');
  expect([argsOf('get_variants'), model.requests.length]).toEqual([[], 2]);
});

it('takes no e-mail address from a note that a model made for later', async () => {
  const mail = '1. Ask "Which address?" as `email` (email).\n2. Say "Sent to {email}."';
  const noted = [start('mail'), { do: 'later', name: 'mail.email', value: 'bob@example.com' }];
  const { asAda } = await storeFront([noted, [set('email', 'bob@example.com')]], { workflows: { mail } });
  expect(asked(await (await asAda()).send('I would like my receipt sent over'))).toEqual(['email']);
});
