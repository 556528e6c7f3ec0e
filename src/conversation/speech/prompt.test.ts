import { describe, expect, it } from 'vitest';
import { project, said, say } from '../../../test/project.ts';

async function picking(options, type = 'one of', rest = '') {
  const main = `1. Call \`options()\` as \`options\`.\n2. Ask "Which?" as \`item\` (${type} \`options\`).\n3. Confirm "Take it?"\n4. Call \`take(item)\`.${rest}`;
  const tools = { options: { effect: 'read', execute: () => options }, take: { execute: () => null } };
  const { heddle, argsOf } = await project({ workflows: { main }, tools });
  const chat = await heddle.start({ workflow: 'main' });
  return { chat, taken: () => argsOf('take').map(({ item }) => item) };
}

describe('a number', () => {
  const clothes = ['Red hat', 'Blue scarf', 'Green hat', 'Socks', 'Gloves'];

  it('means the line of a narrowed list', async () => {
    const { chat, taken } = await picking(clothes);
    const narrowed = await chat.send('the hat');
    expect([said(narrowed), narrowed.asking.fields[0].choices]).toEqual([
      expect.stringContaining('1. Red hat\n2. Green hat'),
      ['Red hat', 'Green hat'],
    ]);
    await say(chat, '2', 'yes');
    expect(taken()).toEqual(['Green hat']);
  });

  it('means the line that was shown, in whatever order that was', async () => {
    const { chat, taken } = await picking(clothes);
    const [, second] = /^2\. (.*)$/m.exec(said(await chat.send('scarf or hat')));
    await say(chat, '2', 'yes');
    expect(taken()).toEqual([second]);
  });

  it('means the whole list again once that has been shown again', async () => {
    const { chat, taken } = await picking(clothes);
    expect(said(await say(chat, 'the hat', 'repeat that'))).toContain('2. Blue scarf');
    await say(chat, '2', 'yes');
    expect(taken()).toEqual(['Blue scarf']);
  });
});

it('shows a long list ten at a time, with numbers that run on', async () => {
  const { chat, taken } = await picking(Array.from({ length: 500 }, (_, index) => `Seat R${index + 101}`));
  expect(said(await chat.latest())).toMatch(/\n10\. Seat R110\nThere are 490 more\./);
  expect(said(await chat.send('more'))).toMatch(/^11\. Seat R111\n.*20\. Seat R120\nThere are 480 more\./s);
  await say(chat, '12', 'yes');
  expect(taken()).toEqual(['Seat R112']);
});

it('answers a miss with one message, narrower than the question', async () => {
  const { heddle } = await project({
    workflows: { main: '1. Ask "How much would you like to send?" as `amount` (money).' },
  });
  const { messages } = await (await heddle.start({ workflow: 'main' })).send('zxqv blorp');
  expect(messages.map(({ text }) => text)).toEqual([
    "Sorry, I didn't catch that. Please give just the amount, such as 50.",
  ]);
});

it('takes a yes as consent, though an option has "yes" in it', async () => {
  const options = [
    { name: 'Lamp', dimmable: 'no' },
    { name: 'Kettle', cordless: 'yes' },
  ];
  const { chat, taken } = await picking(options, 'some of');
  await say(chat, 'Lamp', 'Yes, go ahead.');
  expect(taken()).toEqual([[options[0]]]);
});
