import { describe, expect, it } from 'vitest';
import { bank } from '../../../test/bank.ts';
import { asked, manualClock, project, said, say } from '../../../test/project.ts';

// A Monday.
const { now } = manualClock('2027-03-01T12:00:00Z');

async function atConfirmation(amount = '50') {
  const made = await bank({ now });
  const chat = await made.start('transfer');
  return { ...made, chat, reply: await say(chat, 'Dana', amount, 'Friday') };
}

describe('values given early', () => {
  it('are kept, and consent is still asked for', async () => {
    const { start, argsOf } = await bank({ now });
    const chat = await start();
    const reply = await chat.send('Send 50 to Dana on Friday, yes I confirm');
    expect(said(reply)).toBe('Send $50.00 to Dana on 2027-03-05, for a fee of $0.50?');
    expect(reply.asking).toEqual({ fields: [{ name: 'confirm', type: 'confirm' }] });
    expect(argsOf('send_money')).toEqual([]);
  });

  it('outlast verification', async () => {
    const { heddle } = await bank({ now });
    const reply = await say(await heddle.start({ customerId: '42' }), 'Send 50 to Dana on Friday', '739104');
    expect(said(reply)).toContain('Send $50.00 to Dana on 2027-03-05');
  });

  it('are asked for after all when a rule refuses them', async () => {
    const { start } = await bank({ now });
    const reply = await (await start()).send('Send 5000 to Dana');
    expect(said(reply)).toBe('Got it: Dana.\nYou only have $1,000.00.\nHow much should I send?');
  });
});

describe('a correction', () => {
  it.each(['No, make it 80', '80, not 50', 'not 50 but 80'])('"%s" reads again and asks afresh', async (text) => {
    const { chat, argsOf } = await atConfirmation();
    expect(said(await chat.send(text))).toContain('Send $80.00 to Dana on 2027-03-05, for a fee of $0.80?');
    expect(argsOf('quote')).toEqual([{ amount: 50 }, { amount: 80 }]);
    expect(argsOf('send_money')).toEqual([]);
    await chat.send('yes');
    expect(argsOf('send_money')).toEqual([{ customer_id: '42', payee: 'Dana', amount: 80, date: '2027-03-05' }]);
  });

  it('survives a later correction that rewinds further', async () => {
    const { chat } = await atConfirmation();
    const reply = await say(chat, 'actually Thursday', 'no, Omar', 'no, make it 80');
    expect(said(reply)).toContain('Send $80.00 to Omar on 2027-03-04');
  });

  it('that breaks a rule leaves the last valid value standing', async () => {
    const { chat, argsOf } = await atConfirmation();
    const refused = await chat.send('No, make it 5000');
    expect(said(refused)).toContain('You only have $1,000.00.');
    expect(asked(refused)).toEqual(['amount']);
    expect(said(await chat.send('never mind, keep it'))).toContain('Send $50.00 to Dana');
    await chat.send('yes');
    expect(argsOf('send_money')).toMatchObject([{ amount: 50 }]);
  });

  it('after the write says what was done, offers a person, and writes nothing', async () => {
    const { chat, argsOf } = await atConfirmation();
    const reply = await say(chat, 'yes', 'No, make it 80');
    expect(said(reply)).toContain('already been done: send money (payee: Dana, amount: $50.00, date: Friday, March 5)');
    expect(asked(reply)).toEqual(['person']);
    expect((await chat.send('yes')).status).toBe('handed-off');
    expect(argsOf('send_money')).toHaveLength(1);
  });

  it('is not made of a name typed at the e-mail question', async () => {
    const { start } = await bank();
    const chat = await start('profile');
    expect(asked(await say(chat, 'Ada Byron', 'Grace Hopper'))).toEqual(['email']);
    expect(said(await chat.send('ada@example.com'))).toBe('Save Ada Byron, ada@example.com?');
  });
});

