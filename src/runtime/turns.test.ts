import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ToolFailure } from 'heddle';
import { expect, it, vi } from 'vitest';
import { bank, CODE, transfer } from '../../test/bank.ts';
import { asked, gate, manualClock, said, say } from '../../test/project.ts';
import { describeEachSharedStore, describeEachStore } from '../../test/stores.ts';
import { runtimeOf } from './heddle.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** A tool that waits to be let go. */
function slow(result) {
  const [started, finish] = [gate(), gate()];
  const execute = async () => {
    started.open();
    await finish.opened;
    return result;
  };
  return { execute, started: started.opened, finish: finish.open };
}

async function queued(heddle, chat, count) {
  await eventually(async () =>
    expect((await runtimeOf(heddle).store.queued(chat.id)).length).toBeGreaterThanOrEqual(count),
  );
}

describeEachStore('turns', (newStore) => {
  async function opened(settings = {}) {
    const clock = manualClock();
    const made = await bank({ store: await newStore(), now: clock.now, ...settings });
    return { ...made, clock };
  }

  async function upTo(amount, settings) {
    const made = await opened(settings);
    const chat = await made.start('transfer');
    await say(chat, 'Dana', amount, 'Friday');
    return { ...made, chat };
  }

  it('handles a repeated message id once, with the same reply', async () => {
    const { chat, argsOf } = await upTo('50');
    const [first, second] = await Promise.all([chat.send('yes', { id: 'm1' }), chat.send('yes', { id: 'm1' })]);
    await chat.send('thanks');
    expect([second, await chat.send('yes', { id: 'm1' })]).toEqual([first, first]);
    expect(argsOf('send_money')).toHaveLength(1);
  });

  it('gives replies that a caller can change without changing the conversation', async () => {
    const { start } = await bank({ store: await newStore() });
    const chat = await start('transfer');
    const first = await chat.latest();
    first.asking.fields[0].choices.length = 0;
    first.messages[0].text = 'changed';
    expect(await chat.latest()).toMatchObject({
      messages: [{ text: expect.stringContaining('Who should get') }],
      asking: { fields: [{ choices: ['Dana', 'Omar'] }] },
    });
  });

  it('takes messages that come together in order, and asks nothing twice', async () => {
    const { start } = await opened();
    const chat = await start('transfer');
    const replies = await Promise.all(['Dana', '450', 'Friday'].map((text) => chat.send(text)));
    expect(replies.map(asked)).toEqual([['amount'], ['date'], ['confirm']]);
    expect(said(replies[2])).toContain('$450.00');
  });

  it('keeps a message that comes during a slow tool until after it', async () => {
    const write = slow({ id: 'R-2' });
    const { heddle, chat, argsOf } = await upTo('50', { tools: { send_money: { execute: write.execute } } });
    const first = chat.send('yes');
    await write.started;
    const second = chat.send('stop');
    await queued(heddle, chat, 1);
    write.finish();
    expect(said(await first)).toContain('R-2');
    expect(said(await second)).toContain('already been done: send money');
    expect(argsOf('close_case')).toEqual([{ outcome: 'completed' }]);
  });

  it.each([
    ['Wait, stop', 0],
    ['no, make it 80', 0],
    ['my wife says it is paid already', 0],
    ['thanks', 1],
  ])('reads "%s" before a write that is next', async (text, writes) => {
    const check = slow(null);
    const pay =
      '1. Ask "How much?" as `amount` (money).\n2. Confirm "Pay {amount}?"\n3. Call `screen()`.\n4. Call `send_money(amount)`.';
    const { heddle, start, argsOf } = await opened({
      workflows: { pay },
      tools: { screen: { effect: 'read', execute: check.execute } },
    });
    const chat = await start('pay');
    await chat.send('50');
    const first = chat.send('yes');
    await check.started;
    const second = chat.send(text);
    await queued(heddle, chat, 2);
    check.finish();
    await Promise.all([first, second]);
    expect(argsOf('send_money')).toHaveLength(writes);
  });

  it('reads an old fact again before a write, and goes on if what it used is the same', async () => {
    const { chat, clock, argsOf } = await upTo('50');
    clock.advance(6);
    expect(said(await chat.send('yes'))).toContain('Sent.');
    expect(argsOf('get_account')).toHaveLength(2);
  });

  it('tells the customer and rewinds when an old fact has changed', async () => {
    const { chat, clock, account, argsOf } = await upTo('50');
    clock.advance(6);
    account.balance = 20;
    const reply = await chat.send('yes');
    expect(said(reply)).toMatch(/details have changed.*\nYou only have \$20\.00\.\nHow much/s);
    await say(chat, '15', 'yes');
    expect(argsOf('send_money')).toMatchObject([{ payee: 'Dana', amount: 15, date: '2027-03-05' }]);
  });

  it('hands off when going back to a changed fact would cross a write', async () => {
    const twice =
      '1. Call `get_account(customer_id)` as `a`.\n2. Call `cancel_card()`.\n3. Confirm "Pay?"\n4. Call `send_money(amount: a.balance)`.';
    const { start, clock, account, argsOf } = await opened({ workflows: { twice } });
    const chat = await start('twice');
    clock.advance(6);
    account.balance = 20;
    expect((await chat.send('yes')).status).toBe('handed-off');
    expect([argsOf('cancel_card').length, argsOf('send_money').length]).toEqual([1, 0]);
  });

  it('nudges a silent customer once, and then closes', async () => {
    const { chat, clock, argsOf } = await upTo('50');
    clock.advance(11);
    await eventually(async () => expect(said(await chat.latest())).toContain('still there'));
    clock.advance(24 * 60);
    await eventually(async () => expect((await chat.latest()).status).toBe('closed'));
    expect((await chat.send('yes')).status).toBe('closed');
    expect([argsOf('send_money'), argsOf('close_case')]).toEqual([[], [{ outcome: 'cancelled' }]]);
  });

  it('lets verification and consent expire', async () => {
    const { chat, clock, argsOf } = await upTo('50');
    clock.advance(45);
    expect(asked(await chat.send('yes'))).toEqual(['code']);
    expect(said(await chat.send(CODE))).toContain('Send $50.00 to Dana');
    expect(argsOf('send_money')).toEqual([]);
    await chat.send('yes');
    expect(argsOf('send_money')).toHaveLength(1);
  });

  it('does not count waiting for an expert as silence', async () => {
    const { heddle, chat, clock } = await upTo('600');
    clock.advance(100);
    expect((await chat.send('any news?')).status).toBe('waiting-for-expert');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, 'yes', { by: 'sam' });
    expect(said(await chat.send('yes'))).toContain('Sent.');
  });

  it('counts one of two answers to an approval, and tells the other person', async () => {
    const { heddle, chat } = await upTo('600');
    const [{ id }] = await heddle.inbox.list();
    const results = await Promise.allSettled(['sam', 'kim'].map((by) => heddle.inbox.answer(id, true, { by })));
    expect(results.map((result) => result.status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(results.find((result) => result.reason).reason.message).toMatch(/already answered by (sam|kim)/);
    expect((await chat.events()).filter((event) => event.type === 'request.ended')).toHaveLength(1);
  });

  it('needs a new approval for a new amount', async () => {
    const { heddle, chat } = await upTo('600');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
    expect((await chat.send('no, make it 900')).status).toBe('waiting-for-expert');
    expect(await heddle.inbox.list()).toMatchObject([{ kind: 'approval', question: 'Send $900.00 to Dana?' }]);
  });

  it('never takes a time-out for a yes, and refuses a late answer', async () => {
    const { heddle, chat, clock, argsOf } = await upTo('600');
    const [{ id }] = await heddle.inbox.list();
    await expect(heddle.inbox.answer(id, 'perhaps', { by: 'sam' })).rejects.toThrow('of type yes/no');
    clock.advance(121);
    await expect(heddle.inbox.answer(id, true, { by: 'sam' })).rejects.toThrow('has expired');
    await eventually(async () => expect(said(await chat.latest())).toBe('Nobody could approve it in time.'));
    expect(argsOf('send_money')).toEqual([]);
  });

  it('brings a late reply to a subscriber', async () => {
    const { heddle, chat } = await upTo('600');
    const after = (await chat.events()).length;
    const heard = (async () => {
      for await (const event of chat.subscribe({ after })) if (event.type === 'message') return event.data.text;
    })();
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, false, { by: 'sam' });
    expect(await heard).toBe('That was not approved.');
  });

  it.each([
    [{ result: { id: 'R-7' } }, 'done', 'R-7'],
    [{ error: new ToolFailure('Refused.') }, 'handed-off', 'something went wrong'],
    [{ error: new Error('Lost.') }, 'handed-off', "can't tell whether"],
  ])('finishes a suspended write later with %o', async (end, status, words) => {
    const { heddle, chat, calls } = await upTo('50', {
      tools: { send_money: { execute: (_, { suspend }) => suspend() } },
    });
    expect(said(await say(chat, 'yes', 'cancel'))).toContain('already under way');
    await heddle.finishCall(calls.at(-1).key, end);
    const reply = await chat.latest();
    expect([reply.status, said(reply)]).toEqual([status, expect.stringContaining(words)]);
  });

  it('erases one customer and no other', async () => {
    const { heddle, chat } = await upTo('600');
    const other = await heddle.start({ customerId: '43', verified: true, workflow: 'profile' });
    expect(await heddle.erase('42')).toEqual({ conversations: 1 });
    await expect(heddle.resume(chat.id)).rejects.toThrow('There is no conversation');
    expect(await heddle.inbox.list()).toEqual([]);
    expect(asked(await other.send('Ada Byron'))).toEqual(['email']);
  });
});

describeEachSharedStore('a changed workflow file', (newStore) => {
  it('leaves the open task on its version, and gives new tasks the new one', async () => {
    const { heddle, start, open, folder } = await bank({ store: await newStore() });
    const { id } = await start('transfer');
    await heddle.close();
    writeFileSync(
      join(folder, 'workflows/transfer.md'),
      transfer.replace('1. Call', '1. Say "New."\n1. Call').replace('Sent.', 'Gone.'),
    );
    const chat = await (await open()).resume(id);
    expect(said(await say(chat, 'Dana', '50', 'tomorrow', 'yes'))).toContain('Sent.');
    expect(said(await chat.send('I want to send money'))).toContain('New.');
  });
});
