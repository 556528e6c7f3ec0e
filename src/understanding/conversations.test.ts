import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { createHeddle } from 'heddle';
import { describe, expect, it, onTestFinished } from 'vitest';
import shopConfig from '../../examples/shop/heddle.config.ts';
import { bank } from '../../test/bank.ts';
import { scriptedModel } from '../../test/models.ts';
import { asked, project, said, say } from '../../test/project.ts';
import { ReplyCommand } from './model/instructions.ts';

const now = () => new Date('2027-03-01T12:00:00Z');

async function shop() {
  const folder = fileURLToPath(new URL('../../examples/shop', import.meta.url));
  const heddle = await createHeddle({ ...shopConfig, folder, store: ':memory:', embeddings: false });
  onTestFinished(() => heddle.close());
  return heddle;
}

/** A conversation in a workflow of these steps, with a tool `keep` that writes. */
async function inSteps(steps, settings = {}) {
  const tools = { keep: { customer: false, execute: () => null } };
  const made = await project({
    workflows: { main: steps.map((step) => `- ${step}`).join('\n') },
    tools,
    now,
    ...settings,
  });
  return { ...made, chat: await made.heddle.start({ workflow: 'main' }) };
}

describe('words that come before their question', () => {
  it('pick the order that an opening request names', async () => {
    const chat = await (await shop()).start({ customerId: '1', verified: true });
    const reply = await chat.send('hey so the jacket I got last week is way too small, can I get it in a bigger size');
    expect([asked(reply), said(reply)]).toEqual([['new_size'], expect.stringContaining('Rain jacket')]);
  });

  it.each(['I want to return both the tent and the jacket', 'return the jacket and the tent'])(
    'keep both things of %j',
    async (text) => {
      const chat = await (await shop()).start({ customerId: '1', verified: true });
      const replies = [await chat.send(text), await chat.send('It leaks'), await chat.send('no')];
      expect(replies.map(said).join('\n')).toMatch(/Rain jacket.*Tent|Tent.*Rain jacket/s);
      expect(replies.flatMap(asked)).not.toContain('order');
    },
  );
});

describe('an answer', () => {
  it('that names something else than the options is told so', async () => {
    const { chat } = await inSteps(['Ask "Which?" as `item` (one of "Dumbbell Set", "Yoga Mat").', 'Say "{item}"']);
    const reply = await chat.send('the luggage set');
    expect(asked(reply)).toEqual(['item']);
    expect((await chat.events()).findLast(({ type }) => type === 'understood').data.commands).toEqual([
      { type: 'not-offered', name: 'item' },
    ]);
  });

  it('to a text question is whole, though it has small words', async () => {
    const { chat } = await inSteps(['Ask "What is the alarm called?" as `alarm` (text).', 'Say "[{alarm}]"']);
    expect(said(await chat.send('Leave for home'))).toContain('[Leave for home]');
  });

  it('is taken beside what the customer lacks', async () => {
    const fields = [
      '`email` (email) "E-mail?"',
      '`first_name` (text) "First name?"',
      '`last_name` (text) "Last name?"',
      '`zip` (text) "ZIP code?"',
    ];
    const ask = `Ask "Who are you?" for, until \`email != null || zip != null\`:\n${fields.map((each) => `  - ${each}`).join('\n')}`;
    const { chat } = await inSteps([ask, 'Say "[{first_name}|{last_name}|{zip}]"']);
    expect(said(await chat.send("I don't remember my email, but I'm Kim Roe and my zip is 19122"))).toContain(
      '[Kim|Roe|19122]',
    );
  });

  it.each([
    ['street: address.street', { street: '18 Elm St, Apt 4B' }],
    ['street: address.street, unit: address.line2', { street: '18 Elm St', unit: 'Apt 4B' }],
  ])('keeps the second line of an address that is written as `%s`', async (args, written) => {
    const { chat, argsOf } = await inSteps(['Ask "Where to?" as `address` (address).', `Call \`keep(${args})\`.`]);
    await chat.send('18 Elm St, Apt 4B, Salem, OR 97301, USA');
    expect(argsOf('keep')).toEqual([written]);
  });

  it('among 500 options is asked for with a short list, and narrowed by what is said', async () => {
    const options = Array.from({ length: 500 }, (_, at) => `"${at === 444 ? 'Green kayak' : `Lamp ${at}`}"`);
    const { chat } = await inSteps([`Ask "Which?" as \`item\` (one of ${options.join(', ')}).`, 'Say "[{item}]"']);
    expect(said(await chat.latest()).split('\n').length).toBeLessThan(15);
    expect(said(await chat.send('show me more'))).toContain('Lamp 12');
    expect(said(await chat.send('the kayak'))).toContain('[Green kayak]');
  });

  it('that is missed gets one message', async () => {
    const { chat } = await inSteps(['Ask "How much?" as `amount` (money).', 'Say "{amount}"']);
    expect((await chat.send('purple')).messages).toHaveLength(1);
  });
});

