import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { guard, ToolFailure } from 'heddle';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { bank, CODE, verify } from '../../test/bank.ts';
import { asked, gate, manualClock, said, say } from '../../test/project.ts';
import { describeEachSharedStore, describeEachStore, describePostgres } from '../../test/stores.ts';

const store = 'data/heddle.db';
const files = (folder) =>
  readdirSync(join(folder, 'data'))
    .map((name) => readFileSync(join(folder, 'data', name), 'latin1'))
    .join('');
const CARD = '4111 1111 1111 1111';

it('erases the work folders of a customer’s streams too', async () => {
  const { heddle, start, folder } = await bank();
  const work = join(folder, '.heddle/work', (await start('transfer')).id);
  mkdirSync(work, { recursive: true });
  await heddle.erase('42');
  expect(existsSync(work)).toBe(false);
});

describe('early look-ups', () => {
  function onFakeClock() {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    onTestFinished(() => vi.useRealTimers());
  }
  const after = (ms, result) => () => new Promise((resolve) => setTimeout(() => resolve(result), ms));
  const account = { balance: 70, payees: ['Dana'] };

  /** How many milliseconds of the fake clock pass before the promise settles. */
  async function timed(promise) {
    const from = Date.now();
    let reply;
    promise.then((value) => {
      reply = value;
    });
    for (await vi.advanceTimersByTimeAsync(0); !reply; ) await vi.advanceTimersByTimeAsync(100);
    return { reply, ms: Date.now() - from };
  }

  it.each([
    [true, 0],
    [false, 3000],
  ])('with personalization %s cost %i ms once the customer has typed the code', async (personalize, ms) => {
    const { heddle, argsOf } = await bank({ personalize, tools: { get_account: { execute: after(3000, account) } } });
    onFakeClock();
    const chat = await heddle.start({ customerId: '42', workflow: 'transfer' });
    await vi.advanceTimersByTimeAsync(5000);
    const verified = await timed(chat.send(CODE));
    expect([asked(verified.reply), verified.ms]).toEqual([['payee'], ms]);
    expect(argsOf('get_account')).toHaveLength(1);
  });

  it('do not delay verification when they are slow, and are not made twice', async () => {
    const { heddle, argsOf } = await bank({ tools: { get_account: { execute: after(20_000, account) } } });
    onFakeClock();
    const chat = await heddle.start({ customerId: '42', workflow: 'transfer' });
    expect((await timed(chat.send('000000'))).ms).toBe(0);
    const began = Date.now();
    expect(said((await timed(chat.send(CODE))).reply)).toContain('Who should get the money?');
    const verified = (await chat.events()).find((event) => event.type === 'identity.verified');
    expect(Date.parse(verified.time)).toBe(began);
    expect(argsOf('get_account')).toHaveLength(1);
  });

  it('are made at their step after all when they fail', async () => {
    let failures = 2;
    const execute = () => (failures-- > 0 ? Promise.reject(new Error('down')) : account);
    const { heddle } = await bank({ tools: { get_account: { execute } } });
    const chat = await heddle.start({ customerId: '42', workflow: 'transfer' });
    expect(said(await say(chat, CODE, 'Dana', '90'))).toContain('You only have $70.00.');
  });
});

describe('facts about an unproved claim', () => {
  it('are fetched, and are in no reply, event or file before verification or after it fails', async () => {
    const { heddle, argsOf, folder } = await bank({ store });
    const chat = await heddle.start({ customerId: '42', workflow: 'transfer' });
    const replies = [await chat.send('111111'), await chat.send('222222'), await chat.send('333333')];
    expect(argsOf('get_account')).toHaveLength(1);
    expect(replies[2].status).toBe('handed-off');
    expect(JSON.stringify([replies, await chat.events(), await heddle.inbox.list()]) + files(folder)).not.toContain(
      'Quayside',
    );
    expect(argsOf('close_case')).toEqual([]);
  });

  it('are dropped when another identity is proved', async () => {
    const switching = verify.replace(
      '   - Say "That code is not right."',
      '   - Ask "Your customer number?" as `customer_id` (text).',
    );
    const execute = ({ customer_id }) => ({ balance: 1, payees: [`Friend of ${customer_id}`] });
    const { heddle, folder } = await bank({
      store,
      workflows: { verify: switching },
      tools: { get_account: { execute } },
    });
    const chat = await heddle.start({ workflow: 'transfer' });
    expect(said(await say(chat, 'A17', '111111', 'B29', CODE))).toContain('Friend of B29');
    expect(files(folder)).not.toContain('Friend of A17');
  });

  it('cannot be read through a workflow that needs no verification', async () => {
    const open = '---\nverify: false\n---\n1. Say "Hello [{customer_id}]"';
    const { heddle } = await bank({ workflows: { open } });
    expect(said(await (await heddle.start({ customerId: '42', workflow: 'open' })).latest())).toBe('Hello []');
  });
});

