import { describe, expect, it } from 'vitest';
import { bank, CODE, verify } from '../../../test/bank.ts';
import { asked, said, say } from '../../../test/project.ts';

const byPhone = verify.replace(
  /1\. If.*\n.*\n/,
  '1. Ask "What is your mobile number?" as `phone` (phone).\n1. Call `identify(phone)` as `customer_id`.\n',
);

async function calling(text = '202 555 0100') {
  const identify = { effect: 'read', execute: ({ phone }) => `owner of ${phone}` };
  const made = await bank({ workflows: { verify: byPhone }, tools: { identify } });
  const chat = await made.heddle.start({ workflow: 'transfer' });
  await chat.send(text);
  return { ...made, chat, sentTo: () => made.argsOf('send_code').map((args) => args.customer_id) };
}

describe('a verification whose code went to a mistyped number', () => {
  it('sends one to the corrected number, and keeps nothing of the first claim', async () => {
    const { chat, sentTo } = await calling();
    const reply = await chat.send("Sorry, that's the wrong number, it's 202 555 0199");
    expect([asked(reply), sentTo()]).toEqual([['code'], ['owner of 2025550100', 'owner of 2025550199']]);
    expect(asked(await chat.send(CODE))).toEqual(['payee']);
    const events = await chat.events();
    const claims = (type) => events.filter((event) => event.type === type).map(({ data }) => data.args ?? data);
    expect(claims('identity.verified')).toEqual([{ customerId: 'owner of 2025550199' }]);
    expect(claims('fact.fetched')).toEqual([{ customer_id: 'owner of 2025550199' }]);
  });

  it.each(['sorry my number is 202 555 0199', 'oops, (202) 555-0199', 'I meant 202-555-0199'])(
    'takes %j as the number, and not as a wrong code',
    async (text) => {
      const { chat, sentTo } = await calling();
      await chat.send(text);
      expect(sentTo()).toEqual(['owner of 2025550100', 'owner of 2025550199']);
    },
  );

  it.each([
    ['cancel', `oh, it came now: ${CODE}`],
    ['let me talk to a person', CODE],
  ])('hides the code that is typed after %j', async (leaving, late) => {
    const { chat } = await calling();
    await say(chat, leaving, late, 'It is about the 250 that I sent');
    const stored = JSON.stringify(await chat.events());
    expect(stored).not.toContain(CODE);
    expect(stored).toContain('the 250 that');
  });

  it('asks for the number again when it is only said to be wrong', async () => {
    const { chat, sentTo } = await calling();
    expect(asked(await chat.send('The phone number is wrong'))).toEqual(['phone']);
    expect(asked(await chat.send('202 555 0199'))).toEqual(['code']);
    expect(sentTo()).toHaveLength(2);
  });

  it('offers to start again when no code arrives', async () => {
    const { chat, sentTo } = await calling();
    expect(said(await chat.send("I didn't get a code"))).toContain('start again');
    expect(asked(await chat.send('yes please'))).toEqual(['phone']);
    expect(asked(await say(chat, '202 555 0199', CODE))).toEqual(['payee']);
    expect(sentTo()).toEqual(['owner of 2025550100', 'owner of 2025550199']);
  });

  it.each([[[CODE]], [['no', CODE]]])('still takes the first code after that offer, from %j', async (texts) => {
    const { chat, sentTo } = await calling();
    expect(asked(await say(chat, "I didn't get a code", ...texts))).toEqual(['payee']);
    expect(sentTo()).toHaveLength(1);
    expect(JSON.stringify(await chat.events())).not.toContain(CODE);
  });

  it('starts over only twice, so that the count of tries cannot be reset for ever', async () => {
    const { chat, sentTo } = await calling();
    await say(chat, 'no, my number is 202 555 0101', 'Please resend it', 'yes', '202 555 0102');
    expect(said(await chat.send('no, my number is 202 555 0103'))).toContain("I can't change that now.");
    expect(said(await say(chat, 'no', 'Please resend it'))).toContain("can't go on without that");
    expect(sentTo()).toHaveLength(3);
  });
});
