import { describe, expect, it } from 'vitest';
import { bank } from '../../../test/bank.ts';
import { project, said, say } from '../../../test/project.ts';

async function run(main, options) {
  const { heddle } = await project({ workflows: { main } });
  return { heddle, chat: await heddle.start({ workflow: 'main', ...options }) };
}

describe('a code that has not come', () => {
  const main = '1. Ask "What is the code?" as `code` (code).\n   - If it fails:\n     - Say "{error.code}"';

  it.each([
    ['en-US', "I didn't get a code"],
    ['en-US', "I haven't received anything yet"],
    ['en-US', 'the text never arrived'],
    ['en-US', 'Can you resend it?'],
    ['en-US', 'send me a new code please'],
    ['es-ES', 'No me ha llegado el código'],
  ])('runs the handler, in %s, for "%s"', async (locale, text) => {
    const { chat } = await run(main, { locale });
    expect(said(await chat.send(text))).toBe('not-given');
  });

  it.each(["I didn't get my card", 'The new code is 123456', "Hold on, I haven't got it yet", 'Resend my invoice'])(
    'is not what "%s" reports',
    async (text) => {
      const { chat } = await run(main);
      expect(said(await chat.send(text))).not.toContain('not-given');
    },
  );
});

it.each(['Any news?', 'hello? are you still there?', 'How much longer?'])(
  'answers "%s" with the wait for an expert, and no apology',
  async (text) => {
    const { start } = await bank();
    const reply = await say(await start('transfer'), 'Dana', '600', 'tomorrow', text);
    expect(said(reply)).toBe("I'm still waiting to hear back, and will let you know as soon as I do.");
  },
);

describe('a choice', () => {
  const ask =
    '1. Ask "Which?" as `pick` (one of `[{"id": 7, "item": "Kettle"}, {"id": 9, "item": "Lamp"}]`, shown as "{it.item}").';

  it('that the customer turns down goes to a person, and is not called a fault', async () => {
    const { chat } = await run(ask);
    const reply = await chat.send('none of these');
    expect(said(reply)).toContain('those are the only ones that I can offer');
    expect(reply.status).toBe('handed-off');
  });

  it('is summed up for a person by its label, with the whole value in the context', async () => {
    const { chat, heddle } = await run(`${ask}\n2. Hand off to \`support\` "Look."`);
    await chat.send('the lamp');
    const [{ summary, context }] = await heddle.inbox.list();
    expect(summary).toContain('Answers: pick: Lamp.');
    expect(context.answers).toEqual({ pick: { id: 9, item: 'Lamp' } });
  });
});

it('waits, and counts no miss, when "hold on" opens a message that is about nothing else', async () => {
  const { start } = await bank();
  const chat = await start('transfer');
  await chat.send('Dana');
  const replies = [];
  for (let count = 0; count < 3; count++) replies.push(said(await chat.send('Hang on, the baby is crying')));
  expect(replies).toEqual(Array(3).fill('Of course. Take your time.'));
});