describeEachStore('a tool’s limit', (newStore) => {
  it('holds for each claimed customer across conversations, until its period has passed', async () => {
    const clock = manualClock();
    const tools = { check_code: { limit: { calls: 3, per: '1 hour' } } };
    const { heddle, argsOf } = await bank({ store: await newStore(), now: clock.now, tools });
    const guess = async (customerId, code) => (await heddle.start({ customerId, workflow: 'transfer' })).send(code);
    for (const code of ['111111', '222222', '333333']) await guess('42', code);
    expect((await guess('42', CODE)).status).toBe('handed-off');
    expect(argsOf('check_code')).toHaveLength(3);
    expect(asked(await guess('43', CODE))).toEqual(['payee']);
    clock.advance(61);
    expect(asked(await guess('42', CODE))).toEqual(['payee']);
  });
});

describe('secrets', () => {
  it('reach the tool and nothing else, even when the tool repeats them or they are sent too soon', async () => {
    const check = {
      execute: ({ code }) => ({ ok: code === CODE, echo: `got ${code}`, grouped: code.replace(/^\d{3}/, '$&-') }),
    };
    const { heddle, argsOf, folder } = await bank({ store, tools: { check_code: check } });
    const chat = await heddle.start({ customerId: '42' });
    await Promise.all([chat.send('I want to send money'), chat.send('550912')]);
    await say(chat, `it is ${CODE}`, CODE, `my card is ${CARD}`, 'try 66021 or 66012 for the PIN', 'get me a person');
    expect(argsOf('check_code').map((args) => args.code)).toEqual(['550912', CODE]);
    const kept = JSON.stringify([await chat.events(), await heddle.inbox.list()]) + files(folder);
    // A time in milliseconds can end in any five digits.
    for (const secret of [CODE, '550912', '66021', CARD, CARD.replaceAll(' ', '')])
      expect(kept).not.toMatch(new RegExp(`(?<!\\d)${secret}`));
    expect(kept).not.toContain(`${CODE.slice(0, 3)}-${CODE.slice(3)}`);
  });

  it('are hidden when they are typed at another question of verification', async () => {
    const asking = verify.replace(
      '"What is your customer number?" as `customer_id` (text)',
      '"E-mail?" as `customer_id` (email)',
    );
    const { heddle } = await bank({ workflows: { verify: asking } });
    const chat = await heddle.start({ workflow: 'transfer' });
    await chat.send('oh, I think it is 66021');
    expect(JSON.stringify(await chat.events())).not.toContain('66021');
  });

  it('are hidden where a workflow shows them', async () => {
    const card = '1. Ask "Card number?" as `card` (text).\n2. Confirm "Use {card}?"\n3. Call `order_card(card)`.';
    const { start, argsOf } = await bank({ workflows: { card } });
    const chat = await start('card');
    expect(said(await chat.send(CARD))).toBe('Use •••• 1111?');
    await chat.send('yes');
    expect(argsOf('order_card')).toEqual([{ card: '4111111111111111' }]);
  });
});

const pin = '1. Ask "New PIN?" as `pin` (code).\n2. Confirm "Set it?"\n3. Call `order_card(pin)`.\n4. Say "Set."';

describeEachSharedStore('a secret that went with its process', (newStore) => {
  it('is asked for again, and so is the consent, since a PIN cannot be seen to be the same', async () => {
    const { start, open, argsOf } = await bank({ store: await newStore(), workflows: { pin } });
    const first = await start('pin');
    await first.send('4821');
    const chat = await (await open()).resume(first.id);
    expect(asked(await chat.send('yes'))).toEqual(['pin']);
    expect(said(await chat.send('4821'))).toBe('Set it?');
    expect(said(await chat.send('yes'))).toBe('Set.');
    expect(argsOf('order_card')).toEqual([{ pin: '4821' }]);
  });
});