describe('after a payee was picked', () => {
  const afterOmar = async (text) => say(await (await bank({ now })).start('transfer'), 'Omar', text);

  it.each(["oops, I didn't mean Omar", 'wrong person', 'go back', 'undo'])(
    '%j asks for the payee again',
    async (text) => {
      expect(asked(await afterOmar(text))).toEqual(['payee']);
    },
  );

  it('"it should go to Dana" changes it', async () => {
    const reply = await afterOmar('it should go to Dana');
    expect([asked(reply), said(reply)]).toEqual([['amount'], expect.stringContaining('Dana')]);
  });

  it.each(['oh never mind, I paid him already', 'forget it, I will use cash'])('%j cancels', async (text) => {
    expect(said(await afterOmar(text))).toContain("I've stopped that");
  });

  it.each(['I need a person', 'is there a human there?'])('%j hands off', async (text) => {
    expect((await afterOmar(text)).status).toBe('handed-off');
  });

  it('"wait, update my contact details" is the request', async () => {
    expect(asked(await afterOmar('wait, update my contact details'))).toEqual(['name']);
  });

  it('a question that opens with "first" picks nothing', async () => {
    const chat = await (await bank({ now })).start('transfer');
    const reply = await chat.send('Not yet. First, what would it cost?');
    expect([asked(reply), said(reply)]).toEqual([['payee'], expect.stringContaining("don't have an answer")]);
  });
});

describe("at a flight's confirmation", () => {
  async function atConfirmation() {
    const made = await inSteps([
      'Ask "From where?" as `origin` (text).',
      'Ask "To where?" as `destination` (text), where `destination != origin` else "They must differ."',
      'Ask "Which flight?" as `flight` (one of "HD1 at 09:00", "HD2 at 18:00").',
      'Confirm "Book {flight} from {origin} to {destination}?"',
      'Call `keep(origin, destination, flight)`.',
    ]);
    await say(made.chat, 'Boston', 'London', '2');
    return made;
  }

  it('"No, make it Paris" asks which end is meant', async () => {
    const { chat } = await atConfirmation();
    expect(said(await chat.send('No, make it Paris'))).toMatch(/origin.*destination/is);
  });

  it('"No, I want the first one" changes the flight', async () => {
    const { chat } = await atConfirmation();
    expect(said(await chat.send('No, I want the first one'))).toContain('Book HD1 at 09:00');
  });

  it('"no, too expensive" is a no', async () => {
    const { chat, argsOf } = await atConfirmation();
    expect([(await chat.send('no, too expensive')).status, argsOf('keep')]).toEqual(['done', []]);
  });

  it('both ends are swapped at once', async () => {
    const { chat } = await atConfirmation();
    expect(said(await chat.send('Actually make it from London to Boston'))).toContain('from London to Boston?');
  });

  it('"never mind" after a refused correction leaves the old value', async () => {
    const { chat } = await atConfirmation();
    expect(said(await say(chat, 'no, to Boston', 'never mind'))).toContain('from Boston to London?');
  });
});

it('takes an e-mail address at the question for a code as a correction', async () => {
  const chat = await (await shop()).start({ workflow: 'return_order' });
  const reply = await say(chat, 'ada1985@example.con', 'ada1985@example.com');
  expect(said(reply)).not.toContain("doesn't match");
  expect((await chat.events()).findLast(({ type }) => type === 'understood').data.commands).toEqual([
    { type: 'correct', name: 'email', value: 'ada1985@example.com' },
  ]);
});

