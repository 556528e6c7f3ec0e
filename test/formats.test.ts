import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Libsql from 'libsql';
import { expect, it } from 'vitest';
import { STATE_VERSION } from '../src/conversation/state.ts';
import { runtimeOf } from '../src/runtime/heddle.ts';
import { bank, CODE } from './bank.ts';
import { folderWith } from './folders.ts';
import { asked, manualClock, said, say } from './project.ts';

const stored = (format) => fileURLToPath(new URL(`formats/${format}.db`, import.meta.url));
const { now } = manualClock();

/** Leaves one conversation at each kind of wait, each under a customer id that says which. */
async function storeCurrentFormat() {
  const store = join(folderWith(), 'new.db');
  const { heddle } = await bank({ store, now });
  const start = (customerId, verified = true) => heddle.start({ customerId, verified, workflow: 'transfer' });
  await start('verifying', false);
  await say(await start('confirming'), 'Dana', '50', 'Friday');
  await say(await start('approving'), 'Omar', '600', 'Friday');
  await say(await start('stacked'), 'Dana', 'my card was stolen');
  await say(await start('handed-off'), 'I want a human');
  await say(await start('done'), 'Dana', '5', 'Friday', 'yes');
  await heddle.close();
  const database = new Libsql(store);
  database.prepare('VACUUM INTO ?').run([stored(STATE_VERSION)]);
  database.close();
}

it('has a stored database of the current format', async () => {
  if (process.env.HEDDLE_STORE_FORMAT && !existsSync(stored(STATE_VERSION))) await storeCurrentFormat();
  expect(existsSync(stored(STATE_VERSION)), 'run this test once with HEDDLE_STORE_FORMAT=1').toBe(true);
});

it.each(Array.from({ length: STATE_VERSION }, (_, index) => index + 1))(
  'resumes every conversation of format %i',
  async (format) => {
    const store = join(folderWith(), 'old.db');
    copyFileSync(stored(format), store);
    // The file has changed since, so only the stored version can finish these tasks.
    const { heddle, argsOf } = await bank({ store, now, workflows: { transfer: '1. Say "A new version."' } });
    const of = async (customer) => heddle.resume((await runtimeOf(heddle).store.list({ customer })).items[0].id);

    expect(asked(await (await of('verifying')).send(CODE))).toEqual(['payee']);
    expect(said(await say(await of('confirming'), 'no, make it 80', 'yes'))).toContain('Sent.');
    expect(argsOf('send_money')).toEqual([
      { customer_id: 'confirming', payee: 'Dana', amount: 80, date: '2027-03-05' },
    ]);
    expect(asked(await say(await of('stacked'), 'no', 'yes'))).toEqual(['amount']);

    const [approval, handOff] = await heddle.inbox.list();
    await heddle.inbox.answer(approval.id, true, { by: 'sam' });
    expect(said(await (await of('approving')).latest())).toContain('Send $600.00 to Omar');
    await heddle.inbox.answer(handOff.id, 'All sorted.', { by: 'sam' });
    expect((await (await of('handed-off')).latest()).status).toBe('done');

    const events = await (await of('done')).events();
    expect(events.map((event) => event.sequence)).toEqual(events.map((_, index) => index + 1));
    expect(events.findLast((event) => event.type === 'message').data.text).toBe('Sent. Your reference is R-1.');
  },
);