describe('consent', () => {
  it.each(["Yes, but only if there's no fee", 'yes... wait', "I don't know"])('is not "%s"', async (text) => {
    const { chat, argsOf } = await atConfirmation();
    expect(asked(await chat.send(text))).toEqual(['confirm']);
    expect(argsOf('send_money')).toEqual([]);
  });

  it('answers only the first of two confirmations', async () => {
    const { start, calls } = await bank();
    const reply = await (await start('cancel_card')).send('yes');
    expect(said(reply)).toBe('Shall I order a new one?');
    expect(calls.map((call) => call.tool)).toEqual(['cancel_card']);
  });

  it('is not a yes that was sent before the question could be seen', async () => {
    const { start, argsOf } = await bank();
    const chat = await start('cancel_card');
    const replies = await Promise.all([chat.send('yes'), chat.send('yes')]);
    expect(argsOf('order_card')).toEqual([]);
    expect(
      replies
        .map(said)
        .join('\n')
        .match(/order a new one/g),
    ).toHaveLength(1);
    await chat.send('yes');
    expect(argsOf('order_card')).toHaveLength(1);
  });

  it('ends the workflow as cancelled when it is refused', async () => {
    const { chat, argsOf } = await atConfirmation();
    expect((await chat.send('no')).status).toBe('done');
    expect(argsOf('close_case')).toEqual([{ outcome: 'cancelled' }]);
  });

  it('is asked for again when the workflow changes a value that it showed', async () => {
    const raise =
      '1. Set `amount` to `5`.\n2. Confirm "Pay {amount}?"\n3. Set `amount` to `9`.\n4. Call `send_money(amount)`.';
    const { start, argsOf } = await bank({ workflows: { raise } });
    const chat = await start('raise');
    expect(said(await chat.send('yes'))).toBe('This has changed since it was agreed:\n- Amount: 9 (was 5)\nPay 9?');
    await chat.send('yes');
    expect(argsOf('send_money')).toEqual([{ amount: 9 }]);
  });
});

describe('requests', () => {
  it('get fresh values and consent the second time, and no second verification', async () => {
    const { heddle, argsOf } = await bank({ now });
    const chat = await heddle.start({ customerId: '42' });
    await say(chat, 'I want to send money', '739104', 'Dana', '50', 'Friday', 'yes');
    expect(asked(await chat.send('I want to send money'))).toEqual(['payee']);
    expect(asked(await say(chat, 'Omar', '20', 'tomorrow'))).toEqual(['confirm']);
    await chat.send('yes');
    expect(argsOf('send_money')).toMatchObject([{ amount: 50 }, { payee: 'Omar', amount: 20 }]);
    expect(argsOf('send_code')).toHaveLength(1);
  });

  it('stack in mid-task, and the facts are read again on the way back', async () => {
    const { start, account } = await bank({ now });
    const chat = await start('transfer');
    expect(asked(await say(chat, 'Dana', 'I need to update my contact details'))).toEqual(['name']);
    account.balance = 10;
    const offer = await say(chat, 'Ada Byron', 'ada@example.com', 'yes');
    expect(said(offer)).toContain('go on with your other request (send money to someone)');
    expect(asked(await chat.send('yes'))).toEqual(['amount']);
    expect(said(await chat.send('50'))).toContain('You only have $10.00.');
  });

  it('are dropped when the customer does not want to go back', async () => {
    const { start, argsOf } = await bank();
    const reply = await say(await start('transfer'), 'my card was stolen', 'no', 'no');
    expect(reply.status).toBe('done');
    expect(argsOf('close_case')).toEqual([{ outcome: 'cancelled' }]);
  });

  it('that nothing fits get the nearest few, and a person after three tries', async () => {
    const { start } = await bank();
    const chat = await start();
    const first = await chat.send('purple elephants');
    expect(first.asking.fields[0]).toMatchObject({ name: 'request', type: 'one of' });
    expect(asked(await say(chat, 'green giraffes', 'orange zebras'))).toEqual(['person']);
  });

  it('that keep fitting several of those offered count as tries', async () => {
    const about = (description) => `---\ndescription: ${description}\n---\n1. Say "Done."`;
    const { heddle } = await project({ workflows: { a: about('Replace a card'), b: about('Cancel a card') } });
    const reply = await say(await heddle.start(), 'purple elephants', 'a card', 'a card');
    expect(asked(reply)).toEqual(['person']);
  });

  it('can be picked from those offered', async () => {
    const { start } = await bank();
    const chat = await start();
    const { choices } = (await chat.send('purple elephants')).asking.fields[0];
    expect(asked(await chat.send(String(choices.indexOf('Send money to someone') + 1)))).toEqual(['payee']);
  });
});

