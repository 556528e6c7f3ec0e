import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { project, said, say } from '../../../test/project.ts';

describe('after a write that credits a gift card', () => {
  async function crediting(before, after) {
    const user = {
      methods: [
        { id: 'gift', balance: 10 },
        { id: 'visa', balance: 0 },
      ],
    };
    const main = [
      'Call `get_user(customer_id)` as `user`.',
      ...before,
      'Confirm "Credit it?"',
      'Call `credit()`.',
      ...after,
    ];
    const { heddle } = await project({
      workflows: {
        main: main.map((step) => `- ${step}`).join('\n'),
        offer: '---\ninternal: true\ninputs: [methods]\n---\n1. Confirm "Use {methods[0].balance}?"',
      },
      tools: {
        get_user: { effect: 'lookup', execute: () => user },
        credit: { execute: () => (user.methods[0].balance += 25) },
      },
    });
    return heddle.start({ customerId: '42', verified: true, workflow: 'main' });
  }
  const choose = (list) => `Ask "Pay with?" as \`method\` (one of \`${list}\`, shown as "{it.id} with {it.balance}").`;

  it.each([
    ['a list of options', [], [choose('user.methods')], 'gift with 35'],
    [
      'options that were filtered before',
      ['Set `usable` to `user.methods.filter(m, m.balance > 0)`.'],
      [choose('usable')],
      'gift with 35',
    ],
    ['a workflow that is run', [], ['Run `offer(methods: user.methods)`.'], 'Use 35?'],
  ])('the next question shows the new balance in %s', async (_, before, after, words) => {
    expect(said(await (await crediting(before, after)).send('yes'))).toContain(words);
  });

  it('the next question shows the new balance of the option that was chosen', async () => {
    const chat = await crediting([choose('user.methods')], ['Confirm "Use {method.balance}?"']);
    expect(said(await say(chat, '1', 'yes'))).toBe('Use 35?');
  });

  it.each([
    [
      'a call',
      ['Confirm "Move the {user.methods[0].balance}?"', 'Call `credit(sum: user.methods[0].balance)`.'],
      'Move the 10?',
    ],
    [
      'a `Set`',
      ['Set `now` to `user.methods[0].balance + 25`.', 'Confirm "That makes {now}. Go on?"'],
      'That makes 35. Go on?',
    ],
  ])('the old balance stays where %s relies on it', async (_, after, words) => {
    expect(said(await (await crediting([], after)).send('yes'))).toBe(words);
  });

  it('a `Say`, and a value that was `Set` aside before, keep the old balance', async () => {
    const after = [
      'Say "It was {user.methods[0].balance}."',
      'Confirm "From {old.balance} to {user.methods[0].balance}?"',
    ];
    const chat = await crediting(['Set `old` to `user.methods[0]`.'], after);
    expect(said(await chat.send('yes'))).toBe('It was 10.\nFrom 10 to 35?');
  });
});

describe('a null for an optional argument', () => {
  async function listing(...steps) {
    const main = ['Call `find(customer_id)` as `found`.', ...steps].map((step) => `- ${step}`).join('\n');
    const { heddle, argsOf } = await project({
      workflows: { main: `${main}\n\n## On failure\n\n- Say "{error.code}: {error.message}"` },
      tools: {
        find: { effect: 'lookup', execute: () => ({ account: null }) },
        charges: { effect: 'lookup', inputSchema: z.object({ account: z.string().nullish() }), execute: () => [] },
      },
    });
    const chat = await heddle.start({ customerId: '42', verified: true, workflow: 'main' });
    return { words: said(await chat.latest()), made: argsOf('charges') };
  }

  it('fails the step, and is not looked up early either', async () => {
    expect(await listing('Call `charges(account: found.account)` as `all`.', 'Say "{size(all)}"')).toEqual({
      words: expect.stringMatching(
        /^null-argument: `found.account` is null, so charges would run without its `account`/,
      ),
      made: [],
    });
  });

  it.each([
    [['Call `charges(account: null)`.']],
    [['Call `charges(account: found.account == null ? null : found.account)`.']],
    [['Set `account` to `null`.', 'Call `charges(account)`.']],
  ])('is passed where the workflow wrote it: %j', async (steps) => {
    expect((await listing(...steps)).made).toEqual([{ account: null }]);
  });
});