it('writes only after a yes, and only what the customer has seen, whatever a model replies', async () => {
  const YESES = ['yes', 'Yes, go ahead. Is there a fee?'];
  const OTHERS = [
    'Dana',
    '50',
    'tomorrow',
    'hmm, 75 for Omar maybe',
    'ok, pas maintenant',
    'yes, but later',
    "Yes. Don't send it",
    'sure, if it is free',
    'what now?',
  ];
  const command = fc.record(
    {
      do: fc.oneof(
        fc.constantFrom('set', 'yes'),
        fc.constantFrom(...ReplyCommand.shape.do.options.filter((verb) => verb !== 'person')),
      ),
      name: fc.constantFrom('payee', 'amount', 'date', 'transfer', 'transfer.amount', 'pin', '__proto__'),
      value: fc.constantFrom('75', '99', '2027-04-01', 'Omar', 'yes', '-1', ''),
      options: fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 2 }),
      quote: fc.constantFrom('75', 'Omar', 'never said'),
    },
    { requiredKeys: ['do', 'name', 'value'] },
  );
  const turn = fc.tuple(fc.constantFrom(...YESES, ...OTHERS), fc.array(command, { maxLength: 3 }));
  let commands = [];
  const model = scriptedModel(() => ({ commands }));
  const steps = [
    'Ask "Who?" as `payee` (one of "Dana", "Omar").',
    'Ask "How much?" as `amount` (money).',
    'Confirm "Shall I send it?"',
    'Call `keep(payee, amount)`.',
  ];
  const { heddle, calls } = await inSteps(steps, { model });
  let writes = 0;

  const holds = fc.asyncProperty(fc.nat(2), fc.array(turn, { minLength: 3, maxLength: 8 }), async (head, turns) => {
    const chat = await heddle.start({ workflow: 'main' });
    let seen = '';
    for (const [text, reply] of [...['Dana', '50'].slice(0, head).map((each) => [each, []]), ...turns]) {
      commands = reply;
      calls.length = 0;
      const words = said(await chat.send(text));
      for (const { args } of calls) {
        writes++;
        expect(YESES).toContain(text);
        expect(seen).toMatch(new RegExp(`^${args.payee}$|Payee: ${args.payee}`, 'm'));
        expect(seen).toMatch(new RegExp(`^${args.amount}$|Amount: \\$${args.amount}\\.00`, 'm'));
      }
      seen += `\n${text}\n${words}`;
    }
  });
  await fc.assert(holds, { seed: 13, numRuns: 150 });
  expect(writes).toBeGreaterThan(20);
});

it('takes a yes that points at the only option, whatever else it says of it', async () => {
  const main = '1. Ask "Which flight?" as `flight` (one of BA9100).\n2. Say "Taken: {flight}."';
  const chat = await (await project({ workflows: { main } })).heddle.start({ workflow: 'main' });
  expect(said(await chat.send('Yes, that flight suits me nicely.'))).toBe('Taken: BA9100.');
});

it('gives a date from a request to one field, though the words are read again for a list', async () => {
  const trip = `---
examples: [Book a flight]
---
1. Ask "When do you leave?" as \`leave_date\` (date).
2. Ask "Which flight?" as \`flight\` (one of \`["BA1", "BA2"]\`).
3. Ask "When do you come back?" as \`return_date\` (date).
4. Say "Booked."`;
  const chat = await (await project({ workflows: { trip } })).heddle.start();
  expect(asked(await say(chat, 'I want to book a flight leaving on July 10', '1'))).toEqual(['return_date']);
});

it('shows a long confirmation again only after a second miss', async () => {
  const terms = 'These are the terms. '.repeat(12);
  const main = `1. Confirm "${terms}Go on?"\n2. Say "Done."`;
  const chat = await (await project({ workflows: { main } })).heddle.start({ workflow: 'main' });
  expect(said(await chat.send('yes but only so far'))).toMatch(/^I need a clear yes or no.* described above\?$/);
  expect(said(await chat.send('yes but only that far'))).toContain(terms);
  expect(said(await chat.send('yes'))).toBe('Done.');
});

it('takes the answer from a message that only mentions staff', async () => {
  const main = '1. Ask "What is your phone number?" as `phone` (phone).\n2. Say "Taken."';
  const chat = await (await project({ workflows: { main } })).heddle.start({ workflow: 'main' });
  expect(said(await chat.send('I thought I was speaking to customer service. My number is 2025550143.'))).toContain(
    'Taken.',
  );
});

it.each([
  ['user_id', ['jsmith']],
  ['region', ['us', 'us']],
  ['remark_for_hotel', ['no pets', 'no pets']],
  ['reason', ['I never use it']],
])('leaves no customer unable to answer a text question for %s: %j', async (name, messages) => {
  const main = `1. Ask "What is it?" as \`${name}\` (text).\n2. Say "Took <{${name}}>."`;
  const chat = await (await project({ workflows: { main } })).heddle.start({ workflow: 'main' });
  expect(said(await say(chat, ...messages))).toContain(`Took <${messages[0]}>.`);
});
