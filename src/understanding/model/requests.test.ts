import { describe, expect, it } from 'vitest';
import { reviewer, scriptedModel, toolCalls } from '../../../test/models.ts';
import { asked, manualClock, said, say } from '../../../test/project.ts';
import { accountWith, answer, choose, hold, orderTool, set, start, storeFront } from '../../../test/store-front.ts';

const cancelling = (id) => [start('cancel', `the ${id}`), set('cancel.order_id', id)];
const swapping = (items, ...more) => [start('swap'), set('swap.order_id', 'A1'), set('swap.items', items), ...more];

describe('several requests', () => {
  it('are each a task, served in the order given, with nothing to answer but the confirmations', async () => {
    const { asAda, argsOf, model } = await storeFront([[...cancelling('A3'), ...cancelling('A2')]]);
    const chat = await asAda();
    expect(said(await chat.send('Drop everything that has not shipped'))).toMatch(/Cancel A3\?$/);
    expect(said(await chat.send('yes'))).toBe('Cancelled A3.\nNow for your other request.\nCancel A2?');
    await chat.send('yes');
    expect([argsOf('cancel'), model.requests.length]).toEqual([[{ order_id: 'A3' }, { order_id: 'A2' }], 1]);
  });

  it('are read again once the records can be seen', async () => {
    const { heddle, model } = await storeFront([[start('swap')], cancelling('A2')]);
    const chat = await heddle.start();
    const reply = await say(chat, 'I want rid of the rug', 'ada@example.com');
    expect(said(reply)).toBe('Cancel A2?');
    expect(model.requests[1].last).toMatch(/rug,.*Message: "I want rid of the rug"/s);
    expect((await chat.send('yes')).status).toBe('done');
  });

  it('cost no model call before verification, when they plainly need it', async () => {
    const { heddle, model } = await storeFront([cancelling('A2')]);
    const reply = await say(await heddle.start(), 'Please cancel an order of mine. It is the rug.', 'ada@example.com');
    expect(said(reply)).toBe('Cancel A2?');
    expect(model.requests.map(({ last }) => last.split('\n').at(-1))).toEqual([
      'Message: "Please cancel an order of mine. It is the rug."',
    ]);
  });

  it('are found in a message that looked like a mere answer', async () => {
    const { asAda, model } = await storeFront([[{ do: 'look' }], [{ do: 'yes' }, ...cancelling('A3')]]);
    const reply = await say(await asAda('cancel'), 'A2', 'Yes. The vase goes the same way.');
    expect(said(reply)).toMatch(/Cancelled A2.*Cancel A3\?$/s);
    expect(model.requests.map(({ last }) => last.includes('Records:'))).toEqual([false, true]);
  });

  it('stand as first read if the model then fails', async () => {
    const down = () => {
      throw new Error('down');
    };
    const { heddle } = await storeFront([[start('cancel'), hold('what do I get back?')], down, down, down]);
    const reply = await say(await heddle.start(), 'Lose the rug, and what do I get back?', 'ada@example.com');
    expect(said(reply)).toContain('You also said: "what do I get back?"');
    expect(asked(reply)).toEqual(['order_id']);
  });

  it('are not doubled by being said again', async () => {
    const both = [...cancelling('A2'), ...cancelling('A3')];
    const { asAda, argsOf } = await storeFront([both, both]);
    const reply = await say(await asAda(), 'Drop the rug and the vase', 'I did say the rug and the vase', 'yes', 'yes');
    expect([argsOf('cancel').length, reply.status]).toEqual([2, 'done']);
  });

  it.each([
    ['a yes that does not count', 'Yes, if that is free. Then the vase too', [{ do: 'yes' }, ...cancelling('A3')]],
    [
      '"afterwards"',
      'After this one, the vase too',
      [{ ...start('cancel'), value: 'afterwards' }, set('cancel.order_id', 'A3')],
    ],
  ])('leave the open one in front, with %s', async (_, message, commands) => {
    const workflows = { drop: '1. Confirm "Drop the rug?"\n2. Call `cancel(order_id: "A2")`.' };
    const { asAda, argsOf } = await storeFront([commands], { workflows });
    const chat = await asAda('drop');
    expect(said(await chat.send(message))).toMatch(/^I'll come to your other request after this.*Drop the rug\?$/s);
    expect(argsOf('cancel')).toEqual([]);
    expect(said(await chat.send('yes'))).toMatch(/Cancel A3\?$/);
  });

  it('are two if they share a record and differ in a value', async () => {
    const send = `1. Ask "From which shop?" as \`shop\` (one of \`[{"id": "S1"}, {"id": "S2"}]\`).
2. Ask "To whom?" as \`name\` (text).
3. Say "{shop.id} to {name}."`;
    const to = (name) => [start('send', name), set('send.shop', 'S1'), set('send.name', name)];
    const { asAda } = await storeFront([[...to('Kim'), ...to('Lee')]], { workflows: { send } });
    expect(said(await (await asAda()).send('One each for Kim and Lee'))).toMatch(/S1 to Kim.*S1 to Lee/s);
  });

  it('are two if they are about different items of one order', async () => {
    const each = (name) => swapping(`${name}-red`, set('swap.variant', `${name}-blue`));
    const { asAda } = await storeFront([[...each('lamp'), ...each('mug')]]);
    expect(said(await say(await asAda(), 'The lamp in blue, and apart from that the mug', 'yes'))).toMatch(
      /mug-blue in A1\?$/,
    );
  });

  it('stand if the reading with the records only answers a question', async () => {
    const { heddle } = await storeFront([[start('cancel'), hold('what do I get back?')], [answer('All of it.')]]);
    const reply = await say(await heddle.start(), 'Lose the rug, and what do I get back?', 'ada@example.com');
    expect(said(reply)).toMatch(/^All of it.\nWhich order\?/);
  });

  it('past the most that can be open keep their order, and the rest is read again', async () => {
    const orders = Array.from({ length: 10 }, (_, at) => `C${at + 1}`);
    const tools = {
      get_account: accountWith(() => ({ orders })),
      get_order: orderTool({ effect: 'lookup', tell: true }),
      cancel: orderTool(),
    };
    const rest = ({ last }) => last.split('\n').at(-1).match(/C\d+/g).flatMap(cancelling);
    const { asAda, argsOf } = await storeFront([orders.flatMap(cancelling), rest], { tools });
    await say(await asAda(), 'Drop all that has not shipped', ...orders.map(() => 'yes'));
    expect(argsOf('cancel').map(({ order_id }) => order_id)).toEqual(orders);
  });

  it('do not name the guesses of one that was refused above the question of the next', async () => {
    const { asAda } = await storeFront([
      [start('swap', 'the rug'), set('swap.order_id', 'A2'), start('guests', 'guests')],
    ]);
    expect(said(await (await asAda()).send('Swap the rug, and I have guests to put down'))).not.toContain('A2');
  });

  it('can be changed while they wait', async () => {
    const changed = [{ ...start('cancel'), value: 'afterwards', options: [1] }, set('cancel.order_id', 'A1')];
    const { asAda, argsOf } = await storeFront([[...cancelling('A2'), ...cancelling('A3')], changed]);
    const reply = await say(await asAda(), 'Drop the rug and the vase', 'Then the lamp, not the vase', 'yes', 'yes');
    expect([argsOf('cancel').map(({ order_id }) => order_id), reply.status]).toEqual([['A2', 'A1'], 'done']);
  });

  it('can be withdrawn while they wait', async () => {
    const { asAda, argsOf } = await storeFront([
      [...cancelling('A2'), ...cancelling('A3')],
      [{ do: 'cancel', options: [1] }],
    ]);
    const chat = await asAda();
    const reply = await say(chat, 'Drop the rug and the vase', 'On reflection the vase can stay');
    expect(said(reply)).toBe("Okay, I've taken that off the list (cancel).\nCancel A2?");
    expect((await chat.send('yes')).status).toBe('done');
    expect(argsOf('cancel')).toEqual([{ order_id: 'A2' }]);
  });
});

describe('a conditional wish', () => {
  const WISH = 'Swap the rug, and if you cannot, cancel it';
  const first = [start('swap', 'Swap the rug'), set('swap.order_id', 'A2'), hold('if you cannot, cancel it')];

  it('is taken up when the procedure refuses the first', async () => {
    const { asAda, model } = await storeFront([first, cancelling('A2')]);
    expect(said(await (await asAda()).send(WISH))).toMatch(/That order has not come yet.\nCancel A2\?$/);
    expect(model.requests[1].last).toMatch(/has not come yet.*Message: "if you cannot, cancel it"/s);
  });

  it.each([
    ['is for a person', [{ do: 'person' }], /passing you to a colleague/],
    [
      'fits two workflows',
      [
        { do: 'maybe', name: 'cancel' },
        { do: 'maybe', name: 'guests' },
      ],
      /Which of these/,
    ],
    ['comes to nothing', [], /You also said: "if you cannot, cancel it"/],
    ['is only held again', [hold('if you cannot, cancel it')], /You also said/],
  ])('is not lost if it %s', async (_, reread, words) => {
    const { asAda } = await storeFront([first, reread]);
    expect(said(await (await asAda()).send(WISH))).toMatch(words);
  });

  it('outlasts a verification in mid-task', async () => {
    const clock = manualClock();
    const { asAda, model } = await storeFront(
      [[start('swap', 'Swap the rug'), hold('if you cannot, cancel it')], cancelling('A2')],
      { now: clock.now },
    );
    const chat = await asAda();
    await chat.send(WISH);
    clock.advance(45);
    await say(chat, 'hello', 'ada@example.com');
    expect(model.requests).toHaveLength(1);
    expect(said(await chat.send('A2'))).toMatch(/Cancel A2\?$/);
  });

  it('cannot go round for ever', async () => {
    const { asAda, model } = await storeFront(Array(20).fill(first));
    expect((await (await asAda()).send(WISH)).status).toBe('done');
    expect(model.requests).toHaveLength(5);
  });

  it('reaches the person who takes over', async () => {
    const { asAda, heddle } = await storeFront([[start('swap', 'Swap the rug'), hold('if you cannot, cancel it')]]);
    await say(await asAda(), WISH, 'I want to talk to a person');
    expect((await heddle.inbox.list())[0].summary).toContain('Also said, and not acted on: "if you cannot, cancel it"');
  });

  it('may leave an item out, where the workflow has a way to go on', async () => {
    const later = { do: 'later', name: 'swap.variant', quote: 'a black lamp or none' };
    const { asAda } = await storeFront([swapping('lamp-red', later), [{ do: 'none', name: 'variant#1' }]]);
    expect(said(await (await asAda()).send('I would take a black lamp or none'))).toContain('Then the lamp stays.');
  });
});

it('answers a question about the outcome when all the work is done', async () => {
  const asking = [...cancelling('A2'), ...cancelling('A3'), hold('what comes back in all?')];
  const total = answer('{money(r3.items[0].price + r4.items[0].price)} in all.');
  const { asAda } = await storeFront([asking, [total]]);
  const reply = await say(await asAda(), 'Drop both, and what comes back in all?', 'yes', 'yes');
  expect(said(reply)).toBe('Cancelled A3.\n$165.00 in all.');
});

describe('choosing by id', () => {
  it.each([
    ['pen-red', ['pen-blue']],
    ['pen-red|pen-red', ['pen-blue', 'pen-green']],
  ])('takes an item that was bought twice as often as it is named: %s', async (items, skus) => {
    const { asAda, argsOf } = await storeFront([swapping(items, set('swap.variant', skus.join('|')))]);
    await say(await asAda(), 'I would like other colours of pen', 'yes');
    expect(argsOf('swap')).toEqual([{ order_id: 'A1', skus }]);
  });

  it('asks, and drops nothing in silence, when one id is not on offer', async () => {
    const { asAda } = await storeFront([swapping('lamp-red|rug-red'), []]);
    expect(asked(await (await asAda()).send('Swap the lamp and the rug'))).toEqual(['items']);
  });
});

describe('a confirmation can be edited', () => {
  async function edited(commands, ...more) {
    const shop = await storeFront([commands, ...more]);
    const chat = await shop.asAda('swap');
    expect(said(await say(chat, 'A1', '1 and 2', '1', '2'))).toBe('Swap for lamp-blue, mug-green in A1?');
    return { ...shop, chat, reply: await chat.send('Let me alter that a little') };
  }

  it('by dropping an item', async () => {
    const { reply } = await edited([choose('items', 2)]);
    expect(said(reply)).toMatch(/Swap for mug-green in A1\?$/);
  });

  it('and a record that was chosen after the edited answer stands, though its question has changed', async () => {
    const gift = `1. Ask "How much?" as \`amount\` (money).
2. Ask "Which card pays {money(amount)}?" as \`card\` (one of \`[{"name": "Visa"}, {"name": "Amex"}]\`).
3. Confirm "Give {money(amount)}?"
4. Call \`invite(amount, card)\`.`;
    const { asAda } = await storeFront([[set('amount', '80')]], { workflows: { gift } });
    const reply = await say(await asAda('gift'), '50', '2', 'Let me go up to 80');
    expect(said(reply)).toMatch(/- Card: Amex\nGive \$80.00\?$/);
  });

  it('by adding one, of which alone it asks', async () => {
    const { reply, chat, argsOf } = await edited([choose('items', 1, 2, 3)]);
    expect(said(reply)).toContain('Which pen instead?');
    await say(chat, '1', 'yes');
    expect(argsOf('swap')).toEqual([{ order_id: 'A1', skus: ['lamp-blue', 'mug-green', 'pen-blue'] }]);
  });

  it('by adding one with its replacement', async () => {
    const { reply } = await edited([choose('items', 1, 2, 3), set('variant', 'pen-green')]);
    expect(said(reply)).toMatch(/Swap for lamp-blue, mug-green, pen-green in A1\?$/);
  });

  it.each([
    ['variant#1', 2, 'lamp-green, mug-green'],
    ['variant#2', 1, 'lamp-blue, mug-blue'],
  ])('by changing what was chosen inside the loop: %s', async (name, option, skus) => {
    const { reply, argsOf } = await edited([choose(name, option)]);
    expect(said(reply)).toContain(`Swap for ${skus} in A1?`);
    expect(argsOf('swap')).toEqual([]);
  });
});

describe('a list of records', () => {
  const two = [start('guests'), set('guests.count', '2'), set('guests.name#1', 'Kim'), set('guests.name#2', 'Lee')];

  it('is filled from one message, and what one of them lacks is asked for', async () => {
    const { asAda, argsOf } = await storeFront([[...two, set('guests.age#2', '9')]]);
    const chat = await asAda();
    expect(said(await chat.send('Put down Kim, and Lee who is nine'))).toBe(
      'Got it: 2 (count); Kim.\nHow old is guest 1?',
    );
    await say(chat, '40', 'yes');
    expect(argsOf('invite')[0].guests).toEqual([
      { name: 'Kim', age: 40 },
      { name: 'Lee', age: 9 },
    ]);
  });

  it('counts only the rounds in which its question is asked', async () => {
    const rename = `1. For each \`guest\` in \`["Kim", "Lee"]\`:
   - If \`guest == "Lee"\`:
     - Ask "Who comes for {guest}?" as \`name\` (text).
2. Say "{name} it is."`;
    const { asAda } = await storeFront([[start('rename'), set('rename.name#1', 'Sam')]], { workflows: { rename } });
    expect(said(await (await asAda()).send('Sam will take the place of Lee'))).toBe('Sam it is.');
  });

  it('takes later records at the first one’s question, and a change to one part at the end', async () => {
    const all = [set('name', 'Kim'), set('age', '40'), set('name#2', 'Lee'), set('age#2', '9')];
    const { asAda, argsOf } = await storeFront([all, [set('age#1', '41')]]);
    await say(
      await asAda('guests'),
      '2',
      'Kim is forty and then there is Lee, nine',
      'Sorry, Kim is a year older',
      'yes',
    );
    expect(argsOf('invite')[0].guests).toEqual([
      { name: 'Kim', age: 41 },
      { name: 'Lee', age: 9 },
    ]);
  });
});

describe('at the confirmation of a call that a model chose', () => {
  async function confirming(commands) {
    const fulfil = scriptedModel([toolCalls({ tool: 'cancel', args: { order_id: 'A2' } }), 'Which other one?']);
    const understand = scriptedModel(() => ({ commands }));
    const workflows = { help: '---\nprose: true\n---\nHelp with `cancel`.' };
    const shop = await storeFront([], { workflows, models: { fulfil, understand, guard: reviewer() } });
    return { ...shop, fulfil, chat: await shop.asAda('help') };
  }

  it('more about its own task goes to that model', async () => {
    const { chat, fulfil } = await confirming([start('help')]);
    expect(said(await chat.send('Not yet, there is another one too'))).toBe('Which other one?');
    expect(fulfil.requests[1].last).toContain('another one too');
  });

  it('a yes that does not count is asked for again, and is not passed on as a no', async () => {
    const { chat, argsOf } = await confirming([{ do: 'yes' }]);
    expect(said(await chat.send('Yes, but only that one'))).toMatch(/^I need a clear yes or no/);
    await chat.send('yes');
    expect(argsOf('cancel')).toEqual([{ order_id: 'A2' }]);
  });
});

it.each([
  ['an id that is not on offer', [set('count', '2'), set('colour', 'black')]],
  ['words for later', [{ do: 'later', name: 'colour', quote: 'make the two of them black' }]],
  ['words to hold', [hold('make the two of them black')]],
])('asks again after an approval, if a change meanwhile was read as %s', async (_, commands) => {
  const order = `1. Ask "Which colour?" as \`colour\` (one of \`[{"name": "red"}, {"name": "blue"}]\`).
2. Ask "How many?" as \`count\` (integer).
3. Confirm "Order {count} in {colour.name}?"
4. Ask \`supervisors\` "May I?" as \`approved\` (yes/no).
5. If \`approved\`:
   - Call \`invite(count, colour)\`.`;
  const { asAda, heddle, argsOf } = await storeFront([commands], { workflows: { order } });
  const chat = await asAda('order');
  await say(chat, '1', '2', 'yes', 'I have gone off red, make the two of them black');
  await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
  expect([asked(await chat.send('hello')), argsOf('invite')]).toEqual([['confirm'], []]);
});
