import { describe, expect, it } from 'vitest';
import { bank } from '../../../test/bank.ts';
import { asked, manualClock, project, said, say } from '../../../test/project.ts';

const TWO_DAYS = 2 * 24 * 60;

describe('when the clock was two days ahead for a moment', () => {
  async function closedByMistake() {
    const clock = manualClock();
    const made = await bank({ now: clock.now });
    const chat = await made.start('transfer');
    await say(chat, 'Dana', '50', 'Friday');
    clock.advance(TWO_DAYS);
    expect((await chat.latest()).status).toBe('closed');
    clock.advance(1 - TWO_DAYS);
    return { ...made, chat };
  }

  it('a customer who looks finds their question again, and can go on', async () => {
    const { chat, argsOf } = await closedByMistake();
    expect(said(await chat.latest())).toContain('Send $50.00 to Dana');
    await chat.send('yes');
    expect(argsOf('send_money')).toMatchObject([{ payee: 'Dana', amount: 50 }]);
  });

  it('a yes counts only once the question has been shown again', async () => {
    const { chat, argsOf } = await closedByMistake();
    expect([asked(await chat.send('yes')), argsOf('send_money')]).toEqual([['confirm'], []]);
  });
});

it('stays closed after a real day of silence', async () => {
  const clock = manualClock();
  const chat = await (await bank({ now: clock.now })).start('transfer');
  clock.advance(TWO_DAYS);
  await chat.latest();
  expect((await chat.send('Dana')).status).toBe('closed');
});

it('lets a verification lapse in a project that has no workflow for it', async () => {
  const clock = manualClock();
  const { heddle, calls } = await project({
    workflows: { main: '1. Confirm "Send it?"\n2. Call `pay(customer_id)`.' },
    tools: { pay: { execute: () => null } },
    now: clock.now,
  });
  const chat = await heddle.start({ customerId: '42', verified: true, workflow: 'main' });
  clock.advance(20 * 60);
  expect([said(await chat.send('yes')), calls]).toEqual([expect.stringContaining('please sign in again'), []]);
});