describe('a side question', () => {
  it('is answered from the knowledge, and the question is asked again', async () => {
    const { start } = await bank();
    const reply = await say(await start('transfer'), 'Dana', 'What are your opening hours?');
    expect(said(reply)).toBe('Our branches are open from 9 to 5 on weekdays.\nHow much should I send?');
  });

  it('leaves the answer beside it standing', async () => {
    const { start } = await bank();
    const reply = await say(await start('transfer'), 'Dana', '50. Who is your chief executive?');
    expect(said(reply)).toBe("I'm sorry, I don't have an answer to that.\nGot it: $50.00.\nOn which day?");
  });
});

describe('"cancel"', () => {
  it('abandons the task, and says what was already done', async () => {
    const { start, argsOf } = await bank();
    const reply = await say(await start('cancel_card'), 'yes', 'cancel');
    expect(said(reply)).toBe("Okay, I've stopped that.\nThis has already been done: cancel card.");
    expect(argsOf('order_card')).toEqual([]);
  });

  it('is a request when it names something', async () => {
    const { start } = await bank();
    expect(said(await say(await start('transfer'), 'cancel my card'))).toContain('Shall I cancel your card?');
  });

  it('withdraws an open approval', async () => {
    const { heddle, chat } = await atConfirmation('600');
    const [request] = await heddle.inbox.list();
    await chat.send('cancel');
    expect(await heddle.inbox.list()).toEqual([]);
    await expect(heddle.inbox.answer(request.id, true, { by: 'sam' })).rejects.toThrow('was withdrawn');
  });

  it('during verification ends the request behind it, with no call for the unproved customer', async () => {
    const { heddle, argsOf } = await bank();
    const reply = await say(await heddle.start({ customerId: '42', workflow: 'transfer' }), 'cancel');
    expect(reply.status).toBe('done');
    expect(argsOf('close_case')).toEqual([]);
  });
});

describe('a person', () => {
  it.each([
    ['with no task', {}, [], false],
    ['in verification', { customerId: '42', workflow: 'transfer' }, [], false],
    ['at a question', { customerId: '42', verified: true, workflow: 'transfer' }, ['Dana'], true],
    [
      'waiting for an expert',
      { customerId: '42', verified: true, workflow: 'transfer' },
      ['Dana', '600', 'Friday'],
      true,
    ],
  ])('can be asked for %s, and is told whether the identity is proved', async (_, options, before, verified) => {
    const { heddle } = await bank({ now });
    const reply = await say(await heddle.start(options), ...before, 'Let me talk to a person');
    expect(reply.status).toBe('handed-off');
    const items = await heddle.inbox.list();
    expect(items).toMatchObject([{ kind: 'hand-off', team: 'support', context: { verified } }]);
    expect(items[0].summary).toContain(verified ? 'Customer 42 is verified' : 'not verified');
  });

  it('is offered after three unusable answers, of which "hold on" is not one', async () => {
    const { start } = await bank();
    const chat = await start('transfer');
    expect(asked(await say(chat, 'Dana', 'blue', 'hold on', 'green', 'one moment'))).toEqual(['amount']);
    expect(asked(await chat.send('purple'))).toEqual(['person']);
    expect(asked(await chat.send('50'))).toEqual(['date']);
  });

  it('writes to the customer while Heddle stays silent, and hands back', async () => {
    const { heddle, start } = await bank();
    const chat = await start();
    expect(said(await say(chat, 'I want a human', 'What are your opening hours?'))).toContain('from 9 to 5');
    const [{ id }] = await heddle.inbox.list();
    await heddle.inbox.write(id, 'Sam here.', { by: 'sam' });
    expect(said(await chat.latest())).toBe('Sam here.');
    expect(await chat.send('I want to send money')).toEqual({ messages: [], status: 'handed-off' });
    await expect(heddle.inbox.write(id, 'Kim here.', { by: 'kim' })).rejects.toThrow('claimed by sam');
    await heddle.inbox.answer(id, true, { by: 'sam' });
    expect(asked(await chat.send('I want to send money'))).toEqual(['payee']);
  });

  it('can close the conversation', async () => {
    const { heddle, start } = await bank();
    const chat = await start();
    await chat.send('I want a human');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, { close: true }, { by: 'sam' });
    expect((await chat.send('I want to send money')).status).toBe('closed');
  });
});