describePostgres('a secret in a cluster with a shared key', (newStore) => {
  it('is stored encrypted, reaches a tool in another process, and is then deleted', async () => {
    vi.stubEnv('HEDDLE_SECRET_KEY', 'a long and random passphrase');
    onTestFinished(() => vi.unstubAllEnvs());
    const { heddle, start, open, argsOf } = await bank({ store: await newStore(), workflows: { pin } });
    const { runtimeOf } = await import('./heddle.ts');
    const stored = async () => (await runtimeOf(heddle).store.records.list('secrets')).items;
    const first = await start('pin');
    await first.send('4821');
    expect((await stored()).map(({ value }) => Buffer.from(value, 'base64').includes('4821'))).toEqual([false]);
    await (await (await open()).resume(first.id)).send('yes');
    expect([argsOf('order_card'), await stored()]).toEqual([[{ pin: '4821' }], []]);
  });
});

describe('guards', () => {
  const notice = '1. Confirm "Go?"\n2. Say "A notice."\n3. Call `order_card()`.\n4. Say "Ordered."';

  it('edit a reply before it is delivered, and the log keeps both versions', async () => {
    const { start } = await bank({ guards: [guard.pattern(/R-\d/, { replacement: '[hidden]' })] });
    const chat = await start('transfer');
    expect(said(await say(chat, 'Dana', '5', 'tomorrow', 'yes'))).toBe('Sent. Your reference is [hidden].');
    const edit = (await chat.events()).find((event) => event.type === 'reply.guarded');
    expect(edit.data).toMatchObject({
      original: 'Sent. Your reference is R-1.',
      text: 'Sent. Your reference is [hidden].',
    });
  });

  it('are overtaken by no write and no reply while they are slow', async () => {
    const [started, verdict] = [gate(), gate()];
    const slow = (text) => (text === 'A notice.' ? started.open() || verdict.opened : true);
    const { start, argsOf } = await bank({ workflows: { notice }, guards: [slow] });
    const chat = await start('notice');
    const reply = chat.send('yes');
    await started.opened;
    expect(argsOf('order_card')).toEqual([]);
    expect((await chat.events()).filter((event) => event.data.text === 'A notice.')).toEqual([]);
    verdict.open(true);
    expect(said(await reply)).toBe('A notice.\nOrdered.');
  });

  it.each([
    ['block', () => false],
    ['fail', () => JSON.parse('{')],
  ])('that %s hold back the reply and the write, and work on the next turn', async (_, refuse) => {
    const seen = [];
    const check = (text) => seen.push(text) && (text === 'A notice.' ? refuse() : true);
    const { start, argsOf } = await bank({ workflows: { notice }, guards: [check] });
    const chat = await start('notice');
    expect(said(await chat.send('yes'))).toBe(
      "I'm sorry, I can't show you that reply.\nBefore I go ahead, let me check once more.\nGo?",
    );
    expect(argsOf('order_card')).toEqual([]);
    expect(said(await chat.send('yes'))).toBe('Ordered.');
    expect(seen.at(-1)).toBe('Ordered.');
  });

  it('leave no consent to be given to a question that they held back', async () => {
    const { start, argsOf } = await bank({ workflows: { notice }, guards: [(text) => text !== 'Go?'] });
    await say(await start('notice'), 'yes', 'yes');
    expect(argsOf('order_card')).toEqual([]);
  });
});

it('takes a phone number in a sentence for no stray code', async () => {
  const asking = verify.replace(
    '"What is your customer number?" as `customer_id` (text)',
    '"What is your phone number?" as `customer_id` (phone)',
  );
  const { heddle, argsOf } = await bank({ workflows: { verify: asking } });
  await (await heddle.start({ workflow: 'transfer' })).send('Sure, it is 1377358763, as it always was.');
  expect(argsOf('send_code')).toEqual([{ customer_id: '1377358763' }]);
});

it('does not prove the id that a conversation began with, when the search for the customer fails', async () => {
  const searching = `---
role: verify
---
1. Ask "What is your email address?" as \`email\` (email).
2. Call \`find(email)\` as \`customer_id\`.
   - If it fails:
     - Say "Not found."
3. If \`customer_id != null\`:
   - Mark as verified.`;
  const find = { effect: 'read', execute: () => Promise.reject(new ToolFailure('Nobody.')) };
  const { heddle } = await bank({ workflows: { verify: searching }, tools: { find } });
  const reply = await (await heddle.start({ customerId: '42', workflow: 'transfer' })).send('nobody@example.com');
  expect([reply.status, asked(reply)]).toEqual(['handed-off', []]);
});
