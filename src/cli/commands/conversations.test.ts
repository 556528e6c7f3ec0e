import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { describePostgres } from '../../../test/stores.ts';
import { createHeddle } from '../../index.ts';
import { createProgram } from '../program.ts';

/** Runs the command in this process, and gives its standard output. */
async function conversations(folder, ...args) {
  const output = [];
  const spies = [
    vi.spyOn(console, 'log').mockImplementation((text) => output.push(`${text}\n`)),
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => output.push(text) > 0),
    vi.spyOn(console, 'error').mockImplementation(() => {}),
  ];
  try {
    const program = await createProgram((name) => name === 'conversations');
    await program.parseAsync(['conversations', ...args, '--project', folder], { from: 'user' });
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return output.join('');
}

/** A project with a finished conversation of Ann's and an open one of Bob's, whose workflow has since been broken. */
async function stored() {
  const folder = folderWith({
    'workflows/tip.md': '1. Ask "How much?" as `amount` (money).\n2. Say "Tipped {amount}."',
  });
  const heddle = await createHeddle({ folder });
  const ann = await heddle.start({ customerId: 'ann', workflow: 'tip' });
  await ann.send('5');
  const bob = await heddle.start({ customerId: 'bob', workflow: 'tip' });
  await heddle.close();
  writeFileSync(join(folder, 'workflows/tip.md'), '1. Say "broken');
  const run = (...args) => conversations(folder, ...args);
  const ids = async (...args) => JSON.parse(await run('list', '--json', ...args)).map(({ id }) => id);
  return { run, ids, ann: ann.id, bob: bob.id };
}

it('lists and filters, though a workflow is broken', async () => {
  const { run, ids, ann, bob } = await stored();
  expect(await run()).toMatch(new RegExp(`${ann} .* ann +done +tip`));
  expect(await ids('--status', 'waiting')).toEqual([bob]);
  expect(await ids('--customer', 'ann')).toEqual([ann]);
  expect(await ids('--limit', '1')).toHaveLength(1);
});

it("erases in the store that the project's .env names, and the work folders too", async () => {
  const folder = folderWith({ 'workflows/hello.md': '1. Say "Hello."', '.env': 'HEDDLE_STORE=live.db' });
  const heddle = await createHeddle({ folder, store: 'live.db' });
  const { id } = await heddle.start({ customerId: 'ann', workflow: 'hello' });
  await heddle.close();
  const work = join(folder, '.heddle', 'work', id);
  mkdirSync(work, { recursive: true });
  vi.stubEnv('HEDDLE_STORE', undefined);
  const erased = await conversations(folder, 'erase', '--customer', 'ann', '--yes', '--json').finally(vi.unstubAllEnvs);
  expect(JSON.parse(erased)).toEqual({ erased: [id] });
  expect(existsSync(work)).toBe(false);
});

it('shows the steps as they were written when they ran', async () => {
  const { run, ann } = await stored();
  expect(await run('show', ann)).toContain('Heddle  How much?\nYou     5\nHeddle  Tipped 5.\n');
  expect(await run('show', ann, '--explain')).toContain('tip:2  Say "Tipped {amount}."');
  await expect(run('show', 'nobody')).rejects.toThrow(/There is no conversation nobody/);
});

it("exports a customer's conversations with their logs", async () => {
  const { run, ann } = await stored();
  const exported = JSON.parse(await run('export', '--customer', 'ann'));
  expect(exported).toMatchObject({ id: ann, customer: 'ann' });
  expect(exported.events).toContainEqual(expect.objectContaining({ type: 'message', from: 'customer' }));
  expect((await run('export')).trim().split('\n')).toHaveLength(2);
});

it('erases one customer or one conversation, and nothing without being told which', async () => {
  const { run, ids, ann, bob } = await stored();
  await expect(run('erase')).rejects.toMatchObject({ code: 'usage' });
  await expect(run('erase', bob, '--customer', 'ann')).rejects.toMatchObject({ code: 'usage' });
  expect(JSON.parse(await run('erase', '--customer', 'ann', '--yes', '--json'))).toEqual({ erased: [ann] });
  expect(await ids()).toEqual([bob]);
  await run('erase', bob, '--yes');
  expect(await ids()).toEqual([]);
});

it('makes no store where there is none', async () => {
  const folder = folderWith({ 'workflows/hello.md': '1. Say "Hello".' });
  expect(JSON.parse(await conversations(folder, 'list', '--json'))).toEqual([]);
  expect(existsSync(join(folder, '.heddle'))).toBe(false);
  await expect(conversations(folder, '--store', join(folder, 'typo.db'))).rejects.toThrow(/typo\.db does not exist/);
});

describePostgres('copying', (newLocation) => {
  it('brings every conversation to PostgreSQL, and refuses a store that holds data', async () => {
    const { run, ids, ann } = await stored();
    const to = await newLocation();
    expect(JSON.parse(await run('copy', '--to', to, '--json'))).toMatchObject({ streams: 2 });
    expect(await ids('--store', to)).toEqual(await ids());
    expect(await run('show', ann, '--explain', '--store', to)).toBe(await run('show', ann, '--explain'));
    await expect(run('copy', '--to', to)).rejects.toThrow(/already holds data/);
  });
});