describe('a customer who cannot give a value', () => {
  const asks = (rest) => ({ workflows: { main: rest } });

  it('is told that it is needed, and offered a person at the third time', async () => {
    const chat = await (await bank()).start('profile');
    expect(said(await say(chat, 'Ada Byron', 'It has slipped my mind, I forgot'))).toContain(
      "can't go on without that",
    );
    expect(asked(await say(chat, "I can't remember", 'no idea'))).toEqual(['person']);
  });

  it('goes the way that the workflow has for it', async () => {
    const main = '1. Ask "Your PIN?" as `pin` (code).\n   - If it fails:\n     - Say "{error.code}"';
    const chat = await (await bank(asks(main))).start('main');
    expect(said(await chat.send("Sorry, I don't recall it"))).toBe('not-given');
  });

  it('is still heard for the value that they did give', async () => {
    const main = '1. Ask "Your name?" as `name` (text).\n2. Ask "Your PIN?" as `pin` (code).';
    const chat = await (await bank(asks(main))).start('main');
    expect(asked(await chat.send('Ada Byron, but I forgot my PIN'))).toEqual(['pin']);
  });

  it('is asked for another that would do', async () => {
    const main =
      '1. Ask "How can we reach you?" for, until `email != null || phone != null`:\n   - `email` (email) "E-mail?"\n   - `phone` (phone) "Phone?"';
    const chat = await (await bank(asks(main))).start('main');
    expect(said(await chat.send("I don't have one"))).toBe('Phone?');
  });
});

describe('parting words', () => {
  it('are not taken for a request', async () => {
    const { chat } = await atConfirmation();
    const reply = await say(chat, 'yes', 'What a relief. Thanks a lot for sorting me out');
    expect([reply.status, said(reply)]).toEqual(['done', expect.stringContaining("You're welcome.")]);
  });

  it('leave an open task open, and say so', async () => {
    const { chat } = await atConfirmation();
    const reply = await chat.send('Bye');
    expect([said(reply), asked(reply)]).toEqual([expect.stringContaining("isn't finished yet"), ['confirm']]);
  });
});

describe('the locale', () => {
  it('decides how values are read, and the language of Heddle’s own words', async () => {
    const { heddle, account } = await bank({ now });
    account.balance = 2000;
    const options = { customerId: '42', verified: true, workflow: 'transfer', locale: 'es-ES', currency: 'EUR' };
    const chat = await heddle.start(options);
    expect(said(await say(chat, 'Dana', 'azul'))).toContain('Perdone, no le he entendido.');
    await say(chat, '1.250,50', '03/04/2027');
    const answers = (await chat.events()).filter((event) => event.type === 'answer');
    expect(answers.map((event) => event.data.value)).toEqual(['Dana', 1250.5, '2027-04-03']);
  });

  it('has another currency queried', async () => {
    const { start } = await bank();
    expect(said(await say(await start('transfer'), 'Dana', '50 euros'))).toContain('How much is that in USD?');
  });

  it('takes a project’s own phrases, for every language or for one', async () => {
    const { heddle } = await bank({ phrases: { greeting: 'Ahoy.', fr: { greeting: 'Bonjour.' } } });
    expect(said(await (await heddle.start()).latest())).toBe('Ahoy.');
    expect(said(await (await heddle.start({ locale: 'fr-CA' })).latest())).toBe('Bonjour.');
  });
});

it('asks for consent afresh when a later question replaces a value that the yes guarded', async () => {
  const ask = 'Ask "How much?" as `amount` (money).';
  const pay = `1. ${ask}\n2. Confirm "Send it?"\n3. ${ask}\n4. Call \`send_money(customer_id, amount)\`.`;
  const { start, argsOf } = await bank({ workflows: { pay } });
  const chat = await start('pay');
  expect(said(await say(chat, '5', 'yes', '500'))).toBe(
    'This has changed since it was agreed:\n- Amount: $500.00 (was $5.00)\nSend it?',
  );
  expect(argsOf('send_money')).toEqual([]);
  await chat.send('yes');
  expect(argsOf('send_money')).toEqual([{ customer_id: '42', amount: 500 }]);
});
